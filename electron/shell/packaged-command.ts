import { app } from 'electron';
import { getCommandArguments } from './packaged-arguments';

interface Cli {
  runCli: (args: string[], findApp: () => Promise<{ program: string; args: string[] }>) => Promise<number>;
}

/** The installed app is also the `belay` command. */
export function packagedCommand(): string[] | undefined {
  return app.isPackaged ? getCommandArguments(process.argv.slice(1)) : undefined;
}

const flushed = (stream: NodeJS.WriteStream): Promise<unknown> => new Promise((resolve) => stream.write('', resolve));

export function runPackagedCommand(args: string[], load: () => Promise<Cli>): void {
  app.disableHardwareAcceleration();
  app.dock?.hide();
  // Once it is ready, Electron has put in its own signal handlers, and the command's can replace them.
  void app
    .whenReady()
    .then(load)
    .then(async ({ runCli }) => {
      const status = await runCli(args, async () => ({ program: process.env.APPIMAGE ?? process.execPath, args: [] }));
      await Promise.all([flushed(process.stdout), flushed(process.stderr)]);
      app.exit(status);
    });
}
