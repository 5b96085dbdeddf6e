import { setTimeout as delay } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { runTrial } from '#shared/model/routine-trial';
import { recordJob, RECORDING_METHODS, replayJob, sendJson, WRITING_JOB } from '../support/job-recorder';
import { buildReportJob, buildReportPage, serveReport } from '../support/report-page';
import { createTempDirectory } from '../support/scratch';
import { slot } from '../support/shop';
import { done, outcomeOf, workspace } from '../support/workspace';

const LONG = { tags: ['long'] };

async function recordReport(method, pageOptions = {}) {
  const state = { revenue: 120 };
  const w = await workspace({ routes: { '/': buildReportPage(pageOptions), '/report': serveReport(() => state) } });
  return { w, state, contract: await recordJob(w, method, buildReportJob(120)) };
}

/** Records `reads` on the page `before`, and returns the replay's result on the page `after`. */
async function replayOnChangedPage(method, before, after, reads) {
  const w = await workspace({ routes: { '/': `<main>${before}</main>` } });
  const contract = await recordJob(w, method, { reads });
  w.shop.routes['/'] = `<main>${after}</main>`;
  return replayJob(w, contract);
}

describe.each(RECORDING_METHODS)('a routine recorded by %s', LONG, (method) => {
  test('waits for a slow filter, retries a failed one, and never gives the old figure', async () => {
    const { w, state, contract } = await recordReport(method);
    expect(contract.routine.steps[0].expect.requests).toMatchObject([
      { match: 'GET /report', response: 'json', keys: ['revenue'] },
    ]);
    Object.assign(state, { revenue: 450, delayMs: 9000 });
    expect(await replayJob(w, contract)).toEqual({ revenue: 450 });
    Object.assign(state, { delayMs: 0, failureCount: 1 });
    expect(await replayJob(w, contract)).toEqual({ revenue: 450 });
    state.failureCount = Infinity;
    expect(await replayJob(w, contract)).toMatch(/^recovery_exhausted: .*GET \/report failed: HTTP 503/);
  });

  test('reads a figure that counts up after a late response', async () => {
    const { w, state, contract } = await recordReport(method, { countUpMs: 2000 });
    Object.assign(state, { revenue: 48_210, delayMs: 3000 });
    expect(await replayJob(w, contract)).toEqual({ revenue: 48_210 });
  });

  test("does not misread a number or a date that the browser's locale formatted", async () => {
    const page = `<main><dl><dt>Total</dt><dd id="a"></dd><dt>Due</dt><dd id="b"></dd></dl></main>
      <script>a.textContent = (12345).toLocaleString(); b.textContent = new Date(2027, 3, 3).toLocaleDateString()</script>`;
    const w = await workspace({ routes: { '/': page } });
    const reads = [
      { name: 'total', as: 'number', selector: '#a', value: 12_345 },
      { name: 'due', as: 'date', selector: '#b', value: '2027-04-03' },
    ];
    const contract = await recordJob(w, method, { reads });
    for (const locale of ['de-DE', 'en-GB']) {
      await w.addProfile(locale, `user-${locale}`, { profile: { locale } });
      expect(await replayJob(w, contract, locale)).toMatch(/^routine_drift: .*with only one reading/);
    }
    expect(await replayJob(w, contract)).toEqual({ total: 12_345, due: '2027-04-03' });
  });

  test('reads signs and stops at a figure that has become rounded', async () => {
    const buildPage = (text) => `<dl><dt>Balance</dt><dd>${text}</dd></dl>`;
    const w = await workspace({ routes: { '/': `<main>${buildPage('Rp 500')}</main>` } });
    const contract = await recordJob(w, method, {
      reads: [{ name: 'balance', as: 'number', selector: 'dd', value: 500 }],
    });
    const replayWith = (text) => ((w.shop.routes['/'] = `<main>${buildPage(text)}</main>`), replayJob(w, contract));
    expect(await replayWith('-Rp 15.000')).toEqual({ balance: -15_000 });
    expect(await replayWith('$2.9m')).toMatch(/^routine_drift: .*rounded/);
  });

  test("reads a date whose month is in the page's language", async () => {
    const buildPage = (text) => `<dl lang="fr"><dt>Échéance</dt><dd>${text}</dd></dl>`;
    const reads = [{ name: 'due', as: 'date', selector: 'dd', value: '2027-04-03' }];
    const output = await replayOnChangedPage(method, buildPage('3 avril 2027'), buildPage('1er août 2027'), reads);
    expect(output).toEqual({ due: '2027-08-01' });
  });

  test('opens a row by its name when the row itself is clicked', async () => {
    const buildPage = (...names) =>
      `<main><table><tr><th>Name<th>Access${names.map((name) => `<tr aria-label="row" onclick="location = '/${name}'"><td>${name}<td>Read`).join('')}</table></main>`;
    const buildDetails = (count) => `<main><dl><dt>Objects</dt><dd>${count}</dd></dl></main>`;
    const w = await workspace({
      routes: { '/': buildPage('invoices', 'logs'), '/invoices': buildDetails(120), '/logs': buildDetails(450) },
    });
    const reads = [{ name: 'objects', as: 'number', selector: 'dd', value: 120 }];
    const contract = await recordJob(w, method, { steps: [{ clickOn: 'text=invoices' }], reads });
    w.shop.routes['/'] = buildPage('logs', 'invoices');
    expect(await replayJob(w, contract)).toEqual({ objects: 120 });
  });

  test('reads the newest title by its position, not by the text beside it', async () => {
    const buildList = (...titles) =>
      `<h2>Issues</h2><div class="issues">${titles.map((title, index) => `<div class="issue"><a href="/${title}">${title}</a><div>#${titles.length + 4 - index} opened</div></div>`).join('')}</div>`;
    const reads = [{ name: 'newest_title', as: 'string', selector: '.issue a', value: 'Crash' }];
    const output = await replayOnChangedPage(
      method,
      buildList('Crash', 'Typo', 'Leak'),
      buildList('Slow', 'Crash', 'Typo', 'Leak'),
      reads,
    );
    expect(output).toEqual({ newest_title: 'Slow' });
  });

  test('reads counts in brackets, in badges, drawn by CSS and beside other counts', async () => {
    const buildPage = (mine, inbox, alerts, open) => `<style>.bell::after{content:attr(data-count)}</style>
      <p><a href="/all">All (${mine + 9})</a> | <a href="/mine">Mine (${mine})</a></p>
      <button>Inbox <span class="badge">${inbox}</span></button><div><i class="bell" data-count="${alerts}"></i></div>
      <div><a href="/closed">${open - 40} Closed</a> <a href="/open">${open} Open</a></div>`;
    const reads = [
      { name: 'mine', as: 'number', selector: 'text=Mine', value: 5 },
      { name: 'inbox', as: 'number', selector: '.badge', value: 17 },
      { name: 'open', as: 'number', selector: 'text=Open', value: 43 },
      { name: 'alerts', as: 'number', selector: '.bell', value: 28 },
    ];
    const output = await replayOnChangedPage(method, buildPage(5, 17, 28, 43), buildPage(6, 1, 2, 51), reads);
    expect(output).toEqual({ mine: 6, inbox: 1, open: 51, alerts: 2 });
  });

  test('requires its download, however late, and no other file', async () => {
    const sendFile =
      (body, headers = {}) =>
      (_, response) =>
        void response
          .writeHead(200, { 'content-disposition': 'attachment; filename=report.pdf', ...headers })
          .end(body);
    const w = await workspace({
      routes: { '/': '<main><a href="/export">Export</a></main>', '/export': sendFile('%PDF-1.7') },
    });
    const task = { allowed_actions: ['open_page', 'read_status', 'download_file'], save_to: createTempDirectory() };
    const contract = await recordJob(w, method, { steps: [{ clickOn: 'a' }], contract: task });
    const replayWith = (route) => ((w.shop.routes['/export'] = route), replayJob(w, contract));
    expect(await replayWith((seen, response) => delay(8000).then(() => sendFile('%PDF-1.7')(seen, response)))).toEqual(
      {},
    );
    expect(await replayWith('<main><h1>Reports have moved</h1></main>')).toMatch(
      /^routine_drift: .*No file was downloaded/,
    );
    expect(await replayWith('<main><iframe src="/viewer"></iframe></main>')).toMatch(
      /^routine_drift: .*No file was downloaded/,
    );
    expect(await replayWith(sendFile('<!doctype html><p>Error'))).toMatch(/^routine_drift: .*is a web page/);
    const cutOff = (_, response) => {
      response.writeHead(200, { 'content-disposition': 'attachment; filename=report.pdf', 'content-length': 90_000 });
      response.write('%PDF-1.7'.padEnd(4000), () => response.destroy());
    };
    expect(await replayWith(cutOff)).toMatch(/^routine_drift: .*broke off/);
  });

  test("makes a short account name a parameter in a link's text, and can be tried on a second account", async () => {
    const w = await workspace({
      routes: {
        '/': ({ account }) => `<main><a href="/home">Team of ${account}</a></main>`,
        '/home': ({ account }) =>
          `<main><dl><dt>Members</dt><dd>${account.length + 40}</dd></dl><form method="post"><button>Save</button></form></main>`,
      },
      account: { identity: 'al' },
      signedIn: false,
    });
    w.shop.signedInAs = 'al';
    const reads = [{ name: 'members', as: 'number', selector: 'dd', value: 42 }];
    const contract = await recordJob(w, method, { ...WRITING_JOB, steps: [{ clickOn: 'a' }], reads });
    contract.routine.steps.push({
      action: { kind: 'click', target: { element: { role: 'button', name: 'Save', tag: 'button' } } },
      expect: { writes: [{ match: 'POST /home' }] },
    });
    w.shop.signedInAs = undefined;
    await w.addProfile('p2', 'bertha');
    expect(await runTrial(w.api, contract, 'bertha', {})).toMatchObject({
      status: 'succeeded',
      output: { members: 46 },
    });
    expect(w.shop.writes).toEqual([]);
  });
});

