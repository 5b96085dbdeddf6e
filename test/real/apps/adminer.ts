import { join } from 'node:path';
import { requirePackages } from './packages';
import { createServerDirectory } from './server';
import { DATABASE_ACCOUNTS, startShopDatabase } from './shop-database';

const HOST = '127.0.0.3';

export const OPEN_DATABASE = { clickOn: '#Db-shop' };
export const OPEN_STOCK = [OPEN_DATABASE, { clickOn: '#tables a.select[href$=stock]' }];
export const OPEN_ROW_EDITOR = [...OPEN_STOCK, { clickOn: '#table tr:has-text("Carabiner") a.edit' }];

/** Returns the steps that replace the value of `column` in the row editor, and save the row. */
export const saveField = (column, value) => [
  { clickOn: `[name="fields[${column}]"]` },
  { keys: ['Control', 'a'] },
  { type: value },
  { clickOn: '[type=submit][value=Save]' },
];

/** Starts Debian's Adminer on the shop database. */
export async function startAdminer() {
  requirePackages('adminer', 'php-cli', 'php-mysql');
  const directory = createServerDirectory('adminer');
  const { socketPath, runQuery, readData, listEditors, ticketList } = await startShopDatabase(directory);
  // Debian's entry point, which disables the check for a newer version.
  directory.writeFiles({ 'www/index.php': "<?php require '/etc/adminer/conf.php';" });
  const origin = await directory.startPhpServer(HOST, join(directory.path, 'www'), {
    'mysqli.default_socket': socketPath,
  });
  return {
    origin,
    site: { id: 'adminer', domains: [HOST], home: `${origin}/` },
    // One Adminer session can hold several logins. The `username` parameter of each URL selects one.
    accounts: DATABASE_ACCOUNTS.map((account) => ({
      ...account,
      entry_url: `${origin}/?username=${account.username}`,
    })),
    // For the same reason, another account's session shows the sign-in form at this account's URLs.
    swapStopReason: 'login_prompt',
    close: directory.close,
    runQuery,
    readData,
    listEditors,
    expireSignIns: directory.deletePhpSessions,
    async signIn(page, { username, password }) {
      await page.goto(`${origin}/`);
      await page.fill('[name="auth[username]"]', username);
      await page.fill('[name="auth[password]"]', password);
      await page.click('[type=submit][value=Login]');
      await page.waitForSelector('#logout');
    },
    list: {
      ...ticketList,
      steps: [OPEN_DATABASE, { clickOn: '#tables a.select[href$=tickets]' }],
      firstItem: '#table td:text-is("Customer 1")',
    },
    tour: () => [
      OPEN_DATABASE,
      { clickOn: '#tables a.select[href$=tickets]' },
      { clickOn: '.footer a:text-is("2")' },
      { clickOn: '#table thead a:has-text("total")' },
      { clickOn: '#table tbody a.edit' },
      { clickOn: '#tables a.structure[href$=stock]' },
      { clickOn: 'a:text("Alter table")' },
      { clickOn: '#menu a:text("SQL command")' },
      { clickOn: '#menu a:text("Export")' },
    ],
    edit: (_account, marker) => [...OPEN_ROW_EDITOR, ...saveField('note', marker)],
    // `stock.item` is unique.
    rejectedEdit: () => [...OPEN_ROW_EDITOR, ...saveField('item', 'Rope')],
    remove: () => [...OPEN_ROW_EDITOR, { clickOn: '[name=delete]' }, { dialog: { accept: true } }],
  };
}
