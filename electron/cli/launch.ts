import { spawn, type ChildProcess, type SpawnOptions } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, fstatSync, mkdirSync, openSync, readFileSync, statSync } from 'node:fs';
import { join, parse } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { CLIENT_VARIABLES } from '#shared/environment';
import { BelayError, messageOf } from '#shared/errors';
import { MESSAGE_PREFIX, MODE_SWITCH, type LaunchMode } from '#shared/launch';
import type { Hello } from '#shared/socket';
import { connect, type Connection } from './connection';
import { warn } from './terminal';

const START_MS = 60_000;
const POLL_MS = 20;
const MAX_LOG_BYTES = 1024 * 1024;
const SECRET_VARIABLES = ['BELAY_PASSPHRASE', 'BELAY_BACKUP_PASSPHRASE', 'BELAY_NEW_PASSPHRASE', 'BELAY_RECOVERY_KEY'];

/** The Electron program, and the arguments that make it Belay. */
export interface App {
  program: string;
  args: string[];
}

export function hasDisplay(): boolean {
  return process.platform !== 'linux' || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);
}

function launch(app: App, mode: LaunchMode, folder: string, options: SpawnOptions): ChildProcess {
  const switches = [`--${MODE_SWITCH}=${mode}`];
  if (process.getuid?.() === 0) switches.push('--no-sandbox');
  if (mode !== 'console' && process.platform === 'linux') switches.push('--ozone-platform=headless');
  const env: NodeJS.ProcessEnv = { ...process.env, BELAY_DATA_DIR: folder };
  delete env.ELECTRON_RUN_AS_NODE;
  // An owner in the background outlives this command and serves others, so it gets none of this one's secrets.
  if (options.detached) for (const name of [...CLIENT_VARIABLES, ...SECRET_VARIABLES]) delete env[name];
  return spawn(app.program, [...app.args, ...switches], { ...options, env });
}

/** Runs the console or a server until it ends, and returns its exit status. */
export async function runInForeground(app: App, mode: 'console' | 'serve', folder: string): Promise<number> {
  const child = launch(app, mode, folder, { stdio: ['ignore', 'inherit', 'inherit'] });
  // Ctrl-C reaches the child by itself, and Electron takes a second signal as an order to die at once.
  process.on('SIGINT', () => process.stdin.isTTY || child.kill('SIGINT'));
  process.on('SIGTERM', () => child.kill('SIGTERM'));
  const [status] = (await once(child, 'exit')) as [number | null];
  return status ?? 1;
}

function openLog(folder: string): { file: string; descriptor: number; messages: () => string[] } {
  const file = join(folder, 'owner.log');
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    const size = statSync(file, { throwIfNoEntry: false })?.size ?? 0;
    const descriptor = openSync(file, size > MAX_LOG_BYTES ? 'w' : 'a', 0o600);
    const start = fstatSync(descriptor).size;
    const messages = (): string[] =>
      readFileSync(file)
        .toString('utf8', start)
        .split('\n')
        .filter((line) => line.startsWith(MESSAGE_PREFIX))
        .map((line) => line.slice(MESSAGE_PREFIX.length));
    return { file, descriptor, messages };
  } catch (error) {
    throw new BelayError('failed', `The data folder ${folder} cannot be used: ${messageOf(error)}`);
  }
}

/** Starts an owner without a window and connects to it, or to the one that another command started first. */
export async function startInBackground(
  app: App,
  mode: Exclude<LaunchMode, 'console' | 'serve'>,
  folder: string,
  hello: Hello,
): Promise<Connection> {
  const log = openLog(folder);
  const stdio = ['ignore', log.descriptor, log.descriptor] satisfies SpawnOptions['stdio'];
  const child = launch(app, mode, folder, { detached: true, windowsHide: true, cwd: parse(folder).root, stdio });
  closeSync(log.descriptor);
  child.unref();
  let failure: string | undefined;
  child.on('error', (error) => (failure = error.message));
  child.on('exit', (status, signal) => (failure = `it ended with ${signal ?? `status ${status}`}`));

  const deadline = performance.now() + START_MS;
  for (;;) {
    const problem = failure ?? (performance.now() > deadline ? 'it did not answer within a minute' : undefined);
    const connection = await connect(folder, hello);
    if (connection) {
      if (connection.pid === child.pid) log.messages().forEach(warn);
      return connection;
    }
    if (problem)
      throw new BelayError(
        'failed',
        log.messages().join('\n') || `Belay could not start: ${problem}. See ${log.file}.`,
      );
    await sleep(POLL_MS);
  }
}

/** Waits until the owner behind `connection` has restarted, and connects to it again. */
export async function reconnectAfterRestart(connection: Connection, folder: string, hello: Hello): Promise<Connection> {
  await connection.closed;
  const deadline = performance.now() + START_MS;
  for (;;) {
    const hasFailed = !isRunning(connection.pid) || performance.now() > deadline;
    const next = await connect(folder, hello);
    if (next) return next;
    if (hasFailed)
      throw new BelayError(
        'failed',
        'The backup was restored, but Belay did not start again. The next command starts it.',
      );
    await sleep(POLL_MS);
  }
}

function isRunning(pid: number): boolean {
  try {
    process.kill(pid, 0);
    // A container without an init process never collects those that have ended.
    return process.platform !== 'linux' || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}

/** Asks an owner to quit, and returns once its process is gone. */
export async function stopOwner({ api, closed, pid }: Connection): Promise<void> {
  // The answer is lost if the owner is quicker to exit than to send it.
  await Promise.race([closed, api.call('app.quit', {}).catch(() => {})]);
  const deadline = performance.now() + START_MS;
  while (isRunning(pid)) {
    if (performance.now() > deadline) throw new BelayError('failed', `Belay (process ${pid}) has not exited.`);
    await sleep(POLL_MS);
  }
}
