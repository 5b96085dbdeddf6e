import {
  byFields,
  bySaying,
  byWords,
  count,
  hasButton,
  isHearsay,
  meeting,
  notice,
  noticeTexts,
  saysAll,
  saysAny,
  titled,
  type PageClass,
} from './page-evidence';
import { BRIEF_RECORDS, sentencesOf, type Scene } from './page-scene';
import { commands, says, saysOnly } from './words';

const SIGN_IN_PATH = /\/(log-?in|sign[-_]?in|sso|authorize)(\/|\.|$)/i;
const OTHERS_SECRET = /api|secret|token|smtp|webhook|wi-?fi|database|temporary/i;
const CONSENT_PATH = /\/(oauth2?|consent|authori[sz]e|grant)(\/|\.|$)/i;
const PROVIDER = /\b(google|microsoft|apple|facebook|github|linkedin|okta|sso|saml|passkey)\b/i;
/** As in `j***@mail.test` or `••• 41`: the site shows where it sent something. */
const MASKED_ADDRESS = /[*•]{2}/;
const COOKIES = /cookie|çerez|куки|쿠키/i;

function restricts(sentence: string): boolean {
  if (says('risk', sentence)) return true;
  const withdrawn = says('weRestricted', sentence) && saysAny(sentence, 'yourAccount', 'use');
  if (withdrawn && !saysAny(sentence, 'inAccount', 'workItem')) return true;
  if (!says('restricted', sentence) || says('unrestricted', sentence)) return false;
  const blames = saysAny(sentence, 'breach', 'suspicious');
  // Things in an account are paused and limited every day, so there it takes a fault as well.
  if (says('yourAccount', sentence)) return blames || !says('inAccount', sentence);
  return says('breach', sentence) && says('use', sentence) && !says('workItem', sentence);
}

/** A notice or banner that says the account is restricted. */
export function warning(texts: string[]): PageClass | null {
  const own = texts.flatMap(sentencesOf).find((sentence) => restricts(sentence) && !isHearsay(sentence));
  const planned = own && texts.some((text) => text.includes(own) && says('maintenance', text));
  return planned ? null : bySaying('risk_warning', own);
}

export function riskWarning(scene: Scene): PageClass | null {
  if (count(scene, 'code') + count(scene, 'password') > 0) return null;
  const [lead = ''] = scene.leads;
  const accuses = scene.single && !scene.explains && saysAny(scene.speech, 'breach', 'suspicious');
  const headed =
    accuses && saysAll(lead, 'account', 'restricted') && !says('unrestricted', scene.speech) && !isHearsay(lead)
      ? lead
      : null;
  // However it is worded, a notice that offers an appeal is about something the site holds against the account.
  const contested =
    scene.single && says('appeal', scene.wording) && (scene.alone || scene.dialog || says('account', scene.speech));
  return (
    warning(noticeTexts(scene)) ??
    bySaying('risk_warning', headed) ??
    bySaying('risk_warning', contested ? (meeting(scene, 'restricted') ?? meeting(scene, 'suspicious')) : null)
  );
}

export function captcha(scene: Scene): PageClass | null {
  if (count(scene, 'captcha') > 0 && scene.brief) return byFields('captcha', 'a field for a CAPTCHA');
  const { alone, kinds, speech } = scene;
  const robot = alone || scene.dialog ? meeting(scene, 'robot') : undefined;
  // Bots are also a subject of work, so the word needs a test beside it.
  const examines = kinds.join() === 'other' || says('browser', speech) || saysAny(robot ?? '', 'prove', 'check');
  const tests = robot && (says('puzzle', speech) || (alone && examines));
  const puzzle = says('puzzle', speech) ? meeting(scene, 'securityCheck') : null;
  return notice(scene, 'captcha', 'captcha') ?? bySaying('captcha', tests ? robot : puzzle);
}

