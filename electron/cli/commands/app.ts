import type { Command } from 'commander';
import type { Status } from '#shared/api/app';
import { connect } from '../connection';
import { EXIT, helloFrom, type Session } from '../session';
import { table, warn } from '../terminal';
import { describeRecoveryKey } from './vault';

function statusText(status: Status): string {
  const { runs } = status;
  return table(
    [],
    [
      ['Belay', `${status.version}, ${status.mode}, process ${status.pid}`],
      ['Data', status.data_dir],
      ['Vault', `${status.vault}, by ${status.vault_key}`],
      ['Recovery key', describeRecoveryKey(status)],
      ['Keys', status.keys.join(', ') || 'none'],
      ['Profiles', status.profiles],
      ['Runs', `${runs.active} active, ${runs.queued} queued, ${runs.needs_review} in review`],
      ['Questions', status.questions],
      ...status.notices.map((notice) => ['Notice', notice]),
    ],
  );
}

export function addAppCommands(program: Command, session: Session): void {
  const practise = async (): Promise<void> => (await import('../practice-run')).runPractice(session);

  program
    .command('console')
    .description('open the console; the default')
    .action(async () => {
      const { hasDisplay, runInForeground } = await import('../launch');
      if (!hasDisplay()) {
        warn('There is no display to open the console on, so here is the practice task in the terminal.');
        return practise();
      }
      session.status = await runInForeground(await session.findApp(), 'console', session.folder);
    });

  program.command('practice').description('run the practice task; needs no key and no network').action(practise);

  program
    .command('serve')
    .description('run without a window until told to quit, so that schedules fire')
    .action(async () => {
      const { runInForeground } = await import('../launch');
      session.status = await runInForeground(await session.findApp(), 'serve', session.folder);
    });

  program
    .command('status')
    .description('say whether Belay is running, and what it is doing')
    .action(async () => {
      const owner = await connect(session.folder, helloFrom('cli'));
      if (!owner)
        return session.print(
          { running: false, data_dir: session.folder },
          `Belay is not running on ${session.folder}.`,
        );
      const status = await owner.api.call('app.status', {}).finally(() => owner.close());
      session.print({ running: true, ...status }, statusText(status));
    });

  program
    .command('quit')
    .description('end the running Belay, and return once it has exited')
    .action(async () => {
      const owner = await connect(session.folder, helloFrom('cli'));
      if (owner) await (await import('../launch')).stopOwner(owner);
      session.print({ was_running: owner !== undefined }, owner ? 'Belay has exited.' : 'Belay was not running.');
    });

  program
    .command('doctor')
    .description('check the browser, the model key, the vault, the proxy echo, the application log and the runtime')
    .action(async () => {
      const checks = await session.call('app.doctor', {});
      const ok = checks.every((check) => check.ok);
      const rows = checks.map((check) => [
        check.log?.recent_error_count ? 'warning' : check.ok ? 'ok' : 'FAILED',
        check.name,
        check.detail,
      ]);
      session.print({ ok, checks }, table([], rows));
      if (!ok) session.status = EXIT.failure;
    });

  program
    .command('mcp')
    .description('serve MCP on standard input and output')
    .action(async () => (await import('../mcp')).serveMcp(session));
}
