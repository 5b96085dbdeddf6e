import { resolve } from 'node:path';
import { Option, type Command } from 'commander';
import type { ExportCheck, Exported } from '#shared/api/history';
import { count } from '#shared/count';
import { BelayError, messageOf } from '#shared/errors';
import { number } from '../options';
import { EXIT, type Session } from '../session';
import { isAttended, table } from '../terminal';

interface FileOptions {
  out?: string;
  format: string;
}

interface AuditOptions extends FileOptions {
  profile?: string;
  from?: string;
  to?: string;
  on?: string;
}

function withFile(command: Command, formats: [string, ...string[]]): Command {
  return command
    .option('-o, --out <file>', `where to write; its ending (.${formats.join(', .')}) chooses the format`)
    .addOption(new Option('--format <format>', 'without --out').choices(formats).default(formats[0]).conflicts('out'));
}

const pathFor = (name: string, { out, format }: FileOptions): string =>
  resolve(out ?? `${name.replace(/[^\p{L}\p{N}_-]+/gu, '-')}.${format}`);

const contents = ({ runs, events, writes }: Exported | ExportCheck): string =>
  `${count(runs, 'run')}, ${count(events, 'event')} and ${count(writes, 'write')}`;

async function checkAlone(file: string): Promise<ExportCheck> {
  const [{ createHash }, { createReadStream }, { checkExport }] = await Promise.all([
    import('node:crypto'),
    import('node:fs'),
    import('#shared/history/check'),
  ]);
  const sha256 = (text: string): string => createHash('sha256').update(text).digest('hex');
  return checkExport(createReadStream(file, 'utf8'), sha256).catch((error: unknown) => {
    throw new BelayError('bad_input', `Cannot check ${file}. ${messageOf(error)}`);
  });
}

function addExportCommands(program: Command, session: Session): void {
  const group = (name: string): Command => program.commands.find((one) => one.name() === name) ?? program.command(name);
  const printExported = (exported: Exported): void => {
    const { path, hash, lost_screenshots } = exported;
    const gaps = lost_screenshots > 0 ? `\nLeft out ${count(lost_screenshots, 'damaged or missing screenshot')}.` : '';
    session.print(exported, `Wrote ${contents(exported)} to ${path}.${gaps}\nChain hash: ${hash}`);
  };

  withFile(group('runs').command('export <id>'), ['html', 'jsonl'])
    .description('write a run to one file that can be checked')
    .action(async (id: string, options: FileOptions) =>
      printExported(await session.call('runs.export', { id, path: pathFor(id, options) })),
    );

  withFile(group('batch').command('export <id>'), ['csv', 'tsv', 'xlsx'])
    .description("write a batch's results table, with a row for every account")
    .action(async (id: string, options: FileOptions) => {
      const written = await session.call('batches.export', { id, path: pathFor(id, options) });
      session.print(written, `Wrote ${count(written.rows, 'row')} to ${written.path}.`);
    });

  const audit = program.command('audit').description("export an account's audit, or check an exported file");

  withFile(audit.command('export <account>', { isDefault: true }), ['html', 'jsonl'])
    .description('write who changed what on an account, with its runs; "export" may be left out')
    .option('--from <day>', 'the first day, like 2027-01-14, in local time')
    .option('--to <day>', 'the last day, which is included')
    .addOption(new Option('--on <day>', 'only this day').conflicts(['from', 'to']))
    .option('--profile <id>', 'where several accounts have this label')
    .action(async (account: string, { profile, on, from = on, to = on, ...options }: AuditOptions) => {
      const path = pathFor(['audit', account, ...new Set([from, to])].filter(Boolean).join('-'), options);
      printExported(await session.call('audit.export', { account, profile_id: profile, from, to, path }));
    });

  audit
    .command('check <file>')
    .description('find the first altered, dropped or reordered event of an exported file')
    .option('--hash <hash>', 'also compare with the chain hash that the sender gave you')
    .option('--stored', 'also compare with the hashes stored in this data folder')
    .action(async (file: string, { hash, stored }: { hash?: string; stored?: boolean }) => {
      const check = stored ? await session.call('audit.check', { path: resolve(file) }) : await checkAlone(file);
      if (hash !== undefined && hash.trim().toLowerCase() !== check.hash) {
        const message = `The file's chain hash is ${check.hash}, not the one given.`;
        check.fault ??= { kind: 'unknown', chain: 'export', seq: null, line: null, message };
      }
      const compared = stored || hash ? 'It matches.' : 'Use --hash or --stored to rule out a file that was made anew.';
      if (check.fault) session.status = EXIT.failure;
      session.print(
        { intact: !check.fault, ...check },
        check.fault
          ? `Not intact. ${check.fault.message}`
          : `Intact: ${contents(check)}.\nChain hash: ${check.hash}\n${compared}`,
      );
    });
}

