// Packages the desktop app for this platform into dist/. Arguments go to electron-builder: --dir leaves out installers.
import { ensurePackages } from './setup/checkout.mjs';
import { ensureElectron } from './setup/electron.mjs';
import { script, SetupError, succeeds } from './setup/system.mjs';

await script(async () => {
  await ensurePackages();
  const { folder, version } = await ensureElectron();
  if (!succeeds(process.execPath, ['scripts/build.mjs', '--clean'])) throw new SetupError('The build failed.');
  const builder = ['node_modules/electron-builder/cli.js', '--config=electron-builder.config.mjs', '--publish=never'];
  const runtime = [`--config.electronDist=${folder}`, `--config.electronVersion=${version}`];
  return succeeds(process.execPath, [...builder, ...runtime, ...process.argv.slice(2)]) ? 0 : 1;
});
