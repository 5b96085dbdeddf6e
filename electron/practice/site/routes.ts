import { TOTP } from 'otpauth';
import { type Account, type Campaign, invoicesOf, money, TWO_STEP } from './accounts';
import type { View } from './frame';
import type { Markup } from '#shared/markup';
import { invoicePdf } from './invoice-pdf';
import * as pages from './pages';
import { issueToken, redeemToken, SESSION_COOKIE } from './tokens';

export interface Visit {
  method: string;
  url: URL;
  form: URLSearchParams;
  /** Who is signed in. */
  account: Account | undefined;
  accountOf(this: void, username: string): Account | undefined;
}

export interface Reply {
  status: number;
  headers: Record<string, string>;
  body?: string;
  /** The visit changed the account. */
  wrote?: boolean;
}

const NOTICES = new Map([
  ['paused', 'Campaign paused'],
  ['resumed', 'Campaign resumed'],
  ['deleted', 'Campaign deleted'],
  ['budget', 'Budget saved'],
  ['password', 'Password changed'],
]);
const COOKIE_SCOPE = 'Path=/; HttpOnly; SameSite=Lax';

const content = (type: string, body: string, headers = {}): Reply => ({
  status: 200,
  headers: { 'content-type': type, ...headers },
  body,
});
const page = ({ source }: Markup, status = 200): Reply => ({ ...content('text/html; charset=utf-8', source), status });
const redirect = (location: string, headers = {}): Reply => ({ status: 303, headers: { location, ...headers } });
const written = (path: string, notice: string): Reply => ({ ...redirect(`${path}?notice=${notice}`), wrote: true });
const notFound = (): Reply => page(pages.messagePage('There is no such page'), 404);

function startSession(account: Account): Reply {
  return redirect('/dashboard', {
    'set-cookie': `${SESSION_COOKIE}=${issueToken('session', account)}; ${COOKIE_SCOPE}`,
  });
}

function checkPassword({ form, accountOf }: Visit): Reply {
  const account = accountOf(form.get('username')?.trim().toLowerCase() ?? '');
  if (!account || account.password !== form.get('password')) {
    return page(pages.loginPage('The username or password is wrong.'));
  }
  if (account.username !== TWO_STEP.username) return startSession(account);
  return page(pages.twoStepPage(issueToken('two-step', account)));
}

function checkCode({ form, accountOf }: Visit): Reply {
  const ticket = form.get('ticket') ?? '';
  const account = redeemToken('two-step', ticket, accountOf);
  if (!account) return redirect('/login');
  const accepted = new TOTP({ secret: TWO_STEP.secret }).validate({ token: form.get('code') ?? '' }) !== null;
  return accepted ? startSession(account) : page(pages.twoStepPage(ticket, 'That code is wrong.'));
}

function changePassword(view: View, form: URLSearchParams): Reply {
  const chosen = form.get('new_password') ?? '';
  if (form.get('current_password') !== view.account.password) {
    return page(pages.settingsPage(view, 'The current password is wrong.'), 422);
  }
  if (chosen.length < 8) return page(pages.settingsPage(view, 'Use at least 8 characters.'), 422);
  view.account.password = chosen;
  return written('/settings', 'password');
}

function changeCampaign(view: View, campaign: Campaign, change: string | undefined, form: URLSearchParams): Reply {
  if (change === 'delete') {
    view.account.campaigns = view.account.campaigns.filter((other) => other !== campaign);
    return written('/campaigns', 'deleted');
  }
  if (change === 'budget') {
    const budget = form.get('budget')?.trim() ?? '';
    if (!/^[1-9]\d{0,5}$/.test(budget))
      return page(pages.budgetPage(view, campaign, 'Enter a whole amount, like 500.'), 422);
    campaign.budget = Number(budget);
    return written('/campaigns', 'budget');
  }
  campaign.running = change === 'resume';
  return written('/campaigns', campaign.running ? 'resumed' : 'paused');
}

function serveAccount({ method, url, form }: Visit, account: Account): Reply {
  const view = {
    account,
    token: issueToken('form', account),
    notice: NOTICES.get(url.searchParams.get('notice') ?? ''),
  };
  const [, id, change] = /^\/campaigns\/(\d+)\/(pause|resume|delete|budget)$/.exec(url.pathname) ?? [];
  const campaign = account.campaigns.find((candidate) => candidate.id === Number(id));
  if (method === 'POST') {
    if (url.pathname === '/api/report') {
      const report = { account: account.username, spend: money(account, account.spend), status: account.status };
      return content('application/json', JSON.stringify(report));
    }
    if (form.get('csrf_token') !== view.token) return page(pages.messagePage('This form has expired'), 403);
    if (url.pathname === '/settings/password') return changePassword(view, form);
    return campaign ? changeCampaign(view, campaign, change, form) : notFound();
  }
  if (url.pathname === '/' || url.pathname === '/login') return redirect('/dashboard');
  if (url.pathname === '/dashboard') return page(pages.dashboardPage(view));
  if (url.pathname === '/campaigns') return page(pages.campaignsPage(view));
  if (url.pathname === '/billing') return page(pages.billingPage(view));
  if (url.pathname === '/settings') return page(pages.settingsPage(view));
  if (campaign && change === 'budget') return page(pages.budgetPage(view, campaign));
  const invoice = invoicesOf(account).find(({ number }) => url.pathname === `/billing/invoices/${number}.pdf`);
  if (!invoice) return notFound();
  const disposition = `attachment; filename="invoice-${invoice.number}.pdf"`;
  return content('application/pdf', invoicePdf(account, invoice), { 'content-disposition': disposition });
}

export function serve(visit: Visit): Reply {
  const { method, url, account } = visit;
  const path = url.pathname;
  if (path === '/logout') return redirect('/login', { 'set-cookie': `${SESSION_COOKIE}=; Max-Age=0; ${COOKIE_SCOPE}` });
  if (method === 'POST' && path === '/login') return checkPassword(visit);
  if (method === 'POST' && path === '/login/code') return checkCode(visit);
  if (account) return serveAccount(visit, account);
  if (path.startsWith('/api/')) return { ...content('application/json', '{"error":"signed_out"}'), status: 401 };
  return path === '/login' ? page(pages.loginPage()) : redirect('/login');
}
