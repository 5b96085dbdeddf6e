import type { RequestFacts } from '#shared/request';
import { FREE_TEXT, TYPED_TEXT, URL_PART, type OperationSignature } from '#shared/request-rule';
import { graphqlOperations } from '../graphql';
import { contentOf, isReadMethod, type Field, type RequestContent } from '../request-content';
import { CSRF_FIELD, hasWriteVerb, namesReadOperation, isOperationFieldName } from '../request-words';
import { decoded, ID_PLACEHOLDER } from '../url-pattern';
import { collectSignatureFields, DOCUMENT_SUFFIX } from './signature-fields';
import { findStatementKeywords, isIdentifier, isShortPhrase, isToken, templateRoute } from './value-form';

const MAX_FIELD_COUNT = 400;
const MAX_OPERATION_LENGTH = 2000;
const MAX_PATH_LENGTH = 1500;
/** Typed text shorter than this counts only as a whole value or word. */
const MIN_SUBSTRING_LENGTH = 3;
/** Headers in which RPC protocols name the operation. Their values count whatever their form. */
const OPERATION_HEADERS = ['soapaction', 'x-amz-target', 'next-action'];
/** The headers that a browser or an HTTP library adds to every request. */
const STANDARD_HEADER =
  /^(accept|content-|sec-|cache-|if-|access-control-|user-agent|origin|referer|cookie|authorization|pragma|priority|upgrade|dnt|range|host|connection|baggage|trace|x-requested-with)/;
/** A rule is stored in the clear, so it never holds the value of such a field. */
const SECRET_FIELD = /passw|pwd|secret|token$/i;
/** In GraphQL these name a stored document, though their values are hashes or numbers. */
const PERSISTED_QUERY_FIELD = /(^|\.)(sha256Hash|documentId|doc_id|queryId|query_hash)$|^id$/;

/** What a signature depends on besides the request. */
export interface SignatureContext {
  /** The account's identity and username. */
  accountNames: readonly string[];
  /** What the agent or the operator has typed. */
  typedTexts: readonly string[];
  /** The text that is being typed now. A search-as-you-type request carries only its start. */
  pendingText?: string;
  /** Each `name=value` that the page sent before anything was typed. Typing the same text does not make it typed. */
  pageValues?: ReadonlySet<string>;
  pageUrl?: string;
  /** The last input opened `pageUrl`, or there has been none on it. */
  isPageOpening?: boolean;
  /** The page has fetched this request's URL as data. */
  isResource?: boolean;
}

export const EMPTY_SIGNATURE_CONTEXT: SignatureContext = { accountNames: [], typedTexts: [] };

export interface RequestSignature {
  /** The method and the templated URL, as a rule's `match`. */
  match: string;
  signature: OperationSignature;
  /** `signature.operations` with the values that `URL_PART` stands for. */
  literalOperations: OperationSignature['operations'];
  /** The leaves of the request, without those of a state document. */
  leaves: Field[];
  hasTypedText: boolean;
  /** Part of the request cannot be read or listed, so no signature tells it from another operation. */
  isOpaque: boolean;
}

