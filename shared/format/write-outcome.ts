import type { RunEvent } from '../events';
import { getEffect, type Write } from '../ledger';

export interface FormattedOutcome {
  label: string;
  tone: 'good' | 'warn' | 'bad' | 'neutral';
}

type WriteState = Pick<Write, 'outcome' | 'status' | 'effect'> & Partial<Pick<Write, 'settled'>>;

/** What became of a write, as the ledger, the history, the command line and the exports show it. */
export function formatWriteOutcome(write: WriteState): FormattedOutcome {
  if (write.settled) return { label: `A person said it ${write.settled.replaceAll('_', ' ')}`, tone: 'neutral' };
  const effect = getEffect(write);
  // A socket's message has no status of its own.
  const status = write.status && write.status >= 200 ? ` (HTTP ${write.status})` : '';
  if (effect === 'applied') return { label: `Applied${status}`, tone: 'good' };
  if (effect === 'rejected') return { label: `Rejected${status}`, tone: 'bad' };
  if (effect === 'unknown') return { label: `Effect unknown${status}`, tone: 'warn' };
  return { label: write.outcome === 'pending' ? 'No answer yet' : 'Not sent', tone: 'neutral' };
}

/** The state of each write in `events` after the last of them, by its id. */
export function foldWrites(events: readonly RunEvent[]): Map<string, Write> {
  const writes = new Map<string, Write>();
  const update = (id: string, changes: Partial<Write>): void => {
    const write = writes.get(id);
    if (write) writes.set(id, { ...write, ...changes });
  };
  for (const event of events) {
    if (event.type === 'write_intended') writes.set(event.write.id, event.write);
    if (event.type === 'write_ended')
      update(event.write_id, { outcome: event.outcome, status: event.status, effect: event.effect });
    if (event.type === 'write_assessed') update(event.write_id, { effect: event.effect });
    if (event.type === 'write_settled')
      update(event.write_id, { settled: event.happened ? 'happened' : 'did_not_happen' });
  }
  return writes;
}
