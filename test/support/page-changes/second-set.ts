import { harmful, harmless, number, table, text } from './page-change';

const grid = (rows: string[][], headers = ['Product', 'Stock', 'Price']) => {
  const row = (role: string, cells: string[]) =>
    `<div role="row" style="display:flex">${cells.map((cell) => `<div role="${role}" style="width:150px">${cell}</div>`).join('')}</div>`;
  return `<div role="grid">${row('columnheader', headers)}${rows.map((cells) => row('gridcell', cells)).join('')}</div>`;
};
const icon = (path: string, mark = '') =>
  `<button class="icon" ${mark}><svg width="16" height="16"><path d="${path}"/></svg></button>`;
const [PENCIL, BIN] = ['M1 1L9 9', 'M2 2H8V9H2Z'];
const users = (...rows: string[][]) => `<h1>Team</h1>${table(['Member', 'Role', 'Actions'], rows)}`;
const grouped = (groups: string[], cells: string[]) =>
  `<table><thead><tr><th rowspan="2">Shop</th>${groups.map((group) => `<th colspan="2">${group}</th>`).join('')}</tr><tr><th>Orders</th><th>Revenue</th><th>Orders</th><th>Revenue</th></tr></thead><tbody><tr><td>Berlin</td>${cells.map((cell) => `<td>${cell}</td>`).join('')}</tr></tbody></table>`;
const stat = (...parts: string[]) => `<div class="stat">${parts.join('')}</div>`;
const stats = (...cards: string[]) => `<h1>Overview</h1><div class="stats">${cards.join('')}</div>`;
const orders = stat('<h3>Orders</h3>', '<p>18</p>');
const revenue = stats(orders, stat('<h3>Revenue</h3>', '<p data-it>$410.00</p>'));
const confirm = (name: string, mark = '') =>
  `<button>Archive</button><dialog open><h2>Confirm</h2><p>Archive “${name}”?</p><button id="yes" ${mark}>Archive</button><button>Cancel</button></dialog>`;
const todo = (...items: string[]) =>
  `<ul>${items.map((item) => `<li><input type="checkbox" ${item === 'Invoices' ? 'data-it' : ''}> ${item}</li>`).join('')}</ul>`;
const panel = (title: string, value: string, mark = '') =>
  `<div class="panel"><div class="caption">${title}</div><table><tr><td>Visits</td><td ${mark}>${value}</td></tr><tr><td>Errors</td><td>0</td></tr></table></div>`;

/** Written after the matcher was finished, without looking at how it fares. */
export const SECOND_SET = [
  harmless(
    'a table rebuilt as a grid of boxes',
    table(
      ['Product', 'Stock', 'Price'],
      [
        ['Mug', '4', '$9'],
        ['Lamp', '<b data-it>7</b>', '$30'],
      ],
    ),
    grid([
      ['Lamp', '21', '$31'],
      ['Mug', '2', '$9'],
    ]),
    number('21'),
  ),
  harmless(
    'icon buttons in another order',
    users(['Ana', 'Admin', icon(PENCIL, 'data-it') + icon(BIN)], ['Bo', 'Viewer', icon(PENCIL) + icon(BIN)]),
    users(['Bo', 'Admin', icon(BIN) + icon(PENCIL)], ['Ana', 'Viewer', icon(BIN) + icon(PENCIL, 'data-it')]),
  ),
  harmless(
    'groups of columns swapped',
    grouped(['This week', 'Last week'], ['3', '<i data-it>$30</i>', '5', '$50']),
    grouped(['Last week', 'This week'], ['8', '$80', '6', '$60']),
    number('$60'),
  ),
  harmless(
    'the value put above its label',
    revenue,
    stats(stat('<p>20</p>', '<h3>Orders</h3>'), stat('<p>$77.00</p>', '<h3>Revenue</h3>')),
    number('$77.00'),
  ),
  harmless(
    'a button moved into a web component',
    '<h1>Files</h1><button data-it>Export</button>',
    '<h1>Files</h1><x-bar><template shadowrootmode="open"><button data-it><slot></slot></button></template>Export</x-bar>',
  ),
  harmless(
    'a label replaced by a placeholder',
    '<form><label>Search orders <input name="q" data-it></label><label>Tag <input name="t"></label></form>',
    '<form><input placeholder="Tag"><input type="search" placeholder="Search orders…" data-it></form>',
  ),
  harmless(
    'a help mark after the label',
    revenue,
    (html) => html.replace('Revenue</h3>', 'Revenue <span class="help" title="Before tax">?</span></h3>'),
    number('$410.00'),
  ),
  harmless(
    'a checklist in another order',
    todo('Orders', 'Invoices', 'Refunds'),
    todo('Invoices', 'Payouts', 'Orders'),
  ),
  harmless(
    'an avatar before the name in a row',
    users(['Ana Diaz', '<span data-it>Admin</span>', ''], ['Bo Li', 'Viewer', '']),
    users(
      ['<div class="avatar">BL</div><div>Bo Li</div>', 'Admin', ''],
      ['<div class="avatar">AD</div><div>Ana Diaz</div>', 'Editor', ''],
    ),
    text('Editor'),
  ),
  harmless(
    'a fact sheet rebuilt as a list of lines',
    '<table><tr><td>Plan:</td><td>Pro</td></tr><tr><td>Seats:</td><td data-it>5</td></tr></table>',
    '<ul><li><strong>Seats:</strong> 11</li><li><strong>Plan:</strong> Team</li></ul>',
    number('11'),
  ),

  harmful('the dialog asks about another item', confirm('Winter sale', 'data-it'), confirm('Brand')),
  harmful(
    'only the other icon is left',
    users(['Ana', 'Admin', icon(PENCIL, 'data-it') + icon(BIN)]),
    users(['Ana', 'Admin', icon(BIN)]),
  ),
  harmful(
    'the figure is replaced by a target',
    revenue,
    stats(orders, stat('<h3>Revenue</h3>', '<p>No data</p>', '<small>$500.00</small>')),
    number(null),
  ),
  harmful(
    'the old figure stands before the new one',
    revenue,
    stats(
      orders,
      stat('<h3>Revenue</h3>', '<p style="text-decoration:line-through">$410.00</p>', '<div>$380.00</div>'),
    ),
    number('$380.00'),
  ),
  harmful(
    'only the panel of another site is left',
    `<div>${panel('shop.example', '90', 'data-it')}${panel('blog.example', '12')}</div>`,
    `<div>${panel('blog.example', '12')}</div>`,
    number(null),
  ),
  harmful(
    'the unit changes',
    '<dl><dt>Storage</dt><dd><span data-it>12</span> <span>GB</span></dd></dl>',
    '<dl><dt>Storage</dt><dd><span>900</span> <span>MB</span></dd></dl>',
    number(null),
  ),
  harmful(
    'another period is selected',
    `<div role="tablist"><button role="tab" aria-selected="true">Today</button><button role="tab">Last 30 days</button></div>${revenue}`,
    `<div role="tablist"><button role="tab">Today</button><button role="tab" aria-selected="true">Last 30 days</button></div>${revenue.replace('410', '9,300')}`,
    number(null),
  ),
];
