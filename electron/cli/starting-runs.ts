import { resolve } from 'node:path';
import type { Command } from 'commander';
import type { Api } from '#shared/api/client';
import type { Encoding } from '#shared/api/imports';
import type { InputOf } from '#shared/api/index';
import { collect, collectPair, createEncodingOption, number } from './options';
import type { Session } from './session';
import { warn } from './terminal';

export interface LaunchOptions {
  profile?: string[];
  account?: string[];
  tag?: string[];
  input?: Record<string, string>;
  inputs?: string;
  encoding?: Encoding;
  maxCost?: number;
}

export const withLaunchOptions = (command: Command): Command =>
  command
    .option('--profile <id>', "run on this profile's account; repeatable", collect)
    .option('--account <label>', 'run on this account; repeatable', collect)
    .option('--tag <tag>', 'run on the accounts of all profiles with this tag; repeatable', collect)
    .option('--input <name=value>', 'fill {{name}} in the task; repeatable', collectPair)
    .option('--inputs <file>', 'a table of inputs, with an "account" or "id" column')
    .addOption(createEncodingOption('the encoding of the --inputs file'))
    .option('--max-cost <usd>', 'the most that all the runs together may cost', number);

export async function launchFrom(api: Api, options: LaunchOptions): Promise<Omit<InputOf<'tasks.start'>, 'id'>> {
  const table =
    options.inputs &&
    (await api.call('tables.read', { source: { path: resolve(options.inputs), encoding: options.encoding } }));
  if (table && table.left_out.length > 0)
    warn(`Left out, since inputs reach the model and these may be secret: ${table.left_out.join(', ')}.`);
  return {
    selection: { profile_ids: options.profile, account_labels: options.account, tags: options.tag },
    inputs: options.input,
    input_rows: table ? table.rows : undefined,
    max_cost_usd: options.maxCost,
  };
}

/** The body of every command that starts runs: `start` returns their ids. */
export async function runAndReport(session: Session, start: (api: Api) => Promise<string[]>): Promise<void> {
  const [api, { follow, printResults }] = await Promise.all([session.api({ asksQuestions: true }), import('./follow')]);
  await printResults(session, api, await follow(api, () => start(api)));
}
