import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { startMariaDb } from './mariadb';
import { requirePackages } from './packages';
import { createServerDirectory } from './server';

const HOST = '127.0.0.5';
const ACCOUNTS = [
  { label: 'ana', username: 'ana', password: 'blog-Pass-ana-17' },
  { label: 'bo', username: 'bo', password: 'blog-Pass-bo-84' },
];

const buildConfiguration = (origin, socketPath) => `<?php
define('DB_NAME', 'wordpress');
define('DB_USER', 'wordpress');
define('DB_PASSWORD', 'wordpress');
define('DB_HOST', 'localhost:${socketPath}');
define('WP_HOME', '${origin}');
define('WP_SITEURL', '${origin}');
define('WP_HTTP_BLOCK_EXTERNAL', true);
define('DISABLE_WP_CRON', true);
define('AUTOMATIC_UPDATER_DISABLED', true);
$table_prefix = 'wp_';
require_once ABSPATH . 'wp-settings.php';`;

/** Disables update checks, mail and the emoji CDN. Logs each update of a post: identical saves create no revision. */
const MUST_USE_PLUGIN = `<?php
foreach (['core', 'plugins', 'themes'] as $kind) remove_action('admin_init', "_maybe_update_$kind");
add_filter('pre_http_request', fn() => new WP_Error('offline', 'HTTP requests are disabled.'));
add_filter('pre_wp_mail', '__return_true');
remove_action('wp_head', 'print_emoji_detection_script', 7);
add_action('admin_init', fn() => remove_action('admin_print_scripts', 'print_emoji_detection_script'));
add_action('post_updated', function ($id, $post) {
  if ($post->post_type === 'post')
    $GLOBALS['wpdb']->insert('audit_log', ['login' => wp_get_current_user()->user_login, 'content' => $post->post_content]);
}, 10, 2);`;

/** Each account gets its own post, because the editor locks a post against other users for 150 s. */
const INSTALL_SCRIPT = `<?php
define('WP_INSTALLING', true);
require __DIR__ . '/www/wp-load.php';
require ABSPATH . 'wp-admin/includes/upgrade.php';
wp_install('Warehouse', 'owner', 'owner@blog.test', false, '', wp_generate_password());
foreach (['show_avatars' => 0, 'default_pingback_flag' => 0, 'permalink_structure' => ''] as $name => $value)
  update_option($name, $value);
$insert_post = fn($title, $author, $date) => wp_insert_post([
  'post_title' => $title, 'post_author' => $author, 'post_status' => 'publish', 'post_date' => $date,
  'post_content' => '<!-- wp:paragraph --><p>Rope and carabiners.</p><!-- /wp:paragraph -->',
]);
for ($day = 1; $day <= 24; $day++) $insert_post("Delivery $day", 1, sprintf('2024-03-%02d 09:00:00', $day));
foreach (json_decode($argv[1]) as $index => $account) {
  $id = wp_insert_user([
    'user_login' => $account->username, 'user_pass' => $account->password,
    'user_email' => "$account->username@blog.test", 'role' => 'administrator',
  ]);
  // The editor's welcome guide loads its images from an external host.
  update_user_meta($id, 'wp_persisted_preferences', ['core/edit-post' => ['welcomeGuide' => false], '_modified' => date('c')]);
  $insert_post('Inventory ' . ($index + 1), $id, '2024-04-01 09:00:00');
}
wp_insert_term('Hardware', 'category');
$upload = wp_upload_bits('prices.txt', null, 'Rope 12');
wp_insert_attachment(['post_title' => 'Price list', 'post_mime_type' => 'text/plain', 'post_author' => 1], $upload['file']);`;

const CONTENT_QUERIES = {
  // Opening the dashboard creates an empty auto-draft, and opening the editor a `wp_global_styles` post.
  posts: `SELECT ID, post_type, post_status, post_author, post_title, post_content, post_modified
    FROM wp_posts WHERE post_status <> 'auto-draft' AND post_type <> 'wp_global_styles' ORDER BY ID`,
  comments: 'SELECT comment_ID, comment_approved, comment_content FROM wp_comments ORDER BY 1',
  terms: 'SELECT term_id, name FROM wp_terms JOIN wp_term_taxonomy USING (term_id) WHERE taxonomy <> "wp_theme"',
  users: 'SELECT user_login, user_email, display_name FROM wp_users ORDER BY 1',
};

const openMenu = (id) => ({ clickOn: `#menu-${id} > a` });
const getPostRow = ({ label }) =>
  `#the-list tr:has(.row-title:text-is("Inventory ${ACCOUNTS.findIndex((account) => account.label === label) + 1}"))`;
