import type { RegionFacts } from '#shared/page';
import { normalise, parentOf, textOf } from './dom';
import { BUTTONS } from './forms';

const MAX_REGION_TEXT = 1500;
const MAX_REGION_ELEMENTS = 500;
const MAX_LABELS = 20;
const LONGEST_POINT_LIST = 8;
const MIN_LIST_LENGTH = 3;

export const DIALOGS = 'dialog[open],[role=dialog],[role=alertdialog],[aria-modal=true],.modal';
const LANDMARKS = 'nav,aside,[role=navigation],[role=complementary],[role=banner],[role=contentinfo]';
const EDGE_NAME =
  /(^|\s)((site|page|main|global|app)[-_]?)?(footer|side-?bar|navbar|top-?bar)(\s|$)|(site|global|app)[-_]?header/i;
const SILENT = 'script,style,noscript,template,select,textarea,svg,blockquote,q,pre,code,[contenteditable]';
const COLLECTIONS = 'table,ul,ol,dl,[role=grid],[role=table],[role=list],[role=feed],[role=log]';
const METADATA = 'time,address,[rel=author],[itemprop=author]';
/** A label and its value at the start of a line, as in "From: Dana". */
const LABELLED_VALUE = /^[\p{L} ]{1,20}[:：]\s*\S/u;
const USER_CONTENT =
  'article,td,li,blockquote,[contenteditable],[role=article],[role=row],[role=listitem],[role=feed],[role=log]';
const BUTTON_LIKE = `${BUTTONS},a[class*=btn],a[class*=button]`;

/** Header, navigation, sidebar or footer: the parts that every page of a site repeats. */
export function isEdge(element: Element): boolean {
  if (element.matches(LANDMARKS)) return true;
  const named =
    element.matches('header,footer') ||
    EDGE_NAME.test(`${element.getAttribute('id')} ${element.getAttribute('class')}`);
  if (!named || element === document.body || element === document.documentElement) return false;
  return (
    !element.parentElement?.closest(`main,[role=main],article,section,form,${DIALOGS}`) &&
    !element.querySelector('main')
  );
}

export function isAtEdge(element: Element): boolean {
  for (let node: Element | null = element; node; node = parentOf(node)) if (isEdge(node)) return true;
  return false;
}

/** How many records a table or list holds. A short list of points counts as one, and mere layout as none. */
function recordsIn(collection: Element): number {
  const table = collection instanceof HTMLTableElement;
  const count = table ? collection.rows.length : collection.childElementCount;
  if (count < (table && !collection.querySelector('th') ? 4 : 2)) return 0;
  if (count < 30 && collection.querySelector('h1,input[type=password]')) return 0;
  if (table || count > LONGEST_POINT_LIST) return count;
  return count < 4 && collection.querySelector(BUTTONS) ? 0 : 1;
}

/** Many look-alike siblings are a list, whatever their tags. */
function cardsIn(element: Element): number {
  const { childElementCount, lastElementChild: last } = element;
  const kind = last?.getAttribute('class');
  if (childElementCount < 3 || !last || !kind || last.childElementCount < 2) return 0;
  const before = last.previousElementSibling;
  const alike = [before, before?.previousElementSibling].every((card) => card?.getAttribute('class') === kind);
  return alike && !/\b(row|form|field|section|container)/.test(kind) && !last.querySelector('input')
    ? childElementCount
    : 0;
}

function isRepeated(element: Element): boolean {
  const className = element.getAttribute('class');
  const siblings = [...(element.parentElement?.children ?? [])];
  const isAlike = (sibling: Element): boolean => sibling.getAttribute('class') === className;
  return className !== null && !element.matches(BUTTON_LIKE) && siblings.filter(isAlike).length >= MIN_LIST_LENGTH;
}

function isInCard(element: Element): boolean {
  const parent = element.parentElement;
  return parent !== null && ((cardsIn(parent) > 0 && isRepeated(element)) || isInCard(parent));
}

