import { foldIdentity, identityFrom, sameIdentity } from './identity';
import { executePattern } from './patterns/execute';

const PART_OF_NAME = String.raw`[\p{L}\p{N}_@-]`;
const GREETING =
  /^(?:(?:signed|logged) in as|(?:hi|hello|hey|welcome(?: back)?)[,!]?|(?:user|account):) +(.+?)[.!]?$/iu;
const EMAIL = /[\w.+-]+@[\w-]+(?:\.[\w-]+)+/;

const escapePattern = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|/]/g, String.raw`\$&`);
/** Counts beside a name, as of unread messages, differ from day to day. */
export const toLoosePattern = (text: string): string =>
  escapePattern(text)
    .replace(/\d+/g, String.raw`\d+`)
    .replace(/ /g, String.raw`\s+`);

/**
 * Matches `name` as a whole: `us-03` is not in `ads-us-03` or `us-030`, but `ana` is in `ana@localhost`.
 * In "Clerk ana (ana)" the occurrence in brackets is the login, and the other is part of a display name.
 */
export function matchWholeName(name: string, text: string): RegExpExecArray | null {
  const whole = String.raw`(?<!${PART_OF_NAME}|\w\.)${escapePattern(name)}(?![\p{L}\p{N}_-]|\.\w)`;
  const inBrackets = String.raw`(?<=[(<[])${whole}(?=[)>\]])`;
  return (
    new RegExp(inBrackets, 'u').exec(text) ?? new RegExp(whole, 'u').exec(text) ?? new RegExp(whole, 'iu').exec(text)
  );
}

/** The part of an element's text that most likely names the account. */
export function likelyName(text: string, expected: string | null): string {
  return (
    (expected && matchWholeName(expected, text)?.[0]) ||
    (GREETING.exec(text)?.[1] ?? executePattern(EMAIL.source, text)?.[0] ?? text)
  );
}

/** A pattern that finds this name in the text, and another account's name in its place. Null if there is none. */
export function patternFor(text: string, name: string): string | null {
  const match = name ? matchWholeName(name, text) : null;
  if (!match) return null;
  const [before, after] = [text.slice(0, match.index), text.slice(match.index + match[0].length)];
  // What stands further off may be the account's own, like the full name in "Ana Lopez (ana)", so the nearest is tried first.
  const near = { before: /[^\p{L}\p{N} ] ?$/u.exec(before)?.[0], after: /^ ?(?:[^\p{L}\p{N} ]|\S+)/u.exec(after)?.[0] };
  const whole = { before: `^${toLoosePattern(before)}`, after: `${toLoosePattern(after)}$` };
  const [opening, closing] = [
    near.before ? toLoosePattern(near.before) : whole.before,
    // The host in `ana@example.com` is part of what identifies the account.
    near.after && near.after !== after && near.after !== '@' ? toLoosePattern(near.after) : whole.after,
  ];
  const candidates = [
    ...(executePattern(EMAIL.source, name)?.[0] === name ? [EMAIL.source] : []),
    `${opening}(.+)${closing}`,
    `${whole.before}(.+)${whole.after}`,
  ];
  const finds = (pattern: string): boolean => sameIdentity(identityFrom({ pattern }, text) ?? '', name);
  return candidates.find((pattern) => pattern.length <= 200 && finds(pattern)) ?? null;
}

/** Whether `text` is an abbreviation that other accounts may share: initials, or a name that is cut off. */
export function isAbbreviatedName(text: string, expected: string | null): boolean {
  if (/…|\.{3}|\*{2}|•{2}/.test(text)) return true;
  const [shown, name] = [foldIdentity(text), foldIdentity(expected ?? '')];
  if (shown === name) return false;
  const letters = shown.replaceAll(/[\s.]/g, '');
  const initials = name.match(/(?<![\p{L}\p{N}])[\p{L}\p{N}]/gu)?.join('') ?? '';
  const isInitials = /^[\p{Script=Latin}\p{Script=Cyrillic}\p{Script=Greek}]{1,2}$/u.test(letters);
  // The local part of an e-mail address is a name of its own.
  const isPrefix = name.startsWith(shown) && name[shown.length] !== '@';
  return isInitials || isPrefix || (letters.length <= 3 && initials.startsWith(letters));
}
