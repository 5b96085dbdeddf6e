import { isSensitive } from '#shared/permissions';
import type { RequestFacts } from '#shared/request';
import {
  ANY_VALUE,
  FREE_TEXT,
  isNonWriteClass,
  TYPED_TEXT,
  URL_PART,
  type OperationSignature,
  type RequestRule,
} from '#shared/request-rule';
import { contentOf, valuesOf, type RequestContent } from '../request-content';
import { hasWriteVerb, isOperationFieldName, namesReadOperation, pathWords } from '../request-words';
import { decoded, matchesGlob, matchesUrl } from '../url-pattern';
import type { RequestSignature } from './signature';

export interface RuleMatch {
  rule: RequestRule;
  /** To be stored: the one operation that an endpoint rule is taken to be about. */
  pinnedRule?: RequestRule;
}

const isWriteRule = ({ is }: RequestRule): boolean => is !== 'ask' && !isNonWriteClass(is);
const isSensitiveRule = ({ is }: RequestRule): boolean => is !== 'ask' && !isNonWriteClass(is) && isSensitive(is);
const rankLeniency = (rule: RequestRule): number =>
  isSensitiveRule(rule) ? 0 : rule.is === 'read' || rule.is === 'background' ? 2 : 1;
const countFields = (rule: RequestRule): number => Object.keys(rule.field ?? {}).length;
const countLiterals = (rule: RequestRule): number => rule.match.replaceAll('*', '').length;

/** A sensitive rule applies if any part of the request fits it. Any other must fit all of it. */
function matchesField(rule: RequestRule, content: RequestContent, name: string, expected: string): boolean {
  const values = valuesOf(content, name);
  if (isSensitiveRule(rule)) return values.includes(expected);
  const batchSize = Array.isArray(content.json) && content.method !== 'SEND' ? content.json.length : 0;
  const queryCount = content.query.filter(([field]) => field === name).length;
  const isComplete = !content.doubtful && values.length > 0 && values.length - queryCount >= batchSize;
  // A rule may name a whole batch, by the list of its operations.
  return isComplete && (values.every((value) => value === expected) || [...new Set(values)].join(',') === expected);
}

function matchesEndpoint(rule: RequestRule, request: RequestFacts, { match }: RequestSignature): boolean {
  const content = contentOf(request);
  const [method = '', pattern = ''] = rule.match.split(/ +/);
  const passes = rule.is === 'read' || rule.is === 'background';
  const includesSentMethod = isSensitiveRule(rule) || (!passes && content.method !== 'DELETE');
  if (!['*', content.method, ...(includesSentMethod ? [request.method] : [])].includes(method.toUpperCase()))
    return false;
  if (!matchesGlob(pattern, match.slice(match.indexOf(' ') + 1)) && !matchesUrl(pattern, content.url)) return false;
  // An encoded `../` leaves the rule's path on a server that decodes it.
  if (!isSensitiveRule(rule) && /[/\\]\.\.[/\\;]/.test(decoded(content.url.pathname))) return false;
  return Object.entries(rule.field ?? {}).every(([name, value]) => matchesField(rule, content, name, String(value)));
}

/** A field that held text may also be empty. Typed text is covered only where the rule was learned with typed text. */
function coversValue(expected: string | undefined, actual: string | undefined): boolean {
  if (expected === actual || expected === ANY_VALUE) return true;
  if (expected === `${actual},${TYPED_TEXT}`) return true;
  if (expected === TYPED_TEXT) return actual === undefined || actual === FREE_TEXT;
  return (expected === FREE_TEXT || expected === URL_PART) && actual === undefined;
}

function coversExactly(expected: OperationSignature, { signature, literalOperations }: RequestSignature): boolean {
  const [expectedValues, ...actualValues] = [expected.operations, signature.operations, literalOperations].map(
    (operations) => new Map(Object.entries(operations)),
  );
  return (
    expected.fields.length === signature.fields.length &&
    expected.fields.every((name) => signature.fields.includes(name)) &&
    Object.keys({ ...expected.operations, ...literalOperations }).every((name) =>
      actualValues.some((values) => coversValue(expectedValues?.get(name), values.get(name))),
    )
  );
}

/**
 * A write is the same write with other text, other flags or further fields, as long as it names the same operation.
 * In a form that takes typed text in the same fields, single words are the record's other values.
 */
