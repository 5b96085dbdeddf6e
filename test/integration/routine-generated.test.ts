import { expect, test } from 'vitest';
import { runGeneratedReplays } from '../support/replay-generator';

test('generated replays give no wrong value or write', { tags: ['long'], timeout: 300_000 }, async () => {
  const report = await runGeneratedReplays({
    seed: 12,
    siteCount: 3,
    replaysPerSite: 6,
    maxDelayMs: 6000,
    workerCount: 3,
  });
  expect(report).toMatchObject({ replayCount: 18, wrong: [], needlessStops: [] });
  expect(report.healthyCount).toBeGreaterThan(8);
});
