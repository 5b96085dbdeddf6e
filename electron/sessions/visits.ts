import type { Verification } from '#shared/api/live';
import { hostOf } from '#shared/domains';
import { BelayError } from '#shared/errors';
import type { Account } from '#shared/profile';
import type { Site } from '#shared/site';
import { requestAccountCheck } from './account-checks';
import { finding, together, verifyConnection } from './connection-checks';
import { report } from './health-check';
import { Operator, type Services, type Visit } from './operator';
import type { Lease } from './pool';
import type { LaunchOptions, Session } from './session';
import { signInFormOf, signInFromVault, trackManualSignIn } from './sign-in';

/** The operator who holds a profile, with its open browser. */
export function operatorOf({ pool }: Services, profileId: string): { operator: Operator; session: Session } {
  const lease = pool.leaseOf(profileId);
  if (!(lease?.holder instanceof Operator) || !lease.session) {
    throw new BelayError('conflict', `You do not have the controls of ${profileId}. Open it, or take its run over.`);
  }
  return { operator: lease.holder, session: lease.session };
}

/** Gives the operator a profile. As for a run, nothing reaches the site before profile and proxy are verified. */
export async function beginVisit(
  services: Services,
  visit: Visit,
  options: LaunchOptions & { url?: string; from?: Lease; onBegin?: (operator: Operator) => void },
  signal: AbortSignal,
): Promise<Operator> {
  const operator = new Operator(services, visit, options.from);
  try {
    const { headed, executable, host, hostCaller } = options;
    const session = await operator.lease.open({ headed, executable, host, hostCaller }, signal);
    if (!session.trusted) {
      const { reason, detail } = report(
        services.fleet,
        visit.profileId,
        visit.account,
        await verifyConnection(session, undefined, signal),
      );
      if (reason) throw new BelayError('conflict', `${visit.profileId} was not opened. ${detail}`);
    }
    operator.seen.on('request', (request) => {
      const { site, account, signingIn } = operator;
      if (site && account && !signingIn) trackManualSignIn(session, site, account, request);
    });
    options.onBegin?.(operator);
    const url = options.url ?? (session.visited ? undefined : (visit.account?.entry_url ?? operator.site?.home));
    if (url) {
      visit.hosts.push(hostOf(url));
      await session.browser.input({ kind: 'navigate', url });
    }
    operator.promptChanged();
    return operator;
  } catch (error) {
    await operator.leave();
    throw error;
  }
}

function accountOf(services: Services, operator: Operator): { account: Account; site: Site } {
  const { account, site } = operator;
  if (!account || !site)
    throw new BelayError('bad_input', `${operator.visit.profileId} was opened without an account.`);
  return { account: services.fleet.accounts.get(account.id), site };
}

/** Asks the site who is signed in, without touching the open page. */
export async function verifyVisit(services: Services, profileId: string, signal: AbortSignal): Promise<Verification> {
  const { operator, session } = operatorOf(services, profileId);
  const { account, site } = accountOf(services, operator);
  const identity = await requestAccountCheck(session, site, account, signal);
  const signedIn = identity.checks.some(({ observed }) => observed !== null);
  const state = signedIn ? 'verified' : identity.stop?.reason === 'login_prompt' ? 'mismatch' : 'unknown';
  const observed = { verified: 'signed in', mismatch: 'signed out', unknown: null }[state];
  return report(
    services.fleet,
    profileId,
    account,
    together(identity, finding({ name: 'session', state, expected: 'signed in', observed })),
  );
}

export async function signInVisit(services: Services, profileId: string, signal: AbortSignal): Promise<Verification> {
  const { operator, session } = operatorOf(services, profileId);
  const { account, site } = accountOf(services, operator);
  const { browser } = session;
  operator.signingIn = true;
  try {
    await browser.settle(signal);
    if (!(await signInFormOf(session, site, signal))) {
      await browser.perform({ kind: 'navigate', url: account.entry_url ?? site.home }, null, signal);
      await browser.settle(signal);
      if (!site.auth.steps && !(await signInFormOf(session, site, signal))) {
        const verification = await verifyVisit(services, profileId, signal);
        if (verification.reason === null) return verification;
      }
    }
    const problem = await signInFromVault(session, site, account, signal);
    const verification = await verifyVisit(services, profileId, signal);
    return verification.reason === 'login_prompt' && problem ? { ...verification, detail: problem } : verification;
  } finally {
    operator.signingIn = false;
  }
}
