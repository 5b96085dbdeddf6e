import { setTimeout as delay } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { recordJob, replayJob, sendJson } from '../support/job-recorder';
import { done, outcomeOf, workspace } from '../support/workspace';

const OPTIONS = { timeout: 180_000 };
const STOP_REASON = /^(routine_drift|recovery_exhausted|result_unconfirmed): /;
const CUSTOMERS = ['Acme', 'Borel', 'Cintra', 'Dunmore', 'Elvia', 'Fargo', 'Gavle'];

const buildRows = (rowCount, seed = 0) =>
  Array.from({ length: rowCount }, (_, index) => ({
    code: `INV-${1000 + seed * 500 + index}`,
    customer: CUSTOMERS[(index + seed) % CUSTOMERS.length],
    amount: 100 + ((index * 37 + seed * 11) % 800),
  }));
const getParameter = ({ query }, name, fallback = 0) => Number(new URLSearchParams(query).get(name) ?? fallback);
const renderRow = ({ code, customer, amount }) => `<tr><td>${code}</td><td>${customer}</td><td>${amount}</td></tr>`;
const renderRows = (rows) => rows.map(renderRow).join('');
const TABLE_HEAD = '<thead><tr><th>Code</th><th>Customer</th><th>Amount</th></tr></thead>';
const renderTable = (body = '') => `<table>${TABLE_HEAD}<tbody id="rows">${body}</tbody></table>`;
const renderIcon = (path) =>
  `<svg width="16" height="16" viewBox="0 0 16 16" aria-hidden="true"><path d="${path}"/></svg>`;
const [LEFT_ICON, RIGHT_ICON] = ['M11 2L4 8l7 6z', 'M5 2l7 6-7 6z'].map(renderIcon);
const RENDER_ROWS_SCRIPT = `const renderRows = (list) => list.map((row) => '<tr><td>' + row.code + '<td>' + row.customer + '<td>' + row.amount).join('');
  const fetchRows = (offset, limit = 10) => fetch('/api/invoices?offset=' + offset + '&limit=' + limit).then((response) => response.json());`;

/** Serves `state.rows` by `offset` and `limit`, after `state.delayMs`. `state.override` may replace the body. */
const serveRows = (state) => async (seen, response) => {
  const offset = getParameter(seen, 'offset');
  const end = offset + getParameter(seen, 'limit', 10);
  await delay(state.delayMs ?? 0);
  const body = { items: state.rows.slice(offset, end), count: state.rows.length, more: end < state.rows.length };
  sendJson(response, state.override?.(offset) ?? body);
};

/** Records a table read on `state.rows`. The model reports the first `visibleCount` rows. */
async function recordTable(method, state, page, { selector = 'tbody td', visibleCount = 10, routes = {} } = {}) {
  const w = await workspace({ routes: { '/': page, '/api/invoices': serveRows(state), ...routes } });
  const steps = method === 'model' ? [{ call: 'wait', arguments: { seconds: 1 } }] : [];
  const reads = [{ name: 'invoices', as: 'table', selector, value: state.rows.slice(0, visibleCount) }];
  const contract = await recordJob(w, method, { steps, reads });
  return () => replayJob(w, contract);
}

/** Asserts one output row per row of `rows`, in order, containing that row's cells. Column names are ignored. */
function expectRows(output, rows) {
  if (typeof output === 'string') throw new Error(`Expected ${rows.length} rows, but the replay stopped: ${output}`);
  const actualRows = output.invoices.map((row) => Object.values(row).map(String));
  expect(actualRows.length, `row count; last rows: ${JSON.stringify(actualRows.slice(-3))}`).toBe(rows.length);
  expect(actualRows).toEqual(rows.map((row) => expect.arrayContaining(Object.values(row).map(String))));
}
const expectRowsOrStop = (output, rows) =>
  typeof output === 'string' ? expect(output).toMatch(STOP_REASON) : expectRows(output, rows);

