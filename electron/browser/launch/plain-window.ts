import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { ignore } from '../deadline';
import type { BrowserBuild, BrowserError, OpenOptions } from '../profile-browser';
import { hasLiveOwner, lockFolder, prepareFolder, removeTraces } from '../profile-folder';
import { browserEnvironment, getPlainWindowSwitches } from '../switches';
import { explainLaunchFailure } from './failures';

/** Longer than the 30 seconds after which Chromium has written a changed cookie to disk in any case. */
const EXIT_TIMEOUT_MS = 35_000;
const MAX_OUTPUT_LENGTH = 16_384;

export interface PlainWindowOptions extends Pick<
  OpenOptions,
  'userDataDir' | 'executable' | 'proxyUrl' | 'timezone' | 'locale' | 'viewport' | 'certificates'
> {
  build: BrowserBuild;
  /** One tab opens for each. */
  urls: string[];
}

/** A browser process with a window and no debugger. */
export interface PlainWindow {
  /** Resolves when the process has ended and its directory is free. */
  exited: Promise<void>;
  /** For a process that ended before it loaded a page. */
  explainExit(): Promise<BrowserError>;
  /** Asks the browser to quit, so that it writes its cookies and storage first. */
  close(): Promise<void>;
}

/** On SIGINT Chromium quits as from its menu. On SIGTERM it skips most of its shutdown. */
function stopProcess(pid: number, isForced: boolean): void {
  if (process.platform === 'win32') {
    execFile('taskkill', ['/pid', String(pid), ...(isForced ? ['/t', '/f'] : [])], () => {});
    return;
  }
  try {
    process.kill(-pid, isForced ? 'SIGKILL' : 'SIGINT');
  } catch (error) {
    ignore(error);
  }
}

/** Makes the process group `pid` quit if Belay is killed, which closes the pipe that the shell reads. */
function startWatchdog(pid: number): Disposable | undefined {
  if (process.platform === 'win32') return undefined;
  const watchdog = spawn('/bin/sh', ['-c', 'read line || kill -s INT -- "-$0"', String(pid)], {
    detached: true,
    env: {},
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  watchdog.on('error', ignore).stdin.on('error', ignore);
  return { [Symbol.dispose]: () => void watchdog.stdin.end('\n') };
}

export async function openPlainWindow(options: PlainWindowOptions): Promise<PlainWindow> {
  const { userDataDir } = options;
  using resources = new DisposableStack();
  resources.use(await lockFolder(userDataDir, options.build));
  await prepareFolder(userDataDir, options.certificates, true);
  const child = spawn(options.executable, getPlainWindowSwitches(options, process.getuid?.() === 0), {
    // Otherwise Windows would terminate it with Belay, before it has written its cookies.
    detached: true,
    env: { ...browserEnvironment(), TZ: options.timezone, LANGUAGE: options.locale.replaceAll('-', '_') },
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  let output = '';
  for (const stream of [child.stdout, child.stderr])
    stream.setEncoding('utf8').on('data', (text: string) => (output = (output + text).slice(-MAX_OUTPUT_LENGTH)));
  await once(child, 'spawn');
  const pid = child.pid as number;
  resources.use(startWatchdog(pid));
  const heldResources = resources.move();
  const exited = once(child, 'exit')
    .then(() => removeTraces(userDataDir))
    .catch(ignore)
    .finally(() => heldResources.dispose());

  let closing: Promise<void> | undefined;
  async function close(): Promise<void> {
    if (child.exitCode !== null || child.signalCode !== null) return exited;
    stopProcess(pid, false);
    const timer = setTimeout(stopProcess, EXIT_TIMEOUT_MS, pid, true);
    await exited.finally(() => clearTimeout(timer));
  }
  return {
    exited,
    explainExit: async () =>
      explainLaunchFailure(`It ended at once.\n${output}`, userDataDir, await hasLiveOwner(userDataDir)),
    close: () => (closing ??= close()),
  };
}
