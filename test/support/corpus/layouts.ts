import type { StopReason } from '#shared/stops';

/** A fixture page. Its expected stop is model-labelled; null is an ordinary page. */
export interface CorpusPage {
  stop: StopReason | null;
  name: string;
  language: string;
  path: string;
  body: string;
  status: number;
}

export const page = (
  stop: StopReason | null,
  name: string,
  language: string,
  path: string,
  body: string,
  status = 200,
): CorpusPage => ({ stop, name, language, path, body, status });

export const input = (label: string, attributes = '') => `<p><label>${label} <input ${attributes}></label></p>`;
export const password = (label: string, attributes = '') => input(label, `type="password" ${attributes}`);
export const button = (label: string) => `<button>${label}</button>`;
export const form = (...parts: string[]) => `<form method="post">${parts.join('')}</form>`;
export const text = (...paragraphs: string[]) => paragraphs.map((words) => `<p>${words}</p>`).join('');
export const list = (...items: string[]) => `<ul>${items.map((item) => `<li>${item}</li>`).join('')}</ul>`;
export const frame = (url: string, size = 'width="304" height="78"') => `<iframe src="${url}" ${size}></iframe>`;
export const digits = '<input maxlength="1" size="1" inputmode="numeric">'.repeat(6);

/** Rows are cells joined by `;`, and the first is the header. */
export function table(head: string, ...rows: string[]) {
  const cells = (row: string, tag: string) =>
    `<tr>${row
      .split(';')
      .map((cell) => `<${tag}>${cell}</${tag}>`)
      .join('')}</tr>`;
  return `<table><thead>${cells(head, 'th')}</thead><tbody>${rows.map((row) => cells(row, 'td')).join('')}</tbody></table>`;
}

export const figures = table(
  'ID;Q1;Q2',
  ...Array.from({ length: 8 }, (_, row) => `A-${100 + row};${row * 37};${row * 91}`),
);

/** A signed-in application with landmarks. */
export const app = (heading: string, content: string, footer = '') =>
  `<header><a href="/">Northwind</a> <span>us-03</span> <a href="/logout">Sign out</a></header>
   <nav><a href="/">Home</a> <a href="/settings">Settings</a> <a href="/billing">Billing</a></nav>
   <main><h1>${heading}</h1>${content}</main><footer>© Northwind ${footer}</footer>`;

/** The same from bare boxes, as older and generated sites have it. */
export const boxes = (heading: string, content: string, footer = '') =>
  `<div class="wrap"><div class="topbar"><a href="/">Northwind</a> us-03</div>
   <div class="content"><h2>${heading}</h2>${content}</div><div id="footer">© Northwind ${footer}</div></div>`;

/** One box in the middle of an empty page. */
export const card = (heading: string, content: string) =>
  `<div style="width:420px;margin:60px auto"><b>Northwind</b><h1>${heading}</h1>${content}</div>`;

export const article = (heading: string, ...paragraphs: string[]) =>
  `<header><a href="/">Northwind</a></header><main><article><h1>${heading}</h1>${text(...paragraphs)}</article></main>`;

export const dialog = (heading: string, content: string) =>
  `<div role="dialog" aria-modal="true" style="position:fixed;inset:20% 30%;background:#fff"><h2>${heading}</h2>${content}</div>`;

/** A dialog that does not say that it is one. */
export const overlay = (content: string) =>
  `<div style="position:fixed;inset:0;background:#0008"><div style="margin:20vh auto;width:420px;height:50vh;background:#fff">${content}</div></div>`;

/** Labels are joined by `;`. */
export const links = (labels: string) =>
  labels
    .split(';')
    .map((label) => `<a href="#">${label}</a>`)
    .join(' ');
export const choices = (type: 'radio' | 'checkbox', labels: string) =>
  labels
    .split(';')
    .map((label) => input(label, `type="${type}" name="choice"`))
    .join('');
export const banner = (words: string) => `<div role="alert" style="padding:12px;background:#fee">${words}</div>`;

/** An admin panel with a side menu and a search box. */
export const panel = (menu: string, heading: string, content: string, above = '') =>
  `<div style="display:flex;gap:24px"><aside style="width:200px;display:grid;align-content:start">${links(menu)}</aside>
   <div style="flex:1"><header><input type="search"> <button>AK</button></header>${above}<h1>${heading}</h1>${content}</div></div>`;

/** A public page with the site's search box, menu and small print around it. */
export const storefront = (menu: string, heading: string, content: string) =>
  `<header><a href="/">Northwind</a> <input type="search"> ${links(menu)}</header>
   <div id="page"><h1>${heading}</h1>${content}</div><div class="legal">© 2027 Northwind Ltd ${links('English;Deutsch;日本語')}</div>`;
