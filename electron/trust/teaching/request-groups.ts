import type { RequestAnswer, RequestGroup } from '#shared/api/request-groups';
import { covers, hostOf } from '#shared/domains';
import type { RequestFacts } from '#shared/request';
import {
  ANY_VALUE,
  getCoverageKey,
  isNonWriteClass,
  URL_PART,
  type OperationSignature,
  type RequestRule,
  type RuleCoverage,
} from '#shared/request-rule';
import type { Site } from '#shared/site';
import { classifyRequest } from '../request-class';
import { contentOf, isReadMethod } from '../request-content';
import { guessRequestKind, hasReadStem, pathWords, spaced } from '../request-words';
import { isBackgroundCandidate } from '../requests/background';
import type { SignatureContext } from '../requests/signature';
import { hasPasswordField } from '../session-requests';

const MAX_TRIGGERS_SHOWN = 3;
const TRACKING_WORDS = /(^| )(track|tracking|collect|beacon|telemetry|analytics|pixel|rum|impressions?)( |$)/;
const READ_STATEMENTS = /^(SELECT|SHOW|EXPLAIN|DESCRIBE)(,\{typed\})?$/;
const WRITE_STATEMENTS = /(^|,)(INSERT|REPLACE|UPDATE|CREATE|ALTER|RENAME|GRANT|REVOKE|CALL)(,|$)/;

/** What came just before a request. */
export interface Trigger {
  text: string;
  kind: RequestGroup['trigger'];
  /** The input opens or expands something: a link, a tab, a tree item, a double click, scrolling. */
  isNavigation?: boolean;
}

type Suggestion = Pick<RequestGroup, 'suggested' | 'why' | 'settled'>;

/** A request as it is kept while a site is taught: without its body. */
export interface Sample {
  rule: Required<Pick<RuleCoverage, 'match' | 'signature'>>;
  trigger: Trigger;
  /** From the request and the site's rules. Null when only its trigger can tell. */
  suggestion: Suggestion | null;
  /** The class that it has if it is a write. */
  permission: RequestAnswer;
  /** A script sent it with a part of the URL that an input had just opened. */
  isPageOpening: boolean;
  /** It has no typed text and no sign of a sensitive write. */
  mayBeBackground: boolean;
}

const suggest = (suggested: RequestAnswer, why: string): Suggestion => ({ suggested, why, settled: false });
const settle = (suggested: RequestAnswer, why: string): Suggestion => ({ suggested, why, settled: true });

/** The values that name a command or a route, as opposed to flags and single words of data. */
function listCommands({ operations }: OperationSignature): string[] {
  return Object.entries(operations).flatMap(([name, value]) =>
    !value.startsWith('{') && !value.includes(' ') && !name.startsWith('header:') && spaced(value).includes(' ')
      ? [value]
      : [],
  );
}

function suggestByWords(
  request: RequestFacts,
  { signature }: Sample['rule'],
  operation: string | null,
  permission: RequestAnswer,
): Suggestion | null {
  const { url, method } = contentOf(request);
  const values = Object.values(signature.operations);
  if (values.some((value) => WRITE_STATEMENTS.test(value)))
    return suggest(permission, 'It holds a statement that changes data.');
  const names = [operation ?? '', ...listCommands(signature), method === 'SEND' ? '' : pathWords(url)].map(spaced);
  const kinds = names.map(guessRequestKind);
  if (kinds.includes('write')) return suggest(permission, 'It reads like a change.');
  if (/^(PUT|PATCH)$/.test(method)) return null;
  if (kinds.includes('read') || names.some(hasReadStem) || values.some((value) => READ_STATEMENTS.test(value)))
    return suggest('read', 'It reads like a query.');
  return null;
}

