import type { Api } from '#shared/api/client';
import { count } from '#shared/count';
import { formatServiceWait } from '#shared/model/service-wait';
import { ACTIVE_STATUSES, type Run } from '#shared/run';
import { ALL_ROWS } from './options';
import { TerminalQuestions } from './questions';
import { batchNotes, eventLine, nameOf, resultsText } from './run-text';
import { EXIT, type Session } from './session';
import { isAttended, note, oneLine, showStatus, warn } from './terminal';

const MAX_RUNS_NARRATED = 8;
/** npm passes a Ctrl-C on to a command that the terminal has already sent it to. */
const ECHO_MS = 1000;
const WAIT_POLL_MS = 1000;

const ignore = (): void => {};

/** Tells a few runs step by step, and many as counts. Returns the function that stops it. */
function showProgress(api: Api, ids: string[], since: number): () => void {
  const questions = new TerminalQuestions(api, ids);
  let isOver = false;
  const narrated = ids.length <= MAX_RUNS_NARRATED ? ids : [];
  const narrations = narrated.map((id) => {
    let name = id;
    return api.subscribe('run.events', { id }, (events) => {
      for (const event of events) {
        if (event.type === 'run_created') name = nameOf(event);
        const line = event.at >= since && !questions.isAsking && eventLine(event);
        if (line) note(`${oneLine(name)}  ${oneLine(line)}`);
      }
    });
  });
  async function update(): Promise<void> {
    if (isAttended()) questions.refresh().catch(ignore);
    if (narrated.length > 0) return;
    const { runs } = await api.call('app.status', {});
    if (!isOver && !questions.isAsking) showStatus(`${runs.active} running, ${runs.queued} queued`);
  }
  const unsubscribe = api.subscribe('changes', {}, () => void update().catch(ignore));
  update().catch(ignore);
  return () => {
    isOver = true;
    questions.stop();
    for (const stop of [unsubscribe, ...narrations]) stop();
  };
}

/** Prints one line for each period in which runs wait for a service. Returns the function that stops it. */
function reportWaits(api: Api, ids: string[]): () => void {
  const ownIds = new Set(ids);
  let reportedUntil = 0;
  async function printWait(): Promise<void> {
    const { rows } = await api.call('runs.list', { statuses: ['running'], limit: ALL_ROWS });
    const waits = rows.flatMap(({ id, wait }) => (wait && ownIds.has(id) && wait.until > Date.now() ? wait : []));
    const [first] = waits.toSorted((one, other) => one.until - other.until);
    if (!first || Date.now() < reportedUntil) return;
    reportedUntil = first.until;
    warn(oneLine(`${count(waits.length, 'run')} waiting. ${formatServiceWait(first)}`));
  }
  const timer = setInterval(() => void printWait().catch(ignore), WAIT_POLL_MS);
  return () => clearInterval(timer);
}

/** Runs that already wait for review keep their place there. */
async function cancelActive(api: Api, ids: string[]): Promise<void> {
  const { rows } = await api.call('runs.list', { statuses: [...ACTIVE_STATUSES], limit: ALL_ROWS });
  const ours = new Set(ids);
  const active = rows.map((run) => run.id).filter((id) => ours.has(id));
  if (active.length > 0) await api.call('runs.cancel', { ids: active });
}

/** Starts runs and waits until each has ended or needs a person. Ctrl-C cancels them, and a second one leaves. */
export async function follow(api: Api, start: () => Promise<string[]>): Promise<Run[]> {
  const since = Date.now();
  const starting = start();
  let interruptedAt: number | undefined;
  function interrupt(): void {
    if (interruptedAt && Date.now() - interruptedAt > ECHO_MS) process.exit(EXIT.failure);
    if (interruptedAt) return;
    interruptedAt = Date.now();
    warn('Cancelling.');
    starting.then((ids) => cancelActive(api, ids)).catch(ignore);
  }
  process.on('SIGINT', interrupt);
  let stopProgress = ignore;
  let stopWaitReports = ignore;
  try {
    const ids = await starting;
    if (ids.length === 0) return [];
    if (process.stderr.isTTY) stopProgress = showProgress(api, ids, since);
    if (!process.stderr.isTTY || ids.length > MAX_RUNS_NARRATED) stopWaitReports = reportWaits(api, ids);
    return await api.call('runs.wait', { ids });
  } finally {
    stopProgress();
    stopWaitReports();
    process.off('SIGINT', interrupt);
  }
}

/** The results beside those of the task's last batch, and any repair that the stopped runs wait for. */
async function comparedText(api: Api, runs: Run[]): Promise<string> {
  const [id, other] = new Set(runs.map((run) => run.batch_id));
  if (!id) return 'There was nothing to run.';
  if (other) return resultsText(runs);
  const batch = await api.call('batches.get', { id });
  const previous = new Map(batch.rows.map((row) => [row.id, row.previous]));
  const isRepaired = (await api.call('routines.repairs', {})).some((repair) => repair.batch_id === id);
  const advice = `\nA model has proposed a repair. See it with "belay routine repairs", then "belay routine accept ${id}".`;
  const results = resultsText(runs.map((run) => ({ ...run, previous: previous.get(run.id) })));
  return results + batchNotes(batch) + (isRepaired ? advice : '');
}

export async function printResults(session: Session, api: Api, runs: Run[]): Promise<void> {
  const results = runs.map(({ id, profile_id, account_label, status, reason, output, detail, batch_id }) => ({
    id,
    profile_id,
    account_label,
    status,
    reason,
    output,
    detail,
    batch_id,
  }));
  session.print({ runs: results }, session.json ? '' : await comparedText(api, runs));
  if (runs.some((run) => run.status === 'needs_review')) session.status = EXIT.personNeeded;
  else if (runs.some((run) => run.status !== 'succeeded')) session.status = EXIT.failure;
}
