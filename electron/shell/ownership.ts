import { dialog } from 'electron';
import { mkdirSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Status } from '#shared/api/app';
import type { Api } from '#shared/api/client';
import { BelayError } from '#shared/errors';
import type { LaunchMode } from '#shared/launch';
import type { Hello } from '#shared/socket';
import type { Owner } from '../api/owner';
import { openSocket } from '../api/socket';
import { lockDataFolder } from '../store/owner-lock';
import { tell, type Lifecycle } from './lifecycle';

/** An owner holds the lock without answering while it starts and while it shuts down. */
const SILENT_OWNER_MS = 35_000;
const QUIET_WAIT_MS = 3000;
const POLL_MS = 50;
const WAITING = 'A command is using this data folder. Belay will start when its runs are over.';

interface OtherOwner extends Pick<Status, 'mode' | 'pid'> {
  api: Api;
  closed: Promise<void>;
  close(): void;
}

/** An owner, or the stand-in without a store that serves a data directory whose database cannot be opened. */
export type Backend = Owner | (Pick<Owner, 'handlers' | 'busy' | 'close'> & { store?: undefined });

interface Claim {
  folder: string;
  mode: Status['mode'];
  signal: AbortSignal;
  open: () => Promise<Backend>;
  connect: () => Promise<OtherOwner | undefined>;
}

export function getOwnerMode(launchMode: LaunchMode): Status['mode'] {
  return launchMode === 'practice' || launchMode === 'restore' ? 'on_demand' : launchMode;
}

function isOwned(folder: string): boolean {
  try {
    using _lock = lockDataFolder(folder);
    return false;
  } catch (error) {
    if (error instanceof BelayError) return true;
    throw error;
  }
}

async function waitForHandover(other: OtherOwner, { folder, mode, signal }: Claim): Promise<void> {
  using waiting = new DisposableStack();
  waiting.defer(() => other.close());
  if (mode === 'on_demand' || other.mode !== 'on_demand') {
    const who = other.mode === 'console' ? 'The console' : 'A Belay without a window';
    throw new BelayError('conflict', `${who} (process ${other.pid}) has ${folder} open. "belay quit" ends it.`);
  }
  const over = waiting.adopt(new AbortController(), (controller) => controller.abort());
  signal.addEventListener('abort', () => other.close(), { signal: over.signal });
  const notice = setTimeout(() => {
    tell(WAITING);
    if (mode === 'console') void dialog.showMessageBox({ title: 'Belay', message: WAITING, signal: over.signal });
  }, QUIET_WAIT_MS);
  waiting.defer(() => clearTimeout(notice));
  other.api.call('app.quit', { if_idle_on_demand: true }).catch(() => {});
  await other.closed;
}

/** Becomes the folder's one owner. An owner that a command started gives way to the console or a server. */
export async function takeFolder(claim: Claim): Promise<Backend> {
  const { folder, signal } = claim;
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  let lastHeard = performance.now();
  while (performance.now() - lastHeard < SILENT_OWNER_MS) {
    try {
      if (!isOwned(folder)) return await claim.open();
    } catch (error) {
      if (!isOwned(folder)) throw error;
    }
    const other = await claim.connect();
    if (other) {
      await waitForHandover(other, claim);
      lastHeard = performance.now();
    }
    await sleep(POLL_MS, undefined, { signal });
  }
  throw new BelayError(
    'conflict',
    `Another Belay process has ${folder} open and does not answer. End it, then try again.`,
  );
}

/** A passphrase opens an on-demand owner's vault for that command's work, not for whoever comes after it. */
function relockBetweenCommands(owner: Owner, isAlone: () => boolean): (hello: Hello) => void {
  const { vault } = owner.store;
  let last: string | undefined;
  let lastRevision = vault.passphraseRevision;
  return ({ passphrase }) => {
    const isSame = passphrase !== undefined && passphrase === last && vault.passphraseRevision === lastRevision;
    if (isSame) return;
    const isIdle = isAlone() && !owner.busy();
    if (isIdle) vault.lock();
    lastRevision = vault.passphraseRevision;
    last = isIdle ? passphrase : undefined;
  };
}

/** Opens the socket, and hands both it and the owner to the lifecycle. */
export async function serveCommands(
  owner: Backend,
  folder: string,
  launchMode: LaunchMode,
  lifecycle: Lifecycle,
): Promise<void> {
  const mode = getOwnerMode(launchMode);
  const isAlone = (): boolean => socket.connections() === 1;
  const relocks = mode === 'on_demand' && launchMode !== 'practice';
  const onHello = relocks && owner.store ? relockBetweenCommands(owner, isAlone) : undefined;
  const socket = await openSocket({ folder, mode, handlers: owner.handlers, onHello }).catch(async (error: unknown) => {
    await owner.close();
    throw error;
  });
  lifecycle.defer(() => socket.close());
  lifecycle.defer(() => owner.close());
  // First, while the lock is still held: the address and the socket file may be the next owner's after that.
  lifecycle.defer(() => socket.refuse());
  if (mode === 'on_demand') lifecycle.quitWhenIdle(() => socket.connections() > 0 || owner.busy());
  if (mode === 'serve') tell(`Serving ${folder}. Ctrl-C or "belay quit" ends it.`);
}
