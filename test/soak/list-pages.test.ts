import { setTimeout as delay } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { recordJob, replayJob, sendJson } from '../support/job-recorder';
import { workspace } from '../support/workspace';

const OPTIONS = { timeout: 180_000 };
const STOP_REASON = /^(routine_drift|recovery_exhausted|result_unconfirmed): /;
const BUYERS = ['Halden', 'Ibarra', 'Jansen', 'Kovac', 'Lindqvist', 'Moreau', 'Novak'];
const TABLE_HEAD = '<thead><tr><th>Order</th><th>Buyer</th><th>Total</th></tr></thead>';
const CLIENT_SCRIPT = `const renderRows = (list) => list.map((row) => '<tr><td>' + row.order + '<td>' + row.buyer + '<td>' + row.total).join('');
  const fetchRows = (offset, limit = 10) => fetch('/api/orders?offset=' + offset + '&limit=' + limit).then((response) => response.json());`;

const buildRows = (rowCount, seed = 0) =>
  Array.from({ length: rowCount }, (_, index) => ({
    order: `SO-${2000 + seed * 1000 + index}`,
    buyer: BUYERS[(index + seed) % BUYERS.length],
    total: 110 + ((index * 53 + seed * 7) % 700),
  }));
const getParameter = ({ query }, name, fallback) => Number(new URLSearchParams(query).get(name) ?? fallback);
const renderRows = (rows) =>
  rows.map(({ order, buyer, total }) => `<tr><td>${order}</td><td>${buyer}</td><td>${total}</td></tr>`).join('');
const renderTable = (rows = []) => `<table>${TABLE_HEAD}<tbody id="rows">${renderRows(rows)}</tbody></table>`;

/** Records a read of `state.rows`, which `/api/orders` serves after `state.delayMs`. The model reports the first 10 rows. */
async function recordTable(method, state, page, { selector = 'tbody td', routes = {}, steps = [] } = {}) {
  async function serveRows(seen, response) {
    const offset = getParameter(seen, 'offset', 0);
    if (offset > 0) await delay(state.delayMs ?? 0);
    sendJson(response, {
      items: state.rows.slice(offset, offset + getParameter(seen, 'limit', 10)),
      count: state.rows.length,
    });
  }
  const w = await workspace({ routes: { '/': page, '/api/orders': serveRows, ...routes } });
  const reads = [{ name: 'orders', as: 'table', selector, value: state.rows.slice(0, 10) }];
  const contract = await recordJob(w, method, { steps, reads });
  return { shop: w.shop, replay: () => replayJob(w, contract) };
}

/** Asserts one output row per row of `rows`, in order, containing that row's cells. */
function expectRows(output, rows) {
  if (typeof output === 'string') throw new Error(`Expected ${rows.length} rows, but the replay stopped: ${output}`);
  const actualRows = output.orders.map((row) => Object.values(row).map(String));
  expect(actualRows.length, `row count; last rows: ${JSON.stringify(actualRows.slice(-2))}`).toBe(rows.length);
  expect(actualRows).toEqual(rows.map((row) => expect.arrayContaining(Object.values(row).map(String))));
}
const expectRowsOrStop = (output, rows) =>
  typeof output === 'string' ? expect(output).toMatch(STOP_REASON) : expectRows(output, rows);

test('a WordPress list with pagers above and below and a page input is read whole (model)', OPTIONS, async () => {
  const state = { rows: buildRows(7) };
  const renderPage = (seen) => {
    const pageNumber = getParameter(seen, 'paged', 1);
    const pageCount = Math.ceil(state.rows.length / 10);
    const renderLink = (symbol, target) =>
      target < 1 || target > pageCount || target === pageNumber
        ? `<span class="button disabled">${symbol}</span>`
        : `<a class="button" href="/?paged=${target}">${symbol}</a>`;
    const pager = `<div class="tablenav-pages"><span>${state.rows.length} items</span> ${pageCount > 1 ? `${renderLink('«', 1)} ${renderLink('‹', pageNumber - 1)} <input size="2" value="${pageNumber}"> of ${pageCount} ${renderLink('›', pageNumber + 1)} ${renderLink('»', pageCount)}` : ''}</div>`;
    return `<main><h1>Orders</h1>${pager}${renderTable(state.rows.slice(pageNumber * 10 - 10, pageNumber * 10)).replace('</table>', `${TABLE_HEAD.replaceAll('thead', 'tfoot')}</table>`)}${pager}</main>`;
  };
  const { replay } = await recordTable('model', state, renderPage);
  state.rows = buildRows(43, 1);
  expectRows(await replay(), state.rows);
});

