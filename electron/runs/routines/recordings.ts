import { setTimeout as delay } from 'node:timers/promises';
import type { RecordingState } from '#shared/api/routines';
import type { Task } from '#shared/api/runs';
import { BelayError } from '#shared/errors';
import { Operator, type Services } from '../../sessions/operator';
import { operatorOf } from '../../sessions/visits';
import type { Tasks } from '../tasks';
import { Recording } from './recording';

const DIALOG_POLL_MS = 100;

/** Begins and ends recordings. Each belongs to the operator who has the profile, and goes when they do. */
export class Recordings {
  constructor(
    private readonly services: Services,
    private readonly tasks: Tasks,
  ) {}

  find(profileId: string): Recording | undefined {
    const holder = this.services.pool.leaseOf(profileId)?.holder;
    return holder instanceof Operator && holder.witness instanceof Recording ? holder.witness : undefined;
  }

  get(profileId: string): Recording {
    const recording = this.find(profileId);
    if (!recording) throw new BelayError('conflict', `Nothing is being recorded in ${profileId}.`);
    return recording;
  }

  /** It begins where a replay will. */
  async start(profileId: string, purpose: RecordingState['purpose'], signal: AbortSignal): Promise<void> {
    const { operator, session } = operatorOf(this.services, profileId);
    const { account, site } = operator;
    const { browser } = session;
    if (operator.witness) throw new BelayError('conflict', `${profileId} is being recorded already.`);
    if (session.plan.headed)
      throw new BelayError('conflict', 'Input in a real window is not recorded. Open the profile in the live view.');
    if (purpose === 'sign_in' && !site)
      throw new BelayError(
        'bad_input',
        `${profileId} was opened without an account, so there is no site to sign in to.`,
      );
    await browser.settle(signal);
    const url = account?.entry_url ?? site?.home ?? (await browser.observe([], signal)).facts.url;
    if (!url.startsWith('http')) throw new BelayError('bad_input', 'First open the page that the routine starts on.');
    await browser.perform({ kind: 'navigate', url }, null, signal);
    await browser.settle(signal);
    // The open page may ask whether to leave it. The operator's answer is no step of the routine.
    while (browser.dialog) await delay(DIALOG_POLL_MS, null, { signal });
    await browser.settle(signal);
    operator.witness = new Recording(this.services, operator, session, purpose, account ? undefined : url);
    this.services.store.changes.touch('recording');
  }

  /** Recording a saved routine again replaces its steps and outputs, and keeps the rest of its contract. */
  async saveRoutine(profileId: string, name: string): Promise<Task> {
    const recorded = await this.get(profileId).task();
    const earlier = this.tasks.list().find((task) => task.name === name)?.contract;
    if (earlier && !earlier.routine)
      throw new BelayError('conflict', `Another task is already called "${name}". Give the routine a name of its own.`);
    const contract = earlier && {
      ...earlier,
      start_url: recorded.start_url,
      output: recorded.output,
      upload_paths: recorded.upload_paths,
      save_to: earlier.save_to ?? recorded.save_to,
      allowed_domains: [...new Set([...earlier.allowed_domains, ...recorded.allowed_domains])],
      allowed_actions: [...new Set([...earlier.allowed_actions, ...recorded.allowed_actions])],
      routine: recorded.routine && { ...recorded.routine, model_cost_usd: earlier.routine?.model_cost_usd },
    };
    const task = this.tasks.save(name, contract ?? recorded, undefined, 'Recorded');
    this.discard(profileId);
    return task;
  }

  async saveSignIn(profileId: string): Promise<void> {
    const recording = this.get(profileId);
    const steps = await recording.signInSteps();
    const { site } = recording.operator;
    if (!site || recording.purpose !== 'sign_in')
      throw new BelayError('conflict', 'This recording is not of a sign-in.');
    this.services.fleet.sites.save({ ...site, auth: { ...site.auth, steps } });
    this.discard(profileId);
  }

  discard(profileId: string): void {
    const recording = this.find(profileId);
    if (recording) recording.operator.witness = undefined;
    this.services.store.changes.touch('recording');
  }
}
