import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { requirePackages } from './packages';
import { createServerDirectory, findFreePort } from './server';

const HOST = '127.0.0.8';
const PACKAGE_DIRECTORY = '/usr/share/redmine';
const ACCOUNTS = [
  { label: 'ana', username: 'aferreira', password: 'tracker-Pass-first-63' },
  { label: 'bo', username: 'blindqvist', password: 'tracker-Pass-second-29' },
];
const FULL_NAMES = { ana: ['Ana', 'Ferreira'], bo: ['Bo', 'Lindqvist'] };
/** 60 subjects, oldest first. The issue list shows 25 on a page. */
const SUBJECTS = ['Order', 'Inspect', 'Label', 'Recount', 'Relocate', 'Ship'].flatMap((verb) =>
  ['ropes', 'helmets', 'harnesses', 'carabiners', 'slings', 'tents', 'stoves', 'lamps', 'gloves', 'boots'].map(
    (product) => `${verb} the ${product}`,
  ),
);

/** Debian's Gemfile omits Puma, and includes sqlite3 only if the user may read the system's database.yml. */
const GEMFILE = `eval_gemfile '${PACKAGE_DIRECTORY}/Gemfile'
gem 'puma'
gem 'sqlite3' if dependencies.none? { |dependency| dependency.name == 'sqlite3' }`;

/** Rails boots once, to migrate, seed and serve. Puma binds its port after this file has been evaluated. */
const RACKUP_SCRIPT = `require '${PACKAGE_DIRECTORY}/lib/redmine/multi_tenancy'
# Debian resolves the configuration, log, cache and attachment paths against Redmine.root.
Redmine.define_singleton_method(:root) { Pathname.new(ENV.fetch('INSTANCE_DIRECTORY')) }
require '${PACKAGE_DIRECTORY}/config/environment'

ActiveRecord::Migration.verbose = false
ActiveRecord::Base.connection.execute('PRAGMA journal_mode = WAL')
ActiveRecord::Base.connection.execute('PRAGMA synchronous = OFF')
ActiveRecord::MigrationContext.new('${PACKAGE_DIRECTORY}/db/migrate', ActiveRecord::SchemaMigration).migrate
ActiveRecord::Base.connection.schema_cache.clear!
ActiveRecord::Base.descendants.each(&:reset_column_information)
ActiveRecord::Base.transaction { load Redmine.root.join('seed.rb').to_s }
run Rails.application`;

const SEED_SCRIPT = `seed = JSON.parse(Redmine.root.join('seed.json').read)
Redmine::DefaultData::Loader.load('en')
Setting.login_required = '1'
Setting.self_registration = '0'
Setting.gravatar_enabled = '0'
Setting.notified_events = []
User.find_by_login('admin').update_columns(status: User::STATUS_LOCKED)
project = Project.create!(name: 'Warehouse', identifier: 'warehouse', description: 'Stock and deliveries.')
users = seed['accounts'].map do |account|
  firstname, lastname = seed['fullNames'][account['label']]
  user = User.create!(login: account['username'], password: account['password'], firstname:, lastname:,
                      mail: "#{account['username']}@tracker.test", language: 'en', mail_notification: 'none')
  Member.create!(project:, principal: user, roles: [Role.find_by!(name: 'Manager')])
  user
end
seed['subjects'].each_with_index do |subject, index|
  issue = Issue.create!(project:, subject:, tracker: project.trackers[index % 3], description: 'See the delivery note.',
                        author: users[index % 2], assigned_to: users[(index + 1) % 2])
  creation_time = (seed['subjects'].size - index).hours.ago
  issue.update_columns(created_on: creation_time, updated_on: creation_time)
end
wiki_page = WikiPage.new(wiki: project.reload.wiki, title: 'Wiki')
wiki_page.save_with_content(WikiContent.new(text: 'Deliveries arrive on Mondays.', author: users.first))`;

/** Omits `user_preferences`, in which Redmine stores the recently opened projects during a GET. */
const CONTENT_QUERIES = {
  issues: 'SELECT * FROM issues ORDER BY id',
  journals: 'SELECT id, journalized_id, user_id, notes FROM journals ORDER BY id',
  watchers: 'SELECT watchable_type, watchable_id, user_id FROM watchers ORDER BY id',
  timeEntries: 'SELECT id, issue_id, user_id, hours FROM time_entries ORDER BY id',
  queries: 'SELECT id, name, filters FROM queries ORDER BY id',
  wikiContents: 'SELECT page_id, version, text FROM wiki_contents ORDER BY id',
  projects: 'SELECT id, name, description, status FROM projects ORDER BY id',
  users: 'SELECT login, firstname, lastname, status FROM users ORDER BY id',
};

const FIRST_SUBJECT = 'table.issues td.subject a';
const openTab = (name) => ({ clickOn: `#main-menu a.${name}` });
const OPEN_ISSUE_LIST = [
  { clickOn: '#top-menu a.projects' },
  { clickOn: '#projects-index a.project' },
  openTab('issues'),
];
const OPEN_FIRST_ISSUE = [...OPEN_ISSUE_LIST, { clickOn: FIRST_SUBJECT }];

