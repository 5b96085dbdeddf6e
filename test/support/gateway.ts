import { onTestFinished } from 'vitest';
import { startGateway } from '../../electron/network/gateway';
import { listenOnLoopback } from '../../electron/practice/loopback';
import { startPracticeProxy } from '../../electron/practice/proxy';
import { testCertificate } from './certificates';

export const certificate = testCertificate(['shop.test', '127.0.0.1']);

/** These three last until the end of the current test. */
export async function serveForTest(server) {
  const listener = await listenOnLoopback(server);
  onTestFinished(() => listener.stop());
  return listener;
}

export async function proxyForTest(protocol, sitePort) {
  const proxy = await startPracticeProxy({
    protocol,
    username: 'u1',
    password: 'p@ss:wörd',
    country: 'US',
    ip: '198.51.100.7',
    resolve: (host) => (host === 'shop.test' ? sitePort : null),
    tls: certificate,
  });
  onTestFinished(() => proxy.close());
  return proxy;
}

export async function gatewayForTest(route, options = {}) {
  const gateway = await startGateway({
    route,
    certificates: [certificate.cert],
    admits: () => true,
    mayBePrivate: () => false,
    ...options,
  });
  onTestFinished(() => gateway.close());
  return gateway;
}
