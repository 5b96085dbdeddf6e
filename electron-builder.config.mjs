import { copyFileSync, renameSync } from 'node:fs';
import path from 'node:path';

const fuses = {
  runAsNode: false,
  enableNodeOptionsEnvironmentVariable: false,
  enableNodeCliInspectArguments: false,
  enableEmbeddedAsarIntegrityValidation: true,
  onlyLoadAppFromAsar: true,
  resetAdHocDarwinSignature: true,
};

export default {
  appId: 'app.belay.console',
  copyright: 'Copyright © Belay contributors',
  files: ['out/{main,preload,renderer}/**', 'resources/**', '!**/.stamp'],
  extraResources: [{ from: 'out/schemas', to: 'schemas', filter: '*.json' }],
  npmRebuild: false,
  publish: null,
  mac: { target: ['dmg', 'zip'], category: 'public.app-category.productivity' },
  win: { target: ['nsis', 'zip'], extraFiles: [{ from: 'scripts/windows-launcher.cmd', to: 'bin/belay.cmd' }] },
  linux: { target: ['AppImage', 'tar.gz'], executableName: 'belay', category: 'Office' },

  // The `electronFuses` option is applied after this hook, when the Linux program's name is already the launcher's.
  async afterPack(context) {
    const { packager, appOutDir, electronPlatformName } = context;
    await packager.addElectronFuses(context, await packager.generateFuseConfig(fuses));
    if (electronPlatformName !== 'linux') return;
    renameSync(path.join(appOutDir, 'belay'), path.join(appOutDir, 'belay-bin'));
    copyFileSync('scripts/linux-launcher.sh', path.join(appOutDir, 'belay'));
  },
};
