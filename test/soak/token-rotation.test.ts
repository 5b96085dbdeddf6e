import { expect, test } from 'vitest';
import { runRotationSoak } from '../support/rotation-soak';

const killCount = Number(process.env.SOAK_ROUNDS ?? 200);
const seed = Number(process.env.SOAK_SEED ?? 1);

test(`${killCount} kills while tokens rotate, seed ${seed}`, async () => {
  const result = await runRotationSoak({ killCount, seed, onKill: (state) => console.log(JSON.stringify(state)) });
  console.log(result);
  expect(result.losses).toEqual([]);
});
