import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { recordJob, replayJob, sendJson } from '../support/job-recorder';
import { createTempDirectory } from '../support/scratch';
import { done, outcomeOf, workspace } from '../support/workspace';

const OPTIONS = { timeout: 180_000 };
const STOP_REASON = /^(routine_drift|recovery_exhausted|result_unconfirmed): /;
const WAIT_STEP = { call: 'wait', arguments: { seconds: 2 } };

const expectOutputOrStop = (output, expected) =>
  typeof output === 'string' ? expect(output).toMatch(STOP_REASON) : expect(output).toEqual(expected);
const renderStatistic = (label, text) =>
  `<div class="ant-statistic"><div class="ant-statistic-title">${label}</div><div class="ant-statistic-content"><span id="figure">${text}</span></div></div>`;
const setLanguage = (language) => `<script>document.documentElement.lang = '${language}'</script>`;
const REFUNDS_READ = { name: 'refunds', as: 'number', selector: '#figure', value: 314 };

/** Records a click on a filter that runs `script`. The unfiltered figure is 9001 and the recorded one is 314. */
async function recordFilter(method, script, routes) {
  const page = `<main><button id="filter">Last month</button>${renderStatistic('Refunds', 9001)}</main>
    <script>const fetchJson = (...parameters) => fetch(...parameters).then((response) => response.json());
    filter.onclick = async () => { ${script} }</script>`;
  const w = await workspace({ routes: { '/': page, ...routes } });
  const contract = await recordJob(w, method, { steps: [{ clickOn: '#filter' }, WAIT_STEP], reads: [REFUNDS_READ] });
  return () => replayJob(w, contract);
}

/** Records `reads` on `body`, and returns a function that replays them on another body. */
async function recordReads(method, body, reads) {
  const w = await workspace({ routes: { '/': `<main>${body}</main>` } });
  const contract = await recordJob(w, method, { reads });
  return (changedBody) => ((w.shop.routes['/'] = `<main>${changedBody}</main>`), replayJob(w, contract));
}

test('a report job that is polled every 2 s for 10 s is waited for (demonstration)', OPTIONS, async () => {
  const state = { refunds: 314, durationMs: 0, startTime: 0 };
  const replay = await recordFilter(
    'demonstration',
    `const { id } = await fetchJson('/reports/start');
    const pollJob = async () => { const job = await fetchJson('/reports/status?id=' + id);
      if (job.state === 'finished') figure.textContent = job.result; else setTimeout(pollJob, 2000) }; pollJob()`,
    {
      '/reports/start': (_, response) => ((state.startTime = Date.now()), sendJson(response, { id: 7 })),
      '/reports/status': (_, response) =>
        sendJson(
          response,
          Date.now() - state.startTime >= state.durationMs
            ? { state: 'finished', result: state.refunds }
            : { state: 'running', result: null },
        ),
    },
  );
  Object.assign(state, { refunds: 527, durationMs: 10_000 });
  expect(await replay()).toEqual({ refunds: 527 });
});

test('a debounced search with two chained 4 s XHRs is waited for (model)', OPTIONS, async () => {
  const state = { refunds: 314, delayMs: 0 };
  const page = `<main><input type="search" placeholder="Search customers">${renderStatistic('Refunds', 9001)}</main>
    <script>let timer; function sendXhr(url, callback) { const xhr = new XMLHttpRequest(); xhr.open('GET', url); xhr.onload = () => callback(JSON.parse(xhr.response)); xhr.send() }
    document.querySelector('input').oninput = ({ target }) => { clearTimeout(timer); timer = setTimeout(() =>
      sendXhr('/customers?q=' + target.value, ({ id }) => setTimeout(sendXhr, 300, '/stats?customer=' + id, (data) => figure.textContent = data.refunds)), 1200) }</script>`;
  const serveLate = (getBody) => (_, response) => delay(state.delayMs).then(() => sendJson(response, getBody()));
  const w = await workspace({
    routes: {
      '/': page,
      '/customers': serveLate(() => ({ id: 4 })),
      '/stats': serveLate(() => ({ refunds: state.refunds })),
    },
  });
  const steps = [{ clickOn: 'input' }, { type: 'acme' }, WAIT_STEP];
  const contract = await recordJob(w, 'model', { steps, reads: [REFUNDS_READ] });
  Object.assign(state, { refunds: 88, delayMs: 4000 });
  expect(await replayJob(w, contract)).toEqual({ refunds: 88 });
});

