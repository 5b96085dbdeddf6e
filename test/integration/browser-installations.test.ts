import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { afterEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { findBrowser } from '../../electron/browser/discover';
import { identifyProduct, isAccessibleToSnap } from '../../electron/browser/launch/products';
import { at, openBrowser, startSite } from '../support/browser';
import { executable, writeWrapper } from '../support/browser-process';
import { createTempDirectory } from '../support/scratch';
import { POLL_OPTIONS, workspace } from '../support/workspace';

afterEach(() => vi.unstubAllEnvs());

test.each([
  ['C:\\Users\\Hedges\\AppData\\Local\\Google\\Chrome\\Application\\chrome.exe', 'win32', 'Chrome'],
  ['D:\\knowledge\\Chromium\\Application\\chrome.exe', 'win32', 'Chromium'],
  ['C:\\chromium-tools\\Microsoft\\Edge\\Application\\MSEDGE.EXE', 'win32', 'Edge'],
  ['C:\\Users\\edge\\firefox.exe', 'win32', undefined],
  ['Microsoft Edge 150.0.1.2 ', 'darwin', 'Edge'],
  ['Google Chrome for Testing 150.0.1.2', 'darwin', 'Chrome for Testing'],
  ['Google Chrome 150.0.1.2 beta', 'linux', 'Chrome'],
  ['Chromium 150.0.1.2 Alpine Linux edge', 'linux', 'Chromium'],
])('%s on %s is %s', (description, platform, expected) => {
  expect(identifyProduct(description, platform)).toBe(expected);
});

test.each([
  ['/home/ana/.config/Belay/profiles/p1', false],
  ['/home/ana/Belay/.profiles/p1', true],
  ['/home/anabel/Belay', false],
  ['/media/ana/disk/Belay', true],
  ['/tmp/Belay', false],
])('whether a snap may use %s is %s', (directory, expected) => {
  expect(isAccessibleToSnap(directory, '/home/ana')).toBe(expected);
});

describe.runIf(process.platform === 'linux')('with a script as the browser', () => {
  async function verifyWith(w, browserPath) {
    const api = w.owner.connect({ environment: { BELAY_BROWSER: browserPath } });
    return (await api.call('profiles.verify', { selection: { profile_ids: ['p1'] } }))[0];
  }

  test('a directory that a policy chose keeps its cookies, and its running browser keeps its tabs', async () => {
    const [w, site, directory] = [await workspace(), await startSite(), createTempDirectory()];
    onTestFinished(() => site.close());
    const userDataDir = join(directory, 'everyday');
    const managed = writeWrapper(directory, `exec "$browser" "$@" --user-data-dir='${userDataDir}'`);
    const expected = { reason: 'profile_mismatch', detail: expect.stringContaining('UserDataDir policy') };
    {
      await using everyday = await openBrowser(site, { userDataDir });
      await everyday.show(`mail<script>document.cookie = 'own=1; max-age=9999'</script>`);
    }
    expect(await verifyWith(w, managed)).toMatchObject(expected);

    await using everyday = await openBrowser(site, { userDataDir });
    await everyday.show('mail');
    expect(await verifyWith(w, managed)).toMatchObject(expected);
    expect((await everyday.look()).facts.text).toBe('mail');
    expect((await everyday.browser.cookies()).map(({ name }) => name)).toEqual(['own']);
    expect(w.shop.requests).toEqual([]);
  });

  test('a proxy that a policy chose is reported, and neither it nor the site receives anything', async () => {
    const w = await workspace();
    let connectionCount = 0;
    await using otherProxy = createServer((socket) => (connectionCount++, socket.destroy())).listen(0, '127.0.0.1');
    await once(otherProxy, 'listening');
    const override = `--proxy-server=http://127.0.0.1:${otherProxy.address().port}`;
    expect(await verifyWith(w, writeWrapper(createTempDirectory(), `exec "$browser" "$@" ${override}`))).toMatchObject({
      reason: 'profile_mismatch',
      detail: expect.stringContaining('proxy policy'),
    });
    expect([connectionCount, w.shop.requests]).toEqual([0, []]);
  });

  test.each([
    [
      'a refused debugging pipe',
      `echo 'DevTools remote debugging is disallowed by the system admin.' >&2
      for each; do shift; [ "$each" = --remote-debugging-pipe ] || set -- "$@" "$each"; done
      exec "$browser" "$@"`,
      /A policy stops the browser: "DevTools remote debugging/,
    ],
    [
      'a confined browser',
      `echo 'ERROR:process_singleton_posix.cc(340)] Failed to create /p/SingletonLock: Permission denied (13)' >&2
      echo 'ERROR:chrome_main_delegate.cc(532)] Failed to create a ProcessSingleton for your profile directory.' >&2
      exit 21`,
      /may not write to .* snap .*BELAY_DATA_DIR/,
    ],
  ])('%s is reported with its cause', async (_, script, expected) => {
    const { reason, detail } = await verifyWith(await workspace(), writeWrapper(createTempDirectory(), script));
    expect([reason, detail]).toEqual(['profile_mismatch', expect.stringMatching(expected)]);
  });

  test('a snap that cannot use the directory is skipped for another browser', async () => {
    const directory = createTempDirectory();
    const snap = writeWrapper(directory, '', { name: 'google-chrome-stable', product: 'Chromium', suffix: ' snap' });
    const other = writeWrapper(directory, '', { name: 'google-chrome', product: 'Google Chrome' });
    vi.stubEnv('PATH', `${directory}:${process.env.PATH}`);
    vi.stubEnv('HOME', directory);
    const hidden = { userDataDir: join(directory, '.config/Belay/p1') };
    expect((await findBrowser(null, hidden)).executable).toBe(other);
    expect((await findBrowser(null, { userDataDir: join(directory, 'Belay/p1') })).executable).toBe(snap);
    await expect(findBrowser(snap, hidden)).rejects.toThrow('installed as a snap');
  });

  test('a profile stays with Edge after Chrome is installed, and a new profile gets Chrome', async () => {
    const [w, directory] = [await workspace(), createTempDirectory()];
    const log = join(directory, 'launches');
    const install = (name, product) =>
      writeWrapper(directory, `echo ${name} >> '${log}'\nexec "$browser" "$@"`, { name, product });
    vi.stubEnv('PATH', `${directory}:${process.env.PATH}`);
    const edge = install('microsoft-edge', 'Microsoft Edge');
    expect(await verifyWith(w, edge)).toMatchObject({ reason: null });

    const chrome = install('google-chrome-stable', 'Google Chrome');
    await w.addProfile('p2', 'bo');
    for (const id of ['p1', 'p2'])
      expect(await w.api.call('profiles.verify', { selection: { profile_ids: [id] } })).toMatchObject([
        { reason: null },
      ]);
    expect(readFileSync(log, 'utf8')).toBe('microsoft-edge\nmicrosoft-edge\ngoogle-chrome-stable\n');
    expect((await verifyWith(w, chrome)).detail).toContain('Install Edge');
  });

  test('a link that the system hands to a headless browser is not loaded, and tabs of pages are adopted', async () => {
    const [site, userDataDir] = [await startSite(), createTempDirectory()];
    onTestFinished(() => site.close());
    // With --headless on Linux, a second process hands nothing over. Without it, it does what macOS does to any instance.
    const reachable = writeWrapper(
      createTempDirectory(),
      `for each; do shift; [ "$each" = --headless ] || set -- "$@" "$each"; done
      exec "$browser" --ozone-platform=headless "$@"`,
    );
    await using tab = await openBrowser(site, { userDataDir, executable: reachable });
    await tab.show(`<a href="/noopener" target="_blank" ${at()}>a</a><a href="/modifier" ${at(0, 100)}>b</a>`);
    let state;
    using _ = tab.browser.watchState((next) => (state = next));
    const switches = [`--user-data-dir=${userDataDir}`, '--no-sandbox', '--ozone-platform=headless'];
    const { stdout } = await promisify(execFile)(executable, [...switches, 'http://other.test/private']);
    expect(stdout).toContain('existing browser session');

    expect((await tab.click()).facts.url).toBe('http://shop.test/noopener');
    await tab.act({ kind: 'switch_tab', index: 0 });
    await tab.act({ kind: 'click', target: { x: 20, y: 120 }, modifiers: ['Control'] });
    const listPaths = () => state.tabs.map(({ url }) => new URL(url).pathname);
    await expect.poll(listPaths, POLL_OPTIONS).toEqual(['/page-1', '/noopener', '/modifier']);
    expect([site.hitsOn('/private'), tab.state.asked.filter(({ url }) => url.includes('private'))]).toEqual([[], []]);
  });
});
