import type { FrameFacts, PageStructure } from '#shared/page';
import { collectMessages } from '../injected/facts/messages';
import { parentOf, textOf } from './dom';
import { holdsPassword, isShown, TEXT_FIELDS } from './field-facts';
import { describeShownFields } from './form-facts';
import { DIALOGS, isAtEdge, isEdge, isSiteAlert, readRegion } from './regions';

export const MAX_TEXT_LENGTH = 200_000;
const MAX_FIELD_VALUES = 300;
const MAX_FIELDS = 40;
const MAX_NOTICES = 8;

const TELLING_FIELDS = '[type=password],[autocomplete*=cc-],[autocomplete*=one-time-code]';
const ALERTS = '[role=alert],[aria-live=assertive],[class*=alert i],[class*=banner i],.notice,.warning,.flash,.callout';
const WIDGETS =
  'iframe,img[src*=captcha i],img[alt*=captcha i],.g-recaptcha,.h-captcha,.cf-turnstile,.frc-captcha,.smart-captcha,' +
  '.geetest_holder,.geetest_box,.nc_wrapper,.yidun,#px-captcha,#challenge-form,#challenge-stage,awswaf-captcha,altcha-widget';
const CHALLENGE_FRAME =
  /\/recaptcha\/(api2|enterprise)\/|hcaptcha\.com|challenges\.cloudflare\.com|arkoselabs\.com|funcaptcha|captcha-delivery\.com|\/captcha\b/;
const WIDGET_ANSWER = '[name=g-recaptcha-response],[name=h-captcha-response],[name=cf-turnstile-response]';

type Query = (selector: string) => Element[];

function shadowRootsIn(root: Document | ShadowRoot): ShadowRoot[] {
  const roots: ShadowRoot[] = [];
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT);
  while (walker.nextNode()) {
    const { shadowRoot } = walker.currentNode as Element;
    if (shadowRoot) roots.push(shadowRoot, ...shadowRootsIn(shadowRoot));
  }
  return roots;
}

/** Every place where a shown element is wanted looks at a bounded number of candidates. */
function firstShown(elements: Element[], count: number): Element[] {
  return elements
    .values()
    .take(20 * count)
    .filter(isShown)
    .take(count)
    .toArray();
}

function isInside(element: Element, container: Element): boolean {
  for (let node: Element | null = element; node; node = parentOf(node)) if (node === container) return true;
  return false;
}

function isOnScreen(element: Element): boolean {
  const { top, bottom, left, right } = element.getBoundingClientRect();
  return (
    top < innerHeight &&
    bottom > 0 &&
    left < innerWidth &&
    right > 0 &&
    element.checkVisibility({ opacityProperty: true })
  );
}

/** A small fixed box over the middle of the window is a dialog, whether or not it says so. */
function unmarkedDialog(): Element | null {
  for (
    let box = document.elementFromPoint(innerWidth / 2, innerHeight / 2);
    box && box !== document.body;
    box = box.parentElement
  ) {
    if (box.getElementsByTagName('*').length > 120) return null;
    if (getComputedStyle(box).position === 'fixed')
      return box.matches('main') || box.querySelector('main,nav') ? null : box;
  }
  return null;
}

function openDialogs(query: Query): Element[] {
  const marked = firstShown(query(DIALOGS), MAX_NOTICES).filter(isOnScreen);
  const innermost = marked.filter((dialog) => !marked.some((other) => other !== dialog && dialog.contains(other)));
  const unmarked = innermost.length === 0 ? unmarkedDialog() : null;
  return unmarked ? [unmarked] : innermost;
}

