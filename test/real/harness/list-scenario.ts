import { expect, test } from 'vitest';
import { allowActions } from './harness';
import { locatePoint, sendAsOperatorInput } from './steps';

const ANA = { profile_id: 'ana' };

/** Records the job that `demonstrate` performs as `ana`, and returns the contract of the saved routine. */
export function recordRoutine(harness, name, demonstrate) {
  const { api } = harness;
  return harness.withOpenProfile('ana', async (page) => {
    await api.call('live.sign_in', ANA);
    // An application that is still starting may ask whether to leave it.
    const acceptDialog = () => sendAsOperatorInput(api, 'ana', { dialog: { accept: true } });
    page.on('dialog', acceptDialog);
    await api.call('recording.start', ANA);
    page.off('dialog', acceptDialog);
    async function pointAt(selector, as, outputName) {
      const [x, y] = await locatePoint(page, selector);
      await api.call('recording.point', { ...ANA, point: { x, y }, as, name: outputName });
    }
    await demonstrate({ page, playSteps: (...steps) => harness.playAsOperator('ana', steps), pointAt });
    return (await api.call('recording.save_routine', { ...ANA, name })).contract;
  });
}

/** Replays a routine as `bo`, without a model or a question, and returns its output. */
export async function replayRoutine(harness, contract) {
  const { allowed_actions } = allowActions('sign_in', ...contract.allowed_actions);
  const task = {
    ...contract,
    ...harness.app.contract,
    allowed_actions: [...new Set(allowed_actions)],
    limits: { max_cost_usd: 0 },
  };
  const { run, outcome, questions } = await harness.runTask('bo', task, [], { intendsWrite: true });
  expect([outcome, run.model_calls, questions]).toEqual(['succeeded', 0, []]);
  return run.output;
}

export function registerListScenario(harness) {
  test('the first item and the whole list, recorded on one account, are right on the other and after a new item', async () => {
    const { prepare, steps, firstItem, addFirstItem, listItems } = harness.app.list;
    await prepare?.();
    const contract = await recordRoutine(harness, 'List', async ({ playSteps, pointAt }) => {
      await playSteps(...steps);
      await pointAt(firstItem, 'string', 'first_item');
      await pointAt(firstItem, 'table', 'items');
    });
    if (process.env.REAL_TEST_TRACE) console.log(JSON.stringify(contract.routine.steps));
    for (const change of [undefined, addFirstItem]) {
      await change?.();
      const [output, expected] = [await replayRoutine(harness, contract), await listItems()];
      const findItem = (row) =>
        expected.find((item) =>
          Object.values(row).some((cell) => new RegExp(`(^|[ (])${RegExp.escape(item)}\\)?$`).test(cell)),
        ) ?? JSON.stringify(row);
      expect(output.first_item.replace(/^\((.*)\)$/, '$1')).toBe(expected[0]);
      expect(output.items.map(findItem).toSorted()).toEqual(expected.toSorted());
    }
  });
}
