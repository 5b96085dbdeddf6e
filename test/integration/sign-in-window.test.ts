import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { startGateway } from '../../electron/network/gateway';
import { StartPage } from '../../electron/sessions/sign-in-window/start-page';
import { startVirtualDisplay, writeWrapper } from '../support/browser-process';
import { requestThroughProxy, createStrictSignIn } from '../support/strict-sign-in';
import { createTempDirectory } from '../support/scratch';
import { POLL_OPTIONS, reached, workspace } from '../support/workspace';

describe.runIf(process.platform === 'linux')('with a real window', () => {
  let display;
  beforeAll(async () => void (display = await startVirtualDisplay()));
  afterAll(() => (display[Symbol.dispose](), vi.unstubAllEnvs()));

  test('a site that refuses automation signs in, behind the proxy, and the sign-in is adopted', async () => {
    await using stun = createSocket('udp4');
    let packetCount = 0;
    await once(stun.on('message', () => packetCount++).bind(0, '127.0.0.1'), 'listening');
    const routes = createStrictSignIn('bo', stun.address().port);
    const w = await workspace({ routes });
    const profile = { profile_id: 'p2' };
    await w.addProfile('p2', 'bo', { cookie: null, profile: { timezone: 'Asia/Tokyo', locale: 'de-DE' } });

    await w.api.call('live.open', { ...profile, url: 'http://shop.test/enter' });
    await reached(w.shop, '/refused');
    await w.api.call('sign_in_window.open', { ...profile, url: 'http://shop.test/enter' });
    await reached(w.shop, '/done');
    const login = w.shop.requests.find(({ path }) => path === '/login');
    expect(login.headers.cookie.split('; ').toSorted()).toEqual(['device=known', 'stale=1']);
    expect(login.headers['accept-language']).toMatch(/^de-DE/);
    expect(JSON.parse(login.body)).toEqual({ timezone: 'Asia/Tokyo', token: 'old', nonce: 'unused' });
    expect(await w.api.call('live.list', {})).toMatchObject([{ holder: 'sign_in_window' }]);
    await expect(w.api.call('live.open', profile)).rejects.toThrow('held by a sign-in window');
    await expect(
      w.owner.connect({ caller: 'mcp' }).call('sign_in_window.open', { profile_id: 'p1' }),
    ).rejects.toThrow();

    expect(await w.api.call('sign_in_window.wait', { ...profile, close: true })).toMatchObject({ reason: null });
    await w.restart();
    await w.api.call('live.open', { ...profile, url: 'http://shop.test/inspect' });
    await reached(w.shop, '/state');
    const state = w.shop.requests.find(({ path }) => path === '/state');
    expect(state.headers.cookie.split('; ').toSorted()).toEqual(['device=known', 'sid=bo']);
    expect(JSON.parse(state.body)).toEqual({ token: 'new', nonce: null, databases: ['keys'] });
    expect([packetCount, w.shop.requests.filter(({ path }) => path === '/enter').length]).toEqual([0, 2]);
    const { rows } = await w.api.call('ledger.list', profile);
    expect(rows.map(({ description }) => description).filter((text) => text.startsWith('Sign-in window'))).toEqual([
      expect.stringContaining('closed'),
      expect.stringMatching(/opened.*not recorded/),
    ]);
  });

  test('a window that the person closes is adopted too, and another account is reported', async () => {
    const [directory, profile] = [createTempDirectory(), { profile_id: 'p1' }];
    const w = await workspace({ routes: createStrictSignIn('mallory') });
    // This page opens the two tabs, so that it may close them and itself, as a person closes the last window.
    writeFileSync(
      join(directory, 'opener.html'),
      `<script>const tabs = location.hash.slice(1).split(',').filter(Boolean).map((url) => open(url));
      onmessage = () => [...tabs, window].forEach((tab) => tab.close())</script>`,
    );
    const wrapper = writeWrapper(
      directory,
      `for each; do shift; case "$each" in http://*) urls="$urls,$each" ;; *) set -- "$@" "$each" ;; esac; done
      [ -z "$urls" ] && exec "$browser" "$@"
      echo "$*" > '${directory}/command'
      exec "$browser" "$@" --disable-popup-blocking "file://${directory}/opener.html#$urls"`,
    );
    const api = w.owner.connect({ environment: { BELAY_BROWSER: wrapper } });
    await api.call('sign_in_window.open', { ...profile, url: 'http://shop.test/enter' });
    await reached(w.shop, '/done');
    const command = readFileSync(join(directory, 'command'), 'utf8');
    expect(command).not.toMatch(/debugging|automation|headless|user-agent|blink-features/i);
    expect(await api.call('sign_in_window.wait', profile)).toMatchObject({
      reason: 'unexpected_account',
      detail: expect.stringContaining('mallory'),
    });
    expect(await api.call('live.list', {})).toEqual([]);
  });

  test('a window in which WebRTC may send UDP reaches no site, and the earlier sign-in stays', async () => {
    const w = await workspace();
    // Local candidates would be announced by multicast, so that feature is off.
    const managed = writeWrapper(
      createTempDirectory(),
      `for each; do shift; case "$each" in
        *webrtc*) ;;
        --disable-features=*) set -- "$@" "$each,WebRtcHideLocalIpsWithMdns" ;;
        --user-data-dir=*) sed -i s/disable_non_proxied_udp/default/ "\${each#*=}/Default/Preferences"; set -- "$@" "$each" ;;
        *) set -- "$@" "$each" ;;
      esac; done
      exec "$browser" --allow-loopback-in-peer-connection "$@"`,
    );
    const api = w.owner.connect({ environment: { BELAY_BROWSER: managed } });
    await expect(api.call('sign_in_window.open', { profile_id: 'p1' })).rejects.toThrow('WebRTC could go around');
    expect(w.shop.requests).toEqual([]);

    const imported = [{ name: 'later', value: '1', domain: 'shop.test', path: '/', hostOnly: true, session: true }];
    await api.call('cookies.import', { profile_id: 'p1', source: { text: JSON.stringify(imported) } });
    expect(await api.call('profiles.verify', { selection: { profile_ids: ['p1'] } })).toMatchObject([{ reason: null }]);
    expect(w.shop.requests[0].headers.cookie.split('; ').toSorted()).toEqual(['later=1', 'sid=ana']);
  });

  test('no window opens behind a proxy in the wrong country', async () => {
    const w = await workspace();
    await w.addProfile('p2', 'bo', { profile: { region: 'DE' } });
    await expect(w.api.call('sign_in_window.open', { profile_id: 'p2' })).rejects.toThrow('The proxy leaves from US');
    expect([w.shop.requests, await w.api.call('live.list', {})]).toEqual([[], []]);
  });
});

