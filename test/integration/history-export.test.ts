import { hash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import * as fc from 'fast-check';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { checkExport } from '#shared/history/check';
import { runCli } from '../../electron/cli/cli';
import { historyWorkspace, writeOf } from '../support/history';
import { createTempDirectory } from '../support/scratch';
import { done, workspace, WRITING } from '../support/workspace';
import { slot } from '../support/shop';

const sha256 = (text) => hash('sha256', text);
const check = (lines) => checkExport(Readable.from([lines.join('\n')]), sha256);
const HOSTILE = `<script>alert(1)</script>'"&#39;\n<li data-record='x'>\u2028\r`;

async function exported(format) {
  const w = await historyWorkspace();
  const runs = [1, 2].map((n) =>
    w
      .run(w.ana, { goal: HOSTILE })
      .start()
      .see({ title: HOSTILE, url: 'javascript:alert(1)' })
      .act(`Click button ${n}`)
      .write()
      .end(),
  );
  const path = join(createTempDirectory(), `audit.${format}`);
  const result = await w.api.call('audit.export', { account: 'ana', path });
  const lines = readFileSync(path, 'utf8').trimEnd().split('\n');
  const lineOf = (run, seq) =>
    lines.findIndex((line) => line.includes(`{"chain":"${run.id}"`) && line.includes(`{"seq":${seq},`));
  return { ...w, runs, path, result, lines, lineOf };
}

describe.each(['html', 'jsonl'])('an export as %s', (format) => {
  test('checks out, also with other line endings, and names the first event that was tampered with', async () => {
    const { runs, result, lines, lineOf } = await exported(format);
    const intact = { fault: null, hash: result.hash, runs: 2, events: 20, writes: 2 };
    expect(await check(lines)).toEqual(intact);
    expect(await check(lines.map((line, n) => `${n ? '' : '\ufeff'}${line}\r`))).toEqual(intact);

    const at = lineOf(runs[0], 6);
    const faultOf = async (changed) => (await check(changed)).fault;
    const sixth = { chain: runs[0].id, seq: 6 };
    expect(await faultOf(lines.map((line) => line.replace('Click button', 'Press button')))).toMatchObject({
      kind: 'altered',
      ...sixth,
      line: at + 1,
    });
    expect(await faultOf(lines.with(at, lines[at].replace(/(.*)Click/, '$1Press')))).toMatchObject({
      kind: 'altered',
      ...sixth,
    });
    expect(await faultOf(lines.with(at, lines[at].slice(0, 90)))).toMatchObject({ kind: 'altered', ...sixth });
    expect(await faultOf(lines.toSpliced(at, 1))).toMatchObject({ kind: 'dropped', ...sixth });
    expect(await faultOf(lines.toSpliced(at, 2, lines[at + 1], lines[at]))).toMatchObject({
      kind: 'reordered',
      ...sixth,
    });
    expect(await faultOf(lines.toSpliced(at, 0, lines[at]))).toMatchObject({ kind: 'inserted', ...sixth });
    expect(await faultOf(lines.slice(0, at))).toMatchObject({ kind: 'dropped', ...sixth });
    expect(await faultOf(lines.toSpliced(lineOf(runs[0], 10), 1))).toMatchObject({
      kind: 'dropped',
      chain: runs[0].id,
      seq: 10,
    });
    expect(await faultOf(lines.filter((line) => !line.includes(`{"chain":"${runs[1].id}","hash"`)))).toMatchObject({
      kind: 'dropped',
      chain: runs[1].id,
      seq: 1,
    });
    expect(await faultOf(lines.toSpliced(lineOf({ id: 'ledger' }, 2), 1))).toMatchObject({
      kind: 'dropped',
      chain: 'ledger',
      seq: 2,
    });
    expect(await faultOf([...lines, '<p>All is well</p>'])).toMatchObject({ kind: 'inserted' });
  });

  test('fails the check when any one character is changed', async () => {
    const text = (await exported(format)).lines.join('\n');
    await fc.assert(
      fc.asyncProperty(fc.nat(text.length - 1), async (at) => {
        const changed = `${text.slice(0, at)}${text[at] === '0' ? '1' : '0'}${text.slice(at + 1)}`;
        return (await check([changed]).catch(() => ({ fault: 'refused' }))).fault !== null;
      }),
      { seed: 14, numRuns: 300 },
    );
  });
});

test('a file whose hashes were all worked out anew passes alone, and fails against the stored ones', async () => {
  const { api, runs, path, lines } = await exported('jsonl');
  expect((await api.call('audit.check', { path })).fault).toBeNull();
  const last = {};
  let content = '';
  const forged = lines.map((line) => {
    const { chain, event } = JSON.parse(line.replace('Click button 2', 'Do nothing'));
    if (event.chains)
      Object.assign(event, { content, chains: event.chains.map((one) => ({ ...one, hash: last[one.chain] })) });
    last[chain] = sha256((last[chain] ?? '') + JSON.stringify(event));
    const made = JSON.stringify({ chain, hash: last[chain], event });
    content = sha256(content + made);
    return made;
  });
  writeFileSync(path, forged.join('\n'));
  expect((await check(forged)).fault).toBeNull();
  expect((await api.call('audit.check', { path })).fault).toMatchObject({ kind: 'altered', chain: runs[1].id, seq: 6 });
});

test('text from pages stays text in the page', async () => {
  const page = (await exported('html')).lines.join('\n');
  expect(page).toContain('&#60;script&#62;alert(1)');
  expect(page).not.toMatch(/<script|href="(?!#)|src="(?!data:)/);
});

test('an audit of the 14th has that whole local day, with what a person did outside any run', async () => {
  vi.stubEnv('TZ', 'Pacific/Auckland');
  onTestFinished(() => vi.unstubAllEnvs());
  const { api, store, run, ana, ben } = await historyWorkspace();
  const on = (day, time) => new Date(`2026-03-${day}T${time}`).getTime();
  const byHand = (description, at, account = ana) => store.ledger.add(writeOf(account, { description, at }));
  byHand('too early', on(13, '23:59:59.999'));
  byHand('first', on(14, '00:00'));
  byHand('no account named', on(14, '09:00'), { ...ana, id: null, label: null });
  byHand('another account', on(14, '10:00'), ben);
  byHand('last', on(14, '23:59:59.999'));
  byHand('too late', on(15, '00:00'));
  const overnight = run(ana, { at: on(13, '23:59:59') })
    .start()
    .write({ description: 'by the agent' })
    .end();
  run(ana, { at: on(15, '08:00') })
    .start()
    .end();

  const path = join(createTempDirectory(), 'audit.jsonl');
  const audit = (from, to = from) => api.call('audit.export', { account: 'ana', from, to, path });
  await audit('2026/3/14');
  const events = readFileSync(path, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line).event);
  const of = (type) => events.filter((event) => event.type === type);
  expect(of('ledger_entry').map(({ actor, description }) => `${actor}: ${description}`)).toEqual([
    'operator: first',
    'agent: by the agent',
    'operator: no account named',
    'operator: last',
  ]);
  expect(of('run_created')).toMatchObject([{ run_id: overnight.id }]);
  await expect(audit('03/04/2026')).rejects.toThrow(/year-month-day/);
  await expect(audit('2026-02-30')).rejects.toThrow(/no day/);
  await expect(audit('2026-03-15', '2026-03-14')).rejects.toThrow(/after the last/);
});

