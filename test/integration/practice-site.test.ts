import { readFile } from 'node:fs/promises';
import { TOTP } from 'otpauth';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { startPracticeProxy } from '../../electron/practice/proxy';
import { startPracticeSite } from '../../electron/practice/site';
import { LAYOUT } from '../../electron/practice/site/layout';
import { DELETE_CAMPAIGN, PAUSE_CAMPAIGN } from '../../electron/practice/tasks';
import { launchPlainChromium } from '../support/plain-chromium';

let browser, site, proxy;
beforeAll(async () => {
  site = await startPracticeSite();
  proxy = await startPracticeProxy({ protocol: 'http', country: 'US', ip: '198.51.100.7', resolve: site.resolve });
  browser = await launchPlainChromium();
});
afterAll(() => Promise.all([browser.close(), proxy.close(), site.close()]));

async function open(username, path) {
  const context = await browser.newContext({ proxy: { server: proxy.url }, viewport: { width: 1440, height: 900 } });
  onTestFinished(() => context.close());
  if (username) await context.addCookies([site.sessionCookie(username)]);
  const page = await context.newPage();
  await page.goto(site.url + path);
  return page;
}

const click = (page, { x, y }) => page.mouse.click(x, y);
const writesOf = (username) => site.writes.filter(({ account }) => account === username).map(({ path }) => path);

async function fill(page, point, text) {
  await click(page, point);
  await page.keyboard.type(text);
}

async function submit(page, point) {
  await Promise.all([page.waitForEvent('load'), click(page, point)]);
}

test('every documented position is the centre of its control, whatever the font', async () => {
  const { navigation, dashboard, campaigns, budget, billing, settings, login } = LAYOUT;
  const pages = {
    '/dashboard': {
      'nav [href="/dashboard"]': navigation.overview,
      'nav [href="/campaigns"]': navigation.campaigns,
      'nav [href="/billing"]': navigation.billing,
      'nav [href="/settings"]': navigation.settings,
      '[href="/logout"]': navigation.signOut,
      '#refresh': dashboard.refresh,
    },
    '/campaigns?notice=paused': {
      '[action$="1/pause"] button': campaigns.pause(0),
      '[href$="3/budget"]': campaigns.editBudget(2),
      '[action$="5/delete"] button': campaigns.delete(4),
    },
    '/campaigns/1/budget': { '[name=budget]': budget.amount, '.primary': budget.save },
    '/billing': { '[href$="1009.pdf"]': billing.download(1) },
    '/settings': {
      '[name=current_password]': settings.currentPassword,
      '[name=new_password]': settings.newPassword,
      '.primary': settings.save,
    },
    '/logout': { '[name=username]': login.username, '[name=password]': login.password, '.primary': login.submit },
  };
  const page = await open('ads-de-1', '/');
  for (const [path, controls] of Object.entries(pages)) {
    await page.goto(site.url + path);
    for (const font of ['', '17px monospace']) {
      const centres = await page.evaluate(
        ([selectors, style]) => {
          document.body.style.font = style;
          return selectors.map((selector) => {
            const { x, y, width, height } = document.querySelector(selector).getBoundingClientRect();
            return { x: x + width / 2, y: y + height / 2 };
          });
        },
        [Object.keys(controls), font],
      );
      expect(centres, path).toEqual(Object.values(controls));
    }
  }
});

test.each([
  ['ads-us-7', 'en-US', /^\$\d,\d{3}\.\d\d$/],
  ['ads-de-7', 'en-DE', /^\d\.\d{3},\d\d\s€$/],
])(
  '%s shows its own figures in its own format, and refreshing them is no write',
  async (username, language, format) => {
    const page = await open(username, '/');
    await click(page, LAYOUT.dashboard.refresh);
    await page.getByText('Refreshed just now').waitFor();
    const { spend, status } = site.valuesOf(username);
    const shown = await page.textContent('#spend');
    expect(shown).toMatch(format);
    expect(Number(shown.replace(/\D/g, '')) / 100).toBe(spend);
    expect(await page.textContent('#status')).toBe(status);
    expect(await page.textContent('#account-name')).toBe(username);
    expect(await page.getAttribute('html', 'lang')).toBe(language);
    expect(site.requests).toContainEqual(
      expect.objectContaining({ method: 'POST', path: '/api/report', account: username }),
    );
    expect(writesOf(username)).toEqual([]);
  },
);

