/** @module-tag long */
import { describe, expect, test } from 'vitest';
import { recordJob, RECORDING_METHODS, replayJob } from '../support/job-recorder';
import { buildListJob, buildListPage, buildOrders, lowercaseKeys, serveOrders } from '../support/list-layouts';
import { done, outcomeOf, workspace } from '../support/workspace';

async function recordList(method, markup, paging) {
  const state = { orders: buildOrders(25) };
  const w = await workspace({ routes: { '/': buildListPage(markup, paging), '/orders': serveOrders(() => state) } });
  const contract = await recordJob(w, method, buildListJob(paging, state.orders));
  async function readOrders() {
    const output = await replayJob(w, contract);
    return lowercaseKeys(output.orders ?? output);
  }
  return { w, state, contract, readOrders };
}

describe.each(RECORDING_METHODS)('a list recorded by %s', (method) => {
  test.for([
    ['table', 'next button'],
    ['split table', 'page links'],
    ['table', 'icon buttons'],
    ['cards', 'page list'],
    ['div table', 'load more'],
    ['cards', 'infinite scroll'],
    ['ARIA grid', 'virtual grid'],
  ])('is read whole from a %s with %s', async ([markup, paging]) => {
    const { state, readOrders } = await recordList(method, markup, paging);
    state.orders = buildOrders(paging === 'virtual grid' ? 200 : 34, 7);
    expect(await readOrders()).toEqual(state.orders);
  });
});

test('a long table is read whole, and one past the limit stops at once unless max_rows is set', async () => {
  const { w, state, contract } = await recordList('demonstration', 'table', 'none');
  state.orders = buildOrders(2100);
  w.steps = [done({ orders: state.orders.slice(0, 60) })];
  const byModel = await w.run({ task_goal: 'Report all orders.', output: { orders: 'table' } });
  expect(byModel.output?.orders).toEqual(state.orders);

  state.orders = buildOrders(20_010);
  expect(await replayJob(w, contract)).toMatch(/^limit_reached: The table has more than 20000 rows/);
  const steps = contract.routine.steps.map((step) => ({ ...step, action: { ...step.action, max_rows: 3 } }));
  const { orders } = await replayJob(w, { ...contract, routine: { ...contract.routine, steps } });
  expect(lowercaseKeys(orders)).toEqual(state.orders.slice(0, 3));
});

test('a table whose header is a table of its own can be empty', async () => {
  const { state, readOrders } = await recordList('demonstration', 'split table', 'none');
  state.orders = [];
  expect(await readOrders()).toEqual([]);
});

test('a row that is added or removed during paging gives no duplicate and no gap, and a failing page stops the run', async () => {
  const { state, readOrders } = await recordList('demonstration', 'table', 'next button');
  const changeOnce = (change) => (page) => {
    if (page === 2) [state.orders, state.beforePage] = [change(state.orders), undefined];
  };
  const original = state.orders;
  state.beforePage = changeOnce((orders) => [{ name: 'Newest', units: 1 }, ...orders]);
  expect(await readOrders()).toEqual(original);
  state.beforePage = changeOnce((orders) => orders.slice(1));
  expect(await readOrders()).toEqual(original);
  state.failingPage = 2;
  expect(await readOrders()).toMatch(/^recovery_exhausted: .*GET \/orders failed: HTTP 503/);
});

test('a table past the limit is refused on its first page, and max_rows reads its start', async () => {
  const { w, state, contract, readOrders } = await recordList('demonstration', 'table', 'next button');
  state.orders = buildOrders(25_000);
  w.shop.requests.length = 0;
  expect(await readOrders()).toMatch(/^limit_reached: The table has 25000 rows/);
  expect(w.shop.requests.filter(({ path }) => path === '/orders')).toHaveLength(1);
  contract.routine.steps[0].action.max_rows = 15;
  expect(await readOrders()).toEqual(state.orders.slice(0, 15));
});

