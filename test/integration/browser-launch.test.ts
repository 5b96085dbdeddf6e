import { execFileSync } from 'node:child_process';
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { existsSync, readFileSync, readlinkSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, describe, expect, test, vi } from 'vitest';
import { findBrowser } from '../../electron/browser/discover';
import { switchesFor } from '../../electron/browser/switches';
import {
  button,
  eventually,
  openBrowser,
  OUT,
  signal,
  type Site,
  startSite,
  temporaryFolder,
} from '../support/browser';
import { decodePng } from '../support/browser-png';
import { build, startVirtualDisplay, writeWrapper } from '../support/browser-process';

const linux = process.platform === 'linux';
const FORM = `<form method="post" action="/write"><button style="width:200px;height:40px">Save</button></form>`;

let site: Site;
beforeAll(async () => void (site = await startSite()));
afterAll(() => site.close());
afterEach(() => {
  vi.unstubAllEnvs();
  site.hits.length = 0;
});

const processOf = (userDataDir: string) => Number(readlinkSync(join(userDataDir, 'SingletonLock')).split('-').at(-1));

test('a missing browser says what to install', async () => {
  await expect(findBrowser('/no/such/browser')).rejects.toMatchObject({
    fault: 'no_browser',
    message: expect.stringContaining('Install Google Chrome'),
  });
});

test('the sandbox and the keychain stay on, and a window changes no other switch', () => {
  const options = {
    userDataDir: '/p',
    proxyUrl: 'http://127.0.0.1:1',
    locale: 'de-DE',
    viewport: { width: 800, height: 600 },
  };
  const switches = (headed: boolean, asRoot = false) => switchesFor({ ...options, headed }, build, asRoot);
  expect(switches(false).filter((each) => !switches(true).includes(each))).toEqual([
    '--headless',
    '--mute-audio',
    expect.stringMatching(/^--user-agent=/),
  ]);
  expect(switches(false).join(' ')).not.toMatch(/no-sandbox|password-store|mock-keychain/);
  expect(switches(false, true)).toContain('--no-sandbox');
});

test.each([1.25, 2])(
  'at scale %s, pictures and points are in CSS pixels, in the pinned timezone and locale',
  async (scale) => {
    const pinned = { timezone: 'Europe/Berlin', locale: 'de-DE', viewport: { width: 1440, height: 900 } };
    await using tab = await openBrowser(site, { ...pinned, scale });
    await tab.show(`${OUT}<div style="margin:1400px 0 2000px 700px;width:40px;height:100px;background:#0000ff"></div>
    <script>scrollTo(0, 1000); onclick = (event) => (out.textContent = [event.x, event.y, devicePixelRatio])</script>`);
    const { out, screenshot } = await tab.click(720, 450);
    const image = decodePng(screenshot);
    expect([out, image.width, image.height, image.colourAt(720, 450)]).toEqual([
      `720,450,${scale}`,
      1440,
      900,
      '#0000ff',
    ]);
    expect(await tab.browser.environment(signal)).toEqual(pinned);
    expect(site.hits[0]!.headers['accept-language']).toMatch(/^de-DE/);
  },
);

test('a profile that a newer browser wrote is refused untouched', async () => {
  using folder = temporaryFolder();
  writeFileSync(join(folder.path, 'Last Version'), '9999.0.0.1');
  await expect(openBrowser(site, { userDataDir: folder.path })).rejects.toMatchObject({
    fault: 'profile_newer',
    message: expect.stringMatching(new RegExp(`9999.0.0.1.*${build.version}`)),
  });
  expect(existsSync(join(folder.path, 'Default'))).toBe(false);
});