test(
  'an ASP.NET-style pager row with page blocks and an ellipsis link is read whole (demonstration)',
  OPTIONS,
  async () => {
    const state = { rows: buildRows(16) };
    const renderPage = (seen) => {
      const pageNumber = getParameter(seen, 'page', 1);
      const pageCount = Math.ceil(state.rows.length / 10);
      const firstPage = Math.floor((pageNumber - 1) / 3) * 3 + 1;
      const cells = [firstPage - 1, firstPage, firstPage + 1, firstPage + 2, firstPage + 3]
        .filter((target) => target >= 1 && target <= pageCount)
        .map(
          (target) =>
            `<td>${target === pageNumber ? `<span>${target}</span>` : `<a href="javascript:loadPage(${target})">${target < firstPage || target > firstPage + 2 ? '...' : target}</a>`}</td>`,
        );
      return `<main><table id="GridView1"><tr><th>Order<th>Buyer<th>Total</tr>${renderRows(state.rows.slice(pageNumber * 10 - 10, pageNumber * 10))}
      <tr><td colspan="3"><table><tr>${cells.join('')}</tr></table></td></tr></table></main><script>function loadPage(target) { location.search = 'page=' + target }</script>`;
    };
    const { replay } = await recordTable('demonstration', state, renderPage);
    state.rows = buildRows(48, 1);
    expectRows(await replay(), state.rows);
  },
);

test(
  'exactly 10 rows beside month arrows, an onboarding Next and a Show more link are read without a click (demonstration)',
  OPTIONS,
  async () => {
    const state = { rows: buildRows(6) };
    const renderPage = ({
      query,
    }) => `<main><div class="toolbar"><a href="/?month=12" aria-label="Previous month">‹</a> January 2027 <a href="/?month=2" aria-label="Next month">›</a></div>
    ${renderTable(query ? buildRows(4, 5) : state.rows)}
    <div class="tip"><h4>Getting started</h4><p>Connect your bank account. <a href="/help">Show more</a></p><button onclick="fetch('/tour/advance')">Next</button></div></main>`;
    const { replay, shop } = await recordTable('demonstration', state, renderPage);
    state.rows = buildRows(10, 1);
    expectRows(await replay(), state.rows);
    expect(
      shop.requests.filter(({ path, query }) => path !== '/' || query).map(({ path, query }) => path + query),
    ).toEqual([]);
  },
);

test("an order's 20 line items do not continue into the next order (model)", OPTIONS, async () => {
  const state = { rows: buildRows(5) };
  const renderPage = (
    rows,
    next,
  ) => `<main><header><h1>Shipment 5512</h1><nav aria-label="Pagination"><a href="/shipments/5511" aria-label="Previous">‹</a> ${next ? '<a href="/shipments/5513" aria-label="Next">›</a>' : ''}</nav></header>
    <section><h2>Carrier</h2><p>Road freight</p></section><section><h2>Orders</h2>${renderTable(rows)}</section></main>`;
  const { replay } = await recordTable('model', state, () => renderPage(state.rows, true), {
    routes: { '/shipments/5513': renderPage(buildRows(3, 6), false).replace('Shipment 5512', 'Shipment 5513') },
  });
  state.rows = buildRows(20, 1);
  expectRows(await replay(), state.rows);
});

test(
  'a complete table beside "20 of 500 orders used" and a "View all" plans link is accepted (model)',
  OPTIONS,
  async () => {
    const state = { rows: buildRows(8) };
    const renderPage = () =>
      `<main><h2>Orders</h2><p>${state.rows.length} of 500 orders used on your plan. <a href="/plans">View all plans</a></p>${renderTable(state.rows)}<p>0 of ${state.rows.length} row(s) selected.</p><button>Export</button></main>`;
    const { replay } = await recordTable('model', state, renderPage);
    state.rows = buildRows(20, 1);
    expectRows(await replay(), state.rows);
  },
);

