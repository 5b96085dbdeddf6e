import { type Action, getTargetElement } from '../action';
import type { RoutineStep } from '../routine';
import { isTextAction } from './action-traits';

function getEnteredText(action: Action | undefined): string | undefined {
  if (action?.kind === 'set_checked') return String(action.checked);
  return isTextAction(action) ? action.text : action?.kind === 'select' ? action.option : undefined;
}

/** Replaces the step at `index`. If it enters another value now, the next write is expected to carry and show that one. */
export function replaceStep(steps: RoutineStep[], index: number, step: RoutineStep): RoutineStep[] {
  const [oldText, text] = [getEnteredText(steps[index]?.action), getEnteredText(step.action)];
  const isEdited = text !== oldText && step.expect?.choice !== undefined;
  const replaced = steps.toSpliced(
    index,
    1,
    isEdited ? { ...step, expect: { ...step.expect, choice: undefined } } : step,
  );
  const writeIndex = replaced.findIndex(
    ({ expect }, other) => other >= index && expect?.writes?.some(({ optional }) => !optional),
  );
  const writing = replaced[writeIndex];
  if (text === undefined || text === oldText || !writing) return replaced;
  const name = getTargetElement(step.action)?.name;
  const read_back = writing.expect?.read_back?.map((each) =>
    each.text === oldText && (each.element?.name ?? name) === name ? { ...each, text } : each,
  );
  const writes = writing.expect?.writes?.map(({ operations = {}, ...write }) => ({
    ...write,
    operations: Object.fromEntries(
      Object.entries(operations).filter(([, value]) => !/^(true|false|on|off)$/i.test(value)),
    ),
  }));
  return replaced.with(writeIndex, { ...writing, expect: { ...writing.expect, writes, read_back } });
}
