// node scripts/build.mjs [--clean] [BUNDLE...] builds what is stale. --clean first drops what earlier builds left.
import { rmSync } from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { BUNDLES, out, staleBundles } from './setup/bundles.mjs';
import { withLock } from './setup/lock.mjs';
import { root, say } from './setup/system.mjs';

const { values, positionals } = parseArgs({ options: { clean: { type: 'boolean' } }, allowPositionals: true });
const bundles = positionals.length > 0 ? positionals : BUNDLES;

// Test runners set NODE_ENV, which would give React's development build.
process.env.NODE_ENV = 'production';
process.chdir(root);

await withLock(path.join(out, '.lock'), async () => {
  if (values.clean) for (const bundle of bundles) rmSync(path.join(out, bundle), { recursive: true, force: true });
  for (const stale of staleBundles(bundles)) {
    const { buildBundle } = await import('./bundle.mjs');
    try {
      await buildBundle(stale);
    } catch (error) {
      say(`The ${stale.bundle} bundle did not build. ${error.message}`);
      process.exitCode = 1;
    }
  }
});
