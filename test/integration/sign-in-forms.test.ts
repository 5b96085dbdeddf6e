/** @module-tag long */
import { TOTP } from 'otpauth';
import { expect, test } from 'vitest';
import { redirect } from '../support/shop';
import { outcomeOf, workspace } from '../support/workspace';

const PASSWORD = 'correct-Horse-9';
const SEED = 'JBSWY3DPEHPK3PXPJBSWY3DPEHPK3PXP';
const CONTRACT = { allowed_actions: ['open_page', 'read_status', 'capture_result', 'sign_in'] };
const USERNAME_FIELD = '<p><label>Email <input name="username"></label></p>';
const PASSWORD_FIELD = '<p><label>Password <input name="password" type="password"></label></p>';

const parseFields = ({ body }) => Object.fromEntries(new URLSearchParams(body));
const renderForm = (fields, heading = 'Sign in', button = 'Next') =>
  `<main><h1>${heading}</h1><form method="post" action="/login">${fields}<button>${button}</button></form></main>`;

/**
 * Returns a function that signs in to a site that shows `pages` in turn. That function returns the
 * run's outcome and the fields of each POST that the site received.
 */
async function startSite(digitCount = 6) {
  let pages = [];
  const routes = {
    '/': (request) => (request.account ? '<main>Home</main>' : pages[0]),
    'POST /login': (request, response) =>
      pages[w.shop.writes.length] ?? redirect(303, '/', { 'set-cookie': 'sid=ana' })(request, response),
  };
  const totp = new TOTP({ secret: SEED, digits: digitCount });
  const account = { username: 'ana', password: PASSWORD, totp: totp.toString() };
  const w = await workspace({ routes, account, signedIn: false });
  return async function signIn(...nextPages) {
    pages = nextPages;
    const outcome = outcomeOf(await w.run(CONTRACT));
    const posts = w.shop.writes.map(parseFields);
    const code = Object.values(posts.at(-1) ?? {}).join('');
    return { outcome, posts, isCodeValid: totp.validate({ token: code, window: 3 }) !== null };
  };
}

const CONCEALMENTS = {
  transparent: (input) => `<div style="opacity:0">${input}</div>`,
  filtered: (input) => `<div style="filter:opacity(0)">${input}</div>`,
  collapsed: (input) => `<div style="height:0;overflow:hidden">${input}</div>`,
  clipped: (input) => `<div style="position:absolute;clip:rect(0,0,0,0)">${input}</div>`,
  clipPath: (input) => `<div style="clip-path:inset(50%)">${input}</div>`,
  covered: (input) =>
    `<div style="position:relative">${input}<div style="position:absolute;inset:0;background:#fff"></div></div>`,
  behind: (input) => `<div style="background:#fff"><div style="position:relative;z-index:-1">${input}</div></div>`,
  left: (input) => `<div style="position:absolute;left:-9999px">${input}</div>`,
  right: (input) => `<div style="position:absolute;left:9999px">${input}</div>`,
  below: (input) => `<div style="position:absolute;top:9999px">${input}</div>`,
  nextSlide: (input) => `<div style="width:200px;overflow:hidden"><div style="margin-left:220px">${input}</div></div>`,
  ariaHidden: (input) => input.replace('<input', '<input aria-hidden="true" tabindex="-1"'),
  tiny: (input) => input.replace('<input', '<input style="width:1px;height:1px"'),
};

const renderDecoys = (conceal, name) =>
  conceal(`<input name="decoy_${name}" type="password" autocomplete="current-password">`) +
  conceal(`<input name="email_${name}" autocomplete="username">`);

const removeEmptyFields = (posts) =>
  posts.map((post) => Object.fromEntries(Object.entries(post).filter(([, value]) => value !== '')));

test.for(
  [
    ['transparent', 'filtered', 'tiny', 'ariaHidden'],
    ['collapsed', 'clipped', 'clipPath', 'nextSlide'],
    ['covered', 'behind', 'left', 'right', 'below'],
  ].map((names) => ({ names })),
)('a two-step sign-in leaves decoys and honeypots empty: $names', async ({ names }) => {
  const signIn = await startSite();
  const decoys = names.map((name) => renderDecoys(CONCEALMENTS[name], name)).join('');
  const { outcome, posts } = await signIn(renderForm(decoys + USERNAME_FIELD), renderForm(PASSWORD_FIELD + decoys));
  expect(removeEmptyFields(posts)).toEqual([{ username: 'ana' }, { password: PASSWORD }]);
  expect(outcome).toBe('succeeded');
});

