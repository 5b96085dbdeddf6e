import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { isIP } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** A fresh self-signed certificate, in PEM, for these names or addresses. */
export function testCertificate(hosts: string[]): { key: string; cert: string } {
  const folder = mkdtempSync(join(tmpdir(), 'belay-certificate-'));
  const names = hosts.map((host) => `${isIP(host) ? 'IP' : 'DNS'}:${host}`).join(',');
  const command = 'req -x509 -nodes -days 2 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -keyout key -out cert';
  try {
    execFileSync('openssl', [...command.split(' '), '-subj', `/CN=${hosts[0]}`, '-addext', `subjectAltName=${names}`], {
      cwd: folder,
      stdio: 'pipe',
    });
    return { key: readFileSync(join(folder, 'key'), 'utf8'), cert: readFileSync(join(folder, 'cert'), 'utf8') };
  } finally {
    rmSync(folder, { recursive: true });
  }
}