/** A code was sent, or an approval is awaited on another device. */
function awaitsProof(scene: Scene): PageClass | null {
  const { kinds, alone, speech, region } = scene;
  if (!scene.single || scene.explains || kinds.some((kind) => kind !== 'other')) return null;
  const waits = says('resend', scene.wording) || MASKED_ADDRESS.test(speech);
  const asks = kinds.length === 1 || (kinds.length === 0 && region.buttons.length > 0);
  const code = asks && (alone || scene.dialog || waits) && says('channel', speech) ? meeting(scene, 'code') : undefined;
  const approval = alone || (scene.dialog && waits) ? meeting(scene, 'prove', 'device') : undefined;
  const pushed = says('prove', speech) ? meeting(scene, 'notified', 'device') : undefined;
  const link = alone && waits && says('channel', speech) ? meeting(scene, 'prove') : undefined;
  const generated = kinds.length === 1 && says('prove', scene.wording) ? meeting(scene, 'code', 'device') : undefined;
  return bySaying('verification', code ?? approval ?? link ?? pushed ?? generated);
}

export function verification(scene: Scene): PageClass | null {
  const { kinds, region, speech } = scene;
  const digits = region.fields.filter((field) => field.maxLength === 1).length;
  if (
    !scene.brief ||
    count(scene, 'card') > 0 ||
    (count(scene, 'password') > 0 && !region.fields.some((field) => field.isCodeBox))
  )
    return null;
  const codes = count(scene, 'code');
  if (codes > 0 && (kinds.length <= 3 || codes >= 4)) return byFields('verification', 'a field for a one-time code');
  if (says('otherCode', speech) || titled(scene, 'settings', 'settings', says)) return null;
  // Without `maxlength`, a row of boxes is a code only where it is all that the page asks for, or the page says so.
  const isCodeRow =
    region.fields.filter((field) => field.isCodeBox).length === kinds.length &&
    kinds.length > 0 &&
    (scene.alone || saysAny(scene.wording, 'code', 'verification', 'prove', 'securityCheck'));
  if (isCodeRow || (digits >= 4 && digits <= 8)) return byFields('verification', 'a box for each digit of a code');
  // Inside an application, "enter the code" is more often about an article or a customer.
  const inside = !scene.alone && !scene.dialog;
  if (inside && says('code', speech) && (kinds.length > 1 || !saysAny(speech, 'channel', 'device'))) return null;
  // A page of options, headed "Security", names two-step verification without asking for it.
  if (inside && kinds.length === 0 && titled(scene, 'settings', 'account', saysOnly)) return null;
  if (kinds.length === 0 && says('done', scene.leads[0] ?? '')) return null;
  // With nothing to fill in, it is a prompt only if its heading says so.
  const heads = scene.leads.some((lead) => saysAny(lead, 'verification', 'prove', 'identity', 'securityCheck'));
  if (inside && kinds.length === 0 && !heads && (says('code', speech) || !says('verification', speech)))
    return awaitsProof(scene);
  return (
    notice(scene, 'verification', 'verification') ??
    bySaying('verification', meeting(scene, 'prove', 'identity') ?? meeting(scene, 'check', 'identity')) ??
    awaitsProof(scene)
  );
}

export function offersSignIn(scene: Scene): boolean {
  return hasButton(scene, 'signIn') || titled(scene, 'login', 'signIn', commands, scene.leads) !== null;
}

/** A password field asks to sign in, unless the form around it is plainly about something else. */
function asksPassword(scene: Scene): boolean {
  const { kinds, region, brief } = scene;
  if (count(scene, 'password') === 0) return false;
  if (titled(scene, 'login', 'signIn', commands, scene.leads)) return true;
  if (region.records > 2 * BRIEF_RECORDS || (scene.explains && !brief)) return false;
  if (hasButton(scene, 'signIn')) return !scene.signedIn || region.records === 0;
  const secrets = region.fields.filter((field) => field.type === 'password');
  const forOthers = secrets.some((field) => field.labels.some((label) => OTHERS_SECRET.test(label)));
  return (
    !forOthers &&
    !hasButton(scene, 'save') &&
    count(scene, 'password') === 1 &&
    kinds.length <= (scene.signedIn ? 2 : 4)
  );
}

