import type { DataRequest } from '#shared/model/data-request';
import type { ExpectedWrite } from '#shared/model/expectation';
import type { RequestFacts } from '#shared/request';
import type { Site } from '#shared/site';
import { classifyRequest } from '../request-class';
import { hasWriteVerb, isOperationFieldName } from '../request-words';
import { computeSignature, type RequestSignature } from '../requests/signature';
import { templateRoute } from '../requests/value-form';
import { decoded } from '../url-pattern';

const FLAG = /^(true|false|on|off)$/i;
/** In a larger request, a flag is more likely another field of the form than what the step set. */
const MAX_FLAG_REQUEST_FIELDS = 4;

/** The host is left out: it may be the account's own. */
const removeOrigin = (match: string): string => match.replace(/ \w+:\/\/[^/]*/, ' ');

const selectsOperation = ([name, value]: [string, string]): boolean =>
  !value.includes('{') && (isOperationFieldName(name) || name === 'mutation' || value.startsWith('/'));

export interface RequestKeys {
  /** The method, the templated path and the values that select the operation. */
  match: string;
  /** `match` with the field names, which tell a long poll from other requests to the same endpoint. */
  pollKey: string;
}

function toRequestFacts({ method, url, body }: DataRequest): RequestFacts {
  const headers = {
    'content-type': /^\s*[[{]/.test(body ?? '') ? 'application/json' : 'application/x-www-form-urlencoded',
  };
  const bytes = body === null ? null : new TextEncoder().encode(body);
  return {
    id: '',
    redirectedFrom: null,
    method,
    url,
    headers,
    body: bytes,
    resourceType: 'Fetch',
    topLevel: false,
    probe: false,
  };
}

export function isMarkedBackground(site: Site | null, request: DataRequest, accountNames: readonly string[]): boolean {
  return classifyRequest(site, toRequestFacts(request), { accountNames, typedTexts: [] }).kind === 'background';
}

export function getRequestKeys(request: DataRequest, accountNames: readonly string[]): RequestKeys {
  const { match, signature } = computeSignature(toRequestFacts(request), { accountNames, typedTexts: [] });
  const selectors = Object.entries(signature.operations).filter(selectsOperation);
  const key =
    removeOrigin(match) + (selectors.length > 0 ? `?${selectors.map((pair) => pair.join('=')).join('&')}` : '');
  return {
    match: key,
    pollKey: signature.fields.length > 0 ? `${key} (${signature.fields.slice(0, 12).join(', ')})` : key,
  };
}

/** Returns the path of `url`, and a fragment that is a route, with ids and the account's name as placeholders. */
export function getUrlPattern(url: string, accountNames: readonly string[]): string {
  const { pathname = '', hash = '' } = URL.parse(url) ?? {};
  return templateRoute(decoded(pathname + (/^#[/!]/.test(hash) ? hash.replace(/\?.*/s, '') : '')), accountNames);
}

/** One segment of a longer path may differ: it is the slug of something that each account has its own of. */
export function isSimilarPath(
  expected: string,
  actual: string,
  mayDiffer: (segment: string, isLast: boolean) => boolean,
): boolean {
  const [expectedSegments = [], actualSegments = []] = [expected, actual].map((path) =>
    path.replace(/\/$/, '').split('/'),
  );
  const differing = [...actualSegments.entries()].filter(([index, segment]) => segment !== expectedSegments[index]);
  return (
    expectedSegments.length === actualSegments.length &&
    differing.length <= (actualSegments.length > 2 ? 1 : 0) &&
    differing.every(([index, segment]) => index > 0 && mayDiffer(segment, index === actualSegments.length - 1))
  );
}

/** With `includesFlags`, no input before the write can account for a flag, so the flag is what the step itself sets. */
export function describeWrite({ match, signature }: RequestSignature, includesFlags: boolean): ExpectedWrite {
  const isSmall = signature.fields.length <= MAX_FLAG_REQUEST_FIELDS;
  const operations = Object.entries(signature.operations).filter(
    ([name, value]) =>
      selectsOperation([name, value]) ||
      (isSmall && includesFlags && (FLAG.test(value) || (hasWriteVerb(value) && !/[ {]/.test(value)))),
  );
  return { match: removeOrigin(match), ...(operations.length > 0 && { operations: Object.fromEntries(operations) }) };
}

export function isExpectedWrite(expected: ExpectedWrite, actual: RequestSignature, pageUrl: string): boolean {
  const { match, operations = {} } = describeWrite(actual, false);
  const isSlug = (segment: string, isLast: boolean): boolean =>
    !hasWriteVerb(segment) && (!isLast || segment.startsWith('{') || decoded(pageUrl).includes(segment));
  return (
    isSimilarPath(expected.match, match, isSlug) &&
    Object.entries(expected.operations ?? {}).every(([name, value]) => actual.literalOperations[name] === value) &&
    Object.keys(operations).every((name) => expected.operations?.[name] !== undefined)
  );
}
