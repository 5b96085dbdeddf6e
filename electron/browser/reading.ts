import type { LiveInput } from '#shared/live';
import type { Touched } from '#shared/routine-demonstration';
import { orElse } from './deadline';
import type { Tab } from './tab';
import { reach } from './targets';

const ANSWER_MS = 2000;

/** Applies an operator's input and says what it reached. Calls must not overlap, or keys would overtake each other. */
export async function touchedBy(
  tab: Tab,
  input: LiveInput,
  apply: () => Promise<void>,
  signal: AbortSignal,
): Promise<Touched | null> {
  const point = input.kind === 'mouse' && input.phase !== 'move' ? { x: input.x, y: input.y } : null;
  const reachesElement = point !== null || input.kind === 'text' || (input.kind === 'key' && input.phase === 'down');
  // A page that cannot say what is there, as while it is being replaced, still gets the input.
  const spot = reachesElement && !tab.dialog ? await orElse(reach(tab, point, signal), ANSWER_MS, null) : null;
  const before = spot && (await orElse(spot.frame.call('touch', spot.token), ANSWER_MS, null));
  if (!spot || !before) {
    await apply();
    return null;
  }
  const { onOption, ...touched } = before;
  const { field } = touched;
  const choice =
    field?.kind === 'select' ? orElse(spot.frame.call('nextChoice', spot.token), ANSWER_MS, undefined) : undefined;
  await apply();
  if (field?.kind !== 'text' && field?.kind !== 'select') return touched;
  const now =
    tab.navigating || tab.dialog
      ? undefined
      : await orElse(spot.frame.call('touchedField', spot.token), ANSWER_MS, undefined);
  const after = now ?? (await choice) ?? field;
  if (field.kind !== 'select' || after.kind !== 'select') return { ...touched, field: after };
  // Picking the option that is already chosen counts: on another account it may not be.
  const picked = onOption && input.kind === 'mouse' && input.phase === 'up';
  return { ...touched, field: { ...after, changed: picked || after.value !== field.value } };
}
