import type { Action } from '../action';
import type { Answer } from '../question';

/** Returns `action` as it states the result that a person chose for it: a toggle's state, or whether text replaces. */
export function applyIntent(action: Action, choice: Answer['choice']): Action {
  if (action.kind === 'click') return { kind: 'set_checked', target: action.target, checked: choice === 'on' };
  return action.kind === 'type' ? { ...action, clear: choice === 'replace' } : action;
}
