/** @module-tag long */
import { expect, test } from 'vitest';
import { CLEAN, soak } from '../support/soak';

test.runIf(process.platform === 'linux')(
  'each kind of fault, once, leaves three writes sent once each',
  { timeout: 300_000 },
  async () => {
    const { counts } = await soak({ rounds: 5, seed: 7 });
    expect(counts).toMatchObject({ ...CLEAN, struck: 5 });
  },
);
