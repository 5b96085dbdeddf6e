import type { Verification } from '#shared/api/live';
import { Contract } from '#shared/contract';
import { messageOf } from '#shared/errors';
import type { Account, Profile } from '#shared/profile';
import type { Site } from '#shared/site';
import { rethrowProgrammingError } from '../logging/programming-error';
import type { Fleet } from '../profiles/fleet';
import { hostListed } from '../trust/domains';
import { createRedactor } from '../trust/redactor';
import { judgeRequest } from '../trust/request-policy';
import { SignatureContextTracker } from '../trust/requests/signature-context';
import type { Scope } from '../trust/scope';
import { identitySelectors, verifyAccount } from './account-checks';
import { together, verifyConnection, type Findings } from './connection-checks';
import { haltFor } from './halt';
import type { Holder } from './holder';
import type { Lease, SessionPool } from './pool';
import type { Session } from './session';

/** A contract that may only look at a site. */
export function lookingScope(site: Site): Scope {
  return { site, contract: Contract.parse({ task_goal: 'Verify the account', allowed_domains: site.domains }) };
}

/** Stores findings as the profile's health, and puts them as the API does. */
export function report(fleet: Fleet, profileId: string, account: Account | null, findings: Findings): Verification {
  const redactor = createRedactor(findings.stop?.reason === 'vault_locked' ? [] : fleet.secretsOf(profileId));
  const checks = findings.checks.map((check) => ({
    ...check,
    observed: check.observed && redactor.text(check.observed),
  }));
  fleet.profiles.recordChecks(profileId, account?.id ?? null, checks);
  const { reason = null, detail = '' } = findings.stop ?? {};
  return {
    profile_id: profileId,
    account_id: account?.id ?? null,
    account_label: account?.label ?? null,
    checks,
    reason,
    detail: redactor.text(detail),
  };
}

function failure(error: unknown, signal: AbortSignal): Findings {
  signal.throwIfAborted();
  rethrowProgrammingError(error);
  const halted = haltFor(error);
  return {
    checks: halted?.extra.checks ?? [],
    stop: halted ?? { reason: 'account_unverified', detail: messageOf(error) },
    notes: [],
  };
}

async function visit(
  session: Session,
  scope: Scope,
  account: Account,
  home: string,
  signal: AbortSignal,
): Promise<Findings> {
  await session.browser.perform({ kind: 'navigate', url: account.entry_url ?? home }, null, signal);
  await session.browser.settle(signal);
  const view = await session.browser.observe(identitySelectors(scope.site), signal);
  if (view.loadError) throw new Error(`The site did not load: ${view.loadError}`);
  return verifyAccount(session, scope, account, view, view.facts.url, signal);
}

/** Makes the five checks outside any run, for each of a profile's accounts in turn. Nothing but reads can pass. */
export async function checkHealth(
  pool: SessionPool,
  fleet: Fleet,
  profile: Profile,
  accounts: Account[],
  executable: string | undefined,
  signal: AbortSignal,
  from?: Lease,
): Promise<Verification[]> {
  let scope: Scope | undefined;
  let signatureContext = new SignatureContextTracker(null);
  const holder: Holder = {
    kind: 'check',
    runId: null,
    account: accounts[0] ?? null,
    lists: (host) => scope !== undefined && hostListed(scope, host),
    gate: (request) => ({
      pass:
        scope !== undefined &&
        judgeRequest(scope, request, {
          cause: null,
          origin: 'entry',
          signatureContext: signatureContext.recordRequest(request, ''),
        }).verdict === 'pass',
    }),
  };
  const forAll = (findings: Findings): Verification[] =>
    (accounts.length > 0 ? accounts : [null]).map((account) => report(fleet, profile.id, account, findings));
  const lease = pool.lease(profile.id, holder, from);
  try {
    const session = await lease.open({ headed: false, executable }, signal);
    const connection = await verifyConnection(session, undefined, signal);
    if (connection.stop || accounts.length === 0) return forAll(connection);
    const results: Verification[] = [];
    for (const account of accounts) {
      const site = fleet.sites.get(account.site_id);
      scope = lookingScope(site);
      signatureContext = new SignatureContextTracker(account);
      const findings = await visit(session, scope, account, site.home, signal).catch((error: unknown) =>
        failure(error, signal),
      );
      results.push(report(fleet, profile.id, account, together(connection, findings)));
    }
    return results;
  } catch (error) {
    return forAll(failure(error, signal));
  } finally {
    await lease.release();
  }
}
