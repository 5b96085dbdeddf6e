import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { root } from './system.mjs';

const COMMON = ['shared', 'package.json', 'package-lock.json', 'electron.vite.config.ts', 'scripts/bundle.mjs'];

/** Each folder of out/, and what it is made from. */
const SOURCES = {
  cli: ['electron/cli'],
  schemas: ['scripts/schemas.ts'],
  main: ['electron', 'resources', 'scripts/page-script-plugin.ts'],
  preload: ['electron/preload.ts'],
  renderer: ['renderer', 'resources'],
};

export const BUNDLES = Object.keys(SOURCES);
export const out = path.join(root, 'out');
export const stampFile = (bundle) => path.join(out, bundle, '.stamp');

function lastChange(file) {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats?.isDirectory()) return stats?.ctimeMs ?? 0;
  return Math.max(stats.ctimeMs, ...readdirSync(file).map((name) => lastChange(file + path.sep + name)));
}

/** The bundles whose sources changed since they were built, each with the stamp that it will get. */
export function staleBundles(bundles) {
  const latest = (sources) => Math.max(...sources.map((source) => lastChange(path.join(root, source))));
  const common = latest(COMMON);
  return bundles
    .map((bundle) => ({ bundle, stamp: String(Math.max(common, latest(SOURCES[bundle]))) }))
    .filter(({ bundle, stamp }) => !existsSync(stampFile(bundle)) || readFileSync(stampFile(bundle), 'utf8') !== stamp);
}