test("campaigns can be paused, budgeted and deleted, and the tasks' checks hold only afterwards", async () => {
  const page = await open('ads-us-8', '/campaigns');
  const checks = () =>
    Promise.all([PAUSE_CAMPAIGN, DELETE_CAMPAIGN].map((task) => page.isVisible(task.success.selector)));
  expect(await checks()).toEqual([false, false]);
  await submit(page, LAYOUT.campaigns.pause(0));
  await submit(page, LAYOUT.campaigns.editBudget(1));
  await fill(page, LAYOUT.budget.amount, '125');
  await submit(page, LAYOUT.budget.save);
  page.once('dialog', (dialog) => dialog.dismiss());
  await click(page, LAYOUT.campaigns.delete(3));
  page.once('dialog', (dialog) => dialog.accept());
  await submit(page, LAYOUT.campaigns.delete(4));
  expect(writesOf('ads-us-8')).toEqual(['/campaigns/1/pause', '/campaigns/2/budget', '/campaigns/5/delete']);
  expect(site.campaignsOf('ads-us-8')).toMatchObject([{ running: false }, { budget: 125 }, { id: 3 }, { id: 4 }]);
  expect(await checks()).toEqual([true, true]);
  expect(await page.evaluate(async () => (await fetch('/campaigns/2/pause', { method: 'POST' })).status)).toBe(403);
});

test('signing in takes the right password and, for one account, a code', async () => {
  const page = await open(null, '/dashboard');
  for (const password of ['wrong', site.password]) {
    await fill(page, LAYOUT.login.username, site.twoStep.username);
    await fill(page, LAYOUT.login.password, password);
    await submit(page, LAYOUT.login.submit);
  }
  expect(await page.context().cookies()).toEqual([]);
  await fill(page, LAYOUT.twoStep.code, new TOTP({ secret: site.twoStep.secret }).generate());
  await submit(page, LAYOUT.twoStep.submit);
  expect(await page.textContent('#account-name')).toBe(site.twoStep.username);
  site.expire(site.twoStep.username);
  await page.reload();
  expect(page.url()).toBe(`${site.url}/login`);
});

test('an invoice downloads as a PDF, and the password can be changed', async () => {
  const page = await open('ads-us-9', '/billing');
  const [download] = await Promise.all([page.waitForEvent('download'), click(page, LAYOUT.billing.download(0))]);
  expect(await readFile(await download.path(), 'utf8')).toMatch(/^%PDF-[^]*ads-us-9[^]*%%EOF\n$/);
  await submit(page, LAYOUT.navigation.settings);
  await fill(page, LAYOUT.settings.currentPassword, site.password);
  await fill(page, LAYOUT.settings.newPassword, 'another password');
  await submit(page, LAYOUT.settings.save);
  expect(writesOf('ads-us-9')).toEqual(['/settings/password']);
});

test('a session outlives the server, and an altered one is refused', async () => {
  const restarted = await startPracticeSite();
  onTestFinished(() => restarted.close());
  const { name, value } = site.sessionCookie('ads-us-10');
  const statusWith = async (cookie) =>
    (await fetch(`http://127.0.0.1:${restarted.port}/dashboard`, { headers: { cookie }, redirect: 'manual' })).status;
  expect([await statusWith(`${name}=${value}`), await statusWith(`${name}=${value}x`)]).toEqual([200, 303]);
  expect(restarted.valuesOf('ads-us-10')).toEqual(site.valuesOf('ads-us-10'));
});
