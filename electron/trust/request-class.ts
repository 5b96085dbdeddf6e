import type { WritePermission } from '#shared/permissions';
import type { RequestFacts } from '#shared/request';
import { formatOperationValues, type RequestRule } from '#shared/request-rule';
import type { Site } from '#shared/site';
import { isTelemetry, isUpkeep } from './background-requests';
import { graphqlOperations, type GraphqlOperation } from './graphql';
import { contentOf, isReadMethod, type RequestContent } from './request-content';
import { actingVerb, hasDestructiveVerb, meaningOf, operationFields, pathWords, spaced } from './request-words';
import { findDestructiveValues, type DestructiveValue } from './requests/destructive';
import { findRule, namesValue } from './requests/rules';
import {
  computeSignature,
  EMPTY_SIGNATURE_CONTEXT,
  type RequestSignature,
  type SignatureContext,
} from './requests/signature';
import { renewsSession, setsPassword, signsIn } from './session-requests';

interface Write {
  kind: 'write';
  permission: WritePermission;
  /** False when little but its method says that it is a write. */
  known: boolean;
  /** Only a noun gives its `permission`, as in `PUT /settings`. A page that sends it by itself may be saving its layout. */
  isByNoun?: boolean;
  /** A site rule says so. */
  taught?: true;
  ruleName?: string;
}
type Kind = { kind: 'read' | 'background' | 'ignore' } | Write;
export type RequestClass = Kind & {
  operation: string | null;
  /** The site rule that covers the request. */
  rule?: RequestRule;
  /** A rule that the site has to store, as `RuleMatch.pinnedRule`. */
  pinnedRule?: RequestRule;
  /** Computed on first use: most requests are plain fetches, which need none. */
  getSignature: () => RequestSignature;
};

const READ: Kind = { kind: 'read' };
const PAGE_PARTS = new Set(['Script', 'Stylesheet', 'Font', 'Manifest', 'TextTrack', 'WebSocket', 'Preflight']);
const MAX_DESCRIBED_LENGTH = 200;

const write = (permission: WritePermission, known: boolean): Write => ({ kind: 'write', permission, known });

function operationNames(content: RequestContent, graphql: GraphqlOperation[] | null): string[] {
  const names = graphql?.flatMap((operation) => operation.name ?? []) ?? [];
  return names.length > 0 ? names : operationFields(content).flatMap(({ values }) => values);
}

function classifyFetch(request: RequestFacts, content: RequestContent): Kind {
  const verb = content.method === 'OPTIONS' || PAGE_PARTS.has(request.resourceType) ? null : actingVerb(content);
  if (verb === null) return READ;
  const meaning = meaningOf([verb]);
  return write(meaning?.permission ?? 'submit_form', meaning?.permission === 'delete_data');
}

function classifySending(
  site: Site | null,
  request: RequestFacts,
  graphql: GraphqlOperation[] | null,
  { signature }: RequestSignature,
): Kind {
  const content = contentOf(request);
  const mutations = graphql?.filter((operation) => operation.type === 'mutation') ?? [];
  const calls = mutations.flatMap((mutation) => mutation.calls);
  const path = content.method === 'SEND' ? [] : [pathWords(content.url)];
  const names =
    mutations.length > 0
      ? [...calls, ...operationNames(content, mutations)]
      : [...path, ...operationNames(content, graphql)];
  // In a field of any other name, one word such as `reply` is more often data than a command.
  const commands = Object.values(signature.operations).filter(
    (value) => !value.includes(' ') && spaced(value).includes(' '),
  );
  const byCommand = meaningOf(commands);
  const meaning = meaningOf(names) ?? (byCommand?.certain && byCommand.permission !== 'delete_data' ? byCommand : null);
  if (content.method === 'DELETE' || meaning?.permission === 'delete_data') return write('delete_data', true);
  if (setsPassword(content)) return write('change_password', true);
  if (signsIn(site, content, calls)) return write('sign_in', true);
  if (!graphql && (renewsSession(site, content) || isUpkeep(content))) return READ;
  if (meaning) {
    const submitted = request.resourceType === 'Document' || content.method === 'PUT' || content.method === 'PATCH';
    return {
      ...write(meaning.permission, meaning.certain || submitted || mutations.length > 0),
      isByNoun: !meaning.certain,
    };
  }
  // The browser hides the bytes of a form's files, and with them the whole body.
  const hiddenFiles = request.body === 'unreadable' && /^multipart\//i.test(request.headers['content-type'] ?? '');
  return content.files.length > 0 || hiddenFiles
    ? write('upload_file', true)
    : write('submit_form', mutations.length > 0);
}

