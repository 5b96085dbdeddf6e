import type { OutputOf } from '#shared/api/index';
import { count } from '#shared/count';
import type { RunEvent } from '#shared/events';
import { formatWriteOutcome } from '#shared/format/write-outcome';
import { formatServiceWait } from '#shared/model/service-wait';
import type { Output } from '#shared/output';
import type { Question } from '#shared/question';
import { batchRemarks, changedFrom } from '#shared/results';
import type { Run } from '#shared/run';
import { STOPS } from '#shared/stops';
import { oneLine, table, timeOf, type Cell } from './terminal';

export type Result = Pick<Run, 'id' | 'profile_id' | 'account_label' | 'status' | 'reason' | 'detail' | 'output'> & {
  previous?: Output | null;
};

const MAX_STOPS_EXPLAINED = 20;

export const nameOf = (run: Pick<Run, 'account_label' | 'profile_id'>): string => run.account_label ?? run.profile_id;

const cellOf = (value: unknown): Cell => (typeof value === 'object' && value ? JSON.stringify(value) : (value as Cell));

function valueCell(run: Result, name: string): Cell {
  const [now, before] = [cellOf(run.output?.[name]), changedFrom(run, name)];
  if (before === undefined) return now;
  return Array.isArray(before) ? `(changed) ${now}` : `${now} (was ${before})`;
}

export function resultsText(runs: Result[]): string {
  const outputs = [...new Set(runs.flatMap((run) => Object.keys(run.output ?? {})))];
  const rows = runs.map((run) => [
    run.id,
    nameOf(run),
    run.status,
    run.reason,
    ...outputs.map((name) => valueCell(run, name)),
  ]);
  const stopped = runs.filter((run) => run.status !== 'succeeded' && run.detail);
  const explained = stopped.slice(0, MAX_STOPS_EXPLAINED).map((run) => oneLine(`${nameOf(run)}: ${run.detail}`));
  const totals = [...new Set(runs.map((run) => run.status))].map(
    (status) => `${runs.filter((run) => run.status === status).length} ${status}`,
  );
  return [
    table(['RUN', 'ACCOUNT', 'STATUS', 'REASON', ...outputs.map((name) => name.toUpperCase())], rows),
    explained.join('\n'),
    `${count(runs.length, 'run')}: ${totals.join(', ')}.`,
  ]
    .filter(Boolean)
    .join('\n\n');
}

/** A line for the events that tell a run's story. The rest are in the JSON. */
export function eventLine(event: RunEvent): string | undefined {
  switch (event.type) {
    case 'run_started':
      return event.resumed ? 'Resumed' : 'Started';
    case 'checks_made':
      if (event.occasion === 'step') return undefined;
      return `Checked: ${event.checks.map((check) => `${check.name} ${check.state}`).join(', ')}`;
    case 'action_proposed':
      return `Step ${event.step}: ${event.description}`;
    case 'action_ended':
      return event.outcome === 'done' ? undefined : `That step: ${event.outcome}. ${event.detail ?? ''}`;
    case 'question_asked':
      return `Asked: ${event.question.title}`;
    case 'question_answered':
      return `Answered: ${event.choice}`;
    case 'write_intended':
      return `Write: ${event.write.method} ${event.write.url}`;
    case 'write_ended':
    case 'write_assessed':
      return `That write: ${formatWriteOutcome({ outcome: 'answered', status: null, ...event }).label}. ${event.detail ?? ''}`.trim();
    case 'write_settled':
      return `A person said that the write ${event.happened ? 'happened' : 'did not happen'}`;
    case 'request_refused':
      return `Refused ${event.method} ${event.url}: ${event.detail}`;
    case 'file_saved':
      return `Saved ${event.path}`;
    case 'recovery_decision':
      return `Recovery, ${event.decision}: ${event.reason}`;
    case 'wait_started':
      return `Waiting. ${formatServiceWait(event)}`;
    case 'control_changed':
      return `The ${event.holder} has the controls`;
    case 'routine_drifted':
      return `${event.model} took over from the routine. ${event.detail}`;
    case 'routine_changed':
      return `Went on with version ${event.routine.version} of the routine`;
    case 'noted':
      return event.text;
    case 'human_review_required':
      return `Needs review, ${event.reason}: ${event.detail}`;
    case 'run_ended':
      return `Ended, ${event.status}. ${event.detail}`;
    default:
      return undefined;
  }
}

export function runText(run: Run & { events: RunEvent[] }): string {
  const facts: Cell[][] = [
    ['Run', run.id],
    ['Task', run.task_name],
    ['Profile', run.profile_id],
    ['Account', run.account_label],
    ['Status', [run.status, run.reason].filter(Boolean).join(', ')],
    ['Detail', run.detail],
    ['Waiting', run.wait && formatServiceWait(run.wait)],
    ['Next', run.reason && STOPS[run.reason].advice],
    ['Output', cellOf(run.output)],
    ['Work', `${count(run.steps, 'step')}, ${count(run.writes, 'write')}, $${run.cost_usd.toFixed(4)}`],
  ];
  const checks = Object.values(run.checks).map((check) => [check.name, check.state, check.expected, check.observed]);
  const events = run.events.map((event) => [timeOf(event.at), eventLine(event)]);
  const known = (rows: Cell[][]): Cell[][] => rows.filter(([, value]) => value);
  return [
    table([], known(facts)),
    table(['CHECK', 'STATE', 'EXPECTED', 'OBSERVED'], checks, ''),
    table([], known(events), ''),
  ]
    .filter(Boolean)
    .join('\n\n');
}

export function questionText(question: Question): string {
  const lines = [`${nameOf(question)}: ${question.title}`, question.detail, question.url];
  return lines.filter(Boolean).map(oneLine).join('\n  ');
}

/** What a batch's table does not show: how much changed, and what its routine saved. */
export function batchNotes(batch: OutputOf<'batches.get'>): string {
  const notes = batchRemarks(batch).join('; ');
  return notes && `\n${notes.charAt(0).toUpperCase()}${notes.slice(1)}.`;
}
