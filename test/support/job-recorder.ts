import { expect, onTestFinished } from 'vitest';
import { runUntilNetworkIdle, spyOnBrowsers } from '../real/harness/driven-page';
import { locatePoint, resolveStep, sendAsOperatorInput } from '../real/harness/steps';
import { done, outcomeOf, WRITING } from './workspace';

export const RECORDING_METHODS = ['model', 'demonstration'] as const;
const PROFILE = { profile_id: 'p1' };
const NO_MODEL = { max_cost_usd: 0 };

/** A scripted model takes the job's steps and reports each read's `value`. */
async function recordByModel(w, getPage, { steps = [], reads = [], contract = {} }) {
  w.steps = async ({ index }) =>
    index < steps.length
      ? resolveStep(getPage(), steps[index])
      : done(reads.length > 0 ? Object.fromEntries(reads.map(({ name, value }) => [name, value])) : undefined);
  const output = reads.length > 0 ? Object.fromEntries(reads.map(({ name, as }) => [name, as])) : undefined;
  const run = await w.run({ ...contract, output });
  expect(outcomeOf(run)).toBe('succeeded');
  return w.api.call('routines.from_run', { id: run.id });
}

/** An operator takes the job's steps in the live view, and points at each read's `selector`. */
async function recordByDemonstration(w, getPage, { steps = [], reads = [], contract = {} }) {
  await w.api.call('live.open', PROFILE);
  await w.api.call('recording.start', PROFILE);
  for (const step of steps) {
    const call = await resolveStep(getPage(), step);
    await runUntilNetworkIdle(getPage(), () => sendAsOperatorInput(w.api, 'p1', call));
  }
  for (const { name, as, selector, ...options } of reads) {
    const [x, y] = await locatePoint(getPage(), selector);
    await w.api.call('recording.point', { ...PROFILE, point: { x, y }, as, name, method: options.method });
  }
  const task = await w.api.call('recording.save_routine', { ...PROFILE, name: `Job ${crypto.randomUUID()}` });
  await w.api.call('live.close', PROFILE);
  return { ...task.contract, ...(contract.save_to && { save_to: contract.save_to }) };
}

/** Records `job` on the profile `p1`, and returns a contract that no model may repair. */
export async function recordJob(w, method, job) {
  const browsers = spyOnBrowsers();
  onTestFinished(browsers.close);
  const record = method === 'model' ? recordByModel : recordByDemonstration;
  const contract = await record(w, browsers.getPage, job).finally(browsers.close);
  return { ...contract, limits: { ...contract.limits, ...NO_MODEL } };
}

/** Returns the output of a replay that succeeds, and otherwise why it stopped. */
export async function replayJob(w, contract, profileId = 'p1', inputs = {}) {
  const run = await w.run(contract, { selection: { profile_ids: [profileId] }, inputs });
  return run.status === 'succeeded' ? run.output : outcomeOf(run);
}

export const WRITING_JOB = { contract: WRITING };
export const sendJson = (response, body, status = 200) =>
  void response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
