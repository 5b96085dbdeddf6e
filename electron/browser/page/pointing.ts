import type { Box, Point } from '#shared/action';
import type { ElementDescriptor } from '#shared/descriptor';
import type { ControlState } from '#shared/model/expectation';
import type { ElementFacts } from '#shared/page';
import { describeTarget } from '#shared/routine-text';
import { getControlState, getControlValue } from '../injected/dom/control-state';
import { cluesOf, describeElement } from './describe';
import { ACTIONABLE, isVisible, parentOf } from './dom';
import { collectElementFacts } from './element-facts';
import { locateElement } from './locate';
import { recall, remember, shadowRootOf } from './memory';
import { findControl } from '../injected/dom/combobox';

const TICK_MS = 2000;
const FRAME_OWNERS = 'iframe,frame,object,embed';
const PRESS_EVENTS = [
  'pointerdown',
  'mousedown',
  'pointerup',
  'mouseup',
  'click',
  'auxclick',
  'dblclick',
  'contextmenu',
];

/** Where a child frame's content lies in its parent's viewport. */
export interface Placement extends Point {
  scale: number;
}

/** An element, and the placement of its content if it may hold a frame. */
export interface Reached {
  token: number;
  inner: Placement | null;
}

export interface Examined {
  descriptor: ElementDescriptor;
  facts: ElementFacts;
  frameUrl: string;
  box: Box;
  control?: ControlState;
  controlValue?: string;
  /** Stays the same while acting on the element would mean the same. */
  identity: string;
}

/** In an open list, the option is what a click chooses, and what a routine must find again. */
function controlOf(element: Element): Element {
  return element.closest('select option') ?? findControl(element);
}

export function frameUrl(): string {
  return /^https?:$/.test(location.protocol) || origin === 'null' ? location.href : origin;
}

export function elementAt({ x, y }: Point): Element | null {
  let element = document.elementFromPoint(x, y);
  for (let inner; (inner = shadowRootOf(element)?.elementFromPoint(x, y)) && inner !== element;) element = inner;
  // The browser's hit test names an open list, not the option in it.
  if (!(element instanceof HTMLSelectElement) || !element.matches(':open')) return element;
  const isUnderPoint = (option: Element): boolean => {
    const { left, right, top, bottom } = option.getBoundingClientRect();
    return x >= left && x < right && y >= top && y < bottom;
  };
  return [...element.options].find(isUnderPoint) ?? element;
}

export function focusedElement(): Element | null {
  let element = document.activeElement;
  for (let inner; (inner = shadowRootOf(element)?.activeElement);) element = inner;
  return element ?? document.documentElement;
}

/** The element at a point, or without one, the element with focus. */
export function reach(point: Point | null): Reached | null {
  const element = point ? elementAt(point) : focusedElement();
  if (!element) return null;
  const token = remember(element);
  return { token, inner: element.matches(FRAME_OWNERS) ? placementOf(token) : null };
}

export function placementOf(token: number): Placement | null {
  const owner = recall(token);
  if (!(owner instanceof HTMLElement)) return null;
  const { x, y, width } = owner.getBoundingClientRect();
  const { paddingLeft, paddingTop } = getComputedStyle(owner);
  const scale = width / owner.offsetWidth || 1;
  return {
    x: x + (owner.clientLeft + Number.parseFloat(paddingLeft)) * scale,
    y: y + (owner.clientTop + Number.parseFloat(paddingTop)) * scale,
    scale,
  };
}

export function isShown(token: number): boolean {
  const element = recall(token);
  return element !== undefined && isVisible(element);
}

let examined: { element: Element; descriptor: ElementDescriptor; at: number } | undefined;

/** A countdown or a count in a label may move on at once. After a longer wait, as for an approval, it may not. */
function hasOnlyTicked(token: number, identity: string): boolean {
  const reached = recall(token);
  if (!reached || controlOf(reached) !== examined?.element || performance.now() - examined.at > TICK_MS) return false;
  const [before, now] = [examined.descriptor.name, cluesOf(examined.element)];
  const sameWords = before.replace(/\d+/g, '') === now.name.replace(/\d+/g, '');
  return sameWords && identityOf(examined.element, { ...now, name: before }) === identity;
}

/** A value to read is examined as it is; anything else as the control that input would reach. */
export function examine(token: number, exact: boolean): Examined | null {
  const reached = recall(token);
  if (!reached) return null;
  const element = exact ? reached : controlOf(reached);
  const descriptor = inThisFrame(describeElement(element));
  examined = { element, descriptor, at: performance.now() };
  const { x, y, width, height } = element.getBoundingClientRect();
  const facts = {
    ...collectElementFacts(reached),
    ...(element instanceof HTMLOptionElement && { name: element.label }),
  };
  return {
    descriptor,
    facts,
    frameUrl: frameUrl(),
    box: { x, y, width, height },
    control: getControlState(reached),
    controlValue: getControlValue(reached),
    identity: identityOf(element, descriptor.calendar ? cluesOf(element) : descriptor),
  };
}

