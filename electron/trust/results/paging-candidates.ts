import type { ControlCandidate } from '#shared/model/collection';
import { hasWriteVerb } from '../request-words';
import { says } from '../words';

const MIN_PAGE_SIZE = 10;
/** With more buttons than this, the row below a table is a toolbar. */
const MAX_BUTTON_COUNT = 2;
const OTHER_PURPOSES = [
  'remove',
  'pay',
  'buy',
  'send',
  'sendOrSubmit',
  'save',
  'confirm',
  'cancel',
  'search',
  'settings',
] as const;
const NO_CURSOR_NAME = /per|size|limit|rows|sort|order|token$|nonce|year|month|date|^(id|_)$/i;

/** Whether `rowCount` is a usual size of one page, so that the end of the rows is no evidence of the table's end. */
export function isPageSize(rowCount: number): boolean {
  return (
    rowCount >= MIN_PAGE_SIZE && (rowCount % 5 === 0 || rowCount % 12 === 0 || Number.isInteger(Math.log2(rowCount)))
  );
}

/** A label may count the rows that are left. */
export const getLabelKey = ({ label }: ControlCandidate): string => label.replace(/\d[\d.,]*/g, '#');

function hasNoOtherPurpose({ label }: ControlCandidate): boolean {
  return (
    !hasWriteVerb(label) &&
    !/download|export|print|import|refresh|reload|reset|\b(new|top|csv|pdf)\b/i.test(label) &&
    !OTHER_PURPOSES.some((concept) => says(concept, label))
  );
}

/** Whether a link changes only an offset or a cursor of `pageUrl`. A filter's value is a word or a flag. */
function advancesCursor({ url }: ControlCandidate, pageUrl: string): boolean {
  const current = URL.parse(pageUrl)?.searchParams;
  const changed = [...(URL.parse(url ?? '')?.searchParams ?? [])].filter(
    ([name, value]) => current?.get(name) !== value,
  );
  const isCursor = ([name, value]: [string, string]): boolean =>
    (!NO_CURSOR_NAME.test(name) || /page|next/i.test(name.replace(/per.?page|page.?size/i, ''))) &&
    !/^([01]?|[a-z_-]+)$/.test(value);
  return changed.length === 1 && changed.every(isCursor);
}

/** Returns the one link that continues the list by its URL. */
export function findCursorLink(candidates: ControlCandidate[], pageUrl: string): ControlCandidate | undefined {
  const [link, other] = candidates.filter((each) => advancesCursor(each, pageUrl) && hasNoOtherPurpose(each));
  return other ? undefined : link;
}

/** Returns the buttons that are worth pressing to see whether they add rows. */
export function listProbeButtons(candidates: ControlCandidate[], pageUrl: string): ControlCandidate[] {
  const removeFragment = (url: string): string => url.replace(/#$/, '');
  const buttons = candidates.filter(
    ({ url }) => !url?.startsWith('http') || removeFragment(url) === removeFragment(pageUrl),
  );
  return buttons.length > MAX_BUTTON_COUNT ? [] : buttons.filter(hasNoOtherPurpose);
}
