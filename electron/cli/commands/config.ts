import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Command } from 'commander';
import type { InputOf } from '#shared/api/index';
import { BelayError } from '#shared/errors';
import type { Session } from '../session';
import { isAttended, table } from '../terminal';

const PATH_SETTINGS = ['browser.path', 'tls.certificates'];

/** Typed text is taken as the kind of value that the setting holds. The owner says what is wrong with it. */
function valueOf(key: string, typed: string, current: unknown): InputOf<'settings.set'>['value'] {
  if (typed === 'null') return null;
  if (PATH_SETTINGS.includes(key) && existsSync(typed)) return resolve(typed);
  if (current == null || typeof current === 'string') return typed;
  try {
    return JSON.parse(typed) as InputOf<'settings.set'>['value'];
  } catch {
    return typed;
  }
}

export async function readValue(key: string): Promise<string> {
  if (isAttended()) return (await import('../prompt')).ask(`${key}: `, { secret: true });
  const piped = (await (await import('node:stream/consumers')).text(process.stdin)).trim();
  if (!piped) throw new BelayError('bad_input', `Give a value for ${key}, as an argument or on standard input.`);
  return piped;
}

export function addConfigCommands(program: Command, session: Session): void {
  const config = program.command('config').description('settings and model keys');

  config
    .command('set <key> [value]')
    .description('change a setting; leave the value out to type or pipe a key unseen')
    .action(async (key: string, typed: string | undefined) => {
      const text = typed ?? (await readValue(key));
      const current: Record<string, unknown> = await session.call('settings.get', {});
      const settings = await session.call('settings.set', { key, value: valueOf(key, text, current[key]) });
      session.print({ settings }, `Set ${key}.`);
    });

  config
    .command('unset <key>')
    .description('restore a default, or remove a key')
    .action(async (key: string) => {
      session.print({ settings: await session.call('settings.set', { key, value: null }) }, `Unset ${key}.`);
    });

  config
    .command('list')
    .description('show all settings')
    .action(async () => {
      const settings = await session.call('settings.get', {});
      const rows = Object.entries(settings).map(([key, value]) => [key, JSON.stringify(value)]);
      session.print({ settings }, table([], rows));
    });
}
