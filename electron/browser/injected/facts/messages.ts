import type { PageMessage } from '#shared/page';
import { nameOf, textOf } from '../../page/dom';
import { isShown } from '../../page/field-facts';

const MAX_CANDIDATES = 150;
const MAX_MESSAGES = 20;
const MAX_MESSAGE_LENGTH = 600;
/** A message's markup may be on a wrapper this many levels above its text. */
const WRAPPER_DEPTH = 2;
const LIVE_REGIONS = '[role=alert],[role=alertdialog],[role=status],[aria-live],output';
const NAME_PARTS = 'error danger invalid fail success alert toast snack notice notification flash message'.split(' ');
const CANDIDATES = `${LIVE_REGIONS},${NAME_PARTS.map((part) => `[class*=${part} i]`).join()},[id*=error i],[class*=red-],[style*=color],font[color]`;
const CONTROLS = 'a,button,input,select,textarea,option,[role=button],[role=menuitem],[contenteditable]';
const ERROR_NAME = /error|danger|invalid|fail|critical|negative/i;
const SUCCESS_NAME = /success|positive|updated/i;
const INFORMATIVE_NAME = /warn|info/i;

function getMarkupNames(element: Element): string {
  const attributes = [...element.attributes].filter(({ name }) =>
    /^(class|id|data-(type|variant|severity|level))$/.test(name),
  );
  return attributes.map(({ value }) => value).join(' ');
}

function getColorTone(element: Element): PageMessage['tone'] | undefined {
  const { color, backgroundColor } = getComputedStyle(element);
  for (const value of [backgroundColor, color]) {
    const [red = 0, green = 0, blue = 0, alpha = 1] = value.startsWith('rgb')
      ? (value.match(/[\d.]+/g) ?? []).map(Number)
      : [];
    if (alpha === 0) continue;
    if (red - green > 15 && red - blue > 15 && Math.abs(green - blue) < (red - green) / 2.5) return 'error';
    if (green - red > 12 && green - blue > 8) return 'success';
  }
  return undefined;
}

function getTone(element: Element): PageMessage['tone'] {
  const text = element.textContent.trim();
  const related = [element, ...[...element.querySelectorAll('[class]')].slice(0, 5)];
  for (
    let wrapper = element.parentElement, depth = 0;
    wrapper && depth < WRAPPER_DEPTH;
    wrapper = wrapper.parentElement, depth++
  )
    if (wrapper.textContent.trim().length <= text.length + 20) related.push(wrapper);
  const names = related
    .filter((each) => !each.matches(CONTROLS))
    .map(getMarkupNames)
    .join(' ');
  // An element that shows both kinds of result keeps its id, such as `error`, and changes its colour or class.
  if (SUCCESS_NAME.test(names) && !/\b(has-|is-|alert-)?(error|danger)\b/i.test(element.className)) return 'success';
  const colorTone = getColorTone(element);
  if (ERROR_NAME.test(names)) return colorTone === 'success' ? 'success' : 'error';
  if (INFORMATIVE_NAME.test(names)) return 'neutral';
  return colorTone ?? (element.matches('[role=alert],[role=alertdialog]') ? 'alert' : 'neutral');
}

/** A status in a row of data, a red button or a form that contains an invalid field is no message. */
function isMessage(element: Element): boolean {
  if (element.textContent.length > 5 * MAX_MESSAGE_LENGTH || !/\p{L}/u.test(element.textContent)) return false;
  if (element.matches(LIVE_REGIONS)) return isShown(element);
  const isInDataRow =
    element.closest('td,[role=gridcell],[role=row]') &&
    !element.closest('tr')?.querySelector('input:not([type=checkbox],[type=hidden])');
  return (
    !isInDataRow &&
    !element.closest(`${CONTROLS},nav,article,pre,code`) &&
    !element.querySelector('input,select,textarea') &&
    isShown(element)
  );
}

export function collectMessages(query: (selector: string) => Element[]): PageMessage[] {
  const elements = query(CANDIDATES)
    .values()
    .filter((element) => !element.closest('tbody tr:nth-child(n+30)'))
    .take(MAX_CANDIDATES)
    .filter(isMessage)
    .toArray();
  const messages = elements
    .filter(
      (element) =>
        element.matches(LIVE_REGIONS) || !elements.some((other) => other !== element && element.contains(other)),
    )
    .map((element) => ({ text: textOf(element, MAX_MESSAGE_LENGTH), tone: getTone(element) }));
  // A form that was saved and cleared may mark its empty required fields as invalid.
  const invalidFields = query('[aria-invalid=true]')
    .filter((field) => 'value' in field && field.value !== '' && isShown(field))
    .map((field): PageMessage => ({ text: `The field "${nameOf(field)}" is marked as invalid.`, tone: 'error' }));
  return [...messages, ...invalidFields]
    .filter(({ text }) => text !== '')
    .toSorted((a, b) => Number(a.tone === 'neutral') - Number(b.tone === 'neutral'))
    .slice(0, MAX_MESSAGES);
}