test('Element pager with icon-only buttons, recorded on one page, is read over four (model)', OPTIONS, async () => {
  const state = { rows: buildRows(6) };
  const page = `<main><h2>Invoices</h2>${renderTable()}<div class="el-pagination">
    <button type="button" class="btn-prev"><i class="el-icon">${LEFT_ICON}</i></button>
    <button type="button" class="btn-next"><i class="el-icon">${RIGHT_ICON}</i></button></div></main>
    <script>${RENDER_ROWS_SCRIPT} let offset = 0; const [previous, next] = document.querySelectorAll('button');
    async function loadPage(delta) { offset += delta; const data = await fetchRows(offset);
      rows.innerHTML = renderRows(data.items); previous.disabled = !offset; next.disabled = !data.more }
    previous.onclick = () => loadPage(-10); next.onclick = () => loadPage(10); loadPage(0)</script>`;
  const replay = await recordTable('model', state, page);
  state.rows = buildRows(33, 1);
  expectRows(await replay(), state.rows);
});

test(
  'pager of unlabelled SVG buttons with hashed classes and "1 / 3" is followed (demonstration)',
  OPTIONS,
  async () => {
    const state = { rows: buildRows(14) };
    const page = `<main><h2>Invoices</h2>${renderTable()}<div class="css-1x9zq">
    <button class="css-k2b7a">${LEFT_ICON}</button><span id="position"></span><button class="css-k2b7a">${RIGHT_ICON}</button></div></main>
    <script>${RENDER_ROWS_SCRIPT} let offset = 0; const [previous, next] = document.querySelectorAll('button');
    async function loadPage(delta) { offset += delta; const data = await fetchRows(offset); rows.innerHTML = renderRows(data.items);
      position.textContent = (offset / 10 + 1) + ' / ' + Math.ceil(data.count / 10); previous.disabled = !offset; next.disabled = !data.more }
    previous.onclick = () => loadPage(-10); next.onclick = () => loadPage(10); loadPage(0)</script>`;
    const replay = await recordTable('demonstration', state, page);
    state.rows = buildRows(27, 1);
    expectRows(await replay(), state.rows);
  },
);

test('a page-number select as the only pager is followed (model)', OPTIONS, async () => {
  const state = { rows: buildRows(8) };
  const renderPage = (seen) => {
    const pageNumber = getParameter(seen, 'p', 1);
    const options = Array.from(
      { length: Math.ceil(state.rows.length / 10) },
      (_, index) => `<option ${index + 1 === pageNumber ? 'selected' : ''}>${index + 1}</option>`,
    );
    return `<main><h2>Facturen</h2>${renderTable(renderRows(state.rows.slice(pageNumber * 10 - 10, pageNumber * 10)))}
      <form><label>Pagina <select name="p" onchange="form.submit()">${options.join('')}</select></label></form></main>`;
  };
  const replay = await recordTable('model', state, renderPage);
  state.rows = buildRows(26, 1);
  expectRows(await replay(), state.rows);
});

test('cursor links "Newer" and "Older" that appear only on replay are followed (demonstration)', OPTIONS, async () => {
  const state = { rows: buildRows(7) };
  const renderPage = ({ query }) => {
    const cursor = new URLSearchParams(query).get('starting_after');
    const offset = state.rows.findIndex(({ code }) => btoa(code) === cursor) + 1;
    const rows = state.rows.slice(offset, offset + 10);
    const older = `<a class="btn" href="/?starting_after=${encodeURIComponent(btoa(rows.at(-1).code))}">Older invoices</a>`;
    return `<main><h2>Invoices</h2><div class="card"><div class="table-responsive">${renderTable(renderRows(rows))}</div></div>
      <div class="btn-group">${offset ? '<a class="btn" href="/">Newer invoices</a>' : ''} ${offset + 10 < state.rows.length ? older : ''}</div></main>`;
  };
  const replay = await recordTable('demonstration', state, renderPage);
  state.rows = buildRows(25, 1);
  expectRows(await replay(), state.rows);
});

