import { expect, test } from 'vitest';
import { createTempDirectory } from '../support/scratch';
import { slot } from '../support/shop';
import { outcomeOf, POLL_OPTIONS, startOwner, workspace, WRITING } from '../support/workspace';

const SAVE_FORM =
  '<form method="post" action="/save"><button class="slot">Save</button></form><main><h1>Items</h1></main>';
const SAVED = { ...WRITING, success: { text_visible: 'Saved' } };
const CLICK = { click: slot(0) };

/** SQLite then refuses to grow the file, with the error of a full disk. Returns the way to free space. */
function fillDisk({ database }) {
  database.connection.exec('CREATE TABLE ballast (bytes BLOB); PRAGMA max_page_count = 1');
  expect(() => {
    for (;;) database.run('INSERT INTO ballast VALUES (zeroblob(3000))');
  }).toThrow('full');
  return () => database.connection.exec('PRAGMA max_page_count = 1000000; DROP TABLE ballast');
}

/** A page with room left would still take a small row, so the log's own table is made to need a new one. */
function fillDiskForEvents(store) {
  const free = fillDisk(store);
  const { connection } = store.database;
  connection.exec(
    'CREATE TEMP TRIGGER no_room BEFORE INSERT ON events BEGIN INSERT INTO ballast VALUES (zeroblob(9000)); END',
  );
  return () => {
    connection.exec('DROP TRIGGER no_room');
    free();
  };
}

test('an import onto a full disk says so, stores none of its rows, and works once there is room', async () => {
  const w = await workspace();
  const rows = Array.from({ length: 500 }, (_, index) => `new-${index},direct,shop,name-${index},pw-${index}`);
  const source = { text: ['id,proxy,site,account,password', ...rows].join('\n') };
  const free = fillDisk(w.owner.store);
  await expect(w.api.call('profiles.import', { source })).rejects.toThrow('The disk is full');
  expect((await w.api.call('profiles.list', {})).rows.map(({ id }) => id)).toEqual(['p1']);
  free();
  expect(await w.api.call('profiles.import', { source })).toMatchObject({ applied: true, profiles: { created: 500 } });
});

test('a disk that fills while a write is out is named, and the write is left in doubt until a person settles it, in a restored backup too', async () => {
  let free;
  const save = () => {
    free = fillDiskForEvents(w.owner.store);
    return '<main><h1>Saved</h1></main>';
  };
  const w = await workspace({ routes: { '/': SAVE_FORM, 'POST /save': save }, steps: [CLICK] });
  const [id] = await w.start(SAVED);
  await expect(w.wait(id)).rejects.toThrow('The disk is full');
  expect((await w.api.call('app.status', {})).notices).toEqual([expect.stringContaining('The disk is full')]);

  free();
  await expect.poll(async () => (await w.api.call('app.status', {})).notices, POLL_OPTIONS).toEqual([]);
  expect(outcomeOf(await w.wait(id))).toMatch(/^state_changing_action_uncertain/);
  expect(w.shop.writes).toHaveLength(1);

  const backup = { path: `${createTempDirectory()}/belay.backup`, passphrase: 'correct horse battery' };
  await w.api.call('backup.create', backup);
  const restored = await startOwner(createTempDirectory());
  try {
    const api = restored.connect();
    await api.call('backup.restore', backup);
    expect(await api.call('questions.list', {})).toMatchObject([{ kind: 'uncertain_write', run_id: id }]);
    await api.call('questions.answer', { id, choice: 'happened' });
    expect(await api.call('questions.list', {})).toEqual([]);
    expect(restored.store.ledger.listUnresolved()).toEqual([]);
  } finally {
    await restored.close();
  }
});