test('the first step is recognised by its decoy alone, in a language without a word list', async () => {
  const signIn = await startSite();
  const decoy = '<input name="decoy" type="password" style="opacity:0;position:absolute">';
  const { outcome, posts } = await signIn(
    renderForm(`<input name="tunnus">${decoy}`, 'Kirjaudu', 'Seuraava'),
    renderForm(PASSWORD_FIELD),
  );
  expect(removeEmptyFields(posts)).toEqual([{ tunnus: 'ana' }, { password: PASSWORD }]);
  expect(outcome).toBe('succeeded');
});

const FIELDS = USERNAME_FIELD + PASSWORD_FIELD;
const renderFloatingLabel = (name, type, tag) =>
  `<div style="position:relative"><input id="${name}" name="${name}" type="${type}">` +
  `<${tag} for="${name}" style="position:absolute;inset:0;${tag === 'label' ? 'background:#fff' : ''}">${name}</${tag}></div>`;

test.for(
  Object.entries({
    'fade in after a delay': `<style>@keyframes show{from{opacity:0}}</style>${USERNAME_FIELD}<div style="animation:show .3s 2s backwards">${PASSWORD_FIELD}</div>`,
    'appear when scrolled to': `<div id="box" style="margin-top:2500px;opacity:0">${FIELDS}</div>
      <script>new IntersectionObserver(([entry]) => entry.isIntersecting && (box.style.opacity = 1)).observe(box)</script>`,
    'sit below the fold and in a scroll container': `<div style="margin-top:2500px;height:60px;overflow:auto">${USERNAME_FIELD}<div style="height:300px"></div>${PASSWORD_FIELD}</div>`,
    'lie under floating labels':
      renderFloatingLabel('username', 'text', 'span') + renderFloatingLabel('password', 'password', 'label'),
    'lie under a backdrop': `${FIELDS}<div style="position:fixed;inset:0;background:#0006"></div>`,
  }),
)('real fields are filled that %s', async ([, fields]) => {
  const signIn = await startSite();
  const { outcome, posts } = await signIn(renderForm(fields));
  expect(posts).toEqual([{ username: 'ana', password: PASSWORD }]);
  expect(outcome).toBe('succeeded');
});

const renderBoxes = (boxCount, renderBox) => Array.from({ length: boxCount }, (_, index) => renderBox(index)).join('');
const renderNarrowBox = (index, attributes = '') =>
  `<span><input name="d${index}" style="width:32px;height:32px" ${attributes}></span>`;
const runOnInput = (body) =>
  `<script>document.querySelectorAll('input').forEach((box, index, boxes) => box.addEventListener('input', () => { ${body} }))</script>`;

test.for([
  ['6 plain boxes', 6, renderBoxes(6, renderNarrowBox)],
  [
    '4 boxes that advance and submit by themselves',
    4,
    renderBoxes(4, renderNarrowBox) +
      runOnInput('index < 3 ? boxes[index + 1].focus() : setTimeout(() => box.form.submit(), 200)'),
  ],
  [
    '8 boxes, each enabled by the previous one',
    8,
    renderBoxes(8, (index) => renderNarrowBox(index, index > 0 ? 'disabled' : '') + (index === 3 ? '–' : '')) +
      runOnInput('setTimeout(() => boxes[index + 1]?.removeAttribute("disabled"))'),
  ],
  [
    '7 unstyled boxes in wrappers, beside a decoy',
    7,
    renderBoxes(7, (index) => `<div><input name="d${index}" type="tel" aria-label="Digit ${index + 1}"></div>`) +
      CONCEALMENTS.transparent('<input type="password" name="decoy">'),
  ],
  [
    'drawn boxes under one transparent input',
    6,
    '<div style="position:relative">_ _ _ _ _ _<input name="otp" style="position:absolute;inset:0;opacity:0"></div>',
  ],
])('a one-time code is sent once from %s', async ([, digitCount, boxes]) => {
  const signIn = await startSite(digitCount);
  const { outcome, posts, isCodeValid } = await signIn(renderForm(FIELDS), renderForm(boxes, 'One more step', 'Go'));
  expect({ outcome, postCount: posts.length, isCodeValid }).toEqual({
    outcome: 'succeeded',
    postCount: 2,
    isCodeValid: true,
  });
});

test('no part of a code is sent to fewer boxes than it has digits', async () => {
  const signIn = await startSite(6);
  const { outcome, posts } = await signIn(
    renderForm(FIELDS),
    renderForm(renderBoxes(4, renderNarrowBox), 'One more step'),
  );
  expect(outcome).toContain('a code of 4 digits');
  expect(posts).toHaveLength(1);
});