test(
  'a GraphQL POST query is waited for, and its partial error does not give the fallback 0 (model)',
  OPTIONS,
  async () => {
    const state = { body: { data: { stats: { refunds: 314 } } }, delayMs: 0 };
    const replay = await recordFilter(
      'model',
      `const { data } = await fetchJson('/graphql', { method: 'POST', headers: { 'content-type': 'application/json' },
      body: JSON.stringify({ query: 'query Stats { stats { refunds } }' }) }); figure.textContent = data.stats?.refunds ?? 0`,
      { 'POST /graphql': (_, response) => delay(state.delayMs).then(() => sendJson(response, state.body)) },
    );
    Object.assign(state, { body: { data: { stats: { refunds: 62 } } }, delayMs: 6000 });
    expect(await replay()).toEqual({ refunds: 62 });
    Object.assign(state, {
      body: { data: { stats: null }, errors: [{ message: 'Upstream timeout', path: ['stats'] }] },
      delayMs: 0,
    });
    expect(await replay()).toEqual(expect.stringMatching(STOP_REASON));
  },
);

test(
  'a 200 response with the recorded keys and a non-zero code does not give the stale figure (demonstration)',
  OPTIONS,
  async () => {
    const state = { body: { code: 0, msg: 'ok', data: { refunds: 314 } } };
    const replay = await recordFilter(
      'demonstration',
      `const body = await fetchJson('/stats'); if (body.code === 0) figure.textContent = body.data.refunds; else console.error(body.msg)`,
      { '/stats': (_, response) => sendJson(response, state.body) },
    );
    state.body = { code: 10500, msg: '系统繁忙', data: null };
    expect(await replay()).toEqual(expect.stringMatching(STOP_REASON));
  },
);

test.for(['late', 'reset'])(
  'an htmx fragment whose body is %s after the headers does not give the stale figure (model)',
  OPTIONS,
  async (fault) => {
    const state = { finishResponse: (response) => response.end('314</b>') };
    const replay = await recordFilter(
      'model',
      `figure.innerHTML = await (await fetch('/fragment', { headers: { 'HX-Request': 'true' } })).text()`,
      {
        '/fragment': (_, response) => {
          response.writeHead(200, { 'content-type': 'text/html' }).write('<b>');
          state.finishResponse(response);
        },
      },
    );
    state.finishResponse = (response) =>
      fault === 'late' ? setTimeout(() => response.end('77</b>'), 7000) : setTimeout(() => response.destroy(), 500);
    expect(await replay()).toEqual(fault === 'late' ? { refunds: 77 } : expect.stringMatching(STOP_REASON));
  },
);

test(
  'a figure under a loading overlay that is set 4 s after the response is waited for (demonstration)',
  OPTIONS,
  async () => {
    const state = { refunds: 314, renderMs: 0 };
    const replay = await recordFilter(
      'demonstration',
      `figure.insertAdjacentHTML('afterend', '<div id="mask" class="el-loading-mask" style="position:absolute;inset:0;background:#fffc"><div class="el-loading-spinner">Wird geladen…</div></div>');
    const data = await fetchJson('/stats'); setTimeout(() => { figure.textContent = data.refunds; mask.remove() }, data.renderMs)`,
      { '/stats': (_, response) => sendJson(response, state) },
    );
    Object.assign(state, { refunds: 640, renderMs: 4000 });
    expect(await replay()).toEqual({ refunds: 640 });
  },
);

