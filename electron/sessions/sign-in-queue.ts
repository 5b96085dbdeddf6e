import type { Verification } from '#shared/api/live';
import type { WaitingSignIn } from '#shared/api/teaching';
import type { Checks } from '#shared/checks';
import { covers, hostOf } from '#shared/domains';
import { logProgrammingError } from '../logging/programming-error';
import type { Records } from '../profiles/records';
import { classifyPage } from '../trust/page-class';
import { classifyRequest } from '../trust/request-class';
import type { RequestFacts } from '#shared/request';
import type { Services } from './operator';
import { operatorOf, verifyVisit } from './visits';

const seenIn = ({ session, account }: Checks): number =>
  Math.max(session?.state === 'verified' ? session.at : 0, account?.observed ? account.at : 0);
const seenOut = ({ session }: Checks): number => (session?.state === 'mismatch' ? session.at : 0);
const urgency = ({ run_ids, signed_out }: WaitingSignIn): number => (run_ids.length > 0 ? 2 : Number(signed_out));

type Login = Pick<WaitingSignIn, 'profile_id' | 'site_id'>;
const loginKey = ({ profile_id, site_id }: Login): string => `${profile_id}\n${site_id}`;

/** What the checks alone say of each profile on each of its sites. */
function loginsOf(records: Records): { key: string; signedIn: boolean; row: WaitingSignIn }[] {
  return [...Map.groupBy(records.all('accounts'), loginKey)].flatMap(([key, accounts]) => {
    const checks = accounts.map((account) => records.find('checks', account.key) ?? {});
    const [lastIn, lastOut] = [Math.max(...checks.map(seenIn)), Math.max(...checks.map(seenOut))];
    const account = accounts.find(({ has_password }) => has_password) ?? accounts[0];
    if (!account) return [];
    const { id: account_id, label: account_label, profile_id, site_id, has_password } = account;
    const row = { profile_id, site_id, account_id, account_label, has_password, signed_out: lastOut > 0, run_ids: [] };
    return [{ key, signedIn: lastIn > lastOut, row }];
  });
}

/** The profiles that are not known to be signed in, once for each of their sites. */
export function waitingSignIns({ fleet: { records }, store }: Services): WaitingSignIn[] {
  const stopped = store.database.all<Login & { id: string }>(
    `SELECT id, profile_id, state ->> 'site_id' AS site_id FROM runs INDEXED BY runs_by_cause
     WHERE cause GLOB 'sign-in:*' AND state ->> 'reason' IN ('login_prompt', 'verification_prompt')`,
  );
  const runs = Map.groupBy(stopped, loginKey);
  return records
    .derived('logins', ['accounts', 'checks'], () => loginsOf(records))
    .filter(({ key, signedIn }) => !signedIn || runs.has(key))
    .map(({ key, row }) => {
      const run_ids = runs.get(key)?.map(({ id }) => id);
      return run_ids ? { ...row, signed_out: true, run_ids } : row;
    })
    .toSorted((a, b) => urgency(b) - urgency(a));
}

/** Verifies the operator's account after each page of its site, and after a sign-in that loads none. */
export function watchSignIn(
  services: Services,
  profileId: string,
  emit: (verification: Verification) => void,
  until: AbortSignal,
): void {
  const { operator, session } = operatorOf(services, profileId);
  const { browser } = session;
  const signal = AbortSignal.any([until, operator.left]);
  let turn = Promise.resolve();
  let queued = false;

  async function look(): Promise<void> {
    await browser.settle(signal).finally(() => (queued = false));
    const { site } = operator;
    if (!site || operator.signingIn) return;
    const { facts } = await browser.observe([], signal);
    // Loading the site in another tab could void the form that the operator is filling in.
    const midway = ['login', 'verification', 'captcha'].includes(classifyPage(site, facts).kind);
    if (!midway && covers(site.domains, hostOf(facts.url))) emit(await verifyVisit(services, profileId, signal));
  }

  function lookSoon(): void {
    if (queued || signal.aborted) return;
    queued = true;
    // A page that changed under the look causes another.
    turn = turn.then(look).catch(logProgrammingError);
  }

  let shown = '';
  const watch = browser.watchState(({ tabs, active_tab, loading }) => {
    const page = loading ? '' : (tabs[active_tab]?.url ?? '');
    if (page && page !== shown) lookSoon();
    shown = page;
  });
  const afterSending = (request: RequestFacts): void => {
    if (request.probe) return;
    const found = classifyRequest(operator.site, request);
    if (request.topLevel || (found.kind === 'write' && found.permission === 'sign_in')) lookSoon();
  };
  operator.seen.on('request', afterSending);
  signal.addEventListener('abort', () => {
    watch[Symbol.dispose]();
    operator.seen.off('request', afterSending);
  });
}
