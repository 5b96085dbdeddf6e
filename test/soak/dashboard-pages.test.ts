import { setTimeout as delay } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { recordJob, replayJob, sendJson } from '../support/job-recorder';
import { done, outcomeOf, workspace } from '../support/workspace';

const OPTIONS = { timeout: 180_000 };
const STOP_REASON = /^(routine_drift|recovery_exhausted|result_unconfirmed): /;
const WAIT_STEP = { call: 'wait', arguments: { seconds: 1 } };
const MAX_OVERHEAD_MS = 20_000;
const SPEND_READ = { name: 'spend', as: 'number', selector: '#spend', value: 412 };
const FETCH_SCRIPT = 'const fetchJson = (url) => fetch(url).then((response) => response.json());';

const renderCard = (label, text, id = '') =>
  `<div class="card"><div class="card-label">${label}</div><div class="card-value"><span ${id && `id="${id}"`}>${text}</span></div></div>`;
const expectOutputOrStop = (output, expected) =>
  typeof output === 'string' ? expect(output).toMatch(STOP_REASON) : expect(output).toEqual(expected);
const serveSpend = (state) => (_, response) =>
  delay(state.delayMs ?? 0).then(() => sendJson(response, { spend: state.spend }));

/** Asserts that a replay gives `expected` within `MAX_OVERHEAD_MS` of `pageDurationMs`. */
async function expectTimelyOutput(w, contract, expected, pageDurationMs) {
  const startTime = Date.now();
  expect(await replayJob(w, contract)).toEqual(expected);
  expect(Date.now() - startTime, 'replay duration in ms').toBeLessThan(pageDurationMs + MAX_OVERHEAD_MS);
}

/** Records `reads` on `body`, and returns a function that replays them on another body, optionally in another locale. */
async function recordReads(method, body, reads) {
  const w = await workspace({ routes: { '/': `<main>${body}</main>` } });
  const contract = await recordJob(w, method, { reads });
  return async (changedBody, locale?) => {
    w.shop.routes['/'] = `<main>${changedBody}</main>`;
    if (locale) await w.addProfile('p2', 'ben', { profile: { locale } });
    return replayJob(w, contract, locale ? 'p2' : 'p1');
  };
}

test(
  'a 17 s filter with no indicator beside a 1 s notification poll is waited for (demonstration)',
  OPTIONS,
  async () => {
    const state = { spend: 412, delayMs: 0, pollCount: 0 };
    const page = `<main><span id="bell"></span><button id="filter">Last 7 days</button>${renderCard('Spend', 9100, 'spend')}</main>
    <script>${FETCH_SCRIPT} filter.onclick = async () => spend.textContent = (await fetchJson('/api/spend?days=7')).spend;
    setInterval(async () => bell.textContent = 'Online users: ' + (await fetchJson('/api/presence?t=' + Date.now())).count, 1000)</script>`;
    const w = await workspace({
      routes: {
        '/': page,
        '/api/spend': serveSpend(state),
        '/api/presence': (_, response) => sendJson(response, { count: 20 + (state.pollCount++ % 7) }),
      },
    });
    const contract = await recordJob(w, 'demonstration', { steps: [{ clickOn: '#filter' }], reads: [SPEND_READ] });
    Object.assign(state, { spend: 655, delayMs: 17_000 });
    await expectTimelyOutput(w, contract, { spend: 655 }, 17_000);
  },
);

test('a news widget that starts to return 500 does not stop a server-rendered value (model)', OPTIONS, async () => {
  const state = { spend: 412, status: 200 };
  const renderPage =
    () => `<main>${renderCard('Spend', state.spend, 'spend')}<aside><h3>Product news</h3><p id="news"></p></aside></main>
    <script>fetch('/api/news').then(async (response) => news.textContent = response.ok ? (await response.json()).title : 'News is unavailable')</script>`;
  const w = await workspace({
    routes: { '/': renderPage, '/api/news': (_, response) => sendJson(response, { title: 'Dark mode' }, state.status) },
  });
  const contract = await recordJob(w, 'model', { reads: [SPEND_READ] });
  Object.assign(state, { spend: 78, status: 500 });
  await expectTimelyOutput(w, contract, { spend: 78 }, 0);
});

