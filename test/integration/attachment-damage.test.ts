import { readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { historyWorkspace } from '../support/history';
import { createTempDirectory } from '../support/scratch';

const flipByte = (path) =>
  writeFileSync(
    path,
    readFileSync(path).map((byte, index) => (index === 20 ? byte ^ 1 : byte)),
  );

test.each([
  ['truncated', (path) => truncateSync(path, 40), 'damaged'],
  ['shorter than its header', (path) => truncateSync(path, 5), 'damaged'],
  ['empty', (path) => truncateSync(path), 'damaged'],
  ['altered', flipByte, 'damaged'],
  ['deleted', rmSync, 'missing'],
])('an attachment that is %s is a named gap until it is stored again', async (_, damage, gap) => {
  const { api, store, run, ana } = await historyWorkspace();
  const pages = ['first', 'second'].map((text) => Buffer.from(text.repeat(20)));
  const [hash, intactHash] = pages.map((page) => store.attachments.put(page));
  const { id } = run(ana).start().see({ screenshot: hash }).see({ screenshot: intactHash }).write().end();
  damage(join(store.attachments.folder, hash.slice(0, 2), hash));

  expect(await api.call('attachments.get', { hash })).toBeNull();
  expect(await api.call('attachments.gap', { hash })).toBe(gap);
  const path = join(createTempDirectory(), 'export.html');
  for (const method of ['runs.export', 'audit.export']) {
    const subject = method === 'runs.export' ? { id } : { account: 'ana' };
    expect(await api.call(method, { ...subject, path })).toMatchObject({ lost_screenshots: 1 });
    expect(readFileSync(path, 'utf8')).toContain(`The screenshot is ${gap}`);
    expect(readFileSync(path, 'utf8')).toContain(pages[1].toString('base64'));
    expect(await api.call('audit.check', { path })).toMatchObject({ fault: null, runs: 1, writes: 1 });
  }

  store.attachments.put(pages[0]);
  expect(await api.call('runs.export', { id, path })).toMatchObject({ lost_screenshots: 0 });
  expect(readFileSync(path, 'utf8')).toContain(pages[0].toString('base64'));
});
