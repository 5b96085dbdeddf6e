import { existsSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { Settings } from '#shared/settings';

const PATH_SETTINGS = ['browser.path', 'tls.certificates'];
/** 100 years. */
const UNLIMITED_RETENTION_DAYS = 36_500;

export interface RestoredSettings {
  settings: Settings;
  notices: string[];
}

/** Omits the defaults, so that those of a newer Belay apply. */
export function getChangedSettings(settings: Settings): Record<string, unknown> {
  const defaults: Record<string, unknown> = Settings.parse({});
  return Object.fromEntries(
    Object.entries(settings).filter(([key, value]) => !isDeepStrictEqual(value, defaults[key])),
  );
}

/**
 * Applies the settings of a backup. A setting changed on this machine wins, unless it would retain less than the
 * backup's. A path that does not exist here, or a value that this version does not accept, is skipped with a notice.
 */
export function mergeSettings(local: Settings, backedUp: Record<string, unknown>): RestoredSettings {
  const localChanges = getChangedSettings(local);
  const accepted: Record<string, unknown> = {};
  const notices: string[] = [];
  for (const [key, value] of Object.entries(backedUp)) {
    if (!Settings.safeParse({ [key]: value }).success)
      notices.push(`The setting ${key} was not restored: this Belay does not accept it.`);
    else if (!PATH_SETTINGS.includes(key) || existsSync(String(value))) accepted[key] = value;
    else if (!(key in localChanges))
      notices.push(`The setting ${key} was not restored: ${String(value)} does not exist on this machine.`);
  }
  const original = Settings.parse(accepted);
  const settings = Settings.parse({ ...accepted, ...localChanges });
  for (const key of ['retention.days', 'retention.gigabytes'] as const)
    settings[key] = Math.max(settings[key], original[key]);
  const runDays = [settings['retention.run_days'], original['retention.run_days']];
  settings['retention.run_days'] = runDays.includes(0) ? 0 : Math.max(...runDays);
  return { settings, notices };
}

/** For a backup of format 1, whose retention is unknown: widens retention so that nothing restored is removed. */
export function retainRestoredHistory(local: Settings, attachmentBytes: number): RestoredSettings {
  const settings = { ...local, 'retention.run_days': 0 };
  if (attachmentBytes > 0) {
    settings['retention.days'] = Math.max(local['retention.days'], UNLIMITED_RETENTION_DAYS);
    settings['retention.gigabytes'] += Math.ceil(attachmentBytes / 2 ** 30);
  }
  const changes = (['retention.days', 'retention.gigabytes', 'retention.run_days'] as const)
    .filter((key) => settings[key] !== local[key])
    .map((key) => `${key} is now ${settings[key]}`);
  const detail = changes.length > 0 ? ` To keep all restored history, ${changes.join(' and ')}.` : '';
  return { settings, notices: [`This backup is from an older Belay and holds no settings.${detail}`] };
}