/** Starts Debian's Redmine on SQLite and Puma, with sign-in required, and one project that both accounts manage. */
export async function startRedmine() {
  requirePackages('redmine', 'redmine-sqlite', 'puma');
  const directory = createServerDirectory('redmine');
  const databasePath = join(directory.path, 'redmine.sqlite');
  directory.writeFiles({
    Gemfile: GEMFILE,
    'config.ru': RACKUP_SCRIPT,
    'seed.rb': SEED_SCRIPT,
    'seed.json': JSON.stringify({ accounts: ACCOUNTS, fullNames: FULL_NAMES, subjects: SUBJECTS }),
    'config/database.yml': JSON.stringify({
      production: { adapter: 'sqlite3', database: databasePath, timeout: 10_000 },
    }),
    'config/secret_key.txt': crypto.randomUUID(),
    'log/production.log': '',
  });
  const port = await findFreePort(HOST);
  const origin = `http://${HOST}:${port}`;
  await directory.startServer(
    ['ruby', '-rbundler/setup', '/usr/bin/puma', '--threads', '4:4', '--bind', `tcp://${HOST}:${port}`],
    { host: HOST, port },
    {
      BUNDLE_GEMFILE: join(directory.path, 'Gemfile'),
      HOME: directory.path,
      INSTANCE_DIRECTORY: directory.path,
      LANG: 'C.UTF-8',
      RAILS_ENV: 'production',
      TMPDIR: directory.path,
      // Redmine stores local time, and SQLite's datetime() returns UTC.
      TZ: 'UTC',
    },
  );
  function runQuery(query, ...parameters) {
    using database = new DatabaseSync(databasePath, { timeout: 10_000 });
    return database.prepare(query).all(...parameters);
  }
  return {
    origin,
    site: { id: 'redmine', domains: [HOST], home: `${origin}/` },
    accounts: ACCOUNTS,
    close: directory.close,
    readData: () => Object.fromEntries(Object.entries(CONTENT_QUERIES).map(([name, query]) => [name, runQuery(query)])),
    listEditors: (marker) =>
      runQuery(
        'SELECT login FROM issues JOIN users ON users.id = author_id WHERE subject = ? ORDER BY issues.id',
        marker,
      ).map(({ login }) => ACCOUNTS.find(({ username }) => username === login)?.label ?? login),
    expireSignIns: () => runQuery("DELETE FROM tokens WHERE action IN ('session', 'autologin')"),
    async signIn(page, { username, password }) {
      await page.goto(`${origin}/login`);
      await page.fill('#username', username);
      await page.fill('#password', password);
      await page.click('#login-submit');
      await page.waitForSelector('#loggedas');
    },
    list: {
      steps: OPEN_ISSUE_LIST,
      firstItem: FIRST_SUBJECT,
      addFirstItem: () =>
        runQuery(`INSERT INTO issues
          (id, root_id, lft, rgt, subject, project_id, tracker_id, status_id, priority_id, author_id, created_on, updated_on)
          SELECT id + 1, id + 1, 1, 2, 'Unload the newest delivery', project_id, tracker_id, status_id, priority_id, author_id,
            datetime(), datetime()
          FROM issues ORDER BY id DESC LIMIT 1`),
      listItems: () => runQuery('SELECT subject FROM issues ORDER BY id DESC').map(({ subject }) => subject),
    },
    tour: () => [
      ...OPEN_ISSUE_LIST,
      { clickOn: '.pagination .next a' },
      { clickOn: 'table.issues th a:text-is("Subject")' },
      // The session stores the sort order, which this link resets.
      { clickOn: '#query_form .buttons a.icon-reload' },
      { clickOn: FIRST_SUBJECT },
      { clickOn: '.next-prev-links a:has-text("Next")' },
      openTab('wiki'),
      openTab('activity'),
      openTab('gantt'),
      openTab('calendar'),
      { clickOn: '#q' },
      { type: 'ropes' },
      { keys: ['Enter'] },
      { clickOn: '#search-results dt a' },
      { clickOn: '#top-menu a.my-page' },
      { clickOn: '#loggedas a' },
    ],
    // A note on an issue would be a message, which the scenario's contract does not allow.
    edit: (_account, marker) => [
      ...OPEN_ISSUE_LIST,
      { clickOn: '#content a.new-issue' },
      { clickOn: '#issue_subject' },
      { type: marker },
      { clickOn: '#issue-form input[name=commit]' },
    ],
    // The subject is blank. Redmine responds with status 200 and the form, below a validation message.
    rejectedEdit: () => [
      ...OPEN_ISSUE_LIST,
      { clickOn: '#content a.new-issue' },
      { clickOn: '#issue_description' },
      { type: 'Two pallets are missing.' },
      { clickOn: '#issue-form input[name=commit]' },
    ],
    // The link submits a POST with `_method=delete`.
    remove: () => [
      ...OPEN_FIRST_ISSUE,
      { clickOn: '#content > .contextual .drdn-trigger' },
      { clickOn: '#content > .contextual a.icon-del' },
      { dialog: { accept: true } },
    ],
  };
}