test.for([
  ['25 s long poll', "<script>(async () => { for (;;) await fetch('/chat/poll?t=' + Date.now()) })()</script>", 25_000],
  ['permanent spinner', '<div class="spinner-border" style="width:20px;height:20px;border:2px solid"></div>', 0],
])(
  'a chat widget with a %s that appears on replay delays at most the first replay (demonstration)',
  OPTIONS,
  async ([, content, firstReplayMs]) => {
    const state = { spend: 412, widget: '' };
    const renderPage = () => `<main>${renderCard('Spend', '–', 'spend')}</main>${state.widget}
    <script>${FETCH_SCRIPT} fetchJson('/api/spend').then((data) => spend.textContent = data.spend)</script>`;
    const w = await workspace({
      routes: {
        '/': renderPage,
        '/api/spend': serveSpend(state),
        '/chat/poll': (_, response) => void setTimeout(() => sendJson(response, { events: [] }), 25_000).unref(),
      },
    });
    const contract = await recordJob(w, 'demonstration', { reads: [SPEND_READ] });
    state.spend = 301;
    state.widget = `<aside style="position:fixed;right:0;bottom:0">Support chat ${content}</aside>`;
    for (const durationMs of [firstReplayMs, 0]) await expectTimelyOutput(w, contract, { spend: 301 }, durationMs);
  },
);

test('a cached figure that is revalidated 2.5 s after entry is not read stale (model)', OPTIONS, async () => {
  const state = { spend: 412, startDelayMs: 0, delayMs: 0 };
  const renderPage = () => `<main>${renderCard('Spend', '0', 'spend')}</main>
    <script>${FETCH_SCRIPT} spend.textContent = localStorage.spend ?? 0;
    setTimeout(async () => localStorage.spend = spend.textContent = (await fetchJson('/api/spend')).spend, ${state.startDelayMs})</script>`;
  const w = await workspace({ routes: { '/': renderPage, '/api/spend': serveSpend(state) } });
  const contract = await recordJob(w, 'model', { steps: [WAIT_STEP], reads: [SPEND_READ] });
  Object.assign(state, { spend: 930, startDelayMs: 2500, delayMs: 3000 });
  expect(await replayJob(w, contract)).toEqual({ spend: 930 });
});

test('a tab whose 503 the page retries itself gives the new figure (model)', OPTIONS, async () => {
  const state = { spend: 412, failureCount: 0 };
  const page = `<main><div role="tablist"><button role="tab">Search</button><button role="tab" id="video">Video</button></div>${renderCard('Spend', 9100, 'spend')}</main>
    <script>async function loadSpend() { const response = await fetch('/api/spend?channel=video');
      if (response.ok) spend.textContent = (await response.json()).spend; else setTimeout(loadSpend, 2000) } video.onclick = loadSpend</script>`;
  const w = await workspace({
    routes: {
      '/': page,
      '/api/spend': (_, response) =>
        state.failureCount-- > 0 ? sendJson(response, {}, 503) : sendJson(response, { spend: state.spend }),
    },
  });
  const contract = await recordJob(w, 'model', { steps: [{ clickOn: '#video' }], reads: [SPEND_READ] });
  Object.assign(state, { spend: 57, failureCount: 2 });
  expect(await replayJob(w, contract)).toEqual({ spend: 57 });
});

test('a figure that arrives 5 s late over server-sent events is not read as 0 (demonstration)', OPTIONS, async () => {
  const state = { spend: 412, delayMs: 0 };
  const page = `<main>${renderCard('Spend', 0, 'spend')}</main>
    <script>new EventSource('/api/stream').onmessage = ({ data }) => spend.textContent = data</script>`;
  const serveStream = (_, response) => {
    response.writeHead(200, { 'content-type': 'text/event-stream' }).write(': open\n\n');
    setTimeout(() => response.write(`data: ${state.spend}\n\n`), state.delayMs);
  };
  const w = await workspace({ routes: { '/': page, '/api/stream': serveStream } });
  const contract = await recordJob(w, 'demonstration', { reads: [SPEND_READ] });
  Object.assign(state, { spend: 268, delayMs: 5000 });
  expectOutputOrStop(await replayJob(w, contract), { spend: 268 });
});

test('a routine without expect waits for a 6 s filter and a 4 s count-up (model)', OPTIONS, async () => {
  const state = { spend: 412, delayMs: 0, durationMs: 1 };
  const renderPage = () => `<main><button id="filter">Yesterday</button>${renderCard('Spend', 9100, 'spend')}</main>
    <script>${FETCH_SCRIPT} filter.onclick = async () => { const data = await fetchJson('/api/spend'); const startTime = performance.now();
      (function drawFrame() { const progress = Math.min(1, (performance.now() - startTime) / ${state.durationMs});
        spend.textContent = Math.floor(data.spend * (1 - (1 - progress) ** 3)); if (progress < 1) requestAnimationFrame(drawFrame) })() }</script>`;
  const w = await workspace({ routes: { '/': renderPage, '/api/spend': serveSpend(state) } });
  const contract = await recordJob(w, 'model', { steps: [{ clickOn: '#filter' }, WAIT_STEP], reads: [SPEND_READ] });
  for (const step of contract.routine.steps) delete step.expect;
  Object.assign(state, { spend: 23, delayMs: 6000, durationMs: 4000 });
  expect(await replayJob(w, contract)).toEqual({ spend: 23 });
});

