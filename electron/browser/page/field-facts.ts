import type { FieldFacts } from '#shared/page';
import { nameOf } from './dom';

export const EDITOR = '[contenteditable]:not([contenteditable=false])';
/** Fields that take text. Checkboxes are left out: a table may hold thousands. */
export const TEXT_FIELDS =
  'textarea,input:not([type=hidden],[type=submit],[type=button],[type=reset],[type=image],[type=checkbox],[type=radio],' +
  '[type=range],[type=color],[type=file])';

function typeOf(field: Element): string {
  if (field instanceof HTMLInputElement) {
    const masked =
      field.type === 'text' &&
      /disc|circle|square/.test(getComputedStyle(field).getPropertyValue('-webkit-text-security'));
    return masked ? 'password' : field.type;
  }
  return field.matches('textarea,select') ? field.localName : 'editor';
}

export function describeField(field: Element): FieldFacts {
  const attributes = ['placeholder', 'data-placeholder', 'name', 'id'].map((name) => field.getAttribute(name) ?? '');
  return {
    type: typeOf(field),
    autocomplete: field.getAttribute('autocomplete')?.toLowerCase() ?? '',
    labels: [...new Set([nameOf(field), ...attributes])].filter(Boolean).map((label) => label.slice(0, 120)),
    maxLength: field instanceof HTMLInputElement && field.maxLength >= 0 ? field.maxLength : null,
  };
}

/** A password stays one after "show password" has turned its field into plain text. */
export function holdsPassword(field: Element): boolean {
  return (
    field instanceof HTMLInputElement &&
    (typeOf(field) === 'password' ||
      /passw(or)?d|\bpwd\b/i.test(`${field.getAttribute('autocomplete')} ${field.name} ${field.id}`))
  );
}

/** Pages park decoy fields and dormant widgets outside the document's area, or shrink them to a pixel. */
export function isShown(element: Element): boolean {
  if (!element.checkVisibility({ visibilityProperty: true })) return false;
  const { width, height, right, bottom } = element.getBoundingClientRect();
  return width > 2 && height > 2 && right + scrollX > 0 && bottom + scrollY > 0;
}
