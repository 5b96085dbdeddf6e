// Control characters can move the cursor or set the clipboard, and direction marks can reorder what is read.
const UNSAFE = /[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]/g;
const MAX_CELL_LENGTH = 100;

const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

/** Everything printed passes through here, since much of it comes from pages and models. JSON stays the same JSON. */
export const printable = (text: string): string => text.replace(UNSAFE, escaped);

/** For text that must not be able to pass for a line of Belay's own. */
export const oneLine = (text: string): string => text.replace(/\s+/g, ' ').trim();

export type Cell = string | number | boolean | null | undefined;

export function table(headings: string[], rows: Cell[][], whenEmpty = 'None.'): string {
  if (rows.length === 0) return whenEmpty;
  const lines = [headings, ...rows]
    .filter((row) => row.length > 0)
    .map((row) => row.map((cell) => oneLine(String(cell ?? ''))));
  const widths: number[] = [];
  for (const line of lines)
    line.forEach(
      (cell, column) => (widths[column] = Math.max(widths[column] ?? 0, Math.min(cell.length, MAX_CELL_LENGTH))),
    );
  return lines
    .map((line) =>
      line
        .map((cell, column) => cell.padEnd(widths[column] ?? 0))
        .join('  ')
        .trimEnd(),
    )
    .join('\n');
}

/** Local time, to the second. */
export function timeOf(milliseconds: number): string {
  const local = milliseconds - new Date(milliseconds).getTimezoneOffset() * 60_000;
  return new Date(local).toISOString().slice(0, 19).replace('T', ' ');
}

let hasStatusLine = false;

/** One line on a terminal that each call replaces. Empty text removes it. */
export function showStatus(text: string): void {
  if (!process.stderr.isTTY || !(text || hasStatusLine)) return;
  process.stderr.write(`\r\x1b[K${printable(oneLine(text)).slice(0, (process.stderr.columns || 80) - 1)}`);
  hasStatusLine = text !== '';
}

export function note(text: string): void {
  showStatus('');
  process.stderr.write(`${printable(text)}\n`);
}

export const warn = (text: string): void => note(`belay: ${text}`);

export const isAttended = (): boolean => process.stdin.isTTY === true && process.stderr.isTTY === true;
