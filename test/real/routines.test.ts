import { describe, expect, test } from 'vitest';
import { OPEN_STOCK, startAdminer } from './apps/adminer';
import { openPage, SAVE_PAGE, startDokuWiki } from './apps/dokuwiki';
import { runUntilNetworkIdle } from './harness/driven-page';
import { useHarness } from './harness/harness';
import { recordRoutine, replayRoutine } from './harness/list-scenario';

async function replaceText(harness, selector, text) {
  await harness.playAsOperator('ana', [{ clickOn: selector }, { keys: ['Control', 'a'] }]);
  const input = { kind: 'text', text };
  await runUntilNetworkIdle(harness.getPage(), () => harness.api.call('live.input', { profile_id: 'ana', input }));
}

describe('DokuWiki', () => {
  const harness = useHarness(startDokuWiki);

  test('a demonstrated reading and edit are repeated as the second account', async () => {
    const buildPageText = (user) =>
      `====== Stock ======\n\n^ Item ^ Units ^\n| Rope | 1,500 |\n\nCounted by ${user}, see {{:prices.pdf}}`;
    const contract = await recordRoutine(harness, 'Count', async ({ playSteps, pointAt }) => {
      await playSteps(openPage('stock'));
      await pointAt('td:text("1,284")', 'number', 'rope');
      await playSteps({ clickOn: '#dokuwiki__pagetools .edit a' });
      await replaceText(harness, '#wiki__text', buildPageText('ana'));
      await playSteps(SAVE_PAGE);
    });
    expect(await replayRoutine(harness, contract)).toEqual({ rope: 1500 });
    expect(harness.app.listRevisions('stock')).toEqual(
      ['ana', 'bo'].map((author) => ({ author, text: buildPageText(author) })),
    );
  });
});

describe('Adminer', () => {
  const harness = useHarness(startAdminer);

  test('a demonstrated reading and edit are repeated as the second account, on rows that have changed', async () => {
    const contract = await recordRoutine(harness, 'Restock', async ({ playSteps, pointAt }) => {
      await playSteps(...OPEN_STOCK);
      await pointAt('#table td:text("1284")', 'number', 'rope');
      await playSteps({ clickOn: '#table tr:has-text("Carabiner") a.edit' });
      await replaceText(harness, '[name="fields[units]"]', '500');
      await playSteps({ clickOn: '[type=submit][value=Save]' });
    });
    const { runQuery, listEditors } = harness.app;
    runQuery(`DELETE FROM shop.stock;
      INSERT INTO shop.stock (item, units, note) VALUES ('Carabiner', 1, 'Locking'), ('Rope', 910, 'Dry')`);
    expect(await replayRoutine(harness, contract)).toEqual({ rope: 910 });
    expect(runQuery('SELECT item, units FROM shop.stock ORDER BY id')).toEqual(['Carabiner\t500', 'Rope\t910']);
    expect(listEditors('Locking')).toEqual(['ana', 'bo']);
  });
});
