import { closestDeep, isVisible, namingElements, parentOf, queryDeep } from './dom';
import { isShown, TEXT_FIELDS } from './field-facts';
import { BUTTONS, formOf } from './forms';

/** The smallest width and height, in CSS pixels, of a field that can show a character. */
const MIN_FIELD_SIZE = 10;
const MIN_OPACITY = 0.1;
/** Horizontal positions of the hit tests, as fractions of the field's width. */
const HIT_TEST_FRACTIONS = [0.5, 0.2, 0.8];

/** `transparent` passes every test except that of opacity, so it may yet fade in. */
export type FieldVisibility = 'visible' | 'transparent' | 'concealed';

export function getAncestorsAndSelf(element: Element): Element[] {
  const parent = element.assignedSlot ?? parentOf(element);
  return [element, ...(parent ? getAncestorsAndSelf(parent) : [])];
}

const isTransparentColor = (color: string): boolean => /^rgba\(.*, 0\)$|\/ 0\)$/.test(color);

export function getEffectiveOpacity(field: Element): number {
  return getAncestorsAndSelf(field).reduce((product, element) => {
    const { opacity, filter } = getComputedStyle(element);
    return product * Number(opacity) * Number(/opacity\(([\d.]+)\)/.exec(filter)?.[1] ?? 1);
  }, 1);
}

function isTransparent(field: Element): boolean {
  const { color, backgroundColor, borderBottomWidth, borderBottomColor } = getComputedStyle(field);
  const hasBorder = Number.parseFloat(borderBottomWidth) > 0 && !isTransparentColor(borderBottomColor);
  const paintsNothing = isTransparentColor(color) && isTransparentColor(backgroundColor) && !hasBorder;
  return paintsNothing || getEffectiveOpacity(field) < MIN_OPACITY;
}

/** Whether scrolling can bring enough of the field's box into view, given the ancestors that clip their overflow. */
function hasReachableArea(field: Element): boolean {
  let { left, right, top, bottom } = field.getBoundingClientRect();
  const hasArea = (): boolean => right - left >= MIN_FIELD_SIZE && bottom - top >= MIN_FIELD_SIZE;
  let { position } = getComputedStyle(field);
  for (const ancestor of getAncestorsAndSelf(field).slice(1)) {
    if (!hasArea() || ancestor === document.body || ancestor === document.documentElement) break;
    const style = getComputedStyle(ancestor);
    // A positioned box is clipped only by its containing block and that block's ancestors.
    const isSkipped = position === 'fixed' || (position === 'absolute' && style.position === 'static');
    if ((isSkipped && style.transform === 'none') || style.display === 'contents') continue;
    position = style.position;
    const box = ancestor.getBoundingClientRect();
    if (style.overflowX !== 'visible') [left, right] = [Math.max(left, box.left), Math.min(right, box.right)];
    if (/auto|scroll/.test(style.overflowY)) [top, bottom] = [box.top, Math.min(box.bottom, box.top + bottom - top)];
    else if (style.overflowY !== 'visible') [top, bottom] = [Math.max(top, box.top), Math.min(bottom, box.bottom)];
  }
  return hasArea() && (position !== 'fixed' || (top < innerHeight && bottom > 0 && left < innerWidth));
}

/** A field that is positioned far outside the viewport extends the scroll range, but not the box of its form. */
function isDisplacedFromForm(field: Element): boolean {
  const { left, top } = field.getBoundingClientRect();
  const form = (formOf(field) ?? document.body).getBoundingClientRect();
  return left >= Math.max(innerWidth, form.right) || top > Math.max(0, form.bottom) + innerHeight;
}

/** A modal dialog hides the whole page from assistive technology, so a container with its own button does not count. */
function isMarkedHidden(field: Element): boolean {
  const container = closestDeep(field, '[aria-hidden=true],[inert]');
  return container !== null && !queryDeep(BUTTONS, container).some(isVisible);
}

/** A banner, backdrop or dialog that lies over the page as a whole. */
function isInOverlay(element: Element, fieldAncestors: Element[]): boolean {
  return getAncestorsAndSelf(element).some((layer) => {
    if (fieldAncestors.includes(layer)) return false;
    const { position } = getComputedStyle(layer);
    const { width, height } = layer.getBoundingClientRect();
    const isBackdrop = width * height >= (innerWidth * innerHeight) / 2 && !layer.querySelector(TEXT_FIELDS);
    return position === 'fixed' || position === 'sticky' || (position === 'absolute' && isBackdrop);
  });
}

/** Whether `element`, which is stacked above `field`, hides it. A floating label does not. */
function occludesField(element: Element, field: Element): boolean {
  const fieldAncestors = getAncestorsAndSelf(field);
  if (fieldAncestors.includes(element) || element.matches(TEXT_FIELDS)) return !isInOverlay(element, fieldAncestors);
  if (namingElements(field).some((label) => label.contains(element))) return false;
  const isCaption = element.textContent.trim() !== '' && isTransparentColor(getComputedStyle(element).backgroundColor);
  return !isCaption && !isInOverlay(element, fieldAncestors);
}

/** Hit testing also reflects `clip` and `clip-path`. It cannot fail outside the viewport or behind a modal dialog. */
function passesHitTest(field: Element): boolean {
  const root = field.getRootNode() as Document | ShadowRoot;
  const { left, top, width, height } = field.getBoundingClientRect();
  const isPageDisabled =
    getComputedStyle(document.body).pointerEvents === 'none' ||
    closestDeep(field, '[inert]') !== null ||
    (document.querySelector(':modal') !== null && !closestDeep(field, ':modal'));
  if (isPageDisabled) return true;
  const y = top + height / 2;
  const isScrolledOut = getAncestorsAndSelf(field).some((ancestor) => {
    if (ancestor === field || !/auto|scroll/.test(getComputedStyle(ancestor).overflowY)) return false;
    const box = ancestor.getBoundingClientRect();
    return y < box.top || y >= box.bottom;
  });
  if (isScrolledOut || y < 0 || y >= innerHeight) return true;
  return HIT_TEST_FRACTIONS.some((fraction) => {
    const stack = root.elementsFromPoint(left + width * fraction, y);
    const index = stack.indexOf(field);
    return index >= 0 && !stack.slice(0, index).some((element) => occludesField(element, field));
  });
}

/** Whether a person could see and reach `field`. Does not scroll, so coverage is tested only inside the viewport. */
export function getFieldVisibility(field: Element): FieldVisibility {
  const isReachable =
    isShown(field) &&
    hasReachableArea(field) &&
    !isDisplacedFromForm(field) &&
    !isMarkedHidden(field) &&
    passesHitTest(field);
  if (!isReachable) return 'concealed';
  return isTransparent(field) ? 'transparent' : 'visible';
}

/** As `getFieldVisibility`, with `field` scrolled into view for the hit test. The scroll offsets are restored. */
export function getFieldVisibilityAfterScroll(field: Element): FieldVisibility {
  if (getFieldVisibility(field) === 'concealed') return 'concealed';
  const offsets = getAncestorsAndSelf(field).map((element) => ({
    element,
    top: element.scrollTop,
    left: element.scrollLeft,
  }));
  field.scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' });
  const visibility = getFieldVisibility(field);
  for (const { element, top, left } of offsets) element.scrollTo({ top, left, behavior: 'instant' });
  return visibility;
}
