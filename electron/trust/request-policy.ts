import { covers, hostOf } from '#shared/domains';
import { isSensitive, permits, type WritePermission } from '#shared/permissions';
import type { RequestFacts } from '#shared/request';
import type { RequestRule } from '#shared/request-rule';
import type { Stop } from '#shared/stops';
import { hostListed, hostProblem, isAuthOrigin, maySendSecret, pageAllowed } from './domains';
import { classifyRequest, describeRequest, type RequestClass } from './request-class';
import { contentOf, isReadMethod } from './request-content';
import { isBackgroundCandidate, type RequestOrigin } from './requests/background';
import { EMPTY_SIGNATURE_CONTEXT, type SignatureContext } from './requests/signature';
import { forbidden, maySignIn, stopVerdict, type Scope } from './scope';
import { signsOut } from './session-requests';
import { coversLanguage } from './words';

export type RequestJudgement =
  /** `newRule` is for the site to store. A background request is logged. */
  | { verdict: 'pass'; isBackground?: boolean; newRule?: RequestRule }
  /** Noise: not sent, and not logged. */
  | { verdict: 'drop'; newRule?: RequestRule }
  /** Not sent, and logged. The run goes on. */
  | { verdict: 'refuse'; detail: string }
  /** `permission` is the one that the contract lacks. */
  | { verdict: 'stop'; stop: Stop; permission?: WritePermission }
  /** Held until a person says whether it is a read, a write or noise. */
  | { verdict: 'ask'; permission: WritePermission }
  | { verdict: 'write'; permission: WritePermission; known: boolean; operation: string | null; needsApproval: boolean };

/** The class of the element that the action in progress touched. */
export interface RequestCause {
  permission: WritePermission | null;
  href: string | null;
}

/** What a request is judged by, besides the contract and the site. */
export interface RequestContext {
  cause: RequestCause | null;
  origin: RequestOrigin;
  signatureContext?: SignatureContext;
  /** The language that the page declares. */
  language?: string;
}

type Write = Extract<RequestClass, { kind: 'write' }>;