describe.runIf(linux)('on a real process', () => {
  test('a dead lock and an older version open, once; a live lock is left alone', async () => {
    using folder = temporaryFolder();
    using alias = temporaryFolder();
    const userDataDir = folder.path;
    writeFileSync(join(userDataDir, 'Last Version'), '99.0.0.1');
    symlinkSync('old-host-999999', join(userDataDir, 'SingletonLock'));
    const attempts = [openBrowser(site, { userDataDir }), openBrowser(site, { userDataDir })];
    const results = await Promise.allSettled(attempts);
    await using tab = await Promise.any(attempts);
    expect(results.filter(({ status }) => status === 'rejected')).toMatchObject([
      { reason: { fault: 'profile_in_use' } },
    ]);

    // Under another name, only the browser's own lock can tell.
    const owner = processOf(userDataDir);
    symlinkSync(userDataDir, join(alias.path, 'link'));
    await expect(openBrowser(site, { userDataDir: join(alias.path, 'link') })).rejects.toMatchObject({
      fault: 'profile_in_use',
    });
    expect([processOf(userDataDir), (await tab.show('alive')).facts.text]).toEqual([owner, 'alive']);
  });

  test('a crashed tab is reported and reloaded; a killed browser fails its calls and its open write', async () => {
    using folder = temporaryFolder();
    await using tab = await openBrowser(site, { userDataDir: folder.path });
    site.routes.set('/silent', () => {});
    await tab.show(button(`fetch('/silent', { method: 'POST' })`));
    const renderers = execFileSync('ps', ['-eww', '-o', 'pid,args'], { encoding: 'utf8' })
      .split('\n')
      .filter((line) => line.includes('--type=renderer') && line.includes(`--user-data-dir=${folder.path}`));
    for (const line of renderers) process.kill(Number.parseInt(line), 'SIGKILL');
    await eventually(async () => expect((await tab.look()).loadError).toBe('RESULT_CODE_CRASHED'));
    await expect(tab.click()).rejects.toMatchObject({ fault: 'tab_crashed' });
    expect(await tab.act({ kind: 'reload' })).toMatchObject({ loadError: null, out: '-' });

    const held = tab.hold('/silent');
    held.answer(true);
    await tab.start({ kind: 'click', target: { x: 20, y: 20 } });
    await eventually(() => expect(site.hitsOn('/silent')).toHaveLength(1));
    process.kill(processOf(folder.path), 'SIGKILL');
    await expect(tab.browser.settle(signal)).rejects.toMatchObject({ fault: 'browser_died' });
    await expect(tab.look()).rejects.toMatchObject({ fault: 'browser_died' });
    expect([tab.state.deaths, held.outcomes]).toMatchObject([1, [{ outcome: 'unknown' }]]);
  });

  test('a sign-in survives headless, a window and headless, with one user agent and no tab or worker from before', async () => {
    using folder = temporaryFolder();
    using _display = await startVirtualDisplay();
    const userDataDir = folder.path;
    site.routes.set('/login', (response) =>
      response.setHeader('set-cookie', ['__Host-sid=1; Secure; Path=/', 'stay=2; Max-Age=9999']).end(),
    );
    site.routes.set('/sw.js', (response) =>
      response
        .setHeader('content-type', 'text/javascript')
        .end(`onmessage = () => fetch('/write', { method: 'POST' })`),
    );

    const first = await openBrowser(site, { userDataDir });
    await first.show(
      `${FORM}<script>fetch('/login'); navigator.serviceWorker.register('/sw.js').then(() => navigator.serviceWorker.ready).then(() => fetch('/ready'))</script>`,
      'https://shop.test',
    );
    await eventually(() => expect([site.hitsOn('/ready').length, first.state.cookieChanges > 0]).toEqual([1, true]));
    const cookies = await first.browser.cookies();
    const held = first.hold('/write');
    await first.start({ kind: 'click', target: { x: 20, y: 20 } });
    await eventually(() => expect(held.requests).toHaveLength(1));
    await first.browser.close();
    expect(first.state.deaths).toBe(0);

    for (const [headed, restored, expected] of [
      [true, cookies, ['__Host-sid=1', 'stay=2']],
      [false, null, ['stay=2']],
      [false, [], undefined],
    ] as const) {
      const before = site.hits.length;
      await using tab = await openBrowser(site, { userDataDir, headed, cookies: restored && [...restored] });
      tab.state.gate = ({ method }) => ({ pass: method === 'GET' });
      expect([(await tab.look()).facts.url, site.hits.length]).toEqual(['about:blank', before]);
      await tab.show(
        `<script>navigator.serviceWorker.ready.then(({ active }) => active.postMessage(1))</script>`,
        'https://shop.test',
      );
      await eventually(() => expect(tab.state.asked.map(({ method }) => method)).toContain('POST'));
      expect(site.hits[before]!.headers.cookie?.split('; ').sort()).toEqual(expected);
      expect(await tab.browser.probeUrl('https://shop.test/me', signal)).toMatchObject({ status: 200 });
      expect((await tab.browser.environment(signal)).viewport).toEqual({ width: 800, height: 600 });
    }
    const agents = new Set(site.hits.map(({ headers }) => headers['user-agent']));
    expect([...agents]).toEqual([expect.stringContaining(` Chrome/${Number.parseInt(build.version)}.`)]);
    expect(site.hitsOn('/write')).toEqual([]);
  });

  test('a window has the detailed client hints of its build', async () => {
    using _display = await startVirtualDisplay();
    await using tab = await openBrowser(site, { headed: true });
    const script = `navigator.userAgentData.getHighEntropyValues(['uaFullVersion']).then((hints) => (out.textContent = hints.uaFullVersion))`;
    await tab.show(`${OUT}<script>${script}</script>`, 'https://shop.test');
    await expect.poll(async () => (await tab.look('#out')).texts['#out'], { timeout: 10_000 }).toBe(build.version);
  });

  test('no key reaches the browser, no name is looked up locally, and loopback goes through the proxy', async () => {
    using folder = temporaryFolder();
    const [log, environment] = [join(folder.path, 'net.json'), join(folder.path, 'environment')];
    for (const name of ['BELAY_PASSPHRASE', 'GEMINI_API_KEY', 'SOME_TOKEN']) vi.stubEnv(name, 'planted');
    const watched = writeWrapper(folder.path, `env > '${environment}'\nexec "$browser" --log-net-log='${log}' "$@"`);
    {
      await using tab = await openBrowser(site, { executable: watched });
      await tab.show('<link rel="dns-prefetch" href="//canary.test"><link rel="preconnect" href="//canary.test">');
      await tab.show('local', `http://127.0.0.1:${site.port}`);
      const untrusted = tab.start({ kind: 'navigate', url: 'https://third.test/' });
      await expect(untrusted).rejects.toThrow('ERR_CERT');
    }
    expect(readFileSync(environment, 'utf8')).not.toContain('planted');
    expect(site.proxy.seen).toContainEqual({ host: '127.0.0.1', port: site.port });
    const { constants, events } = JSON.parse(readFileSync(log, 'utf8')) as {
      constants: { logEventTypes: Record<string, number> };
      events: { type: number }[];
    };
    const count = (name: string) => events.filter(({ type }) => type === constants.logEventTypes[name]).length;
    expect(constants.logEventTypes).toHaveProperty('HOST_RESOLVER_MANAGER_JOB');
    expect([count('TCP_CONNECT') > 0, count('HOST_RESOLVER_MANAGER_JOB'), count('QUIC_SESSION')]).toEqual([true, 0, 0]);
  });

  test('WebRTC sends no UDP, with or without a window, though it does without the policy', async () => {
    using folder = temporaryFolder();
    using _display = await startVirtualDisplay();
    await using stun = createSocket('udp4');
    let packets = 0;
    await once(stun.on('message', () => packets++).bind(0, '127.0.0.1'), 'listening');
    const page = `${OUT}<script>const peer = new RTCPeerConnection({ iceServers: [{ urls: 'stun:127.0.0.1:${stun.address().port}' }] });
      peer.onicecandidate = ({ candidate }) => candidate || (out.textContent = 'gathered');
      peer.createDataChannel(''); peer.setLocalDescription()</script>`;

    for (const headed of [false, true]) {
      await using tab = await openBrowser(site, { headed });
      await tab.show(page);
      await eventually(async () => expect((await tab.look('#out')).texts['#out']).toBe('gathered'));
    }
    expect(packets).toBe(0);

    // Local candidates would be announced by multicast, which has no place in a test.
    const unguarded = writeWrapper(
      folder.path,
      `for each; do shift; case "$each" in
        *webrtc*) ;;
        --disable-features=*) set -- "$@" "$each,WebRtcHideLocalIpsWithMdns" ;;
        --user-data-dir=*) sed -i s/disable_non_proxied_udp/default/ "\${each#*=}/Default/Preferences"; set -- "$@" "$each" ;;
        *) set -- "$@" "$each" ;;
      esac; done\nexec "$browser" --allow-loopback-in-peer-connection "$@"`,
    );
    await using control = await openBrowser(site, { executable: unguarded });
    await control.show(page);
    await eventually(() => expect(packets).toBeGreaterThan(0));
  });
});