/** Whether an element that is marked or named as an alert is the site's own, and not a record or a part of one. */
export function isSiteAlert(alert: Element): boolean {
  if (alert.closest(USER_CONTENT)) return false;
  if (alert.matches('[role=alert],[aria-live=assertive]')) return true;
  // A class name also matches a list of alerts, its entries, and the page that holds it.
  const isList = [...alert.children].some(isRepeated) || alert.querySelector('main,table,article,time') !== null;
  return !isList && !isRepeated(alert) && !isInCard(alert);
}

/** A heading that is wholly a link to another page is an entry in a list, or the site's name. */
function isLinkHeading(heading: Element): boolean {
  const link = heading.closest('a[href]') ?? heading.querySelector('a[href]');
  if (!link || /^#[\w-]/.test(link.getAttribute('href') ?? '')) return false;
  return link.contains(heading) || textOf(link) === textOf(heading);
}

function buttonLabel(button: Element): string {
  const value = button instanceof HTMLInputElement ? button.value || button.alt : '';
  return (value || textOf(button, 80) || (button.getAttribute('aria-label') ?? '')).slice(0, 80);
}

/** Reads the start of a region at a bounded cost. Its fields are found apart, since they may stand anywhere in it. */
export function readRegion(root: Element, leaveOut: (element: Element) => boolean): RegionFacts {
  const region: RegionFacts = { headings: [], text: '', buttons: [], fields: [], records: 0, article: false };
  let budget = MAX_REGION_ELEMENTS;
  let linkCount = 0;
  let labelledValueCount = 0;

  const visit = (parent: Element): void => {
    const cards = cardsIn(parent);
    const cardKind = cards > 0 ? parent.lastElementChild?.getAttribute('class') : undefined;
    region.records += cards;
    const nodes =
      parent instanceof HTMLSlotElement
        ? parent.assignedNodes({ flatten: true })
        : (parent.shadowRoot ?? parent).childNodes;
    for (const node of nodes) {
      if (budget <= 0 || region.text.length > MAX_REGION_TEXT) return;
      if (node instanceof Text) region.text += node.data.slice(0, 4 * MAX_REGION_TEXT).replace(/\s+/g, ' ');
      if (!(node instanceof Element)) continue;
      budget--;
      if (node.getAttribute('class') !== cardKind) enter(node);
    }
  };

  const enter = (element: Element): void => {
    const rendered =
      element.checkVisibility({ visibilityProperty: true }) || getComputedStyle(element).display === 'contents';
    if (!rendered || element.matches(SILENT) || leaveOut(element)) return;
    const records = element.matches(COLLECTIONS) ? recordsIn(element) : 0;
    region.records += records;
    if (records > 0) return;
    if (element.matches(BUTTON_LIKE)) {
      if (region.buttons.length < MAX_LABELS) region.buttons.push(buttonLabel(element));
      return;
    }
    const isHeading = element.matches('h1,h2,h3,h4,legend,[role=heading],.modal-title') && !isLinkHeading(element);
    // Where a site has no landmarks, the links before its first heading are its navigation.
    if (isHeading && region.headings.length === 0) linkCount = 0;
    if (isHeading && region.headings.length < MAX_LABELS) region.headings.push(textOf(element, 150));
    if (element.matches('a[href]')) linkCount++;
    if (element.matches(METADATA) && region.headings.length > 0) region.hasMetadata = true;
    if (element.matches('canvas,iframe')) region.hasEmbed = true;
    if (element.matches('article,[role=article]')) region.article = true;
    const gap = element.matches('a,b,em,i,span,strong') ? '' : ' ';
    region.text += gap;
    const start = region.text.length;
    const countBefore = labelledValueCount;
    visit(element);
    const isInnermostLine =
      gap !== '' && !isHeading && region.headings.length > 0 && labelledValueCount === countBefore;
    const line = isInnermostLine ? region.text.slice(start, start + 120).trim() : '';
    // An email address names a sender or recipient, which is metadata by itself.
    if (LABELLED_VALUE.test(line)) labelledValueCount += /^[^.]*@/.test(line) ? 2 : 1;
    region.text += gap;
  };

  visit(root);
  return {
    ...region,
    linkCount,
    hasMetadata: region.hasMetadata === true || labelledValueCount >= 2,
    headings: region.headings.filter(Boolean),
    text: normalise(region.text).slice(0, MAX_REGION_TEXT),
  };
}
