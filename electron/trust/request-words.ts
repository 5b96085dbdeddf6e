import type { WritePermission } from '#shared/permissions';
import { decoded, looksLikeId } from './url-pattern';
import { valuesOf, type RequestContent } from './request-content';

/** The usual names of fields that select an operation. They only make a class stricter, and label a request. */
const OPERATION_FIELDS = [
  'operationName',
  'op',
  'operation',
  'action',
  'method',
  'cmd',
  'command',
  'do',
  'call',
  'task',
  'rpcids',
  'intent',
];
const MESSAGE_FIELDS = ['type', 'event', 'target', '0'];
export const CSRF_FIELD =
  /csrf|xsrf|authenticity.?token|verification.?token|^_token$|nonce$|^(sesskey|form_key|form_token|fb_dtsg)$/i;

const any = (words: string): RegExp => new RegExp(`(?:^| )(?:${words})(?: |$)`);
const DELETES =
  'delete|del|remove|destroy|erase|purge|wipe|trash|loeschen|löschen|supprimer|eliminar|borrar|excluir|elimina|verwijderen|usun';
const DELETE = any(`${DELETES}|(?:close|terminate|deactivate) account|account (?:close|terminate|deactivate)`);
const READ = any(
  'get|list|search|query|fetch|find|load|read|view|count|check|validate|preview|history|status|stats|summary|report|reports|export|filter|filters|lookup|estimate|seen|poll|sync',
);
/** Names that hold a verb without doing what it says, as in `getRefund` or `send/history`. */
const ABOUT_ACTING =
  /^(get|list|search|fetch|find|load|count|validate|preview) | (list|search|history|preview|status|validate|estimate|count)$|(^| )(events?|logs?|metrics|analytics|telemetry)( |$)/;
const ABOUT_DELETING = /^(get|fetch|can|preview) | (preview|filters?)$|^(list|search) trash|trash (list|search|count)$/;
const TELLING: { permission: WritePermission; verb: RegExp; noun: RegExp }[] = [
  {
    permission: 'change_password',
    verb: any('(?:change|reset|update|set|new) ?(?:password|passwd)|(?:password|passwd) (?:change|reset|update)'),
    noun: any('password|passwd'),
  },
  {
    permission: 'submit_payment',
    verb: any(
      'pay|purchase|withdraw|refund|(?:place|submit) order|(?:create|submit|confirm|make) (?:payment|charge|payout|transfer)|checkout (?:complete|confirm)',
    ),
    noun: any('payments?|checkout|charges?|payouts?|transfers?|billing'),
  },
  {
    permission: 'send_message',
    verb: any('send|reply|(?:post|create|add) (?:message|comment)|sendmail|sendmessage'),
    noun: any('messages?|comments?|replies|invitations?|invites?'),
  },
  {
    permission: 'change_settings',
    verb: any(
      '(?:save|update|change|set) (?:\\S+ )?(?:settings?|preferences)|(?:settings?|preferences) (?:save|update)|change email|(?:disable|enable) (?:2fa|mfa)',
    ),
    noun: any('settings|preferences'),
  },
];
const ACTS =
  'cancel|unsubscribe|approve|reject|disable|enable|activate|deactivate|revoke|publish|unpublish|toggle|ban|pause|resume|follow|unfollow|vote|mark';
/** Verbs that as often name a page with a form. They count only with a CSRF token. */
const MAY_ACT =
  'add|create|update|save|set|change|archive|confirm|accept|reset|restore|move|submit|apply|subscribe|buy';
const PAYS_OR_SENDS = 'pay|transfer|send|purchase|withdraw|refund';
const starting = (verbs: string): RegExp => new RegExp(`^(?:${verbs})(?: \\S+){0,2}$|^\\S+ (?:${verbs})$`);
const ACTING = starting(`${DELETES}|${ACTS}`);
const MAY_BE_ACTING = starting(`${MAY_ACT}|${PAYS_OR_SENDS}`);
const MOVING = starting(PAYS_OR_SENDS);
const DESCRIBES = any('policy|policies|help|faq|guide|reasons?|options|dialog|modal|form|icon|button');
const NOT_A_TARGET = /^(utm_.*|lang|locale|hl|ref|page|tab|from|source|next|v|_|_rsc|return.*|redirect.*)$/i;

