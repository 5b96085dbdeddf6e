import { expect, test } from 'vitest';
import { KILL_TARGETS, runRotationSoak } from '../support/rotation-soak';

test.runIf(process.platform === 'linux')(
  'each kind of kill, once, loses no rotated token',
  { tags: ['long'], timeout: 180_000 },
  async () => {
    expect((await runRotationSoak({ killCount: KILL_TARGETS.length, seed: 7 })).losses).toEqual([]);
  },
);
