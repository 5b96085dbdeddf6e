import { writeFileSync } from 'node:fs';
import type { Command } from 'commander';
import type { Contract } from '#shared/contract';
import { count } from '#shared/count';
import { BelayError, messageOf } from '#shared/errors';
import { formatExpectation } from '#shared/format/expectation';
import type { OutputValue } from '#shared/output';
import type { Run } from '#shared/run';
import type { Routine } from '#shared/routine';
import { describeAction, describeChange, diffRoutines } from '#shared/routine-text';
import { number } from '../options';
import type { Session } from '../session';
import { runAndReport } from '../starting-runs';
import { note, oneLine, table, timeOf } from '../terminal';

const SIGNS = { same: ' ', added: '+', removed: '-', changed: '~' };

const stepsText = ({ steps }: Routine): string =>
  table(
    [],
    steps.map(({ action, expect }, index) => [`${index + 1}.`, describeAction(action), formatExpectation(expect)]),
    'It has no steps.',
  );

const differenceText = (before: Routine, after: Routine): string =>
  diffRoutines(before, after)
    .map((change) => {
      const { text, was } = describeChange(change);
      return `${SIGNS[change.kind]} ${oneLine(was ? `${text} (was: ${was})` : text)}`;
    })
    .join('\n');

async function writeTask(file: string, contract: Contract): Promise<void> {
  const { withoutDefaults } = await import('#shared/contract');
  try {
    writeFileSync(file, `${JSON.stringify(withoutDefaults(contract), null, 2)}\n`);
  } catch (error) {
    throw new BelayError('bad_input', `${file} cannot be written. ${messageOf(error)}`);
  }
}

async function tryRoutine(
  session: Session,
  runId: string,
  task: Contract,
  accountLabel: string,
): Promise<{ run: Run; text: string }> {
  const [api, { runTrial }] = await Promise.all([session.api(), import('#shared/model/routine-trial')]);
  const recorded = await api.call('runs.get', { id: runId });
  const inputs = recorded.events.find((event) => event.type === 'run_created')?.inputs ?? {};
  const run = await runTrial(api, task, accountLabel, inputs);
  if (run.status !== 'succeeded') return { run, text: oneLine(`The trial stopped on ${accountLabel}. ${run.detail}`) };
  const formatValue = (value: OutputValue | undefined): string =>
    Array.isArray(value) ? count(value.length, 'row') : String(value);
  const rows = Object.entries(run.output ?? {}).map(([name, value]) => [
    name,
    formatValue(recorded.output?.[name]),
    formatValue(value),
  ]);
  return { run, text: table(['OUTPUT', recorded.account_label ?? recorded.profile_id, accountLabel], rows) };
}

export function addRoutineCommands(program: Command, session: Session): void {
  const routine = program.command('routine').description('recorded steps, repeated without a model');

  routine
    .command('save <run-id> <file>')
    .description("write a task file with a succeeded run's steps, for any account")
    .option('--trial <account>', "also try its reads on this account, and show both accounts' values")
    .action(async (id: string, file: string, options: { trial?: string }) => {
      const task = await session.call('routines.from_run', { id });
      await writeTask(file, task);
      const trial = options.trial === undefined ? undefined : await tryRoutine(session, id, task, options.trial);
      const texts = [
        task.routine && stepsText(task.routine),
        trial?.text,
        `Saved. Run it with "belay run ${file} --tag TAG".${trial || !task.output ? '' : ' To try it on a second account first, add --trial ACCOUNT.'}`,
      ];
      session.print({ file, task, trial: trial?.run }, texts.filter(Boolean).join('\n\n'));
    });

  routine
    .command('adopt <run-id>')
    .description('confirm a succeeded run of a saved routine, whose steps then expect what they caused in it')
    .action(async (id: string) => {
      const task = await session.call('routines.adopt', { id });
      const { routine: adopted } = task.contract;
      session.print({ task }, `${adopted && stepsText(adopted)}\n\n"${task.name}" is at version ${adopted?.version}.`);
    });

  routine
    .command('show <task> [version]')
    .description("list the steps of a saved task's routine")
    .action(async (id: string, version?: string) => {
      const wanted = version && number(version);
      const versions = await session.call('routines.versions', { id });
      const shown = versions.find((one) => !wanted || one.routine.version === wanted);
      if (!shown) throw new BelayError('not_found', `"${id}" has no version ${version}.`);
      session.print(shown, `Version ${shown.routine.version}\n${stepsText(shown.routine)}`);
    });

  routine
    .command('versions <task>')
    .description("list a routine's versions, newest first")
    .action(async (id: string) => {
      const versions = await session.call('routines.versions', { id });
      const rows = versions.map((one) => [
        one.routine.version,
        timeOf(one.created_at),
        one.routine.steps.length,
        one.note,
      ]);
      session.print({ versions }, table(['VERSION', 'SAVED', 'STEPS', 'FROM'], rows));
    });

  routine
    .command('restore <task> <version>')
    .description('bring an older version back, as a new one')
    .action(async (id: string, version: string) => {
      const task = await session.call('routines.restore', { id, version: number(version) });
      session.print({ task }, `"${task.name}" is at version ${task.contract.routine?.version}.`);
    });

  routine
    .command('repairs')
    .description('show the repairs that a model has proposed for drifted routines')
    .action(async () => {
      const repairs = await session.call('routines.repairs', {});
      const texts = repairs.map(({ run_id, task_name, drift, before, after, waiting_run_ids }) =>
        [
          oneLine(`${run_id}  ${task_name}, with ${count(waiting_run_ids.length, 'run')} waiting`),
          oneLine(drift),
          differenceText(before, after),
        ].join('\n'),
      );
      session.print({ repairs }, texts.join('\n\n') || 'No repair is proposed.');
    });

  routine
    .command('accept <id>')
    .description('accept the repair from this run or batch, and resume the runs that wait for it')
    .option('--save <file>', 'also write the repaired task to a file')
    .action((id: string, { save }: { save?: string }) =>
      runAndReport(session, async (api) => {
        const { contract, run_ids } = await api.call('routines.accept', { id });
        note(`The routine is at version ${contract.routine?.version}.`);
        // The runs have been resumed, and would be interrupted if the command ended here.
        if (save) await writeTask(save, contract).catch((error: unknown) => note(messageOf(error)));
        return run_ids;
      }),
    );

  routine
    .command('reject <id>')
    .description('discard the repair from this run or batch; the runs that wait stay in review')
    .action(async (id: string) => {
      await session.call('routines.reject', { id });
      session.print({ rejected: id }, 'Rejected. Edit the routine or record it again, then resume the runs.');
    });
}
