// Set-up runs before any package is installed, so this folder imports only Node itself.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import path from 'node:path';

export const root = path.join(import.meta.dirname, '..', '..');

/** An installed package has no sources, and comes built. */
export const isCheckout = existsSync(path.join(root, 'electron', 'main.ts'));

export class SetupError extends Error {}

/** Standard output belongs to the command that was asked for. */
export function say(text) {
  process.stderr.write(`belay: ${text}\n`);
}

export function succeeds(program, args, options = {}) {
  return spawnSync(program, args, { cwd: root, stdio: ['ignore', 2, 2], ...options }).status === 0;
}

export function findProgram(name) {
  const expanded = name.replace(/%([^%]+)%/g, (whole, variable) => process.env[variable] ?? whole);
  const folders = path.isAbsolute(expanded) ? [''] : (process.env.PATH ?? '').split(path.delimiter).filter(Boolean);
  return folders.map((folder) => path.join(folder, expanded)).find((file) => existsSync(file));
}

/** Installs Debian packages as root. Anyone else is told what to do. */
export function installSystemPackages(packages, problem, advice) {
  const isDebian = existsSync('/etc/debian_version');
  if (!isDebian || process.getuid?.() !== 0) {
    const command = isDebian ? ` On Debian: sudo apt-get install ${packages.join(' ')}` : '';
    throw new SetupError(`${problem} ${advice}${command}`);
  }
  say(`${problem} Installing ${packages.join(', ')} with apt.`);
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  // One unreachable source fails the update, yet the others may hold all that is needed.
  succeeds('apt-get', ['update', '-qq'], { env });
  if (!succeeds('apt-get', ['install', '-y', '-qq', '--no-install-recommends', ...packages], { env }))
    throw new SetupError(`apt could not install ${packages.join(', ')}. ${advice}`);
}

/** Runs a script's work, and reports a set-up problem as one sentence. */
export async function script(work) {
  try {
    process.exitCode = await work();
  } catch (error) {
    if (!(error instanceof SetupError)) throw error;
    say(error.message);
    process.exitCode = 1;
  }
}
