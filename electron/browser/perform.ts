import { setTimeout as sleep } from 'node:timers/promises';
import type { Action, Point } from '#shared/action';
import { ACTION_TRAITS } from '#shared/model/action-traits';
import { ignore } from './deadline';
import { isDocumentGone } from './frame';
import { bitOf, keyNamed } from './keys';
import { navigate, travel } from './navigation';
import { type Parts, waitsForPerson } from './parts';
import { BrowserError } from './profile-browser';
import { beginAction } from './settle';
import type { Tab } from './tab';
import { type Aimed, checkInside, reach, resolve, targetOf, toLocal } from './targets';
import { checkFocus, refuse, type } from './typing';

const DRAG_STEPS = 6;
const UNANSWERED_MS = 200;

function changed(): BrowserError {
  return new BrowserError('target_changed', 'The page changed, and the input would have reached another element.');
}

const isPress = ({ kind }: Action): boolean => ACTION_TRAITS[kind].pressesPointer;

export async function perform(parts: Parts, action: Action, aimed: Aimed | null, signal: AbortSignal): Promise<void> {
  const { tabs } = parts;
  const tab = tabs.active;
  if (action.kind === 'screenshot') return;
  if (action.kind === 'wait') return sleep(action.seconds * 1000, undefined, { signal });
  if (action.kind === 'dialog') return answerDialog(parts, tab, action.accept, action.text);
  if (tab.dialog && action.kind !== 'close_tab') refuse('A dialog is open. Accept or dismiss it first.');
  if (aimed && aimed.tab !== tab) throw changed();
  beginAction(parts, tab);

  switch (action.kind) {
    case 'navigate':
      return navigate(parts, action.url, signal);
    case 'back':
    case 'forward':
    case 'reload':
      return travel(parts, action.kind, signal);
    case 'switch_tab':
      return tabs.activate(tabs.at(action.index));
    case 'close_tab':
      return tabs.close(tab, signal);
    case 'choose_file':
    case 'capture':
    case 'read':
      return refuse(`${action.kind} is not an input.`);
    default:
      return sendInput(parts, tab, action, aimed, signal);
  }
}

async function answerDialog(parts: Parts, tab: Tab, accept: boolean, text: string | undefined): Promise<void> {
  const { dialog } = tab;
  if (!dialog) return refuse('No dialog is open.');
  // The page is stopped inside the action that opened the dialog, and goes on with that one.
  parts.tabs.forgetDialog(dialog);
  if (accept && dialog.type() === 'beforeunload') tab.expectNavigation();
  await (accept ? dialog.accept(text ?? dialog.defaultValue()) : dialog.dismiss());
}

