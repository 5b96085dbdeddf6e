import { setTimeout as delay } from 'node:timers/promises';
import { sendJson } from './job-recorder';

export const UNFILTERED_REVENUE = 99_000;
export const FIGURE_LAYOUTS = {
  'definition list': '<dl><dt>Revenue</dt><dd class="figure"></dd><dt>Refunds</dt><dd>12</dd></dl>',
  sentence: '<p>Revenue: <b class="figure"></b></p>',
  card: '<div class="tile"><div class="figure"></div><div>Revenue</div></div>',
};
/** What the page does between the click and the response. */
export const WAITING_SIGNS = {
  nothing: '',
  text: "figure.textContent = 'Loading…'",
  zero: "figure.textContent = '0'",
  spinner: "figure.setAttribute('aria-busy', true)",
};

/** A report whose figure is fetched again when a filter is applied. The browser's locale formats it. */
export function buildReportPage({ layout = 'definition list', sign = 'nothing', countUpMs = 0 } = {}) {
  return `<main><button id="apply">Apply</button>${FIGURE_LAYOUTS[layout]}</main><script>
    const figure = document.querySelector('.figure');
    const draw = (value) => (figure.textContent = value.toLocaleString());
    draw(${UNFILTERED_REVENUE});
    apply.onclick = async () => {
      ${WAITING_SIGNS[sign]};
      const response = await fetch('/report?region=eu');
      figure.removeAttribute('aria-busy');
      if (!response.ok) return draw(${UNFILTERED_REVENUE});
      const { revenue } = await response.json();
      const start = performance.now();
      (function count() {
        const share = Math.min(1, (performance.now() - start) / ${countUpMs} || 1);
        draw(share < 1 ? Math.round(revenue * share) : revenue);
        if (share < 1) requestAnimationFrame(count);
      })();
    }</script>`;
}

export const serveReport =
  (getState) =>
  async ({ account }, response) => {
    const state = getState(account);
    await delay(state.delayMs ?? 0);
    const status = state.failureCount-- > 0 ? 503 : 200;
    sendJson(response, status === 200 ? { revenue: state.revenue } : { error: 'busy' }, status);
  };

export const buildReportJob = (value) => ({
  steps: [{ clickOn: '#apply' }],
  reads: [{ name: 'revenue', as: 'number', selector: '.figure', value }],
});
