import type { SignInField, SignInForm } from '../profile-browser';
import { getAncestorsAndSelf, getEffectiveOpacity, getFieldVisibility } from './field-visibility';
import { focusedElement, frameUrl } from './pointing';
import { findSignInFields, getShownInputs } from './sign-in-fields';

const FIELDS = ['username', 'password', 'totp'] as const;

function inputsOf(field: SignInField): HTMLInputElement[] {
  return [findSignInFields()?.[field] ?? []].flat();
}

function findSignInForm(): SignInForm | null {
  const found = findSignInFields();
  if (!found) return null;
  const action = found.submit?.getAttribute('formaction') ?? found.form?.getAttribute('action');
  return {
    frameUrl: frameUrl(),
    actionUrl: action ? (URL.parse(action, document.baseURI)?.href ?? action) : null,
    fields: FIELDS.filter((field) => [found[field] ?? []].flat().length > 0),
    ...(found.totp && found.totp.length > 1 && { codeBoxCount: found.totp.length }),
  };
}

/** Changes while any of `inputs` moves or fades. */
function getLayoutSignature(inputs: HTMLInputElement[]): string {
  return inputs.map((input) => JSON.stringify([input.getBoundingClientRect(), getEffectiveOpacity(input)])).join();
}

function hasPendingAnimation(input: HTMLInputElement): boolean {
  return getAncestorsAndSelf(input)
    .flatMap((element) => element.getAnimations())
    .some(({ playState, effect }) => playState === 'running' && effect?.getComputedTiming().endTime !== Infinity);
}

/**
 * Reports the form as it is now. `layout` lets the caller see a change that a script animates. `isAppearing` is true
 * while an input is animated, or while there are inputs and none of them can be filled yet.
 */
export function sampleSignInForm(): { form: SignInForm | null; layout: string; isAppearing: boolean } {
  const inputs = getShownInputs();
  const form = findSignInForm();
  const invisibleInputs = inputs.filter((input) => getFieldVisibility(input) !== 'visible');
  // Some forms fade in only when they are scrolled into view.
  if (!form)
    invisibleInputs
      .find((input) => getFieldVisibility(input) === 'transparent')
      ?.scrollIntoView({ block: 'nearest', behavior: 'instant' });
  return {
    form,
    layout: getLayoutSignature(invisibleInputs),
    isAppearing: invisibleInputs.length > 0 && (!form || invisibleInputs.some(hasPendingAnimation)),
  };
}

export function isSignInForm(form: SignInForm): boolean {
  const current = findSignInForm();
  return current?.frameUrl === form.frameUrl && current.actionUrl === form.actionUrl;
}

/**
 * Fills the input at `index` of `field`. Checks and fills in one step, inside the document, so that no change of
 * focus can send a secret elsewhere.
 */
export function fillSignIn(form: SignInForm, field: SignInField, index: number, text: string): boolean {
  const input = isSignInForm(form) ? inputsOf(field)[index] : undefined;
  if (!input) return false;
  if (input.value === text) return true;
  input.focus();
  input.select();
  if (focusedElement() !== input || !document.execCommand('insertText', false, text)) return false;
  input.dispatchEvent(new KeyboardEvent('keyup', { bubbles: true, composed: true, key: text.at(-1) }));
  return true;
}

/** False when there is neither a button nor a form, which leaves the Enter key. */
export function submitSignIn(): boolean {
  const found = findSignInFields();
  if (!found) return true;
  if (!found.submit && !found.form) return false;
  (focusedElement() as HTMLElement | null)?.blur();
  if (found.submit) found.submit.click();
  else HTMLFormElement.prototype.requestSubmit.call(found.form);
  return true;
}
