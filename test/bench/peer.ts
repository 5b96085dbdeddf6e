import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import http from 'node:http';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { expect } from 'vitest';
import { findBrowser } from '../../electron/browser/discover';

const PEER = '@browserbasehq/stagehand';
const FOLDER = join(tmpdir(), 'belay-peer');

/** The peer is no dependency of Belay, so it is installed outside the project when first needed. */
function loadPeer() {
  if (!existsSync(join(FOLDER, 'node_modules', PEER))) {
    mkdirSync(FOLDER, { recursive: true });
    writeFileSync(join(FOLDER, 'package.json'), '{}');
    execFileSync('npm', ['install', '--ignore-scripts', '--silent', `${PEER}@3.7.3`], {
      cwd: FOLDER,
      stdio: 'inherit',
    });
  }
  return createRequire(join(FOLDER, 'index.js'))(PEER);
}

/** The times from each model reply to the next request, for Stagehand's computer-use agent with its default settings. */
export async function stagehandSteps(page: string, [x, y]: [number, number], steps: number) {
  const times = [];
  let repliedAt;
  const server = http.createServer(async (request, response) => {
    await buffer(request);
    if (request.method === 'GET') return response.setHeader('content-type', 'text/html').end(page);
    if (repliedAt) times.push(performance.now() - repliedAt);
    const click = { name: 'click_at', args: { x: Math.round((x * 1000) / 1440), y: Math.round((y * 1000) / 900) } };
    const parts = [times.length < steps ? { functionCall: click } : { text: 'Done.' }];
    response.setHeader('content-type', 'application/json');
    response.end(JSON.stringify({ candidates: [{ content: { role: 'model', parts }, finishReason: 'STOP' }] }));
    repliedAt = performance.now();
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  const baseURL = `http://127.0.0.1:${server.address().port}`;
  const model = { modelName: 'google/gemini-2.5-computer-use-preview-10-2025', apiKey: 'unused', baseURL };
  const args = [
    '--disable-background-networking',
    '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
    ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
  ];
  const stagehand = new (loadPeer().Stagehand)({
    env: 'LOCAL',
    model,
    verbose: 0,
    disablePino: true,
    localBrowserLaunchOptions: {
      executablePath: (await findBrowser(null)).executable,
      headless: true,
      viewport: { width: 1440, height: 900 },
      args,
    },
  });
  try {
    await stagehand.init();
    const [tab] = stagehand.context.pages();
    await tab.goto(baseURL);
    await stagehand.agent({ mode: 'cua', model }).execute({ instruction: 'Page on', maxSteps: steps + 1 });
    expect(await tab.evaluate('count.textContent')).toBe(String(steps + 1));
  } finally {
    await stagehand.close();
    server.close().closeAllConnections();
  }
  return times;
}
