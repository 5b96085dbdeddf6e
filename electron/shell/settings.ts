import { existsSync, readFileSync, renameSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import type Store from 'electron-store';
import { BelayError } from '#shared/errors';
import { Settings, type SettingsStore } from '#shared/settings';
import { validate } from '#shared/validate';
import { getChangedSettings } from '../profiles/backup/settings';

const COPIES = ['settings', 'settings-backup'] as const;

/** A file that cannot be understood is moved aside, never overwritten. */
function readCopy(file: string): { settings?: Settings; damage?: string } {
  if (!existsSync(file)) return {};
  const text = readFileSync(file, 'utf8');
  try {
    return { settings: validate(Settings, JSON.parse(text)) };
  } catch (error) {
    const kept = `${file}.damaged-${Date.now()}`;
    renameSync(file, kept);
    const cause = error instanceof BelayError ? `is not valid (${error.message})` : 'is damaged';
    return { damage: `The settings file ${cause}. It is kept as ${kept}.` };
  }
}

function writeCopies(folder: string, values: Record<string, unknown>): void {
  // Most starts change no setting, and this library is slow to load.
  const { default: File } = createRequire(import.meta.url)('electron-store') as { default: typeof Store };
  for (const name of COPIES)
    new File({ cwd: folder, name, accessPropertiesByDotNotation: false, configFileMode: 0o600 }).store = values;
}

export function openSettings(folder: string): { settings: SettingsStore; notices: string[] } {
  const [main, backup] = COPIES.map((name) => readCopy(join(folder, `${name}.json`)));
  let current = main?.settings ?? backup?.settings ?? Settings.parse({});
  const settings: SettingsStore = {
    read: () => current,
    write(next) {
      writeCopies(folder, getChangedSettings(next));
      current = next;
    },
  };
  if (main?.damage || backup?.damage) settings.write(current);
  const remedy = backup?.settings ? 'Its backup was restored.' : 'There was no usable backup, so the defaults apply.';
  return { settings, notices: main?.damage ? [`${main.damage} ${remedy}`] : [] };
}
