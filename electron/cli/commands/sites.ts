import type { Command } from 'commander';
import type { OutputOf } from '#shared/api/index';
import { BelayError } from '#shared/errors';
import { formatIdentitySource, identitySources } from '#shared/site';
import { collect } from '../options';
import type { Session } from '../session';
import { table } from '../terminal';

interface TeachOptions {
  profile: string;
  account?: string;
  name?: string;
  visit?: string[];
}

/** Runs one teaching session without an operator. On a failure, the browser closes and the site stays as it was. */
async function teachSite(
  session: Session,
  siteId: string,
  { profile: profile_id, account: label, name, visit: urls = [] }: TeachOptions,
): Promise<OutputOf<'teaching.save'>['site']> {
  const { home } = await session.call('sites.get', { id: siteId });
  const { accounts } = await session.call('profiles.get', { id: profile_id });
  const account = accounts.find((each) => each.site_id === siteId && each.label === (label ?? each.label));
  if (!account)
    throw new BelayError('not_found', `${profile_id} has no account${label ? ` "${label}"` : ''} on ${siteId}.`);
  const invalidUrl = urls.find((url) => !URL.parse(url, home)?.protocol.startsWith('http'));
  if (invalidUrl) throw new BelayError('bad_input', `--visit needs a URL or a path, not "${invalidUrl}".`);
  await session.call('teaching.start', { site_id: siteId, profile_id, account_id: account.id });
  try {
    let verification = await session.call('live.sign_in', { profile_id });
    // A second try of a refused password could lock the account.
    let hasTriedSignIn = verification.reason === 'login_prompt';
    for (const url of urls) {
      const { asks_sign_in } = await session.call('teaching.visit', { url: new URL(url, home).href });
      if (!asks_sign_in || hasTriedSignIn) continue;
      hasTriedSignIn = true;
      verification = await session.call('live.sign_in', { profile_id });
      await session.call('teaching.visit', { url: new URL(url, home).href });
    }
    await session.call('teaching.find_identity', { name }).catch((error: unknown) => {
      if (verification.reason !== 'login_prompt') throw error;
      throw new BelayError('failed', `${account.label} is not signed in. ${verification.detail}`);
    });
    return (await session.call('teaching.save', { answers: {} })).site;
  } catch (error) {
    await session.call('live.close', { profile_id });
    throw error;
  }
}

export function addSiteCommands(program: Command, session: Session): void {
  const sites = program.command('site').description('what Belay knows of each service');

  sites
    .command('add <file>')
    .description('add or update a site')
    .action(async (file: string) => {
      const site = await session.call('sites.save', { site: (await import('../files')).readSiteFile(file) });
      session.print({ site }, `Saved the site ${site.id}.`);
    });

  sites
    .command('teach <site>')
    .description('sign in from the vault, find where the site names the account, and save that')
    .requiredOption('--profile <id>', 'the profile to open the site in')
    .option('--account <label>', 'its account on the site, if it has several')
    .option('--name <name>', "the account's name on the site, if that is not its identity")
    .option('--visit <urls...>', 'further pages to search, as URLs or paths; repeatable', collect)
    .action(async (siteId: string, options: TeachOptions) => {
      const site = await teachSite(session, siteId, options);
      const lines = identitySources(site).map(
        (source) => `Account name: ${formatIdentitySource(source)}${source.url ? ` at ${source.url}` : ''}`,
      );
      if (site.auth.url) lines.push(`Sign-in page: ${site.auth.url}`);
      session.print({ site }, [`Saved the site ${site.id}.`, ...lines].join('\n'));
    });

  sites
    .command('list')
    .description('list the sites')
    .action(async () => {
      const listed = await session.call('sites.list', {});
      const rows = listed.map(({ site, accounts }) => [site.id, site.home, accounts, site.requests.length]);
      session.print(
        { sites: listed.map(({ site }) => site) },
        table(['SITE', 'HOME', 'ACCOUNTS', 'REQUEST RULES'], rows, 'No sites yet. Add one with "belay site add FILE".'),
      );
    });
}
