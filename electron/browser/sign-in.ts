import { setTimeout as sleep } from 'node:timers/promises';
import { orElse } from './deadline';
import { CHILD_FRAME_MS, type Frame, isDocumentGone } from './frame';
import { keyNamed } from './keys';
import { type Parts, waitsForPerson } from './parts';
import { BrowserError, type SignInField, type SignInForm } from './profile-browser';
import { beginAction } from './settle';
import type { Tab } from './tab';

const APPEARANCE_TIMEOUT_MS = 4000;
const SAMPLE_INTERVAL_MS = 100;

/** Waits until the invisible inputs have stopped changing, since only then do they differ from ones that fade in. */
export async function findSignInForm(tab: Tab, signal: AbortSignal): Promise<SignInForm | null> {
  const deadline = performance.now() + APPEARANCE_TIMEOUT_MS;
  let previousLayout = '';
  for (;;) {
    const top = await tab.read((main) => main.call('sampleSignInForm'), signal);
    const children = await Promise.all(
      (top.form ? [] : tab.childFrames).map((frame) => orElse(frame.call('sampleSignInForm'), CHILD_FRAME_MS, null)),
    );
    const samples = [top, ...children].filter((sample) => sample !== null);
    const sampleWithForm = samples.find(({ form }) => form);
    const relevantSamples = sampleWithForm ? [sampleWithForm] : samples;
    const layout = relevantSamples.map((sample) => sample.layout).join('');
    const isSettled = layout === previousLayout && !relevantSamples.some(({ isAppearing }) => isAppearing);
    if (isSettled || performance.now() > deadline) return sampleWithForm?.form ?? null;
    previousLayout = layout;
    await sleep(SAMPLE_INTERVAL_MS, undefined, { signal });
  }
}

function ignoreDocumentGone(error: unknown): void {
  if (!isDocumentGone(error)) throw error;
}

/** Fills `field` with `value`, one character per input if it has several. Returns false if the form has changed. */
async function fillField(frame: Frame, form: SignInForm, field: SignInField, value: string): Promise<boolean> {
  if (field !== 'totp' || !form.codeBoxCount) return frame.call('fillSignIn', form, field, 0, value);
  for (const [index, character] of value.split('').entries()) {
    // The page may enable or replace the next box when it renders.
    if (index > 0) await frame.call('nextFrame');
    if (!(await frame.call('fillSignIn', form, field, index, character))) return false;
  }
  return true;
}

export async function submitSignIn(
  parts: Parts,
  form: SignInForm,
  values: Partial<Record<SignInField, string>>,
  signal: AbortSignal,
): Promise<void> {
  const tab = parts.tabs.active;
  const changed = new BrowserError('target_changed', 'The sign-in form changed before it could be filled.');
  const frames = [...tab.frames.values()];
  const holds = await Promise.all(frames.map((each) => orElse(each.call('isSignInForm', form), CHILD_FRAME_MS, false)));
  const frame = frames[holds.indexOf(true)];
  if (!frame) throw changed;

  await tab.mask(frame);
  beginAction(parts, tab);
  for (const field of form.fields) {
    const value = values[field];
    signal.throwIfAborted();
    if (value !== undefined && !(await fillField(frame, form, field, value).catch(ignoreDocumentGone))) throw changed;
  }

  // Many pages send a one-time code as soon as it is complete, and a second try could lock the account.
  const sentItself = (): boolean => tab.navigating || (values.totp !== undefined && tab.traffic.revision > 0);
  let submitting = false;
  const submit = async (): Promise<void> => {
    while ((await frame.call('nextFrame')).working && values.totp !== undefined && !sentItself())
      signal.throwIfAborted();
    signal.throwIfAborted();
    submitting = true;
    if (!sentItself() && !(await frame.call('submitSignIn'))) await tab.devices.chord([keyNamed('Enter')]);
  };
  await parts.changes
    .unless(() => tab.dialog !== null || ((submitting || sentItself()) && waitsForPerson(parts)), submit(), signal)
    .catch(ignoreDocumentGone);
}
