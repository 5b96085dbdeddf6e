import { BelayError } from '#shared/errors';
import { API_KEY_SETTINGS, Settings, Vendor } from '#shared/settings';
import { nearest, validate } from '#shared/validate';
import { vendorEnvironment } from '../agent/planning';
import type { Core } from './core';
import type { Handlers } from './dispatcher';
import { diagnose } from './doctor';
import type { OwnerOptions } from './owner';
import { createVaultHandlers } from './vault-handlers';

const IDLE_POLL = 200;

export function appHandlers({ services, review, runner }: Core, options: OwnerOptions, busy: () => boolean): Handlers {
  const { store, fleet, settings } = services;
  const { vault, log, changes } = store;

  function setKey(name: string, value: unknown): void {
    if (value === null) return vault.delete(name);
    if (typeof value !== 'string' || !/^[\x21-\x7e]+$/.test(value.trim()))
      throw new BelayError('bad_input', `${name} must be the key alone, with no spaces.`);
    vault.set(name, value.trim());
  }

  function setSetting(key: string, value: unknown): void {
    const names = [...Settings.keyof().options, ...API_KEY_SETTINGS];
    if (!names.some((name) => name === key))
      throw new BelayError('bad_input', `There is no setting "${key}". The nearest is "${nearest(key, names)}".`);
    settings.write(validate(Settings, { ...settings.read(), [key]: value ?? undefined }));
  }

  return {
    'app.status': (_, { client }) => ({
      version: options.version,
      pid: process.pid,
      data_dir: store.folder,
      mode: options.mode,
      practice: options.practice,
      vault: vault.state,
      vault_key: vault.protection,
      has_passphrase: vault.hasPassphrase,
      recovery_key: vault.recoveryKeyState,
      keys: Vendor.options.filter(
        (vendor) => vault.has(`${vendor}.api_key`) || vendorEnvironment(vendor, client.environment).key,
      ),
      profiles: fleet.profiles.count(),
      runs: {
        queued: log.count('queued'),
        active: log.count('running', 'awaiting_approval', 'paused'),
        needs_review: log.count('needs_review'),
      },
      questions: review.questionCount(),
      notices: [...options.notices, ...runner.unlogged.notices, ...fleet.directories.listNotices()],
    }),
    'app.doctor': ({ only }, { client, signal }) => diagnose(services, only, client.environment, signal),
    'app.quit': ({ if_idle_on_demand }) => {
      if (if_idle_on_demand && options.mode !== 'on_demand')
        throw new BelayError('conflict', 'Belay is already running on this data folder. `belay quit` ends it.');
      // The reply goes out before the first look.
      const timer = setInterval(
        () => {
          if (if_idle_on_demand && busy()) return;
          clearInterval(timer);
          options.quit();
        },
        if_idle_on_demand ? IDLE_POLL : 0,
      );
    },
    ...createVaultHandlers(store, options.practice),
    'settings.get': () => settings.read(),
    'settings.set': ({ key, value }) => {
      if (API_KEY_SETTINGS.some((name) => name === key)) setKey(key, value);
      else setSetting(key, value);
      changes.touch('app');
      return settings.read();
    },
    changes: (_, { signal }, emit) => changes.listen(emit, signal),
  };
}
