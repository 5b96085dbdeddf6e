import { setTimeout as delay } from 'node:timers/promises';
import { isReadOnly } from '#shared/permissions';
import { BrowserError } from '../browser/profile-browser';
import { checkProxy } from '../sessions/connection-checks';
import { Halt, haltFor } from '../sessions/halt';
import { decideRecovery, type RecoveryHistory } from '../trust/recovery';
import { TransientError } from './errors';
import type { RunContext } from './run-context';
import type { Observer } from './observer';
import { getWritingRunStop } from './unresolved-writes';

const EVIDENCE_DEADLINE = 3000;
const REFRESH_WAIT = 1000;

/** Collects the evidence after a failure, puts it to the recovery policy, and logs the decision. */
export class Recovery {
  readonly history: RecoveryHistory = { refreshes: 0, rebuilds: 0 };

  constructor(
    private readonly context: RunContext,
    private readonly observer: Observer,
  ) {}

  /** Returns how to go on, or throws the stop. Anything that is no passing failure is thrown as it came. */
  async after(error: unknown): Promise<'refresh' | 'rebuild'> {
    const { context } = this;
    const { journal, scope, signal, services } = context;
    signal.throwIfAborted();
    const halted = haltFor(error);
    if (halted || !(error instanceof TransientError || error instanceof BrowserError)) throw halted ?? error;

    const alive = context.isBrowserAlive;
    const browserLost =
      !alive || (error instanceof TransientError ? error.browserLost : error.fault === 'browser_died');
    if (alive)
      await this.observer.look(AbortSignal.any([signal, AbortSignal.timeout(EVIDENCE_DEADLINE)])).catch(() => {});
    const evidence = {
      failure: error.message,
      browserLost,
      checks: journal.run.checks,
      stop: null,
      unsettledWrite: getWritingRunStop(context) !== null,
      writesReleased: services.store.ledger.released(journal.run.id, context.priorEvents.at(-1)?.at ?? 0),
    };
    let recovery = decideRecovery(scope.contract, evidence, this.history);
    if (recovery.level === 3 && alive) {
      // A dead proxy is the more useful thing to be told, and other runs share it.
      const proxy = await checkProxy(context.session, scope.contract.proxy_region, signal).catch(() => null);
      if (proxy) context.recordChecks(proxy, 'recovery');
      if (proxy?.stop) recovery = decideRecovery(scope.contract, { ...evidence, stop: proxy.stop }, this.history);
    }
    signal.throwIfAborted();
    const { account, proxy, profile } = journal.run.checks;
    journal.record({
      type: 'recovery_decision',
      failure: error.message,
      context_verified: [account, proxy, profile].every((check) => check?.state === 'verified'),
      profile_id: journal.run.profile_id,
      account_label_checked: account?.observed ?? null,
      proxy_region_checked: proxy?.observed?.split(' ')[0] ?? null,
      task_type: scope.contract.recovery.task_type ?? (isReadOnly(scope.contract) ? 'read_only' : 'writing'),
      decision: recovery.decision,
      reason: recovery.reason,
    });
    if (recovery.level === 3) throw new Halt(recovery.stop);
    if (recovery.decision === 'rebuild') this.history.rebuilds++;
    else await delay(REFRESH_WAIT * 2 ** this.history.refreshes++, null, { signal });
    return recovery.decision;
  }
}
