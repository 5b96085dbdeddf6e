import { nameOf } from './dom';
import { formOf } from './forms';

const MIN_BOX_COUNT = 4;
const MAX_BOX_COUNT = 8;
/** The largest ratio of width to height of a box that is sized for one character. */
const MAX_ASPECT_RATIO = 2.5;
const SIZE_TOLERANCE_PX = 3;

/** Whether the page shows anything but dashes between two inputs. Labels for screen readers do not count. */
function hasTextBetween(first: Element, second: Element): boolean {
  if (first.getRootNode() !== second.getRootNode()) return false;
  const walker = document.createTreeWalker(first.getRootNode(), NodeFilter.SHOW_TEXT);
  walker.currentNode = first;
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    if (second.compareDocumentPosition(node) & Node.DOCUMENT_POSITION_FOLLOWING) break;
    const box = /[^\s\p{Pd}]/u.test(node.textContent ?? '') && node.parentElement?.getBoundingClientRect();
    if (box && box.width > 2 && box.height > 2 && box.right + scrollX > 0) return true;
  }
  return false;
}

const getNameWithoutDigits = (input: HTMLInputElement): string => (nameOf(input) || input.name).replaceAll(/\d+/g, '');

function isNextBox(previous: HTMLInputElement, input: HTMLInputElement): boolean {
  if (formOf(previous) !== formOf(input) || previous.type !== input.type) return false;
  if (previous.maxLength === 1 && input.maxLength === 1) return true;
  const [a, b] = [previous.getBoundingClientRect(), input.getBoundingClientRect()];
  const isSameSize = Math.abs(a.width - b.width) + Math.abs(a.height - b.height) <= SIZE_TOLERANCE_PX;
  const isNarrowRow = b.width <= b.height * MAX_ASPECT_RATIO && Math.abs(a.top - b.top) < b.height / 2;
  const isSeries = getNameWithoutDigits(previous) === getNameWithoutDigits(input);
  return isSameSize && (isNarrowRow || isSeries) && !hasTextBetween(previous, input);
}

/**
 * Returns the first run of 4 to 8 consecutive, alike inputs among `fields` that each take one character of a code.
 * A `maxlength` of 2 to 4 marks a part of a date or card number; a longer one lets a box accept the pasted code.
 */
export function findCodeBoxes(fields: Element[]): HTMLInputElement[] {
  const runs: HTMLInputElement[][] = [[]];
  for (const field of fields) {
    const isCandidate =
      field instanceof HTMLInputElement &&
      /^(text|tel|number|password)$/.test(field.type) &&
      field.value.length <= 1 &&
      (field.maxLength <= 1 || field.maxLength > 4);
    const run = runs.at(-1) ?? [];
    const previous = run.at(-1);
    if (isCandidate && previous && isNextBox(previous, field)) run.push(field);
    else runs.push(isCandidate ? [field] : []);
  }
  return runs.find(({ length }) => length >= MIN_BOX_COUNT && length <= MAX_BOX_COUNT) ?? [];
}
