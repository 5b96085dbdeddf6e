import { X509Certificate } from 'node:crypto';
import { lstat, mkdir, readFile, readlink, rm, writeFile } from 'node:fs/promises';
import { connect } from 'node:net';
import path from 'node:path';
import { compareVersions } from './discover';
import { type BrowserBuild, BrowserError } from './profile-browser';

const claimed = new Set<string>();

/** Refuses a folder that a browser has open or that a newer one wrote, and leaves it untouched. */
export async function lockFolder(folder: string, build: BrowserBuild): Promise<Disposable> {
  const inUse = new BrowserError('profile_in_use', 'Another browser has this profile open. Close it and try again.');
  if (claimed.has(folder)) throw inUse;
  claimed.add(folder);
  try {
    const last = (await readFile(path.join(folder, 'Last Version'), 'utf8').catch(() => '')).trim();
    if (compareVersions(last, build.version) > 0) {
      throw new BrowserError(
        'profile_newer',
        `This profile was last opened by version ${last}, and ${build.product} here is ${build.version}. Update the browser: an older one would lose the sign-ins.`,
      );
    }
    if (await hasLiveOwner(folder)) throw inUse;
    // Chromium would not clear a dead lock that names another host, as it does after a restore or a rename.
    await rm(path.join(folder, 'SingletonLock'), { force: true });
  } catch (error) {
    claimed.delete(folder);
    throw error;
  }
  return { [Symbol.dispose]: () => void claimed.delete(folder) };
}

/** Whether a browser has `directory` open, or this process is starting or ending one on it. */
export async function isDirectoryInUse(directory: string): Promise<boolean> {
  return claimed.has(path.resolve(directory)) || hasLiveOwner(directory);
}

export async function hasLiveOwner(folder: string): Promise<boolean> {
  if (process.platform === 'win32') {
    return rm(path.join(folder, 'lockfile'), { force: true }).then(
      () => false,
      () => true,
    );
  }
  const socketPath = await readlink(path.join(folder, 'SingletonSocket')).catch(() => null);
  if (socketPath === null) return false;
  if (await answers(socketPath)) return true;
  // A snap has a /tmp of its own, which is visible only through its process.
  const pid = (await readlink(path.join(folder, 'SingletonLock')).catch(() => '')).split('-').at(-1);
  return answers(`/proc/${pid}/root${socketPath}`);
}

/** Whether a browser has taken `directory` since `lockFolder` removed its lock file. */
export function hasBrowserLock(directory: string): Promise<boolean> {
  return lstat(path.join(directory, process.platform === 'win32' ? 'lockfile' : 'SingletonLock')).then(
    () => true,
    () => false,
  );
}

function answers(socketPath: string): Promise<boolean> {
  return new Promise((resolve) => {
    const socket = connect(socketPath, () => {
      socket.destroy();
      resolve(true);
    });
    socket.on('error', () => resolve(false));
  });
}

const NEVER_PREDICT = 2;
const START_WITH_NEW_TAB = 5;
/** With any other value, Chromium deletes its session cookies when a person closes its last window. */
const START_WITH_LAST_SESSION = 1;

/** Sets what no switch can, and removes the tabs of last time, which would load before the gate is up. */
export async function prepareFolder(
  folder: string,
  certificates: string[],
  keepsSessionCookies = false,
): Promise<void> {
  const profile = path.join(folder, 'Default');
  const file = path.join(profile, 'Preferences');
  await mkdir(profile, { recursive: true, mode: 0o700 });
  const preferences = await readFile(file, 'utf8')
    .then((text) => ({ ...(JSON.parse(text) as Record<string, object>) }))
    .catch((): Record<string, object> => ({}));
  const groups = {
    net: { network_prediction_options: NEVER_PREDICT },
    webrtc: { ip_handling_policy: 'disable_non_proxied_udp' },
    session: { restore_on_startup: keepsSessionCookies ? START_WITH_LAST_SESSION : START_WITH_NEW_TAB },
    profile: { exit_type: 'Normal' },
    autofill: { profile_enabled: false, credit_card_enabled: false },
    alternate_error_pages: { enabled: false },
    history: { saving_disabled: true },
    safebrowsing: { enabled: false },
    // The built-in viewer is invisible to the guards, so a PDF becomes a download.
    plugins: { always_open_pdf_externally: true },
    certificates: { ca_certificates: certificates.map((pem) => new X509Certificate(pem).raw.toString('base64')) },
  };
  for (const [name, values] of Object.entries(groups)) preferences[name] = { ...preferences[name], ...values };
  await Promise.all([
    writeFile(file, JSON.stringify({ ...preferences, credentials_enable_service: false })),
    removeTraces(folder),
  ]);
}

/** Where Chromium keeps addresses, titles and form values in the clear. A page may have put a secret in any of them. */
const TRACES = ['Default/Sessions', 'Default/Sessions_Encrypted', 'segmentation_platform'];

export async function removeTraces(folder: string): Promise<void> {
  await Promise.all(TRACES.map((name) => rm(path.join(folder, name), { recursive: true, force: true })));
}