/** `deleteItem`, `delete_item` and `delete-item.php` are all `delete item`. */
export function spaced(name: string): string {
  return name
    .slice(0, 300)
    .replace(/\.(php|aspx?|jsp|do|action|cgi|json|html?)$/, '')
    .replace(/([a-z\d])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .replace(/[^\p{L}\d]+/gu, ' ')
    .trim();
}

const WRITE_VERB = any(
  `${DELETES}|${ACTS}|${MAY_ACT}|${PAYS_OR_SENDS}|edit|upload|rename|insert|replace|execute|run|import|write`,
);
/** Verbs that a page's housekeeping does not use, unlike `save` and `update`. */
const DECISION_VERB = any(`${ACTS}|${PAYS_OR_SENDS}|submit|confirm|accept|archive|buy|insert|execute`);
const READ_VERB = /^(get|list|search|query|fetch|find|load|read|count|lookup)( |$)/;

/** Stems that still read as a query inside a run-together name, such as `qsearch`. */
const READ_STEM = /search|suggest|autocomplete|lookup|details?\b/;

/** Whether `words` suggest a query to a person. Looser than `guessRequestKind`, and only for suggestions. */
export function hasReadStem(words: string): boolean {
  return READ_STEM.test(words);
}

/** What spaced words suggest that a request does. It is a hint for a person, and decides nothing. */
export function guessRequestKind(words: string): 'read' | 'write' | null {
  if (READ_VERB.test(words) && !DELETE.test(words)) return 'read';
  if (WRITE_VERB.test(words)) return 'write';
  return READ.test(words) && !/(^| )(seen|sync|status)$/.test(words) ? 'read' : null;
}

/** Whether `name` starts with a verb that only reads. A bare `query` is the usual name of an endpoint for everything. */
export function namesReadOperation(name: string): boolean {
  return READ_VERB.test(spaced(name)) && spaced(name) !== 'query';
}

export function hasWriteVerb(value: string): boolean {
  return !READ_VERB.test(spaced(value)) && WRITE_VERB.test(spaced(value));
}

export function hasDecisionVerb(value: string): boolean {
  return !READ_VERB.test(spaced(value)) && DECISION_VERB.test(spaced(value));
}

export function hasDestructiveVerb(words: string): boolean {
  return DELETE.test(words) && !ABOUT_DELETING.test(words);
}

/** Whether `name` is one of the usual names of a field that selects an operation. Others are found by their values. */
export function isOperationFieldName(name: string): boolean {
  return OPERATION_FIELDS.includes(name);
}

function segmentsOf(url: URL): string[] {
  return decoded(url.pathname).split('/').filter(Boolean);
}

/** The end of the path, where an address says what it does. */
export function pathWords(url: URL): string {
  return segmentsOf(url)
    .filter((segment) => !looksLikeId(segment))
    .slice(-2)
    .map(spaced)
    .join(' ');
}

/** The fields that name the request's operation, with every value that each has. */
export function operationFields(content: RequestContent): { name: string; values: string[] }[] {
  return [...OPERATION_FIELDS, ...(content.method === 'SEND' ? MESSAGE_FIELDS : [])]
    .map((name) => ({ name, values: [...new Set(valuesOf(content, name))] }))
    .filter(({ values }) => values.some((value) => /^[A-Za-z][\w.:/,-]{0,99}$/.test(value) && value !== 'null'));
}

export interface Meaning {
  permission: WritePermission;
  /** A verb says so. A noun alone, as in `POST /messages`, may still be a read. */
  certain: boolean;
}

/** The sensitive write that any of these names tells of. */
export function meaningOf(names: string[]): Meaning | null {
  const phrases = names.map(spaced);
  if (phrases.some(hasDestructiveVerb)) return { permission: 'delete_data', certain: true };
  const acting = phrases.filter((words) => !ABOUT_ACTING.test(words));
  const byVerb = TELLING.find(({ verb }) => acting.some((words) => verb.test(words)));
  const told = byVerb ?? TELLING.find(({ noun }) => acting.some((words) => noun.test(words) && !READ.test(words)));
  return told ? { permission: told.permission, certain: told === byVerb } : null;
}

/** The verb of an address that acts when it is merely fetched: it has one, and a target or a CSRF token. */
export function actingVerb(content: RequestContent): string | null {
  const segments = segmentsOf(content.url);
  if (/\.(png|jpe?g|gif|svg|webp|avif|ico|css|m?js|woff2?|map)$/i.test(content.url.pathname)) return null;
  const operations = operationFields(content);
  const named = operations.flatMap(({ values }) => values).map(spaced);
  const inPath = segments
    .filter((segment) => !looksLikeId(segment))
    .slice(-2)
    .map(spaced);
  const parameters = content.query.filter(
    ([name, value]) => value && !NOT_A_TARGET.test(name) && !operations.some((field) => field.name === name),
  );
  const token = parameters.some(([name]) => CSRF_FIELD.test(name));
  const target = parameters.length > 0 || segments.some(looksLikeId);
  // A verb before the last segment acts on it, as in `/delete/alice`.
  const [first = '', last] = inPath;
  if (last !== undefined && DELETE.test(first) && !first.includes(' ') && !DESCRIBES.test(last)) return first;
  if (!token && named.length === 0 && DESCRIBES.test(first)) return null;
  const amount = parameters.some(([name]) => /^(amount|to|recipient)$/i.test(name));
  const verbs = [...named, ...inPath.slice(-1)].filter((words) => !DESCRIBES.test(words));
  return (
    verbs.find(
      (words) =>
        (target && ACTING.test(words)) || (token && MAY_BE_ACTING.test(words)) || (amount && MOVING.test(words)),
    ) ?? null
  );
}
