import { Command, CommanderError } from 'commander';
import { BelayError, messageOf, type ErrorCode } from '#shared/errors';
import { version } from '../../package.json';
import { addAppCommands } from './commands/app';
import { addBackupCommands } from './commands/backup';
import { addConfigCommands } from './commands/config';
import { addHistoryCommands } from './commands/history';
import { addHostCommands } from './commands/hosts';
import { addImportCommands } from './commands/import';
import { addProfileCommands } from './commands/profiles';
import { addReviewCommands } from './commands/review';
import { addRoutineCommands } from './commands/routines';
import { addRunCommands } from './commands/runs';
import { addScheduleCommands } from './commands/schedules';
import { addSiteCommands } from './commands/sites';
import { addTaskCommands } from './commands/tasks';
import { addVaultCommands } from './commands/vault';
import type { App } from './launch';
import { EXIT, Session } from './session';
import { warn } from './terminal';

// Every command loads these, so each imports anything heavy, schemas included, only inside its action.
const GROUPS = [
  addAppCommands,
  addConfigCommands,
  addSiteCommands,
  addImportCommands,
  addProfileCommands,
  addRunCommands,
  addReviewCommands,
  addTaskCommands,
  addRoutineCommands,
  addScheduleCommands,
  addHistoryCommands,
  addHostCommands,
  addVaultCommands,
  addBackupCommands,
];

const EXIT_FOR: Partial<Record<ErrorCode, number>> = {
  bad_input: EXIT.badInput,
  not_found: EXIT.badInput,
  vault_locked: EXIT.personNeeded,
};

export function createProgram(session: Session): Command {
  const program = new Command('belay')
    .description('Verified, supervised browser work across many accounts. With no command, opens the console.')
    .version(version)
    .option('--json', 'print one JSON value on standard output')
    .configureHelp({ showGlobalOptions: true })
    .exitOverride();
  for (const addGroup of GROUPS) addGroup(program, session);
  return program;
}

function report(error: unknown, session: Session): number {
  if (error instanceof CommanderError && error.exitCode === 0) return EXIT.ok;
  const isUsage = error instanceof CommanderError;
  const code = isUsage ? 'bad_input' : error instanceof BelayError ? error.code : 'failed';
  // Commander has printed its own.
  if (!isUsage) warn(messageOf(error));
  session.print({ error: { code, message: messageOf(error) } }, '');
  return EXIT_FOR[code] ?? EXIT.failure;
}

/** Runs one command line and returns its exit status. `findApp` is called only if Belay itself has to be started. */
export async function runCli(args: string[], findApp: () => Promise<App>): Promise<number> {
  const session = new Session(findApp);
  session.json = args.includes('--json');
  // A reader that leaves early, such as `head`, is no failure.
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') throw error;
  });
  try {
    await createProgram(session).parseAsync(args.every((arg) => arg === '--json') ? ['console'] : args, {
      from: 'user',
    });
    return session.status;
  } catch (error) {
    return report(error, session);
  } finally {
    session.close();
  }
}
