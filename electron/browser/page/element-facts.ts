import type { ElementFacts, FormFacts } from '#shared/page';
import { ACTIONABLE, actionableAncestor, closestDeep, FIELDS, nameOf, queryDeep, roleOf, textOf } from './dom';
import { describeField, EDITOR, isShown, TEXT_FIELDS } from './field-facts';
import { defaultButton, formOf, groupOf, isSubmitButton, onlyButton } from './forms';
import { DIALOGS } from './regions';

const MAX_FORM_FIELDS = 30;
const ACTING_LINK =
  '[onclick],[data-method],[data-turbo-method],[data-confirm],[data-turbo-confirm],[hx-post],[hx-delete],[role=button]';
const PLACES: [NonNullable<ElementFacts['within']>, string][] = [
  [
    'cookie_notice',
    ':is([id*=cookie i],[class*=cookie i],[aria-label*=cookie i],[id^=onetrust],[id^=didomi]):not(html,body,main,:has(main,h1))',
  ],
  ['search', 'search,[role=search]'],
  ['column_header', 'thead th,[role=columnheader]'],
  ['navigation', '[role=tab],summary'],
];

function describeForm(element: Element): FormFacts | undefined {
  const group = groupOf(element);
  if (!group) return undefined;
  const form = formOf(element);
  const submit = (form && defaultButton(form)) ?? onlyButton(group);
  // Read as attributes: a field named `action` hides the form's own property.
  const action = element.getAttribute('formaction') ?? form?.getAttribute('action');
  return {
    action: action ? (URL.parse(action, document.baseURI)?.href ?? null) : null,
    fields: queryDeep(`${TEXT_FIELDS},${EDITOR}`, group)
      .values()
      .filter(isShown)
      .take(MAX_FORM_FIELDS)
      .map(describeField)
      .toArray(),
    submitName: submit && (nameOf(submit) || submit.textContent.trim().slice(0, 200) || submit.getAttribute('value')),
  };
}

function hintsOf(element: Element): string {
  const parts = [element, ...[...element.querySelectorAll('i,svg,use,img,span')].slice(0, 4)];
  const attributes = ['id', 'class', 'data-testid', 'data-icon', 'data-action'];
  const hints = parts.flatMap((part) => attributes.map((name) => part.getAttribute(name)));
  const images = parts.slice(1).map((part) => (part.getAttribute('href') ?? part.getAttribute('src'))?.slice(-40));
  return [...hints, ...images].filter(Boolean).join(' ').slice(0, 400);
}

/** A script can make a button of anything, so a small plain element is named by its text. */
function shownName(element: Element): string {
  const name = nameOf(element);
  if (name || element.matches(`${FIELDS},${EDITOR}`)) return name;
  const text = textOf(element, 81);
  return text.length <= 80 && (element.matches(ACTIONABLE) || !element.querySelector(ACTIONABLE)) ? text : '';
}

/** The facts of the control that input on this element would reach. */
export function collectElementFacts(touched: Element): ElementFacts {
  const actionable = actionableAncestor(touched);
  const element = (actionable instanceof HTMLLabelElement && actionable.control) || actionable;
  const link = closestDeep(element, 'a[href],area[href]');
  const address = link?.getAttribute('href')?.trim() ?? '';
  const dialog = closestDeep(element, DIALOGS);
  return {
    role: roleOf(element),
    name: shownName(element),
    href: link && (URL.parse(address, document.baseURI)?.href ?? null),
    scripted:
      link !== null && (link !== element || link.matches(ACTING_LINK) || /^(#!?|javascript:.*|)$/is.test(address)),
    hints: hintsOf(element),
    field: element.matches(`${FIELDS},${EDITOR}`) ? describeField(element) : undefined,
    submits: isSubmitButton(element) && formOf(element) !== null,
    form: describeForm(element),
    dialogText: dialog ? textOf(dialog, 400) : undefined,
    within: PLACES.find(([, selector]) => closestDeep(element, selector))?.[0],
  };
}