function shownChallenge(query: Query): string | null {
  const answers = query(WIDGET_ANSWER);
  if (answers.length > 0 && answers.every((answer) => 'value' in answer && answer.value)) return null;
  const widget = query(WIDGETS).find((element) => {
    const source = element.getAttribute('src') ?? '';
    if (element.localName === 'iframe' && !CHALLENGE_FRAME.test(source)) return false;
    // The invisible kinds show only a badge, or are bound to an ordinary button.
    if (source.includes('size=invisible') || element.matches('button,input,[data-size=invisible]')) return false;
    if (element.localName === 'img' && !element.closest('form')?.querySelector(TEXT_FIELDS)) return false;
    return isShown(element) && isOnScreen(element) && !isAtEdge(element);
  });
  if (!widget) return null;
  return URL.parse(widget.getAttribute('src') ?? '')?.hostname || widget.classList[0] || widget.id || widget.localName;
}

function collectStructure(body: Element, query: Query, fields: Element[]): PageStructure {
  const dialogs = openDialogs(query).map((element) => ({ element, region: readRegion(element, () => false) }));
  const root = firstShown(query('main,[role=main]'), 1)[0] ?? body;
  const main = readRegion(root, (element) => isEdge(element) || dialogs.some((dialog) => dialog.element === element));
  // Many layouts put the page's own heading in the header, above the content.
  if (!root.querySelector('h1') || root === body) {
    const [heading] = firstShown(query('header h1'), 1);
    if (heading && isAtEdge(heading) && !heading.querySelector('a') && !heading.closest('a'))
      main.headings.unshift(textOf(heading, 150));
  }

  const edgeFields: PageStructure['edgeFields'] = [];
  const telling = fields.filter((field) => field.matches(TELLING_FIELDS));
  const shownFields = new Set([...firstShown(fields, MAX_FIELDS), ...firstShown(telling, MAX_FIELDS)]);
  for (const [field, facts] of describeShownFields([...shownFields], fields)) {
    const dialog = dialogs.find(({ element }) => isInside(field, element));
    (dialog?.region.fields ?? (isAtEdge(field) ? edgeFields : main.fields)).push(facts);
  }
  const alerts = firstShown(query(ALERTS), MAX_NOTICES).filter(isSiteAlert);
  return {
    main,
    dialogs: dialogs.map(({ region }) => region),
    edgeFields,
    alerts: alerts.map((alert) => textOf(alert, 400)).filter(Boolean),
    messages: collectMessages(query),
    challenge: shownChallenge(query),
  };
}

function shownValue(field: Element): string {
  if (field instanceof HTMLSelectElement) return field.selectedOptions[0]?.label ?? '';
  return (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) && !holdsPassword(field)
    ? field.value
    : '';
}

function shadowText(root: ShadowRoot): string[] {
  return [...root.childNodes].map((node) => {
    if (node instanceof Text) return root.host.checkVisibility() ? node.data : '';
    return node instanceof HTMLElement && node.checkVisibility() ? node.innerText : '';
  });
}

/** What this document shows. Text beyond 200,000 characters is left out. */
export function collectPageFacts(): FrameFacts {
  const about = {
    url: location.href,
    title: document.title.slice(0, 500),
    language: document.documentElement?.getAttribute('lang') ?? '',
  };
  const { body } = document;
  if (!body) return { ...about, text: document.documentElement?.textContent.slice(0, MAX_TEXT_LENGTH) ?? '' };

  const shadowRoots = shadowRootsIn(document);
  const query: Query = (selector) => [document, ...shadowRoots].flatMap((root) => [...root.querySelectorAll(selector)]);
  const fields = query(TEXT_FIELDS);
  const values = firstShown([...fields, ...query('select')], MAX_FIELD_VALUES).map(shownValue);
  const extra = [...shadowRoots.flatMap(shadowText), ...values].filter((text) => text.trim()).join('\n');
  // A long page must not crowd out what was typed into it.
  const text = body.innerText.slice(0, MAX_TEXT_LENGTH - Math.min(extra.length, MAX_TEXT_LENGTH / 2));
  return {
    ...about,
    text: (extra ? `${text}\n${extra}` : text).slice(0, MAX_TEXT_LENGTH),
    structure: collectStructure(body, query, fields),
  };
}
