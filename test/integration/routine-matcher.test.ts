import { chromium } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { findBrowser } from '../../electron/browser/discover';
import { ElementDescriptor } from '#shared/descriptor';
import { parseNumber } from '#shared/util/locale-numbers';
import { FIRST_SET } from '../support/page-changes/first-set';
import { SECOND_SET } from '../support/page-changes/second-set';
import { THIRD_SET } from '../support/page-changes/third-set';
// oxlint-disable-next-line import/default -- the build plugin makes this export
import source from '../support/page-changes/matcher-entry?page-script';
import { type PageChange, table } from '../support/page-changes/page-change';

let browser, page;

beforeAll(async () => {
  const { executable } = await findBrowser(process.env.BELAY_BROWSER ?? null);
  browser = await chromium.launch({ executablePath: executable, args: ['--disable-background-networking'] });
  page = await browser.newPage();
  await page.route('**', (route) =>
    route.fulfill({ contentType: 'text/html', body: '<!doctype html><html lang="en"><body>' }),
  );
  await page.goto('http://127.0.0.1/');
  await page.evaluate(source);
});
afterAll(() => browser?.close());

/** Shows a page and calls the matcher on it. `IT` stands for the marked element. */
const IT = '[data-it]';
const on = (html: string, method: string, ...parameters) =>
  page.evaluate(
    ([html, method, parameters, mark]) => {
      document.body.setHTMLUnsafe(html);
      const result = matcher[method](
        ...parameters.map((value) => (value === mark ? matcher.queryDeep(mark)[0] : value)),
      );
      return result?.element ? { marked: result.element.matches(mark) } : result;
    },
    [html, method, parameters, IT],
  );

async function replay({ before, after, read }: PageChange) {
  const descriptor = ElementDescriptor.parse(
    await on(before, read ? 'describeValue' : 'describeElement', IT, read?.as),
  );
  const find = (html: string) => on(html, read ? 'readValue' : 'locateElement', descriptor, read?.as);
  const [unchanged, changed] = [await find(before), await find(after)];
  const isRight = read ? changed.raw === read.raw : changed.marked;
  // As in a run, a text that is not one exact number stops the read.
  const stopped =
    changed.problem ||
    (read?.as === 'number' && !isRight && parseNumber(changed.raw, changed.context)?.isRounded !== false);
  const outcome = unchanged.problem ? 'unrecordable' : stopped ? 'stopped' : isRight ? 'replayed' : 'wrong';
  return { outcome, report: JSON.stringify({ descriptor, unchanged, changed }) };
}

describe('a changed page', () => {
  const changes = [...FIRST_SET, ...SECOND_SET, ...THIRD_SET];

  test.for(changes.filter((change) => change.harmless))('replays after $name', async (change) => {
    const { outcome, report } = await replay(change);
    expect(outcome, report).toBe('replayed');
  });

  test.for(changes.filter((change) => !change.harmless))('gives nothing wrong when $name', async (change) => {
    const { outcome, report } = await replay(change);
    expect(['stopped', 'replayed'], report).toContain(outcome);
  });
});

