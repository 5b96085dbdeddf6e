/** @module-tag long */
// Runs every `belay` line of the manual's shell examples, as written, against a shop on loopback.
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { ECHO_URL, startPracticeProxy } from '../../electron/practice/proxy';
import { commandLine } from '../support/cli';
import { commandsIn, PAGES, wordsOf } from '../support/manual';
import { startModel } from '../support/model-fakes/index';
import { startRunServer } from '../support/remote-hosts';
import { slot, startShop } from '../support/shop';
import { done } from '../support/workspace';

/** These pages come first, since the others use the accounts and runs that they make. */
const FIRST = ['docs/profiles.md', 'docs/cli.md'];
const NOBODY = '127.0.0.1:9';

const owned = new AsyncDisposableStack();
const own = async (starting) => owned.adopt(await starting, (thing) => thing.close());
const home = (link) => `<a class="slot" href="/report">${link}</a>`;
let shop, proxy, model, cli, server;

beforeAll(async () => {
  shop = await own(startShop({ '/': home('Report'), '/report': '<main><dl><dt>Spend</dt><dd>12</dd></dl></main>' }));
  const exit = { protocol: 'http', username: 'exit', password: 'proxy-Pass-77', country: 'US', ip: '198.51.100.7' };
  proxy = await own(startPracticeProxy({ ...exit, resolve: (host) => (host === 'shop.test' ? shop.port : null) }));
  model = await own(startModel('gemini', ({ index }) => (index ? done({ spend: 12 }) : { click: slot(0) })));
  server = await own(startRunServer(shop));
  cli = await own(commandLine());
  await cli.ok(['config', 'set', 'egress.url', ECHO_URL]);
  await cli.ok(['config', 'set', 'gemini.base_url', model.url]);

  cli.write('ads.json', { id: 'ads', domains: ['shop.test'], home: 'http://shop.test/', account: { selector: '#me' } });
  cli.write('accounts.csv', `id,proxy,region,account,tags\nshop-us-01,${proxy.url},US,ads-us-01,us;clients`);
  const logins = ['ads-us-01', 'ads-us-02'].map((username) => `Shop,http://shop.test/,${username},a-Pass-word,`);
  cli.write('export.csv', ['name,url,username,password,note', ...logins].join('\n'));
  cli.write('proxies.txt', proxy.url);
  cli.write('cookies.txt', 'shop.test\tFALSE\t/\tFALSE\t0\tsid\tads-us-01');
  cli.write('spend.json', {
    task_goal: 'Report the spend',
    allowed_domains: ['shop.test'],
    output: { spend: 'number' },
  });
});
afterAll(() => owned.disposeAsync());

const PLACEHOLDERS = {
  RUN_ID: async () => (await cli.ok(['runs', 'list', '--status', 'succeeded'])).runs[0].id,
  HASH: async () => (await cli.ok(['audit', 'check', 'audit.html'])).hash,
  /** A batch whose routine has drifted, and which a model has repaired. */
  async BATCH_ID() {
    shop.routes['/'] = home('Figures');
    return (await cli.ok(['run', 'spend.json', '--tag', 'clients'])).runs[0].batch_id;
  },
};

/** No address of an example is ever called. */
const filled = async (word) =>
  word.includes('://')
    ? server.url
    : word.startsWith('px.example')
      ? proxy.url
      : ((await PLACEHOLDERS[word]?.()) ?? word);

async function run(line) {
  const words = wordsOf(line);
  const args = [];
  for (const word of words.slice(words.indexOf('belay') + 1)) args.push(await filled(word));
  if (args.includes('browserbase')) args.push('--base-url', `http://${NOBODY}`);
  if (args.includes('testmu')) args.push('--base-url', `ws://${NOBODY}`);
  const elsewhere = args[0] === 'restore' && { BELAY_DATA_DIR: join(cli.cwd, 'restored') };
  if (elsewhere) owned.defer(() => cli.run(['quit'], elsewhere));

  const { child, ended } = cli.start(args, { ...elsewhere });
  // For the commands that ask for an address or a key.
  child.stdin.on('error', () => {}).end(args.includes('cdp') ? `ws://${NOBODY}` : model.apiKey);
  return ended;
}

const pages = [...new Set([...FIRST, ...Object.keys(PAGES).toSorted()])];
const examples = pages.flatMap((page) => commandsIn(PAGES[page]).map((line) => [page, line]));

for (const [page, line] of examples) {
  test(`${page}: ${line}`, async () => {
    const { status, stdout, stderr } = await run(line);
    expect(status, stdout + stderr).toBe(0);
  });
}
