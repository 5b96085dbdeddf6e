import type { Write } from '#shared/ledger';
import { isReadOnly } from '#shared/permissions';
import { halt, type Halt } from '../sessions/halt';
import type { Store } from '../store/store';
import type { RunContext } from './run-context';

/** What was sent, and why its effect is unknown. */
export function describeUnresolvedWrite({ log }: Store, { id, run_id, method, url, outcome, status }: Write): string {
  const sent = `${method} ${url} was sent`;
  if (outcome !== 'answered') return `${sent}, and ${status ? `the site answered ${status}` : 'no answer came'}.`;
  const evidence = log.read(run_id ?? '').findLast((event) => 'effect' in event && event.write_id === id);
  return `${sent}. ${evidence && 'detail' in evidence ? evidence.detail : 'The site did not confirm it.'}`;
}

/** The stop for an account that has a write with an unknown effect, or null. */
export function getUnresolvedWriteStop({
  services,
  accountKey,
}: Pick<RunContext, 'services' | 'accountKey'>): Halt | null {
  const [write] = services.store.ledger.listUnresolved(accountKey);
  if (!write) return null;
  return halt(
    'state_changing_action_uncertain',
    `${write.description}: ${describeUnresolvedWrite(services.store, write)}`,
  );
}

/** As `getUnresolvedWriteStop`, but null for a read-only run: that is how a person may find out what happened. */
export function getWritingRunStop(context: RunContext): Halt | null {
  return isReadOnly(context.scope.contract) ? null : getUnresolvedWriteStop(context);
}