describe('anchoring a value that a model reported', () => {
  const twins = '<dl><dt>Spend</dt><dd>$50.00</dd><dt>Budget</dt><dd>$50.00</dd><dt>Clicks</dt><dd>150</dd></dl>';

  test('lets the name of the output decide between equal values, and otherwise gives up', async () => {
    expect(await on(twins, 'anchorValue', '50.00', 'number', 'daily_budget')).toMatchObject({ label: 'Budget' });
    expect(await on(twins, 'anchorValue', '50.00', 'number', 'amount')).toBeNull();
  });

  test('does not take part of a longer number, and stores nothing of the value', async () => {
    expect(await on(twins, 'anchorValue', '15', 'number', 'clicks')).toBeNull();
    expect(JSON.stringify(await on(twins, 'anchorValue', '150', 'number', 'clicks'))).not.toContain('150');
  });

  test.for([
    [
      'string',
      'Active',
      '<p>Account status: <b>Active</b></p>',
      '<p>Account status: <b>On hold, unpaid</b></p>',
      'On hold, unpaid',
    ],
    ['string', 'Kim Ode', '<p>User: Kim Ode (kim)</p>', '<p>User: Lee (lee)</p>', 'Lee'],
    ['string', 'kim', '<div>Logged in as kim</div>', '<div>Logged in as lee</div>', 'lee'],
    [
      'date',
      '2027/01/02',
      '<div>start.txt · Last modified: 2027/01/02 16:00 by kim</div>',
      '<div>start.txt · Last modified: 2026/11/30 09:12 by lee</div>',
      '2026/11/30 09:12',
    ],
    ['number', '4', '<p>Spend: $3.00<br>Clicks: 4</p>', '<p>Clicks: 17<br>Spend: $4.00</p>', '17'],
    ['number', '4', '<p>Spend $3.00, 4 clicks</p>', '<p>Spend $9.10, 17 clicks</p>', '17'],
    ['number', '12', '<p>Showing 12 of 40 orders</p>', '<p>Showing 7 of 9 orders</p>', '7'],
    ['number', '40', '<p>Showing 12 of 40 orders</p>', '<p>Showing 7 of 9 orders</p>', '9'],
    ['number', '50', '<label>Budget <input value="50"></label>', '<label>Budget <input value="75"></label>', '75'],
  ])('finds the %s %s in a line and reads another account by it', async ([as, raw, before, after, expected]) => {
    const descriptor = await on(before, 'anchorValue', raw, as, 'value');
    expect(descriptor).not.toBeNull();
    expect(await on(after, 'readValue', descriptor, as), JSON.stringify(descriptor)).toMatchObject({ raw: expected });
  });

  test('does not take a cell that equals a count by chance', async () => {
    const items = table(
      ['id', 'name'],
      [
        ['1', 'Mug'],
        ['2', 'Lamp'],
      ],
    );
    expect(await on(items, 'anchorValue', '2', 'number', 'rows')).toBeNull();
    const counted = `${items}<label><input type="checkbox">2 rows</label>`;
    expect(await on(counted, 'anchorValue', '2', 'number', 'rows')).toMatchObject({ suffix: 'rows' });
  });

  test('reads 200 accounts with their own values, row orders and number formats', async () => {
    const locales = ['en-US', 'de-DE', 'fr-FR', 'de-CH', 'en-IN', 'pt-BR', 'ja-JP', 'sv-SE'];
    const account = (index: number) => {
      const locale = locales[index % locales.length];
      const money = (amount: number) =>
        amount.toLocaleString(locale, { style: 'currency', currency: index % 3 ? 'EUR' : 'USD' });
      const spend = 1000.25 + index * 977;
      const rows = [
        ['Winter sale', money(spend)],
        ['Winter sale 2', money(index)],
        ['Brand', money(spend + 1)],
      ];
      const turned = rows.map((_, row) => rows[(row + index) % rows.length]);
      return {
        spend,
        html: `<main lang="${locale}"><h1>Client ${index}</h1>${table(['Campaign', 'Spend'], turned)}</main>`,
      };
    };
    const descriptor = await on(account(0).html, 'anchorValue', '1,000.25', 'number', 'spend');
    const accounts = Array.from({ length: 200 }, (_, index) => account(index + 1));
    const readings = await Promise.all(accounts.map(({ html }) => on(html, 'readValue', descriptor, 'number')));
    expect(readings.map(({ raw = '', context }) => parseNumber(raw, context)?.value)).toEqual(
      accounts.map(({ spend }) => spend),
    );
  });
});

test.for(['…', '—', 'Loading...', '<span class="skeleton">00</span>'])(
  'reports %s as loading, not as a value',
  async (placeholder) => {
    const fact = (value: string) => `<dl><dt>Status</dt><dd data-it>${value}</dd></dl>`;
    const descriptor = await on(fact('Active'), 'describeValue', IT, 'string');
    expect(await on(fact(placeholder), 'readValue', descriptor, 'string')).toMatchObject({ problem: 'loading' });
  },
);

test('keeps what a field holds out of every description', async () => {
  const field = '<label id="l">Password <input type="text" autocomplete="current-password" value="hunter2"></label>';
  for (const html of [
    field.replace('<input', '<input data-it'),
    field.replace('<label', '<label data-it'),
    `${field}<button data-it aria-labelledby="l">`,
  ]) {
    const descriptor = await on(html, 'describeElement', IT);
    expect(descriptor.name).toBe('Password');
    expect(JSON.stringify(descriptor)).not.toContain('hunter2');
  }
});

test('tells list items apart by the name that follows their link', async () => {
  const menu = (database: string, ...names: string[]) =>
    `<ul>${names.map((name) => `<li><a href="/?db=${database}&select=${name}" ${name === 'items' ? 'data-it' : ''}>select</a> <a href="#">${name}</a>`).join('')}</ul>`;
  const descriptor = await on(menu('a', 'items', 'orders'), 'describeElement', IT);
  expect(await on(menu('b', 'orders', 'items'), 'locateElement', descriptor)).toEqual({ marked: true });
  expect(await on(menu('b', 'orders'), 'locateElement', descriptor)).toMatchObject({ problem: 'missing' });
});

test('keeps the tokens of a link out of its description', async () => {
  const descriptor = await on('<a data-it href="/doku.php?do=logout&sectok=abc123">Log out</a>', 'describeElement', IT);
  expect(descriptor.attributes.href).toBe('/doku.php?do=logout');
});

test.for([
  ['<header><span id="who" data-it>kim</span></header>', '#who'],
  ['<header><div class="user css-1x2"><b data-it>kim</b></div><b>Pro</b></header>', 'div.user b'],
  ['<nav><i class="name user-kim" data-it>kim</i></nav><p><i class="name">lee</i></p>', 'nav i.name'],
])('selects the account name in %s by what lasts', async ([html, selector]) => {
  expect(await on(html, 'stableSelector', IT)).toBe(selector);
});