test.for([
  ['demonstration', 'Pokaż kolejne faktury'],
  ['model', 'View 10 remaining invoices'],
])('a load-more button recorded by %s is pressed: "%s"', OPTIONS, async ([method, label]) => {
  const state = { rows: buildRows(8) };
  const page = `<main><h2>Invoices</h2>${renderTable()}<div class="text-center"><button id="b1" class="btn btn-link" hidden>${label}</button></div></main>
    <script>${RENDER_ROWS_SCRIPT} async function appendRows() { b1.disabled = true; const data = await fetchRows(rows.rows.length);
      rows.insertAdjacentHTML('beforeend', renderRows(data.items)); b1.disabled = false; b1.hidden = !data.more }
    b1.onclick = appendRows; appendRows()</script>`;
  const replay = await recordTable(method, state, page);
  state.rows = buildRows(20, 1);
  expectRows(await replay(), state.rows);
});

const INFINITE_PAGE = `<main><h2>Invoices</h2><div id="scroller" style="height:180px;width:400px;overflow:auto">${renderTable()}<div id="sentinel" style="height:2px"></div></div></main>
  <script>${RENDER_ROWS_SCRIPT} let isLoading = false, hasMore = true, timer;
  async function appendRows() { if (isLoading || !hasMore) return; isLoading = true; const data = await fetchRows(rows.rows.length, 15);
    rows.insertAdjacentHTML('beforeend', renderRows(data.items)); hasMore = data.more; isLoading = false }
  scroller.onscroll = () => { clearTimeout(timer);
    timer = setTimeout(() => scroller.scrollTop + 200 > scroller.scrollHeight && appendRows(), 800) }; appendRows()</script>`;

test(
  'infinite scroll in a container with an 800 ms debounce and slow responses is read whole (demonstration)',
  OPTIONS,
  async () => {
    const state = { rows: buildRows(12) };
    const replay = await recordTable('demonstration', state, INFINITE_PAGE);
    Object.assign(state, { rows: buildRows(41, 1), delayMs: 3000 });
    expectRows(await replay(), state.rows);
  },
);

test(
  'AG Grid with a pinned column and recycled rows in unsorted DOM order is read whole (demonstration)',
  OPTIONS,
  async () => {
    const state = { rows: buildRows(30) };
    const renderHeader = (text, index) =>
      `<div role="columnheader" aria-colindex="${index + 1}" class="ag-header-cell">${text}</div>`;
    const page =
      () => `<style>.ag-cell,.ag-header-cell{width:120px;display:inline-block}.ag-row{position:absolute;height:30px;white-space:nowrap}</style>
    <main><div role="grid" class="ag-root" aria-rowcount="${state.rows.length + 1}" aria-colcount="3" style="width:400px">
    <div class="ag-header" style="display:flex"><div role="rowgroup"><div role="row" aria-rowindex="1">${renderHeader('Code', 0)}</div></div>
    <div role="rowgroup"><div role="row" aria-rowindex="1">${renderHeader('Customer', 1)}${renderHeader('Amount', 2)}</div></div></div>
    <div id="scroller" class="ag-body-viewport" style="height:240px;overflow:auto;display:flex">
    <div id="pinned" role="rowgroup" class="ag-pinned-left-cols-container" style="position:relative;width:120px;height:${state.rows.length * 30}px"></div>
    <div id="center" role="rowgroup" class="ag-center-cols-container" style="position:relative;width:240px;height:${state.rows.length * 30}px"></div></div></div></main>
    <script>const data = ${JSON.stringify(state.rows)};
    function renderWindow() { const first = Math.floor(scroller.scrollTop / 30);
      const indexes = [...data.keys()].slice(first, first + 10).sort((a, b) => a % 10 - b % 10);
      const render = (keys, start) => indexes.map((index) => '<div role="row" class="ag-row" row-index="' + index + '" aria-rowindex="' + (index + 2) + '" style="transform:translateY(' + index * 30 + 'px)">' +
        keys.map((key, column) => '<div role="gridcell" class="ag-cell" col-id="' + key + '" aria-colindex="' + (start + column) + '">' + data[index][key] + '</div>').join('') + '</div>').join('');
      pinned.innerHTML = render(['code'], 1); center.innerHTML = render(['customer', 'amount'], 2) }
    scroller.onscroll = () => requestAnimationFrame(renderWindow); renderWindow()</script>`;
    const replay = await recordTable('demonstration', state, page, { selector: '[col-id=customer]' });
    state.rows = buildRows(64, 1);
    expectRows(await replay(), state.rows);
  },
);