describe('the start page', () => {
  const REPORT = { timezone: 'Asia/Calcutta', locale: 'en-IN', hasUdpCandidate: false };

  async function servePage(platform = 'linux') {
    const onFinish = vi.fn();
    const pinned = { id: 'p1', timezone: 'Asia/Kolkata', locale: 'en-IN' };
    const page = new StartPage({ profile: pinned, siteUrl: 'http://shop.test/', platform, onFinish });
    const gateway = await startGateway({ admits: () => false, serveOwnHost: page.serve });
    onTestFinished(() => gateway.close());
    const send = (path, options) => requestThroughProxy(gateway.url, new URL(path, page.urls[0]).href, options);
    return { page, send, onFinish };
  }

  test.each([
    [{}, 'belay-profile=1', null],
    [{}, 'other=1', /did not load the profile’s cookies/],
    [{ hasUdpCandidate: true }, 'belay-profile=1', /WebRTC could go around the proxy/],
    [{ timezone: 'UTC' }, 'belay-profile=1', /Pages see UTC/],
    [{ locale: 'en-US' }, 'belay-profile=1', /en-US, not/],
  ])('with the report %o and %s, the problem is %s', async (changes, cookie, expected) => {
    const { page, send } = await servePage();
    const siteTab = send('site').catch(() => null);
    await send('report', { body: JSON.stringify({ ...REPORT, ...changes }), cookie }).catch(() => null);
    expect(await page.problem).toEqual(expected && expect.stringMatching(expected));
    expect((await siteTab)?.headers.location).toBe(expected ? undefined : 'http://shop.test/');
  });

  test('closing its tab finishes on macOS only, and a site cannot finish', async () => {
    const pages = [await servePage('linux'), await servePage('darwin')];
    for (const { send } of pages) {
      expect((await send('/finish', { body: '{}' })).statusCode).toBe(404);
      (await send('presence')).destroy();
    }
    await expect.poll(() => pages.map(({ onFinish }) => onFinish.mock.calls.length), POLL_OPTIONS).toEqual([0, 1]);
  });
});
