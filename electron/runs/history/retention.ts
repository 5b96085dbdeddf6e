import { setImmediate as breathe, setTimeout as sleep } from 'node:timers/promises';
import type { OutputOf } from '#shared/api/index';
import { ENDED_STATUSES } from '#shared/run';
import type { SettingsStore } from '#shared/settings';
import { getConfirmedAge } from '#shared/util/clock-evidence';
import { logError } from '../../logging/log';
import { paced, type Job } from '../../profiles/pace';
import { isAttachmentReferenced, PARTIAL_SUFFIX } from '../../store/attachments';
import { readRetentionClock } from '../../store/retention-clock';
import type { Store } from '../../store/store';
import { removeAttachments, removeRun, type Removed } from './removal';

const DAY = 24 * 60 * 60 * 1000;
const HOUR = DAY / 24;
/** The first window, or the first command, goes before it. */
const AFTER_START_MILLISECONDS = 3000;
const RUNS_PER_READ = 1000;

interface Candidate {
  number: number;
  id: string;
  status: string;
  updated_at: number;
  attached: number;
}

/** Ended runs, oldest first, but for those with a write that nobody has settled. */
async function removableRuns({ database, ledger }: Store, signal: AbortSignal): Promise<Candidate[]> {
  const runs: Candidate[] = [];
  for (let more = true; more;) {
    const sql = `SELECT number, id, status, updated_at, EXISTS (SELECT 1 FROM run_attachments WHERE run_id = id) AS attached
      FROM runs WHERE number > ? ORDER BY number LIMIT ?`;
    more = runs.length < runs.push(...database.all<Candidate>(sql, runs.at(-1)?.number ?? 0, RUNS_PER_READ));
    await breathe();
    signal.throwIfAborted();
  }
  const unsettled = new Set(ledger.listUnresolved().map(({ run_id }) => run_id));
  return runs.filter(({ id, status }) => ENDED_STATUSES.some((ended) => ended === status) && !unsettled.has(id));
}

/**
 * Returns the total size of the attachments that runs refer to. Removes those that a crash left without a run, if they
 * are expired and provably this database's own: encrypted with its key, and older than one of its runs.
 */
async function sweepAttachments(store: Store, isExpired: (time: number) => boolean, job: Job): Promise<number> {
  const { attachments, database, vault } = store;
  const newestRunTime = database.number('SELECT max(created_at) FROM runs');
  let totalBytes = 0;
  for await (const names of attachments.names()) {
    await paced(names, { ...job, progress() {} }, (name) => {
      const { size = 0, mtimeMs = Infinity } = attachments.stat(name) ?? {};
      if (isAttachmentReferenced(database, name)) totalBytes += size;
      else if (name.endsWith(PARTIAL_SUFFIX)) attachments.remove(name);
      else if (mtimeMs < newestRunTime && isExpired(mtimeMs) && vault.state === 'open' && attachments.isIntact(name))
        attachments.remove(name);
    });
  }
  return totalBytes;
}

/** Removes the oldest runs' attachments by age and then by size, and whole runs only if the operator set an age for them. */
export async function trimHistory(store: Store, settings: SettingsStore, job: Job): Promise<OutputOf<'history.trim'>> {
  const { 'retention.days': days, 'retention.gigabytes': gigabytes, 'retention.run_days': runDays } = settings.read();
  const maxAttachmentAge = days * DAY;
  const maxRunAge = runDays > 0 ? runDays * DAY : Infinity;
  const clock = readRetentionClock(store.database);
  const held = await sweepAttachments(store, (time) => getConfirmedAge(clock, time) > maxAttachmentAge, job);
  const removed: Removed = { runs: 0, attachments: 0, bytes: 0 };
  let deferredCount = 0;
  await paced(await removableRuns(store, job.signal), job, ({ id, updated_at, attached }) => {
    const tooLarge = held - removed.bytes > gigabytes * 2 ** 30;
    const age = getConfirmedAge(clock, updated_at);
    if (age > maxRunAge) removeRun(store, id, removed);
    else if (attached && (age > maxAttachmentAge || tooLarge)) removeAttachments(store, id, removed);
    else if (clock.wallTime - updated_at > Math.min(maxRunAge, attached ? maxAttachmentAge : Infinity)) deferredCount++;
  });
  return { ...removed, bytes: Math.max(0, held - removed.bytes), deferred_runs: deferredCount };
}

/** Soon after the start, and then daily. Timers stand still while a machine sleeps, so the clock is asked every hour. */
export async function keepTrimmed(store: Store, settings: SettingsStore, signal: AbortSignal): Promise<void> {
  let last = 0;
  for (let wait = AFTER_START_MILLISECONDS; !signal.aborted; wait = HOUR) {
    try {
      await sleep(wait, undefined, { signal, ref: false });
      if (Math.abs(readRetentionClock(store.database).wallTime - last) < DAY) continue;
      await trimHistory(store, settings, { signal, progress() {} });
      last = Date.now();
    } catch (error) {
      if (!signal.aborted) logError('Old history could not be removed.', error);
    }
  }
}