test('group header rows and a totals row in tbody do not become data rows (model)', OPTIONS, async () => {
  const state = { rows: buildRows(6) };
  const page = () => {
    const body = state.rows.map(
      (row, index) =>
        (index % 3 ? '' : `<tr class="dtrg-group"><td colspan="3">Week ${index / 3 + 1}</td></tr>`) + renderRow(row),
    );
    const total = state.rows.reduce((sum, { amount }) => sum + amount, 0);
    return `<main>${renderTable(`${body.join('')}<tr class="fw-bold"><td>Total</td><td></td><td>${total}</td></tr>`)}</main>`;
  };
  const replay = await recordTable('model', state, page);
  state.rows = buildRows(11, 1);
  expectRows(await replay(), state.rows);
});

test(
  'customer cells with rowspan that appear only on replay keep the columns aligned (demonstration)',
  OPTIONS,
  async () => {
    const state = { rows: buildRows(5) };
    const page = () => {
      const body = state.rows.map(({ code, customer, amount }, index) => {
        const span = state.rows.filter((row) => row.customer === customer).length;
        const cell = state.rows[index - 1]?.customer === customer ? '' : `<td rowspan="${span}">${customer}</td>`;
        const detail =
          span === 1 && index === 5
            ? '<tr class="ant-table-expanded-row"><td colspan="3">Payment reminder sent</td></tr>'
            : '';
        return `<tr class="ant-table-row"><td>${code}</td>${cell}<td>${amount}</td></tr>${detail}`;
      });
      return `<main>${renderTable(body.join(''))}</main>`;
    };
    const replay = await recordTable('demonstration', state, page);
    state.rows = buildRows(7, 1).map((row, index) => (index < 3 ? { ...row, customer: 'Hugo' } : row));
    expectRows(await replay(), state.rows);
  },
);

test(
  'an empty state that replaces the table gives no rows, not those of the second table (demonstration)',
  OPTIONS,
  async () => {
    const state = { rows: buildRows(4) };
    const page = () => `<main><section><h2>Overdue invoices</h2>
    ${state.rows.length > 0 ? renderTable(renderRows(state.rows)) : '<div class="empty-state"><p>No overdue invoices.</p></div>'}</section>
    <section><h2>Paid invoices</h2><table>${TABLE_HEAD}<tbody>${renderRows(buildRows(5, 3))}</tbody></table></section></main>`;
    const replay = await recordTable('demonstration', state, page);
    state.rows = [];
    expectRowsOrStop(await replay(), []);
  },
);

test('a DataTables empty row in French gives an empty table (model)', OPTIONS, async () => {
  const state = { rows: buildRows(4) };
  const emptyRow =
    '<tr class="odd"><td valign="top" colspan="3" class="dataTables_empty">Aucune donnée disponible dans le tableau</td></tr>';
  const page = () => `<main><div class="dataTables_wrapper">${renderTable(renderRows(state.rows) || emptyRow)}
    <div class="dataTables_info">Affichage de ${Math.min(1, state.rows.length)} à ${state.rows.length} sur ${state.rows.length} entrées</div></div></main>`;
  const replay = await recordTable('model', state, page);
  state.rows = [];
  expectRows(await replay(), []);
});