/** Null for a fetch that no input asked for, about which there is nothing to decide. */
export function createSample(
  site: Site,
  request: RequestFacts,
  context: SignatureContext,
  trigger: Trigger,
  isSignIn: boolean,
): Sample | null {
  const content = contentOf(request);
  const found = classifyRequest(site, request, context);
  const isOwnHost = covers(site.domains, hostOf(request.url));
  const isPlainFetch =
    isReadMethod(content.method) && request.resourceType !== 'Ping' && found.kind === 'read' && !found.rule;
  const isOpened =
    isOwnHost &&
    content.method === 'GET' &&
    trigger.kind === 'input' &&
    request.redirectedFrom === null &&
    /^(Document|XHR|Fetch)$/.test(request.resourceType);
  if (isPlainFetch && !isOpened) return null;

  const { match, signature, isOpaque } = found.getSignature();
  const permission = found.kind === 'write' ? found.permission : 'submit_form';
  const isPageOpening =
    trigger.kind === 'input' &&
    context.isPageOpening === true &&
    Object.values(signature.operations).includes(URL_PART);
  const sample = { rule: { match, signature }, trigger, permission, isPageOpening, mayBeBackground: false };
  // Whatever a sign-in form holds is private, and names no operation.
  if (
    isSignIn ||
    permission === 'sign_in' ||
    (permission === 'submit_form' && hasPasswordField(content) && !found.rule && trigger.kind === 'input')
  )
    return {
      ...sample,
      rule: { match, signature: { ...signature, operations: {} } },
      suggestion: settle('sign_in', 'It carries a password or a code.'),
    };
  // Neither a rule for a whole endpoint nor an automatic rule is the operator's answer about this operation.
  if (found.rule?.signature && !found.rule.automatic && found.rule.is !== 'ask')
    return { ...sample, suggestion: settle(found.rule.is, 'Taught before.') };
  if (found.rule && found.kind !== 'write')
    return {
      ...sample,
      suggestion:
        suggestByWords(request, sample.rule, found.operation, permission) ??
        (trigger.kind === 'page' || found.rule.field ? suggest(found.kind, 'A rule for its endpoint says so.') : null),
    };
  if (found.kind !== 'write')
    return {
      ...sample,
      suggestion:
        found.kind === 'ignore' ? settle('ignore', 'Known tracking.') : settle('read', 'It only asks for data.'),
    };

  const own = found.rule ? classifyRequest({ ...site, requests: [] }, request, context) : found;
  const isSettingsDocument =
    own.kind === 'write' && own.isByNoun && permission === 'change_settings' && signature.fields.join() === '*';
  const mayBeBackground =
    !isOpaque &&
    (isBackgroundCandidate(request, own) ||
      (own.kind === 'write' &&
        own.isByNoun === true &&
        !own.getSignature().hasTypedText &&
        request.resourceType !== 'Document' &&
        (trigger.kind === 'page' || isSettingsDocument === true)));
  if (found.known && !(mayBeBackground && trigger.kind === 'page'))
    return {
      ...sample,
      suggestion: settle(permission, found.rule ? 'Taught before.' : 'The request says what it does.'),
    };
  const isTracking = TRACKING_WORDS.test(pathWords(content.url)) && !(trigger.kind === 'input' && isOwnHost);
  const suggestion = isTracking
    ? suggest('ignore', 'Its name reads like tracking.')
    : suggestByWords(request, sample.rule, found.operation, permission);
  return { ...sample, suggestion, mayBeBackground };
}

type CountedSample = Sample & { count: number };

