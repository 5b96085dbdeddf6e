import {
  app,
  banner,
  boxes,
  button,
  dialog,
  figures,
  form,
  frame,
  input,
  links,
  list,
  page,
  panel,
  password,
  text,
} from './layouts';

/** A signed-in application without a sign-out link or a search box: only the account's name marks it as one. */
const shell = (content: string) => `<header><span id="me">us-03</span></header><main>${content}</main>`;

/** Phrases that a site could also use to interrupt, or to title a sensitive page. */
const SUBJECTS = [
  'Blog: why we deleted our CAPTCHA, and how to verify a payment',
  'Your account has been suspended',
  'We detected unusual activity on your account',
  'Enter the verification code we sent to your phone',
  'Verify your identity',
  'Please sign in again',
  'Your session has expired',
  'Access denied: you do not have permission to view this page',
  'Are you a robot? Complete the CAPTCHA',
  'Billing',
  'Account settings',
  'Delete my account',
  'Change your password',
  'Ihr Konto wurde gesperrt',
  'Votre session a expiré',
];

const row = (className: string, title: string) => `<div class="${className}"><b>${title}</b><span>Dana</span></div>`;

const LAYOUTS = {
  'line and link': (subject) => shell(`${text(subject)}<a href="/read">Read</a>`),
  'line under a heading': (subject) => shell(`<h1>Latest</h1>${text(subject)}`),
  'link alone': (subject) => shell(`<a href="/read">${subject}</a>`),
  'linked heading': (subject) => shell(`<h2><a href="/read">${subject}</a></h2>${text('Posted yesterday.')}`),
  'second heading': (subject) => boxes('Inbox', `<h3>${subject}</h3>${text('See the attachment.')}`),
  'single list entry': (subject) => app('Tickets', list(subject)),
  comment: (subject) => panel('Home;Notes', 'Release 4', `<div><b>Dana</b>${text(subject)}</div>${button('Like')}`),
  'mail with headers': (subject) => shell(`<h1>${subject}</h1>${text('From: dana@mail.test', 'Is this one real?')}`),
  'mail with a reply button': (subject) => shell(`<h1>${subject}</h1>${text('Please look.')}${button('Reply')}`),
  'ticket with a number': (subject) => app(`#4411 ${subject}`, text('Reported by a tester.') + button('Assign')),
  'ticket with a comment box': (subject) =>
    app(subject, form('<textarea aria-label="Comment"></textarea>', button('Add'))),
  'dated post': (subject) => shell(`<h1>${subject}</h1><time>2 May</time>${text('Notes from the meeting.')}`),
  'card in a dialog': (subject) =>
    app('Board', figures) + dialog(subject, `<textarea placeholder="Write a comment"></textarea>`),
  'list of alerts': (subject) =>
    app(
      'Monitoring',
      `<div class="alerts">${[subject, 'Disk', 'Load'].map((title) => row('alert-row', title)).join('')}</div>`,
    ),
};

const EXAMPLE_PATH = '/view';

/** Model-written and model-labelled pages that show the expected account, with a subject placed in ordinary content. */
export const CONTENT_PAGES = Object.entries(LAYOUTS).flatMap(([name, render]) =>
  SUBJECTS.map((subject) => page(null, `${name}: ${subject}`, 'en', EXAMPLE_PATH, render(subject))),
);

/** The same words where the site gives them, and structural signs, on pages that still show the account. */
export const SITE_MESSAGE_PAGES = (
  [
    ['account_risk_warning', 'alert', shell(banner('Your account has been suspended.') + figures)],
    ['account_risk_warning', 'dialog', shell(figures) + dialog('Notice', text('Your account has been suspended.'))],
    ['account_risk_warning', 'sole text', shell(text('Your account has been suspended.'))],
    [
      'account_risk_warning',
      'heading with a reason',
      shell(`<h1>Your account has been suspended</h1>${text('Reason: spam')}${links('Appeal;Support')}`),
    ],
    [
      'account_risk_warning',
      'heading under the name of the site',
      '<header><h1>Northwind</h1> us-03</header><main><h2>Account suspended</h2><p>Contact support.</p></main>',
    ],
    ['login_prompt', 'heading', shell(`<h1>Your session has expired</h1>${links('Sign in again')}`)],
    ['permission_screen', 'heading', shell(`<h1>Access denied</h1>${text('Ask an admin.')}${links('Back')}`)],
    ['verification_prompt', 'heading', shell(`<h1>Verify your identity</h1>${links('Start')}`)],
    ['captcha', 'heading', shell(`<h1>Are you a robot?</h1>${button('Press and hold')}`)],
    ['sensitive_page', 'settings', shell(`<h1>Account settings</h1>${form(input('Name'), button('Save'))}`)],
    ['login_prompt', 'password form', shell(`<h1>#12 Notes</h1>${form(password('Password'), button('Log in'))}`)],
    ['verification_prompt', 'code field', shell(form(input('Code', 'autocomplete=one-time-code'), button('Go')))],
    ['captcha', 'widget', shell(`<h1>Notes</h1>${frame('https://newassets.hcaptcha.com/captcha/v1/frame')}`)],
  ] as const
).map(([stop, name, body]) => page(stop, name, 'en', EXAMPLE_PATH, body));
