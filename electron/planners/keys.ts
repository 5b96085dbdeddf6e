const DOM_NAMES = [
  ...'Enter Tab Backspace Delete Insert Escape Home End PageUp PageDown'.split(' '),
  ...'ArrowLeft ArrowRight ArrowUp ArrowDown Shift Control Alt Meta CapsLock ContextMenu'.split(' '),
  ...Array.from({ length: 12 }, (_, index) => `F${index + 1}`),
];

/** What models call a key, in the vocabularies of xdotool, macOS and Playwright. */
const OTHER_NAMES: Record<string, string[]> = {
  Enter: ['return'],
  Escape: ['esc'],
  Delete: ['del'],
  Insert: ['ins'],
  PageUp: ['pgup', 'prior'],
  PageDown: ['pgdn', 'next'],
  ArrowLeft: ['left', 'leftarrow'],
  ArrowRight: ['right', 'rightarrow'],
  ArrowUp: ['up', 'uparrow'],
  ArrowDown: ['down', 'downarrow'],
  Control: ['ctrl', 'controlormeta'],
  Alt: ['option', 'opt'],
  Meta: ['command', 'cmd', 'super', 'win', 'windows'],
  ' ': ['space', 'spacebar'],
  '+': ['plus', 'add'],
  '-': ['minus', 'subtract'],
  '*': ['asterisk', 'multiply'],
  '/': ['slash', 'divide'],
  '\\': ['backslash'],
  '=': ['equal', 'equals'],
  '.': ['period', 'decimal'],
  ',': ['comma', 'separator'],
  ';': ['semicolon'],
  "'": ['apostrophe', 'quote'],
  '`': ['grave', 'backquote'],
  '[': ['bracketleft'],
  ']': ['bracketright'],
};

const KEYS = new Map([
  ...DOM_NAMES.map((key) => [key.toLowerCase(), key] as const),
  ...Object.entries(OTHER_NAMES).flatMap(([key, names]) => names.map((name) => [name, key] as const)),
]);

/** The DOM name of one key. */
export function keyName(name: string): string {
  if (/^[ -~]$/.test(name)) return name;
  const plain = name
    .toLowerCase()
    .replaceAll(/[\s_-]/g, '')
    .replace(/^(shift|control|ctrl|alt|meta|super)(l|r|left|right)$/, '$1')
    .replace(/^(kp|numpad|digit|key)(?=.)/, '');
  const key = /^[a-z\d]$/.test(plain) ? plain : KEYS.get(plain);
  if (key === undefined) throw new Error(`"${name.slice(0, 30)}" is not a key. To enter text, type it.`);
  return key;
}

/** The DOM names of keys held together, given as a list, as `control+a`, or as a mix of both. */
export function chord(keys: string | string[]): string[] {
  // A plus that follows a separator, or stands alone, is the key itself.
  const names = [keys].flat().flatMap((part) => part.split(/(?<=[^+])\+/).map((name) => keyName(name.trim() || name)));
  // "Control+A" names the A key. A capital would add Shift, which makes it another shortcut.
  return names.length > 1 ? names.map((name) => (name.length === 1 ? name.toLowerCase() : name)) : names;
}

export function modifiers(keys: string | string[] | null | undefined): { modifiers?: string[] } {
  if (!keys?.length) return {};
  const names = chord(keys);
  const other = names.find((name) => !['Shift', 'Control', 'Alt', 'Meta'].includes(name));
  if (other) throw new Error(`"${other}" cannot be held during a click.`);
  return { modifiers: names };
}