test('a routine without expectations waits for its data, and adopts expectations from a confirmed run', async () => {
  const { w, state, contract } = await recordReport('demonstration');
  const routine = { steps: contract.routine.steps.map(({ action }) => ({ action })) };
  const { id } = await w.api.call('tasks.save', { name: 'Old', contract: { ...contract, routine } });
  Object.assign(state, { revenue: 77, delayMs: 4000 });
  const { run_ids } = await w.api.call('tasks.start', { id, selection: { profile_ids: ['p1'] } });
  expect((await w.wait(run_ids[0])).output).toEqual({ revenue: 77 });
  const task = await w.api.call('routines.adopt', { id: run_ids[0] });
  expect(task.contract.routine).toMatchObject({
    version: 2,
    steps: [{ expect: { requests: [{ match: 'GET /report' }] } }, {}],
  });
});

test('a long poll delays no replay', LONG, async () => {
  const page = `<main><dl><dt>Total</dt><dd>7</dd></dl></main><script>fetch('/events')</script>`;
  const w = await workspace({ routes: { '/': page, '/events': () => new Promise(() => {}) } });
  const contract = await recordJob(w, 'model', { reads: [{ name: 'total', as: 'number', value: 7 }] });
  const run = await w.run(contract);
  expect(run.output).toEqual({ total: 7 });
  expect(run.milliseconds).toBeLessThan(20_000);
});

