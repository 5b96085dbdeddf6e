import type { Command } from 'commander';
import { ALL_ROWS } from '../options';
import type { Session } from '../session';
import { launchFrom, runAndReport, withLaunchOptions, type LaunchOptions } from '../starting-runs';
import { table, timeOf } from '../terminal';

export function addTaskCommands(program: Command, session: Session): void {
  const task = program.command('task').description('saved tasks, which the console, schedules and MCP can start');

  task
    .command('save <task-file>')
    .description('save a task, replacing one of the same name')
    .option('--name <name>', "instead of the file's")
    .action(async (file: string, options: { name?: string }) => {
      const contract = { ...(await import('../files')).readTaskFile(file), ...options };
      const saved = await session.call('tasks.save', { name: contract.name, contract });
      session.print({ task: saved }, `Saved the task "${saved.name}".`);
    });

  task
    .command('list')
    .description('list the saved tasks')
    .action(async () => {
      const tasks = await session.call('tasks.list', {});
      const rows = tasks.map(({ id, name, contract }) => [
        id,
        name,
        contract.routine ? 'routine' : 'agent',
        contract.task_goal,
      ]);
      session.print(
        { tasks },
        table(['TASK', 'NAME', 'RUN BY', 'GOAL'], rows, 'No tasks yet. Add one with "belay task save FILE".'),
      );
    });

  withLaunchOptions(task.command('run <name>'))
    .description('run a saved task, by name or id')
    .action((id: string, options: LaunchOptions) =>
      runAndReport(
        session,
        async (api) => (await api.call('tasks.start', { id, ...(await launchFrom(api, options)) })).run_ids,
      ),
    );

  const batch = program.command('batch').description('the runs of one task on many accounts');

  batch
    .command('list')
    .description('list batches, newest first')
    .action(async () => {
      const { rows: batches } = await session.call('batches.list', { limit: ALL_ROWS });
      const rows = batches.map(({ id, created_at, task_name, counts }) => [
        id,
        timeOf(created_at),
        task_name,
        Object.entries(counts)
          .map(([status, runs]) => `${runs} ${status}`)
          .join(', '),
      ]);
      session.print({ batches }, table(['BATCH', 'STARTED', 'TASK', 'RUNS'], rows, 'No batches yet.'));
    });

  batch
    .command('show <id>')
    .description("show a batch's results table")
    .action(async (id: string) => {
      const [shown, { batchNotes, resultsText }] = await Promise.all([
        session.call('batches.get', { id }),
        import('../run-text'),
      ]);
      session.print(shown, () => resultsText(shown.rows) + batchNotes(shown));
    });

  batch
    .command('rerun <id>')
    .description("resume a batch's stopped runs, and start its failed and cancelled ones afresh")
    .action((id: string) => runAndReport(session, async (api) => (await api.call('batches.rerun', { id })).run_ids));
}
