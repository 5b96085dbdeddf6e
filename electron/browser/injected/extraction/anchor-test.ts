import type { ElementDescriptor } from '#shared/descriptor';
import { withTextFilter } from '../../page/dom';
import { periodOf } from '../../page/routine/wording';

/** Their text names what stands beside it, so a number in it is part of the name. */
const NAMING_ELEMENTS = 'dt,th,label,legend,caption,[role=columnheader],[role=rowheader]';

const changeDigits = (text: string): string =>
  text.replace(/(?<![\p{L}\d])\d+(?![\p{L}\d])/gu, (digits) =>
    digits.replace(/[1-9]/g, (digit) => String((Number(digit) % 9) + 1)),
  );

/**
 * Runs `find` on the page as it would be with other data: every number reads as another, except in labels, periods and
 * the name of the descriptor's own row. The document is not modified.
 */
export function runWithChangedData<Result>(
  { nearby, beside = [], section }: ElementDescriptor,
  find: () => Result,
): Result {
  const keys = [nearby, section, ...beside].filter((key) => key !== undefined);
  return withTextFilter((node) => {
    const text = node.data.trim();
    const isName =
      !/\d/.test(text) ||
      keys.some((key) => key === text || (/\p{L}/u.test(text) && (key.includes(text) || text.includes(key))));
    return isName || periodOf(text) || node.parentElement?.closest(NAMING_ELEMENTS)
      ? node.data
      : changeDigits(node.data);
  }, find);
}
