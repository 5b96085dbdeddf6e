import { BrowserError } from './profile-browser';

export interface Key {
  key: string;
  code: string;
  keyCode: number;
}

/** As CDP counts them. */
export const MODIFIER_BITS = { Alt: 1, Control: 2, Meta: 4, Shift: 8 } as const;

const NAMED: Record<string, number> = {
  Backspace: 8,
  Tab: 9,
  Enter: 13,
  Shift: 16,
  Control: 17,
  Alt: 18,
  Pause: 19,
  CapsLock: 20,
  Escape: 27,
  PageUp: 33,
  PageDown: 34,
  End: 35,
  Home: 36,
  ArrowLeft: 37,
  ArrowUp: 38,
  ArrowRight: 39,
  ArrowDown: 40,
  PrintScreen: 44,
  Insert: 45,
  Delete: 46,
  Meta: 91,
  ContextMenu: 93,
  ...Object.fromEntries(Array.from({ length: 12 }, (_, index) => [`F${index + 1}`, 112 + index])),
};

const ALIASES = new Map(
  Object.entries({
    ctrl: 'Control',
    cmd: 'Meta',
    command: 'Meta',
    super: 'Meta',
    win: 'Meta',
    option: 'Alt',
    return: 'Enter',
    esc: 'Escape',
    del: 'Delete',
    space: ' ',
    left: 'ArrowLeft',
    up: 'ArrowUp',
    right: 'ArrowRight',
    down: 'ArrowDown',
    ...Object.fromEntries(Object.keys(NAMED).map((name) => [name.toLowerCase(), name])),
  }),
);

/** The characters of each key of a US keyboard that is not a letter. */
const SYMBOLS: [characters: string, code: string, keyCode: number][] = [
  [' ', 'Space', 32],
  [';:', 'Semicolon', 186],
  ['=+', 'Equal', 187],
  [',<', 'Comma', 188],
  ['-_', 'Minus', 189],
  ['.>', 'Period', 190],
  ['/?', 'Slash', 191],
  ['`~', 'Backquote', 192],
  ['[{', 'BracketLeft', 219],
  ['\\|', 'Backslash', 220],
  [']}', 'BracketRight', 221],
  [`'"`, 'Quote', 222],
  ...')!@#$%^&*('
    .split('')
    .map((shifted, digit): [string, string, number] => [`${digit}${shifted}`, `Digit${digit}`, 48 + digit]),
];

let segmenter: Intl.Segmenter | undefined;

export function charactersOf(text: string): string[] {
  segmenter ??= new Intl.Segmenter();
  return Array.from(segmenter.segment(text), ({ segment }) => segment);
}

/** Whether a key's name is the character that it types. */
export function isCharacter(key: string): boolean {
  return key.length <= 3 && charactersOf(key).length === 1 && !/\p{Cc}/u.test(key);
}

export function keyNamed(name: string): Key {
  const key = ALIASES.get(name.toLowerCase()) ?? name;
  if (Object.hasOwn(NAMED, key)) return { key, code: bitOf(key) ? `${key}Left` : key, keyCode: NAMED[key] ?? 0 };
  if (!isCharacter(key)) throw new BrowserError('bad_action', `There is no key called "${name}".`);
  if (/^[a-z]$/i.test(key)) return { key, code: `Key${key.toUpperCase()}`, keyCode: key.toUpperCase().charCodeAt(0) };
  const [, code = '', keyCode = 0] = SYMBOLS.find(([characters]) => characters.includes(key)) ?? [];
  return { key, code, keyCode };
}

export function bitOf(key: string): number {
  return Object.hasOwn(MODIFIER_BITS, key) ? MODIFIER_BITS[key as keyof typeof MODIFIER_BITS] : 0;
}

const EDITING: Partial<Record<string, string>> = {
  KeyA: 'selectAll',
  KeyC: 'copy',
  KeyX: 'cut',
  KeyV: 'paste',
  KeyZ: 'undo',
  KeyY: 'redo',
};
const MAC_MOVES: Partial<Record<string, string>> = {
  ArrowLeft: 'moveToLeftEndOfLine',
  ArrowRight: 'moveToRightEndOfLine',
  ArrowUp: 'moveToBeginningOfDocument',
  ArrowDown: 'moveToEndOfDocument',
};

/**
 * On macOS the system, which injected keys bypass, turns chords into editing commands. Naming the command makes
 * Control+A and Meta+A work on every system, whichever the planner or the operator has in mind.
 */
export function commandsFor({ code }: Key, modifiers: number): string[] {
  const shift = (modifiers & MODIFIER_BITS.Shift) !== 0;
  const chord = modifiers & ~MODIFIER_BITS.Shift;
  const move = chord === MODIFIER_BITS.Meta ? MAC_MOVES[code] : undefined;
  if (move) return [shift ? `${move}AndModifySelection` : move];
  if (chord !== MODIFIER_BITS.Control && chord !== MODIFIER_BITS.Meta) return [];
  const command = shift ? code === 'KeyZ' && 'redo' : EDITING[code];
  return command ? [command] : [];
}
