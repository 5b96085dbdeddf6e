import type { Command } from 'commander';
import type { Schedule } from '#shared/api/schedules';
import { zonedTime } from '#shared/zoned-time';
import type { Session } from '../session';
import { launchFrom, withLaunchOptions, type LaunchOptions } from '../starting-runs';
import { oneLine, table } from '../terminal';

const FIRINGS_SHOWN = 5;

function scheduleText({ id, task_name, when, timezone, enabled, next, firings }: Schedule): string {
  const past = firings.slice(0, FIRINGS_SHOWN).toReversed();
  const rows = [
    ...past.map(({ due_at, outcome, summary }) => [due_at, outcome.replace('_', ' '), summary || 'Running.'] as const),
    ...next.map((at) => [at, 'to come'] as const),
  ];
  const times = table(
    [],
    rows.map(([at, ...rest]) => ['', zonedTime(at, timezone), ...rest]),
    '',
  );
  const title = `${id}  ${task_name ?? 'A deleted task'}: ${when} (${timezone})${enabled ? '' : ', off'}`;
  return `${oneLine(title)}\n${times}`.trimEnd();
}

function firingText(firing: boolean): string {
  const rule = 'Schedules fire while the console or "belay serve" runs';
  return firing ? `${rule}, as now.` : `${rule}. Neither is running now.`;
}

export function addScheduleCommands(program: Command, session: Session): void {
  const schedule = program.command('schedule').description('run saved tasks at set times');

  async function report(changed: Schedule): Promise<void> {
    const { firing } = await session.call('schedules.list', {});
    session.print({ schedule: changed, firing }, `${scheduleText(changed)}\n\n${firingText(firing)}`);
  }

  withLaunchOptions(schedule.command('add <task> <when>'))
    .description('schedule a saved task, like "weekdays at 8:30" or "30 8 * * 1-5"')
    .option('--timezone <zone>', "like Europe/Berlin (default: this machine's)")
    .action(async (task: string, when: string, options: LaunchOptions & { timezone?: string }) => {
      const { timezone = new Intl.DateTimeFormat().resolvedOptions().timeZone } = options;
      const launch = await launchFrom(await session.api(), options);
      await report(await session.call('schedules.add', { task, when, timezone, ...launch }));
    });

  schedule
    .command('list')
    .description('list the schedules, with their last and next times')
    .action(async () => {
      const { firing, rows } = await session.call('schedules.list', {});
      const text =
        rows.map(scheduleText).join('\n\n') || 'No schedules yet. Add one with "belay schedule add TASK WHEN".';
      session.print({ firing, schedules: rows }, `${text}\n\n${firingText(firing)}`);
    });

  schedule
    .command('move <id> <when>')
    .description('give a schedule another time')
    .option('--timezone <zone>', 'like Europe/Berlin (default: the one it has)')
    .action(async (id: string, when: string, { timezone }: { timezone?: string }) =>
      report(await session.call('schedules.move', { id, when, timezone })),
    );

  for (const state of ['on', 'off']) {
    schedule
      .command(`${state} <id>`)
      .description(`turn a schedule ${state}`)
      .action(async (id: string) => report(await session.call('schedules.switch', { id, enabled: state === 'on' })));
  }

  schedule
    .command('remove <id>')
    .description('remove a schedule; its batches stay')
    .action(async (id: string) => {
      await session.call('schedules.remove', { id });
      session.print({ removed: id }, 'Removed.');
    });
}
