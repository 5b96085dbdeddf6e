import { setTimeout as sleep } from 'node:timers/promises';
import { vi } from 'vitest';
import { keyNamed, MODIFIER_BITS } from '../../../electron/browser/keys';

const ELEMENT_TIMEOUT_MS = 60_000;
const SCROLL_PIXELS = 300;

/** Runs in the page. Returns the center of the element's first line box, relative to its bounding box. */
function findClickOffset(element) {
  const bounds = element.getBoundingClientRect();
  const { x, y, width, height } = [...element.getClientRects()].find((box) => box.width > 0) ?? bounds;
  return { x: x + width / 2 - bounds.x, y: y + height / 2 - bounds.y };
}

/** Returns the viewport coordinates of the first visible match of `selector`, once it is in view and stationary. */
export async function locatePoint(page, selector, frameSelector?): Promise<[number, number]> {
  const locator = (frameSelector ? page.frameLocator(frameSelector) : page)
    .locator(selector)
    .filter({ visible: true })
    .first();
  const options = { timeout: ELEMENT_TIMEOUT_MS };
  // The retry covers an element that the page replaces between two of these calls.
  return vi.waitFor(
    async () => {
      await locator.scrollIntoViewIfNeeded(options);
      const offset = await locator.evaluate(findClickOffset, undefined, options);
      const { x, y } = await locator.boundingBox(options);
      if (x + offset.x < 0 || y + offset.y < 0) throw new Error(`${selector} is outside the viewport.`);
      return [Math.round(x + offset.x), Math.round(y + offset.y)];
    },
    { timeout: ELEMENT_TIMEOUT_MS + 1000 },
  );
}

/** Converts a `clickOn`, `doubleClickOn` or `hoverOn` step to a model call. Returns any other step unchanged. */
export async function resolveStep(page, step) {
  const selector = step.clickOn ?? step.doubleClickOn ?? step.hoverOn;
  if (!selector) return step;
  const [x, y] = await locatePoint(page, selector, step.frame);
  if (step.clickOn) return { click: [x, y] };
  return { call: step.hoverOn ? 'move' : 'double_click', arguments: { x, y } };
}

/** Performs a model call as an operator would: through `live.input`. */
export async function sendAsOperatorInput(api, profileId, call) {
  const sendInput = (input) => api.call('live.input', { profile_id: profileId, input });
  async function sendClicks({ x, y }, clickCount, button = 'left') {
    await sendInput({ kind: 'mouse', phase: 'move', x, y });
    for (let count = 1; count <= clickCount; count++)
      for (const phase of ['down', 'up']) await sendInput({ kind: 'mouse', phase, x, y, button, count });
  }
  async function sendChord(names) {
    const modifiers = names.reduce((bits, name) => bits | (MODIFIER_BITS[name] ?? 0), 0);
    const { key, code } = keyNamed(names.at(-1));
    for (const phase of ['down', 'up']) await sendInput({ kind: 'key', phase, key, code, modifiers });
  }
  async function sendText(text) {
    for (const character of text) await sendChord([character === '\n' ? 'Enter' : character]);
  }
  async function answerDialog({ accept, text }) {
    const findDialog = async () =>
      (await api.call('questions.list', { only_live: true })).find(({ kind }) => kind === 'dialog');
    const { id } = await vi.waitUntil(findDialog, { timeout: ELEMENT_TIMEOUT_MS });
    await api.call('questions.answer', { id, choice: accept ? 'accept' : 'dismiss', text });
  }

  if (call.click) return sendClicks({ x: call.click[0], y: call.click[1] }, 1);
  if (call.type) return sendText(call.type);
  if (call.keys) return sendChord(call.keys);
  if (call.navigate) return sendInput({ kind: 'navigate', url: call.navigate });
  if (call.dialog) return answerDialog(call.dialog);
  const parameters = call.arguments ?? {};
  switch (call.call) {
    case 'move':
      return sendClicks(parameters, 0);
    case 'double_click':
      return sendClicks(parameters, 2);
    case 'right_click':
      return sendClicks(parameters, 1, 'right');
    case 'scroll': {
      const { x, y, direction, magnitude_in_pixels: pixels = SCROLL_PIXELS } = parameters;
      const [dx, dy] = { up: [0, -pixels], down: [0, pixels], left: [-pixels, 0], right: [pixels, 0] }[direction];
      return sendInput({ kind: 'wheel', x, y, dx, dy });
    }
    case 'wait':
      return sleep((parameters.seconds ?? 1) * 1000);
    case 'go_back':
      return sendInput({ kind: 'back' });
    case 'reload':
      return sendInput({ kind: 'reload' });
    default:
      throw new Error(`The step ${JSON.stringify(call)} has no equivalent in live.input.`);
  }
}
