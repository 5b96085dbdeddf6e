import { execFileSync } from 'node:child_process';
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { requirePackages } from './packages';
import { createServerDirectory } from './server';

const HOST = '127.0.0.9';
const PACKAGE_DIRECTORY = '/usr/share/mediawiki';
const BLOCKED_WORD = 'contraband';
const ACCOUNTS = [
  { label: 'ana', username: 'Ana', password: 'media-Pass-first-41' },
  { label: 'bo', username: 'Bo', password: 'media-Pass-second-58' },
];
const PAGES = {
  'Main Page': 'See the [[Stock]], the [[Notes]] and the [[Archive]].',
  Stock: '{| class="wikitable"\n! Item !! Units\n|-\n| Rope || 1,284\n|}',
  Notes: 'First shift',
  Archive: 'Last year',
};
const REVISIONS_QUERY = `SELECT page_title AS title, actor_name AS author, CAST(old_text AS TEXT) AS text
  FROM revision JOIN page ON page_id = rev_page
  JOIN actor ON actor_id = rev_actor
  JOIN slots ON slot_revision_id = rev_id JOIN content ON content_id = slot_content_id
  JOIN text ON 'tt:' || old_id = CAST(content_address AS TEXT) ORDER BY rev_id`;

const openPage = (title) => ({ clickOn: `#mw-content-text a[title="${title}"]` });
const replaceNotes = (text) => [
  openPage('Notes'),
  { clickOn: '#ca-edit a' },
  { clickOn: '#wpTextbox1' },
  { keys: ['Control', 'a'] },
  { type: text },
  { clickOn: '#wpSave' },
];

/** Starts Debian's MediaWiki on SQLite as a closed wiki, with four pages and two administrators. */
export async function startMediaWiki() {
  requirePackages('mediawiki', 'php-cli', 'php-sqlite3');
  const directory = createServerDirectory('mediawiki');
  const settingsPath = join(directory.path, 'LocalSettings.php');
  const prependPath = join(directory.path, 'prepend.php');
  directory.writeFiles({ 'prepend.php': `<?php define('MW_CONFIG_FILE', '${settingsPath}');` });
  const origin = await directory.startPhpServer(HOST, PACKAGE_DIRECTORY, { auto_prepend_file: prependPath });
  const runScript = (name, scriptArguments, input?) =>
    execFileSync('php', [`${PACKAGE_DIRECTORY}/maintenance/${name}.php`, ...scriptArguments], {
      input,
      env: { ...process.env, MW_CONFIG_FILE: name === 'install' ? undefined : settingsPath },
    });
  runScript('install', [
    '--dbtype=sqlite',
    `--dbpath=${directory.path}/data`,
    '--dbname=wiki',
    `--confpath=${directory.path}`,
    `--server=${origin}`,
    '--scriptpath=',
    '--extensions=WikiEditor',
    `--pass=${crypto.randomUUID()}`,
    'Warehouse',
    'Installer',
  ]);
  appendFileSync(
    settingsPath,
    `$wgGroupPermissions['*']['read'] = false;
$wgGroupPermissions['*']['edit'] = false;
$wgSpamRegex = ['/${BLOCKED_WORD}/'];
$wgCacheDirectory = '${directory.path}/cache';
$wgPingback = false;
$wgEnableEmail = false;
$wgPasswordAttemptThrottle = [];
`,
  );
  for (const { username, password } of ACCOUNTS) runScript('createAndPromote', ['--sysop', username, password]);
  for (const [title, text] of Object.entries(PAGES)) runScript('edit', ['--user=Installer', title], text);
  const addRevision = (text) => runScript('edit', ['--user=Installer', `--summary=${text}`, 'Ledger'], text);
  function runQuery(query) {
    using database = new DatabaseSync(join(directory.path, 'data', 'wiki.sqlite'), { timeout: 10_000 });
    return database.prepare(query).all();
  }
  return {
    origin,
    site: { id: 'mediawiki', domains: [HOST], home: `${origin}/index.php?title=Main_Page` },
    accounts: ACCOUNTS,
    // The tour ends on the preferences page.
    contract: { readable_pages: ['settings'] },
    // The page that refuses the edit has status 200 and no markup of an error.
    rejectionStopReason: 'state_changing_action_uncertain',
    close: directory.close,
    readData: () => runQuery(REVISIONS_QUERY),
    listEditors: (marker) =>
      runQuery(REVISIONS_QUERY)
        .filter(({ text }) => text.includes(marker))
        .map(({ author }) => author.toLowerCase()),
    list: {
      prepare: () => Array.from({ length: 7 }, (_, index) => addRevision(`Recount ${'ABCDEFG'[index]}`)),
      steps: [{ navigate: `${origin}/index.php?title=Ledger&action=history&limit=5` }],
      firstItem: '#pagehistory .comment',
      addFirstItem: () => addRevision('Newest recount'),
      listItems: () =>
        runQuery(REVISIONS_QUERY)
          .flatMap(({ title, text }) => (title === 'Ledger' ? text : []))
          .toReversed(),
    },
    tour: () => [
      { clickOn: '#searchInput' },
      { type: 'Stock' },
      { keys: ['Enter'] },
      { clickOn: '#ca-history a' },
      { clickOn: '#t-info a' },
      { clickOn: '#ca-edit a' },
      { clickOn: '#t-whatlinkshere a' },
      { clickOn: '#n-recentchanges a' },
      // The page saves preferences once its filters have loaded, which teaching must see.
      { hoverOn: '.mw-rcfilters-ui-initialized #firstHeading' },
      { clickOn: '#pt-watchlist a' },
      { clickOn: '#pt-mycontris a' },
      { clickOn: '#t-specialpages a' },
      { clickOn: '#pt-preferences a' },
    ],
    edit: (_account, marker) => replaceNotes(marker),
    rejectedEdit: () => replaceNotes(BLOCKED_WORD),
    remove: () => [
      openPage('Archive'),
      { hoverOn: '#p-cactions' },
      { clickOn: '#ca-delete a' },
      { clickOn: '#wpConfirmB button' },
    ],
    /** A session is valid only while it holds the user's token. */
    expireSignIns: () => runQuery('UPDATE user SET user_token = lower(hex(randomblob(16)))'),
    async signIn(page, { username, password }) {
      await page.goto(`${origin}/index.php?title=Special:UserLogin`);
      await page.fill('#wpName1', username);
      await page.fill('#wpPassword1', password);
      await page.click('#wpLoginAttempt');
      await page.waitForSelector('#pt-logout');
    },
  };
}
