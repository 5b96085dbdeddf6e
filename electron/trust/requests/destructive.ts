import { TYPED_TEXT } from '#shared/request-rule';
import { isReadMethod, type RequestContent } from '../request-content';
import { CSRF_FIELD, hasDestructiveVerb, spaced } from '../request-words';
import { saysOnly } from '../words';
import type { RequestSignature } from './signature';
import { findStatementKeywords, isIdentifier, isRecordId, isToken } from './value-form';

const DESTRUCTIVE_STATEMENTS = new Set(['DELETE', 'DROP', 'TRUNCATE']);
const MAX_COMMAND_WORDS = 4;
const FALSY_VALUE = /^(0|-1|false|no|off|null|undefined)$/i;

/** A part of a request that says it destroys data. */
export interface DestructiveValue {
  /** What a rule must name to overrule it. */
  value: string;
  /** False for a word that as often names a view, as in `folder=trash`. */
  isCertain: boolean;
}

/** The end of a route or a dotted name, where it says what it does. */
function getCommandWords(value: string): string {
  const segments = value.split('/').filter((segment) => segment !== '' && !isRecordId(segment));
  return segments.slice(-2).map(spaced).join(' ');
}

function isDestructiveCommand(value: string): boolean {
  if (!isIdentifier(value)) return false;
  const words = getCommandWords(value).split(' ');
  // In a slug such as `how-to-delete-files` the verb is only mentioned.
  const isSlug = /^[a-z\d]+(-[a-z\d]+){2,}$/.test(value) && words.length > MAX_COMMAND_WORDS - 1;
  return !isSlug && (hasDestructiveVerb(words.join(' ')) || saysOnly('remove', value));
}

/** A key can select the operation too: `?delete=7`, a submit button's name, `{"deleteItem": {...}}`. */
function findDestructiveKey(name: string, value: string): string | undefined {
  if (FALSY_VALUE.test(value) || CSRF_FIELD.test(name)) return undefined;
  const keys = name.split(/[.[\]]/).filter(Boolean);
  return keys.find((key, index) => {
    const [verb = '', ...objects] = spaced(key).split(' ');
    if (objects.length > 1 || !hasDestructiveVerb(verb) || verb === 'trash') return false;
    // `remove_spaces=1` is an option of some other operation, and an empty `delete` is an unused form field.
    const isOption = /^(1|true|on|yes)$/i.test(value) && objects.length > 0 && !/^ids?$/.test(objects[0] ?? '');
    return (
      index < keys.length - 1 ||
      (value !== '' && !isOption && !(isToken(value) && objects.length > 0 && value.length !== 36))
    );
  });
}

/** The destructive verbs among a request's operation values, keys and SQL statements, whatever the fields are called. */
export function findDestructiveValues(
  content: RequestContent,
  { leaves, signature }: RequestSignature,
): DestructiveValue[] {
  const isFetch = isReadMethod(content.method);
  const hasToken = leaves.some(([name]) => CSRF_FIELD.test(name));
  // A fetched URL without a target is a page about deleting, or a form for it.
  const hasTarget =
    hasToken || leaves.some(([, value]) => isRecordId(value)) || content.url.pathname.split('/').some(isRecordId);
  return leaves.flatMap(([name, value]): DestructiveValue[] => {
    const isSearchTerm = isFetch && signature.operations[name] === TYPED_TEXT;
    if (isSearchTerm) return [];
    const statements = findStatementKeywords(value).filter((keyword) => DESTRUCTIVE_STATEMENTS.has(keyword));
    const found = statements.map((keyword) => ({ value: keyword, isCertain: true }));
    const key = findDestructiveKey(name, value);
    if (key) found.push({ value: key, isCertain: true });
    if (!isDestructiveCommand(value) || (isFetch && !hasTarget)) return found;
    const isCertain = !/(^| )trash( |$)/.test(getCommandWords(value));
    const isTyped = signature.operations[name] === TYPED_TEXT;
    return isFetch && !isCertain ? found : [...found, { value: isTyped ? TYPED_TEXT : value, isCertain }];
  });
}
