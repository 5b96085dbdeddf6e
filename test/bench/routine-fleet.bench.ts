import { expect, test } from 'vitest';
import { payOnceAndRepeat } from '../support/routines';
import { report } from './report';

const ACCOUNTS = 200;

test('one model run, then a routine on two hundred accounts', async () => {
  const { rows, truth, modelCalls, seconds } = await payOnceAndRepeat(ACCOUNTS);
  const correct = Object.keys(truth).filter((label) => JSON.stringify(rows[label]) === JSON.stringify(truth[label]));
  report({ measure: 'Correct rows of a routine', belay: correct.length, unit: 'rows', target: `${ACCOUNTS}` });
  report({ measure: 'Model calls for those rows', belay: modelCalls, unit: 'calls', target: '0' });
  report({ measure: 'Time for those rows', belay: seconds, unit: 's' });
  expect(rows).toEqual(truth);
  expect(modelCalls).toBe(0);
});
