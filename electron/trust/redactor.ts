import { isRecord } from './json';

export interface Redactor {
  /** Whether `text` holds one of the given secrets, in any spelling that `text()` masks. */
  containsSecret(text: string): boolean;
  text(text: string): string;
  /** A copy with every string in it redacted. Keys stay, unless they hold a long secret. */
  value<T>(value: T): T;
}

export const MASK = '[redacted]';
/** Anything shorter turns up inside ordinary words and numbers, so it is masked only where it stands alone. */
const DISTINCTIVE_LENGTH = 6;
/** Anything shorter is an ordinary word or number itself, so it is masked only as the value of a secret's field. */
const WORD_LENGTH = 4;

const SECRET_PARAMETER =
  '(?:[a-z_-]{0,30}(?:token|secret|password|passwd|signature|credential|api[_-]?key)|code|code_verifier|pwd|pass|otp|totp|' +
  'sig|jwt|auth|authorization|assertion|ticket|samlresponse|samlrequest|sid|session[_-]?id|jsessionid|phpsessid)';
const URL_PARAMETER = new RegExp(String.raw`([?&#;]${SECRET_PARAMETER}=)(?!\[redacted\])[^&#\s"'<>\\)]+`, 'gi');
/** The same inside an address that is itself a parameter, as in `?next=%2Fcb%3Fcode%3D...`. */
const NESTED_PARAMETER = new RegExp(
  String.raw`(%(?:3F|26|23)${SECRET_PARAMETER}%3D)(?:(?!%26|%23)[^&#\s"'<>\\)])+`,
  'gi',
);
const USER_INFO = /(:\/\/)[^\s/?#"<>\\]{1,500}@/g;
const NAMED_ENTITIES: Record<string, string> = { '&': 'amp', '<': 'lt', '>': 'gt', '"': 'quot', "'": 'apos' };
const SHORT_ESCAPES: Record<string, string> = { '\n': 'n', '\r': 'r', '\t': 't', '\b': 'b', '\f': 'f' };

const utf8 = (text: string): number[] => [...new TextEncoder().encode(text)];
const literal = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');

function hexPattern(code: number, width: number): string {
  return code
    .toString(16)
    .padStart(width, '0')
    .replace(/[a-f]/g, (digit) => `[${digit}${digit.toUpperCase()}]`);
}

/** Encoders differ in which characters they escape, so each character may come in any of its spellings. */
function characterPattern(character: string): string {
  if (/[A-Za-z0-9]/.test(character)) return character;
  const code = character.codePointAt(0) ?? 0;
  const spellings = [
    utf8(character)
      .map((byte) => `%(?:25){0,2}${hexPattern(byte, 2)}`)
      .join(''),
    character
      .split('')
      .map((unit) => String.raw`\\{1,2}u${hexPattern(unit.charCodeAt(0), 4)}`)
      .join(''),
    `&#0{0,3}${code};`,
    `&#[xX]0{0,3}${hexPattern(code, 1)};`,
  ];
  const entity = NAMED_ENTITIES[character];
  if (entity) spellings.push(`&${entity};`);
  const escape = SHORT_ESCAPES[character];
  if (escape) spellings.push(String.raw`\\{1,2}${escape}`);
  if (character === ' ') spellings.push(String.raw`\+`, '%2[bB]');
  if (`"'/\\`.includes(character))
    spellings.push(String.raw`(?:\\\\\\|\\|%5[cC])(?:${literal(character)}|%${hexPattern(code, 2)})`);
  return `(?:${[...spellings, literal(character)].join('|')})`;
}

/** Inside a longer value, such as a Basic header, a secret starts at one of three offsets, each with its own letters. */
function base64Patterns(secret: string): string[] {
  const bytes = utf8(secret);
  return [0, 1, 2].map((offset) => {
    const encoded = btoa(String.fromCharCode(...Array<number>(offset).fill(0), ...bytes));
    const ownLetters = encoded.slice(Math.ceil((offset * 4) / 3), Math.floor(((offset + bytes.length) * 4) / 3));
    return ownLetters.replace(/[+/]/g, (sign) => (sign === '+' ? '(?:[-+]|%2[bB])' : String.raw`(?:_|\\?/|%2[fF])`));
  });
}

function secretPatterns(secret: string): string[] {
  const spelled = Array.from(secret, characterPattern).join('');
  if (secret.length < WORD_LENGTH)
    return [String.raw`(?<=(?:[Pp]ass(?:word|wd)?|pwd|pin|otp|secret)["']?[=:] ?["']?)${spelled}(?![A-Za-z0-9])`];
  const encoded = [
    ...base64Patterns(secret),
    utf8(secret)
      .map((byte) => hexPattern(byte, 2))
      .join(''),
  ];
  if (secret.length >= DISTINCTIVE_LENGTH) return [spelled, ...encoded];
  return [`(?:(?<![A-Za-z0-9])|(?<=%[0-9A-Fa-f]{2}))${spelled}(?![A-Za-z0-9])`, ...encoded.slice(0, -1)];
}

function masker(secrets: string[]): (text: string) => string {
  if (secrets.length === 0) return (text) => text;
  // Longest first, so that a secret which begins with another is masked whole.
  const pattern = new RegExp(
    secrets
      .toSorted((a, b) => b.length - a.length)
      .flatMap(secretPatterns)
      .join('|'),
    'g',
  );
  return (text) => text.replace(pattern, MASK);
}

/** Masks the given secrets in their common encodings, and the logins and tokens that addresses carry. */
export function createRedactor(secrets: string[]): Redactor {
  const known = [...new Set(secrets.filter((secret) => secret.trim() !== ''))];
  const mask = masker(known);
  const maskKey = masker(known.filter((secret) => secret.length >= 2 * DISTINCTIVE_LENGTH || /[^a-z_]/.test(secret)));

  const text = (source: string): string =>
    mask(source).replace(USER_INFO, '$1').replace(URL_PARAMETER, `$1${MASK}`).replace(NESTED_PARAMETER, `$1${MASK}`);

  const copy = (value: unknown): unknown => {
    if (typeof value === 'string') return text(value);
    if (Array.isArray(value)) return value.map(copy);
    if (!isRecord(value) || ArrayBuffer.isView(value) || value instanceof Date) return value;
    return Object.fromEntries(Object.entries(value).map(([key, member]) => [maskKey(key), copy(member)]));
  };
  return { containsSecret: (source) => mask(source) !== source, text, value: <T>(value: T): T => copy(value) as T };
}
