import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import axe from 'axe-core';
import { expect, onTestFinished, test } from 'vitest';
import { commandLine, PASSPHRASE } from '../support/cli';
import { launchConsole } from '../support/console';
import { historyWorkspace, writeOf } from '../support/history';

test('history is drawn, exported, checked and purged, in the window and by commands', async () => {
  const cli = commandLine();
  onTestFinished(() => cli.close());
  const { store, run, ana, ben, close } = await historyWorkspace(cli.dataDir, { keychain: null });
  const { id } = run(ana).start().act().report({ spend: 12.5 }).end();
  run(ben).start().stop('captcha');
  store.ledger.add(writeOf(ana, { description: 'Paused a campaign by hand' }));
  await close();

  const ui = await launchConsole(cli.dataDir, { BELAY_PASSPHRASE: PASSPHRASE });
  onTestFinished(() => ui.close());
  const audit = join(cli.cwd, 'audit.html');
  await ui.app.evaluate(({ dialog }, path) => {
    dialog.showSaveDialog = async () => ({ filePath: path });
    dialog.showOpenDialog = async () => ({ filePaths: [path] });
  }, audit);

  await ui.go('History');
  await ui.tab('Trends').click();
  await ui.page.getByRole('img', { name: /^Completed by day.*50%/ }).waitFor();
  await ui.page.getByRole('region', { name: 'Stops by reason' }).getByText('CAPTCHA').waitFor();
  await ui.page.evaluate(axe.source);
  expect((await ui.page.evaluate('axe.run()')).violations).toEqual([]);

  await ui.button(/^Export an audit/).click();
  await ui.field('Account').fill('ana');
  await ui.button(/^Export/, ui.dialog('Export an audit')).click();
  const hash = await ui
    .dialog('Exported')
    .getByText(/^[0-9a-f]{64}$/)
    .textContent();
  await ui.page.keyboard.press('Escape');
  expect(await cli.ok(['audit', 'check', audit, '--hash', hash, '--stored'])).toMatchObject({
    intact: true,
    writes: 1,
  });
  writeFileSync(audit, readFileSync(audit, 'utf8').replace('<b>Paused', '<b>Resumed'));
  await ui.command('Check an exported file');
  await ui.dialog('The file did not pass').getByText('Ledger entry 1 was altered').waitFor();
  await ui.page.keyboard.press('Escape');

  expect(await cli.ok(['runs', 'export', id, '--format', 'jsonl'])).toMatchObject({
    path: join(cli.cwd, `${id}.jsonl`),
    runs: 1,
  });
  expect(await cli.ok(['audit', 'ana', '--on', '2020-01-14'])).toMatchObject({
    path: join(cli.cwd, 'audit-ana-2020-01-14.html'),
    runs: 0,
  });
  const [batch] = (await cli.ok(['batch', 'list'])).batches;
  expect(await cli.ok(['batch', 'export', batch.id, '--out', 'results.xlsx'])).toMatchObject({ rows: 2 });
  expect(await cli.run(['history', 'purge', 'ben'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('--yes'),
  });
  expect(await cli.ok(['history', 'purge', 'ben', '--yes'])).toMatchObject({ runs: 1 });

  await ui.command('Purge an account');
  await ui.field('Account').fill('ana');
  await ui.button(/^Continue/).click();
  await ui.button(/^Erase for good/).click();
  await ui.tab('Runs').click();
  await ui.heading('No runs yet').waitFor();
  expect(ui.problems).toEqual([]);
});
