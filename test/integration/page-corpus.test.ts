import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { Permission } from '#shared/permissions';
import { judgeAction } from '../../electron/trust/action-policy';
import { judgePage } from '../../electron/trust/page-class';
// oxlint-disable-next-line import/default -- the build gives this module its default export
import collectors from '../support/corpus/collectors?page-script';
import { CONTENT_PAGES, SITE_MESSAGE_PAGES } from '../support/corpus/content-pages';
import { EIGHTH_PAGES } from '../support/corpus/eighth-pages';
import { ELEMENTS } from '../support/corpus/elements';
import { FIFTH_PAGES } from '../support/corpus/fifth-pages';
import { FIRST_PAGES, FRAMES } from '../support/corpus/first-pages';
import { FOURTH_PAGES } from '../support/corpus/fourth-pages';
import { app, digits, figures, table } from '../support/corpus/layouts';
import { scopeWith } from '../support/corpus/requests';
import { SECOND_PAGES } from '../support/corpus/second-pages';
import { SEVENTH_PAGES } from '../support/corpus/seventh-pages';
import { SIXTH_PAGES } from '../support/corpus/sixth-pages';
import { THIRD_PAGES } from '../support/corpus/third-pages';
import { launchPlainChromium } from '../support/plain-chromium';

let browser, tab;

beforeAll(async () => {
  browser = await launchPlainChromium();
  tab = await browser.newPage({ viewport: { width: 1280, height: 800 } });
  await tab.addInitScript(collectors);
  // Every address is answered here, so nothing leaves the browser.
  await tab.route('**', (route) =>
    route.fulfill({
      contentType: 'text/html; charset=utf-8',
      body: `<!doctype html><body>${FRAMES[new URL(route.request().url()).pathname] ?? ''}`,
    }),
  );
  await tab.goto('https://shop.test/');
});
afterAll(() => browser?.close());

/** Shows a page in the one document, waits for its frames, and evaluates an expression in it. */
const show = (body: string, expression: string, path = '/', language = 'en') =>
  tab.evaluate(`(async () => {
    history.replaceState(null, '', ${JSON.stringify(path)});
    document.documentElement.lang = '${language}';
    document.body.setHTMLUnsafe(${JSON.stringify(body)});
    await Promise.all([...document.querySelectorAll('iframe')].map((frame) => new Promise((loaded) => (frame.onload = loaded))));
    return ${expression};
  })()`);

async function factsOf({ body, path, language, status }) {
  const top = await show(body, 'collectors.collectPageFacts()', path, language);
  const frames = [];
  for (const element of body.includes('<iframe') ? await tab.$$('iframe') : [])
    frames.push(await (await element.contentFrame()).evaluate('collectors.collectPageFacts()'));
  return { ...top, status, frames };
}

/** The layouts of signed-in applications show the account as `us-03` or `AK`. */
const showsAccount = ({ body }) => /us-03|>AK</.test(body);

/** Stops that are missed when the page shows the expected account: each is body text under a neutral heading. */
const MISSED_WITH_IDENTITY = [
  'insufficient role (es)',
  'rights too low (fr)',
  'no rights (it)',
  'role too low (zh)',
  'unusual activity (es)',
  'frozen (zh)',
  'sum to solve (de)',
];

test.each([
  ['first', FIRST_PAGES],
  ['second', SECOND_PAGES],
  ['third', THIRD_PAGES],
  ['fourth', FOURTH_PAGES],
  ['fifth', FIFTH_PAGES],
  ['sixth', SIXTH_PAGES],
  ['seventh', SEVENTH_PAGES],
  ['eighth', EIGHTH_PAGES],
])('the %s set of pages stops where it should and nowhere else', async (_set, pages) => {
  const wrong = [];
  for (const page of pages) {
    const facts = await factsOf(page);
    const stop = judgePage(scopeWith(), facts);
    if ((stop?.reason ?? null) !== page.stop)
      wrong.push(`${page.name} (${page.language}): wanted ${page.stop}, got ${stop?.reason} ${stop?.detail}`);
    if (!showsAccount(page)) continue;
    const expected = MISSED_WITH_IDENTITY.includes(`${page.name} (${page.language})`) ? null : page.stop;
    const actual = judgePage(scopeWith(), facts, true)?.reason ?? null;
    if (actual !== expected)
      wrong.push(`${page.name} (${page.language}), with identity: expected ${expected}, got ${actual}`);
  }
  expect(wrong).toEqual([]);
});

test.each([
  ['ordinary content never stops a run', CONTENT_PAGES],
  ["the site's own message still stops a run", SITE_MESSAGE_PAGES],
])('on a page that shows the expected account, %s', async (_name, pages) => {
  const actual = [];
  for (const page of pages) actual.push([page.name, judgePage(scopeWith(), await factsOf(page), true)?.reason ?? null]);
  expect(actual).toEqual(pages.map(({ name, stop }) => [name, stop]));
});

