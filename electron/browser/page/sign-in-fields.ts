import { findCodeBoxes } from './code-boxes';
import { isVisible, nameOf, queryDeep } from './dom';
import { holdsPassword, isShown, TEXT_FIELDS } from './field-facts';
import { getFieldVisibilityAfterScroll } from './field-visibility';
import { BUTTONS, defaultButton, formOf, groupOf, onlyButton } from './forms';
import { isAtEdge } from './regions';

export interface SignInFields {
  username?: HTMLInputElement;
  password?: HTMLInputElement;
  /** One field, or one for each digit. */
  totp?: HTMLInputElement[];
  form: HTMLFormElement | null;
  submit: HTMLElement | null;
}

const CODE =
  /one-time-code|otp|2fa|mfa|two.?factor|authenticat|verif\w*.?code|security.?code|passcode|\b(code|c[oó]digo|codice|kod|token)\b|код|コード|코드|验证码/i;
const NOT_A_CODE = /captcha|promo|coupon|zip|post|country|recovery|backup|company|tenant/i;
const USERNAME = /user|e-?mail|login|identifier|account|phone/i;
const GO_ON = /^(sign ?in|log ?in|next|continue|verify|submit)$|submit|primary/i;

function wordsOf(input: HTMLInputElement): string {
  return [input.getAttribute('autocomplete'), input.type, input.name, input.id, nameOf(input)]
    .join(' ')
    .replaceAll('_', ' ');
}

const isEditable = (input: HTMLInputElement): boolean => !input.disabled && !input.readOnly;

/** Some pages enable each box only when the previous one is filled, so boxes need not be editable yet. */
function codeFields(inputs: HTMLInputElement[]): HTMLInputElement[] | undefined {
  const boxes = findCodeBoxes(inputs);
  if (boxes.length > 0) return boxes;
  const field = inputs.find(
    (input) =>
      isEditable(input) &&
      (!holdsPassword(input) || /one-time|otp/i.test(wordsOf(input))) &&
      CODE.test(wordsOf(input)) &&
      !NOT_A_CODE.test(wordsOf(input)),
  );
  return field && [field];
}

/** A form with two password fields sets a password: the stored one must not go there. */
function passwordField(inputs: HTMLInputElement[]): HTMLInputElement | undefined {
  const passwords = inputs.filter(holdsPassword);
  const alone = passwords.filter((input) =>
    passwords.every((other) => other === input || formOf(other) !== formOf(input)),
  );
  return (
    alone.find((input) => input.autocomplete.includes('current-password')) ??
    alone.find((input) => !input.autocomplete.includes('new-password')) ??
    // Some sign-in forms say `new-password` only to keep password managers away.
    alone.find(
      (input) => !/new|regist|sign.?up/i.test(`${input.name} ${input.id} ${formOf(input)?.getAttribute('action')}`),
    )
  );
}

function usernameField(inputs: HTMLInputElement[], password?: HTMLInputElement): HTMLInputElement | undefined {
  const before = password
    ? inputs.slice(0, inputs.indexOf(password)).filter((input) => formOf(input) === formOf(password))
    : inputs;
  const candidates = before.filter(
    (input) =>
      /^(text|email|tel)$/.test(input.type) &&
      !holdsPassword(input) &&
      !/search|newsletter|subscri|captcha/i.test(wordsOf(input)),
  );
  return (
    candidates.find((input) => input.autocomplete.includes('username')) ??
    candidates.findLast((input) => USERNAME.test(wordsOf(input))) ??
    (password || candidates.length === 1 ? candidates.at(-1) : undefined)
  );
}

function submitButton(field: HTMLInputElement, form: HTMLFormElement | null): HTMLElement | null {
  const standard = form && defaultButton(form);
  if (standard && isVisible(standard)) return standard;
  // The nearest group may hold only the "show password" button, so the search widens once.
  const near = groupOf(field);
  for (const group of [near, near && !form ? groupOf(near) : null]) {
    if (!group) continue;
    const named = queryDeep(BUTTONS, group).find(
      (button) => isVisible(button) && [nameOf(button), button.id, button.className].some((word) => GO_ON.test(word)),
    );
    const button = named ?? onlyButton(group);
    if (button instanceof HTMLElement && !/show|reveal|toggle|resend/i.test(`${nameOf(button)} ${button.className}`))
      return button;
  }
  return null;
}

function fieldsAmong(inputs: HTMLInputElement[], usernameAlone: boolean): SignInFields | null {
  const codes = codeFields(inputs);
  const rest = inputs.filter((input) => isEditable(input) && !codes?.includes(input));
  const password = passwordField(rest);
  if (!password && !codes && (!usernameAlone || rest.some(holdsPassword))) return null;
  const totp = password ? codes?.filter((input) => formOf(input) === formOf(password)) : codes;
  const username = password || !totp ? usernameField(rest, password) : undefined;
  const anchor = password ?? totp?.[0] ?? username;
  if (!anchor) return null;
  const form = formOf(anchor);
  return { username, password, totp: totp?.length ? totp : undefined, form, submit: submitButton(anchor, form) };
}

export function getShownInputs(): HTMLInputElement[] {
  return queryDeep(TEXT_FIELDS).filter(
    (input) => input instanceof HTMLInputElement && isShown(input),
  ) as HTMLInputElement[];
}

/** The step of signing in that this document asks for: name and password, either alone, or a code. */
export function findSignInFields(): SignInFields | null {
  const byVisibility = Map.groupBy(getShownInputs(), getFieldVisibilityAfterScroll);
  const inputs = byVisibility.get('visible') ?? [];
  const central = inputs.filter((input) => !isAtEdge(input));
  // Drawn code boxes take their text from one transparent input that lies over them.
  const codeOverlays = (byVisibility.get('transparent') ?? []).filter(
    (input) => central.length === 0 && input.type !== 'password' && CODE.test(wordsOf(input)),
  );
  return (
    fieldsAmong(central, false) ??
    fieldsAmong(inputs, false) ??
    fieldsAmong(central, true) ??
    fieldsAmong(codeOverlays, false)
  );
}
