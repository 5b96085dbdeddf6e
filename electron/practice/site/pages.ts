import { type Account, type Campaign, count, invoicesOf, money } from './accounts';
import { signedInPage, signedOutPage, type View } from './frame';
import { type Markup, markup } from '#shared/markup';

const badge = (text: string, good: boolean): Markup => markup`<span class="badge ${good && 'good'}">${text}</span>`;
const problemLine = (problem?: string): Markup => markup`${problem && markup`<p role="alert">${problem}</p>`}`;
const csrfField = (view: View): Markup => markup`<input type="hidden" name="csrf_token" value="${view.token}">`;

function chart({ history }: Account): Markup {
  const highest = Math.max(...history);
  const bars = history.map((spend, day) => {
    const height = Math.round((spend / highest) * 118);
    return markup`<rect x="${day * 78 + 8}" y="${120 - height}" width="50" height="${height}" rx="4"/>`;
  });
  return markup`<section class="card chart">
    <h2>Daily spend <span class="muted">Last two weeks</span></h2>
    <svg viewBox="0 0 1080 120" preserveAspectRatio="none" role="img" aria-label="Daily spend over the last two weeks">
      <path d="M0 .5H1080M0 40.5H1080M0 80.5H1080"/>${bars}
    </svg>
  </section>`;
}

function campaignTable({ account }: View, actions?: (campaign: Campaign) => Markup): Markup {
  const rows = account.campaigns.map(
    (campaign) => markup`<tr>
      <th scope="row">${campaign.name}</th>
      <td class="muted">${campaign.channel}</td>
      <td>${badge(campaign.running ? 'Running' : 'Paused', campaign.running)}</td>
      <td class="number">${money(account, campaign.budget)}</td>
      <td class="number">${money(account, campaign.spend)}</td>
      ${actions ? markup`<td><div class="actions">${actions(campaign)}</div></td>` : markup`<td class="number">${count(account, campaign.clicks)}</td>`}
    </tr>`,
  );
  return markup`<table class="card ${!actions && 'compact'}">
    <thead><tr>
      <th>Campaign</th><th>Channel</th><th>Delivery</th><th class="number">Daily budget</th><th class="number">Cost</th>
      ${actions ? markup`<th class="number wide">Actions</th>` : markup`<th class="number">Clicks</th>`}
    </tr></thead>
    <tbody>${rows}</tbody>
  </table>`;
}

export function dashboardPage(view: View): Markup {
  const { account } = view;
  const figure = (id: string, label: string, value: Markup | string): Markup =>
    markup`<div class="card"><dt>${label}</dt><dd id="${id}">${value}</dd></div>`;
  const content = markup`<dl class="figures">
    ${figure('spend', 'Spend today', money(account, account.spend))}
    ${figure('clicks', 'Clicks', count(account, account.clicks))}
    ${figure('conversions', 'Conversions', count(account, account.conversions))}
    ${figure('status', 'Account status', badge(account.status, account.status === 'Active'))}
  </dl>
  ${chart(account)}${campaignTable(view)}
  <script>
    document.querySelector('#refresh').addEventListener('click', async () => {
      const answer = await fetch('/api/report', { method: 'POST', body: new URLSearchParams({ range: 'today' }) });
      if (!answer.ok) return location.reload();
      document.querySelector('#spend').textContent = (await answer.json()).spend;
      document.querySelector('#freshness').textContent = 'Refreshed just now';
    });
  </script>`;
  const tools = markup`<span id="freshness" class="muted"></span><button id="refresh" type="button">Refresh</button>`;
  return signedInPage(view, 'Overview', 'Overview', content, tools);
}

export function campaignsPage(view: View): Markup {
  const actions = ({ id, name, running }: Campaign): Markup => {
    const verb = running ? 'Pause' : 'Resume';
    return markup`
      <form method="post" action="/campaigns/${id}/${verb.toLowerCase()}">
        ${csrfField(view)}<button aria-label="${verb} ${name}">${verb}</button>
      </form>
      <a class="button" href="/campaigns/${id}/budget" aria-label="Edit budget of ${name}">Edit budget</a>
      <form method="post" action="/campaigns/${id}/delete" data-question="Delete the campaign “${name}”? This cannot be undone."
        onsubmit="return confirm(this.dataset.question)">
        ${csrfField(view)}<button class="danger" aria-label="Delete ${name}">Delete</button>
      </form>`;
  };
  return signedInPage(view, 'Campaigns', 'Campaigns', campaignTable(view, actions));
}

export function budgetPage(view: View, campaign: Campaign, problem?: string): Markup {
  const form = markup`<form class="card fields" method="post" action="/campaigns/${campaign.id}/budget">
    ${csrfField(view)}
    <label>Daily budget<input name="budget" inputmode="numeric" placeholder="${campaign.budget}" required></label>
    <button class="primary">Save budget</button>${problemLine(problem)}
  </form>`;
  return signedInPage(view, 'Campaigns', `Budget of ${campaign.name}`, form);
}

export function billingPage(view: View): Markup {
  const rows = invoicesOf(view.account).map(
    ({ number, month, amount }) => markup`<tr>
      <th scope="row">${number}</th><td>${month}</td><td>${badge('Paid', true)}</td>
      <td class="number">${money(view.account, amount)}</td>
      <td><div class="actions">
        <a class="button long" href="/billing/invoices/${number}.pdf" aria-label="Download PDF of ${number}">Download PDF</a>
      </div></td>
    </tr>`,
  );
  const table = markup`<table class="card">
    <thead><tr>
      <th>Invoice</th><th>Period</th><th>State</th><th class="number">Amount</th><th class="number wide">Document</th>
    </tr></thead>
    <tbody>${rows}</tbody>
  </table>`;
  return signedInPage(view, 'Billing', 'Billing', table);
}

export function settingsPage(view: View, problem?: string): Markup {
  const form = markup`<form class="card fields" method="post" action="/settings/password">
    ${csrfField(view)}
    <label>Current password<input name="current_password" type="password" autocomplete="current-password" required></label>
    <label>New password<input name="new_password" type="password" autocomplete="new-password" required></label>
    <button class="primary">Change password</button>${problemLine(problem)}
  </form>`;
  return signedInPage(view, 'Settings', 'Settings', form);
}

export function loginPage(problem?: string): Markup {
  const form = markup`<form class="card fields" method="post" action="/login">
    <label>Username<input name="username" autocomplete="username" required></label>
    <label>Password<input name="password" type="password" autocomplete="current-password" required></label>
    <button class="primary">Sign in</button>${problemLine(problem)}
  </form>`;
  return signedOutPage('Sign in', form);
}

export function twoStepPage(ticket: string, problem?: string): Markup {
  const form = markup`<form class="card fields" method="post" action="/login/code">
    <input type="hidden" name="ticket" value="${ticket}">
    <label>Code from your authenticator app
      <input name="code" inputmode="numeric" autocomplete="one-time-code" maxlength="6" required>
    </label>
    <button class="primary">Verify</button>${problemLine(problem)}
  </form>`;
  return signedOutPage('Two-step verification', form);
}

export function messagePage(heading: string): Markup {
  return signedOutPage(heading, markup`<a class="button long" href="/dashboard">Go to Overview</a>`);
}
