import { expect, onTestFinished, test } from 'vitest';
import { batchWithKilledServer } from '../support/remote-batch';
import { startLink, startOpenNetwork, startSharedServer } from '../support/remote-hosts';
import { POLL_OPTIONS, workspace } from '../support/workspace';

test('40 accounts over two Playwright servers, one killed midway, lose no result and repeat no write', async () => {
  const figures = await batchWithKilledServer(40);
  console.log(figures);
  expect(figures.writes).toBe(40);
});

test('a server with one browser that lost a client is named as the fault, not the proxy', async () => {
  const network = await startOpenNetwork();
  const server = await startSharedServer(network);
  const link = await startLink(server.url);
  onTestFinished(() => Promise.all([link.close(), server.close(), network.close()]));
  const w = await workspace();
  await w.api.call('hosts.save', { host: { name: 'far', kind: 'playwright', endpoints: [link.url], capacity: 1 } });
  const cut = Promise.withResolvers();
  w.steps = () => cut.promise;
  const [id] = await w.start({ host: 'far' });
  await expect.poll(() => w.turns.length, POLL_OPTIONS).toBe(1);
  link.cut();
  cut.resolve({ click: [10, 10] });
  expect((await w.wait(id)).detail).toMatch(/Restart that server/);
});