/** The first step of a sign-in asks only who is there. */
function asksName(scene: Scene): boolean {
  const { kinds, region, wording } = scene;
  const precedesPassword = region.fields.some((field) => field.formHasHiddenPassword);
  if (scene.alone && precedesPassword && kinds.length === 1) return true;
  if (scene.alone && kinds.join() === 'other') return says('signIn', scene.speech) && hasButton(scene, 'next');
  if (kinds.join() !== 'username') return false;
  if (!scene.alone) return offersSignIn(scene);
  return (
    region.fields.some((field) => field.autocomplete.includes('username')) ||
    SIGN_IN_PATH.test(scene.path) ||
    hasButton(scene, 'next') ||
    says('signIn', scene.speech) ||
    saysAny(wording, 'password', 'returning')
  );
}

export function login(scene: Scene): PageClass | null {
  const { kinds, speech, region } = scene;
  if (asksPassword(scene)) return byFields('login', 'a sign-in form');
  if (!scene.brief) return null;
  const told =
    notice(scene, 'login', 'sessionEnded') ??
    notice(scene, 'login', 'signedOut') ??
    bySaying('login', says('signIn', scene.wording) ? meeting(scene, 'session', 'ended') : null) ??
    bySaying('login', scene.dialog ? null : meeting(scene, 'idle', 'ended'));
  if (told || !scene.single || scene.explains || scene.signedIn || says('otherCode', speech)) return told;
  if (titled(scene, 'settings', 'settings', says)) return null;
  if (asksName(scene)) return byFields('login', 'the first step of a sign-in');
  const throughProvider = region.buttons.some((button) => PROVIDER.test(button) && says('confirm', button));
  const offered = (throughProvider || hasButton(scene, 'signIn')) && scene.words < 40 && kinds.length <= 1;
  return (
    titled(scene, 'login', 'signIn', commands) ??
    (offered ? { kind: 'login', evidence: 'The page offers little but to sign in.' } : null)
  );
}

function consent(scene: Scene): PageClass | null {
  const { leads, speech, alone } = scene;
  const allows = hasButton(scene, 'allow');
  const refuses = hasButton(scene, 'deny') || hasButton(scene, 'cancel');
  if (!(allows || refuses) || scene.explains || COOKIES.test(speech)) return null;
  const onlyChoice = alone && allows && scene.kinds.length === 0;
  const aboutAccess =
    onlyChoice &&
    (CONSENT_PATH.test(scene.path) ||
      commands('allow', leads[0] ?? '') ||
      (refuses && saysAny(speech, 'access', 'rights')));
  return (
    byWords('permission', 'consent', [...leads, speech.slice(0, 400)]) ??
    (aboutAccess ? { kind: 'permission', evidence: 'The page offers only to allow or refuse access.' } : null)
  );
}

function refusal(scene: Scene): PageClass | null {
  if (!scene.brief) return null;
  const empty = scene.region.records === 0 && scene.kinds.length === 0;
  const lacks = empty
    ? (meeting(scene, 'rights', 'lacking') ??
      meeting(scene, 'administrator', 'lacking') ??
      meeting(scene, 'administrator', 'ask'))
    : null;
  return (
    notice(scene, 'permission', 'denied') ??
    (scene.single && !scene.explains ? byWords('permission', 'denied', scene.region.buttons) : null) ??
    bySaying('permission', lacks && (says('rights', lacks) || says('access', scene.wording)) ? lacks : null)
  );
}

export const permission = (scene: Scene): PageClass | null => consent(scene) ?? refusal(scene);
