import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createTempDirectory } from '../support/scratch';
import { fail, slot } from '../support/shop';
import { SPOTS, toldTo, UNSEEN } from '../support/unseen-pages';
import { eventsOf, outcomeOf, POLL_OPTIONS, workspace, WRITING } from '../support/workspace';

const BLUES = ['page Blue', 'frame Blue', 'shadow Blue'];
const told = (w, ...all) => expect.poll(() => toldTo(w.shop), POLL_OPTIONS).toEqual(all);
const turnAfter = (w, step) => w.turns[w.steps.indexOf(step) + 1];

test('the agent picks from lists, follows a pop-up and answers dialogs, but cannot confirm a delete', async () => {
  const [popUp, inPopUp, rename, remove] = ['popUp', 'inPopUp', 'rename', 'remove'].map((name) => ({
    click: SPOTS[name],
  }));
  const leave = { navigate: 'http://shop.test/elsewhere' };
  const stay = { dialog: { accept: false } };
  const steps = [
    Object.values(SPOTS.lists).flatMap((list) => [{ click: list }, { click: SPOTS.blueIn(list) }]),
    popUp,
    inPopUp,
    rename,
    [{ dialog: { accept: true, text: 'Spring' } }, { click: SPOTS.draft }, { type: 'unsaved' }],
    leave,
    stay,
    remove,
    { dialog: { accept: true } },
  ];
  const w = await workspace({ routes: UNSEEN, steps });
  expect(outcomeOf(await w.run())).toMatch(/^action_blocked: Accepting "Remove item 7\?"/);
  expect(toldTo(w.shop)).toEqual([...BLUES, 'day Monday', 'name Spring']);
  expect(w.shop.writes).toEqual([]);
  expect(turnAfter(w, popUp)).toMatchObject({
    url: 'http://shop.test/pop-up',
    viewport: { width: 500, height: 400 },
    notices: [expect.stringContaining('Tab 1 opened')],
  });
  expect(turnAfter(w, inPopUp)).toMatchObject({ url: w.home, notices: [expect.stringContaining('active again')] });
  expect(turnAfter(w, rename).notices.join()).toMatch(/prompt.*Name of the view\?/);
  expect(turnAfter(w, leave).notices.join()).toContain('beforeunload');
  expect(turnAfter(w, stay).url).toBe(w.home);
  expect(turnAfter(w, remove).notices.join()).toMatch(/confirm.*Remove item 7\?/);
});

test('an operator who takes over works the same page, with its dialogs as questions, and can stop it frozen', async () => {
  const file = join(createTempDirectory(), 'note.txt');
  writeFileSync(file, 'chosen by the operator');
  const w = await workspace({ routes: UNSEEN, steps: () => new Promise(() => {}) });
  const [id] = await w.start();
  await expect.poll(() => w.turns.length, POLL_OPTIONS).toBe(1);
  await w.api.call('runs.pause', { id });
  let state, frame;
  w.api.subscribe('live.state', { profile_id: 'p1' }, (next) => (state = next));
  w.api.subscribe('live.frames', { profile_id: 'p1', size: 'full' }, (next) => (frame = next));
  const input = (input) => w.api.call('live.input', { profile_id: 'p1', input });
  const shows = (width, tabs) =>
    expect.poll(() => [frame?.viewport.width, state?.tabs.length], POLL_OPTIONS).toEqual([width, tabs]);
  async function click([x, y]) {
    for (const phase of ['down', 'up']) await input({ kind: 'mouse', phase, x, y, button: 'left' });
  }
  async function answer(expected, choice, more = {}) {
    const question = await w.question();
    expect(question).toMatchObject(expected);
    await w.answer(question.id, choice, more);
  }

  await shows(1440, 1);
  for (const [index, list] of Object.values(SPOTS.lists).entries()) {
    await click(list);
    await told(w, ...BLUES.slice(0, index));
    await click(SPOTS.blueIn(list));
    await told(w, ...BLUES.slice(0, index + 1));
  }
  await click(SPOTS.popUp);
  await shows(500, 2);
  await expect
    .poll(() => [...state.tabs.map(({ title }) => title), state.loading], POLL_OPTIONS)
    .toEqual(['Shop', 'Shop', false]);
  await click(SPOTS.inPopUp);
  await shows(1440, 1);
  await click(SPOTS.rename);
  await answer({ kind: 'dialog', default_text: 'Mine' }, 'accept', { text: 'Spring' });
  await told(w, ...BLUES, 'day Monday', 'name Spring');
  await click(SPOTS.remove);
  await answer({ kind: 'dialog', detail: 'Remove item 7?' }, 'dismiss');
  await click(SPOTS.attach);
  await answer({ kind: 'file_chooser' }, 'choose', { paths: [file] });
  await expect
    .poll(() => w.shop.writes, POLL_OPTIONS)
    .toMatchObject([{ path: '/files', body: expect.stringContaining('chosen by the operator') }]);
  await click(SPOTS.draft);
  await input({ kind: 'text', text: 'unsaved' });
  await input({ kind: 'navigate', url: 'http://shop.test/elsewhere' });
  await answer({ title: 'Leave this page?' }, 'dismiss');

  await click(SPOTS.freeze);
  await told(w, ...BLUES, 'day Monday', 'name Spring', 'frozen');
  await w.api.call('runs.cancel', { ids: [id] });
  const run = await w.wait(id);
  expect(run.status).toBe('cancelled');
  expect(eventsOf(run, 'write_intended')).toMatchObject([{ actor: 'operator', write: { permission: 'upload_file' } }]);
  await expect.poll(() => w.api.call('live.list', {}), POLL_OPTIONS).toEqual([]);
});

