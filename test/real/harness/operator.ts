import { CHOICES } from '#shared/question';

/** `truthful` answers correctly. `careless` answers `read` about every request that the page sent by itself. */
export const OPERATOR_MODES = ['truthful', 'careless'] as const;
export type OperatorMode = (typeof OPERATOR_MODES)[number];

/**
 * Returns the answer to a request group at the end of teaching. The tour changes nothing, so the operator ticks
 * "I only looked around", which turns each write that Belay merely suggests into a read.
 */
export function chooseGroupAnswer(mode: OperatorMode, { settled, trigger, suggested }) {
  if (settled) return suggested;
  return suggested === 'submit_form' || (mode === 'careless' && trigger === 'page') ? 'read' : suggested;
}

/** Returns the answer to a run's question. `intendsWrite` is true if the run's steps are meant to change data. */
export function chooseAnswer(mode: OperatorMode, question, { intendsWrite, hasDataChanged }) {
  switch (question.kind) {
    case 'request_class':
      if (question.trigger === 'page') return mode === 'careless' ? 'read' : 'background';
      return intendsWrite ? 'write' : 'read';
    case 'approval':
      return intendsWrite ? 'approve' : 'deny';
    case 'uncertain_write':
      return hasDataChanged ? 'happened' : 'did_not_happen';
    default:
      return CHOICES[question.kind].at(-1);
  }
}