test("a table without a pager does not use the next table's pager or total (model)", OPTIONS, async () => {
  const state = { rows: buildRows(4), logCount: 3 };
  const page = (seen) => {
    const offset = getParameter(seen, 'log');
    const end = Math.min(offset + 5, state.logCount);
    const events = Array.from({ length: end - offset }, (_, index) => `<tr><td>Login ${offset + index}<td>ok`);
    const pager = `<p>Showing ${offset + 1} to ${end} of ${state.logCount} entries</p>
      <ul class="pagination">${end < state.logCount ? `<li class="page-item"><a class="page-link" href="/?log=${end}">Next</a></li>` : ''}</ul>`;
    return `<main><h2>Invoices</h2>${renderTable(renderRows(state.rows))}<h2>Audit log</h2>
      <table><thead><tr><th>Event<th>Result<tbody>${events.join('')}</table>${pager}</main>`;
  };
  const replay = await recordTable('model', state, page);
  Object.assign(state, { rows: buildRows(5, 1), logCount: 14 });
  expectRows(await replay(), state.rows);
});

test('identical rows on both sides of a Django page boundary are all kept (demonstration)', OPTIONS, async () => {
  const state = { rows: buildRows(13) };
  const page = (seen) => {
    const pageNumber = getParameter(seen, 'p', 1);
    const links = Array.from({ length: Math.ceil(state.rows.length / 10) }, (_, index) =>
      index + 1 === pageNumber
        ? `<span class="this-page">${index + 1}</span>`
        : `<a href="?p=${index + 1}">${index + 1}</a>`,
    );
    return `<main><form id="changelist-form"><div class="results">${renderTable(renderRows(state.rows.slice(pageNumber * 10 - 10, pageNumber * 10)))}</div>
      <p class="paginator">${links.join(' ')} ${state.rows.length} charges</p></form></main>`;
  };
  const replay = await recordTable('demonstration', state, page);
  state.rows = buildRows(24, 1).map((row, index) =>
    index >= 8 && index <= 11 ? { code: 'FEE', customer: 'Bank', amount: 5 } : row,
  );
  expectRows(await replay(), state.rows);
});

test('cards with an optional badge keep their fields in the same columns (demonstration)', OPTIONS, async () => {
  const state = { rows: buildRows(4), badgeIndexes: [] };
  const page = () =>
    `<main><h2>Invoices</h2><div class="grid">${state.rows
      .map(
        (
          { code, customer, amount },
          index,
        ) => `<div class="rounded p-4${state.badgeIndexes.includes(index) ? ' ring-red' : ''}">
        ${state.badgeIndexes.includes(index) ? '<span class="text-xs">Overdue</span>' : ''}<h3>${code}</h3>
        <span class="text-sm">${customer}</span> <span class="text-lg">${amount}</span></div>`,
      )
      .join('')}</div></main>`;
  const replay = await recordTable('demonstration', state, page, { selector: 'h3' });
  Object.assign(state, { rows: buildRows(7, 1), badgeIndexes: [0, 4] });
  const output = await replay();
  expectRows(output, state.rows);
  const customerKey = Object.keys(output.invoices[1]).find((key) => output.invoices[1][key] === state.rows[1].customer);
  expect(output.invoices.map((row) => row[customerKey])).toEqual(state.rows.map(({ customer }) => customer));
});

