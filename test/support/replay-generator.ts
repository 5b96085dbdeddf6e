import { isDeepStrictEqual } from 'node:util';
import * as fc from 'fast-check';
import { recordJob, RECORDING_METHODS, replayJob, WRITING_JOB } from './job-recorder';
import { buildListJob, buildListPage, buildOrders, lowercaseKeys, MARKUPS, PAGINGS, serveOrders } from './list-layouts';
import { buildReportJob, buildReportPage, FIGURE_LAYOUTS, serveReport, WAITING_SIGNS } from './report-page';
import { buildCampaignRoutes, CAMPAIGN_STEPS, TOGGLES } from './settings-page';
import { workspace } from './workspace';

const LOCALES = ['en-US', 'en-GB', 'de-DE', 'fr-FR', 'ja-JP', 'pt-BR', 'de-CH', 'en-IN'];
/** On an English page, these locales write whole thousands in a way that has two readings. */
const DECIMAL_COMMA_LOCALES = ['de-DE', 'pt-BR'];

const pickKey = (record) => fc.constantFrom(...Object.keys(record));
const siteArbitrary = fc.record({
  method: fc.constantFrom(...RECORDING_METHODS),
  markup: pickKey(MARKUPS),
  paging: pickKey({ ...PAGINGS, 'virtual grid': null }),
  layout: pickKey(FIGURE_LAYOUTS),
  sign: pickKey(WAITING_SIGNS),
  countUpMs: fc.constantFrom(0, 0, 2000),
  toggle: pickKey(TOGGLES),
});
const buildStateArbitrary = (maxDelayMs) =>
  fc.record({
    delayMs: fc.oneof(fc.constant(0), fc.integer({ min: 0, max: maxDelayMs })),
    fault: fc.constantFrom('none', 'none', 'none', 'none', 'none', 'none', 'transient', 'permanent'),
    revenue: fc.integer({ min: -5_000_000, max: 500_000_000 }).map((cents) => cents / 100),
    isWhole: fc.boolean(),
    rowCount: fc.integer({ min: 0, max: 65 }),
    delayPage: fc.integer({ min: 1, max: 3 }),
    isOn: fc.boolean(),
    budget: fc.constantFrom('', '50', '100', '7.5'),
  });

/** Each kind of site: its routes, the job that is recorded, and whether a result agrees with the server's state. */
const KINDS = [
  (site, getState) => ({
    name: `figure: ${site.layout}, ${site.sign}, count-up ${site.countUpMs}`,
    routes: { '/': buildReportPage(site), '/report': serveReport(getState) },
    job: buildReportJob(120),
    isRight: (output, state) => output.revenue === state.revenue,
    isAmbiguous: ({ revenue }, locale) => DECIMAL_COMMA_LOCALES.includes(locale) && /^-?\d{4,6}$/.test(String(revenue)),
  }),
  (site, getState) => ({
    name: `list: ${site.markup}, ${site.paging}`,
    routes: { '/': buildListPage(site.markup, site.paging), '/orders': serveOrders(getState) },
    job: buildListJob(site.paging, buildOrders(25)),
    isRight: (output, state) => isDeepStrictEqual(lowercaseKeys(output.orders), state.orders),
  }),
  (site, getState) => ({
    name: `form: ${site.toggle}`,
    routes: buildCampaignRoutes(getState, site.toggle),
    job: { ...WRITING_JOB, steps: CAMPAIGN_STEPS },
    isRight: (_, state) => !state.isOn && state.budget === '50',
    isRightWrite: ({ body }) => /^(alerts=&)?budget=50$/.test(body),
  }),
];

function buildState({ fault, revenue, isWhole, rowCount, ...rest }, seed) {
  return {
    ...rest,
    revenue: isWhole ? Math.round(revenue) : revenue,
    orders: buildOrders(rowCount, seed),
    failureCount: { none: 0, transient: 1, permanent: Infinity }[fault],
    failingPage: fault === 'permanent' ? rest.delayPage : undefined,
    dropsWrites: fault === 'permanent',
  };
}

/**
 * Records a routine on each of `siteCount` generated sites, and replays it `replaysPerSite` times on other data,
 * delays, faults and locales. Each result is judged by the server's own state.
 */
export async function runGeneratedReplays({ seed, siteCount, replaysPerSite, maxDelayMs, workerCount }) {
  const states = new Map();
  const w = await workspace({ settings: { concurrency: workerCount } });
  const workers = LOCALES.slice(0, workerCount).map((locale) => ({ locale, account: `user-${locale}` }));
  for (const { locale, account } of workers) await w.addProfile(locale, account, { profile: { locale } });
  const report = { replayCount: 0, healthyCount: 0, ambiguousCount: 0, wrong: [], needlessStops: [] };

  for (const [siteIndex, site] of (
    await fc.sample(siteArbitrary, { seed, numRuns: siteCount, unbiased: true })
  ).entries()) {
    const kind = KINDS[siteIndex % KINDS.length](site, (account) => states.get(account));
    states.set('ana', { revenue: 120, orders: buildOrders(25), isOn: true, budget: '' });
    w.shop.routes = kind.routes;
    const contract = await recordJob(w, site.method, kind.job);
    const samples = await fc.sample(buildStateArbitrary(maxDelayMs), {
      seed: seed + siteIndex,
      numRuns: replaysPerSite,
      unbiased: true,
    });
    async function replay({ locale, account }, sample) {
      const state = buildState(sample, report.replayCount++);
      states.set(account, state);
      const earlierWrites = new Set(w.shop.writes);
      const result = await replayJob(w, contract, locale);
      const writes = w.shop.writes.filter((write) => write.account === account && !earlierWrites.has(write));
      const description = `${kind.name} by ${site.method}, ${locale}, ${JSON.stringify(sample)}: ${JSON.stringify(result).slice(0, 300)}`;
      const hasSucceeded = typeof result !== 'string';
      const hasWrongWrite = writes.length > 1 || writes.some((write) => !kind.isRightWrite?.(write));
      if (hasWrongWrite || (hasSucceeded && !kind.isRight(result, state))) report.wrong.push(description);
      if (kind.isAmbiguous?.(state, locale)) report.ambiguousCount++;
      else if (sample.fault === 'none') {
        report.healthyCount++;
        if (!hasSucceeded) report.needlessStops.push(description);
      }
    }
    await Promise.all(
      workers.map(async (worker) => {
        for (let sample = samples.pop(); sample; sample = samples.pop()) await replay(worker, sample);
      }),
    );
  }
  return report;
}
