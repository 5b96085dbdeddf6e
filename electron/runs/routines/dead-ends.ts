import type { Action } from '#shared/action';
import type { ElementDescriptor } from '#shared/descriptor';
import { ACTION_TRAITS } from '#shared/model/action-traits';
import type { ControlState, StepExpectation } from '#shared/model/expectation';
import type { WritePermission } from '#shared/permissions';

export interface RecordedStep {
  action: Action;
  element: ElementDescriptor | null;
  intent: string;
  urlBefore: string;
  urlAfter: string;
  /** Equal for pages that show the same. Empty when not known, which keeps the step. */
  stateBefore: string;
  stateAfter: string;
  wrote: boolean;
  /** In a demonstration: what the contract must allow for this step to be taken. */
  permission?: WritePermission;
  control?: ControlState;
  expect?: StepExpectation;
}

const INERT_ROLES = new Set(['heading', 'paragraph', 'main']);
const CLOSING = /^(close|cancel|back|dismiss|×|✕)$/i;

/** It only looks at the open page, or moves over it, and gives no result. */
const isPassive = ({ kind }: Action): boolean => {
  const { input, permission } = ACTION_TRAITS[kind];
  return (input === 'none' && permission === null) || (input === 'view' && kind !== 'switch_tab');
};

const changedNothing = (step: RecordedStep): boolean => step.stateBefore !== '' && step.stateBefore === step.stateAfter;

/** Other clicks that change no text may still tick a box, focus a field or start a download. */
function isIdle(step: RecordedStep, next: RecordedStep | undefined): boolean {
  const { action, element } = step;
  if (step.wrote || step.expect?.download !== undefined) return false;
  // A read does its own waiting.
  if (action.kind === 'screenshot' || (action.kind === 'wait' && next?.action.kind === 'read')) return true;
  if (action.kind === 'move' && next?.action.kind.startsWith('mouse_')) return true;
  const isInert =
    action.kind === 'click' && element !== null && (INERT_ROLES.has(element.role) || element.tag === 'body');
  return changedNothing(step) && (isPassive(action) || isInert);
}

function onlyMoves(step: RecordedStep): boolean {
  const { action, element } = step;
  if (step.wrote || changedNothing(step)) return false;
  if (action.kind === 'click')
    return element?.role === 'link' || element?.role === 'tab' || CLOSING.test(element?.name ?? '');
  return isPassive(action) || ACTION_TRAITS[action.kind].navigates;
}

/** The last step of an excursion that starts at `from` and ends where it began, or -1. */
function excursionEnd(steps: RecordedStep[], from: number): number {
  const [before, first] = [steps[from - 1], steps[from]];
  // Leaving may have reset a form that the steps after the return fill in again.
  if (
    !first?.stateBefore ||
    (before && before.urlBefore === before.urlAfter && !onlyMoves(before) && before.action.kind !== 'read')
  )
    return -1;
  const blocked = steps.findIndex((step, index) => index >= from && !onlyMoves(step));
  const moves = steps.slice(from, blocked < 0 ? undefined : blocked);
  const length = moves.findLastIndex(
    (step) => step.stateAfter === first.stateBefore && step.urlAfter === first.urlBefore,
  );
  // Back and Forward count on the history that the excursion made.
  const usesHistory = steps
    .slice(from + length + 1)
    .some(({ action }) => action.kind === 'back' || action.kind === 'forward');
  const endsByGoingBack = length === 1 && moves[length]?.action.kind === 'back';
  return length < 0 || (usesHistory && !endsByGoingBack) ? -1 : from + length;
}

/** Leaves out only what cannot have had an effect on the steps that remain. */
export function withoutDeadEnds(recorded: RecordedStep[]): RecordedStep[] {
  const steps = recorded.filter((step, index) => !isIdle(step, recorded[index + 1]));
  const kept: RecordedStep[] = [];
  let skipThrough = -1;
  for (const [index, step] of steps.entries()) {
    if (index > skipThrough) skipThrough = excursionEnd(steps, index);
    if (index > skipThrough) kept.push(step);
  }
  return kept;
}
