import { ID_PLACEHOLDER, looksLikeId } from '../url-pattern';

const MAX_IDENTIFIER_LENGTH = 120;
const IDENTIFIER = /^[/#@$_]*\p{L}[\p{L}\p{N}_$.:/@#\\|,+*-]*$|^\/$/u;
/** A button's label, which some forms send as the operation. */
const SHORT_PHRASE = /^\p{L}{1,20}(?: \p{L}{1,20}){1,3}$/u;
const EMAIL_ADDRESS = /^[^@/]+@[^@/]+\.[a-z]+$/i;
const DOCUMENT_FILE =
  /.\.(txt|md|rst|rtf|pdf|docx?|xlsx?|pptx?|od[tsp]|[ct]sv|ipynb|png|jpe?g|gif|svg|webp|mp[34]|wav|mov|zip|gz|tar|ya?ml|toml)$/i;
const SQL_STATEMENT =
  /(?:^|;)\s{0,99}(?:(select|show|explain|describe|call)\s|(insert|replace)\s+into\s|(update)\s+\S+\s+set\s|(delete)\s+from\s+\S+\s*(?:;|$|where\s|limit\s)|(truncate)\s+(?:table\s|\S+\s*;)|(create|alter|drop|rename)\s+(?:table|database|schema|view|index|user)\s|(grant|revoke)\s)/gim;

/** Whether `text` is a generated string: hex, a JWT, or letters and digits that form no words. */
export function isToken(text: string): boolean {
  // Some tokens end with punctuation, by which their site detects a proxy that alters text.
  const value = text.replace(/(?<=[\w+/=-]{20})\W{1,8}$/, '');
  if (/^(?:[\da-f]{8,}|[\da-f-]{20,})$/i.test(value) || /^eyJ[\w-]+\.[\w-]+\./.test(value)) return true;
  if (value.length < 8 || !/^[\w+/=.:|-]+$/.test(value)) return false;
  const words = value.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])/g) ?? [];
  const digitGroupCount = value.match(/\d+/g)?.length ?? 0;
  const readableLength = words.filter((word) => word.length >= 3 && isPronounceable(word)).join('').length;
  const isUnreadable = readableLength < value.replace(/[^a-z\d]/gi, '').length * 0.6;
  return isUnreadable && (digitGroupCount > 0 || (value.length >= 16 && words.length >= value.length / 3));
}

function isPronounceable(word: string): boolean {
  return /[aeiouy]/i.test(word) && !/[^aeiouy]{5}/i.test(word);
}

/** Whether `value` identifies a record: a number, a prefixed number, a UUID or a token. */
export function isRecordId(value: string): boolean {
  return looksLikeId(value) || isToken(value);
}

/** Whether `value` has the form of an identifier or a route. Ids and tokens within it are templated afterwards. */
export function isIdentifier(value: string): boolean {
  return (
    value.length <= MAX_IDENTIFIER_LENGTH &&
    IDENTIFIER.test(value) &&
    !value.includes('://') &&
    !EMAIL_ADDRESS.test(value)
  );
}

export function isShortPhrase(value: string): boolean {
  return SHORT_PHRASE.test(value);
}

/** Replaces each segment of `route` that is the account's name, an id or a file name by its placeholder. */
export function templateRoute(route: string, accountNames: readonly string[]): string {
  return route.replace(/[^/,]+/g, (segment) => {
    if (accountNames.some((name) => name.toLowerCase() === segment.replace(/^[@~]/, '').toLowerCase()))
      return '{account}';
    if (DOCUMENT_FILE.test(segment)) return '{file}';
    if (isRecordId(segment)) return ID_PLACEHOLDER;
    // A name that is built from the account's, such as `ana_reports`.
    return segment.replace(/[^-_.:]+/g, (word) => (accountNames.includes(word) ? '{account}' : word));
  });
}

/** The distinct upper-case keywords of the SQL statements in `text`. They select what the text does. */
export function findStatementKeywords(text: string): string[] {
  const keywords = text.matchAll(SQL_STATEMENT).map((match) => match.slice(1).find(Boolean)?.toUpperCase() ?? '');
  return [...new Set(keywords)];
}
