import { hash } from 'node:crypto';
import { cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import http from 'node:http';
import { join, resolve } from 'node:path';
import { zipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { cleanEnvironment, POLL_OPTIONS, startProgram } from '../support/cli';
import { SERVICE_HOST, startCompanyNetwork } from '../support/company-network';
import { serveForTest } from '../support/gateway';
import { createTempDirectory } from '../support/scratch';

const { version: VERSION } = JSON.parse(readFileSync('node_modules/electron/package.json', 'utf8'));
const ARCHIVE_NAME = `electron-v${VERSION}-linux-${process.arch}.zip`;
const ARCHIVE = zipSync({ electron: Buffer.from('not a program'), version: Buffer.from(VERSION) });

/** Copies the set-up scripts and Electron's installer into a temporary package, with a cache and a mirror of its own. */
async function createInstallation({ hasFallback }) {
  const root = createTempDirectory();
  cpSync('scripts/setup', join(root, 'scripts/setup'), { recursive: true });
  for (const name of ['install.js', 'package.json'])
    cpSync(join('node_modules/electron', name), join(root, 'node_modules/electron', name));
  for (const scope of ['@electron', '@electron-internal'])
    symlinkSync(resolve('node_modules', scope), join(root, 'node_modules', scope));
  const checksums = JSON.stringify({ [ARCHIVE_NAME]: hash('sha256', ARCHIVE) });
  writeFileSync(join(root, 'node_modules/electron/checksums.json'), checksums);
  const fallbackDirectory = join(root, 'cache/belay/electron-41.1.0');
  if (hasFallback) {
    mkdirSync(fallbackDirectory, { recursive: true });
    for (const name of ['electron', 'version']) writeFileSync(join(fallbackDirectory, name), '41.1.0');
  }
  const mirror = { requestCount: 0, respond: (response) => response.end(ARCHIVE) };
  const { port } = await serveForTest(
    http.createServer((_, response) => ++mirror.requestCount && mirror.respond(response)),
  );
  async function getStartVersion(variables = {}) {
    const { ELECTRON_OVERRIDE_DIST_PATH: _, ...inherited } = cleanEnvironment();
    const script = `const { ensureElectron } = await import('./scripts/setup/electron.mjs');
      console.log((await ensureElectron({ retriesDownload: true })).version)`;
    const env = {
      ...inherited,
      XDG_CACHE_HOME: join(root, 'cache'),
      electron_config_cache: join(root, 'downloads'),
      ELECTRON_MIRROR: `http://127.0.0.1:${port}/`,
      // Without micromamba on the path, a failed download is an error.
      PATH: '',
      ...variables,
    };
    const { stdout, stderr } = await startProgram(NODE_PATH, ['--input-type=module', '-e', script], { cwd: root, env })
      .ended;
    return stdout.trim() || stderr;
  }
  return { mirror, port, getStartVersion };
}

const NODE_PATH = (
  await startProgram('node', ['-p', 'process.execPath'], { env: cleanEnvironment() }).ended
).stdout.trim();

describe.runIf(process.platform === 'linux')('the download of Electron', () => {
  test('goes through HTTPS_PROXY', async () => {
    const { port, getStartVersion } = await createInstallation({ hasFallback: false });
    const { proxy, certificatePath } = await startCompanyNetwork(port);
    const variables = { ELECTRON_MIRROR: `https://${SERVICE_HOST}/`, NODE_EXTRA_CA_CERTS: certificatePath };
    expect(await getStartVersion({ ...variables, HTTPS_PROXY: proxy.url })).toBe(VERSION);
    expect(proxy.seen).toContainEqual({ host: SERVICE_HOST, port: 443 });
  });

  test('is retried once beside the fallback, delays no start, and is used when it has arrived', async () => {
    const { mirror, getStartVersion } = await createInstallation({ hasFallback: true });
    const pendingResponse = Promise.withResolvers();
    mirror.respond = pendingResponse.resolve;
    expect(await getStartVersion()).toBe('41.1.0');
    const response = await pendingResponse.promise;
    expect(await getStartVersion()).toBe('41.1.0');
    response.end(ARCHIVE);
    await expect.poll(getStartVersion, POLL_OPTIONS).toBe(VERSION);
    expect(mirror.requestCount).toBe(1);
  });
});
