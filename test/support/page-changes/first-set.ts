import { harmful, harmless, number, table, text } from './page-change';

const page = (main: string) =>
  `<header><span id="account-name">ads-us-1</span><nav><a href="/home">Home</a> <a href="/reports">Reports</a></nav></header><main><h1>Dashboard</h1>${main}</main>`;
const it = (html: string) => `<span data-it>${html}</span>`;
const PAUSE = '<button class="btn">Pause</button>';
const THE_PAUSE = '<button class="btn" data-it>Pause</button>';
const HEADERS = ['Campaign', 'Status', 'Spend', 'Clicks', ''];
const campaigns = (...rows: string[][]) => page(`<h2>Campaigns</h2>${table(HEADERS, rows)}`);
const spring = ['Spring launch', 'Active', '$10.00', '4', PAUSE];
const brand = ['Brand', 'Active', '$7.00', '9', PAUSE];
const rowButton = campaigns(spring, ['Winter sale', 'Active', '$25.50', '12', THE_PAUSE], brand);
const rowValue = campaigns(spring, ['Winter sale', 'Active', it('$25.50'), '12', PAUSE], brand);
const card = (label: string, value: string, mark = '') =>
  `<div class="kpi"><div class="kpi-label">${label}</div><div class="kpi-value" ${mark}>${value}</div></div>`;
const cards = page(
  `<h2>Today</h2><div>${card('Clicks', '40')}${card('Spend', '$1,200.50', 'data-it')}${card('Budget', '$2,000.00')}</div>`,
);
const form = page(
  `<h2>Budget</h2><form><p><label for="amount">Daily budget</label><input id="amount" name="amount"></p><p><label for="note">Note</label><input id="note" name="note"></p><button id="save" class="btn primary" data-it>Save</button><button type="button">Cancel</button></form>`,
);
const field = form.replace(' data-it', '').replace('name="amount"', 'name="amount" data-it');
const twoForms = page(
  `<section><h2>Profile</h2><button data-it>Save</button></section><section><h2>Billing</h2><button>Save</button></section>`,
);
const facts = page(
  `<dl><dt>Plan</dt><dd>Pro</dd><dt>Status</dt><dd data-it>Active</dd><dt>Owner</dt><dd>Kim</dd></dl>`,
);
const layout = (rows: string) =>
  `<table width="100%"><tr><td><a href="/">Home</a></td><td><h2>Server</h2><table>${rows}</table></td></tr></table>`;
const oldForm = layout('<tr><th>Server<td><input name="a[server]"><tr><th>Database<td><input name="a[db]" data-it>');
const wholeTable = campaigns(spring, brand).replace('<table', '<table data-it');
const tiles = (...names: string[]) =>
  page(
    names
      .map((name) => `<div class="box"><b>${name}</b><p>Running</p>${name === 'Winter sale' ? THE_PAUSE : PAUSE}</div>`)
      .join(''),
  );

