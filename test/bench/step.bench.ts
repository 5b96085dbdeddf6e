import { setTimeout as sleep } from 'node:timers/promises';
import { GoogleGenAI } from '@google/genai';
import { expect, test } from 'vitest';
import { launchPlainChromium } from '../support/plain-chromium';
import { html, slot } from '../support/shop';
import { done, outcomeOf, workspace } from '../support/workspace';
import { stagehandSteps } from './peer';
import { median, report } from './report';

const VIEWPORT = { width: 1440, height: 900 };

/** Each row is six elements. The button changes the page at once. */
function tablePage(rows) {
  const row = (_, index) =>
    `<tr><td>Campaign ${index}<td>Active<td>${index * 37} clicks<td>$${index * 11}.50<td>${index % 9}%`;
  return `<button class="slot" onclick="count.textContent++">Next</button><main><h1>Page <span id="count">1</span></h1><table>${Array.from({ length: rows }, row).join('')}</table></main>`;
}

/** Scripts a model that answers at once, and returns the times from each of its replies to the next request. */
function timeSteps(w, steps) {
  const times = [];
  let repliedAt;
  w.steps = ({ index }) => {
    if (index > 0) times.push(performance.now() - repliedAt);
    repliedAt = performance.now();
    return index < steps ? { click: slot(0) } : done();
  };
  return times;
}

async function belaySteps(w, path, steps) {
  const times = timeSteps(w, steps);
  const contract = {
    start_url: `http://shop.test${path}`,
    success: { text_visible: `Page ${steps + 1}` },
    limits: { max_steps: steps, max_cost_usd: 100 },
  };
  expect(outcomeOf(await w.run(contract))).toBe('succeeded');
  return times;
}

/** An agent loop with no guards, on the same SDK, model, proxy and page. `step` clicks and returns a screenshot. */
async function plainSteps(w, steps, step) {
  const times = timeSteps(w, steps);
  await using browser = await launchPlainChromium();
  const { host, port, username, password } = w.proxy.upstream;
  const page = await browser.newPage({
    viewport: VIEWPORT,
    proxy: { server: `http://${host}:${port}`, username, password },
  });
  await page.context().addCookies([{ name: 'sid', value: 'ana', url: 'http://shop.test/' }]);
  await page.goto('http://shop.test/quick');
  const cdp = await page.context().newCDPSession(page);
  const { interactions } = new GoogleGenAI({
    apiKey: w.model.apiKey,
    apiVersion: 'v1beta',
    httpOptions: { baseUrl: w.model.url },
  });
  const tools = [
    { type: 'computer_use', environment: 'browser' },
    { type: 'function', name: 'finish', description: 'Ends the task.', parameters: { type: 'object' } },
  ];
  const seen = (data) => [
    { type: 'text', text: JSON.stringify({ url: page.url() }) },
    { type: 'image', data, mime_type: 'image/png' },
  ];
  let request = {
    input: [
      {
        type: 'user_input',
        content: [{ type: 'text', text: 'Page on' }, ...seen((await page.screenshot()).toString('base64'))],
      },
    ],
  };
  for (;;) {
    const reply = await interactions.create({ model: w.model.model, system_instruction: 'Work.', tools, ...request });
    const call = reply.steps.find(({ type }) => type === 'function_call');
    if (call.name === 'finish') break;
    const screenshot = await step(
      page,
      cdp,
      (call.arguments.x * VIEWPORT.width) / 1000,
      (call.arguments.y * VIEWPORT.height) / 1000,
    );
    request = {
      previous_interaction_id: reply.id,
      input: [{ type: 'function_result', name: call.name, call_id: call.id, result: seen(screenshot) }],
    };
  }
  expect(await page.textContent('#count')).toBe(String(steps + 1));
  return times;
}

async function sampleStep(page, _, x, y) {
  await page.mouse.click(x, y);
  await page.waitForLoadState();
  await sleep(1000);
  return (await page.screenshot()).toString('base64');
}

async function floorStep(page, cdp, x, y) {
  await cdp.send('Runtime.evaluate', { expression: `document.elementFromPoint(${x}, ${y}).tagName` });
  await page.mouse.click(x, y);
  await cdp.send('Runtime.evaluate', { expression: 'new Promise(requestAnimationFrame)', awaitPromise: true });
  return (await cdp.send('Page.captureScreenshot', { optimizeForSpeed: true })).data;
}

test('an agent step, from the reply of a model to the next request', async () => {
  const w = await workspace({
    routes: { '/quick': tablePage(30), '/large': tablePage(1667) },
    settings: { 'cost.daily_usd': 1000 },
  });
  const long = await belaySteps(w, '/quick', 220);
  const floor = median(await plainSteps(w, 40, floorStep));
  const quick = median(await belaySteps(w, '/quick', 40));
  const large = median(await belaySteps(w, '/large', 40));
  const sample = median(await plainSteps(w, 10, sampleStep));

  const peer = median(await stagehandSteps(html(tablePage(30), 'ana'), slot(0), 10));

  const step = { measure: 'Agent step, quick page', belay: quick, unit: 'ms' };
  report({ ...step, baseline: peer, baselineName: 'Stagehand 3.7.3', target: '≤ 0.167x' });
  report({ ...step, baseline: sample, baselineName: 'sample loop', target: '≤ 0.20x' });
  report({ ...step, baseline: floor, baselineName: 'floor' });
  const besideQuick = { unit: 'ms', baseline: quick, baselineName: 'quick page', target: '≤ 2x' };
  report({ measure: 'Agent step, 10,000 elements', belay: large, ...besideQuick });
  report({ measure: 'Agent step, around step 200', belay: median(long.slice(180)), ...besideQuick });
});
