import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { BUNDLES, out, staleBundles } from './bundles.mjs';
import { root, say, SetupError, succeeds } from './system.mjs';

const packagesIn = (file) => JSON.parse(readFileSync(file, 'utf8')).packages;

/** npm keeps a record of what it installed, in the lock file's own format. */
function packagesAreCurrent() {
  const record = path.join(root, 'node_modules', '.package-lock.json');
  if (!existsSync(record)) return false;
  const installed = packagesIn(record);
  return Object.entries(packagesIn(path.join(root, 'package-lock.json'))).every(
    ([name, { version, optional }]) => name === '' || optional || installed[name]?.version === version,
  );
}

export async function ensurePackages() {
  if (packagesAreCurrent()) return;
  const { withLock } = await import('./lock.mjs');
  await withLock(path.join(out, '.packages-lock'), () => {
    if (packagesAreCurrent()) return;
    say('Installing packages with npm.');
    if (
      !succeeds('npm ci --global=false --include=dev --ignore-scripts --no-audit --no-fund --loglevel=error', [], {
        shell: true,
      })
    )
      throw new SetupError('npm could not install the packages. Its own message is above.');
  });
}

export async function ensureBuilt() {
  if (staleBundles(BUNDLES).length === 0) return;
  await ensurePackages();
  say('Building.');
  if (!succeeds(process.execPath, ['scripts/build.mjs'])) throw new SetupError('The build failed.');
}
