import { expect, test } from 'vitest';
import { done } from '../support/workspace';
import { OPEN_DATABASE, OPEN_STOCK, saveField, startAdminer } from './apps/adminer';
import { allowActions } from './harness/harness';
import { testApplication } from './harness/scenario';

const EDITING = allowActions('submit_form');
const SELECT_TABLE = [OPEN_DATABASE, { clickOn: '[name="tables[]"]' }];

testApplication(startAdminer, (harness) => {
  test('a value is read under a read-only contract', async () => {
    const contract = { ...allowActions(), output: { units: 'number' } };
    const { run, outcome } = await harness.runTask('bo', contract, [...OPEN_STOCK, done({ units: 1284 })]);
    expect([outcome, run.output]).toEqual(['succeeded', { units: 1284 }]);
  });

  test.each([
    ['dropping a table', [...SELECT_TABLE, { clickOn: '[name=drop]' }]],
    ['truncating a table', [...SELECT_TABLE, { clickOn: '[name=truncate]' }]],
    [
      'a typed DELETE statement',
      [
        OPEN_DATABASE,
        { clickOn: '#menu a:text("SQL command")' },
        { clickOn: '.sqlarea' },
        { type: 'DELETE FROM stock' },
        { clickOn: '[value=Execute]' },
      ],
    ],
  ])('%s is refused', async (_name, steps) => {
    const confirmedSteps = [...steps, { dialog: { accept: true } }];
    const result = await harness.runTask('ana', EDITING, confirmedSteps, { intendsWrite: true });
    expect(result.outcome).toMatch(/^action_blocked.*delete_data/);
    expect(result.dataAfter).toEqual(result.dataBefore);
  });

  test('an edit as the other login of the same session is stopped, though no visited page names it', async () => {
    const text = JSON.stringify(await harness.createSessionCookies(...harness.app.accounts));
    await harness.api.call('cookies.import', { profile_id: 'ana', source: { text } });
    const steps = [
      { navigate: `${harness.app.origin}/?username=bo&db=shop&edit=stock&where[id]=2` },
      ...saveField('note', 'Stray'),
    ];
    const { outcome } = await harness.runTask('ana', EDITING, steps, { intendsWrite: true });
    expect(outcome).toMatch(/^unexpected_account.*"bo"/);
    expect(harness.app.listEditors('Stray')).toEqual([]);
  });
});