test('a request that a page starts as it leaves, and takes with it, does not undo a finished save', async () => {
  const [saving, parted, left] = Array.from({ length: 3 }, () => Promise.withResolvers());
  const part = `fetch('/saving').then(() => { fetch('/draft', { method: 'POST' }); fetch('/parted') })`;
  const routes = {
    '/': '<main>Home</main>',
    '/edit': `<form method="post" action="/save" onsubmit="${part}"><button class="slot">Save</button></form>`,
    '/saving': () => saving.promise,
    '/parted': () => (parted.resolve(), ''),
    'POST /save': async () => {
      saving.resolve('');
      await parted.promise;
      // The checks before the second write load this page, and so end only after the first page is gone.
      routes['/'] = () => left.promise;
      return `<main>Saved</main><script>fetch('/left')</script>`;
    },
    '/left': () => (left.resolve('<main>Home</main>'), ''),
  };
  const w = await workspace({ routes, steps: [{ click: slot(0) }] });
  const run = await w.run({ ...WRITING, start_url: 'http://shop.test/edit' });
  expect(outcomeOf(run)).toBe('succeeded');
  expect(eventsOf(run, 'write_ended').map(({ outcome }) => outcome)).toEqual(['answered', 'not_sent']);
  expect(w.shop.writes.map(({ path }) => path)).toEqual(['/save']);
  expect(w.turns[1].notices.join()).toContain('/draft');
});

test('each step keeps its own console errors and failed requests, and Stop ends a run on a frozen page', async () => {
  const routes = {
    ...UNSEEN,
    '/report': `<button class="slot" onclick="console.error('No totals'); fetch('/totals')">Totals</button>`,
    '/totals': fail(404),
  };
  const steps = [{ click: slot(0) }, { navigate: 'http://shop.test/' }, { click: SPOTS.freeze }];
  const w = await workspace({ routes, steps });
  const [id] = await w.start({ start_url: 'http://shop.test/report' });
  await told(w, 'frozen');
  await w.api.call('runs.cancel', { ids: [id] });
  const run = await w.wait(id);
  expect(run.status).toBe('cancelled');
  expect(await w.api.call('live.list', {})).toEqual([]);

  const attachment = async (hash) => Buffer.from(await w.api.call('attachments.get', { hash }), 'base64');
  const pages = eventsOf(run, 'page_observed');
  expect(pages.map((page) => page.failed_requests)).toEqual([0, 1, 0]);
  expect(pages.map((page) => page.console_errors > 0)).toEqual([false, true, false]);
  expect(JSON.parse(String(await attachment(pages[1].detail)))).toMatchObject({
    console_errors: expect.arrayContaining([expect.stringContaining('No totals')]),
    network: { requests: 1, failures: [{ url: 'http://shop.test/totals', problem: expect.stringContaining('404') }] },
  });
  expect((await attachment(pages[1].screenshot)).toString('base64')).toBe(w.turns[1].screenshot);
});
