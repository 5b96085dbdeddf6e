import type { Status } from '#shared/api/app';
import type { Client } from '#shared/client';
import type { Environment } from '#shared/environment';
import type { SettingsStore } from '#shared/settings';
import { openLog, registerEnvironmentSecrets } from '../logging/log';
import { SignInRecovery } from '../profiles/sign-ins/sign-in-recovery';
import { Scheduler, SYSTEM_CLOCK, type Clock, type ScheduleNews } from '../runs/schedules/scheduler';
import { Schedules } from '../runs/schedules/schedules';
import { openStore, type Store } from '../store/store';
import type { Keychain } from '../store/vault';
import { appHandlers } from './app-handlers';
import { assembleCore } from './core';
import type { Handlers } from './dispatcher';
import { historyHandlers } from './history-handlers';
import { hostHandlers } from './host-handlers';
import { liveHandlers } from './live-handlers';
import { createLogRedactorFactory } from './log-redactor';
import { profileHandlers } from './profile-handlers';
import { routineHandlers } from './routine-handlers';
import { runHandlers } from './run-handlers';
import { scheduleHandlers } from './schedule-handlers';
import { teachingHandlers } from './teaching-handlers';

export interface OwnerOptions {
  folder: string;
  keychain: Keychain | null;
  settings: SettingsStore;
  mode: Status['mode'];
  practice: boolean;
  version: string;
  /** The owner's own, for runs that no client is behind: scheduled ones, and the queue after a restart. */
  environment: Environment;
  notices: string[];
  /** What schedules go by. */
  clock?: Clock;
  quit(): void;
}

/** Belay on one data folder, without any window or socket. */
export interface Owner {
  handlers: Handlers;
  store: Store;
  settings: SettingsStore;
  scheduleNews: ScheduleNews;
  /** A run is queued or active, or a profile is open or being encrypted. */
  busy(): boolean;
  /** As `busy`, without background maintenance. */
  hasRunsOrBrowsers(): boolean;
  close(): Promise<void>;
}

/** Throws `conflict` if another process owns the folder. */
export async function openOwner(options: OwnerOptions): Promise<Owner> {
  const { settings, mode, clock = SYSTEM_CLOCK } = options;
  await using opening = new AsyncDisposableStack();
  const store = opening.adopt(openStore(options.folder), (opened) => opened.close());
  if (options.keychain) await store.vault.unlockBy(options.keychain);
  const core = assembleCore(store, settings, mode === 'console');
  const { runner, services } = core;
  registerEnvironmentSecrets(options.environment);
  const listHostNames = (): string[] => services.pool.hosts.list().map(({ name }) => name);
  opening.use(openLog(store.folder, createLogRedactorFactory(store.vault, listHostNames)));
  const closing = opening.adopt(new AbortController(), (controller) => controller.abort());
  const signInRecovery = opening.use(new SignInRecovery(services.fleet));
  opening.defer(() => services.pool.close());
  opening.defer(() => runner.close());

  const own: Client = { caller: 'schedule', environment: options.environment, attended: false, closed: closing.signal };
  runner.takeOverLog(mode === 'on_demand' ? null : own);
  const schedules = new Schedules(store, services.fleet, core.tasks, core.launcher, () => clock.now());
  const scheduler = new Scheduler({ ...core, store, schedules }, clock, own);
  opening.defer(() => scheduler.stop());
  if (mode !== 'on_demand') scheduler.start();
  const hasRunsOrBrowsers = (): boolean => runner.busy || services.pool.list().length > 0;
  const busy = (): boolean => hasRunsOrBrowsers() || signInRecovery.isBusy;
  const isOpen = (profileId: string): boolean => services.pool.leaseOf(profileId) !== undefined;
  const handlers = {
    ...appHandlers(core, options, busy),
    ...profileHandlers(services.fleet, { store, settings, isOpen, busy: hasRunsOrBrowsers }),
    ...runHandlers(core),
    ...historyHandlers(core, closing.signal),
    ...hostHandlers(core),
    ...liveHandlers(core),
    ...routineHandlers(core, closing.signal),
    ...scheduleHandlers(schedules, mode !== 'on_demand'),
    ...teachingHandlers(core),
  };
  const held = opening.move();
  let closed: Promise<void> | undefined;
  return {
    handlers,
    store,
    settings,
    scheduleNews: scheduler.news,
    busy,
    hasRunsOrBrowsers,
    close: () => (closed ??= held.disposeAsync()),
  };
}