function coversWrite(expected: OperationSignature, actual: OperationSignature): boolean {
  const entries = Object.entries(expected.operations);
  const typedNames = entries.filter(([, value]) => value === TYPED_TEXT).map(([name]) => name);
  const isSameForm = typedNames.length > 0 && typedNames.every((name) => actual.operations[name]?.includes(TYPED_TEXT));
  const selectors = entries.filter(
    ([name, value]) =>
      ![TYPED_TEXT, FREE_TEXT, URL_PART, ANY_VALUE, 'true', 'false'].includes(value) &&
      !value.includes(' ') &&
      (!isSameForm || isOperationFieldName(name) || value.startsWith('/') || hasWriteVerb(value)),
  );
  return (
    (selectors.length > 0 || expected.fields.length === actual.fields.length) &&
    expected.fields.every((name) => actual.fields.includes(name)) &&
    selectors.every(([name, value]) => actual.operations[name] === value)
  );
}

/**
 * An endpoint rule that lets requests through says nothing of operations that its author never saw. It holds for the
 * first operation that Belay sees there, and for any where the endpoint or the rule's `field` is itself named as a read.
 */
function resolveEndpointRule(
  rule: RequestRule,
  request: RequestFacts,
  { match, signature, isOpaque }: RequestSignature,
  endpointRules: RequestRule[],
): RuleMatch | undefined {
  const namedFields = Object.keys(rule.field ?? {}).map((name) => name.toLowerCase());
  const otherValues = Object.entries(signature.operations).flatMap(([name, value]) =>
    namedFields.includes(name.toLowerCase()) ? [] : [value],
  );
  const hasOtherCommand = otherValues.some(hasWriteVerb);
  const selectors = rule.field
    ? Object.values(rule.field).map(String)
    : [pathWords(contentOf(request).url).split(' ').at(-1) ?? ''];
  if (rule.is === 'ignore' && rule.field) return { rule };
  if (!hasOtherCommand && selectors.some(namesReadOperation)) return { rule };
  const isSameEndpoint = (other: RequestRule): boolean =>
    other.match === match &&
    namedFields.every((named) =>
      Object.entries(other.signature?.operations ?? {}).every(
        ([name, value]) => name.toLowerCase() !== named || value === signature.operations[name],
      ),
    );
  const hasSeveralOperations = endpointRules.some((other) => other.signature && isSameEndpoint(other));
  if (hasOtherCommand || hasSeveralOperations || isOpaque) return undefined;
  return { rule, pinnedRule: { match, signature, is: rule.is, automatic: true } };
}

/** The rule that decides a request, whatever the order of `rules`: the narrowest, and between equals the stricter. */
export function findRule(
  rules: readonly RequestRule[],
  request: RequestFacts,
  getSignature: () => RequestSignature,
): RuleMatch | undefined {
  const { method } = contentOf(request);
  const candidates = rules.filter(({ match }) =>
    [`${method} `, `${request.method} `, '* '].some((prefix) => match.slice(0, prefix.length).toUpperCase() === prefix),
  );
  if (candidates.length === 0) return undefined;
  const actual = getSignature();
  const endpointRules = candidates
    .filter((rule) => matchesEndpoint(rule, request, actual))
    .toSorted(
      (a, b) =>
        countFields(b) - countFields(a) || countLiterals(b) - countLiterals(a) || rankLeniency(a) - rankLeniency(b),
    );
  const broad = endpointRules.find(({ signature }) => !signature);
  const exact = endpointRules.filter(
    (rule) => rule.signature && (!actual.isOpaque || isWriteRule(rule)) && coversExactly(rule.signature, actual),
  );
  const answered = exact.find(({ automatic }) => !automatic);
  const broadWrite = broad && isWriteRule(broad) ? broad : undefined;
  if (broadWrite && (!answered || (isWriteRule(answered) && isSensitiveRule(broadWrite)))) return { rule: broadWrite };
  // A task's `allowed_writes` knows a write by the name of its endpoint rule too.
  if (answered) return { rule: { name: broadWrite?.name, ...answered } };
  const rule =
    exact[0] ??
    endpointRules.find(
      (other) => other.signature && isWriteRule(other) && coversWrite(other.signature, actual.signature),
    );
  if (rule) return { rule };
  return broad && (broad.is === 'ask' ? { rule: broad } : resolveEndpointRule(broad, request, actual, endpointRules));
}

/** Whether `rule` spells out `value`, so that its author has seen that part of the request. */
export function namesValue({ match, field, signature }: RequestRule, value: string): boolean {
  const parts = [
    decoded(match),
    ...Object.entries({ ...field, ...signature?.operations }).flat(),
    ...(signature?.fields ?? []),
  ];
  const expected =
    value
      .toLowerCase()
      .split(/[/\d]+/)
      .filter(Boolean)
      .at(-1) ?? '';
  return parts.some((part) => String(part).toLowerCase().includes(expected));
}