test('a stated total or page count that the rows do not reach stops the run', async () => {
  const rows = buildOrders(10).map(({ name, units }) => `<tr><td>${name}<td>${units}`);
  const page = (total) => `<main><table><tr><th>Name<th>Units${rows.join('')}</table><p>1–10 von ${total}</p></main>`;
  const w = await workspace({ routes: { '/': page(10) } });
  const contract = await recordJob(w, 'demonstration', { reads: [{ name: 'orders', as: 'table', selector: 'td' }] });
  w.shop.routes['/'] = page(30);
  expect(await replayJob(w, contract)).toMatch(/^routine_drift: .*states 30 rows, and 10 could be read/);
  w.shop.routes['/'] = page(30).replace('1–10 von 30', 'Seite 1 von 3');
  expect(await replayJob(w, contract)).toMatch(/^routine_drift: .*states 2 further pages/);
});

test("a model's own paging is left out of the routine, and a value after the table is read from its first page", async () => {
  const state = { orders: buildOrders(25) };
  const w = await workspace({
    routes: { '/': buildListPage('table', 'next button'), '/orders': serveOrders(() => state) },
  });
  const steps = [{ clickOn: '#next' }, { clickOn: '#next' }];
  const contract = await recordJob(w, 'model', {
    steps,
    reads: [{ name: 'orders', as: 'table', value: state.orders }],
  });
  expect(contract.routine.steps.map(({ action }) => action.kind)).toEqual(['read']);
  const newest = await recordJob(w, 'demonstration', { reads: [{ name: 'newest', as: 'string', selector: 'td' }] });
  contract.routine.steps.push(...newest.routine.steps);
  contract.output.newest = 'string';
  state.orders = buildOrders(31, 2);
  expect(await replayJob(w, contract)).toEqual({ orders: state.orders, newest: state.orders[0].name });
});

test("a model's first page becomes the whole table, and its swapped cells are not accepted", async () => {
  const orders = buildOrders(25);
  const w = await workspace({
    routes: { '/': buildListPage('table', 'next button'), '/orders': serveOrders(() => ({ orders })) },
  });
  const report = (rows, task_goal = 'List the orders') => {
    w.steps = [done({ orders: rows })];
    return w.run({ task_goal, output: { orders: 'table' } });
  };
  expect((await report(orders.slice(0, 10))).output).toEqual({ orders });
  const selection = [orders[2], orders[5]];
  expect(outcomeOf(await report(selection))).toMatch(/^result_unconfirmed: .*further pages/);
  const named = await report(selection, `Look up ${selection[0].name} and ${selection[1].name}`);
  expect([outcomeOf(named), named.output]).toEqual(['succeeded', { orders: selection }]);
  const swapped = orders
    .slice(0, 10)
    .map((order, index) => (index < 2 ? { ...order, units: orders[1 - index].units } : order));
  expect(outcomeOf(await report(swapped))).toMatch(/^result_unconfirmed/);
});

test("a model's rows that end with its viewport become the whole table", async () => {
  const orders = buildOrders(60);
  const page = `<style>td{height:50px}</style>${buildListPage('table', 'none')}`;
  const w = await workspace({
    routes: { '/': page, '/orders': serveOrders(() => ({ orders })) },
    steps: [done({ orders: orders.slice(0, 17) })],
  });
  expect((await w.run({ output: { orders: 'table' } })).output).toEqual({ orders });
});

test('a field that is a link in one item and plain text in another is read from both', async () => {
  const buildPage = (owner) =>
    `<main><ul>${[`<a href="/a">Kim</a>`, owner].map((each, index) => `<li><span class="task">Task ${'AB'[index]}</span> <span class="owner">${each}</span>`).join('')}</ul></main>`;
  const w = await workspace({ routes: { '/': buildPage('<a href="/b">Lee</a>') } });
  const contract = await recordJob(w, 'demonstration', { reads: [{ name: 'tasks', as: 'table', selector: '.task' }] });
  w.shop.routes['/'] = buildPage('Former user');
  expect((await replayJob(w, contract)).tasks.map(({ owner }) => owner)).toEqual(['Kim', 'Former user']);
});
