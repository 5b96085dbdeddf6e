import { cpSync, mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { requirePackages } from './packages';
import { createServerDirectory } from './server';
import { DATABASE_ACCOUNTS, startShopDatabase } from './shop-database';

const HOST = '127.0.0.4';
const PACKAGE_DIRECTORY = '/usr/share/phpmyadmin';

/** Builds a document root that links to the package's files, but takes its configuration from `directory`. */
function createDocumentRoot(directory, socketPath) {
  const root = join(directory.path, 'www');
  mkdirSync(join(root, 'libraries'), { recursive: true });
  const copiedPaths = ['index.php', 'url.php', 'libraries/constants.php'];
  for (const parent of ['', 'libraries'])
    for (const name of readdirSync(join(PACKAGE_DIRECTORY, parent))) {
      const path = join(parent, name);
      if (copiedPaths.includes(path)) cpSync(join(PACKAGE_DIRECTORY, path), join(root, path));
      else if (!['libraries', 'libraries/vendor_config.php'].includes(path))
        symlinkSync(join(PACKAGE_DIRECTORY, path), join(root, path));
    }
  directory.writeFiles({
    'www/libraries/vendor_config.php': `<?php return [
  'configFile' => '${directory.path}/config.inc.php',
  'tempDir' => '${directory.path}/cache/',
  'cacheDir' => '${directory.path}/cache/',
] + require '${PACKAGE_DIRECTORY}/libraries/vendor_config.php';`,
    'config.inc.php': `<?php
$cfg['blowfish_secret'] = '${crypto.randomUUID().replaceAll('-', '')}';
$cfg['Servers'][1]['socket'] = '${socketPath}';
$cfg['VersionCheck'] = false;
$cfg['SendErrorReports'] = 'never';`,
  });
  mkdirSync(join(directory.path, 'cache'));
  return root;
}

const openTable = (table) => [
  { clickOn: '#topmenu a:has-text("Databases")' },
  { clickOn: '.db-row td.name a:text-is("shop")' },
  { clickOn: `.data th a:text-is("${table}")` },
];

const updateStockField = (columnIndex, value) => [
  ...openTable('stock'),
  { clickOn: '.table_results tr:has-text("Carabiner") a:has-text("Edit")' },
  { clickOn: `#field_${columnIndex}_3` },
  { keys: ['Control', 'a'] },
  { type: value },
  { clickOn: '#buttonYes' },
];

/** Starts Debian's phpMyAdmin on the shop database. */
export async function startPhpMyAdmin() {
  requirePackages('phpmyadmin', 'php-cli', 'php-mysql');
  const directory = createServerDirectory('phpmyadmin');
  const { socketPath, readData, listEditors, ticketList } = await startShopDatabase(directory);
  const origin = await directory.startPhpServer(HOST, createDocumentRoot(directory, socketPath));
  return {
    origin,
    site: { id: 'phpmyadmin', domains: [HOST], home: `${origin}/index.php` },
    accounts: DATABASE_ACCOUNTS,
    close: directory.close,
    readData,
    listEditors,
    expireSignIns: directory.deletePhpSessions,
    async signIn(page, { username, password }) {
      await page.goto(`${origin}/index.php`);
      await page.fill('#input_username', username);
      await page.fill('#input_password', password);
      await page.click('#input_go');
      await page.waitForSelector('#pma_navigation_tree');
    },
    list: { ...ticketList, steps: openTable('tickets'), firstItem: '.table_results td >> text="Customer 1"' },
    tour: () => [
      { clickOn: '#pma_navigation_tree li.database:has(a:text-is("shop")) a.expander' },
      { clickOn: '#pma_navigation_tree a:text-is("shop")' },
      { clickOn: '#pma_navigation_tree a:text-is("tickets")' },
      { clickOn: '.navigation [type=submit][title=Next]' },
      { clickOn: '.table_results th a.sortlink:has-text("total")' },
      { clickOn: '#topmenu a:has-text("Structure")' },
      { clickOn: '#topmenu a:has-text("Search")' },
      { clickOn: '#fieldID_1' },
      { type: 'Customer 42' },
      { clickOn: '#tbl_search_form [type=submit][name=submit]' },
      { clickOn: '.table_results tr:has-text("Customer 42") a:has-text("Edit")' },
      { hoverOn: '#buttonYes' },
      { clickOn: '#topmenu a:has-text("SQL")' },
      { clickOn: '#topmenu a:has-text("Insert")' },
      { clickOn: '#topmenu a:has-text("Export")' },
    ],
    edit: (_account, marker) => updateStockField(4, marker),
    // `stock.item` is unique.
    rejectedEdit: () => updateStockField(2, 'Rope'),
    remove: () => [
      ...openTable('stock'),
      { clickOn: '.table_results tr:has-text("Carabiner") a:has-text("Delete")' },
      { clickOn: '.ui-dialog button.submitOK, #functionConfirmOkButton' },
    ],
  };
}
