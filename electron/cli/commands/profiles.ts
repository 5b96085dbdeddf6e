import { resolve } from 'node:path';
import type { Command } from 'commander';
import type { Verification } from '#shared/api/live';
import { count } from '#shared/count';
import { BelayError } from '#shared/errors';
import { ALL_ROWS, collect } from '../options';
import { EXIT, type Session } from '../session';
import { note, table } from '../terminal';

const HEADINGS = ['PROFILE', 'ACCOUNT', 'SITE', 'PROXY', 'REGION', 'HEALTH', 'TAGS'];

export function addProfileCommands(program: Command, session: Session): void {
  const profile = program.command('profile').description('browser profiles and their accounts');

  function printVerifications(profiles: Verification[]): void {
    const rows = profiles.map((each) => [each.profile_id, each.account_label, each.reason ?? 'verified', each.detail]);
    session.print({ profiles }, table(['PROFILE', 'ACCOUNT', 'RESULT', 'DETAIL'], rows));
    if (profiles.some(({ reason }) => reason)) session.status = EXIT.personNeeded;
  }

  profile
    .command('list')
    .description('list profiles with their accounts')
    .option('--tag <tag>', 'only those with this tag')
    .option('--search <words>', 'only those that match every word')
    .action(async (filter: { tag?: string; search?: string }) => {
      if (session.json) {
        const { rows } = await session.call('profiles.list', { ...filter, limit: ALL_ROWS });
        return session.print({ profiles: rows }, '');
      }
      // Whole profiles, with every check, are many times the size of what the table shows.
      const cells = await session.call('profiles.cells', filter);
      session.print(null, table(HEADINGS, cells, 'No profiles found. Add some with "belay import FILE".'));
    });

  profile
    .command('verify [ids...]')
    .description('make the five checks on each account, without a model')
    .option('--tag <tag>', 'also the profiles with this tag; repeatable', collect)
    .action(async (profile_ids: string[], { tag }: { tag?: string[] }) => {
      if (profile_ids.length === 0 && !tag) throw new BelayError('bad_input', 'Name the profiles, or give --tag.');
      printVerifications(await session.call('profiles.verify', { selection: { profile_ids, tags: tag } }));
    });

  profile
    .command('open <id> [url]')
    .description('open a profile in a real window, behind its proxy')
    .action(async (profile_id: string, url: string | undefined) => {
      if (!(await import('../launch')).hasDisplay())
        throw new BelayError('failed', 'There is no display to open a window on.');
      await session.call('live.open', { profile_id, url, headed: true });
      session.print({ opened: profile_id }, `Opened ${profile_id}. No run can use it until you close its window.`);
    });

  profile
    .command('sign-in <id> [url]')
    .description('sign in by hand in a window with no debugger attached; writes made in it are not recorded')
    .option('--account <id>', 'the account to verify afterwards; by default the first')
    .action(async (profile_id: string, url: string | undefined, { account }: { account?: string }) => {
      if (!(await import('../launch')).hasDisplay())
        throw new BelayError('failed', 'There is no display to open a window on.');
      await session.call('sign_in_window.open', { profile_id, account_id: account, url });
      note(
        `Sign in, then close the window or run "belay profile close ${profile_id}". Writes made in it are not recorded.`,
      );
      printVerifications([await session.call('sign_in_window.wait', { profile_id })]);
    });

  profile
    .command('close <id>')
    .description('close a profile that you opened')
    .action(async (profile_id: string) => {
      await session.call('live.close', { profile_id });
      session.print({ closed: profile_id }, `Closed ${profile_id}.`);
    });

  profile
    .command('export <file>')
    .description('write all accounts, without secrets, as .csv, .tsv or .xlsx')
    .action(async (file: string) => {
      const path = resolve(file);
      const written = await session.call('profiles.export', { path });
      session.print({ path, ...written }, `Wrote ${count(written.count, 'row')} to ${path}.`);
    });

  profile
    .command('delete <ids...>')
    .description('delete profiles; "profile restore" undoes it for 7 days')
    .action(async (ids: string[]) => {
      const deleted = await session.call('profiles.delete', { ids });
      session.print(
        deleted,
        `Deleted ${count(deleted.count, 'profile')}. "belay profile restore" undoes this for 7 days.`,
      );
    });

  profile
    .command('deleted')
    .description('list the deleted profiles that can be restored')
    .action(async () => {
      const profiles = await session.call('profiles.deleted', {});
      const rows = profiles.map(({ id, key, account_labels, deleted_at }) => [
        id,
        key,
        new Date(deleted_at).toLocaleString(),
        account_labels.join(', '),
      ]);
      session.print(
        { profiles },
        table(['PROFILE', 'KEY', 'DELETED', 'ACCOUNTS'], rows, 'No profile was deleted recently.'),
      );
    });

  profile
    .command('restore <ids...>')
    .description('restore deleted profiles, by id or by a key from "profile deleted"')
    .option('--as <id>', 'restore one profile under this id')
    .action(async (ids: string[], { as }: { as?: string }) => {
      const restored = await session.call('profiles.undelete', { ids, as });
      session.print(restored, `Restored ${count(restored.count, 'profile')}.`);
    });
}