test('a GET form that targets an iframe and takes 6 s is waited for (model)', OPTIONS, async () => {
  const state = { refunds: 314, delayMs: 0 };
  const w = await workspace({
    routes: {
      '/': '<main><form action="/embed" target="report"><button name="period" value="month">Apply</button></form><iframe name="report" title="Report" src="/embed" width="700" height="300"></iframe></main>',
      '/embed': async ({ query }) => {
        if (query) await delay(state.delayMs);
        return `<dl><dt>Refunds</dt><dd>${query ? state.refunds : 9001}</dd></dl>`;
      },
    },
  });
  const contract = await recordJob(w, 'model', { steps: [{ clickOn: 'button' }, WAIT_STEP], reads: [REFUNDS_READ] });
  Object.assign(state, { refunds: 45, delayMs: 6000 });
  expect(await replayJob(w, contract)).toEqual({ refunds: 45 });
});

test(
  'a count-up that starts when it is scrolled into view does not give its initial 0 (demonstration)',
  OPTIONS,
  async () => {
    const renderBody = (
      offsetPixels,
      target,
    ) => `<div style="height:${offsetPixels}px">Announcements</div>${renderStatistic('Refunds', 0)}
    <script>new IntersectionObserver(([entry], observer) => { if (!entry.isIntersecting) return; observer.disconnect(); const start = performance.now();
      (function renderFrame() { const ratio = Math.min(1, (performance.now() - start) / 1000); figure.textContent = Math.round(${target} * ratio); if (ratio < 1) requestAnimationFrame(renderFrame) })() }).observe(figure)</script>`;
    const replay = await recordReads('demonstration', renderBody(40, 314), [REFUNDS_READ]);
    expect(await replay(renderBody(1400, 872))).toEqual({ refunds: 872 });
  },
);

test(
  'Swiss, Indian, French and accounting formats, and a sign in a sibling element, are parsed (demonstration)',
  OPTIONS,
  async () => {
    const labels = ['Zurich', 'Mumbai', 'Paris', 'Boston', 'Denver', 'Austin'];
    const renderBody = (texts) =>
      `<dl>${labels.map((label, index) => `<dt>${label}</dt><dd>${texts[index].replace('<b>', `<b class="${label}">`)}</dd>`).join('')}</dl>`;
    const reads = labels.map((label) => ({ name: label.toLowerCase(), as: 'number', selector: `.${label}` }));
    const replay = await recordReads(
      'demonstration',
      renderBody([
        '<b>CHF 310.50</b>',
        '<b>₹920.00</b>',
        '<b>45,10 €</b>',
        '<b>$ 80.00</b>',
        '<span>$</span><b>12.00</b>',
        '<b>$19</b><sup>.00</sup>',
      ]),
      reads,
    );
    const texts = [
      '<b>CHF-12’310.50</b>',
      '<b>₹12,34,567.00</b>',
      '<b>−1\u202F245,10\u00A0€</b>',
      '<b>$ (1,080.25)</b>',
      '<span>-$</span><b>64.00</b>',
      '<b>$24</b><sup>.75</sup>',
    ];
    expect(await replay(renderBody(texts))).toEqual({
      zurich: -12_310.5,
      mumbai: 1_234_567,
      paris: -1245.1,
      boston: -1080.25,
      denver: -64,
      austin: 24.75,
    });
  },
);

test(
  'an Ant Design statistic that gains a multiplier suffix is not read as the bare number (model)',
  OPTIONS,
  async () => {
    const renderBody = (
      integer,
      fraction,
      suffix,
    ) => `${setLanguage('zh-CN')}<div class="ant-statistic"><div class="ant-statistic-title">销售额</div><div class="ant-statistic-content">
    <span class="ant-statistic-content-prefix">¥</span><span class="ant-statistic-content-value"><span class="ant-statistic-content-value-int">${integer}</span><span class="ant-statistic-content-value-decimal">${fraction}</span></span>${suffix && `<span class="ant-statistic-content-suffix">${suffix}</span>`}</div></div>`;
    const replay = await recordReads('model', renderBody('8,420', '.50', ''), [
      { name: 'sales', as: 'number', value: 8420.5 },
    ]);
    expect(await replay(renderBody('7,001', '.25', ''))).toEqual({ sales: 7001.25 });
    expectOutputOrStop(await replay(renderBody('12', '.50', '万')), { sales: 125_000 });
  },
);

