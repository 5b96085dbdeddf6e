import type { EventOf, RunEvent } from '#shared/events';
import { STOPS } from '#shared/stops';
import type { Tone } from '../ui/Badge';
import { sentence } from '../ui/format';

export type Observation = EventOf<'page_observed'>;

/** One line of a run's story: an action, or something that Belay or a person did between actions. */
export interface Step {
  seq: number;
  at: number;
  title: string;
  note: string;
  tone: Tone;
  byPerson: boolean;
  proposal?: EventOf<'action_proposed'>;
  /** Absent while the action is only proposed. */
  ending?: EventOf<'action_ended'>;
  before?: Observation;
  after?: Observation;
}

const ENDING_TONES = { succeeded: 'good', failed: 'bad', cancelled: 'neutral' } as const;
const OUTCOME_TONES = { done: 'neutral', skipped: 'neutral', refused: 'bad', failed: 'bad' } as const;

function lineOf(event: RunEvent): [title: string, note: string, tone: Tone] | undefined {
  switch (event.type) {
    case 'run_started':
      return [event.resumed ? 'Resumed' : 'Started', 'Verifying before anything else', 'info'];
    case 'action_proposed':
      return [event.description, event.intent, 'info'];
    case 'question_asked':
      return ['Asked a person', event.question.title, 'warn'];
    case 'question_answered':
      return [`Answer: ${sentence(event.choice).toLowerCase()}`, `By a person, from the ${event.caller}`, 'info'];
    case 'write_settled':
      return [`The write ${event.happened ? 'happened' : 'did not happen'}`, 'Said by a person', 'info'];
    case 'recovery_decision':
      return [`Recovery: ${event.decision}`, event.reason, 'warn'];
    case 'control_changed':
      return event.holder === 'operator'
        ? ['Taken over', 'A person has the controls', 'info']
        : ['Handed back', 'The run has the controls again', 'info'];
    case 'human_review_required':
      return [`Stopped: ${STOPS[event.reason].title}`, event.detail, 'warn'];
    case 'run_ended':
      return [sentence(event.status), event.detail, ENDING_TONES[event.status]];
    default:
      return undefined;
  }
}

export function stepsOf(events: readonly RunEvent[]): Step[] {
  const steps: Step[] = [];
  let seen: Observation | undefined;
  let unobserved = 0;
  for (const event of events) {
    const line = lineOf(event);
    if (line) {
      const [title, note, tone] = line;
      const proposal = event.type === 'action_proposed' ? event : undefined;
      const { seq, at, actor } = event;
      steps.push({ seq, at, title, note, tone, byPerson: actor === 'operator', proposal, before: seen });
    } else if (event.type === 'page_observed') {
      seen = event;
      for (const step of steps.slice(unobserved)) step.after = event;
      unobserved = steps.length;
    } else if (event.type === 'action_ended') {
      const step = steps.findLast(({ proposal }) => proposal?.action_id === event.action_id);
      if (!step) continue;
      step.ending = event;
      step.tone = OUTCOME_TONES[event.outcome];
      if (event.outcome !== 'done') step.note = [sentence(event.outcome), event.detail].filter(Boolean).join(': ');
    }
  }
  return steps;
}

/** Where a reader wants to start: the action that went wrong before the run stopped, or else the end. */
export function stepOfInterest(steps: readonly Step[]): Step | undefined {
  const last = steps.at(-1);
  if (last?.tone === 'good') return last;
  const action = steps.findLast((step) => step.proposal && step.ending?.outcome !== 'skipped');
  return action?.tone === 'bad' ? action : last;
}