test('a cancelled export leaves no file', async () => {
  const { api, run, ana } = await historyWorkspace();
  const { id } = run(ana).start().end();
  const folder = createTempDirectory();
  const cancel = new AbortController();
  const options = { signal: cancel.signal, onProgress: () => cancel.abort() };
  await expect(api.call('runs.export', { id, path: join(folder, 'run.html') }, options)).rejects.toThrow(/Cancelled/);
  expect(readdirSync(folder)).toEqual([]);
});

test('the command checks a file with no owner and no data folder', async () => {
  const { path, result, lines, lineOf, runs } = await exported('html');
  const folder = join(createTempDirectory(), 'unused');
  vi.stubEnv('BELAY_DATA_DIR', folder);
  const printed = vi.spyOn(process.stdout, 'write').mockReturnValue(true);
  onTestFinished(() => void (printed.mockRestore(), vi.unstubAllEnvs()));
  const belay = (...args) =>
    runCli(['audit', 'check', ...args], () => Promise.reject(new Error('No owner is needed.')));
  expect(await belay(path, '--hash', result.hash)).toBe(0);
  expect(await belay(path, '--hash', sha256('another'))).toBe(1);
  writeFileSync(path, lines.toSpliced(lineOf(runs[1], 4), 1).join('\n'));
  expect(await belay(path)).toBe(1);
  expect(printed.mock.lastCall[0]).toContain(`Event 4 of ${runs[1].id} is missing`);
  expect(await belay(import.meta.filename, '--json')).toBe(2);
  expect(existsSync(folder)).toBe(false);
});

test('a real run is found, and exports with its write and its screenshots', async () => {
  const w = await workspace({
    routes: {
      '/': '<main><h1>Budget</h1></main><form method="post" action="/budget"><button class="slot">Save</button></form>',
    },
    steps: [{ click: slot(0) }, done()],
  });
  const run = await w.run(WRITING);
  expect((await w.api.call('runs.list', { search: 'shop.test/budget' })).rows).toMatchObject([
    { id: run.id, status: 'succeeded' },
  ]);
  const path = join(createTempDirectory(), 'run.html');
  expect(await w.api.call('runs.export', { id: run.id, path })).toMatchObject({ events: run.events.length, writes: 1 });
  const pictures = [...readFileSync(path, 'utf8').matchAll(/base64,([^"]+)/g)].map(([, data]) =>
    sha256(Buffer.from(data, 'base64')),
  );
  expect(pictures).toEqual([...new Set(run.events.flatMap(({ screenshot }) => screenshot ?? []))]);
  expect((await w.api.call('audit.check', { path })).fault).toBeNull();
});