const normalizeText = (text: string): string => text.trim().toLowerCase().replace(/\s+/g, ' ');
const parseDigits = (text: string): string => (/^[\d\s.,'%$€£+-]+$/.test(text) ? text.replace(/\D/g, '') : '');

/** Returns a function that replaces the typed parts of a value by the placeholder. */
function createTypedTextMasker({ typedTexts, pendingText = '' }: SignatureContext): (value: string) => string {
  const lines = typedTexts
    .flatMap((text) => text.split('\n'))
    .map(normalizeText)
    .filter(Boolean);
  const numbers = new Set(lines.map(parseDigits).filter(Boolean));
  const alternatives = [...new Set(lines)]
    .toSorted((a, b) => b.length - a.length)
    .map((line) => {
      const source = RegExp.escape(line.slice(0, 500)).replaceAll(String.raw`\x20`, String.raw`\s+`);
      return line.length < MIN_SUBSTRING_LENGTH || parseDigits(line) ? `(?<![\\w.-])${source}(?![\\w.-])` : source;
    });
  const pattern = alternatives.length > 0 ? new RegExp(`(?:${alternatives.join('|')})+`, 'gi') : null;
  const pending = normalizeText(pendingText);
  return (value) => {
    if (value.trim() === '' || !pattern) return value;
    const isWhole =
      numbers.has(parseDigits(value)) || (value.length <= pending.length && pending.startsWith(normalizeText(value)));
    return isWhole ? TYPED_TEXT : value.replace(pattern, TYPED_TEXT);
  };
}

/** What `value` contributes to the signature: itself if it may select an operation, a placeholder, or nothing. */
function reduceValue(value: string, masked: string, accountNames: readonly string[]): string[] {
  const keywords = findStatementKeywords(value);
  const isTyped = masked !== value;
  if (keywords.length > 0) return isTyped ? [...keywords, TYPED_TEXT] : keywords;
  if (masked === TYPED_TEXT) return [TYPED_TEXT];
  if (isToken(value) && !value.startsWith('/')) return [];
  const route = value.replace(/^\d+(?=\/)/, 'n');
  if (isIdentifier(route)) {
    const templated = templateRoute(isTyped ? masked : route, accountNames);
    return /^(\{(id|file|account)\},?)+$/.test(templated) ? [] : [templated];
  }
  if (isTyped) return [TYPED_TEXT];
  if (isShortPhrase(value)) return [templateRoute(value, accountNames)];
  return /\p{L}{2}/u.test(value) && /[\s(]/.test(value) ? [FREE_TEXT] : [];
}

function collectHeaderFields({ headers }: RequestFacts): Field[] {
  return Object.entries(headers)
    .filter(([name]) => !STANDARD_HEADER.test(name) && !CSRF_FIELD.test(name) && !/token|key|auth|id$/.test(name))
    .map(([name, value]) => [`header:${name}`, value]);
}

/** The decoded path, fragment and query values of `pageUrl`, with a slash around each part. */
function joinUrlParts(pageUrl = ''): string {
  const url = URL.parse(pageUrl);
  return url
    ? `${[url.pathname, url.hash, ...url.searchParams.values()]
        .map(decoded)
        .join('/')
        .replace(/[#?=&]/g, '/')}/`
    : '';
}

/** A value that ends with a slash is a directory, whatever its name. */
const hasVerb = (value: string): boolean => !value.endsWith('/') && (hasWriteVerb(value) || namesReadOperation(value));

/**
 * A request that a page sends as it opens names what the page shows with parts of its URL, such as a project or a
 * directory. Those are parameters of the same read, as they would be in a GET of that URL.
 */
function isUrlParameter(name: string, value: string, { pageUrl, isPageOpening }: SignatureContext): boolean {
  if (!isPageOpening || isOperationFieldName(name) || value.startsWith('/') || hasVerb(value)) return false;
  return joinUrlParts(pageUrl).includes(`/${value.replace(/\/$/, '')}/`);
}

/**
 * A field that repeats a query parameter of its page, as `table=stock` does, names what the page shows. That holds only
 * where another field names the command. A request that a page sends as it unloads has its page only in `referer`.
 */
function listPageParameters(operations: Field[], { pageUrl = '' }: SignatureContext, referer = ''): string[] {
  const queries = [pageUrl, referer].map((url) => URL.parse(url)?.searchParams);
  const isCommand = ([name, value]: Field): boolean => isOperationFieldName(name) || value.startsWith('/');
  const echoes = operations.filter(
    ([name, value]) =>
      queries.some((query) => query?.get(name) === value) && !isCommand([name, value]) && !hasVerb(value),
  );
  return operations.some(isCommand) ? echoes.map(([name]) => name) : [];
}

/** In `/projects/apollo/search`, sent from the page `/projects/apollo`, the slug is the id of what the page shows. */
function isPageSlug(segments: string[], index: number, { pageUrl }: SignatureContext): boolean {
  const [collection = '', slug = ''] = segments.slice(index - 1, index + 1).map(decoded);
  return (
    index > 1 &&
    index < segments.length - 1 &&
    collection.endsWith('s') &&
    !hasVerb(slug) &&
    joinUrlParts(pageUrl).includes(`/${collection}/${slug}/`)
  );
}

function templateUrl({ url }: RequestContent, context: SignatureContext): string {
  const templateSegment = (segment: string, index: number, segments: string[]): string => {
    const templated = templateRoute(decoded(segment), context.accountNames);
    if (templated !== decoded(segment) && !/[\s/]/.test(templated)) return templated;
    if (segment !== '' && context.typedTexts.some((text) => normalizeText(text) === normalizeText(templated)))
      return TYPED_TEXT;
    return isPageSlug(segments, index, context) ? ID_PLACEHOLDER : segment.replaceAll('*', '%2A');
  };
  const path = url.pathname
    .replace(/;jsessionid=[^/]*/i, '')
    .split('/')
    .map(templateSegment)
    .join('/');
  return `${url.protocol}//${url.host}${path}`;
}

/** The method, the templated path, the field names and the values that may select an operation. */
export function computeSignature(request: RequestFacts, context: SignatureContext): RequestSignature {
  const content = contentOf(request);
  const mask = createTypedTextMasker(context);
  const leaves = collectSignatureFields(content, context.isResource ?? false);
  const graphql = graphqlOperations(content);
  const valuesByName = new Map<string, Set<string>>();
  const addValues = (name: string, values: string[]): void => {
    for (const value of values) valuesByName.set(name, (valuesByName.get(name) ?? new Set<string>()).add(value));
  };
  for (const [name, value] of [...leaves, ...collectHeaderFields(request)]) {
    if (CSRF_FIELD.test(name) || SECRET_FIELD.test(name)) continue;
    // Typing an operation's name into a search box must not hide that operation.
    const isOwnValue =
      name.startsWith('header:') || isOperationFieldName(name) || context.pageValues?.has(`${name}=${value}`);
    const masked = isOwnValue ? value : mask(value);
    const isData = name.endsWith(DOCUMENT_SUFFIX) || (graphql !== null && /(^|\.)variables\./.test(name));
    if (isData) addValues(name, masked === value ? [] : [TYPED_TEXT]);
    else if (
      OPERATION_HEADERS.includes(name.replace('header:', '')) ||
      (graphql && PERSISTED_QUERY_FIELD.test(name) && content.method !== 'SEND')
    )
      addValues(name, [value]);
    else addValues(name, reduceValue(value, masked, context.accountNames));
  }
  addValues('mutation', graphql?.flatMap(({ calls }) => calls) ?? []);

  const fields = [...new Set(leaves.map(([name]) => name))].filter(Boolean).toSorted();
  const operations = [...valuesByName].map(([name, values]): Field => [name, [...values].toSorted().join(',')]);
  const isSubmitted = request.resourceType === 'Document' || isReadMethod(content.method);
  const pageParameters = listPageParameters(operations, context, request.headers.referer);
  const templated = operations.map(([name, value]): Field => [
    name,
    (!isReadMethod(content.method) && pageParameters.includes(name)) ||
    (!isSubmitted && isUrlParameter(name, value, context))
      ? URL_PART
      : value,
  ]);
  const url = templateUrl(content, context);
  const isOversized =
    fields.length > MAX_FIELD_COUNT ||
    url.length > MAX_PATH_LENGTH ||
    operations.some(([, value]) => value.length > MAX_OPERATION_LENGTH);
  return {
    match: `${content.method} ${url.slice(0, MAX_PATH_LENGTH)}`,
    signature: isOversized ? { fields: [], operations: {} } : { fields, operations: Object.fromEntries(templated) },
    literalOperations: Object.fromEntries(operations),
    leaves: leaves.filter(([name]) => !name.endsWith(DOCUMENT_SUFFIX)),
    hasTypedText: url.includes(TYPED_TEXT) || operations.some(([, value]) => value.includes(TYPED_TEXT)),
    isOpaque: content.doubtful || isOversized,
  };
}
