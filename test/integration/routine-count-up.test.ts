/** @module-tag long */
import { expect, test } from 'vitest';
import { recordJob, replayJob } from '../support/job-recorder';
import { buildReportJob, serveReport } from '../support/report-page';
import { workspace } from '../support/workspace';

const LAYOUTS = {
  'its own element': '<dl><dt>Revenue</dt><dd class="figure">99000</dd></dl>',
  'a sentence': '<p>Revenue: <b class="figure">99000</b></p>',
  'a shadow root': `<dl><dt>Revenue</dt><dd><div id="host"><template shadowrootmode="open">
    <span class="figure">99000</span></template></div></dd></dl>`,
  'a table': `<table><tr><th>Region<th>Revenue<tr><td>North<td>7<tr><td>South<td class="figure">99000</table>`,
};
const LIGHT_STEPS = Array(100).fill(20);
const HEAVY_STEPS = Array(7).fill(900);

/** A figure that counts up in steps. After step `index`, the page blocks its main thread for `blockTimesMs[index]`. */
const buildPage = (layout, blockTimesMs) => `<main><button id="apply">Apply</button>${LAYOUTS[layout]}</main><script>
  const blockTimesMs = ${JSON.stringify(blockTimesMs)};
  apply.onclick = async () => {
    const { revenue } = await (await fetch('/report')).json();
    const figure = (window.host?.shadowRoot ?? document).querySelector('.figure');
    for (const [index, blockTimeMs] of blockTimesMs.entries()) {
      figure.textContent = Math.round((revenue * index) / blockTimesMs.length);
      await null;
      for (const endTime = performance.now() + blockTimeMs; performance.now() < endTime; );
      await new Promise((resolve) => setTimeout(resolve, 15));
    }
    figure.textContent = revenue;
  }</script>`;

async function replayCountUp(layout, blockTimesMs, job = buildReportJob(120)) {
  const state = { revenue: 120 };
  const w = await workspace({ routes: { '/': buildPage(layout, []), '/report': serveReport(() => state) } });
  const contract = await recordJob(w, 'demonstration', job);
  state.revenue = 48_210;
  w.shop.routes['/'] = buildPage(layout, blockTimesMs);
  return replayJob(w, contract);
}

test.each([
  ['a sentence', 'light', LIGHT_STEPS],
  ['a shadow root', 'light', LIGHT_STEPS],
  ['its own element', 'heavy', HEAVY_STEPS],
  ['a sentence', 'stalled', [...LIGHT_STEPS.slice(0, 50), 5000, ...LIGHT_STEPS.slice(0, 10)]],
])('a figure that counts up in %s on a %s page is read at its final value', async (layout, _, blockTimesMs) => {
  expect(await replayCountUp(layout, blockTimesMs)).toEqual({ revenue: 48_210 });
});

test('a table is read once the figure in its last row has stopped counting', async () => {
  const job = { ...buildReportJob(120), reads: [{ name: 'regions', as: 'table', selector: 'text=North' }] };
  expect(await replayCountUp('a table', LIGHT_STEPS, job)).toMatchObject({
    regions: [{ Revenue: 7 }, { Revenue: 48_210 }],
  });
});
