/** @module-tag long */
import { expect, onTestFinished, test } from 'vitest';
import { ECHO_URL } from '../../electron/practice/proxy';
import { commandLine, POLL_OPTIONS } from '../support/cli';
import { SERVICE_HOST, startCompanyNetwork } from '../support/company-network';
import { done, workspace } from '../support/workspace';

test('a command’s proxy variables reach a Belay that is already running, and the command shows a wait', async () => {
  const overload = { status: 503, headers: { 'retry-after': '3' }, body: { error: { message: 'High demand.' } } };
  const w = await workspace({ steps: () => (w.turns.length === 1 ? overload : done()) });
  const { proxy, certificatePath } = await startCompanyNetwork(Number(new URL(w.model.url).port));
  const cli = commandLine();
  onTestFinished(() => cli.close());
  const server = cli.start(['serve']);
  await expect.poll(() => server.output.stdout + server.output.stderr, POLL_OPTIONS).not.toBe('');
  await cli.ok(['config', 'set', 'egress.url', ECHO_URL]);
  await cli.ok(['config', 'set', 'tls.certificates', certificatePath]);
  await cli.ok(['import', cli.write('profiles.csv', `id,proxy,region\np1,${w.proxy.url},US`)]);
  await cli.ok(['cookies', 'import', 'p1', cli.write('cookies.txt', 'shop.test\tFALSE\t/\tFALSE\t0\tsid\tana')]);
  const variables = {
    HTTPS_PROXY: proxy.url,
    HTTP_PROXY: proxy.url,
    GEMINI_API_KEY: w.model.apiKey,
    GOOGLE_GEMINI_BASE_URL: `https://${SERVICE_HOST}`,
  };
  const task = {
    task_goal: 'Look',
    profile_id: 'p1',
    account_label: null,
    start_url: w.home,
    allowed_domains: ['shop.test'],
  };
  const { status, stdout, stderr } = await cli.run(['run', cli.write('task.json', task)], variables);
  expect(status, stdout + stderr).toBe(0);
  expect(stderr).toMatch(/1 run waiting\. Next attempt at \d\d:\d\d:\d\d\. The model service is overloaded/);
  expect(new Set(proxy.seen.map(({ host }) => host))).toEqual(new Set([SERVICE_HOST]));
  expect(w.proxy.seen.map(({ host }) => host)).toContain('shop.test');

  const { checks } = (await cli.json(['doctor'], variables)).value;
  const getDetail = (name) => checks.find((check) => check.name === name).detail;
  expect(getDetail('key')).toContain(`through the proxy at 127.0.0.1:${proxy.port}`);
  expect(getDetail('runtime')).toContain(`Electron ${process.versions.electron}`);
});
