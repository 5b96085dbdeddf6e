import type { TextAction } from '#shared/model/action-traits';
import { editorShowsText, holdsText } from '#shared/util/field-text';
import { rethrowProgrammingError } from '../logging/programming-error';
import { charactersOf, isCharacter, keyNamed } from './keys';
import type { Entry } from './page/fields';
import { BrowserError } from './profile-browser';
import type { Aimed } from './targets';

interface Steps {
  click: () => Promise<void>;
  /** Marks the input after which nothing is left to send. */
  last: <T>(input: Promise<T>) => Promise<T>;
}

export function refuse(problem: string | null): void {
  if (problem !== null) throw new BrowserError('bad_action', problem);
}

export async function checkFocus(
  { spot }: Aimed,
  signal: AbortSignal,
  check: 'hasFocus' | 'hasFocusInBoxes' = 'hasFocus',
): Promise<void> {
  const focused = await spot.frame.call(check, spot.token).catch(rethrowProgrammingError);
  signal.throwIfAborted();
  if (focused) return;
  throw new BrowserError('target_changed', 'The focus is on another element now, so no more keys were sent.');
}

/** A line break or a tab would be Enter or Tab there, and submit the form or leave the field. */
function checkText(text: string, entry: Entry): void {
  if (entry !== 'lines' && /[\r\n]/.test(text)) refuse('This field takes one line. To submit it, press Enter.');
  if (entry === 'keys' && text.includes('\t')) refuse('A tab cannot be typed here. To leave the field, press Tab.');
}

export async function type(
  action: TextAction,
  aimed: Aimed,
  { click, last }: Steps,
  signal: AbortSignal,
): Promise<void> {
  const { frame, token } = aimed.spot;
  const { devices } = aimed.tab;
  const { text } = action;
  const entry = await frame.call('entryOf', token);
  checkText(text, entry);
  const isFill = action.kind === 'fill';
  const lastOfText: Steps['last'] = action.press_enter ? (input) => input : last;

  if (entry === 'value' || entry === 'choice') {
    refuse(await lastOfText(frame.call(entry === 'value' ? 'setValue' : 'choose', token, text)));
  } else {
    if (action.target) await click();
    await checkFocus(aimed, signal);
    if ((isFill || action.clear) && (entry !== 'keys' || aimed.inspection.descriptor.tag === 'input')) {
      await selectAll(aimed, entry);
      if (text === '') await devices.chord([keyNamed('Backspace')]);
    } else if (action.target && entry !== 'keys') await frame.call('placeCaret', 'end');
    if (entry === 'keys') await pressEach(text, aimed, signal);
    else if (text !== '') await lastOfText(devices.insertAsKey(text));
    if (isFill && entry !== 'keys') await verifyContent(text, aimed, entry, signal);
  }
  if (action.press_enter) {
    await checkFocus(aimed, signal, 'hasFocusInBoxes');
    await last(devices.chord([keyNamed('Enter')]));
  }
}

/** Editors keep a selection of their own, which follows only the shortcut and only by the next frame. */
async function selectAll({ spot: { frame }, tab }: Aimed, entry: Entry): Promise<void> {
  if (entry !== 'lines') return frame.call('placeCaret', 'all');
  await tab.devices.chord([keyNamed(process.platform === 'darwin' ? 'Meta' : 'Control'), keyNamed('a')]);
  await frame.call('nextFrame');
}

/** Reads the field back. A masked input that takes only single keys gets the text once more, that way. */
async function verifyContent(text: string, aimed: Aimed, entry: Entry, signal: AbortSignal): Promise<void> {
  const { frame, token } = aimed.spot;
  const findMismatch = async (): Promise<string | undefined> => {
    await frame.call('nextFrame');
    const content = await frame.call('readFieldContent', token);
    return content && !(content.isEditor ? editorShowsText : holdsText)(content.text, text) ? content.text : undefined;
  };
  if ((await findMismatch()) === undefined) return;
  if (entry === 'line') {
    await checkFocus(aimed, signal);
    await selectAll(aimed, entry);
    await aimed.tab.devices.chord([keyNamed('Backspace')]);
    await pressEach(text, aimed, signal);
  }
  const actual = await findMismatch();
  if (actual !== undefined)
    refuse(`The field shows "${actual.slice(0, 200)}" after it was filled with "${text.slice(0, 200)}".`);
}

async function pressEach(text: string, aimed: Aimed, signal: AbortSignal): Promise<void> {
  const { devices } = aimed.tab;
  for (const character of charactersOf(text)) {
    await checkFocus(aimed, signal, 'hasFocusInBoxes');
    await (isCharacter(character) ? devices.chord([keyNamed(character)]) : devices.insert(character));
  }
}
