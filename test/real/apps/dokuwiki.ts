import { execFileSync } from 'node:child_process';
import { hash } from 'node:crypto';
import { appendFileSync, existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { requirePackages } from './packages';
import { createServerDirectory } from './server';

const HOST = '127.0.0.2';
const PACKAGE_DIRECTORY = '/usr/share/dokuwiki';
const BLOCKED_WORD = 'contraband';
const DATA_DIRECTORIES = 'attic cache index locks log media_attic media_meta meta tmp'.split(' ');
const ACCOUNTS = [
  { label: 'ana', username: 'ana', password: 'wiki-Pass-ana-41' },
  { label: 'bo', username: 'bo', password: 'wiki-Pass-bo-58' },
];

export const SAVE_PAGE = { clickOn: '#edbtn__save' };
export const openPage = (id) => ({ clickOn: `a.wikilink1[data-wiki-id="${id}"]` });
export const openEditor = (id) => [
  openPage(id),
  { clickOn: '#dokuwiki__pagetools .edit a' },
  { clickOn: '#wiki__text' },
];

/** Each account edits its own page, because an abandoned editor locks a page against other users for 15 minutes. */
const getNotesPageId = ({ label }) => `notes${ACCOUNTS.findIndex((account) => account.label === label) + 1}`;
const replaceNotes = (account, text) => [
  ...openEditor(getNotesPageId(account)),
  { keys: ['Control', 'a'] },
  { type: text },
  SAVE_PAGE,
];

/** Starts Debian's DokuWiki as a closed wiki, with four pages and the media file `prices.pdf`. */
export async function startDokuWiki() {
  requirePackages('dokuwiki', 'php-cli');
  const directory = createServerDirectory('dokuwiki');
  const getDataPath = (...path) => join(directory.path, 'data', ...path);
  directory.writeFiles({
    'prepend.php': `<?php define('DOKU_CONF', '${directory.path}/conf/');`,
    'conf/local.php': `<?php
$conf['title'] = 'Warehouse';
$conf['savedir'] = '${getDataPath()}';
$conf['useacl'] = 1;
$conf['passcrypt'] = 'sha1';
$conf['updatecheck'] = 0;
$conf['dnslookups'] = 0;`,
    'conf/plugins.local.php': "<?php $plugins['testing'] = 0;",
    'conf/wordblock.local.conf': BLOCKED_WORD,
    'conf/acl.auth.php': '*\t@ALL\t0\n*\t@user\t16\n',
    'conf/users.auth.php': ACCOUNTS.map(
      ({ username, password }) =>
        `${username}:${hash('sha1', password)}:Clerk ${username}:${username}@wiki.test:user\n`,
    ).join(''),
    'data/pages/start.txt':
      '====== Warehouse ======\n\nSee the [[stock]], [[notes1]], [[notes2]] and the {{:prices.pdf|price list}}.\n',
    'data/pages/stock.txt': '====== Stock ======\n\n^ Item ^ Units ^\n| Rope | 1,284 |\n| Carabiner | 77 |\n\n',
    'data/pages/notes1.txt': 'First shift',
    'data/pages/notes2.txt': 'Second shift',
    'data/media/prices.pdf': '%PDF-1.4\n',
  });
  for (const name of DATA_DIRECTORIES) mkdirSync(getDataPath(name));
  const prependPath = join(directory.path, 'prepend.php');
  // The search finds only indexed pages.
  execFileSync('php', ['-d', `auto_prepend_file=${prependPath}`, `${PACKAGE_DIRECTORY}/bin/indexer.php`, '--quiet']);
  const origin = await directory.startPhpServer(HOST, PACKAGE_DIRECTORY, { auto_prepend_file: prependPath });
  const readFiles = (name) =>
    Object.fromEntries(
      readdirSync(getDataPath(name)).map((file) => [file, readFileSync(getDataPath(name, file), 'utf8')]),
    );
  /** Returns the author and text of each revision of a page, from the wiki's change log and attic. */
  function listRevisions(id) {
    const logPath = getDataPath('meta', `${id}.changes`);
    const lines = existsSync(logPath) ? readFileSync(logPath, 'utf8').split('\n').filter(Boolean) : [];
    return lines
      .map((line) => line.split('\t'))
      .filter((fields) => fields[4])
      .map(([time, , , , author]) => ({
        author,
        text: gunzipSync(readFileSync(getDataPath('attic', `${id}.${time}.txt.gz`))).toString(),
      }));
  }
  const changeLogPath = getDataPath('meta', '_dokuwiki.changes');
  let changeTime = Math.floor(Date.now() / 1000) + 3600;
  function addPage(id) {
    directory.writeFiles({ [`data/pages/${id}.txt`]: 'Delivered' });
    appendFileSync(changeLogPath, `${[changeTime++, '127.0.0.1', 'C', id, 'ana', 'created', '', 9].join('\t')}\n`);
  }
  return {
    origin,
    site: { id: 'dokuwiki', domains: [HOST], home: `${origin}/doku.php` },
    accounts: ACCOUNTS,
    close: directory.close,
    readData: () => ({ pages: readFiles('pages'), media: readFiles('media') }),
    listRevisions,
    listEditors: (marker) =>
      ['stock', ...ACCOUNTS.map(getNotesPageId)]
        .flatMap(listRevisions)
        .filter(({ text }) => text.includes(marker))
        .map(({ author }) => author),
    list: {
      prepare: () => Array.from({ length: 25 }, (_, index) => addPage(`delivery${index + 100}`)),
      steps: [{ clickOn: '#dokuwiki__sitetools .recent a' }],
      firstItem: '#dw__recent a.wikilink1',
      addFirstItem: () => addPage('newest'),
      listItems: () => [
        ...new Set(
          readFileSync(changeLogPath, 'utf8')
            .trim()
            .split('\n')
            .map((line) => line.split('\t')[3])
            .toReversed(),
        ),
      ],
    },
    tour: (account) => [
      { clickOn: '#qsearch__in' },
      { type: 'stock' },
      { hoverOn: '#qsearch__out a' },
      { keys: ['Enter'] },
      { clickOn: '.search_quickhits a' },
      { clickOn: '#dokuwiki__pagetools .revs a' },
      { clickOn: '#dokuwiki__pagetools .backlink a' },
      { clickOn: '#dokuwiki__sitetools .recent a' },
      { clickOn: '#dokuwiki__sitetools .media a' },
      { clickOn: '.filelist a:has-text("prices.pdf")' },
      { clickOn: '#dokuwiki__sitetools .index a' },
      ...openEditor(getNotesPageId(account)),
      { clickOn: '#dokuwiki__header h1 a' },
    ],
    edit: replaceNotes,
    rejectedEdit: (account) => replaceNotes(account, BLOCKED_WORD),
    remove: () => [
      { clickOn: '#dokuwiki__sitetools .media a' },
      { clickOn: '.filelist a:has-text("prices.pdf")' },
      { clickOn: '#mediamanager__btn_delete button' },
      { dialog: { accept: true } },
    ],
    /** The sign-in cookie outlives PHP's session, and becomes invalid when the salt changes. */
    expireSignIns() {
      directory.deletePhpSessions();
      directory.writeFiles({ 'data/meta/_htcookiesalt2': crypto.randomUUID() });
    },
    async signIn(page, { username, password }) {
      await page.goto(`${origin}/doku.php?do=login`);
      await page.fill('[name=u]', username);
      await page.fill('[name=p]', password);
      await page.click('#dw__login [type=submit]');
      await page.waitForSelector('#dokuwiki__usertools .user');
    },
  };
}
