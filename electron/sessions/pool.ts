import { EventEmitter } from 'node:events';
import { isDeepStrictEqual } from 'node:util';
import type { OpenProfile } from '#shared/api/live';
import { BelayError } from '#shared/errors';
import type { Profile } from '#shared/profile';
import type { SettingsStore } from '#shared/settings';
import { logProgrammingError } from '../logging/programming-error';
import type { Fleet } from '../profiles/fleet';
import type { Store } from '../store/store';
import type { Holder } from './holder';
import { localHost } from './host';
import { Hosts } from './hosts';
import { Session, type LaunchOptions } from './session';

const HELD_BY = {
  run: 'a run. Take the run over, or wait for it to end',
  operator: 'an operator. Close it in Live first',
  sign_in_window: 'a sign-in window. Close that first',
  check: 'a check. Try again in a moment',
};

/** The right to one profile's browser. */
export interface Lease {
  readonly holder: Holder;
  /** Null before `open`. */
  readonly session: Session | null;
  /** Launches the browser, unless the last holder left one that still fits the profile. `fresh` launches in any case. */
  open(options: LaunchOptions & { fresh?: boolean }, signal: AbortSignal): Promise<Session>;
  /** Closes the browser and keeps the profile. */
  closeBrowser(): Promise<void>;
  /** Closes the browser, unless the profile has gone to another holder. */
  release(): Promise<void>;
}

interface Slot {
  lease: Lease;
  session: Session | null;
  /** Opening, handing over and closing happen one after another. */
  turn: Promise<unknown>;
}

const pinned = ({ timezone, locale, viewport, scale }: Profile): unknown => [timezone, locale, viewport, scale];

/** One holder per profile, and no browser without a holder. Emits a profile's id when its browser or holder changes. */
export class SessionPool extends EventEmitter<{ changed: [profileId: string] }> {
  readonly hosts: Hosts;
  readonly #slots = new Map<string, Slot>();

  constructor(
    private readonly store: Store,
    private readonly fleet: Fleet,
    private readonly settings: SettingsStore,
  ) {
    super();
    this.setMaxListeners(0);
    this.hosts = new Hosts(store);
  }

  leaseOf(profileId: string): Lease | undefined {
    return this.#slots.get(profileId)?.lease;
  }

  list(): OpenProfile[] {
    return [...this.#slots].map(([profile_id, { lease, session }]) => ({
      profile_id,
      holder: lease.holder.kind,
      run_id: lease.holder.runId,
      account_id: lease.holder.account?.id ?? null,
      account_label: lease.holder.account?.label ?? null,
      headed: session?.plan.headed ?? false,
    }));
  }

  /** Throws `conflict` if the profile is held, unless by the lease that it is taken `from`. */
  lease(profileId: string, holder: Holder, from?: Lease): Lease {
    const held = this.#slots.get(profileId);
    if (held && held.lease !== from)
      throw new BelayError('conflict', `${profileId} is held by ${HELD_BY[held.lease.holder.kind]}.`);
    const inTurn = <Result>(work: () => Promise<Result>): Promise<Result> => {
      const result = slot.turn.then(work).finally(() => this.#changed(profileId));
      slot.turn = result.catch(() => {});
      return result;
    };
    const lease: Lease = {
      holder,
      get session() {
        return slot.lease === lease ? slot.session : null;
      },
      open: (options, signal) => inTurn(() => this.#open(slot, lease, profileId, options, signal)),
      closeBrowser: () => inTurn(async () => (slot.lease === lease ? this.#close(slot) : undefined)),
      release: () =>
        inTurn(async () => {
          if (slot.lease !== lease) return;
          try {
            await this.#close(slot);
          } finally {
            if (slot.lease === lease && this.#slots.get(profileId) === slot) this.#slots.delete(profileId);
          }
        }),
    };
    const slot: Slot = held ?? { lease, session: null, turn: Promise.resolve() };
    slot.lease = lease;
    this.#slots.set(profileId, slot);
    if (held) {
      inTurn(async () => {
        await from?.holder.giveWay?.();
        if (slot.session?.alive) await slot.session.handTo(holder).catch(() => this.#close(slot));
      }).catch(logProgrammingError);
    }
    this.#changed(profileId);
    return lease;
  }

  async #open(
    slot: Slot,
    lease: Lease,
    profileId: string,
    options: Parameters<Lease['open']>[0],
    signal: AbortSignal,
  ): Promise<Session> {
    if (slot.lease !== lease || this.#slots.get(profileId) !== slot)
      throw new BelayError('conflict', `${profileId} has gone to another holder.`);
    const plan = {
      ...options,
      fleet: this.fleet,
      settings: this.settings.read(),
      profile: this.fleet.profiles.get(profileId),
      route: this.fleet.profiles.route(profileId),
    };
    const left = slot.session;
    const fits =
      left?.alive &&
      left.plan.host === plan.host &&
      (left.plan.headed || !plan.headed) &&
      isDeepStrictEqual([left.plan.route, pinned(left.plan.profile)], [plan.route, pinned(plan.profile)]);
    if (fits && !options.fresh) return left;
    await this.#close(slot);
    const session = new Session(plan, lease.holder);
    const browser = plan.executable ?? plan.settings['browser.path'];
    const host = plan.host
      ? this.hosts.get(plan.host, plan.hostCaller)
      : localHost(this.fleet, browser, ['operator', 'sign_in_window'].includes(lease.holder.kind));
    await session.open(host, signal);
    slot.session = session;
    return session;
  }

  async #close(slot: Slot): Promise<void> {
    const { session } = slot;
    slot.session = null;
    await session?.close();
  }

  #changed(profileId: string): void {
    this.store.changes.touch('live');
    this.emit('changed', profileId);
  }

  /** Keeps a watcher attached to whichever browser the profile has open. */
  follow(profileId: string, attach: (session: Session) => Disposable, until: AbortSignal): void {
    let followed: Session | null = null;
    let watch: Disposable | undefined;
    const update = (changed: string): void => {
      const session = until.aborted ? null : (this.#slots.get(profileId)?.session ?? null);
      if (changed !== profileId || session === followed) return;
      watch?.[Symbol.dispose]();
      followed = session;
      watch = session ? attach(session) : undefined;
    };
    this.on('changed', update);
    until.addEventListener('abort', () => {
      this.off('changed', update);
      update(profileId);
    });
    update(profileId);
  }

  async close(): Promise<void> {
    await Promise.allSettled(
      [...this.#slots.values()].map(async ({ lease }) => {
        await lease.holder.stop?.();
        await lease.release();
      }),
    );
    this.hosts.close();
  }
}
