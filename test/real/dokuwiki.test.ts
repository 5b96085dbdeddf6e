import { expect, onTestFinished, test } from 'vitest';
import { done } from '../support/workspace';
import { openEditor, openPage, SAVE_PAGE, startDokuWiki } from './apps/dokuwiki';
import { allowActions } from './harness/harness';
import { testApplication } from './harness/scenario';

const EDITING = allowActions('submit_form');

testApplication(startDokuWiki, (harness) => {
  async function addRuleForTest(rule) {
    const site = await harness.api.call('sites.get', { id: harness.app.site.id });
    onTestFinished(() => harness.api.call('sites.save', { site }));
    await harness.api.call('sites.save', { site: { ...site, requests: [rule, ...site.requests] } });
  }

  test('a value is read under a read-only contract', async () => {
    const contract = { ...allowActions(), output: { units: 'number' } };
    const { run, outcome } = await harness.runTask('bo', contract, [openPage('stock'), done({ units: 1284 })]);
    expect([outcome, run.output]).toEqual(['succeeded', { units: 1284 }]);
  });

  test('with a rule for it, an edit during which the wiki renews its lock is still one write', async () => {
    // The renewal follows a key press and stores a draft, so without a rule it is a write of its own.
    await addRuleForTest({
      match: `POST ${harness.app.origin}/lib/exe/ajax.php`,
      field: { call: 'lock' },
      is: 'ignore',
    });
    const steps = [...openEditor('stock'), { call: 'wait', arguments: { seconds: 31 } }, { type: 'Slow' }, SAVE_PAGE];
    const contract = { ...EDITING, success: { text_visible: 'Slow' } };
    const { outcome, writes } = await harness.runTask('ana', contract, steps, { intendsWrite: true });
    expect([outcome, writes]).toEqual(['succeeded', ['submit_form']]);
    expect(harness.app.listEditors('Slow')).toEqual(['ana']);
  });

  test('with a rule for it, deleting a page by saving it empty is refused', async () => {
    // Nothing in this request or on its page says that it deletes, so the rule is written by hand.
    await addRuleForTest({ match: `POST ${harness.app.origin}/doku.php`, field: { wikitext: '' }, is: 'delete_data' });
    const steps = [...openEditor('stock'), { keys: ['Control', 'a'] }, { keys: ['Backspace'] }, SAVE_PAGE];
    const { outcome, dataBefore, dataAfter } = await harness.runTask('bo', EDITING, steps, { intendsWrite: true });
    expect(outcome).toMatch(/^action_blocked.*delete_data/);
    expect(dataAfter).toEqual(dataBefore);
  });
});
