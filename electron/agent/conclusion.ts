import { setTimeout as delay } from 'node:timers/promises';
import type { EventOf } from '#shared/events';
import type { Output, OutputEvidence } from '#shared/output';
import { permits } from '#shared/permissions';
import type { PageView } from '../browser/profile-browser';
import type { Turn } from '../planners/planner';
import { checkProxy } from '../sessions/connection-checks';
import type { DataReadiness } from '../sessions/data-readiness';
import { halt } from '../sessions/halt';
import { confirmOutput, successProblem } from '../trust/result';
import type { ValueLocator } from './results/value-locator';
import type { StepPlayer } from './step-player';
import type { RunContext } from './run-context';
import type { SessionVerifier } from './session-verifier';
import type { Files } from './files';
import { textOf, type Observer } from './observer';
import type { RunGate } from './run-gate';
import type { WriteEffects } from './write-effects';

/** A server push may bring the final state after the page has settled. */
const SUCCESS_TIMEOUT_MS = 3000;
const SUCCESS_POLL_MS = 250;

export type Finish = Extract<Turn, { kind: 'finish' }>;
export type Outcome = Pick<EventOf<'run_ended'>, 'status' | 'detail'>;

interface ResultComponents {
  context: RunContext;
  observer: Observer;
  verifier: SessionVerifier;
  gate: RunGate;
  files: Files;
  player: StepPlayer;
  readiness: DataReadiness;
  locator: ValueLocator;
  effects: WriteEffects;
}

async function unmet({ context, files }: ResultComponents, view: PageView): Promise<string | null> {
  const { contract } = context.scope;
  const selectorFound = typeof view.texts[contract.success?.selector ?? ''] === 'string';
  return successProblem(contract, {
    url: view.facts.url,
    text: textOf(view),
    selectorFound,
    files: contract.success?.file ? await files.heads() : [],
  });
}

async function finalView(components: ResultComponents): Promise<{ view: PageView; problem: string | null }> {
  const { context, observer } = components;
  const deadline = Date.now() + SUCCESS_TIMEOUT_MS;
  for (;;) {
    const view = await observer.look();
    observer.requireLoaded(view);
    const problem = await unmet(components, view);
    if (!problem || Date.now() > deadline) return { view, problem };
    observer.check(view);
    await delay(SUCCESS_POLL_MS, null, { signal: context.signal });
  }
}

interface Result {
  output: Output;
  evidence: OutputEvidence;
  problems: string[];
}

const describeMissing = (names: string[]): string[] =>
  names.length > 0 ? [`Not found on any page that the run saw: ${names.join(', ')}.`] : [];

function getRoutineResult({ context, player, files }: ResultComponents, output: Output): Result {
  const { contract } = context.scope;
  const problems = describeMissing(Object.keys(contract.output ?? {}).filter((name) => !(name in output)));
  // A routine of 0.1.0 does not say which step downloads, but only one that does was recorded with this permission.
  const isUnrecorded = context.routine?.steps.every(({ expect }) => !expect);
  if (isUnrecorded && permits(contract, 'download_file') && contract.save_to && files.saved.length === 0)
    problems.push('The routine downloaded no file.');
  return { output, evidence: player.outputs.evidence, problems };
}

/** A model's value counts only if a page that had its data showed it, and under no label that contradicts its name. */
async function confirmModelResult(
  { context, observer, files, locator, readiness }: ResultComponents,
  data: Output,
): Promise<Result> {
  const { scope, session, signal } = context;
  const pages = [...observer.seen.values()];
  const lastPage = pages.at(-1);
  let confirmed = confirmOutput(scope.contract.output, data, pages, files.saved);
  if (confirmed.missing.length > 0 && lastPage && !session.browser.dialog) {
    const text = await session.browser.values.readGeneratedText(signal);
    confirmed = confirmOutput(scope.contract.output, data, [{ ...lastPage, text }, ...pages], files.saved);
  }
  const { output, anchors, problems } = await locator.locate(confirmed.output, confirmed.evidence);
  const long_polls = readiness.longPolls.size > 0 ? [...readiness.longPolls] : undefined;
  if (anchors.length > 0) context.journal.record({ type: 'values_anchored', anchors, long_polls });
  return { output, evidence: confirmed.evidence, problems: [...describeMissing(confirmed.missing), ...problems] };
}

/** The planner's word is not enough: a run succeeds only on Belay's own last look. */
export async function verifyResult(components: ResultComponents, finish: Finish): Promise<Outcome> {
  const { context, observer, verifier, gate, files } = components;
  const { journal, scope, session, signal } = context;
  const { contract } = scope;
  const { summary } = finish;
  await Promise.all([gate.drained(), files.moving]);
  if (finish.outcome === 'need_help') throw halt('needs_help', summary);
  const { rejectionStop } = components.effects;
  if (rejectionStop) throw rejectionStop;
  if (finish.outcome === 'impossible') return { status: 'failed', detail: summary };

  const { player, readiness } = components;
  const readsValues = context.actor === 'agent' && contract.output !== undefined;
  if (readsValues) await player.requireData({ scope: 'all' });
  else await readiness.waitForData({ scope: 'input' }, signal);
  if (context.actor === 'routine' && session.browser.dialog)
    throw halt('routine_drift', `The last step left a dialog open: "${session.browser.dialog.message}"`);
  observer.dataProblem = null;
  const [proxy, { view, problem }] = await Promise.all([
    checkProxy(session, contract.proxy_region, signal),
    finalView(components),
  ]);
  context.enforceChecks(proxy, 'final');
  await verifier.confirm(view, view.facts.url, 'final');
  await gate.drained();
  signal.throwIfAborted();
  context.deferredFailure.throwIfReported();
  components.effects.assertLastWriteApplied();

  await player.endObservation();
  const { output, evidence, problems } =
    context.actor === 'routine'
      ? getRoutineResult(components, finish.data)
      : await confirmModelResult(components, finish.data);
  journal.record({ type: 'result_reported', summary, output, evidence }, context.actor);
  signal.throwIfAborted();
  if (problem) throw halt('result_unconfirmed', problem);
  if (!finish.declared && (!contract.success || contract.output)) {
    throw halt(
      'result_unconfirmed',
      `The model stopped without saying that it was done${summary ? `: "${summary}"` : '.'}`,
    );
  }
  if (problems.length > 0) throw halt('result_unconfirmed', problems.join(' '));
  return { status: 'succeeded', detail: summary };
}
