#!/usr/bin/env node
// The `belay` command. Electron and a browser are looked for only when Belay's own process has to be started.
import { isCheckout, root, say, script, SetupError } from './setup/system.mjs';

async function findApp() {
  const [{ ensureElectron }, { ensureBrowser }] = await Promise.all([
    import('./setup/electron.mjs'),
    import('./setup/browser.mjs'),
  ]);
  if (isCheckout) await (await import('./setup/checkout.mjs')).ensurePackages();
  const { program } = await ensureElectron({ retriesDownload: true });
  try {
    if (isCheckout) ensureBrowser();
  } catch (error) {
    // Belay starts without a browser, and the `browser.path` setting may name one.
    if (!(error instanceof SetupError)) throw error;
    say(error.message);
  }
  return { program, args: [root] };
}

await script(async () => {
  // npm runs a script in the package's folder, but file names are meant from where the person typed them.
  if (process.env.npm_lifecycle_script?.includes('scripts/belay.mjs') && process.env.INIT_CWD) {
    process.chdir(process.env.INIT_CWD);
    delete process.env.npm_lifecycle_script;
  }
  if (isCheckout) await (await import('./setup/checkout.mjs')).ensureBuilt();
  const { runCli } = await import('../out/cli/cli.js');
  return runCli(process.argv.slice(2), findApp);
});
