import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { getLegacyCacheDirectory } from '../../electron/profiles/directories/legacy-cache';
import { StorageMirror } from '../../electron/profiles/sign-ins/storage-mirror';

const ORIGIN = 'https://shop.test';
const AREA = { kind: 'local', storageKey: ORIGIN };
const nameArbitrary = fc.constantFrom('token', 'theme', '__proto__');

/** Returns the items that a browser has after it starts with `diskItems` and takes the mirror's updates. */
function restartBrowser(mirror, diskItems) {
  const items = new Map(diskItems);
  for (const storageKey of mirror.listPendingKeys())
    for (const [name, value] of mirror.reconcileItems(storageKey, Object.fromEntries(items)))
      if (value === null) items.delete(name);
      else items.set(name, value);
  return items;
}

const reloadMirror = (mirror) => new StorageMirror(JSON.parse(JSON.stringify(mirror.toState())));

test('local storage is the same after a kill, whichever changes the browser had committed', async () => {
  const operation = fc.record({
    type: fc.constantFrom('set', 'set', 'set', 'remove', 'clear', 'commit', 'kill'),
    name: nameArbitrary,
    value: fc.constantFrom('a', 'b', 'c', 'd', ''),
  });
  const property = fc.property(fc.array(operation, { maxLength: 40, size: 'max' }), (operations) => {
    let mirror = new StorageMirror({ storage: {} });
    let diskItems = new Map();
    const items = new Map();
    for (const { type, name, value } of [...operations, { type: 'kill' }]) {
      if (type === 'commit') diskItems = new Map(items);
      else if (type === 'kill') expect(restartBrowser((mirror = reloadMirror(mirror)), diskItems)).toEqual(items);
      else mirror.applyChange({ ...AREA, type, name, value, oldValue: items.get(name) }, false);
      if (type === 'set') items.set(name, value);
      if (type === 'remove') items.delete(name);
      if (type === 'clear') items.clear();
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 1000 });
});

test('a value that the mirror never saw stays, unless the saved one was imported', () => {
  for (const [isImported, expected] of [
    [false, 'unseen'],
    [true, 'saved'],
  ]) {
    const mirror = new StorageMirror({ storage: {} });
    mirror.applyChange({ ...AREA, type: 'set', name: 'token', value: 'saved', oldValue: 'old' }, isImported);
    expect(restartBrowser(mirror, [['token', 'unseen']]).get('token')).toBe(expected);
  }
});

test('an item that changes constantly keeps a bounded state, and still replaces its first and latest values', () => {
  const mirror = new StorageMirror({ storage: {} });
  for (let index = 1; index <= 5000; index++)
    mirror.applyChange({ ...AREA, type: 'set', name: 'token', value: `${index}`, oldValue: `${index - 1}` }, false);
  expect(JSON.stringify(mirror.toState()).length).toBeLessThan(2000);
  for (const diskValue of ['0', '4990'])
    expect(restartBrowser(reloadMirror(mirror), [['token', diskValue]]).get('token')).toBe('5000');
});

test.for([
  ['linux', '/home/u/.config/Belay/profiles/p', {}, '/home/u/.cache/Belay/profiles/p'],
  ['linux', '/conf/Belay/profiles/p', { XDG_CONFIG_HOME: '/conf', XDG_CACHE_HOME: '/c' }, '/c/Belay/profiles/p'],
  ['linux', '/srv/belay/profiles/p', {}, null],
  ['darwin', '/home/u/Library/Application Support/Belay/profiles/p', {}, '/home/u/Library/Caches/Belay/profiles/p'],
  ['win32', 'C:\\Users\\u\\AppData\\Roaming\\Belay\\profiles\\p', {}, null],
])('the earlier cache location on %s for %s', ([platform, directory, environment, expected]) => {
  expect(getLegacyCacheDirectory(directory, { platform, homeDirectory: '/home/u', environment })).toBe(expected);
});
