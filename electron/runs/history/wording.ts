import type { Actor, Caller, RunEvent } from '#shared/events';
import { formatWriteOutcome } from '#shared/format/write-outcome';
import type { OutputValue } from '#shared/output';
import { STOPS } from '#shared/stops';
import { formatExpectation } from '#shared/format/expectation';

export type Tone = 'quiet' | 'plain' | 'info' | 'good' | 'warn' | 'bad';
type Wording = [title: string, note: string | null | undefined, tone: Tone];

export const ACTORS: Record<Actor, string> = {
  belay: 'Belay',
  agent: 'Agent',
  routine: 'Routine',
  operator: 'A person',
};
export const CALLERS: Record<Caller, string> = {
  window: 'from the console',
  cli: 'from the command line',
  mcp: 'through MCP',
  schedule: 'by a schedule',
};
export const ENDING_TONES = { succeeded: 'good', failed: 'bad', cancelled: 'plain' } as const;

export const spaced = (code: string): string => code.replaceAll('_', ' ');
export const valueText = (value: OutputValue): string => (Array.isArray(value) ? JSON.stringify(value) : String(value));

export function describeOutcome(write: Parameters<typeof formatWriteOutcome>[0]): [string, Tone] {
  const { label, tone } = formatWriteOutcome(write);
  return [label, tone === 'neutral' ? 'plain' : tone];
}

/** An event in words, for a reader who has never seen Belay. */
export function wordingOf(event: RunEvent): Wording {
  switch (event.type) {
    case 'run_created':
      return [
        `Created ${CALLERS[event.caller]}`,
        `May: ${event.contract.allowed_actions
          .filter((allowed) => !event.contract.blocked_actions.includes(allowed))
          .map(spaced)
          .join(', ')}. On: ${event.contract.allowed_domains.join(', ')}.`,
        'plain',
      ];
    case 'run_queued':
      return [`Queued again ${CALLERS[event.caller]}`, null, 'info'];
    case 'run_started':
      return [event.resumed ? 'Resumed' : 'Started', null, 'plain'];
    case 'checks_made': {
      const failed = event.checks.filter(({ state }) => state !== 'verified');
      const told = (failed.length > 0 ? failed : event.checks).map(({ name, state, expected, observed }) =>
        state === 'verified' ? `${name}: ${observed}` : `${name}: expected ${expected}, saw ${observed ?? 'nothing'}`,
      );
      return failed.length > 0 ? ['Not verified', told.join(' · '), 'bad'] : ['Verified', told.join(' · '), 'quiet'];
    }
    case 'page_observed':
      return [`Saw ${event.title ? `“${event.title}”` : 'a page'}`, [event.url, ...event.notices].join(' · '), 'plain'];
    case 'model_replied':
      return ['Model replied', event.text, 'quiet'];
    case 'action_proposed':
      return [`Step ${event.step}: ${event.description}`, event.intent, 'info'];
    case 'action_ended':
      return [
        `Action ${event.outcome}`,
        event.detail,
        event.outcome === 'refused' || event.outcome === 'failed' ? 'bad' : 'quiet',
      ];
    case 'question_asked':
      return [`Asked: ${event.question.title}`, event.question.detail, 'warn'];
    case 'question_answered':
      return [`Answered “${spaced(event.choice)}” ${CALLERS[event.caller]}`, null, 'info'];
    case 'approval_used':
      return ['Approval used', null, 'quiet'];
    case 'write_intended':
      return [`Write: ${event.write.description}`, `${event.write.method} ${event.write.url}`, 'warn'];
    case 'write_ended':
    case 'write_assessed': {
      const [title, tone] = describeOutcome({ outcome: 'answered', status: null, ...event });
      return [title, event.detail, tone];
    }
    case 'background_sent':
      return ['Background request', event.description, 'quiet'];
    case 'write_settled':
      return [`Said that the write ${event.happened ? 'happened' : 'did not happen'}`, null, 'info'];
    case 'request_refused':
      return [`Refused ${event.method} ${event.url}`, event.detail, 'bad'];
    case 'file_saved':
      return ['Saved a file', `${event.path} (${event.bytes} bytes)`, 'plain'];
    case 'action_observed':
      return ['Observed', formatExpectation(event.expect) || 'No request, write or navigation', 'quiet'];
    case 'values_anchored':
      return ['Located the values', event.anchors.map(({ name }) => name).join(', '), 'quiet'];
    case 'routine_drifted':
      return [`The routine drifted, and ${event.model} took over`, event.detail, 'warn'];
    case 'routine_changed':
      return [`Went on with version ${event.routine.version} of the routine`, null, 'info'];
    case 'recovery_decision':
      return [`Recovery: ${event.decision}`, event.reason, 'warn'];
    case 'wait_started':
      return [`Waited ${Math.max(0, Math.round((event.until - event.at) / 1000))} s to retry`, event.detail, 'warn'];
    case 'wait_ended':
      return ['The wait ended', null, 'quiet'];
    case 'control_changed':
      return [event.holder === 'operator' ? 'Took over' : 'Handed back', null, 'info'];
    case 'noted':
      return ['Noted', event.text, 'quiet'];
    case 'result_reported': {
      const values = Object.entries(event.output).map(([name, value]) => `${name}: ${valueText(value)}`);
      return ['Reported the result', [event.summary, ...values].filter(Boolean).join(' · '), 'plain'];
    }
    case 'human_review_required':
      return [`Stopped: ${STOPS[event.reason].title}`, event.detail, 'warn'];
    case 'run_ended':
      return [`Run ${event.status}`, event.detail, ENDING_TONES[event.status]];
  }
}
