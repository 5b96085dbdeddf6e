import { count } from '#shared/count';
import type { RunEvent } from '#shared/events';
import { foldWrites, formatWriteOutcome } from '#shared/format/write-outcome';
import { STOPS } from '#shared/stops';
import type { Tone } from '../ui/Badge';
import { duration, money, sentence } from '../ui/format';

/** One line in a detail tab. */
export interface Entry {
  at: number;
  label: string;
  tone: Tone;
  text: string;
  note?: string;
}

type Line = [label: string, tone: Tone, text: string, note?: string];

function entriesOf(events: RunEvent[], linesOf: (event: RunEvent) => Line[]): Entry[] {
  return events.flatMap((event) =>
    linesOf(event).map(([label, tone, text, note]) => ({ at: event.at, label, tone, text, note })),
  );
}

export function decisionsOf(events: RunEvent[]): Entry[] {
  return entriesOf(events, (event): Line[] => {
    switch (event.type) {
      case 'recovery_decision':
        return [[sentence(event.decision), 'warn', event.reason, event.failure]];
      case 'question_asked':
        return [['Asked', 'warn', event.question.title, event.question.detail]];
      case 'question_answered':
        return [['Answered', 'info', sentence(event.choice), `By a person, from the ${event.caller}`]];
      case 'background_sent':
        return [['Background', 'neutral', event.description, 'Sent by the page itself, and counted as no write']];
      case 'write_assessed':
        return [
          [
            sentence(event.effect),
            ({ applied: 'good', rejected: 'bad', unknown: 'warn' } as const)[event.effect],
            event.detail,
          ],
        ];
      case 'request_refused':
        return [['Refused', 'bad', event.detail, `${event.method} ${event.url}`]];
      case 'action_ended':
        return event.outcome === 'refused' ? [['Refused', 'bad', event.detail ?? 'An action was refused.']] : [];
      case 'wait_started':
        return [
          ['Waited', 'warn', event.detail, `Next attempt after ${duration(Math.max(0, event.until - event.at))}`],
        ];
      case 'control_changed':
        return [['Handover', 'info', `The ${event.holder} has the controls.`]];
      case 'human_review_required':
        return [['Stopped', 'warn', STOPS[event.reason].title, event.detail]];
      case 'routine_drifted':
        return [['Drift', 'warn', `${event.model} took over from the routine.`, event.detail]];
      case 'routine_changed':
        return [['Routine', 'info', `The run went on with version ${event.routine.version}.`]];
      case 'noted':
        return [['Noted', 'neutral', event.text]];
      default:
        return [];
    }
  });
}

export function writesOf(events: RunEvent[]): Entry[] {
  const writes = foldWrites(events);
  return entriesOf(events, (event): Line[] => {
    if (event.type !== 'write_intended') return [];
    const { id, description, method, url, actor } = event.write;
    const { label, tone } = formatWriteOutcome(writes.get(id) ?? event.write);
    return [[label, tone, description, `${method} ${url}, by ${actor === 'belay' ? 'Belay' : `the ${actor}`}`]];
  });
}

const CHECK_TONES = { verified: 'good', mismatch: 'bad', unknown: 'warn' } as const;

export function checksOf(events: RunEvent[]): Entry[] {
  return entriesOf(events, (event) =>
    event.type === 'checks_made'
      ? event.checks.map(({ name, state, expected, observed }): Line => [
          sentence(state),
          CHECK_TONES[state],
          `${sentence(name)} (${event.occasion})`,
          `Expected ${expected}; observed ${observed ?? 'nothing'}`,
        ])
      : [],
  );
}

export function costsOf(events: RunEvent[]): Entry[] {
  return entriesOf(events, (event): Line[] => {
    if (event.type !== 'model_replied') return [];
    const tokens = `${count(event.input_tokens, 'token')} in, ${count(event.output_tokens)} out`;
    return [[money(event.cost_usd), 'neutral', `${tokens}, ${duration(event.milliseconds)}`, event.text]];
  });
}
