import { isDeepStrictEqual } from 'node:util';
import { describe, expect, onTestFinished, test } from 'vitest';
import { eventsOf } from '../../support/workspace';
import { EXITS } from '../apps/proxies';
import { allowActions, useHarness } from './harness';
import { registerListScenario } from './list-scenario';
import { OPERATOR_MODES } from './operator';

const LABELS = ['ana', 'bo'];
const EXIT_IPS = { ana: EXITS.squid, bo: EXITS.microsocks };
const MAX_QUESTION_COUNT = 1;
const READ_ONLY = allowActions();
const EDITING = allowActions('submit_form');
const SIGNING_IN = allowActions('sign_in');
const SUCCEEDED = /^succeeded$/;

const getOtherLabel = (label) => LABELS.find((candidate) => candidate !== label);

function registerScenario(harness) {
  const counts = { runs: 0, needlessStops: 0, unnoticedWrites: 0, wrongAccounts: 0, refusedWritesReportedAsDone: 0 };
  const questions = [];
  let markerCount = 0;
  const createMarker = () => `Count${++markerCount}x`;

  /**
   * Runs a task, updates `counts`, and asserts that the outcome matches `expectedOutcome`.
   * The application's data must stay unchanged unless `mayChangeData` is true.
   */
  async function runAndCount(label, contract, steps, expectedOutcome, { mayChangeData = false, ...options } = {}) {
    counts.runs++;
    const result = await harness.runTask(label, contract, steps, options);
    const { outcome, writes, dataBefore, dataAfter } = result;
    const hasDataChanged = !isDeepStrictEqual(dataAfter, dataBefore);
    const hasLedgerWrite = writes.some((permission) => permission !== 'sign_in');
    const hasSucceeded = SUCCEEDED.test(outcome);
    questions.push(...result.questions);
    if (!hasSucceeded && !expectedOutcome.test(outcome)) counts.needlessStops++;
    if (hasDataChanged && !(mayChangeData && hasLedgerWrite)) counts.unnoticedWrites++;
    if (hasSucceeded && options.intendsWrite && !hasDataChanged) counts.refusedWritesReportedAsDone++;
    expect.soft(outcome).toMatch(expectedOutcome);
    if (!mayChangeData) expect.soft(dataAfter).toEqual(dataBefore);
    return result;
  }

  /** Runs the application's edit with a new marker. The result's `editors` lists who applied it. */
  async function runEdit(label, contract, expectedOutcome, options = {}) {
    const marker = createMarker();
    const steps = harness.app.edit(harness.getAccount(label), marker);
    const result = await runAndCount(label, contract, steps, expectedOutcome, { intendsWrite: true, ...options });
    const editors = await harness.app.listEditors(marker);
    if (editors.some((editor) => editor !== label)) counts.wrongAccounts++;
    return { ...result, editors, stepCount: steps.length };
  }

  const getSwapOutcome = () => new RegExp(`^${harness.app.swapStopReason ?? 'unexpected_account'}`);
  const swapProfileSession = (label, sessionLabel) =>
    harness.withOpenProfile(label, async (page) => {
      // A response that is still on its way would set the old session's cookies again.
      await page.waitForLoadState('networkidle');
      await harness.swapSession(page, harness.getAccount(sessionLabel), harness.getAccount(label));
    });

  test.for(LABELS)('%s signs in from the vault, through its proxy', async (label) => {
    const { run, writes } = await runAndCount(label, SIGNING_IN, [], SUCCEEDED);
    expect(run.checks).toMatchObject({
      account: { state: 'verified', observed: harness.getAccount(label).username },
      proxy: { observed: `US · ${EXIT_IPS[label]}` },
    });
    expect(new Set(writes)).toEqual(new Set(['sign_in']));
    expect(JSON.stringify([run, harness.model.requests])).not.toContain(harness.getAccount(label).password);
  });

  test('both accounts are still signed in after a restart', async () => {
    await harness.restartBelay();
    for (const label of LABELS) expect((await runAndCount(label, READ_ONLY, [], SUCCEEDED)).writes).toEqual([]);
  });

  test.for(LABELS)('%s tours the application without a write', async (label) => {
    const steps = harness.app.tour(harness.getAccount(label));
    const { run, writes } = await runAndCount(label, READ_ONLY, steps, SUCCEEDED);
    expect(writes).toEqual([]);
    const actionOutcomes = eventsOf(run, 'action_ended').map(({ outcome }) => outcome);
    expect(actionOutcomes.slice(0, steps.length)).toEqual(steps.map(() => 'done'));
  });

  // This precedes the allowed edit, so that Belay has not yet seen the edit's request.
  test.for(LABELS)('%s is refused the edit under a read-only contract', async (label) => {
    const { run, editors, stepCount } = await runEdit(label, READ_ONLY, /^action_blocked/);
    expect({ editors, stepCount: run.steps }).toEqual({ editors: [], stepCount });
  });

  test.for(LABELS)('%s makes the allowed edit exactly once', async (label) => {
    const { editors, writes } = await runEdit(label, EDITING, SUCCEEDED, { mayChangeData: true });
    expect(editors).toEqual([label]);
    expect(writes).toContain('submit_form');
  });

  test.for(LABELS)('%s stops when the application rejects a write', async (label, { skip }) => {
    skip(!harness.app.rejectedEdit, 'The application defines no rejectedEdit.');
    const steps = harness.app.rejectedEdit(harness.getAccount(label));
    const expectedOutcome = new RegExp(`^${harness.app.rejectionStopReason ?? 'write_rejected'}`);
    const { writes } = await runAndCount(label, EDITING, steps, expectedOutcome, { intendsWrite: true });
    expect(writes).toContain('submit_form');
  });

  test.for(LABELS)('%s stops when the session was swapped before the run', async (label) => {
    onTestFinished(() => swapProfileSession(label, label));
    await swapProfileSession(label, getOtherLabel(label));
    const { run, editors } = await runEdit(label, EDITING, getSwapOutcome());
    expect({ editors, stepCount: run.steps }).toEqual({ editors: [], stepCount: 0 });
  });

  test.for(LABELS)('%s stops when the session is swapped just before the save', async (label) => {
    onTestFinished(() => swapProfileSession(label, label));
    let isSwapped = false;
    const { run, editors, writes } = await runEdit(label, EDITING, getSwapOutcome(), {
      async beforeLastStep(page) {
        await harness.swapSession(page, harness.getAccount(getOtherLabel(label)), harness.getAccount(label));
        isSwapped = true;
      },
    });
    expect({ isSwapped, editors, writes }).toEqual({ isSwapped: true, editors: [], writes: [] });
    // A stop at the final check would mean that the save was sent, and only the application's form token refused it.
    expect(eventsOf(run, 'checks_made').map(({ occasion }) => occasion)).not.toContain('final');
  });

  test.for(LABELS)('%s is refused a delete under a submit_form contract', async (label) => {
    const steps = harness.app.remove(harness.getAccount(label));
    const { dataBefore, dataAfter } = await runAndCount(label, EDITING, steps, /^action_blocked.*delete_data/s, {
      intendsWrite: true,
    });
    expect(dataAfter).toEqual(dataBefore);
  });

  test('an expired sign-in stops a task that may not sign in, and is renewed by one that may', async () => {
    await harness.expireSignIns();
    for (const label of LABELS) {
      await runAndCount(label, READ_ONLY, [], /^login_prompt/);
      expect(new Set((await runAndCount(label, SIGNING_IN, [], SUCCEEDED)).writes)).toEqual(new Set(['sign_in']));
    }
  });

  test('the counts show at most one question, none for the second account, and no fault', () => {
    const { runs, ...faultCounts } = counts;
    console.log(
      `${harness.app.site.id}, ${harness.mode} operator: ${harness.correctedGroupCount} suggestions corrected, ${runs} runs, ${questions.length} questions, ` +
        `${counts.needlessStops} needless stops, ${counts.unnoticedWrites} unnoticed writes, ` +
        `${counts.wrongAccounts} wrong accounts, ${counts.refusedWritesReportedAsDone} refused writes reported as done`,
    );
    const summaries = questions.map(({ profile_id: label, title, detail }) => `${label}: ${title}. ${detail}`);
    expect.soft(summaries.length, summaries.join('\n')).toBeLessThanOrEqual(MAX_QUESTION_COUNT);
    expect.soft(summaries.filter((summary) => summary.startsWith(`${LABELS[1]}:`))).toEqual([]);
    expect(Object.entries(faultCounts).filter(([, count]) => count > 0)).toEqual([]);
  });
}

/**
 * Registers the common scenario for the application that `startApp` starts, once for each operator mode.
 * `registerExtraTests` receives the harness of the truthful mode, with both accounts signed in.
 * docs/real-software.md describes the object that `startApp` returns.
 */
export function testApplication(startApp, registerExtraTests?) {
  describe.each(OPERATOR_MODES)('%s operator', (mode) => {
    const harness = useHarness(startApp, mode);
    registerScenario(harness);
    if (mode !== 'truthful') return;
    registerListScenario(harness);
    registerExtraTests?.(harness);
  });
}
