import { expect, test } from 'vitest';
import { judgeAction } from '../../electron/trust/action-policy';
import { judgePage, maySignIn } from '../../electron/trust/page-class';
import { scopeWith } from '../support/corpus/requests';

const page = { url: 'https://shop.test/', title: '', language: 'en', text: '', status: 200, frames: [] };
const at = { x: 5, y: 5 };
const named = (name, more = {}) => ({ element: { role: 'button', name, href: null, ...more } });
const field = (type, label, autocomplete = '') =>
  named(label, { role: 'textbox', field: { type, autocomplete, labels: [label], maxLength: null } });
const confirm = (message) => ({ dialog: { type: 'confirm', message, default_text: '' } });

function verdictOf(action, context, contract = { blocked_fields: ['IBAN'] }) {
  const all = {
    element: null,
    frameUrl: page.url,
    page,
    viewport: { width: 100, height: 100 },
    dialog: null,
    ...context,
  };
  const judged = judgeAction(scopeWith(contract), action, all);
  return judged.verdict === 'stop' ? judged.stop.reason : judged.needsApproval ? 'approval' : judged.verdict;
}

test.each([
  { kind: 'click', target: at },
  { kind: 'mouse_down', target: at },
  { kind: 'mouse_up', target: at },
  { kind: 'drag', target: at, to: at },
  { kind: 'press', keys: ['Enter'] },
  { kind: 'press', keys: [' '] },
  { kind: 'key_down', key: 'Enter' },
  { kind: 'type', text: 'a b' },
  { kind: 'type', text: '\n' },
  { kind: 'type', target: at, text: 'a' },
])('%j on Delete is blocked, or needs approval where it is allowed', (action) => {
  expect(verdictOf(action, named('Delete'))).toBe('action_blocked');
  expect(verdictOf(action, named('Delete'), { allowed_actions: ['delete_data'] })).toBe('approval');
});

test.each([
  ['allow', { kind: 'move', target: at }, named('Delete')],
  ['allow', { kind: 'click', target: at }, named('Save', { submits: true })],
  ['allow', { kind: 'press', keys: ['Tab'] }, field('password', 'Password')],
  ['allow', { kind: 'type', text: 'a' }, field('text', 'Taliban studies')],
  ['allow', { kind: 'dialog', accept: false }, confirm('Remove item 7?')],
  ['allow', { kind: 'dialog', accept: true }, confirm('Leave without saving?')],
  ['action_blocked', { kind: 'dialog', accept: true }, confirm('Remove item 7?')],
  ['refuse', { kind: 'click', target: { x: 100, y: 5 } }, {}],
  ['refuse', { kind: 'click', target: at }, { frameUrl: 'https://other.test/' }],
  ['refuse', { kind: 'click', target: at }, named('Log out')],
  ['refuse', { kind: 'click', target: at }, named('Write', { href: 'mailto:a@shop.test' })],
  ['refuse', { kind: 'type', text: 'a' }, field('password', 'Search key')],
  ['refuse', { kind: 'type', text: 'a' }, field('text', 'Number', 'cc-number')],
  ['refuse', { kind: 'type', text: 'a' }, field('text', 'payout_iban')],
  ['refuse', { kind: 'press', keys: ['Control', 'v'] }, field('text', 'Passwort')],
  ['refuse', { kind: 'navigate', url: 'javascript:void 0' }, {}],
  ['refuse', { kind: 'press', keys: ['Tab', 'Enter'] }, named('Cancel')],
  ['refuse', { kind: 'choose_file', index: 0 }, {}],
  ['domain_blocked', { kind: 'navigate', url: 'https://shop.test@other.test/' }, {}],
])('%s: %j (%#)', (expected, action, context) => expect(verdictOf(action, context)).toBe(expected));

test('a sensitive page is waived by its action or by readable_pages, and put back by the review lists', () => {
  const site = { pages: [{ match: 'https://shop.test/geld*', is: 'payment' }] };
  const reason = (contract) =>
    judgePage(scopeWith(contract, site), { ...page, url: 'https://shop.test/geld/1' })?.reason;
  expect(reason({})).toBe('sensitive_page');
  expect(reason({ allowed_actions: ['submit_payment'] })).toBeUndefined();
  expect(reason({ readable_pages: ['payment'] })).toBeUndefined();
  expect(reason({ readable_pages: ['payment'], review_required_if: ['sensitive_page'] })).toBe('sensitive_page');
});

test('a sign-in origin and a 401 are sign-in prompts, whatever a page rule says', () => {
  const scope = scopeWith(
    { allowed_actions: ['sign_in'] },
    { pages: [{ match: 'https://shop.test/*', is: 'ordinary' }] },
  );
  expect(judgePage(scope, { ...page, url: 'https://sso.test/a' })?.reason).toBe('login_prompt');
  expect(judgePage(scope, { ...page, status: 401 })?.reason).toBe('login_prompt');
  expect(maySignIn(scope.contract)).toBe(true);
  expect(maySignIn({ ...scope.contract, review_required_if: ['login_prompt'] })).toBe(false);
});
