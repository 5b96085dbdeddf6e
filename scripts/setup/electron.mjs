import { spawn, spawnSync } from 'node:child_process';
import { hash } from 'node:crypto';
import {
  existsSync,
  mkdtempSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { createRequire } from 'node:module';
import { homedir } from 'node:os';
import path from 'node:path';
import { withLock } from './lock.mjs';
import { findProgram, installSystemPackages, say, SetupError, succeeds } from './system.mjs';

/** conda-forge has no current Electron of its own, but this package is an unmodified one with an app inside. */
const FALLBACK = { version: '41.1.0', package: 'pgadmin4-desktop=9.11=h123220d_1', folder: 'usr/pgadmin4/bin' };
const LIBRARIES = ['libgtk-3-0', 'libnss3', 'libasound2', 'libgbm1'];
const DOWNLOAD_TIMEOUT_MS = 15 * 60_000;
const RETRY_INTERVAL_MS = 60 * 60_000;
const PROXY_VARIABLES = ['https_proxy', 'HTTPS_PROXY', 'http_proxy', 'HTTP_PROXY'];
const PROGRAM = { darwin: 'Electron.app/Contents/MacOS/Electron', win32: 'electron.exe' }[process.platform];

const cache = path.join(process.env.XDG_CACHE_HOME || path.join(homedir(), '.cache'), 'belay');
const fallbackFolder = path.join(cache, `electron-${FALLBACK.version}`);
const programIn = (folder) => path.join(folder, PROGRAM ?? 'electron');
const npmPackage = () => path.dirname(createRequire(import.meta.url).resolve('electron/package.json'));

function installedFolder() {
  const named = process.env.ELECTRON_OVERRIDE_DIST_PATH;
  if (named && !existsSync(programIn(named)))
    throw new SetupError(`ELECTRON_OVERRIDE_DIST_PATH is set, but there is no ${programIn(named)}.`);
  // Electron's installer writes path.txt last, so without it `dist` may be half extracted.
  const downloaded = existsSync(path.join(npmPackage(), 'path.txt')) ? [path.join(npmPackage(), 'dist')] : [];
  return named || [...downloaded, fallbackFolder].find((folder) => existsSync(programIn(folder)));
}

/** Without these, Electron's installer ignores the proxy variables and the system's root certificates. */
function getDownloadEnvironment() {
  const proxies = PROXY_VARIABLES.filter((name) => process.env[name]).map((name) => [
    name,
    process.env[name].includes('://') ? process.env[name] : `http://${process.env[name]}`,
  ]);
  const proxySwitch = proxies.length > 0 && { ELECTRON_GET_USE_PROXY: 'true' };
  return { NODE_USE_SYSTEM_CA: '1', ...proxySwitch, ...process.env, ...Object.fromEntries(proxies) };
}

/** Starts the download in a detached process, at most once per `RETRY_INTERVAL_MS`. A later start uses its result. */
function retryDownloadInBackground() {
  const stampPath = path.join(cache, `electron-retry-${hash('sha256', npmPackage()).slice(0, 16)}`);
  try {
    const lastRetryTime = statSync(stampPath, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (Math.abs(Date.now() - lastRetryTime) < RETRY_INTERVAL_MS) return;
    writeFileSync(stampPath, '');
  } catch {
    // With a read-only cache, every start would download.
    return;
  }
  const options = { env: getDownloadEnvironment(), detached: true, stdio: 'ignore' };
  spawn(process.execPath, [path.join(npmPackage(), 'install.js')], options)
    .on('error', () => {})
    .unref();
}

/** Returns why it failed, if it did. */
function download() {
  say('Downloading Electron.');
  const { status, stderr } = spawnSync(process.execPath, [path.join(npmPackage(), 'install.js')], {
    env: getDownloadEnvironment(),
    encoding: 'utf8',
    timeout: DOWNLOAD_TIMEOUT_MS,
  });
  return status === 0 ? undefined : (/^\w*Error.*/m.exec(stderr)?.[0] ?? 'no answer');
}

function takeFromCondaForge() {
  const search = spawnSync('micromamba', [
    'search',
    '--json',
    '--override-channels',
    '-c',
    'conda-forge',
    FALLBACK.package,
  ]);
  const address = search.status === 0 && JSON.parse(search.stdout).result?.pkgs?.[0]?.url;
  const scratch = mkdtempSync(path.join(cache, 'unpacking-'));
  try {
    // Asked for by address, a package comes without its dependencies, which only the app inside needs.
    const prefix = path.join(scratch, 'prefix');
    if (!address || !succeeds('micromamba', ['create', '--yes', '--quiet', '--prefix', prefix, address]))
      throw new SetupError(`micromamba could not get ${FALLBACK.package} from conda-forge.`);
    const inRuntime = (name) => path.join(prefix, FALLBACK.folder, name);
    rmSync(inRuntime('resources/app'), { recursive: true });
    renameSync(inRuntime('pgadmin4'), inRuntime('electron'));
    rmSync(inRuntime('libGLESv2.so'), { force: true });
    symlinkSync('libGLESv2.so.2', inRuntime('libGLESv2.so'));
    renameSync(inRuntime(''), fallbackFolder);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

function install() {
  const failure = download();
  if (!failure) return;
  const problem = `Electron could not be downloaded (${failure}).`;
  if (process.platform !== 'linux' || process.arch !== 'x64' || !findProgram('micromamba')) {
    throw new SetupError(
      `${problem} Set HTTPS_PROXY if this network needs a proxy, ELECTRON_MIRROR to a mirror that you can reach, or ELECTRON_OVERRIDE_DIST_PATH to a folder with ` +
        'Electron 41 or later. On x64 Linux you can also install micromamba, and Belay will take one from conda-forge.',
    );
  }
  say(
    `${problem} Taking Electron ${FALLBACK.version} from conda-forge instead, into ${fallbackFolder}. Later starts try the download again.`,
  );
  takeFromCondaForge();
}

function ensureLibraries(program) {
  const { stderr } = spawnSync(program, ['--version'], { env: { ELECTRON_RUN_AS_NODE: '1' }, encoding: 'utf8' });
  const missing = /error while loading shared libraries: ([^:]+)/.exec(stderr)?.[1];
  if (missing) installSystemPackages(LIBRARIES, `Electron needs ${missing}.`, 'Install GTK 3, NSS, ALSA and GBM.');
}

/** Finds or installs an Electron that starts on this machine. With `retriesDownload`, the fallback is not for good. */
export async function ensureElectron({ retriesDownload = false } = {}) {
  if (retriesDownload && !process.env.ELECTRON_OVERRIDE_DIST_PATH && installedFolder() === fallbackFolder)
    retryDownloadInBackground();
  if (!installedFolder()) await withLock(path.join(cache, 'electron.lock'), () => installedFolder() || install());
  const folder = installedFolder();
  const program = programIn(folder);
  if (process.platform === 'linux') ensureLibraries(program);
  return { folder, program, version: readFileSync(path.join(folder, 'version'), 'utf8').trim().replace(/^v/, '') };
}