/** The class that the request gives itself, and the values in it that say it destroys data. */
function classifyContent(
  site: Site | null,
  request: RequestFacts,
  graphql: GraphqlOperation[] | null,
  getSignature: () => RequestSignature,
): { kind: Kind; destructiveValues: DestructiveValue[] } {
  const content = contentOf(request);
  const mutates = graphql?.some((operation) => operation.type === 'mutation') ?? false;
  const isFetch =
    isReadMethod(content.method) &&
    request.body !== 'unreadable' &&
    request.resourceType !== 'Ping' &&
    (!mutates || content.method === 'OPTIONS');
  if (!isFetch && isTelemetry(site, request, content)) return { kind: { kind: 'ignore' }, destructiveValues: [] };
  const onlyQueries = graphql?.every((operation) => operation.type === 'read') && /^(POST|SEND)$/.test(content.method);
  if (onlyQueries && content.files.length === 0 && !meaningOf([pathWords(content.url)])?.certain)
    return { kind: READ, destructiveValues: [] };

  const kind = isFetch ? classifyFetch(request, content) : classifySending(site, request, graphql, getSignature());
  const isInert =
    isFetch && (content.query.length === 0 || content.method === 'OPTIONS' || PAGE_PARTS.has(request.resourceType));
  const isSignIn = kind.kind === 'write' && kind.permission === 'sign_in';
  const destructiveValues = isInert || isSignIn ? [] : findDestructiveValues(content, getSignature());
  if (kind.kind === 'write' && kind.permission === 'delete_data') {
    const parts = [
      content.method,
      ...content.url.pathname.split('/'),
      ...operationNames(content, graphql),
      ...(graphql?.flatMap(({ calls }) => calls) ?? []),
    ];
    const verbs = parts.filter((part) => hasDestructiveVerb(spaced(part)));
    return { kind, destructiveValues: [...destructiveValues, ...verbs.map((value) => ({ value, isCertain: true }))] };
  }
  const isCertain = destructiveValues.some((found) => found.isCertain);
  return { kind: destructiveValues.length > 0 ? write('delete_data', isCertain) : kind, destructiveValues };
}

/** By the first that applies: a site rule that names what is destructive in the request, then the request itself. */
export function classifyRequest(
  site: Site | null,
  request: RequestFacts,
  context: SignatureContext = EMPTY_SIGNATURE_CONTEXT,
): RequestClass {
  const content = contentOf(request);
  const graphql = graphqlOperations(content);
  let signature: RequestSignature | undefined;
  const getSignature = (): RequestSignature => (signature ??= computeSignature(request, context));
  const operation = [...new Set(operationNames(content, graphql))].join(',').slice(0, MAX_DESCRIBED_LENGTH) || null;
  const { kind, destructiveValues } = classifyContent(site, request, graphql, getSignature);
  const byContent = { ...kind, operation, getSignature };
  const match = findRule(site?.requests ?? [], request, getSignature);
  if (!match) return byContent;
  const { rule } = match;
  if (rule.is === 'ask') return { ...byContent, rule };
  const isOverruled = rule.is !== 'delete_data' && destructiveValues.some(({ value }) => !namesValue(rule, value));
  // "This endpoint is a read" says nothing of a mutation sent there: only a rule that names the operation does.
  const isUnnamedMutation = !rule.field && !rule.signature && graphql?.some(({ type }) => type === 'mutation');
  if (isOverruled) return byContent;
  if (rule.is === 'read' || rule.is === 'background' || rule.is === 'ignore')
    return isUnnamedMutation ? byContent : { kind: rule.is, operation, getSignature, ...match };
  // A rule for a whole endpoint must not turn the sign-in that is sent there into an ordinary write.
  if (kind.kind === 'write' && kind.permission === 'sign_in' && rule.is === 'submit_form') return byContent;
  return { ...write(rule.is, true), taught: true, ruleName: rule.name, operation, getSignature, rule };
}

function truncateList(list: string): string {
  return list.length <= MAX_DESCRIBED_LENGTH
    ? list
    : `${list.slice(0, MAX_DESCRIBED_LENGTH).replace(/, [^,]*$/, ',')} …`;
}

/** One line for a person, with the operation values. Other values are left out, since they may hold secrets. */
export function describeRequest(request: RequestFacts, context: SignatureContext = EMPTY_SIGNATURE_CONTEXT): string {
  const { method, url } = contentOf(request);
  const { match, literalOperations } = computeSignature(request, context);
  const values = formatOperationValues({ match, field: literalOperations }).filter(
    (pair) => !/pass|pwd|secret|token|key\w*=/i.test(pair.replace(/=.*/s, '=')),
  );
  const endpoint = `${url.host ? `${url.protocol}//${url.host}` : url.protocol}${url.pathname}`.slice(0, 300);
  return `${method} ${endpoint}${values.length > 0 ? ` (${truncateList(values.join(', '))})` : ''}`;
}