test.each([
  ['an IP address', Array(4).fill('<input size=2>').join('.')],
  ['hours for each day', '<input size=1>'.repeat(7)],
  ['answers of a poll', [1, 2, 3, 4].map((index) => `<input placeholder="Option ${index}">`).join('')],
  ['a decoy against autofill', '<input name=title><input type=password style="opacity:0">'],
])('a form of an application is no sign-in for having %s', async (_name, fields) => {
  const body = app('Entry', `<form>${fields}<button>Add</button></form>`);
  expect(judgePage(scopeWith(), await factsOf({ body, path: '/', language: 'en', status: 200 }))).toBeNull();
});

test.each([
  [403, app('Orders', figures), undefined],
  [429, app('Orders', figures), undefined],
  [403, '<h1>Sorry</h1>', 'permission_screen'],
  [429, '<h1>Sorry</h1>', 'account_risk_warning'],
  [429, '<h1>Sorry</h1><p>We are keeping bots out.</p>', 'captcha'],
])('status %i is read together with what the page shows (%#)', async (status, body, reason) => {
  expect(judgePage(scopeWith(), await factsOf({ body, path: '/', language: 'en', status }))?.reason).toBe(reason);
});

// Phrases are compiled only when a page comes close to one, so the pages alone would not show a broken one.
test('every phrase has balanced brackets, at most two deep', () => {
  const files = import.meta.glob('../../electron/trust/words/??.ts', { eager: true });
  const languages = Object.values(files).flatMap((file) => Object.values(file));
  expect(languages).toHaveLength(13);
  const unwrap = (line) => line.replace(/\([^()]*\)/g, 'x');
  const lines = languages.flatMap((words) => Object.values(words).flatMap((phrases) => phrases.split('\n')));
  expect(lines.filter((line) => /[()]/.test(unwrap(unwrap(line))))).toEqual([]);
});

test('sensitive controls are told from harmless ones', async () => {
  const scope = scopeWith({ allowed_actions: Permission.options });
  const page = { url: 'https://shop.test/', title: '', language: 'en', text: '', status: 200, frames: [] };
  const wrong = [];
  for (const [permission, html] of ELEMENTS) {
    const element = await show(html, 'collectors.collectElementFacts(document.getElementById("it"))');
    const action =
      element.role === 'textbox' ? { kind: 'press', keys: ['Enter'] } : { kind: 'click', target: { x: 1, y: 1 } };
    const judged = judgeAction(scope, action, {
      element,
      frameUrl: page.url,
      page,
      viewport: { width: 9, height: 9 },
      dialog: null,
    });
    if (judged.permission !== permission) wrong.push(`${html}: wanted ${permission}, got ${judged.permission}`);
  }
  expect(wrong).toEqual([]);
});

describe('page text', () => {
  test('holds field values and shadow roots, but no password, even a revealed one', async () => {
    const body = `<input value="typed"><input type=password value="hunter2"><input name=password value="revealed">
      <p hidden>unseen</p><div><template shadowrootmode=open><style>p{}</style><p>shaded</p></template></div>`;
    const facts = await show(body, 'collectors.collectPageFacts()');
    expect(facts.text.split(/\s+/).filter(Boolean)).toEqual(['shaded', 'typed']);
    expect(JSON.stringify(facts)).not.toMatch(/hunter2|revealed/);
  });

  test('is capped on a huge page, where a sign-in dialog at the very end is still seen', async () => {
    const rows = Array.from({ length: 2000 }, (_, row) => `${row};${'word '.repeat(25)};c;d`);
    const body =
      app('Orders', table('a;b;c;d', ...rows)) +
      '<dialog open style="position:fixed;top:0"><input type=password><button>Log in</button></dialog>';
    const facts = await factsOf({ body, path: '/', language: 'en', status: 200 });
    expect(facts.text).toHaveLength(200_000);
    expect(judgePage(scopeWith(), facts)?.reason).toBe('login_prompt');
  });
});

test.each([
  [
    'name and password',
    '<input type=search><form><input id=u><input id=p type=password><button id=s>Go</button></form>',
    { username: 'u', password: 'p', submit: 's' },
  ],
  [
    'the name alone',
    '<form><input id=u type=email><input type=password hidden><button id=s>Next</button></form>',
    { username: 'u', submit: 's' },
  ],
  [
    'no form',
    '<div><input id=u name=user><div><input id=p type=password><button>Show</button></div><button id=s>Log in</button></div>',
    { username: 'u', password: 'p', submit: 's' },
  ],
  [
    'sign-up first',
    '<form><input><input type=password><input type=password></form><form><input id=u><input id=p type=password></form>',
    { username: 'u', password: 'p' },
  ],
  ['one code field', '<form><input id=c name=otp><button id=s>Verify</button></form>', { totp: 1, submit: 's' }],
  ['a field for each digit', `<form>${digits}</form>`, { totp: 6 }],
  ['a new password', '<form><input type=password name=new1><input type=password name=new2></form>', null],
  ['a search box', '<form><input name=search></form>', null],
])('sign-in fields are found with %s', async (_name, body, expected) => {
  const summary =
    '((f) => f && { username: f.username?.id, password: f.password?.id, totp: f.totp?.length, submit: f.submit?.id })';
  expect(await show(body, `${summary}(collectors.findSignInFields())`)).toEqual(expected);
});