/** Plain content may tick while it is looked at, so its numbers are left out. A control's never are. */
function identityOf(element: Element, { role, name, tag, nearby }: ElementDescriptor): string {
  const identity = JSON.stringify([frameUrl().split(/[?#]/)[0], role, tag, name, nearby, element.getAttribute('href')]);
  if (element.matches('body,html')) return tag;
  return element.matches(`${ACTIONABLE},option`) ? identity : identity.replace(/\d+/g, '');
}

/** The element to act on, if what is now reached is the inspected one, its label, or its equal drawn anew. */
export function confirm(point: Point | null, inspectedToken: number, identity: string): number | null {
  const { token: reachedToken } = reach(point) ?? root();
  if (identify(reachedToken) === identity || hasOnlyTicked(reachedToken, identity)) return reachedToken;
  const [reached, inspected] = [recall(reachedToken), recall(inspectedToken)];
  if (!reached || !inspected || !isWithin(reached, inspected)) return null;
  const control = controlOf(reached);
  const passesOn = control.matches('label') || !control.matches(ACTIONABLE);
  return passesOn && identify(inspectedToken) === identity ? inspectedToken : null;
}

function identify(token: number): string | null {
  const reached = recall(token);
  const element = reached && controlOf(reached);
  return element ? identityOf(element, cluesOf(element)) : null;
}

export function isWithin(element: Element | null, container: Element): boolean {
  for (let at = element; at; at = at.assignedSlot ?? parentOf(at)) {
    if (at === container || (at instanceof HTMLLabelElement && at.control === container)) return true;
  }
  return false;
}

export type Found = { token: number; point: Point } | { problem: 'missing' | 'ambiguous'; detail: string };

/** Finds an element, scrolls to it, and picks a point where input would reach it. */
export function find(descriptor: ElementDescriptor, takesInput: boolean): Found {
  const located = locateElement(descriptor);
  if ('problem' in located) return located;
  const { element } = located;
  const token = remember(element);
  if (takesInput && element.matches(':disabled'))
    return { problem: 'missing', detail: `The page has disabled ${describeTarget(descriptor)}.` };
  let point = window === top ? exposedPoint(element) : undefined;
  if (!point) {
    element.scrollIntoView({ block: 'center', inline: 'center', behavior: 'instant' });
    point = exposedPoint(element);
  }
  if (point) return { token, point };
  const { x, y } = element.getBoundingClientRect();
  return takesInput
    ? { problem: 'missing', detail: `Something covers ${describeTarget(descriptor)}.` }
    : { token, point: { x, y } };
}

function exposedPoint(element: Element): Point | undefined {
  // A styled checkbox is often hidden, and pressed through its label.
  const surfaces = [element, ...((element instanceof HTMLInputElement && element.labels) || [])];
  const points = surfaces
    .flatMap((surface) => [...surface.getClientRects()])
    .flatMap(({ left, right, top, bottom }) => {
      const [x, y] = [Math.max(left, 0), Math.max(top, 0)];
      const [width, height] = [Math.min(right, innerWidth) - x, Math.min(bottom, innerHeight) - y];
      if (width <= 0 || height <= 0) return [];
      return [0.5, 0.15, 0.85].map((share) => ({ x: x + width * share, y: y + height * share }));
    });
  return points.find((point) => {
    const hit = elementAt(point);
    // A point on a control inside the element, such as a row's Delete button, is not a point on the element.
    const control = hit && controlOf(hit);
    const nested = control !== element && control?.matches(ACTIONABLE) && !control.matches('label');
    return isWithin(hit, element) && (!nested || isWithin(element, control ?? element));
  });
}

let guard: { expected: Element | undefined; identity: string; verdict?: 'hit' | 'missed' } | undefined;

/** Until `endGuard`, a press that would reach another control is swallowed: hovering can put one under the pointer. */
export function beginGuard(token: number, identity: string): void {
  const reached = recall(token);
  guard = { expected: reached && controlOf(reached), identity };
}

export function endGuard(): boolean {
  const missed = guard?.verdict === 'missed';
  guard = undefined;
  return missed;
}

export function guardPresses(): void {
  const check = (event: Event): void => {
    const [target] = event.composedPath();
    if (!guard || !event.isTrusted || !(target instanceof Element)) return;
    if (!guard.verdict) {
      const control = controlOf(target);
      const harmless =
        control === guard.expected ||
        (control instanceof HTMLLabelElement && control.control === guard.expected) ||
        !control.matches(ACTIONABLE);
      guard.verdict = harmless || identify(remember(control)) === guard.identity ? 'hit' : 'missed';
    }
    if (guard.verdict === 'hit') return;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  for (const type of PRESS_EVENTS) addEventListener(type, check, true);
}

/** Stands for a point on no element, such as a scroll bar. */
export function root(): Reached {
  return { token: remember(document.documentElement), inner: null };
}

export function frameName(): string | undefined {
  if (window === top) return undefined;
  return /^https?:$/.test(location.protocol) ? location.origin + location.pathname : frameUrl();
}

export function inThisFrame(descriptor: ElementDescriptor): ElementDescriptor {
  return { ...descriptor, frame: frameName() };
}