test('a MUI pager whose label updates 4 s before its rows is read whole (demonstration)', OPTIONS, async () => {
  const state = { rows: buildRows(13), delayMs: 0 };
  const page = `<main>${renderTable()}<div class="MuiTablePagination-root">Rows per page: <select><option>10<option>25</select> <p id="range"></p>
    <button aria-label="Go to previous page">&lt;</button><button id="next" aria-label="Go to next page">&gt;</button></div></main>
    <script>${CLIENT_SCRIPT} let offset = 0, count = 0;
    function renderRange() { range.textContent = (offset + 1) + '–' + Math.min(count, offset + 10) + ' of ' + (offset + 10 < count ? 'more than ' + (offset + 10) : count); next.disabled = offset + 10 >= count }
    async function loadPage() { const data = await fetchRows(offset); count = data.count; rows.innerHTML = renderRows(data.items); renderRange() }
    next.onclick = () => { offset += 10; renderRange(); loadPage() }; loadPage()</script>`;
  const { replay } = await recordTable('demonstration', state, page);
  Object.assign(state, { rows: buildRows(30, 1), delayMs: 4000 });
  expectRows(await replay(), state.rows);
});

test(
  'a list that is cut to 10 rows with only a "View all" link is not reported as whole (model)',
  OPTIONS,
  async () => {
    const state = { rows: buildRows(6) };
    const renderPage = () =>
      `<main><h2>Open orders (${state.rows.length})</h2>${renderTable(state.rows.slice(0, 10))}${state.rows.length > 10 ? '<a href="/all">View all</a>' : ''}</main>`;
    const { replay } = await recordTable('model', state, renderPage, {
      routes: { '/all': () => `<main><h2>Open orders</h2>${renderTable(state.rows)}</main>` },
    });
    state.rows = buildRows(26, 1);
    expectRowsOrStop(await replay(), state.rows);
  },
);

test('a "Load more" row inside the table body is pressed and is not a data row (demonstration)', OPTIONS, async () => {
  const state = { rows: buildRows(9), delayMs: 0 };
  const page = `<main>${renderTable()}</main><script>${CLIENT_SCRIPT} const loadedRows = [];
    async function loadMore() { if (window.more) more.parentNode.innerHTML = 'Loading…'; const data = await fetchRows(loadedRows.length); loadedRows.push(...data.items);
      rows.innerHTML = renderRows(loadedRows) + (loadedRows.length < data.count ? '<tr><td colspan="3"><a id="more" href="#" onclick="loadMore(); return false">Load more</a>' : '') } loadMore()</script>`;
  const { replay } = await recordTable('demonstration', state, page);
  Object.assign(state, { rows: buildRows(34, 1), delayMs: 1500 });
  expectRows(await replay(), state.rows);
});

test('a window-scrolled virtual table with spacer rows and lazy blocks is read whole (model)', OPTIONS, async () => {
  const state = { rows: buildRows(8), delayMs: 0 };
  const page = `<style>tbody tr{height:40px}table{border-collapse:collapse}html{overflow-anchor:none}</style><main>${renderTable()}</main><script>${CLIENT_SCRIPT} const loadedRows = []; let count = 1, isLoading = false;
    async function renderWindow() { const start = Math.max(0, Math.floor((scrollY - 130) / 40) - 2), end = Math.min(loadedRows.length, start + Math.ceil(innerHeight / 40) + 5);
      const renderSpacer = (rowCount) => rowCount > 0 ? '<tr style="height:' + rowCount * 40 + 'px"><td colspan="3"></td></tr>' : '';
      rows.innerHTML = renderSpacer(start) + renderRows(loadedRows.slice(start, end)) + renderSpacer(loadedRows.length - end);
      if (isLoading || end < loadedRows.length || loadedRows.length >= count) return;
      isLoading = true; const data = await fetchRows(loadedRows.length, 50); count = data.count; loadedRows.push(...data.items); isLoading = false; renderWindow() }
    onscroll = renderWindow; renderWindow()</script>`;
  const { replay } = await recordTable('model', state, page);
  Object.assign(state, { rows: buildRows(137, 1), delayMs: 1200 });
  expectRows(await replay(), state.rows);
});

test('a paged table with row headers in an iframe is read whole (model)', OPTIONS, async () => {
  const state = { rows: buildRows(7) };
  const renderFrame = (seen) => {
    const offset = getParameter(seen, 'start', 0);
    const table = renderTable(state.rows.slice(offset, offset + 10)).replaceAll(
      /<td>(SO-\d+)<\/td>/g,
      '<th scope="row">$1</th>',
    );
    return `${table}${offset + 10 < state.rows.length ? `<a href="/frame?start=${offset + 10}">Next 10 &gt;&gt;</a>` : ''}`;
  };
  const { replay } = await recordTable(
    'model',
    state,
    '<main><iframe title="Orders" src="/frame" width="600" height="450"></iframe></main>',
    { routes: { '/frame': renderFrame } },
  );
  state.rows = buildRows(25, 1);
  expectRows(await replay(), state.rows);
});