async function sendInput(
  parts: Parts,
  tab: Tab,
  action: Action,
  aimed: Aimed | null,
  signal: AbortSignal,
): Promise<void> {
  const { devices } = tab;
  if (!aimed) {
    if (action.kind !== 'scroll') throw changed();
    const { width, height } = tab.viewport;
    return devices.wheel({ x: width / 2, y: height / 2 }, action.dx, action.dy);
  }

  const { point } = aimed.inspection;
  if (action.kind === 'scroll') return devices.wheel(point, action.dx, action.dy);
  if (action.kind === 'move' || action.kind === 'hover') return devices.move(point);

  const checked = await recheck(action, aimed, signal);
  const { frame, token } = checked.spot;
  // Once a dialog has interrupted the action, its remaining steps must not run when that is answered.
  const interrupted = new AbortController();
  const live = AbortSignal.any([signal, interrupted.signal]);
  const guarded = async (press: () => Promise<void>): Promise<void> => {
    try {
      await frame.call('beginGuard', token, aimed.identity);
      live.throwIfAborted();
      sent = true;
      await press();
    } catch (error) {
      frame.call('endGuard').catch(ignore);
      throw error;
    }
    if (await parts.changes.unless(() => tab.navigating, frame.call('endGuard'), live)) throw changed();
  };
  let sent = !isPress(action);
  let lastInputAt = Infinity;
  const last = <T>(input: Promise<T>): Promise<T> => {
    lastInputAt = performance.now();
    return input;
  };

  const steps = async (): Promise<void> => {
    switch (action.kind) {
      case 'click': {
        const modifiers = (action.modifiers ?? []).reduce(
          (bits, name) => bits | bitOf(keyNamed(name).key),
          devices.modifiers,
        );
        return guarded(() => last(devices.click(point, action.button, action.count, modifiers)));
      }
      case 'set_checked': {
        const checked = aimed.inspection.control?.checked;
        if (checked === undefined) return refuse('That is not a checkbox or a switch.');
        return checked === action.checked ? undefined : guarded(() => last(devices.click(point)));
      }
      case 'mouse_down':
        return guarded(() => last(press(tab, 'down', point)));
      case 'mouse_up':
        await glide(tab, point, point);
        return last(press(tab, 'up', point));
      case 'drag': {
        for (const stop of action.via ?? []) checkInside(tab, stop);
        if (!('element' in action.to)) checkInside(tab, action.to);
        await guarded(() => press(tab, 'down', point));
        try {
          const end = (await resolve(tab, action.to, true, live)).point;
          let from = point;
          for (const stop of [...(action.via ?? []), end]) from = await glide(tab, from, stop, live);
          return await last(press(tab, 'up', end));
        } finally {
          devices.release().catch(ignore);
        }
      }
      case 'select':
        return refuse(await last(frame.call('choose', token, action.option)));
      case 'type':
      case 'fill':
        return type(action, checked, { click: () => guarded(() => devices.click(point)), last }, live);
      case 'press': {
        const keys = action.keys.map(keyNamed);
        if (action.target) {
          await frame.call('focus', token);
          await checkFocus(checked, live);
        }
        return last(devices.chord(keys));
      }
      case 'key_down':
      case 'key_up':
        return last(devices.key(action.kind === 'key_down' ? 'down' : 'up', keyNamed(action.key)));
      default:
        throw changed();
    }
  };

  // Only the last input may be left unanswered: a request held in the background must not cut an action short.
  const stalled = (): boolean =>
    tab.dialog !== null || (waitsForPerson(parts) && performance.now() - lastInputAt > UNANSWERED_MS);
  try {
    await parts.changes.unless(() => stalled() || tab.page.isClosed(), steps(), signal);
  } catch (error) {
    // The input's own effect may be that its document goes away.
    if (!isDocumentGone(error)) throw error;
    if (!sent) throw changed();
  } finally {
    interrupted.abort('ended');
  }
}

/** Looks again at what the input would reach. An element drawn anew that means the same is the same. */
async function recheck(action: Action, aimed: Aimed, signal: AbortSignal): Promise<Aimed> {
  const { tab, inspection, identity } = aimed;
  const point = targetOf(action) === 'focus' ? null : inspection.point;
  const spot = aimed.spot.frame.id === tab.id ? aimed.spot : await reach(tab, point, signal);
  if (spot.frame !== aimed.spot.frame) throw changed();
  const [token, pickerOpen] = await Promise.all([
    spot.frame.call('confirm', point && toLocal(point, spot.placement), aimed.spot.token, identity),
    isPress(action) && spot.frame.call('hasOpenPicker'),
  ]).catch((error: unknown) => {
    throw isDocumentGone(error) ? changed() : error;
  });
  if (pickerOpen) {
    refuse('A picker is open that is not part of the page. Press Escape, then type the value into its field.');
  }
  if (token === null) throw changed();
  signal.throwIfAborted();
  return { ...aimed, spot: { ...spot, token } };
}

async function press({ devices }: Tab, phase: 'down' | 'up', point: Point): Promise<void> {
  await Promise.all([devices.move(point), devices.button(phase, point, 'left', 1)]);
}

/** Pages start a drag only after several moves, and accept a drop only where one has hovered. */
async function glide(tab: Tab, from: Point, to: Point, signal?: AbortSignal): Promise<Point> {
  for (let step = 1; step <= DRAG_STEPS; step++) {
    signal?.throwIfAborted();
    const share = step / DRAG_STEPS;
    await tab.devices.move({ x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share });
  }
  return to;
}
