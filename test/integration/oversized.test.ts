/** @module-tag long */
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { truncateSync } from 'node:fs';
import { createServer } from 'node:http';
import { Readable } from 'node:stream';
import { zipSync } from 'fflate';
import { expect, onTestFinished, test } from 'vitest';
import { readTaskFile } from '../../electron/cli/files';
import { startFleet } from '../support/fleet';
import { done, outcomeOf, workspace } from '../support/workspace';

const MB = 2 ** 20;

/** How far this process's highest memory use so far is raised by `work`, in MB. */
async function peakGrowth(work) {
  const before = process.resourceUsage().maxRSS;
  await work();
  return (process.resourceUsage().maxRSS - before) / 1024;
}

test('a file of a gigabyte is refused unread, wherever a file is taken', async () => {
  const { call, file, importText } = await startFleet();
  await importText('id,proxy\np1,direct');
  const source = file('huge', '');
  truncateSync(source.path, 1024 * MB);

  const growth = await peakGrowth(async () => {
    expect(() => readTaskFile(source.path)).toThrow('larger than 10 MB');
    for (const method of ['profiles.import', 'proxies.import', 'tables.read'])
      await expect(call(method, { source })).rejects.toThrow('more than 32 MB');
    await expect(call('cookies.import', { profile_id: 'p1', source })).rejects.toThrow('more than 32 MB');
  });
  expect(growth).toBeLessThan(50);
});

test.each([
  ['commas', ',', /Line 2 is longer than 1,000,000/],
  ['commas around quoted line breaks', `${','.repeat(1020)}"\n",`, /more than 10,000,000 cells/],
  ['line breaks', '\n', /more than 50,000 rows/],
])('31 MB of %s are refused before their cells are built', async (_, filler, message) => {
  const { call, file } = await startFleet();
  const source = file('wide.csv', Buffer.alloc(31 * MB, filler).fill('id,proxy\n', 0, 9));

  const growth = await peakGrowth(async () => {
    for (const method of ['profiles.import', 'tables.read'])
      await expect(call(method, { source })).rejects.toThrow(message);
  });
  expect(growth).toBeLessThan(300);
});

test('a workbook that would unpack to a gigabyte is refused packed', async () => {
  const { call, file } = await startFleet();
  const packed = Buffer.from(zipSync({ 'xl/worksheets/sheet1.xml': randomBytes(2 * MB) }));
  const UNPACKED_SIZE_FIELD = 24;
  packed.writeUInt32LE(1024 * MB, packed.lastIndexOf('PK\x01\x02') + UNPACKED_SIZE_FIELD);

  await expect(call('profiles.import', { source: file('bomb.xlsx', packed) })).rejects.toThrow('more than 100 MB');
});

test('a page with 50 MB of text is read in part, and its text stays in the browser', async () => {
  // Made in the page, since the server shares this process. Most is in a drawing's description, which needs no layout.
  const page = `<main><p>Orders: 3</p><svg id="log"><desc></desc></svg><pre id="dump"></pre></main><script>
    log.firstChild.textContent = ('word '.repeat(199) + 'end.\\n').repeat(49_500);
    dump.textContent = ('word '.repeat(199) + 'end.\\n').repeat(500);
  </script>`;
  const w = await workspace({ routes: { '/': '<main>Orders: 3</main>', '/long': page }, steps: [done({ orders: 3 })] });
  const contract = { output: { orders: 'number' }, invariants: ['#log', '#dump'] };
  expect(outcomeOf(await w.run(contract))).toBe('succeeded');

  const growth = await peakGrowth(async () => {
    const run = await w.run({ ...contract, start_url: `${w.home}long` });
    expect(outcomeOf(run)).toBe('succeeded');
    expect(JSON.stringify(run).length).toBeLessThan(MB);
  });
  expect(growth).toBeLessThan(100);
});

test('a model reply without an end is cut off, and the run stops with the cause', async () => {
  let sent = 0;
  const piece = Buffer.alloc(64 * 1024, ' ');
  function* endless() {
    for (;;) {
      sent += piece.length;
      yield piece;
    }
  }
  const model = createServer((_, response) => Readable.from(endless()).pipe(response)).listen(0, '127.0.0.1');
  onTestFinished(() => model.close().closeAllConnections());
  await once(model, 'listening');
  const w = await workspace();
  const base = { GOOGLE_GEMINI_BASE_URL: `http://127.0.0.1:${model.address().port}` };
  w.api = w.owner.connect({ environment: { ...w.model.environment, ...base } });

  expect(outcomeOf(await w.run())).toMatch(/^model_error: .*larger than 4 MB/);
  // Five attempts, each with what the system's socket buffers took.
  expect(sent).toBeLessThan(5 * 40 * MB);
});
