import { authorityOf, type Endpoint, endpointOf } from './dial';

/**
 * When a connection dies before its reply, Chromium sends the request again on another, below the request gate.
 * A TLS tunnel does not show which request it carried or whether the reply got through, so the death of any
 * connection that sent something during a write stops all further sending to that host and port. Replies still flow.
 *
 * What wants to send waits briefly before it is dropped: if the write turns out to be answered, there is no resend
 * among it, and the page loses nothing.
 */
const GRACE_MS = 1000;

export interface WriteGuard {
  /**
   * Call once the browser knows the write's outcome, with true if the site answered it.
   * `sent` is false only if no byte of it left. `broken` says that a connection died under it, unanswered.
   */
  finish(answered?: boolean): { sent: boolean; broken: boolean };
}

/** One tunnel or plain request, as the fence sees it. */
export interface Link {
  /** Whether it may be carrying a write now. */
  guarded(): boolean;
  /** Runs `proceed` at once, or when the fence lifts, or drops the link instead. */
  whenClear(proceed: () => void): void;
  /** Bytes that may belong to a request are going upstream. */
  sending(): void;
  /** Bytes came back. */
  heard(): void;
  /** Call before the browser can notice. `answered` only when it is certain that the browser gets its reply. */
  ended(answered: boolean): void;
}

export interface LinkOwner {
  mayCarry(write: URL): boolean;
  drop(): void;
}

interface Guard {
  url: URL;
  /** Opened since the guard began, with nothing sent yet. */
  opening: Set<LinkOwner>;
  carriers: Set<LinkOwner>;
  state: 'clear' | 'holding' | 'refusing';
  held: { owner: LinkOwner; retry: () => void }[];
  timer?: NodeJS.Timeout;
  sent: boolean;
  broken: boolean;
}

function refuse(guard: Guard): void {
  guard.state = 'refusing';
  for (const { owner } of guard.held.splice(0)) {
    guard.broken = true;
    owner.drop();
  }
}

export class Fence {
  readonly #guards = new Map<string, Set<Guard>>();

  guard(address: string): WriteGuard {
    const url = new URL(address);
    url.hash = url.username = url.password = '';
    const key = authorityOf(endpointOf(url));
    const guard: Guard = {
      url,
      opening: new Set(),
      carriers: new Set(),
      state: 'clear',
      held: [],
      sent: false,
      broken: false,
    };
    const siblings = this.#guards.get(key) ?? new Set();
    this.#guards.set(key, siblings.add(guard));
    return {
      finish: (answered = false) => {
        clearTimeout(guard.timer);
        if (siblings.delete(guard) && siblings.size === 0) this.#guards.delete(key);
        if (answered) {
          for (const { retry } of guard.held.splice(0)) retry();
          return { sent: true, broken: false };
        }
        refuse(guard);
        // "Not sent" has to stay true, so a connection still being made for the write goes no further.
        if (!guard.sent) for (const owner of guard.opening) owner.drop();
        guard.opening.clear();
        return { sent: guard.sent, broken: guard.broken };
      },
    };
  }

  link(target: Endpoint, owner: LinkOwner): Link {
    const key = authorityOf(target);
    const guards = (): Guard[] => [...(this.#guards.get(key) ?? [])];
    const concerned = (): Guard[] => guards().filter((guard) => owner.mayCarry(guard.url));
    let alive = true;
    let awaitingReply = false;
    for (const guard of concerned()) guard.opening.add(owner);

    const whenClear = (proceed: () => void): void => {
      if (!alive) return;
      const guard = concerned().find(({ state }) => state !== 'clear');
      if (!guard) return proceed();
      guard.held.push({ owner, retry: () => whenClear(proceed) });
      if (guard.state === 'refusing') refuse(guard);
    };
    return {
      guarded: () => concerned().length > 0,
      whenClear,
      sending() {
        awaitingReply = true;
        for (const guard of concerned()) {
          guard.sent = true;
          guard.carriers.add(owner);
        }
      },
      heard() {
        awaitingReply = false;
      },
      ended(answered) {
        alive = false;
        for (const guard of guards()) {
          guard.opening.delete(owner);
          if (!guard.carriers.delete(owner) || answered) continue;
          guard.broken ||= awaitingReply;
          if (guard.state !== 'clear') continue;
          guard.state = 'holding';
          guard.timer = setTimeout(() => refuse(guard), GRACE_MS).unref();
        }
      },
    };
  }
}