const clickRowAction = (account, action) => [
  { hoverOn: `${getPostRow(account)} .row-title` },
  { clickOn: `${getPostRow(account)} .row-actions .${action} a` },
];

/** Starts Debian's WordPress with plain permalinks, so that the block editor calls the REST API through `rest_route`. */
export async function startWordPress() {
  requirePackages('wordpress', 'wordpress-theme-twentytwentythree', 'php-cli', 'php-mysql', 'php-xml', 'php-mbstring');
  const directory = createServerDirectory('wordpress');
  const root = join(directory.path, 'www');
  // WordPress reads wp-config.php from its own directory, so the tests need a copy.
  execFileSync('cp', ['--recursive', '--dereference', '/usr/share/wordpress', root]);
  const database = await startMariaDb(directory);
  database.runQuery(`CREATE DATABASE wordpress;
    GRANT ALL ON wordpress.* TO wordpress@localhost IDENTIFIED BY 'wordpress';
    CREATE TABLE wordpress.audit_log (id INT PRIMARY KEY AUTO_INCREMENT, login VARCHAR(60), content TEXT)`);
  const runQuery = (sql) => database.runQuery(`USE wordpress; ${sql}`);
  const origin = await directory.startPhpServer(HOST, root);
  directory.writeFiles({
    'www/wp-config.php': buildConfiguration(origin, database.socketPath),
    'www/wp-content/mu-plugins/test-setup.php': MUST_USE_PLUGIN,
    'install.php': INSTALL_SCRIPT,
  });
  execFileSync('php', [join(directory.path, 'install.php'), JSON.stringify(ACCOUNTS)], { stdio: 'pipe' });
  return {
    origin,
    site: { id: 'wordpress', domains: [HOST], home: `${origin}/wp-admin/` },
    accounts: ACCOUNTS,
    close: directory.close,
    readData: () => Object.fromEntries(Object.entries(CONTENT_QUERIES).map(([name, sql]) => [name, runQuery(sql)])),
    listEditors: (marker) => runQuery(`SELECT login FROM audit_log WHERE INSTR(content, '${marker}') ORDER BY id`),
    expireSignIns: () => runQuery("DELETE FROM wp_usermeta WHERE meta_key = 'session_tokens'"),
    async signIn(page, { username, password }) {
      await page.goto(`${origin}/wp-login.php`);
      // The page moves the focus to this field 200 ms after it loads.
      await page.waitForSelector('#user_login:focus');
      await page.fill('#user_login', username);
      await page.fill('#user_pass', password);
      await page.click('#wp-submit');
      await page.waitForSelector('#wp-admin-bar-my-account');
    },
    list: {
      steps: [openMenu('posts')],
      firstItem: '#the-list .row-title',
      addFirstItem: () =>
        runQuery(`INSERT INTO wp_posts (post_author, post_date, post_title, post_content, post_excerpt, to_ping, pinged, post_content_filtered)
          VALUES (1, NOW() + INTERVAL 1 DAY, 'Newest delivery', '', '', '', '', '')`),
      listItems: () =>
        runQuery(
          "SELECT post_title FROM wp_posts WHERE post_type = 'post' AND post_status = 'publish' ORDER BY post_date DESC",
        ),
    },
    tour: (account) => [
      openMenu('posts'),
      { clickOn: '.tablenav.top a.next-page' },
      { clickOn: '#post-search-input' },
      { type: 'Inventory' },
      { keys: ['Enter'] },
      { clickOn: 'thead #title a' },
      ...clickRowAction(account, 'edit'),
      { clickOn: 'p.wp-block-paragraph' },
      { clickOn: 'a.edit-post-fullscreen-mode-close' },
      openMenu('media'),
      { clickOn: '.attachments li.attachment' },
      { clickOn: '.media-modal-close' },
      openMenu('pages'),
      openMenu('comments'),
      openMenu('users'),
    ],
    edit: (account, marker) => [
      openMenu('posts'),
      ...clickRowAction(account, 'edit'),
      { clickOn: 'p.wp-block-paragraph' },
      { keys: ['Control', 'a'] },
      { type: marker },
      { clickOn: '.editor-post-publish-button' },
    ],
    // The category exists already. WordPress answers 200, with the error in an XML body.
    rejectedEdit: () => [
      openMenu('posts'),
      { clickOn: '#menu-posts a:text-is("Categories")' },
      { clickOn: '#tag-name' },
      { type: 'Hardware' },
      { clickOn: '#submit' },
    ],
    // The Trash link is a GET.
    remove: (account) => [openMenu('posts'), ...clickRowAction(account, 'trash')],
  };
}