test('a model is told that a page is still loading, or that its request failed', { tags: ['long'] }, async () => {
  const w = await workspace({
    routes: {
      '/': `<button class="slot" onclick="fetch('/slow')">Slow</button><button class="slot" onclick="fetch('/broken')">Broken</button>`,
      '/slow': () => new Promise(() => {}),
      '/broken': (_, response) => sendJson(response, {}, 500),
    },
    steps: [{ click: slot(0) }, { click: slot(1) }],
  });
  await w.run();
  expect(w.turns[1].notices.join()).toContain('still loading: GET /slow');
  expect(w.turns[2].notices.join()).toContain('GET /broken failed: HTTP 500');
});

test("a model's value is not accepted under another label, nor anchored where another element shows it too", async () => {
  const page =
    '<main><dl><dt>Spend today</dt><dd>$40.00</dd><dt>Budget</dt><dd>$75.00</dd></dl><a href="/i">Issues <b>7</b></a><h3>Crash #7</h3></main>';
  const w = await workspace({ routes: { '/': page }, steps: [done({ spend_today: 75 })] });
  expect(outcomeOf(await w.run({ output: { spend_today: 'number' } }))).toMatch(
    /^result_unconfirmed: .*"\$40.00" for "Spend today"/,
  );
  w.steps = [done({ issue_number: 7 })];
  const { id } = await w.run({ output: { issue_number: 'number' } });
  await expect(w.api.call('routines.from_run', { id })).rejects.toThrow('point at the value');
});

test("a model's yes or no must agree with a control of that name", async () => {
  const page = '<main><label>Auto renew <input type="checkbox"></label></main>';
  const w = await workspace({ routes: { '/': page }, steps: [done({ auto_renew: true })] });
  expect(outcomeOf(await w.run({ output: { auto_renew: 'boolean' } }))).toMatch(/^result_unconfirmed: .*"Auto renew"/);
  const contract = await recordJob(w, 'model', { reads: [{ name: 'auto_renew', as: 'boolean', value: false }] });
  w.shop.routes['/'] = page.replace('<input', '<input checked');
  expect(await replayJob(w, contract)).toEqual({ auto_renew: true });
});