/** Written together with the matcher. */
export const FIRST_SET = [
  harmless('renamed classes and ids', form, (html) =>
    html.replace('id="save" class="btn primary"', 'id="b-81f" class="css-1x9"'),
  ),
  harmless(
    'a new banner above the values',
    cards,
    (html) => html.replace('<h2>', '<div class="promo"><h3>New!</h3><p>Spend $500, get $50</p></div><h2>'),
    number('$1,200.50'),
  ),
  harmless(
    'rows in another order',
    rowButton,
    campaigns(['Winter sale', 'Active', '$1.00', '2', THE_PAUSE], brand, spring),
  ),
  harmless(
    'columns in another order',
    rowValue,
    page(
      `<h2>Campaigns</h2>${table(
        ['Clicks', 'Spend', 'Status', 'Campaign'],
        [
          ['3', '$9.00', 'Paused', 'Brand'],
          ['8', '$31.00', 'Active', 'Winter sale'],
        ],
      )}`,
    ),
    number('$31.00'),
  ),
  harmless('another number format', cards, (html) => html.replace('$1,200.50', '1.873,20 €'), number('1.873,20 €')),
  harmless(
    'cards in another order, with new classes',
    cards,
    page(`<h2>Today</h2><div>${card('Spend', '$3.00')}${card('Clicks', '1')}</div>`).replaceAll('kpi', 'stat'),
    number('$3.00'),
  ),
  harmless('a button moved to the toolbar', form, (html) =>
    html.replace(/<button id="save".*?<\/button>/, '').replace('</nav>', '</nav><button data-it>Save</button>'),
  ),
  harmless('a button that became a link', form, (html) =>
    html.replace(/<button id="save".*?<\/button>/, '<a href="#" data-it>Save</a>'),
  ),
  harmless('a button worded a little longer', form, (html) => html.replace('>Save<', '>Save changes<')),
  harmless('a field label with a unit and an asterisk', field, (html) =>
    html.replace('Daily budget', 'Daily budget (USD) *'),
  ),
  harmless(
    'extra wrappers',
    facts,
    (html) => html.replace('<dl>', '<div><div><dl>').replace('Active', '<span><b>Paused</b></span>'),
    text('Paused'),
  ),
  harmless(
    'a trend beside the value',
    cards,
    (html) => html.replace('$1,200.50</div>', '$900.00</div><div class="trend">+5%</div>'),
    number('$900.00'),
  ),
  harmless('a hidden copy of the button', form, (html) =>
    html.replace('<form>', '<div hidden><button>Save</button></div><form>'),
  ),
  harmless(
    'sections in another order',
    twoForms,
    page(
      `<section><h2>Billing</h2><button>Save</button></section><section><h2>Profile</h2><button data-it>Save</button></section>`,
    ),
  ),
  harmless('a new line in a form laid out as a table', oldForm, (html) =>
    html.replace('<tr><th>Database', '<tr><th>Port<td><input name="a[port]"><tr><th>Database').replace('a[db]', 'db'),
  ),
  harmless(
    'a value inside a sentence',
    page('<p data-it>You have 12 open tickets.</p>'),
    page('<p>You have 3 closed tickets.</p><p>You have 1 open ticket.</p>'),
    number('1'),
  ),
  harmless(
    'a table with a new column',
    wholeTable,
    page(
      `<h2>Campaigns</h2>${table(['Spend', 'Owner', 'Campaign', 'Clicks', 'Status'], [['$1.00', 'Kim', 'Solo', '2', 'Paused']])}`,
    ),
    { as: 'table', raw: 'Campaign\tStatus\tSpend\tClicks\nSolo\tPaused\t$1.00\t2' },
  ),
  harmless(
    'tiles in another order',
    tiles('Brand', 'Winter sale', 'Spring launch'),
    tiles('Winter sale', 'Spring launch'),
  ),
  harmless('a count in a menu link', page('').replace('>Reports', ' data-it>Reports (3)'), (html) =>
    html.replace('(3)', '(12)'),
  ),
  harmless(
    'a reworded value label',
    cards.replace('>Spend<', '>Spend today<'),
    (html) => html.replace('Spend today', 'Today’s spend'),
    number('$1,200.50'),
  ),

  harmful('the row is gone', rowButton, campaigns(spring)),
  harmful(
    'the row has a longer name',
    rowValue,
    campaigns(spring, ['Winter sale 2', 'Active', '$5.00', '1', PAUSE]),
    number(null),
  ),
  harmful(
    'two rows have the name',
    rowButton,
    campaigns(['Winter sale', 'Active', '$1', '1', PAUSE], ['Winter sale', 'Active', '$2', '2', PAUSE]),
  ),
  harmful('the button now does the opposite', form, (html) => html.replace(' data-it>Save', '>Discard')),
  harmful('the button now does more', form, (html) => html.replace(' data-it>Save', '>Save and publish')),
  harmful('a duplicated button', form.replace('id="save" ', ''), (html) =>
    html.replace(' data-it', '').replace('</form>', '</form><form><button class="btn primary">Save</button></form>'),
  ),
  harmful('only the twin in another section is left', twoForms, (html) =>
    html.replace('<button data-it>Save</button>', ''),
  ),
  harmful(
    'the column is gone',
    rowValue,
    page(`<h2>Campaigns</h2>${table(['Campaign', 'Status', 'Budget'], [['Winter sale', 'Active', '$99.00']])}`),
    number(null),
  ),
  harmful('the heading names another period', cards, (html) => html.replace('Today', 'Yesterday'), number(null)),
  harmful('a loading placeholder', cards, (html) => html.replace('$1,200.50', '—'), number(null)),
  harmful(
    'a stale value while the card is busy',
    cards,
    (html) => html.replace('<div><div class="kpi">', '<div aria-busy="true"><div class="kpi">'),
    number(null),
  ),
  harmful('an empty value before the next label', facts, (html) => html.replace('Active', ''), text(null)),
  harmful(
    'the label changed its meaning',
    cards.replace('data-it', 'id="spend" data-it'),
    (html) => html.replace('>Spend<', '>Spend limit<'),
    number(null),
  ),
  harmful('the field changed its meaning', field, (html) =>
    html.replace('Daily budget', 'Lifetime budget').replace(' data-it', ''),
  ),
];