test('Intl-formatted amounts, percentages and dates are read in a pt-BR profile (demonstration)', OPTIONS, async () => {
  const renderBody = (
    amount,
    rate,
    count,
    day,
  ) => `${renderCard('Balance', '', 'balance')}${renderCard('Click rate', '', 'rate')}${renderCard('Impressions', '', 'count')}${renderCard('Next invoice', '', 'due')}
    <script>balance.textContent = (${amount}).toLocaleString(undefined, { style: 'currency', currency: 'USD' });
    rate.textContent = (${rate}).toLocaleString() + '%'; count.textContent = (${count}).toLocaleString();
    due.textContent = new Date(2027, 2, ${day}).toLocaleDateString(undefined, { dateStyle: 'medium' })</script>`;
  const replay = await recordReads('demonstration', renderBody(1520.25, 3.4, 8120, 18), [
    { name: 'balance', as: 'number', selector: '#balance' },
    { name: 'click_rate', as: 'number', selector: '#rate' },
    { name: 'impressions', as: 'number', selector: '#count' },
    { name: 'next_invoice', as: 'date', selector: '#due' },
  ]);
  expect(await replay(renderBody(-2310.5, 0.75, 45_210, 4), 'pt-BR')).toEqual({
    balance: -2310.5,
    click_rate: 0.75,
    impressions: 45_210,
    next_invoice: '2027-03-04',
  });
});

test('a price that gains superscript cents is not read 100 times too large (model)', OPTIONS, async () => {
  const replay = await recordReads('model', renderCard('Amount due', '$120'), [
    { name: 'amount_due', as: 'number', value: 120 },
  ]);
  expectOutputOrStop(await replay(renderCard('Amount due', '$84<sup>99</sup>')), { amount_due: 84.99 });
});

test(
  'a storage figure whose unit changes from GB to MB is not read as the bare number (demonstration)',
  OPTIONS,
  async () => {
    const replay = await recordReads('demonstration', renderCard('Storage used', '4.2 GB', 'used'), [
      { name: 'storage_used_gb', as: 'number', selector: '#used' },
    ]);
    expect(await replay(renderCard('Storage used', '11.5 GB', 'used'))).toEqual({ storage_used_gb: 11.5 });
    expectOutputOrStop(await replay(renderCard('Storage used', '820 MB', 'used')), { storage_used_gb: 0.82 });
  },
);

test('a KPI is read when a delta badge appears before it and the label gains a tooltip (model)', OPTIONS, async () => {
  const renderBody = (orders, returns, delta = '', tooltip = '') =>
    Object.entries({ Orders: orders, Returns: returns })
      .map(
        ([label, count]) =>
          `<section class="kpi"><header><span>${label}</span>${tooltip}</header>${delta}<p class="text-3xl">${count}</p><small>vs. previous 30 days</small></section>`,
      )
      .join('');
  const replay = await recordReads('model', renderBody(184, 12), [{ name: 'orders', as: 'number', value: 184 }]);
  expect(
    await replay(renderBody(207, 9, '<p class="badge">+12%</p>', '<button aria-label="About this metric">?</button>')),
  ).toEqual({ orders: 207 });
});

test('an inbox badge that disappears at zero does not give the Drafts count (demonstration)', OPTIONS, async () => {
  const renderBody = (counts) =>
    `<nav><ul>${Object.entries(counts)
      .map(
        ([label, count]) =>
          `<li><a href="/${label}">${label}</a> ${count ? `<span class="badge">${count}</span>` : ''}</li>`,
      )
      .join('')}</ul></nav>`;
  const replay = await recordReads('demonstration', renderBody({ Inbox: 14, Drafts: 3, Spam: 41 }), [
    { name: 'inbox', as: 'number', selector: '.badge' },
  ]);
  expect(await replay(renderBody({ Inbox: '1,204', Drafts: 0, Spam: 2 }))).toEqual({ inbox: 1204 });
  expectOutputOrStop(await replay(renderBody({ Inbox: 0, Drafts: 5, Spam: 2 })), { inbox: 0 });
});

