import { execFile } from 'node:child_process';
import { constants } from 'node:fs';
import { access, readdir, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import path from 'node:path';
import { promisify } from 'node:util';
import locations from '../../shared/browser-locations.json' with { type: 'json' };
import { createDirectoryAccessError } from './launch/failures';
import { identifyLegacyProduct, identifyProduct, isAccessibleToSnap } from './launch/products';
import { type BrowserBuild, BrowserError } from './profile-browser';
import { browserEnvironment } from './switches';

const VERSION = /\d+\.\d+\.\d+\.\d+/;
const ADVICE = 'Install Google Chrome, Microsoft Edge or Chromium, or set BELAY_BROWSER to the path of one.';

export interface InstalledBrowser {
  executable: string;
  build: BrowserBuild;
  /** See `identifyLegacyProduct`. */
  legacyProduct: string;
  isSnap: boolean;
}

/** What a profile requires of its browser. */
export interface BrowserRequirements {
  /** The product that made the profile, if it was ever opened. */
  product?: string;
  userDataDir?: string;
}

const installedBrowsers = new Map<string, Promise<InstalledBrowser>>();

/**
 * Returns the browser at `preferred` or else the first installed one that meets the requirements. If none has the
 * `product`, it returns another, so that the caller can report both.
 */
export async function findBrowser(
  preferred: string | null,
  { product, userDataDir }: BrowserRequirements = {},
): Promise<InstalledBrowser> {
  const known: Partial<Record<NodeJS.Platform, string[]>> = locations;
  const names = preferred ? [preferred] : (known[process.platform] ?? []);
  const otherProducts: InstalledBrowser[] = [];
  let firstError: Error | undefined;
  for (const executable of names.flatMap(placesOf)) {
    if (!(await isProgram(executable))) continue;
    try {
      const browser = await inspectBrowser(executable);
      if (browser.isSnap && userDataDir && !isAccessibleToSnap(userDataDir, homedir()))
        throw createDirectoryAccessError(userDataDir);
      if (!product || browser.build.product === product) return browser;
      otherProducts.push(browser);
    } catch (error) {
      firstError ??= error as Error;
    }
  }
  const fallback = otherProducts.find(({ legacyProduct }) => legacyProduct === product) ?? otherProducts[0];
  if (fallback) return fallback;
  const problem = preferred ? `There is no program at ${preferred}.` : 'No browser was found.';
  throw firstError ?? new BrowserError('no_browser', `${problem} ${ADVICE}`);
}

export function compareVersions(left: string, right: string): number {
  return left.localeCompare(right, 'en', { numeric: true });
}

function placesOf(name: string): string[] {
  const expanded = name.replace(/%([^%]+)%/g, (whole, variable: string) => process.env[variable] ?? whole);
  if (path.basename(expanded) !== expanded) return [path.resolve(expanded)];
  const folders = (process.env.PATH ?? '').split(path.delimiter).filter(Boolean);
  return folders.map((folder) => path.join(folder, expanded));
}

async function isProgram(file: string): Promise<boolean> {
  try {
    await access(file, constants.X_OK);
    return (await stat(file)).isFile();
  } catch {
    return false;
  }
}

/** Cached until the file changes, since browsers update themselves while Belay runs. */
async function inspectBrowser(executable: string): Promise<InstalledBrowser> {
  const key = `${(await stat(executable)).ctimeMs} ${executable}`;
  const browser = installedBrowsers.get(key) ?? readBrowser(executable);
  installedBrowsers.set(key, browser);
  browser.catch(() => installedBrowsers.delete(key));
  return browser;
}

async function readBrowser(executable: string): Promise<InstalledBrowser> {
  const description = await describe(executable).catch(() => '');
  const version = VERSION.exec(description)?.[0];
  const product = identifyProduct(description, process.platform);
  if (!version || !product)
    throw new BrowserError('no_browser', `${executable} did not answer as a Chromium browser. ${ADVICE}`);
  return {
    executable,
    build: { product, version },
    legacyProduct: identifyLegacyProduct(description),
    isSnap: /\d snap$/m.test(description),
  };
}

async function describe(executable: string): Promise<string> {
  if (process.platform === 'win32') {
    // There `--version` opens a window. The version is the name of a folder beside the program.
    const versions = (await readdir(path.dirname(executable))).filter((name) => VERSION.test(name));
    return `${versions.toSorted(compareVersions).at(-1)} ${executable}`;
  }
  return (await promisify(execFile)(executable, ['--version'], { timeout: 30_000, env: browserEnvironment() })).stdout;
}
