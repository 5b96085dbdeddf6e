import { hash } from 'node:crypto';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import { decodePng } from '../support/browser-png';
import { createTempDirectory } from '../support/scratch';
import { html, LOGIN_FORM, slot } from '../support/shop';
import { SPOTS, UNSEEN } from '../support/unseen-pages';
import { eventsOf, outcomeOf, workspace } from '../support/workspace';

const allowing = (permission) => ({ allowed_actions: ['open_page', 'read_status', 'capture_result', permission] });
const attachment = (name, content) => (_, response) =>
  void response.writeHead(200, { 'content-disposition': `attachment; filename*=UTF-8''${name}` }).end(content);
const clicks = (...indexes) => indexes.map((index) => ({ click: slot(index) }));
const capture = (what, more = {}) => ({ call: 'capture', arguments: { what, name: what, ...more } });

const INVOICE = '%PDF-1.4 May';
const DOWNLOADS = {
  '/': `${['may', 'escaping', 'huge', 'june'].map((name) => `<a class="slot" href="/${name}">${name}</a>`).join('')}<div style="height:2000px"></div>`,
  '/may': attachment('may.pdf', INVOICE),
  '/escaping': attachment('..%2F..%2F.profile%0A.csv', 'a,b\n'),
  '/huge': attachment('huge.csv', 'x'.repeat(3 * 2 ** 20)),
  '/june': attachment('june.pdf', html(LOGIN_FORM)),
};

test('downloads and captures land under save_to with safe names, within the size limit, each with its hash', async () => {
  const parent = createTempDirectory();
  const save_to = join(parent, 'saved');
  const [x, y] = slot(0);
  const captures = [capture('viewport'), capture('full_page'), capture('element', { x, y }), capture('pdf')];
  const w = await workspace({ routes: DOWNLOADS, steps: [...clicks(0, 0, 1, 2), captures] });
  const limits = { max_download_mb: 1 };
  const run = await w.run({ ...allowing('download_file'), save_to, limits, success: { file: 'may*.pdf' } });
  expect(outcomeOf(run)).toBe('succeeded');
  expect(w.turns[1].notices.join()).toContain('saved as "may.pdf"');
  expect(w.turns[4].notices.join()).toMatch(/huge\.csv.*cancelled/);

  const saved = eventsOf(run, 'file_saved');
  const names = saved.map(({ path }) => basename(path));
  const images = ['viewport.png', 'full_page.png', 'element.png'];
  expect(names).toEqual(['may.pdf', 'may (2).pdf', expect.stringMatching(/^\w[\w. ]*\.csv$/), ...images, 'pdf.pdf']);
  expect([readdirSync(parent), readdirSync(save_to).toSorted()]).toEqual([['saved'], names.toSorted()]);
  const read = (name) => readFileSync(join(save_to, name));
  expect(saved.map(({ sha256 }) => sha256)).toEqual(names.map((name) => hash('sha256', read(name))));
  expect([String(read('may.pdf')), read('pdf.pdf').toString('latin1', 0, 5)]).toEqual([INVOICE, '%PDF-']);
  expect(images.map((name) => decodePng(read(name)).height)).toEqual([900, 2000, 40]);
});

test('a sign-in page saved as a PDF is no success, and a task without download_file saves nothing', async () => {
  const save_to = createTempDirectory();
  const w = await workspace({ routes: DOWNLOADS, steps: clicks(3) });
  expect(outcomeOf(await w.run({ save_to }))).toBe('succeeded');
  expect([readdirSync(save_to), w.turns[1].notices.join()]).toEqual([[], expect.stringContaining('download_file')]);
  const run = await w.run({ ...allowing('download_file'), save_to, success: { file: '*.pdf' } });
  expect(outcomeOf(run)).toMatch(/^result_unconfirmed: june\.pdf is a web page/);
});

test('an upload is a ledgered write of a file from upload_paths or from the operator, never of a path from the model', async () => {
  const folder = createTempDirectory();
  const [first, second, chosen] = ['first', 'second', 'chosen'].map((name) => {
    writeFileSync(join(folder, `${name}.txt`), `the ${name} file`);
    return join(folder, `${name}.txt`);
  });
  const choose = (values) => ({ call: 'choose_file', arguments: values });
  const attach = { click: SPOTS.attach };
  const steps = [attach, choose({ path: chosen }), choose({ index: 2 }), choose({ index: 1 })];
  const w = await workspace({ routes: UNSEEN, steps, attended: true });
  expect(outcomeOf(await w.run({ ...allowing('upload_file'), upload_paths: [first, second] }))).toBe('succeeded');
  expect(w.turns[1].notices.join()).toContain('0 "first.txt", 1 "second.txt"');
  expect(w.turns.slice(2).map(({ results }) => results[0].outcome)).toEqual(['failed', 'refused', 'done']);

  w.steps = [attach];
  const [id] = await w.start(allowing('upload_file'));
  const question = await w.question();
  expect([question.kind, w.shop.writes.length]).toEqual(['file_chooser', 1]);
  await w.answer(question.id, 'choose', { paths: [chosen] });
  expect(outcomeOf(await w.wait(id))).toBe('succeeded');

  expect(w.shop.writes.map(({ body }) => /the \w+ file/.exec(body)[0])).toEqual(['the second file', 'the chosen file']);
  const upload = { permission: 'upload_file', outcome: 'answered', status: 200 };
  expect((await w.api.call('ledger.list', {})).rows).toMatchObject([upload, upload]);
  expect(JSON.stringify(w.turns.map(({ goal, notices }) => [goal, notices]))).not.toContain(folder);
});