const PASS: RequestJudgement = { verdict: 'pass' };
const refuse = (detail: string): RequestJudgement => ({ verdict: 'refuse', detail });
const withoutFragment = (url: string): string => url.replace(/#.*/s, '');

function inAllowedDomains({ contract }: Scope, request: RequestFacts): boolean {
  return covers(contract.allowed_domains, hostOf(request.url));
}

/** What the address alone decides, or null when it leaves the request to be judged by its class. */
function judgeDestination(scope: Scope, request: RequestFacts): RequestJudgement | null {
  const { protocol } = contentOf(request).url;
  const turnAway = (detail: string): RequestJudgement =>
    request.topLevel ? stopVerdict('domain_blocked', detail) : refuse(detail);
  if (!/^(https?|wss?):$/.test(protocol)) {
    const harmless = request.topLevel ? pageAllowed(scope, request.url) : /^(data|blob|about):/.test(request.url);
    return harmless ? PASS : turnAway(`${protocol} addresses are not part of the web.`);
  }
  const host = hostOf(request.url);
  const problem = hostProblem(scope, host);
  if (problem) return turnAway(problem);
  if (inAllowedDomains(scope, request) || isAuthOrigin(scope.site, request.url)) return null;
  if (request.topLevel) return turnAway(`${host} is not in allowed_domains.`);
  if (request.resourceType.startsWith('WebSocket')) return refuse(`A socket to ${host} is outside allowed_domains.`);
  return scope.contract.asset_domains && !hostListed(scope, host) ? refuse(`${host} is not in asset_domains.`) : null;
}

/** The stricter of what the request says and what the element said. */
function withCause(request: RequestFacts, found: RequestClass, cause: RequestCause | null): RequestClass {
  if (!cause?.permission || found.kind === 'ignore') return found;
  const { permission, href } = cause;
  if (found.kind !== 'write') {
    const isOwnLink = href !== null && withoutFragment(href) === withoutFragment(request.url);
    return isOwnLink ? { ...found, kind: 'write', permission, known: true } : found;
  }
  if (!isSensitive(permission)) return found;
  return {
    ...found,
    permission: isSensitive(found.permission) && found.known ? found.permission : permission,
    known: true,
  };
}

function judgeSignIn({ contract, site }: Scope, request: RequestFacts, write: Write): RequestJudgement {
  if (!maySignIn(contract))
    return stopVerdict(
      'login_prompt',
      `The page tried to sign in (${describeRequest(request)}), which this task leaves to a person.`,
    );
  if (site && !maySendSecret(site, request.url))
    return stopVerdict('domain_blocked', `A sign-in was about to go to ${describeRequest(request)}, outside the site.`);
  return { verdict: 'write', permission: 'sign_in', known: true, operation: write.operation, needsApproval: false };
}

function judgeWrite(scope: Scope, request: RequestFacts, write: Write, context: RequestContext): RequestJudgement {
  const { contract } = scope;
  const { origin, signatureContext, language = '' } = context;
  const { permission, operation, taught, ruleName } = write;
  const known = write.known && !(write.isByNoun && origin !== 'input');
  const what = describeRequest(request, signatureContext);
  const atHome = inAllowedDomains(scope, request);
  if (permission === 'sign_in' && (atHome || isAuthOrigin(scope.site, request.url)))
    return judgeSignIn(scope, request, write);
  if (!atHome) {
    if (taught) return stopVerdict('domain_blocked', `${what} is a write to a host outside allowed_domains.`);
    return isReadMethod(contentOf(request).method)
      ? refuse(`${what} looks like a write to another domain.`)
      : { verdict: 'ask', permission };
  }
  if (!permits(contract, permission))
    return known ? { ...forbidden(what, permission), permission } : { verdict: 'ask', permission };
  if (contract.allowed_writes && !contract.allowed_writes.includes(ruleName ?? ''))
    return known || request.resourceType === 'Document'
      ? stopVerdict('action_blocked', `${what} is not one of the task's allowed_writes.`)
      : { verdict: 'ask', permission };
  // On a page whose words Belay cannot read, any button may have been "Delete".
  const needsApproval = isSensitive(permission) || (!taught && !coversLanguage(language));
  return { verdict: 'write', permission, known, operation, needsApproval };
}

/** What becomes of one request while a run or a check holds the profile. */
export function judgeRequest(scope: Scope, request: RequestFacts, context: RequestContext): RequestJudgement {
  const { origin, signatureContext = EMPTY_SIGNATURE_CONTEXT } = context;
  const destination = judgeDestination(scope, request);
  if (destination && destination.verdict !== 'refuse') return destination;
  // The element that was pressed says nothing about a request that a timer sent meanwhile.
  const cause = origin === 'timer' ? null : context.cause;
  const found = withCause(request, classifyRequest(scope.site, request, signatureContext), cause);
  if (found.kind === 'ignore') return { verdict: 'drop', newRule: found.pinnedRule };
  if (destination) return destination;

  // A site that redirects to its own sign-out has ended the session already.
  const leaves =
    request.redirectedFrom === null && signsOut(contentOf(request)) && hostListed(scope, hostOf(request.url));
  if (leaves && !found.rule) return refuse(`${describeRequest(request)} would sign the profile out.`);
  if (found.kind !== 'write')
    return { verdict: 'pass', isBackground: found.kind === 'background', newRule: found.pinnedRule };
  if (cause?.permission && isSensitive(cause.permission) && !permits(scope.contract, cause.permission))
    return forbidden(describeRequest(request, signatureContext), cause.permission);
  if (
    (origin === 'entry' || origin === 'timer') &&
    inAllowedDomains(scope, request) &&
    isBackgroundCandidate(request, found)
  ) {
    const { match, signature } = found.getSignature();
    return { verdict: 'pass', isBackground: true, newRule: { match, signature, is: 'background', automatic: true } };
  }
  return judgeWrite(scope, request, found, context);
}
