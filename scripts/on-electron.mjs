// node scripts/on-electron.mjs SCRIPT [ARGUMENT...] sets everything up, then runs SCRIPT on the Node inside Electron,
// which is the one that Belay ships on. On Linux its windows open on a virtual display.
import { spawnSync } from 'node:child_process';
import { ensureBrowser } from './setup/browser.mjs';
import { ensureBuilt, ensurePackages } from './setup/checkout.mjs';
import { ensureElectron } from './setup/electron.mjs';
import { findProgram, installSystemPackages, root, script } from './setup/system.mjs';

function virtualDisplay() {
  if (process.platform !== 'linux') return [];
  if (!findProgram('xvfb-run') || !findProgram('xauth')) {
    if (process.env.DISPLAY) return [];
    installSystemPackages(['xvfb', 'xauth'], 'There is no display for test windows.', 'Install Xvfb and xauth.');
  }
  delete process.env.WAYLAND_DISPLAY;
  return ['xvfb-run', '--auto-servernum', '--server-args=-screen 0 1920x1200x24'];
}

await script(async () => {
  await ensurePackages();
  const electron = await ensureElectron();
  ensureBrowser();
  await ensureBuilt();
  const [program, ...args] = [...virtualDisplay(), electron.program, ...process.argv.slice(2)];
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: '1', ELECTRON_OVERRIDE_DIST_PATH: electron.folder };
  return spawnSync(program, args, { cwd: root, env, stdio: 'inherit' }).status ?? 1;
});