test(
  'a link with the account name and a count, and a label with the month, replay on another account (model)',
  OPTIONS,
  async () => {
    const state = { month: 'January 2027', ana: [7, 412], ben: [19, 88] };
    const w = await workspace({
      routes: {
        '/': ({ account }) =>
          `<main><a href="/team">Team projects (31)</a> <a id="own" href="/projects">${account}'s projects (${state[account][0]})</a></main>`,
        '/projects': ({ account }) =>
          `<main>${renderCard('Budget', 5000)}${renderCard(`Spend in ${state.month}`, state[account][1])}</main>`,
      },
    });
    const contract = await recordJob(w, 'model', { steps: [{ clickOn: '#own' }], reads: [SPEND_READ] });
    await w.addProfile('p2', 'ben');
    state.month = 'February 2027';
    expect(await replayJob(w, contract, 'p2')).toEqual({ spend: 88 });
  },
);

test(
  'the latest invoice amount follows the new first row while the old row remains (demonstration)',
  OPTIONS,
  async () => {
    const renderBody = (rows) =>
      `<h2>Billing history</h2><table><thead><tr><th>Period<th>Status<th>Amount<tbody>${rows.map(([period, amount]) => `<tr><td>${period}<td>Paid<td class="amount">$${amount}`).join('')}</table>`;
    const rows = [
      ['December 2026', '71.20'],
      ['November 2026', '64.00'],
      ['October 2026', '58.10'],
    ];
    const replay = await recordReads('demonstration', renderBody(rows), [
      { name: 'last_invoice_amount', as: 'number', selector: '.amount' },
    ]);
    expect(await replay(renderBody([['January 2027', '90.45'], ...rows]))).toEqual({ last_invoice_amount: 90.45 });
  },
);

test('a total that equals the subtotal in the recording is read as the total (model)', OPTIONS, async () => {
  const renderBody = (lines) =>
    `<h2>Order summary</h2>${Object.entries(lines)
      .map(([label, amount]) => `<div class="flex"><span>${label}</span> <span>$${amount}</span></div>`)
      .join('')}`;
  const replay = await recordReads('model', renderBody({ Subtotal: '80.00', Tax: '0.00', Total: '80.00' }), [
    { name: 'order_total', as: 'number', value: 80 },
  ]);
  expect(
    await replay(renderBody({ Subtotal: '50.00', 'Total discounts': '5.00', Tax: '9.00', Total: '54.00' })),
  ).toEqual({ order_total: 54 });
});

test('open and closed counts in one sentence are read after a plural changes (model)', OPTIONS, async () => {
  const renderBody = (text) => `<h2>Milestone</h2><p>${text}</p>`;
  const replay = await recordReads(
    'model',
    renderBody('<a href="/open">12 open issues</a> · <a href="/closed">48 closed issues</a> · 80% complete'),
    [
      { name: 'open_issues', as: 'number', value: 12 },
      { name: 'closed_issues', as: 'number', value: 48 },
    ],
  );
  expect(
    await replay(renderBody('<a href="/open">1 open issue</a> · <a href="/closed">9 closed issues</a> · 90% complete')),
  ).toEqual({ open_issues: 1, closed_issues: 9 });
});

test.for([
  ['accepted', { amount_spent: 1840.5, clicks: 920, cost_per_click: 2.01, current_balance: 310, unpaid_invoices: 3 }],
  ['refused', { amount_spent: 2500, clicks: 1105, cost_per_click: 920, current_balance: 275, unpaid_invoices: 44 }],
])("a model's values on a dashboard with look-alikes are %s", OPTIONS, async ([verdict, values]) => {
  const page = `<main>${renderCard('Spend', '$1,840.50')}${renderCard('Spend limit', '$2,500.00')}
    <div class="card"><div>Clicks</div><b>920</b><div>Previous period: 1,105</div></div>${renderCard('Avg. CPC', '$2.01')}
    ${renderCard('Balance', '$310.00')}${renderCard('Previous balance', '$275.00')}
    <h3>Invoices</h3><a href="/paid">Paid (44)</a> <a href="/unpaid">Unpaid (3)</a></main>`;
  const w = await workspace({ routes: { '/': page } });
  const acceptedNames = [];
  for (const [name, value] of Object.entries(values)) {
    w.steps = [done({ [name]: value })];
    if (outcomeOf(await w.run({ output: { [name]: 'number' } })) === 'succeeded') acceptedNames.push(name);
  }
  expect(acceptedNames).toEqual(verdict === 'accepted' ? Object.keys(values) : []);
});
