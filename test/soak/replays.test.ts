import { expect, test } from 'vitest';
import { runGeneratedReplays } from '../support/replay-generator';

const SITE_COUNT = Number(process.env.SOAK_SITES ?? 25);
const MIN_HEALTHY_SUCCESS_SHARE = 0.98;

test(
  'generated replays give no wrong value or write, and healthy ones succeed',
  { timeout: 3 * 3_600_000 },
  async () => {
    const seed = Number(process.env.SOAK_SEED ?? 1);
    const report = await runGeneratedReplays({
      seed,
      siteCount: SITE_COUNT,
      replaysPerSite: 40,
      maxDelayMs: 20_000,
      workerCount: 8,
    });
    console.log(JSON.stringify({ seed, ...report }, null, 1));
    expect(report.wrong).toEqual([]);
    expect(1 - report.needlessStops.length / report.healthyCount).toBeGreaterThanOrEqual(MIN_HEALTHY_SUCCESS_SHARE);
  },
);
