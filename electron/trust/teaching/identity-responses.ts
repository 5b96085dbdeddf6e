import type { RecordedRequest } from '#shared/identity';
import type { IdentitySource } from '#shared/site';
import { createUrlTemplate } from '../account-address';
import { graphqlOperations } from '../graphql';
import { formatJsonPath, listJsonFields, listJwts, sameIdentity, type JsonField } from '../identity';
import { contentOf } from '../request-content';
import { matchWholeName, toLoosePattern } from '../teaching-identity';
import { looksLikeId } from '../url-pattern';
import {
  AUTHORSHIP_WORD,
  SESSION_WORD,
  sortByScore,
  splitIdentifier,
  type IdentityCandidate,
} from './identity-candidate';

/** From this score on, the URL or the path of a field says that it describes the session. */
export const SESSION_FIELD_SCORE = 4;
const ENVELOPE_KEY = /^(?:data|result|response|payload|body|attributes|info|details|value)$/;
const CONTENT_KEY = /^(?:title|subject|body|text|content)$/;
const UNIQUE_NAME_KEY = /user ?name|login|handle|^sub$|^uid$|^user$/;
const TIMESTAMP_PARAMETER = /^(?:1\d{9}(?:\d{3})?|0\.\d{6,})$/;

/** Returns the pattern that leaves `name` of `value`: none if they are equal, null if there is no safe one. */
function matchFieldValue(value: string, name: string): { pattern?: string } | null {
  if (sameIdentity(value, name)) return {};
  const match = matchWholeName(name, value);
  if (!match) return null;
  const [before, after] = [value.slice(0, match.index), value.slice(match.index + match[0].length)];
  // A qualified name, such as `ana@example.com` or `arn:aws:iam:::user/ana`.
  const isQualifiedName = /^(?:\S{1,60}[:/\\|])?$/.test(before) && /^(?:@\S{1,60})?$/.test(after);
  return isQualifiedName && !/^(?:\w+:\/)?\//.test(before)
    ? { pattern: `^${toLoosePattern(before)}(.+)${toLoosePattern(after)}$` }
    : null;
}

/** Whether the last segments of the path of `url` name the session, as `/api/me` and `/session` do. */
export function isSessionUrl(url: string): boolean {
  return SESSION_WORD.test(splitIdentifier(new URL(url).pathname.split('/').filter(Boolean).slice(-2).join(' ')));
}

/** Returns null if `field` belongs to a record and not to the session. */
function scoreField({ keys, siblingKeys }: JsonField, name: string, isSessionResource: boolean): number | null {
  if (keys.some((key) => looksLikeId(key) || sameIdentity(key, name))) return null;
  const words = keys.map(splitIdentifier);
  const parents = words.slice(0, -1).filter((key) => !ENVELOPE_KEY.test(key));
  if (words.some((key) => AUTHORSHIP_WORD.test(key))) return null;
  if (!isSessionResource && parents.length === 0 && siblingKeys.some((key) => CONTENT_KEY.test(key))) return null;
  const isInSessionObject = parents.every((key) => SESSION_WORD.test(key));
  if (!isInSessionObject && !parents.slice(-1).some((key) => SESSION_WORD.test(key))) return null;
  const describesSession = isInSessionObject && (isSessionResource || parents.length > 0);
  return (
    SESSION_FIELD_SCORE * Number(describesSession) +
    Number(isSessionResource) +
    2 * Number(UNIQUE_NAME_KEY.test(words.at(-1) ?? ''))
  );
}

function listFieldCandidates(
  json: string,
  name: string,
  isSessionResource: boolean,
  createSource: (path: string) => IdentitySource,
): IdentityCandidate[] {
  return listJsonFields(json).flatMap((field) => {
    const match = matchFieldValue(field.value, name);
    const score = match && scoreField(field, name, isSessionResource);
    if (score === null) return [];
    const source = { ...createSource(formatJsonPath(field.keys)), ...match };
    return { source, text: field.value, score: score - (match?.pattern ? 0.5 : 0) + 0.5 };
  });
}

function isGraphqlQuery({ method, url, body }: RecordedRequest): boolean {
  if (method !== 'POST' || !body?.startsWith('{')) return false;
  const request = { id: '', redirectedFrom: null, resourceType: 'Fetch', topLevel: false, probe: true };
  const content = contentOf({ ...request, method, url, headers: {}, body: new TextEncoder().encode(body) });
  return graphqlOperations(content)?.every(({ type }) => type === 'read') ?? false;
}

/** Returns the URL with which any account can repeat `request`, or null if it addresses one record or has an effect. */
function getRepeatableUrl(request: RecordedRequest, name: string, landingUrl: string): string | null {
  if (request.method !== 'GET' && !isGraphqlQuery(request)) return null;
  const url = new URL(request.url);
  for (const [key, value] of new URLSearchParams(url.search))
    if (TIMESTAMP_PARAMETER.test(value || key)) url.searchParams.delete(key);
  const segments = url.pathname.split('/').filter(Boolean);
  const selectsRecord =
    segments.slice(-2).some((segment) => looksLikeId(segment) && !/^v\d+$/.test(segment)) ||
    [...url.searchParams].some(([key, value]) => /id$/i.test(key) && looksLikeId(value));
  if (selectsRecord || matchWholeName(name, request.body ?? '')) return null;
  return createUrlTemplate(url.href, name, landingUrl);
}

/** Returns the fields of the JSON responses in `requests` that name the signed-in account, best first. */
export function rankResponseFields(requests: RecordedRequest[], name: string, landingUrl: string): IdentityCandidate[] {
  const candidates = requests.flatMap((request) => {
    const url = request.json && request.state === 'succeeded' ? getRepeatableUrl(request, name, landingUrl) : null;
    if (!url || !request.json) return [];
    const body = request.body ? { body: request.body } : {};
    return listFieldCandidates(request.json, name, isSessionUrl(request.url), (json_path) => ({
      url,
      json_path,
      ...body,
    }));
  });
  return sortByScore(candidates);
}

/** Returns the claims of the JWTs in `entries` that name the account, best first. */
export function rankTokenClaims(
  location: NonNullable<IdentitySource['token']>['in'],
  entries: [key: string, value: string][],
  name: string,
): IdentityCandidate[] {
  const candidates = entries.flatMap(([key, value]) => {
    const match = matchWholeName(name, key.replaceAll(/[._-]/g, ' ')) ?? matchWholeName(name, key);
    const glob = match ? `${key.slice(0, match.index)}*${key.slice(match.index + match[0].length)}` : key;
    return listJwts(value).flatMap(({ payload }) =>
      listFieldCandidates(payload, name, true, (claim) => ({ token: { in: location, name: glob }, claim })),
    );
  });
  return sortByScore(candidates);
}
