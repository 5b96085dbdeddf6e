import styles from '../../../resources/practice/styles.html?raw';
import type { Account } from './accounts';
import { Markup, markup } from '#shared/markup';

const icon = (path: string): Markup => markup`<svg viewBox="0 0 20 20" aria-hidden="true"><path d="${path}"/></svg>`;

const SECTIONS = [
  { name: 'Overview', path: '/dashboard', icon: icon('M4 16v-5M10 16V4M16 16V8') },
  { name: 'Campaigns', path: '/campaigns', icon: icon('M5 17V3m0 1h11l-3 4 3 4H5') },
  { name: 'Billing', path: '/billing', icon: icon('M3 5h14v10H3zM3 9h14') },
  { name: 'Settings', path: '/settings', icon: icon('M3 6h14M3 14h14M7 3.5v5M13 11.5v5') },
] as const;

const BRAND = markup`<div class="brand">${icon('M4 14l4-5 3 3 5-7')}Larkspur Ads</div>`;

export interface View {
  account: Account;
  /** Goes into every form that changes something. */
  token: string;
  notice?: string;
}

function documentOf(title: string, language: string, kind: string, body: Markup): Markup {
  return markup`<!doctype html>
<html lang="${language}">
<head>
  <meta charset="utf-8">
  <meta name="viewport" content="width=device-width">
  <title>${title} · Larkspur Ads</title>
  <link rel="icon" href="data:,">
  ${new Markup(styles)}
</head>
<body class="${kind}">
  ${body}
  <footer>A practice site that comes with Belay. Its accounts and figures are made up.</footer>
</body>
</html>`;
}

export function signedInPage(
  { account, notice }: View,
  section: (typeof SECTIONS)[number]['name'],
  heading: string,
  content: Markup,
  tools?: Markup,
): Markup {
  const links = SECTIONS.map(
    (link) =>
      markup`<a href="${link.path}" aria-current="${link.name === section ? 'page' : 'false'}">${link.icon}${link.name}</a>`,
  );
  const body = markup`
  <aside>${BRAND}<nav aria-label="Sections">${links}</nav></aside>
  <header>
    <span class="muted">Ad account</span><strong id="account-name">${account.username}</strong>
    <a class="button quiet" href="/logout">Sign out</a>
  </header>
  <main>
    <div class="heading"><h1>${heading}</h1>${notice && markup`<p role="status">${notice}</p>`}${tools}</div>
    ${content}
  </main>`;
  return documentOf(`${heading} · ${account.username}`, account.language, 'signed-in', body);
}

export function signedOutPage(heading: string, content: Markup): Markup {
  return documentOf(heading, 'en', 'signed-out', markup`<main>${BRAND}<h1>${heading}</h1>${content}</main>`);
}
