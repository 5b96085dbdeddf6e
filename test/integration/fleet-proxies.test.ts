import { expect, onTestFinished, test } from 'vitest';
import { ECHO_URL, startPracticeProxy } from '../../electron/practice/proxy';
import { startFleet } from '../support/fleet';

async function proxyIn(protocol, country, ip) {
  const proxy = await startPracticeProxy({
    protocol,
    country,
    ip,
    username: 'u',
    password: 'hunter2',
    resolve: () => null,
  });
  onTestFinished(() => proxy.close());
  return proxy;
}

test('a bulk check gives each proxy its exit, or the cause of its failure', async () => {
  const { call } = await startFleet({ settings: { 'egress.url': ECHO_URL } });
  const [web, socks, dead, moved] = await Promise.all([
    proxyIn('http', 'US', '198.51.100.1'),
    proxyIn('socks5', 'DE', '198.51.100.2'),
    proxyIn('http', 'US', '198.51.100.3'),
    proxyIn('http', 'US', '198.51.100.4'),
  ]);
  await dead.stop();
  const lines = [
    web.url,
    socks.url.replace('socks5', 'socks5h'),
    socks.url.replace('hunter2', 'wrong'),
    dead.url,
    moved.url,
  ];
  const ids = (await call('proxies.import', { source: { text: lines.join('\n') } })).proxies.map(({ id }) => id);
  await call('proxies.update', { id: ids[4], pinned_ip: '198.51.100.99' });

  const steps = [];
  const checked = await call('proxies.check', { ids }, { onProgress: ({ done }) => steps.push(done) });
  expect(checked.map(({ check }) => check)).toMatchObject([
    { ip: '198.51.100.1', country: 'US', milliseconds: expect.any(Number), error: null },
    { ip: '198.51.100.2', country: 'DE', error: null },
    { ip: null, error: 'The proxy rejected the credentials' },
    { ip: null, error: expect.stringContaining('is down') },
    { error: 'It exits at 198.51.100.4, and is pinned to 198.51.100.99' },
  ]);
  expect(steps).toEqual([1, 2, 3, 4, 5]);
  expect((await call('proxies.list', { search: 'rejected' })).total).toBe(1);
});
