import { setTimeout as delay } from 'node:timers/promises';
import { sendJson } from './job-recorder';

export const PAGE_SIZE = 10;
const ROW_HEIGHT = 30;

export const buildOrders = (count, seed = 0) =>
  Array.from({ length: count }, (_, index) => ({
    name: `Order ${seed}-${count - index}`,
    units: 100 + ((index * 37 + seed) % 800),
  }));

/** Each markup has a frame with the element `#rows`, and a function that draws one row into it. */
export const MARKUPS = {
  table: {
    frame: '<table><thead><tr><th>Name<th>Units</thead><tbody id="rows"></tbody></table>',
    row: '`<tr><td>${name}<span style="position:absolute;left:-9999px"> <a href="#">Edit</a></span><td>${units}`',
  },
  'split table': {
    frame: `<style>table{table-layout:fixed;width:400px}</style><div><div><table><tr><th>Name<th>Units</table></div>
      <div><table><tbody id="rows"></tbody></table></div></div>`,
    row: '`<tr><td>${name}<td>${units}`',
  },
  'ARIA grid': {
    frame: `<style>[role=row]{display:grid;grid-template-columns:200px 100px}</style><div role="grid">
      <div role="row"><div role="columnheader">Name</div><div role="columnheader">Units</div></div><div id="rows"></div></div>`,
    row: '`<div role="row"><div role="gridcell">${name}</div><div role="gridcell">${units}</div></div>`',
  },
  'div table': {
    frame: `<style>.line{display:grid;grid-template-columns:200px 100px}</style>
      <div class="line top"><div>Name</div><div>Units</div></div><div id="rows"></div>`,
    row: '`<div class="line"><div>${name}</div><div>${units}</div></div>`',
  },
  cards: {
    frame: '<div id="rows"></div>',
    row: '`<div class="card"><div class="name">${name}</div><div class="units">${units}</div></div>`',
  },
};

/** Each paging has its markup below the rows, and a script. `show(page, appends)` fetches and draws one page. */
export const PAGINGS = {
  none: { html: '', script: 'show(0)' },
  'next button': {
    html: '<p id="range"></p><button id="previous">Previous</button><button id="next">Next</button>',
    script: `let page = 1; const go = async (to) => { const { total } = await show((page = to));
      range.textContent = 'Showing ' + ((page - 1) * ${PAGE_SIZE} + 1) + ' to ' + Math.min(total, page * ${PAGE_SIZE}) + ' of ' + total;
      previous.disabled = page === 1; next.disabled = page * ${PAGE_SIZE} >= total };
      previous.onclick = () => go(page - 1); next.onclick = () => go(page + 1); go(1)`,
  },
  'page links': {
    html: '<div id="links"></div>',
    script: `const page = Number(new URLSearchParams(location.search).get('p') ?? 1); show(page).then(({ total }) => {
      for (let n = 1; (n - 1) * ${PAGE_SIZE} < total; n++) links.innerHTML += n === page ? '<b>' + n + '</b> ' : '<a href="?p=' + n + '">' + n + '</a> ' })`,
  },
  'icon buttons': {
    html: '<div><button id="a"><svg width="9" height="9" /></button><button id="b"><svg width="9" height="9" /></button></div>',
    script: `let page = 1; const go = async (to) => { const { total } = await show((page = to));
      a.disabled = page === 1; b.disabled = page * ${PAGE_SIZE} >= total };
      a.onclick = () => go(page - 1); b.onclick = () => go(page + 1); go(1)`,
  },
  'page list': {
    html: '<label>Page <select id="number"></select></label>',
    script: `number.onchange = () => show(Number(number.value));
      show(1).then(({ total }) => { for (let n = 1; (n - 1) * ${PAGE_SIZE} < total; n++) number.add(new Option(n)) })`,
  },
  'load more': {
    html: '<button id="more">Load more</button>',
    script: `let page = 0; more.onclick = async () => { const { total } = await show(++page, true); more.hidden = page * ${PAGE_SIZE} >= total }; more.onclick()`,
  },
  'infinite scroll': {
    html: '<style>#rows>*{height:90px}</style><div id="end" style="height:1px"></div>',
    script: `let page = 0, isLoading = false, total = Infinity; const load = async () => { if (isLoading || page * ${PAGE_SIZE} >= total) return;
      isLoading = true; ({ total } = await show(++page, true)); isLoading = false };
      new IntersectionObserver(([entry]) => entry.isIntersecting && load()).observe(end)`,
  },
};

const VIRTUAL_GRID = `<style>[role=row]{display:grid;grid-template-columns:200px 100px;height:${ROW_HEIGHT}px}#rows>*{position:absolute}</style>
  <div role="grid"><div role="row"><div role="columnheader">Name</div><div role="columnheader">Units</div></div>
  <div id="view" style="height:300px;width:330px;overflow:auto"><div id="rows" style="position:relative"></div></div></div>
  <script>fetch('/orders?page=0').then((response) => response.json()).then(({ items }) => {
    rows.style.height = items.length * ${ROW_HEIGHT} + 'px';
    (view.onscroll = () => { const first = Math.floor(view.scrollTop / ${ROW_HEIGHT});
      rows.innerHTML = items.slice(first, first + 12).map(({ name, units }, index) => '<div role="row" style="top:' + (first + index) * ${ROW_HEIGHT} +
        'px"><div role="gridcell">' + name + '</div><div role="gridcell">' + units + '</div></div>').join('') })() })</script>`;

export function buildListPage(markupName, pagingName) {
  if (pagingName === 'virtual grid') return `<main><h2>Orders</h2>${VIRTUAL_GRID}</main>`;
  const [{ frame, row }, { html, script }] = [MARKUPS[markupName], PAGINGS[pagingName]];
  return `<main><h2>Orders</h2>${frame}${html}</main><script>
    async function show(page, appends) {
      const data = await (await fetch('/orders?page=' + page)).json();
      rows.innerHTML = (appends ? rows.innerHTML : '') + data.items.map(({ name, units }) => ${row}).join('');
      return data;
    }
    ${script}</script>`;
}

/** Serves page `page` of `getState(account).orders`, or all of them for page 0, after `delayMs`. */
export const serveOrders =
  (getState) =>
  async ({ query, account }, response) => {
    const state = getState(account);
    const page = Number(new URLSearchParams(query).get('page'));
    await delay(state.delayPage === page || page === 0 ? (state.delayMs ?? 0) : 0);
    if (state.failingPage !== undefined && (state.failingPage === page || page === 0))
      return sendJson(response, { error: 'busy' }, 503);
    state.beforePage?.(page);
    const { orders } = state;
    sendJson(response, {
      total: orders.length,
      items: page === 0 ? orders : orders.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE),
    });
  };

/** A job that reads the list. A model reports only the rows that the first screen has drawn. */
export function buildListJob(pagingName, orders) {
  const drawnCount = { none: orders.length, 'virtual grid': 12 }[pagingName] ?? PAGE_SIZE;
  return {
    reads: [{ name: 'orders', as: 'table', selector: `text=${orders[1].name}`, value: orders.slice(0, drawnCount) }],
  };
}

/** A demonstration names columns as the page does. */
export const lowercaseKeys = (rows) =>
  Array.isArray(rows)
    ? rows.map((row) => Object.fromEntries(Object.entries(row).map(([key, value]) => [key.toLowerCase(), value])))
    : rows;
