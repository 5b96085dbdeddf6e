import { URI } from 'otpauth';
import { BelayError } from '#shared/errors';

const MAX_NAME = 200;
const MAX_TAGS = 50;

/** An id, a label or a tag: one line, without the invisible marks that come along with a paste. */
export function parseName(what: string, text: string): string {
  const name = text
    .replace(/[\u200b\u200e\u200f\ufeff]/g, '')
    .trim()
    .normalize('NFC');
  if (!name) throw new BelayError('bad_input', `The ${what} is empty.`);
  if (name.length > MAX_NAME) throw new BelayError('bad_input', `The ${what} is longer than ${MAX_NAME} characters.`);
  if (/[\p{Cc}\p{Cs}]/u.test(name))
    throw new BelayError('bad_input', `The ${what} holds a line break or a control character.`);
  return name;
}

/** Each entry may be a list. Tags are kept in lower case, so that `EU` and `eu` are one. */
export function parseTags(entries: readonly string[]): string[] {
  const parts = entries.flatMap((entry) => entry.split(/[,;|\n]/)).filter((part) => part.trim());
  const tags = [...new Set(parts.map((part) => parseName('tag', part).toLowerCase()))];
  if (tags.length > MAX_TAGS) throw new BelayError('bad_input', `A profile can have at most ${MAX_TAGS} tags.`);
  return tags;
}

/**
 * The key in upper case, if `text` has the form of one: at least 80 bits of base32, in groups of one length.
 * Words such as "not enabled" consist of base32 letters too.
 */
function parseSetupKey(text: string): string | undefined {
  const [first = '', ...groups] = text.replace(/[\s=]+$/, '').split(/[\s+-]+/);
  const key = [first, ...groups].join('');
  const isEvenlyGrouped = groups.every(({ length }, index) =>
    index < groups.length - 1 ? length === first.length : length <= first.length,
  );
  const isWords = !/\d/.test(key) && (!isEvenlyGrouped || (key !== key.toLowerCase() && key !== key.toUpperCase()));
  return /^[A-Z2-7]{16,}$/i.test(key) && !isWords ? key.toUpperCase() : undefined;
}

/** Rewrites the URI as the `otpauth` library requires it: with a label, a value for each parameter and a plain secret. */
function normalizeTotpUri(text: string): string | undefined {
  const [, label, query] = /^otpauth:\/\/totp\/?([^?]*)\?(.*)$/i.exec(text) ?? [];
  const parameters = [...new URLSearchParams(query?.replaceAll('&amp;', '&'))]
    .filter(([name, value]) => name && value)
    .map(([name, value]) => [name.toLowerCase(), value] as const);
  // Steam's codes use another alphabet.
  if (parameters.some(([name]) => name === 'encoder')) return undefined;
  const pairs = parameters.map(
    ([name, value]) => `${name}=${encodeURIComponent(name === 'secret' ? value.replace(/[\s=-]/g, '') : value)}`,
  );
  const uri = `otpauth://totp/${label?.replace(/%(?![\da-f]{2})/gi, '%25') || 'account'}?${pairs.join('&')}`;
  try {
    URI.parse(uri);
    return uri;
  } catch {
    // The library's message may quote the seed.
    return undefined;
  }
}

export function parseTotp(text: string): string {
  const totp = parseSetupKey(text.trim()) ?? normalizeTotpUri(text.trim());
  if (totp) return totp;
  throw new BelayError(
    'bad_input',
    'The TOTP value must be the setup key (at least 16 letters and digits from 2 to 7) or an otpauth://totp address, ' +
      'not a code or a remark. Leave it empty for an account without one.',
  );
}

/** A seed in each form that could show up in a log. */
export function spellingsOfTotp(totp: string): string[] {
  return totp.includes(':') ? [totp, URI.parse(totp).secret.base32] : [totp];
}

const SECRET_WORDS =
  /pass(?!port|ive|enger|ed)|pwd|secret|token|cookie|credential|2fa|mfa|totp|(api|private|access|auth|license)key|(backup|recovery|security)(code|answer|key|phrase)|mnemonic|cardn(um|o)|creditcard|kennwort|contrase|senha|wachtwoord|пароль|密码|密碼|パスワード|비밀번호/;
const SHORT_SECRET_WORDS = new Set(['pw', 'pin', 'otp', 'key', 'seed', 'cvv', 'cvc', 'ssn', 'auth', 'jwt', 'mdp']);

/** Free fields are shown, exported and given to the model, so a name like this is never one. */
export function looksSecret(name: string): boolean {
  const words = name
    .replace(/(?<=\p{Ll})(?=\p{Lu})/gu, ' ')
    .toLowerCase()
    .split(/[^\p{L}\p{N}]+/u);
  const joined = words.join('').replace('secretar', '');
  return SECRET_WORDS.test(joined) || words.some((word) => SHORT_SECRET_WORDS.has(word.replace(/\d+$/, '')));
}
