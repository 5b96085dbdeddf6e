import type { ElementDescriptor } from '#shared/descriptor';
import type { Touched, TouchedField } from '#shared/routine-demonstration';
import { getControlState } from '../../injected/dom/control-state';
import { findHoverSource } from '../../injected/dom/mutations';
import { describeElement } from '../describe';
import { closestDeep, nameOf, normalise, roleOf } from '../dom';
import { recall } from '../memory';
import { inThisFrame } from '../pointing';
import { findSignInFields, type SignInFields } from '../sign-in-fields';
import { piecesOf } from './pieces';
import { stableSelector } from './selector';
import { collectElementFacts } from '../element-facts';
import { findControl } from '../../injected/dom/combobox';

const UNTYPED =
  '[type=checkbox],[type=radio],[type=file],[type=button],[type=submit],[type=reset],[type=image],[readonly]';
const SIGN_IN = /\b(sign|log).?(in|on)\b|verif|two.?(factor|step)|authenti|anmeld|connexion|iniciar ses/i;
const CHANGE_WAIT_MS = 1000;

/** A password stays one after its "Show" button has made it a text field. */
const passwords = new WeakSet<Element>();

/** The finder takes for granted that the page asks to sign in; here it may be any form. */
function signInFields(): SignInFields | null {
  const found = findSignInFields();
  const headings = [...document.querySelectorAll('h1,h2,legend'), ...(found?.submit ? [found.submit] : [])];
  const isSignIn = SIGN_IN.test([document.title, ...headings.map(nameOf)].join(' '));
  return isSignIn || found?.password || (found?.totp?.length ?? 0) > 1 ? found : null;
}

function secretKind(field: HTMLInputElement): 'username' | 'password' | 'totp' | 'card' | undefined {
  const words = `${field.autocomplete} ${field.name} ${field.id} ${nameOf(field)}`;
  const signIn = signInFields();
  const isSignIn = (kind: 'username' | 'password' | 'totp'): boolean => [signIn?.[kind]].flat().includes(field);
  if (/\bcc-|card.?number|\bcv[cv]\b/i.test(words)) return 'card';
  if (isSignIn('totp') || /one-time|(?<![a-z])(t?otp|2fa|mfa)(?![a-z])|(verification|authenticat\w+) code/i.test(words))
    return 'totp';
  if (field.type === 'password' || isSignIn('password') || /passw|passphrase|passcode|\bpwd\b/i.test(words))
    passwords.add(field);
  if (passwords.has(field)) return 'password';
  return isSignIn('username') ? 'username' : undefined;
}

function controlOf(reached: Element): Element {
  return closestDeep(reached, 'select') ?? findControl(reached);
}

function stateOf(field: Element): TouchedField | undefined {
  if (field instanceof HTMLSelectElement) {
    return { kind: 'select', value: normalise(field.selectedOptions[0]?.label ?? ''), changed: false };
  }
  if (field instanceof HTMLTextAreaElement) return { kind: 'text', value: field.value, multiline: true };
  if (field instanceof HTMLInputElement) {
    if (field.matches(UNTYPED)) return undefined;
    const kind = secretKind(field);
    return kind ? { kind } : { kind: 'text', value: field.value, multiline: false };
  }
  const isEditor = field instanceof HTMLElement && field.isContentEditable;
  return isEditor ? { kind: 'text', value: field.innerText.trim(), multiline: true } : undefined;
}

export function touchedField(token: number): TouchedField | undefined {
  const reached = recall(token);
  return reached && stateOf(controlOf(reached));
}

/** The text of `source` may now include what the hover added, and will not before the replay's hover. */
function describeHoverTarget(source: Element, revealed: Element): ElementDescriptor {
  if (!source.contains(revealed)) return describeElement(controlOf(source));
  const lead = piecesOf(source, 1)[0]?.element;
  if (lead && !lead.contains(revealed)) return describeElement(controlOf(lead));
  return { role: roleOf(source), name: '', tag: source.localName, selector: stableSelector(source, true) };
}

export function touch(token: number): (Touched & { onOption: boolean }) | null {
  const reached = recall(token);
  if (!reached) return null;
  const element = inThisFrame(describeElement(controlOf(reached)));
  const source = findHoverSource(reached);
  const revealedBy = source && inThisFrame(describeHoverTarget(source, reached));
  return {
    element,
    facts: collectElementFacts(reached),
    field: touchedField(token),
    control: getControlState(reached),
    revealedBy,
    onOption: reached.closest('option') !== null,
  };
}

/** Answers from within the change, since a list that submits its form leaves no page to ask afterwards. */
export function nextChoice(token: number): Promise<TouchedField | undefined> {
  const signal = AbortSignal.timeout(CHANGE_WAIT_MS);
  return new Promise((resolve) => {
    addEventListener('input', () => resolve(touchedField(token)), { capture: true, once: true, signal });
    signal.addEventListener('abort', () => resolve(undefined));
  });
}
