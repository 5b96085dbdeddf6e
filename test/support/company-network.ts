import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import net from 'node:net';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import tls from 'node:tls';
import { onTestFinished } from 'vitest';
import { listenOnLoopback } from '../../electron/practice/loopback';
import { startPracticeProxy } from '../../electron/practice/proxy';
import { createTempDirectory } from './scratch';

/** Only the proxy of `startCompanyNetwork` resolves this name. */
export const SERVICE_HOST = 'service.company.test';

function issueCertificate(directory) {
  const runOpenSsl = (args) => {
    const common = 'req -x509 -nodes -days 2 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1';
    execFileSync('openssl', `${common} ${args}`.split(' '), { cwd: directory, stdio: 'pipe' });
  };
  runOpenSsl('-keyout root.key -out root.pem -subj /CN=Root');
  const names = `subjectAltName=DNS:${SERVICE_HOST},IP:127.0.0.1`;
  runOpenSsl(`-keyout key -out cert -subj /CN=Service -addext ${names} -CA root.pem -CAkey root.key`);
  return { key: readFileSync(join(directory, 'key'), 'utf8'), cert: readFileSync(join(directory, 'cert'), 'utf8') };
}

/**
 * Starts a proxy with a login, behind which `SERVICE_HOST` is the loopback server at `servicePort`. On port 443 it has a
 * certificate from the private root at `certificatePath`. Everything stops with the current test.
 */
export async function startCompanyNetwork(servicePort, protocol = 'http') {
  const directory = createTempDirectory();
  const certificate = issueCertificate(directory);
  const front = await listenOnLoopback(
    tls.createServer({ ...certificate, noDelay: true }, (socket) =>
      pipeline(socket, net.connect({ port: servicePort, host: '127.0.0.1', noDelay: true }), socket, () => {}),
    ),
  );
  const proxy = await startPracticeProxy({
    protocol,
    username: 'CORP\\ana',
    password: 'p@ss/wörd#1',
    country: 'US',
    ip: '198.51.100.9',
    tls: certificate,
    resolve: (host, port) => (host === SERVICE_HOST ? (port === 443 ? front.port : servicePort) : null),
  });
  onTestFinished(() => proxy.close());
  onTestFinished(() => front.stop());
  return { proxy, tlsPort: front.port, certificatePath: join(directory, 'root.pem') };
}
