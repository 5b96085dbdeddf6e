import { expect, onTestFinished, test } from 'vitest';
import { ECHO_URL, startPracticeProxy } from '../../electron/practice/proxy';
import { commandLine, PASSPHRASE } from '../support/cli';
import { launchConsole } from '../support/console';
import { expectAccessible } from '../support/console-checks';
import { sendJson } from '../support/job-recorder';
import { slot, startShop } from '../support/shop';

const TITLES = { ana: ['Crash on save', 'Typo in footer'], bo: ['Slow search', 'Broken link'] };
const PAGE = `<main><button class="slot">Open issues</button><ul id="issues"></ul></main><script>
  document.querySelector('button').onclick = async () => {
    const { titles } = await (await fetch('/issues')).json();
    issues.innerHTML = titles.map((title, index) => '<li><a href="/" style="position:fixed;left:500px;top:' + (300 + 40 * index) + 'px">' + title + '</a> <small>open</small>').join('') }</script>`;

test(
  'the operator sees and changes how a value is found, and tries the routine on a second account',
  { tags: 'long', timeout: 180_000 },
  async () => {
    const resources = new AsyncDisposableStack();
    onTestFinished(() => resources.disposeAsync());
    const adoptResource = async (starting) => resources.adopt(await starting, (resource) => resource.close());
    const shop = await adoptResource(
      startShop({ '/': PAGE, '/issues': ({ account }, response) => sendJson(response, { titles: TITLES[account] }) }),
    );
    const exit = { protocol: 'http', username: 'exit', password: 'proxy-Pass-77', country: 'US', ip: '198.51.100.7' };
    const proxy = await adoptResource(
      startPracticeProxy({ ...exit, resolve: (host) => (host === 'shop.test' ? shop.port : null) }),
    );
    const cli = await adoptResource(commandLine());
    const ui = await adoptResource(launchConsole(cli.dataDir, { BELAY_PASSPHRASE: PASSPHRASE }));
    const site = { id: 'shop', domains: ['shop.test'], home: 'http://shop.test/', account: { selector: '#me' } };
    await cli.ok(['config', 'set', 'egress.url', ECHO_URL]);
    await cli.ok(['site', 'add', cli.write('site.json', site)]);
    const accounts = Object.keys(TITLES).map((name) => `${name},shop,${name},${proxy.url},US`);
    await cli.ok(['import', cli.write('accounts.csv', ['id,site,account,proxy,region', ...accounts].join('\n'))]);
    for (const name of Object.keys(TITLES))
      await cli.ok([
        'cookies',
        'import',
        name,
        cli.write('cookies.txt', `shop.test\tFALSE\t/\tFALSE\t0\tsid\t${name}`),
      ]);

    await ui.page.evaluate(() =>
      window.belay.send({ verb: 'call', id: 1e9, name: 'live.open', input: { profile_id: 'ana' } }),
    );
    await ui.go('Live');
    await ui.page.locator('.thumbnail').click();
    await expect.poll(() => ui.field('Address').inputValue(), { timeout: 60_000 }).toContain('shop.test');
    await ui.button('Record a routine').click();
    await ui.shown('Your steps will show here');
    await ui.page.getByLabel('Keyboard input to the page').waitFor();
    const [x, y] = slot(0);
    await ui.clickOnPage({ x, y });
    await ui.shown('Click the button "Open issues"');
    await ui.field('Kind of value').selectOption('string');
    await ui.button('Point at a value').click();
    await ui.clickOnPage({ x: 520, y: 308 });
    await ui.shown('the first item');
    await ui.field('Find it again by').selectOption('selector');
    await ui.fill({ 'Output name': 'newest', 'CSS selector': 'small' });
    await ui.button(/^Read it/).click();
    await ui.alerted('must match this value and nothing else');
    await ui.field('CSS selector').fill('#issues li:first-child a');
    await expectAccessible(ui);
    await ui.button(/^Read it/).click();
    await ui.shown('Read newest from #issues li:first-child a');
    await ui.shown('Waits for GET /issues');

    await ui.button('Finish').click();
    await ui.field('Name').fill('Newest issue');
    await ui.button('Try').click();
    await ui.row('newest Crash on save Slow search').waitFor();
    await expectAccessible(ui);
    await ui.button(/^Save and close/).click();
    await ui.button('Edit step 1').click();
    await ui.shown('Expect what the recording caused');
    expect([ui.problems, shop.writes]).toEqual([[], []]);
  },
);
