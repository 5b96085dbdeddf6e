import { readFileSync } from 'node:fs';
import * as fc from 'fast-check';
import { unzipSync, zipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import writeXlsxFile from 'write-excel-file/node';
import { readTable } from '../../electron/profiles/tables/read-table';
import { unescapeFormula, writeTable } from '../../electron/profiles/tables/write-table';
import { manyAccounts, SEED, startFleet } from '../support/fleet';

const GRID = [
  ['id', 'proxy', 'region', 'site', 'account', 'password', 'tags'],
  ['007', 'socks5://u:proxy-pw@px.test:1080', 'DE', 'ads', 'Müller', 'hunter2', 'eu'],
  ['p2', 'direct', 'US', 'ads', '1234567890', '', ''],
];
const joined = (separator, grid = GRID) => grid.map((row) => row.join(separator)).join('\n');
const CLEAN = joined(',');
const workbook = (...sheets) => writeXlsxFile(sheets.map((data, n) => ({ data, sheet: `Sheet${n + 1}` }))).toBuffer();

describe('files as people save them', () => {
  test.each([
    ['clean', () => CLEAN],
    ['tabs', () => joined('\t')],
    ['semicolons under a sep line', () => `sep=;\n${joined(';')}`],
    ['a byte-order mark and CRLF', () => `\ufeff${CLEAN.replaceAll('\n', '\r\n')}\r\n`],
    ['a title and empty rows', () => `Accounts, May\nName:,Fleet\n\n${CLEAN.replaceAll('\n', '\n,,,,,,\n')}`],
    [
      'spaces and quotes',
      () =>
        joined(
          ', ',
          GRID.map((row) => row.map((cell) => `"${cell}"`)),
        ),
    ],
    [
      'other cases and spellings',
      () =>
        CLEAN.replace(/^.*/, 'Profile ID,PROXY,Country,Platform,Account Name,Password,Group')
          .replace('DE', 'germany')
          .replace('ads', 'https://www.ads.test/'),
    ],
    ['Excel’s Unicode text', () => Buffer.from(`\ufeff${joined('\t', GRID).replaceAll('\n', '\r\n')}`, 'utf16le')],
    ['a repeated header', () => joined(',', [GRID[0], GRID[1], GRID[0], GRID[2]])],
    ['zeros kept the Excel way', () => CLEAN.replace('007', '="007"')],
    [
      'a workbook with a cover sheet and a number',
      () => workbook([['Title'], ['Fleet']], GRID.with(2, GRID[2].with(4, 1234567890))),
    ],
  ])('%s', async (_, content) => {
    const { call, file, fleet } = await startFleet();
    expect(await call('profiles.import', { source: file('table', await content()) })).toMatchObject({
      applied: true,
      rows: 2,
    });
    const { rows } = await call('profiles.list');
    expect(rows).toMatchObject([
      {
        id: '007',
        region: 'DE',
        timezone: 'Europe/Berlin',
        locale: 'de-DE',
        tags: ['eu'],
        accounts: [{ label: 'Müller', identity: 'Müller', site_id: 'ads' }],
      },
      {
        id: 'p2',
        proxy: 'direct',
        timezone: 'America/New_York',
        accounts: [{ label: '1234567890', has_password: false }],
      },
    ]);
    expect(fleet.secretsOf('007')).toEqual(['proxy-pw', 'hunter2']);
  });

  test.each([
    ['no header', () => joined(',', GRID.slice(1)), /No header row/],
    ['no rows', () => GRID[0].join(), /no rows/],
    ['a legacy encoding', () => Buffer.from(CLEAN, 'latin1'), /not UTF-8 text: line 2.*--encoding/],
    ['an open quote', () => CLEAN.replace('hunter2', '"hunter2'), /Row 2 has a quotation mark/],
    ['a column twice', () => CLEAN.replace('tags', 'ID'), /Two columns/],
    ['two sheets of accounts', () => workbook(GRID, GRID), /Several sheets.*Sheet1, Sheet2/],
    ['half a workbook', async () => (await workbook(GRID)).subarray(0, 900), /not a readable/],
    [
      'a far-off cell',
      () => zipSync({ 'xl/worksheets/sheet1.xml': Buffer.from('<c r="XFD1048576"><v>1</v></c>') }),
      /XFD1048576/,
    ],
    ['too many rows', () => `id,proxy\n${'a,direct\n'.repeat(50_001)}`, /more than 50,000 rows/],
  ])('%s is refused by name', async (_, content, message) => {
    const { call, file } = await startFleet();
    await expect(call('profiles.import', { source: file('table', await content()) })).rejects.toThrow(message);
  });
});

test('every wrong row is named, without its secrets, and nothing is stored', async () => {
  const { importText, fleet, call } = await startFleet();
  const report = await importText(`id,proxy,region,site,account,totp
good,px.test:1:u:hunter2,US,ads,a,
no-proxy,,US,ads,a,
port,px.test:70000:u:hunter2,,,,
place,direct,Atlantis,,,
site,direct,,adz,a,
code,direct,,ads,a,hunter2!
good,px.test:2,,ads,b,
good,,,ads,A,${SEED}
1.23457E+11,direct,,,,
shifted,direct,US,ads,Acme,Inc,hunter2`);
  expect(report.errors.map(({ row, message }) => `${row} ${message}`)).toEqual(
    [
      /^3 .*needs a proxy/,
      /^4 .*port/,
      /^5 .*not a country/,
      /^6 .*no site "adz".*"ads"/,
      /^7 .*setup key/,
      /^8 .*another proxy/,
      /^9 .*also in row 2/,
      /^10 .*shortened/,
      /^11 .*more cells/,
    ].map((pattern) => expect.stringMatching(pattern)),
  );
  expect(JSON.stringify(report)).not.toMatch(/hunter2|JBSW/);
  expect([report.applied, fleet.profiles.count(), (await call('proxies.list')).total]).toEqual([false, 0, 0]);
});

test('profile managers’ column names are understood, and secret-looking ones never become fields', async () => {
  const { importText, fleet } = await startFleet();
  const mapping = { remark: 'field', 'daily budget': 'field', 'API Key': 'field', spare: 'field' };
  const report = await importText(
    `name,remark,platform,username,fakey,proxy_type,proxy_host,proxy_port,proxy_user,proxy_password,countrycode,Daily Budget,API Key,cookie,spare
p1,VIP,ads.test,ann,jbsw y3dp ehpk 3pxp,Socks5,px.test,1080,u,p@ss:1,uk,12,hunter2,sid=hunter2,http://u:hunter2@px.test:1`,
    { mapping },
  );
  const { region, accounts } = fleet.profiles.get('p1');
  expect(region).toBe('GB');
  expect(fleet.profiles.route('p1')).toEqual({
    protocol: 'socks5',
    host: 'px.test',
    port: 1080,
    username: 'u',
    password: 'p@ss:1',
  });
  expect(accounts[0].fields).toEqual({ remark: 'VIP', daily_budget: '12' });
  expect(fleet.accounts.credentials(accounts[0].id)).toEqual({ username: 'ann', totp: SEED });
  expect(report.notes.filter((note) => note.includes('left out'))).toHaveLength(2);
});

test('an error cell in a workbook is not taken for an empty one', async () => {
  const { call, file } = await startFleet();
  const files = unzipSync(await workbook(GRID));
  const sheet = 'xl/worksheets/sheet1.xml';
  const xml = Buffer.from(files[sheet]).toString();
  files[sheet] = Buffer.from(xml.replace(/<c r="C2".*?<\/c>/, '<c r="C2" t="e"><v>#N/A</v></c>'));
  expect((await call('profiles.import', { source: file('lookup.xlsx', zipSync(files)) })).errors).toEqual([
    { row: 2, message: '"region" holds a spreadsheet error, #N/A.' },
  ]);
});

test('rows may share a profile, and each may say part of it', async () => {
  const { importText, fleet } = await startFleet();
  await importText(
    'id,proxy,region,account,entry_url,tags\nboss,,,a,https://ads.test/a,x\nboss,px.test:1,JP,b,https://ads.test/b,y',
  );
  expect(fleet.profiles.get('boss')).toMatchObject({
    timezone: 'Asia/Tokyo',
    tags: ['x', 'y'],
    accounts: [{ label: 'a' }, { label: 'b' }],
  });
});

test('importing again updates, and an empty cell erases nothing', async () => {
  const { importText, fleet } = await startFleet();
  expect(await importText(CLEAN, { dry_run: true })).toMatchObject({ applied: false, profiles: { created: 2 } });
  expect(fleet.profiles.count()).toBe(0);
  await importText(CLEAN);
  const before = fleet.profiles.get('007');
  expect(await importText(CLEAN)).toMatchObject({ profiles: { unchanged: 2 }, accounts: { unchanged: 2 } });
  const report = await importText('id,proxy,account,password,budget\n007,,müller,,9\np2,,1234567890,fresh,', {
    mapping: { budget: 'field' },
  });
  expect(report.accounts).toEqual({ created: 0, updated: 2, unchanged: 0 });
  expect(fleet.profiles.get('007')).toMatchObject({
    proxy: before.proxy,
    tags: ['eu'],
    accounts: [{ id: before.accounts[0].id, fields: { budget: '9' } }],
  });
  expect([fleet.secretsOf('007'), fleet.secretsOf('p2')]).toEqual([['proxy-pw', 'hunter2'], ['fresh']]);
});

test('a locked vault takes an import without secrets, and none with', async () => {
  const { importText, fleet } = await startFleet({ chain: null });
  await expect(importText(CLEAN)).rejects.toMatchObject({ code: 'vault_locked' });
  await expect(importText('id,proxy,account,password\np1,direct,a,pw')).rejects.toMatchObject({ code: 'vault_locked' });
  expect(fleet.profiles.count()).toBe(0);
  expect((await importText('id,proxy,account\np1,px.test:1,a')).applied).toBe(true);
});

test.each(['csv', 'tsv', 'xlsx'])('a %s export holds no secret, and importing it changes nothing', async (ending) => {
  const { importText, call, path, fleet } = await startFleet();
  await importText(`${CLEAN}\n=1+1,direct,,ads,@ann,,`);
  const source = { path: path(`fleet.${ending}`) };
  await call('profiles.export', source);
  expect(JSON.stringify(await readTable(source, { isKnownName: (name) => name === 'id' }))).not.toMatch(
    /hunter2|proxy-pw/,
  );
  if (ending !== 'xlsx') expect(readFileSync(source.path, 'utf8')).not.toMatch(/(^|[,\t])"?[=@]/m);
  expect(await call('profiles.import', { source })).toMatchObject({
    profiles: { unchanged: 3 },
    accounts: { unchanged: 3 },
  });
  expect(fleet.profiles.route('007').password).toBe('proxy-pw');
});

test('any text survives being written and read as a table', async () => {
  const { path } = await startFleet();
  const piece = fc.constantFrom('a', ',', ';', '"', '\n', '\t', '=', '-', '1', ' ', 'ü', '|');
  const cell = fc.array(piece).map((pieces) => pieces.join('').trim());
  await fc.assert(
    fc.asyncProperty(
      fc.constantFrom('csv', 'tsv', 'xlsx'),
      fc.array(fc.tuple(cell, cell), { minLength: 1 }),
      async (ending, cells) => {
        const rows = cells.map((pair, n) => [`p${n}`, ...pair]);
        await writeTable(path(`t.${ending}`), ['id', 'x', 'y'], rows);
        const table = await readTable({ path: path(`t.${ending}`) }, { isKnownName: (name) => name === 'id' });
        expect(table.rows.map((row) => row.cells.map(unescapeFormula))).toEqual(rows);
      },
    ),
    { seed: 5, numRuns: 60 },
  );
});

test('a damaged table is read or explained, and never shows a password', async () => {
  const { importText } = await startFleet();
  const splice = fc.tuple(
    fc.nat(CLEAN.length),
    fc.nat(3),
    fc.constantFrom('"', '\n', ';', '\0', '=', '__proto__', '', '\t'),
  );
  await fc.assert(
    fc.asyncProperty(fc.array(splice, { maxLength: 3 }), async (splices) => {
      const text = splices.reduce((last, [at, cut, put]) => last.slice(0, at) + put + last.slice(at + cut), CLEAN);
      const outcome = await importText(text, { dry_run: true }).catch((error) => error);
      expect(outcome.code ?? 'bad_input').toBe('bad_input');
      expect(outcome.message ?? JSON.stringify(outcome.errors)).not.toMatch(/u:proxy-pw/);
    }),
    { seed: 5, numRuns: 300 },
  );
});

test('a long import can be cancelled at any stage, and keeps an edit made meanwhile', async () => {
  const { importText, fleet, store } = await startFleet();
  const text = manyAccounts(1000);
  for (const percent of [0, 33, 66]) {
    const cancel = new AbortController();
    const onProgress = ({ done }) => done >= percent && cancel.abort();
    await expect(importText(text, {}, { signal: cancel.signal, onProgress })).rejects.toMatchObject({
      code: 'cancelled',
    });
  }
  expect([fleet.profiles.count(), store.database.number('SELECT count(*) FROM secrets')]).toEqual([0, 0]);

  const onProgress = ({ done }) => done >= 66 && fleet.profiles.save({ id: 'shop-1', proxy: 'direct', scale: 2 });
  expect((await importText(text, {}, { onProgress })).profiles).toMatchObject({ created: 999, updated: 1 });
  expect(fleet.profiles.get('shop-1')).toMatchObject({ scale: 2, region: 'DE' });
});
