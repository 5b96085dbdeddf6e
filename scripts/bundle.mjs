import { mkdirSync, readdirSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { resolveConfig } from 'electron-vite';
import { build, mergeConfig, runnerImport } from 'vite';
import { out, stampFile } from './setup/bundles.mjs';
import { root } from './setup/system.mjs';

const KEEP_REPLACED_MS = 7 * 24 * 3600_000;
const HASHED_NAME = /-[\w-]{8}\.\w+$/;

async function buildCli(outDir) {
  await build({
    root,
    configFile: false,
    logLevel: 'warn',
    ssr: { noExternal: true },
    build: {
      ssr: 'electron/cli/cli.ts',
      target: 'node26',
      outDir,
      rolldownOptions: { output: { chunkFileNames: '[name]-[hash].js' } },
    },
  });
}

async function buildSchemas(outDir) {
  const { module } = await runnerImport(path.join(root, 'scripts/schemas.ts'), { root });
  for (const [name, schema] of Object.entries(module.schemas))
    writeFileSync(path.join(outDir, `${name}.schema.json`), `${JSON.stringify(schema, null, 2)}\n`);
}

async function buildForElectron(outDir, part) {
  const { config } = await resolveConfig({ root, logLevel: 'warn' }, 'build', 'production');
  await build(mergeConfig(config[part], { build: { outDir, emptyOutDir: false } }));
}

const filesIn = (folder) =>
  readdirSync(folder, { recursive: true }).filter((name) => statSync(path.join(folder, name)).isFile());

/** A running Belay still loads chunks of the build that it started from, so those stay for a while. */
function publish(staging, folder) {
  const entriesLast = filesIn(staging).toSorted((a, b) => HASHED_NAME.test(b) - HASHED_NAME.test(a));
  for (const name of entriesLast) {
    mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    renameSync(path.join(staging, name), path.join(folder, name));
  }
  for (const file of filesIn(folder).map((name) => path.join(folder, name)))
    if (Date.now() - statSync(file).mtimeMs > KEEP_REPLACED_MS) rmSync(file);
}

export async function buildBundle({ bundle, stamp }) {
  const staging = path.join(out, '.staging');
  rmSync(staging, { recursive: true, force: true });
  mkdirSync(staging);
  await ({ cli: buildCli, schemas: buildSchemas }[bundle] ?? buildForElectron)(staging, bundle);
  publish(staging, path.join(out, bundle));
  writeFileSync(stampFile(bundle), stamp);
  rmSync(staging, { recursive: true });
}