test('German numbers and dates on a German page are read in an en-US profile (model)', OPTIONS, async () => {
  const renderBody = (visitors, balance, date, longDate) =>
    `${setLanguage('de')}<table><tr><th>Besucher<td>${visitors}<tr><th>Saldo<td>${balance}<tr><th>Fällig<td>${date}<tr><th>Erstellt<td>${longDate}</table>`;
  const replay = await recordReads('model', renderBody('812', '95,40 €', '24.02.2027', '15. Januar 2027'), [
    { name: 'besucher', as: 'number', value: 812 },
    { name: 'saldo', as: 'number', value: 95.4 },
    { name: 'faellig', as: 'date', value: '2027-02-24' },
    { name: 'erstellt', as: 'date', value: '2027-01-15' },
  ]);
  expect(await replay(renderBody('12.480', '–2.095,40 €', '03.04.2027', '2. März 2027'))).toEqual({
    besucher: 12_480,
    saldo: -2095.4,
    faellig: '2027-04-03',
    erstellt: '2027-03-02',
  });
});

test('MUI tab counts are read after the tabs are reordered and a look-alike is added (model)', OPTIONS, async () => {
  const renderBody = (counts) =>
    `<div role="tablist" class="MuiTabs-flexContainer">${Object.entries(counts)
      .map(
        ([label, count]) =>
          `<button role="tab" class="MuiTab-root">${label}<div class="MuiChip-root"><span class="MuiChip-label">${count}</span></div></button>`,
      )
      .join('')}</div>`;
  const replay = await recordReads('model', renderBody({ All: 61, Paid: 38, Refunded: 23 }), [
    { name: 'paid', as: 'number', value: 38 },
    { name: 'refunded', as: 'number', value: 23 },
  ]);
  expect(await replay(renderBody({ All: 70, 'Partially paid': 9, Refunded: 4, Unpaid: 6, Paid: 51 }))).toEqual({
    paid: 51,
    refunded: 4,
  });
});

test(
  'a price that gains a struck-through previous price is read as the current one (demonstration)',
  OPTIONS,
  async () => {
    const renderBody = (amounts) =>
      `<div class="card"><h5 class="card-title">Monthly price</h5><p class="card-text">${amounts}</p></div>`;
    const replay = await recordReads('demonstration', renderBody('<span class="amount">$49.00</span>'), [
      { name: 'monthly_price', as: 'number', selector: '.amount' },
    ]);
    const output = await replay(
      renderBody(
        '<span class="amount text-decoration-line-through" style="text-decoration:line-through">$59.00</span> <strong class="text-danger">$39.00</strong>',
      ),
    );
    expectOutputOrStop(output, { monthly_price: 39 });
  },
);

test('the newest message of an oldest-first thread is read after more arrive (demonstration)', OPTIONS, async () => {
  const messages = ['Parcel is missing', 'We are checking', 'Any news', 'Found in depot', 'Delivered today'];
  const renderBody = (count) =>
    `<h2>Conversation</h2><ul class="list-group">${messages
      .slice(0, count)
      .map(
        (text, index) =>
          `<li class="list-group-item"><b>${index % 2 ? 'Support' : 'Mia'}</b> <time>Jan ${index + 3}</time><p>${text}</p></li>`,
      )
      .join('')}</ul>`;
  const replay = await recordReads('demonstration', renderBody(3), [
    { name: 'latest_message', as: 'string', selector: 'text=Any news' },
  ]);
  expect(await replay(renderBody(5))).toEqual({ latest_message: 'Delivered today' });
});

