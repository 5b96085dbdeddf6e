import type { ElementFacts, PageKind } from '#shared/page';
import type { WritePermission } from '#shared/permissions';
import { fieldKind, type FieldKind } from './field-kind';
import { spaced } from './request-words';
import { looksLikeId } from './url-pattern';
import { commands, lengthInWords, says, saysOnly } from './words';

const LONGEST_COMMAND = 12;
const PASSIVE_ROLES = new Set(['tab', 'heading', 'columnheader', 'option', 'radio', 'treeitem', 'paragraph']);
const TOGGLES = new Set(['switch', 'checkbox', 'radio', 'menuitemcheckbox']);

function formKinds({ form }: ElementFacts): FieldKind[] {
  return form?.fields.map(fieldKind) ?? [];
}

function deletes(name: string): boolean {
  return says('accountDeletion', name) || (says('remove', name) && !says('viewThing', name));
}

/** What a button with this label does, in the form that it stands in. */
function byLabel(name: string, element: ElementFacts): WritePermission | null {
  if (lengthInWords(name) > LONGEST_COMMAND || says('explains', name)) return null;
  if (deletes(name)) return 'delete_data';
  if (says('passwordChange', name)) return 'change_password';
  if (commands('pay', name) || commands('buy', name)) return 'submit_payment';
  if (says('settingChange', name) || (commands('save', name) && says('settings', name) && !says('viewThing', name)))
    return 'change_settings';
  if (commands('send', name)) return 'send_message';
  // In many languages one word is both "send" and "submit": a message field tells which.
  return commands('sendOrSubmit', name) && formKinds(element).includes('message') ? 'send_message' : null;
}

/** What submitting does, by the form's fields and the page around it. */
function bySurroundings(element: ElementFacts, page: PageKind): WritePermission | null {
  const kinds = formKinds(element);
  if (kinds.includes('new_password')) return 'change_password';
  if (kinds.includes('card')) return 'submit_payment';
  if (kinds.length > 0 && kinds.every((kind) => kind === 'search')) return null;
  if (page === 'account_deletion') return 'delete_data';
  if (page === 'password_change' && kinds.includes('password')) return 'change_password';
  return page === 'settings' ? 'change_settings' : null;
}

/** What agreeing to a question does, as in "Remove item 7?". */
export function classifyQuestion(question: string): WritePermission | null {
  const asked = question.split(/(?<=[?？])/)[0] ?? '';
  if (says('accountDeletion', question)) return 'delete_data';
  if (says('remove', question) && !says('viewThing', asked)) return 'delete_data';
  if (says('passwordChange', asked)) return 'change_password';
  if (says('pay', asked) || says('buy', asked)) return 'submit_payment';
  if (says('settingChange', asked)) return 'change_settings';
  return says('send', asked) ? 'send_message' : null;
}

/** A link mostly leads to a page, which is judged when it shows. Only one that deletes is taken at its word. */
function classifyLink(name: string, href: string): WritePermission | null {
  const url = URL.parse(href);
  if (!url || /^\/(?:[\w-]+\/)?(help|docs|blog|support|faq|articles?|guides?|wiki)\//.test(url.pathname)) return null;
  if (!deletes(name) || says('explains', name)) return null;
  const pointed = url.search !== '' || url.pathname.split('/').some(looksLikeId);
  return lengthInWords(name) <= (pointed ? 6 : 3) || saysOnly('accountDeletion', name) ? 'delete_data' : null;
}

function byIcon(hints: string): WritePermission | null {
  const words = spaced(hints);
  if (/(^| )(filter|search|chip|tag|clear)( |$)/.test(words)) return null;
  if (/(^| )(trash|delete|destroy)( |$)/.test(words)) return 'delete_data';
  return /(^| )(send|paper plane)( |$)/.test(words) ? 'send_message' : null;
}

/** The sensitive write that pressing this element makes, or null. Ordinary writes are left to the request gate. */
export function classifyPress(element: ElementFacts, page: PageKind): WritePermission | null {
  const { name, role, href, within, dialogText } = element;
  if (within === 'cookie_notice' || within === 'navigation' || (within && !says('remove', name))) return null;
  if (TOGGLES.has(role) && page === 'settings') return 'change_settings';
  if (element.field || PASSIVE_ROLES.has(role)) return null;
  if (href && !element.scripted) return classifyLink(name, href);
  if (name.includes('🗑')) return 'delete_data';
  const labelled = /\p{L}/u.test(name)
    ? byLabel(name, element)
    : /^(button|link|img|generic)$/.test(role)
      ? byIcon(element.hints ?? '')
      : null;
  if (labelled || saysOnly('cancel', name)) return labelled;
  const agrees = commands('confirm', name);
  const asked = dialogText && agrees ? classifyQuestion(dialogText) : null;
  if (asked) return asked;
  const submits =
    (element.submits && element.form?.fields.length) || (role === 'button' && (agrees || commands('save', name)));
  return submits && !says('viewThing', name) ? bySurroundings(element, page) : null;
}

/** The sensitive write that Enter makes in a field. With Control or Meta held, it sends from a text area too. */
export function classifyEnter(element: ElementFacts, page: PageKind, withCommandKey: boolean): WritePermission | null {
  const { field, form } = element;
  if (!field) return classifyPress(element, page);
  const submitName = form?.submitName ?? '';
  const multiline = field.type === 'textarea' || field.type === 'editor';
  const composer = fieldKind(field) === 'message' && (form?.fields.length ?? 1) === 1;
  if (multiline && !withCommandKey && !composer) return null;
  const labelled = byLabel(submitName, element);
  if (labelled || fieldKind(field) === 'search' || element.within === 'search') return labelled;
  if (composer && !commands('save', submitName)) return 'send_message';
  return (
    (element.dialogText && commands('confirm', submitName) ? classifyQuestion(element.dialogText) : null) ??
    bySurroundings(element, page)
  );
}
