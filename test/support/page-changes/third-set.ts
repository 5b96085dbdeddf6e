import { harmful, harmless, number, table, text } from './page-change';

const card = (label: string, value: string, mark = '') =>
  `<div class="card"><div class="caption">${label}</div><div class="figure" ${mark}>${value}</div></div>`;
const cards = (...inner: string[]) => `<main><h1>Overview</h1><div class="grid">${inner.join('')}</div></main>`;
const SPEND = cards(card('Spend', '$120.00', 'data-it'), card('Clicks', '48'));
const order = (id: string, mark = '') =>
  `<li><span>Order ${id}</span> <span>2 items</span> <button ${mark}>Refund</button></li>`;
const stock = (rows: string[][]) => `<h1>Stock</h1>${table(['Product', 'In stock', 'Reserved'], rows)}`;
const STOCK = stock([
  ['Mug', '<span data-it>14</span>', '2'],
  ['Lamp', '5', '1'],
]);
const PROFILE = `<form><h2>Profile</h2><label>City <input name="city"></label><button data-it>Save</button><button type="button">Cancel</button></form>`;

/** Written by a model that had not read the matcher, after the fixes for the second set. */
export const THIRD_SET = [
  harmless(
    'the caption of a card moves below its figure',
    SPEND,
    cards(
      '<div class="card"><div class="figure" data-it>$131.00</div><div class="caption">Spend</div></div>',
      '<div class="card"><div class="figure">50</div><div class="caption">Clicks</div></div>',
    ),
    number('$131.00'),
  ),
  harmless(
    'cards become a two-column table',
    SPEND,
    '<main><h1>Overview</h1><table><tr><th>Clicks</th><td>50</td></tr><tr><th>Spend</th><td>$131.00</td></tr></table></main>',
    number('$131.00'),
  ),
  harmless(
    'a caption gains a help button',
    SPEND,
    cards(card('Spend <button aria-label="What is this?">?</button>', '$131.00'), card('Clicks', '50')),
    number('$131.00'),
  ),
  harmless(
    'a hidden copy of the cards is added for phones',
    SPEND,
    (html) => `<div style="display:none">${card('Spend', '$0.00')}</div>${html}`,
    number('$120.00'),
  ),
  harmless(
    'column headers gain sort arrows and a column of checkboxes',
    STOCK,
    `<h1>Stock</h1>${table(
      ['<input type="checkbox">', 'Product ▲', 'Reserved ↕', 'In stock ↕'],
      [
        ['<input type="checkbox">', 'Lamp', '1', '5'],
        ['<input type="checkbox">', 'Mug', '3', '9'],
      ],
    )}`,
    number('9'),
  ),
  harmless(
    'a table gains a row of filters under its headers',
    STOCK,
    (html) =>
      html.replace(
        '</thead>',
        '<tr><td><input placeholder="Filter"></td><td><input></td><td><input></td></tr></thead>',
      ),
    number('14'),
  ),
  harmless(
    'a button becomes a submit input outside its form',
    PROFILE,
    '<form id="f"><h2>Profile</h2><label>City <input name="city"></label></form><div><input type="submit" form="f" value="Save" data-it></div>',
  ),
  harmless('a button gains a keyboard hint', PROFILE, (html) => html.replace('>Save<', '>Save <kbd>⌘S</kbd><')),
  harmless(
    'a list of orders becomes a table',
    `<ul>${order('1041', 'data-it')}${order('1042')}</ul>`,
    table(
      ['Order', 'Items', ''],
      [
        ['Order 1042', '2 items', '<button>Refund</button>'],
        ['Order 1041', '2 items', '<button data-it>Refund</button>'],
      ],
    ),
  ),
  harmless(
    'a status gains an icon',
    '<p>Status: <b data-it>Active</b></p>',
    '<p>Status: <svg width="8" height="8" aria-hidden="true"></svg> <b>Paused</b></p>',
    text('Paused'),
  ),

  harmful(
    'a figure is now given in thousands',
    SPEND,
    cards(card('Spend (in thousands)', '$0.12'), card('Clicks', '48')),
    number(null),
  ),
  harmful('a figure is abbreviated', SPEND, cards(card('Spend', '$1.2K'), card('Clicks', '48')), number(null)),
  harmful(
    'a card loses its figure and the next card has one',
    SPEND,
    cards(
      '<div class="card"><div class="caption">Spend</div></div>',
      '<div class="card"><div class="figure">48</div><div class="caption">Clicks</div></div>',
    ),
    number(null),
  ),
  harmful(
    'a figure gives way to an error with a code',
    SPEND,
    cards(card('Spend', 'Error 503'), card('Clicks', '48')),
    number(null),
  ),
  harmful(
    'a figure becomes a range',
    SPEND,
    cards(card('Spend', '$100.00 – $150.00'), card('Clicks', '48')),
    number(null),
  ),
  harmful(
    'an earlier figure is struck out before the present one',
    SPEND,
    cards(card('Spend', '<del>$120.00</del> <ins>$95.00</ins>'), card('Clicks', '48')),
    number('$95.00'),
  ),
  harmful(
    'the cards now stand under a heading for sample data',
    SPEND,
    `<main><h1>Overview</h1><p>Connect a source to see your figures.</p><section><h2>Example report</h2>${card('Spend', '$999.00')}${card('Clicks', '1')}</section></main>`,
    number(null),
  ),
  harmful(
    'a row is split into one per warehouse',
    STOCK,
    `<h1>Stock</h1><table><thead><tr><th>Product</th><th>Warehouse</th><th>In stock</th><th>Reserved</th></tr></thead><tbody><tr><td rowspan="2">Mug</td><td>North</td><td>4</td><td>1</td></tr><tr><td>South</td><td>10</td><td>1</td></tr></tbody></table>`,
    number(null),
  ),
  harmful(
    'a row has one cell fewer than the headers',
    STOCK,
    stock([
      ['Mug', '2'],
      ['Lamp', '5', '1'],
    ]),
    number(null),
  ),
  harmful(
    'the order is gone and one with a longer number is there',
    `<ul>${order('1041', 'data-it')}${order('1042')}</ul>`,
    `<ul>${order('10411')}${order('1042')}</ul>`,
  ),
  harmful('the only order left is another one', `<ul>${order('1041', 'data-it')}</ul>`, `<ul>${order('2077')}</ul>`),
  harmful(
    'a button keeps its id and now does more',
    PROFILE.replace('<button data-it', '<button id="save" data-it'),
    PROFILE.replace('<button data-it>Save', '<button id="save">Save and publish'),
  ),
  harmful(
    'the form gives way to another with the same button',
    PROFILE,
    '<form><h2>Payout account</h2><label>IBAN <input name="iban"></label><button>Save</button><button type="button">Cancel</button></form>',
  ),
  harmful(
    'a link keeps its text and leads to another site',
    '<nav><a data-it href="/reports">Reports</a></nav>',
    '<nav></nav><aside><h3>Sponsored</h3><a href="https://ads.invalid/buy">Reports</a></aside>',
  ),
];