function suggestForGroup(samples: CountedSample[], first: Sample, pageSent: Sample[]): Suggestion {
  const { suggestion, permission, rule } = first;
  if (suggestion?.settled) return suggestion;
  const mayBeBackground = samples.every((sample) => sample.mayBeBackground);
  if (mayBeBackground && samples.some(({ trigger }) => trigger.kind === 'page'))
    return suggestion && isNonWriteClass(suggestion.suggested)
      ? suggestion
      : suggest('background', 'The page sent it without being asked.');
  if (suggestion) return suggestion;
  const commands = listCommands(rule.signature);
  const routes = Object.entries(rule.signature.operations).filter(([, value]) => value.startsWith('/'));
  const isLikePageSent =
    commands.length + routes.length > 0 &&
    pageSent.some(
      (other) =>
        other.rule.match === rule.match &&
        [...commands, ...routes.map(([, value]) => value)].every((value) =>
          Object.values(other.rule.signature.operations).includes(value),
        ),
    );
  if (mayBeBackground && isLikePageSent) return suggest('read', 'The page also sends this operation by itself.');
  if (mayBeBackground && samples.some(({ trigger, isPageOpening }) => trigger.isNavigation || isPageOpening))
    return suggest('background', 'The page sent it when you opened something.');
  return suggest(permission, 'It followed something that you did.');
}

/** One group for each signature, those that need an answer first. */
export function groupRequests(samples: CountedSample[]): RequestGroup[] {
  const pageSent = samples.filter(({ trigger, mayBeBackground }) => trigger.kind === 'page' && mayBeBackground);
  return [...Map.groupBy(samples, ({ rule }) => getCoverageKey(rule))]
    .flatMap(([id, members]): RequestGroup[] => {
      const [first] = members;
      if (!first) return [];
      const triggers = [...new Set(members.map(({ trigger }) => trigger.text))].slice(0, MAX_TRIGGERS_SHOWN);
      const trigger = members.some((member) => member.trigger.kind === 'page') ? 'page' : 'input';
      const count = members.reduce((sum, member) => sum + member.count, 0);
      return [{ id, rule: first.rule, count, trigger, triggers, ...suggestForGroup(members, first, pageSent) }];
    })
    .toSorted((a, b) => Number(a.settled) - Number(b.settled));
}

/** A GET that writes must be caught with other values too. A value that never varied at its endpoint selects nothing. */
function widenFetchRule({ match, signature }: RuleCoverage, groups: RequestGroup[]): RuleCoverage {
  const siblings = groups
    .filter(({ rule }) => rule.match === match)
    .map(({ rule }) => rule.signature?.operations ?? {});
  const entries = Object.entries(signature?.operations ?? {});
  const constantNames = entries
    .filter(([name, value]) => siblings.every((operations) => operations[name] === value))
    .map(([name]) => name);
  if (!signature || constantNames.length === entries.length) return { match, signature };
  const operations = Object.fromEntries(
    entries.map(([name, value]) => [name, constantNames.includes(name) ? ANY_VALUE : value]),
  );
  return { match, signature: { ...signature, operations } };
}

/** The rules of `site` with `answers`, by group id. An endpoint's read rule goes once its operations have been answered. */
export function applyAnswers(
  site: Site,
  groups: RequestGroup[],
  answers: Record<string, RequestAnswer>,
): RequestRule[] {
  const added = groups.flatMap(({ id, rule, settled, suggested }): RequestRule[] => {
    const is = answers[id];
    if (!is || (settled && is === suggested)) return [];
    return [{ ...(rule.match.startsWith('GET ') && !isNonWriteClass(is) ? widenFetchRule(rule, groups) : rule), is }];
  });
  const addedKeys = new Set(added.map(getCoverageKey));
  const isSuperseded = (old: RequestRule): boolean =>
    addedKeys.has(getCoverageKey(old)) ||
    (!old.field &&
      !old.signature &&
      !old.name &&
      added.filter(({ match }) => match === old.match).length > 1 &&
      (old.is === 'submit_form' || isNonWriteClass(old.is)));
  // A task's `allowed_writes` knows a rule by its name.
  const getName = (rule: RequestRule): Pick<RequestRule, 'name'> => {
    const name = site.requests.find((old) => getCoverageKey(old) === getCoverageKey(rule))?.name;
    return name ? { name } : {};
  };
  return [
    ...added.map((rule) => ({ ...rule, ...getName(rule) })),
    ...site.requests.filter((old) => !isSuperseded(old)),
  ];
}
