import { existsSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import { setImmediate as breathe } from 'node:timers/promises';
import type { Client } from '#shared/client';
import type { Contract } from '#shared/contract';
import { BelayError } from '#shared/errors';
import { remoteRefusal } from '#shared/hosts';
import { permits } from '#shared/permissions';
import type { Selection } from '#shared/profile';
import type { Run } from '#shared/run';
import type { AgentServices } from '../agent/services';
import { findBrowser } from '../browser/discover';
import { newId } from '../store/ids';
import { refusePastedSecret, withoutSecrets } from './pasted-secrets';
import type { Runner } from './runner';
import { createInputLookup } from './input-rows';
import { assign, targetsOf, type Assignment } from './targets';
import { spelledAsIn } from './templates';

/** Large batches are checked and stored in pieces, so that the console stays responsive. */
const PIECE = 50;

export interface LaunchRequest {
  contract: Contract;
  taskId?: string;
  selection: Selection;
  inputs: Record<string, string>;
  input_rows: Record<string, string>[];
  max_cost_usd?: number;
  headed?: boolean;
  /** Set when a schedule starts the batch. */
  firing?: { scheduleId: string; dueTime: number };
}

export interface Started {
  batch_id: string;
  run_ids: string[];
}

function checkFiles(contract: Contract): void {
  const { save_to, upload_paths } = contract;
  const relative = [...(save_to ? [save_to] : []), ...upload_paths].find((path) => !isAbsolute(path));
  if (relative) throw new BelayError('bad_input', `"${relative}" must be a full path.`);
  const absent = upload_paths.find((path) => !existsSync(path));
  if (absent) throw new BelayError('bad_input', `upload_paths: there is no file ${absent}.`);
  if (permits(contract, 'download_file') && !save_to)
    throw new BelayError('bad_input', 'download_file needs save_to, the folder that downloads go to.');
}

/** Creates batches and their runs. Nothing is stored unless every run of a batch is valid. */
export class Launcher {
  constructor(
    private readonly services: AgentServices,
    private readonly runner: Runner,
  ) {}

  /** What each run would be created with. Throws if one of them is not valid. */
  async assign(request: LaunchRequest): Promise<Assignment[]> {
    const { fleet } = this.services;
    const { contract } = request;
    const refusal = remoteRefusal(contract, request.headed ?? false);
    if (refusal) throw new BelayError('bad_input', refusal);
    if (contract.host) this.services.pool.hosts.row(contract.host);
    const getInputRow = createInputLookup(fleet, contract, spelledAsIn(contract, request.input_rows));
    const secretsOf = this.#secretsReader();
    const assignments: Assignment[] = [];
    for (const target of targetsOf(fleet, contract, request.selection)) {
      const assignment = assign(fleet, contract, target, { ...request.inputs, ...getInputRow(target) });
      checkFiles(assignment.contract);
      refusePastedSecret(secretsOf(assignment), assignment);
      if (assignments.push(assignment) % PIECE === 0) await breathe();
    }
    return assignments;
  }

  async launch(request: LaunchRequest, client: Client): Promise<Started> {
    const { store } = this.services;
    const { contract } = request;
    const assignments = await this.assign(request);
    const id = newId('batch');
    const goal = assignments[0] ? withoutSecrets(this.#secretsReader()(assignments[0]), contract.task_goal) : '';
    const name = contract.name ?? (goal.length > 60 ? `${goal.slice(0, 59)}…` : goal);
    const sql = `INSERT INTO batches (id, task_id, task_name, contract, max_cost_usd, created_at, schedule_id, due_at)
      VALUES (?, ?, ?, ?, ?, ?, ?, ?)`;
    store.database.run(
      sql,
      id,
      request.taskId ?? null,
      name,
      JSON.stringify({ ...contract, task_goal: goal }),
      request.max_cost_usd ?? null,
      Date.now(),
      request.firing?.scheduleId ?? null,
      request.firing?.dueTime ?? null,
    );
    return { batch_id: id, run_ids: await this.addRuns({ id, name }, assignments, request.headed ?? false, client) };
  }

  /** Reads each profile's secrets once, since a profile may hold thousands of a batch's accounts. */
  #secretsReader(): (assignment: Assignment) => string[] {
    const { fleet, store } = this.services;
    const known = new Map<string, string[]>();
    return ({ profile: { id } }) => {
      const secrets = known.get(id) ?? (store.vault.state === 'open' ? fleet.secretsOf(id) : []);
      known.set(id, secrets);
      return secrets;
    };
  }

  async addRuns(
    batch: { id: string; name: string },
    assignments: Assignment[],
    headed: boolean,
    client: Client,
  ): Promise<string[]> {
    const { store, settings, fleet } = this.services;
    const { environment, caller } = client;
    const chosenBrowser = environment.BELAY_BROWSER ?? settings.read()['browser.path'];
    const getProduct = (profileId: string): string | undefined => fleet.profiles.browserRecord(profileId)?.product;
    const builds = new Map<string | undefined, string | null>();
    for (const product of new Set(assignments.map(({ profile }) => getProduct(profile.id)))) {
      const found = await findBrowser(chosenBrowser, { product }).catch(() => null);
      builds.set(product, found && `${found.build.product} ${found.build.version}`);
    }
    const defaultModel = environment.GEMINI_MODEL ?? settings.read()['model.id'];
    const secretsOf = this.#secretsReader();
    const create = (assignment: Assignment): Run => {
      const { profile, account, site, contract, inputs } = assignment;
      const run_id = newId('run');
      const secrets = secretsOf(assignment);
      return store.log.append(
        run_id,
        { actor: 'operator', caller },
        {
          type: 'run_created',
          run_id,
          batch_id: batch.id,
          task_name: batch.name,
          contract: { ...contract, task_goal: withoutSecrets(secrets, contract.task_goal) },
          site,
          profile_id: profile.id,
          account_id: account?.id ?? null,
          account_label: account?.label ?? null,
          inputs: Object.fromEntries(
            Object.entries(inputs).filter(([, value]) => withoutSecrets(secrets, value) === value),
          ),
          model: contract.routine ? null : (contract.model ?? defaultModel),
          browser: contract.host ? null : (builds.get(getProduct(profile.id)) ?? null),
          headed,
        },
      );
    };
    const runs: Run[] = [];
    for (let from = 0; from < assignments.length; from += PIECE) {
      if (from > 0) await breathe();
      const created = store.database.transaction(() => assignments.slice(from, from + PIECE).map(create));
      for (const run of created) this.runner.enqueue(run, client);
      runs.push(...created);
    }
    return runs.map(({ id }) => id);
  }
}
