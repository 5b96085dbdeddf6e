export const IS_MAC = navigator.userAgent.includes('Macintosh');

/** `keys` is such as `R`, `Shift+R`, `Mod+K` or `Escape`. Mod is Command on macOS and Control elsewhere. */
export function matchesKeys(event: KeyboardEvent, keys: string): boolean {
  const parts = keys.split('+');
  const key = parts.at(-1) ?? '';
  // Digits and signs need Shift on some layouts, and letters are not Latin on others.
  const shiftMatters = /^[a-z]/i.test(key);
  const pressed = /^[ -~]+$/.test(event.key) ? event.key : event.code.replace(/^(Key|Digit)/, '');
  return (
    pressed.toLowerCase() === key.toLowerCase() &&
    !event.altKey &&
    (event.metaKey || event.ctrlKey) === parts.includes('Mod') &&
    (!shiftMatters || event.shiftKey === parts.includes('Shift'))
  );
}
