import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { withLock } from '../../../scripts/setup/lock.mjs';
import { findProgram } from '../../../scripts/setup/system.mjs';

const CACHE_DIRECTORY = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'belay', 'test-apps');

/**
 * Returns the cache directory `name`, after calling `install` unless the directory already holds `packages`. A conda
 * prefix cannot be renamed, so a manifest file that is written last marks a complete installation.
 */
function ensureInstalled(name: string, packages: string[], install: (prefix: string) => void): Promise<string> {
  const prefix = join(CACHE_DIRECTORY, name);
  const manifestPath = join(prefix, 'installed-packages.txt');
  const manifest = packages.join('\n');
  return withLock(`${prefix}.lock`, () => {
    if (existsSync(manifestPath) && readFileSync(manifestPath, 'utf8') === manifest) return prefix;
    rmSync(prefix, { recursive: true, force: true });
    install(prefix);
    writeFileSync(manifestPath, manifest);
    return prefix;
  });
}

function runInstaller(program: string, args: string[]) {
  if (!findProgram(program)) throw new Error(`${program} is not on PATH. It is required to run: ${args.join(' ')}`);
  execFileSync(program, args, { stdio: ['ignore', 'inherit', 'inherit'] });
}

/** Installs `packages` from conda-forge if they are missing. Returns the directory of their executables. */
export async function ensureCondaPackages(name: string, packages: string[]) {
  const options = ['--yes', '--quiet', '--override-channels', '--channel', 'conda-forge'];
  const prefix = await ensureInstalled(name, packages, (directory) =>
    runInstaller('micromamba', ['create', ...options, '--prefix', directory, ...packages]),
  );
  return join(prefix, 'bin');
}

/** Installs `packages` from npm if they are missing. Returns their `node_modules` directory. */
export async function ensureNpmPackages(name: string, packages: string[]) {
  const options = ['--no-audit', '--no-fund', '--ignore-scripts'];
  const prefix = await ensureInstalled(name, packages, (directory) =>
    runInstaller('npm', ['install', ...options, '--prefix', directory, ...packages]),
  );
  return join(prefix, 'node_modules');
}
