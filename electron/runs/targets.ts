import type { Contract } from '#shared/contract';
import { covers, hostOf, WebUrl } from '#shared/domains';
import { BelayError, messageOf } from '#shared/errors';
import { Selection, type Account, type Profile } from '#shared/profile';
import type { Site } from '#shared/site';
import { parametersOf } from '#shared/templates';
import type { Fleet } from '../profiles/fleet';
import { pageAllowed } from '../trust/domains';
import { fillTemplates } from './templates';

export interface Target {
  profile: Profile;
  account: Account | null;
}

/** What one run is created with. */
export interface Assignment extends Target {
  site: Site | null;
  contract: Contract;
  inputs: Record<string, string>;
}

const bad = (message: string): BelayError => new BelayError('bad_input', message);

function agree(contract: Contract, { profile, account }: Target): void {
  const { profile_id, account_label, proxy_region } = contract;
  if (profile_id !== undefined && profile_id !== profile.id)
    throw bad(`The task's profile_id is "${profile_id}", not "${profile.id}".`);
  if (typeof account_label === 'string' && account_label !== account?.label)
    throw bad(`The task's account_label is "${account_label}", not "${account?.label}".`);
  if (proxy_region && profile.region && proxy_region !== profile.region) {
    throw bad(`The task's proxy_region is ${proxy_region}, but the region of ${profile.id} is ${profile.region}.`);
  }
}

/** The accounts that a task runs on: those selected, or else the one that it names. */
export function targetsOf(fleet: Fleet, contract: Contract, selection: Selection): Target[] {
  const { allowed_domains, account_label, profile_id } = contract;
  const onSite = new Set(
    fleet.sites
      .list()
      .filter(({ domains }) =>
        domains.some(
          (domain) => covers(allowed_domains, domain) || allowed_domains.some((allowed) => covers([domain], allowed)),
        ),
      )
      .map(({ id }) => id),
  );
  const usable = (account: Account): boolean => onSite.has(account.site_id);
  const own =
    profile_id === undefined ? { account_labels: account_label ? [account_label] : [] } : { profile_ids: [profile_id] };
  const chosen = Object.values(selection).some((names) => names.length > 0) ? selection : Selection.parse(own);
  const where = `on a site in ${allowed_domains.join(', ')}`;

  const named = fleet.profiles.select({ ...chosen, tags: [] }).flatMap(({ profile, accounts }): Target[] => {
    if (account_label === null) return [{ profile, account: null }];
    const candidates = (accounts ?? profile.accounts)
      .filter(usable)
      .filter(({ label }) => accounts !== null || account_label === undefined || label === account_label);
    const labels = candidates.map(({ label }) => label).join(', ');
    if (!accounts && candidates.length > 1)
      throw bad(`${profile.id} has several accounts ${where}: ${labels}. Name one.`);
    if (candidates.length > 0) return candidates.map((account) => ({ profile, account }));
    const wanted = accounts?.[0]?.label ?? account_label;
    throw bad(
      `${profile.id} has no account ${wanted ? `"${wanted}" ` : ''}${where}. For public pages, set "account_label" to null.`,
    );
  });
  // A tag may span sites, and stands for each of its accounts that the task can run on.
  const tagged = fleet.profiles
    .select(Selection.parse({ tags: chosen.tags }))
    .flatMap(({ profile }): Target[] =>
      account_label === null
        ? [{ profile, account: null }]
        : profile.accounts.filter(usable).map((account) => ({ profile, account })),
    );
  const targets = [
    ...new Map([...named, ...tagged].map((target) => [target.account?.id ?? target.profile.id, target])).values(),
  ];
  if (targets.length === 0)
    throw bad(
      chosen.tags.length > 0
        ? `No profile with that tag has an account ${where}.`
        : 'Say what to run the task on: a profile, an account or a tag.',
    );
  for (const target of targets) agree(contract, target);
  return targets;
}

export function assign(fleet: Fleet, template: Contract, target: Target, inputs: Record<string, string>): Assignment {
  const { profile, account } = target;
  try {
    const filled = fillTemplates(template, parametersOf(account, inputs));
    const publicHost = filled.start_url ? hostOf(filled.start_url) : (filled.allowed_domains[0] ?? '');
    const site = account
      ? fleet.sites.get(account.site_id)
      : (fleet.sites.list().find(({ domains }) => covers(domains, publicHost)) ?? null);
    const start_url = filled.start_url ?? account?.entry_url ?? site?.home ?? `https://${publicHost}/`;
    const contract = { ...filled, start_url };
    if (!WebUrl.safeParse(start_url).success)
      throw bad(`start_url must be a full http:// or https:// address, not "${start_url}".`);
    if (!pageAllowed({ contract, site }, start_url))
      throw bad(`The task would start at ${hostOf(start_url)}, which its allowed_domains do not cover.`);
    return { ...target, site, contract, inputs };
  } catch (error) {
    throw bad(`${account?.label ?? profile.id}: ${messageOf(error)}`);
  }
}
