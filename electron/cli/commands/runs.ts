import type { Command } from 'commander';
import { count } from '#shared/count';
import type { RunStatus } from '#shared/run';
import { collect, number } from '../options';
import type { Session } from '../session';
import { launchFrom, runAndReport, withLaunchOptions, type LaunchOptions } from '../starting-runs';
import { table, timeOf } from '../terminal';

interface ListOptions {
  status?: RunStatus[];
  profile?: string;
  account?: string;
  batch?: string;
  search?: string;
  limit?: number;
}

export function addRunCommands(program: Command, session: Session): void {
  withLaunchOptions(program.command('run <task-file>'))
    .description('run a task until every run has ended or needs a person')
    .option('--headed', 'show the browser in a real window')
    .action(async (file: string, { headed, ...options }: LaunchOptions & { headed?: boolean }) => {
      const contract = (await import('../files')).readTaskFile(file);
      await runAndReport(session, async (api) => {
        const started = await api.call('runs.start', { contract, headed, ...(await launchFrom(api, options)) });
        return started.run_ids;
      });
    });

  program
    .command('resume <ids...>')
    .description('verify again and go on with stopped runs')
    .action((ids: string[]) => runAndReport(session, (api) => api.call('runs.resume', { ids }).then(() => ids)));

  program
    .command('cancel <ids...>')
    .description('stop runs for good')
    .action(async (ids: string[]) => {
      await session.call('runs.cancel', { ids });
      session.print({ cancelled: ids }, `Cancelled ${count(ids.length, 'run')}.`);
    });

  const runs = program.command('runs').description('the history');

  runs
    .command('list')
    .description('list runs, newest first')
    .option('--status <status>', 'only these; repeatable', collect)
    .option('--profile <id>', 'only on this profile')
    .option('--account <label>', 'only on this account')
    .option('--batch <id>', 'only of this batch')
    .option('--search <words>', 'only those that match')
    .option('--limit <number>', 'how many (default: 200)', number)
    .action(async ({ status, profile, account, batch, search, limit }: ListOptions) => {
      const filter = { statuses: status, profile_id: profile, account_label: account, batch_id: batch, search };
      const { total, more: uncounted, rows } = await session.call('runs.list', { ...filter, limit });
      const lines = rows.map((run) => [
        run.id,
        timeOf(run.created_at),
        run.task_name,
        run.account_label ?? run.profile_id,
        run.status,
        run.reason,
      ]);
      const more =
        total > rows.length
          ? `\nThe newest ${rows.length} of ${total}${uncounted ? '+' : ''}. --limit shows more.`
          : '';
      const text = table(['RUN', 'STARTED', 'TASK', 'ACCOUNT', 'STATUS', 'REASON'], lines, 'No runs found.');
      session.print({ total, more: uncounted, runs: rows }, text + more);
    });

  runs
    .command('show <id>')
    .description('show a run with its checks and events')
    .action(async (id: string) => {
      const [run, { runText }] = await Promise.all([session.call('runs.get', { id }), import('../run-text')]);
      session.print(run, () => runText(run));
    });
}