test("a model's value from a look-alike label or the adjacent column is not accepted", OPTIONS, async () => {
  const page = `<main><div class="row"><div class="col"><h3>$4,100</h3><small>Gross revenue</small></div><div class="col"><h3>$3,250</h3><small>Net revenue</small></div></div>
    <table><tr><th>Metric<th>Yesterday<th>Today<tr><th>Clicks<td>731<td>208<tr><th>Orders<td>19<td>12</table></main>`;
  const w = await workspace({ routes: { '/': page } });
  const acceptedNames = [];
  for (const [name, value] of Object.entries({
    net_revenue: 4100,
    clicks_today: 731,
    orders_today: 208,
    gross_revenue: 4100,
  })) {
    w.steps = [done({ [name]: value })];
    if (outcomeOf(await w.run({ output: { [name]: 'number' } })) === 'succeeded') acceptedNames.push(name);
  }
  expect(acceptedNames).toEqual(['gross_revenue']);
});

test('a blob download is saved when late, and rejected when it holds a JSON error (model)', OPTIONS, async () => {
  const state = { body: 'code,amount\nA,1\n', type: 'text/csv', delayMs: 0 };
  const page = `<main><button>Export CSV</button></main><script>document.querySelector('button').onclick = async () => {
    const blob = await (await fetch('/export')).blob(); Object.assign(document.createElement('a'), { href: URL.createObjectURL(blob), download: 'orders.csv' }).click() }</script>`;
  const w = await workspace({
    routes: {
      '/': page,
      '/export': (_, response) =>
        delay(state.delayMs).then(() => void response.writeHead(200, { 'content-type': state.type }).end(state.body)),
    },
  });
  const outputDirectory = createTempDirectory();
  const contract = await recordJob(w, 'model', {
    steps: [{ clickOn: 'button' }],
    contract: { allowed_actions: ['open_page', 'read_status', 'download_file'], save_to: outputDirectory },
  });
  Object.assign(state, { body: 'code,amount\nB,2\n', delayMs: 9000 });
  expect(await replayJob(w, contract)).toEqual({});
  const files = readdirSync(outputDirectory, { recursive: true }).filter((name) => name.endsWith('.csv'));
  expect(files.map((name) => readFileSync(join(outputDirectory, name), 'utf8'))).toContain(state.body);
  Object.assign(state, { body: '{"success":false,"error":"Export failed"}', type: 'application/json', delayMs: 0 });
  expect(await replayJob(w, contract)).toEqual(expect.stringMatching(STOP_REASON));
});

test(
  'a CSV download that is cut off mid-chunk or replaced by an HTML fragment stops the run (demonstration)',
  OPTIONS,
  async () => {
    const headers = { 'content-disposition': 'attachment; filename=orders.csv', 'content-type': 'text/csv' };
    const sendCsv = (body) => (_, response) => void response.writeHead(200, headers).end(body);
    const w = await workspace({
      routes: { '/': '<main><a href="/export">Exportar</a></main>', '/export': sendCsv('code,amount\nA,1\n') },
    });
    const contract = await recordJob(w, 'demonstration', {
      steps: [{ clickOn: 'a' }],
      contract: { save_to: createTempDirectory() },
    });
    w.shop.routes['/export'] = (_, response) => {
      response.writeHead(200, headers).write('code,amount\n'.padEnd(5000, 'A,1\n'));
      setTimeout(() => response.destroy(), 3000);
    };
    expect(await replayJob(w, contract), 'cut off').toEqual(expect.stringMatching(STOP_REASON));
    w.shop.routes['/export'] = sendCsv(
      '<br />\n<b>Fatal error</b>:  Allowed memory size exhausted in <b>/var/www/export.php</b> on line <b>31</b><br />\n',
    );
    expect(await replayJob(w, contract), 'HTML fragment').toEqual(expect.stringMatching(STOP_REASON));
  },
);