export function addHistoryCommands(program: Command, session: Session): void {
  addExportCommands(program, session);
  const history = program.command('history').description('trends, retention and purging');

  history
    .command('trends')
    .description('completion, interventions, stops, steps, time and cost per task')
    .option('--days <number>', 'how far back (default: 30)', number)
    .option('--task <name>', 'this task, by day')
    .action(async ({ days, task }: { days?: number; task?: string }) => {
      const trends = await session.call('history.trends', { days, task_name: task });
      const rows = (task ? trends.days : trends.tasks)
        .filter(({ runs }) => runs > 0)
        .map((row) => [
          'day' in row ? row.day : row.task_name,
          row.runs,
          `${Math.floor((100 * row.succeeded) / row.runs)}%`,
          row.interventions,
          row.stops,
          (row.steps / row.runs).toFixed(1),
          (row.milliseconds / row.runs / 1000).toFixed(1),
          row.cost_usd.toFixed(4),
        ]);
      const headings = ['RUNS', 'COMPLETED', 'INTERVENTIONS', 'STOPS', 'STEPS/RUN', 'SECONDS/RUN', 'USD'];
      session.print(trends, table([task ? 'DAY' : 'TASK', ...headings], rows, 'No runs in this period.'));
    });

  history
    .command('trim')
    .description('apply the retention settings now')
    .action(async () => {
      const trimmed = await session.call('history.trim', {});
      const { runs, attachments, deferred_runs } = trimmed;
      const deferred =
        deferred_runs > 0
          ? ` Kept ${count(deferred_runs, 'older run')} until the system clock has been consistent for 7 days.`
          : '';
      session.print(trimmed, `Removed ${count(runs, 'run')} and ${count(attachments, 'attachment')}.${deferred}`);
    });

  history
    .command('purge <account>')
    .description("erase an account's runs, screenshots, search entries and ledger, for good")
    .option('--profile <id>', 'where several accounts have this label')
    .option('--dry-run', 'only count them')
    .option('--yes', 'do not ask')
    .action(async (account: string, options: { profile?: string; dryRun?: boolean; yes?: boolean }) => {
      const request = { account, profile_id: options.profile };
      const found = await session.call('history.purge', { ...request, dry_run: true });
      const what = `${count(found.runs, 'run')}, ${count(found.attachments, 'attachment')} and ${count(found.writes, 'write')} of ${account}`;
      if (options.dryRun) return session.print(found, `This would erase ${what}.`);
      if (!options.yes) {
        if (!isAttended()) throw new BelayError('bad_input', `This erases ${what} for good. Add --yes to go ahead.`);
        const answer = await (await import('../prompt')).ask(`Erase ${what} for good? [y/N] `);
        if (!/^y(es)?$/i.test(answer.trim())) throw new BelayError('cancelled', 'Nothing was erased.');
      }
      session.print(await session.call('history.purge', request), `Erased ${what}.`);
    });
}
