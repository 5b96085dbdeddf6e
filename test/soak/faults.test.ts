import { expect, test } from 'vitest';
import { CLEAN, soak } from '../support/soak';

const rounds = Number(process.env.SOAK_ROUNDS ?? 300);
const seed = Number(process.env.SOAK_SEED ?? 1);

test(`${rounds} faults in a three-write task, seed ${seed}`, async () => {
  const onRound = ({ number, fault, at, lag }, counts, run) =>
    console.log(`${number} ${fault} at ${at}+${lag} ms: ${run?.status} ${JSON.stringify(counts)}`);
  const { counts, stops } = await soak({ rounds, seed, onRound });
  console.table(counts);
  console.table(stops);
  expect(counts).toMatchObject({ ...CLEAN, rounds, struck: rounds });
});