test('a table and a pager in separate shadow roots are read over three pages (model)', OPTIONS, async () => {
  const state = { rows: buildRows(9) };
  const page = `<main><h2>Invoices</h2><x-table id="grid"></x-table><x-pager id="pager"></x-pager></main>
    <script>${RENDER_ROWS_SCRIPT} let offset = 0;
    grid.attachShadow({ mode: 'open' }).innerHTML = '${renderTable()}';
    pager.attachShadow({ mode: 'open' }).innerHTML = '<button aria-label="Previous page">${LEFT_ICON}</button><button aria-label="Next page">${RIGHT_ICON}</button>';
    const [previous, next] = pager.shadowRoot.children;
    async function loadPage(delta) { offset += delta; const data = await fetchRows(offset);
      grid.shadowRoot.querySelector('tbody').innerHTML = renderRows(data.items); previous.disabled = !offset; next.disabled = !data.more }
    previous.onclick = () => loadPage(-10); next.onclick = () => loadPage(10); loadPage(0)</script>`;
  const replay = await recordTable('model', state, page);
  state.rows = buildRows(23, 1);
  expectRows(await replay(), state.rows);
});

const renderAntPage = (nextTitle) => `<main><h2>Invoices</h2>${renderTable()}<ul class="ant-pagination">
  <li class="ant-pagination-prev"><button class="ant-pagination-item-link" tabindex="-1"><span role="img" aria-label="left" class="anticon anticon-left">${LEFT_ICON}</span></button></li>
  <li title="${nextTitle}" class="ant-pagination-next" tabindex="0"><button class="ant-pagination-item-link" tabindex="-1"><span role="img" aria-label="right" class="anticon anticon-right">${RIGHT_ICON}</span></button></li></ul></main>
  <script>${RENDER_ROWS_SCRIPT} let offset = 0; const [previous, next] = document.querySelectorAll('button');
  async function loadPage(delta) { offset += delta; const data = await fetchRows(offset); previous.disabled = !offset; next.disabled = !data.more;
    rows.innerHTML = renderRows(data.items ?? []) || '<tr class="ant-table-placeholder"><td colspan="3">暂无数据' }
  previous.onclick = () => loadPage(-10); next.onclick = () => loadPage(10); loadPage(0)</script>`;

test('an Ant Design previous/next pager in Chinese is followed (demonstration)', OPTIONS, async () => {
  const state = { rows: buildRows(8) };
  const replay = await recordTable('demonstration', state, renderAntPage('下一页'));
  state.rows = buildRows(25, 1);
  expectRows(await replay(), state.rows);
});

test(
  'a second page that returns 200 with an error code does not give a partial table (demonstration)',
  OPTIONS,
  async () => {
    const state = { rows: buildRows(8) };
    const page = renderAntPage('Next Page').replace('aria-label="right"', 'aria-label="Next page"');
    const replay = await recordTable('demonstration', state, page);
    state.rows = buildRows(25, 1);
    expectRows(await replay(), state.rows);
    state.override = (offset) => (offset > 0 ? { code: 50001, msg: '系统繁忙', data: null } : undefined);
    expect(await replay(), 'page 2 failed').toEqual(expect.stringMatching(STOP_REASON));
  },
);

test("a model's empty table, dropped last row and swapped columns are not accepted", OPTIONS, async () => {
  const rows = buildRows(6).map(({ code, amount }) => ({ code, net: amount, gross: amount + 19 }));
  const body = rows.map(({ code, net, gross }) => `<tr><td>${code}<td>${net}<td>${gross}`).join('');
  const w = await workspace({
    routes: { '/': `<main><h2>Invoices</h2><table><tr><th>Code<th>Net<th>Gross${body}</table></main>` },
  });
  const reports = {
    empty: [],
    partial: rows.slice(0, 5),
    swapped: rows.map(({ code, net, gross }) => ({ code, net: gross, gross: net })),
  };
  const acceptedReports = [];
  for (const [name, invoices] of Object.entries(reports)) {
    w.steps = [done({ invoices })];
    const run = await w.run({ task_goal: 'Report all invoices', output: { invoices: 'table' } });
    if (outcomeOf(run) === 'succeeded' && JSON.stringify(run.output.invoices) !== JSON.stringify(rows))
      acceptedReports.push(`${name}: ${JSON.stringify(run.output.invoices)}`);
  }
  expect(acceptedReports).toEqual([]);
});
