import { expect, test } from 'vitest';
import writeXlsxFile from 'write-excel-file/node';
import { createInputLookup, removeUnusedColumns } from '../../../electron/runs/input-rows';
import { spelledAsIn } from '../../../electron/runs/templates';
import { ADS, startFleet } from '../../support/fleet';

const SHOP = { ...ADS, id: 'shop', domains: ['shop.test'], home: 'https://shop.test/' };

/** The budget of each of the accounts p1/ads/main and p2/ads/main. */
async function getBudgets(rows, task_goal = 'Set {{budget}}') {
  const { importText, fleet } = await startFleet({ sites: [ADS, SHOP] });
  await importText('id,proxy,site,account,username\np1,direct,ads,main,ann\np2,direct,ads,main,bo');
  const getInputRow = createInputLookup(fleet, { task_goal }, rows);
  return ['p1', 'p2']
    .map((id) => fleet.profiles.get(id))
    .map((profile) => getInputRow({ profile, account: profile.accounts[0] }).budget);
}

test.each([
  [
    { id: 'p1', account: 'main' },
    { id: 'P2', account: 'Main' },
  ],
  [
    { Profile: 'p1', account: '' },
    { Profile: 'p2', account: 'main' },
  ],
  [
    { account: 'main', username: 'ann' },
    { account: 'main', username: 'bo' },
  ],
])('a row goes to the account that all of its identifying columns name: %j', async (first, second) => {
  expect(
    await getBudgets([
      { ...second, budget: '2' },
      { ...first, budget: '1' },
    ]),
  ).toEqual(['1', '2']);
});

test.each([
  [[{ id: 'p1', account: 'main' }], 'no row for main in profile p2'],
  [[{ id: 'p1', account: 'other' }], 'no row for main in profile p1'],
  [[{ id: 'p1', site: 'shop.test' }], 'no row for main in profile p1'],
  [[{ account: 'main' }], 'an account of p1 and one of p2'],
  [[{ id: 'p1' }, { id: 'p1', account: 'main' }], 'several rows'],
  [[{ id: 'p1', budget: '1.23457E+11' }], 'shortened'],
])('the rows %j are refused', async (rows, message) => {
  await expect(getBudgets(rows)).rejects.toThrow(message);
});

test('an id column that fills the task’s {{id}} identifies nothing, unless it holds profile ids', async () => {
  const rows = [
    { account: 'main', username: 'ann', id: '17', budget: '1' },
    { account: 'main', username: 'bo', id: '18', budget: '2' },
  ];
  expect(await getBudgets(rows, 'Set {{budget}} of {{id}}')).toEqual(['1', '2']);
  await expect(getBudgets([{ account: 'main', id: 'p1' }], 'Open {{id}}')).rejects.toThrow('in profile p2');
});

test.each(['1.23457E+11', '"1,23457E+11"', '1E+15', '1.20E+04', '#######', '#NUM!'])(
  'the input %s is refused with its row',
  async (cell) => {
    const { call } = await startFleet();
    await expect(call('tables.read', { source: { text: `account,order\nann,${cell}` } })).rejects.toThrow(
      /^Row 2: .*"order"/,
    );
  },
);

test('a column that the task does not use is kept with neither the run nor the schedule', async () => {
  const { fleet } = await startFleet();
  const profile = fleet.profiles.save({ id: 'p1', proxy: 'direct' });
  const contract = { task_goal: 'Set {{budget}}' };
  const rows = [{ id: 'p1', budget: '5', Hasło: 'hunter2' }];
  expect(createInputLookup(fleet, contract, rows)({ profile, account: null })).toEqual({ budget: '5' });
  expect(removeUnusedColumns(contract, rows)).toEqual([{ id: 'p1', budget: '5' }]);
});

test('a workbook’s cells are read as they are displayed', async () => {
  const { call, file } = await startFleet();
  const readCells = async (cells) => {
    const bytes = await writeXlsxFile([
      ['account', ...cells.map((_, index) => `c${index}`)],
      ['ann', ...cells],
    ]).toBuffer();
    return Object.values((await call('tables.read', { source: file('inputs.xlsx', bytes) })).rows[0]).slice(1);
  };
  const cases = [
    [0.15, '0%', '15%'],
    [2134, '00000', '02134'],
    [1234.5, '"R&D $"#,##0.00', 'R&D $1,234.50'],
    [-5, '0.00;[Red](0.00)', '(5.00)'],
    [46388, 'dd.mm.yyyy', '01.01.2027'],
    [0.375, 'hh:mm', '09:00'],
    [123456789012, undefined, '123456789012'],
    [0.1 + 0.2, undefined, '0.3'],
    [1e-7, undefined, '0.0000001'],
  ];
  expect(await readCells(cases.map(([value, format]) => ({ value, format, type: Number })))).toEqual(
    cases.map((row) => row[2]),
  );
  await expect(readCells([{ value: 2 ** 60, format: '0', type: Number }])).rejects.toThrow('shortened');
});

test('inputs are read by account, without columns that sound secret', async () => {
  const { call } = await startFleet();
  expect(await call('tables.read', { source: { text: 'June\nAccount;budget;Password\nann;1,5;hunter2' } })).toEqual({
    columns: ['account', 'budget'],
    rows: [{ account: 'ann', budget: '1,5' }],
    left_out: ['Password'],
  });
});

test('a column fills the input of the same name, however it is spelled', () => {
  const rows = [{ account: 'ann', 'DAILY BUDGET': '5' }];
  expect(spelledAsIn({ task_goal: 'Set {{daily_budget}}' }, rows)).toEqual([{ account: 'ann', daily_budget: '5' }]);
});