test('a table gains a checkbox column, a sort arrow and a reordered column (demonstration)', OPTIONS, async () => {
  const state = { rows: buildRows(5) };
  const { replay, shop } = await recordTable(
    'demonstration',
    state,
    `<main><h2>Orders</h2>${renderTable(state.rows)}</main>`,
  );
  const rows = buildRows(4, 1);
  shop.routes['/'] =
    `<main><h2>Orders</h2><table><thead><tr><th><input type="checkbox"><th>Order<th>Total ▼<th>Tax<th>Buyer<tbody id="rows">${rows.map((row) => `<tr><td><input type="checkbox"><td>${row.order}<td>${row.total}<td>19<td>${row.buyer}`).join('')}</table></main>`;
  expect(await replay()).toEqual({
    orders: rows.map(({ order, buyer, total }) => ({ Order: order, Buyer: buyer, Total: total })),
  });
});

test(
  'an empty state with an illustration gives no rows, and an error row in tbody does not (model)',
  OPTIONS,
  async () => {
    const state = { rows: buildRows(5) };
    const { replay, shop } = await recordTable(
      'model',
      state,
      `<main><h2>Orders</h2>${renderTable(state.rows)}</main>`,
    );
    const renderMessage = (message) =>
      `<main><h2>Orders</h2><table>${TABLE_HEAD}<tbody id="rows"><tr><td colspan="3">${message}</table></main>`;
    shop.routes['/'] = renderMessage(
      '<svg width="40" height="40"></svg><h3>Your orders will show here</h3><button>Create order</button>',
    );
    expect(await replay()).toEqual({ orders: [] });
    shop.routes['/'] = renderMessage("We couldn't load your orders. <button>Try again</button>");
    expect(await replay()).toEqual(expect.stringMatching(STOP_REASON));
  },
);

test('a list that restores page 3 from the session is read from its first page (demonstration)', OPTIONS, async () => {
  const state = { rows: buildRows(8), pageNumber: 1 };
  const renderPage = (seen) => {
    const pageNumber = (state.pageNumber = getParameter(seen, 'page', state.pageNumber));
    const links = Array.from(
      { length: Math.ceil(state.rows.length / 10) },
      (_, index) =>
        `<li class="page-item ${index + 1 === pageNumber ? 'active' : ''}" style="display:inline"><a class="page-link" href="/?page=${index + 1}">${index + 1}</a></li>`,
    );
    return `<main>${renderTable(state.rows.slice(pageNumber * 10 - 10, pageNumber * 10))}<ul class="pagination">${links.join(' ')}</ul></main>`;
  };
  const { replay } = await recordTable('demonstration', state, renderPage);
  Object.assign(state, { rows: buildRows(36, 1), pageNumber: 3 });
  expectRowsOrStop(await replay(), state.rows);
});

test(
  'a webmail list without headers and with a toolbar pager of div buttons is read whole (demonstration)',
  OPTIONS,
  async () => {
    const state = { rows: buildRows(12) };
    const page = `<main><div class="toolbar"><span id="range"></span> <div role="button" tabindex="0" aria-label="Newer" style="display:inline-block">◂</div> <div id="older" role="button" tabindex="0" aria-label="Older" style="display:inline-block">▸</div></div>
    <div role="tablist"><span role="tab">Primary</span> <span role="tab">Updates</span></div><div><table><tbody id="rows"></tbody></table></div><footer>2 GB of 15 GB used</footer></main>
    <script>${CLIENT_SCRIPT} let offset = 0; async function loadPage() { const data = await fetchRows(offset); rows.innerHTML = renderRows(data.items);
      range.innerHTML = '<b>' + (offset + 1) + '</b>–<b>' + (offset + data.items.length) + '</b> of <b>' + data.count + '</b>'; older.ariaDisabled = offset + 10 >= data.count }
    older.onclick = () => { if (older.ariaDisabled !== 'true') { offset += 10; loadPage() } }; loadPage()</script>`;
    const { replay } = await recordTable('demonstration', state, page);
    state.rows = buildRows(31, 1);
    expectRows(await replay(), state.rows);
  },
);
