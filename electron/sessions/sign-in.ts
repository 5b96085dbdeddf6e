import { TOTP, URI } from 'otpauth';
import type { Action } from '#shared/action';
import { messageOf } from '#shared/errors';
import type { RecordedRequest } from '#shared/identity';
import { isTextAction } from '#shared/model/action-traits';
import type { Account } from '#shared/profile';
import type { RequestFacts } from '#shared/request';
import { secretReference, secretTypedBy, type RoutineStep } from '#shared/routine';
import { describeAction } from '#shared/routine-text';
import type { Site } from '#shared/site';
import { fill, parametersOf } from '#shared/templates';
import type { SignInField, SignInForm } from '../browser/profile-browser';
import { rethrowProgrammingError } from '../logging/programming-error';
import { maySendSecret } from '../trust/domains';
import { sameIdentity } from '../trust/identity';
import { classifyPage } from '../trust/page-class';
import { classifyRequest } from '../trust/request-class';
import { contentOf, isReadMethod } from '../trust/request-content';
import { findSignInControl, getReusableSignInUrl } from '../trust/sign-in-link';
import type { Session } from './session';
import { waitForActivePage } from './verification/page-identity';

/** A landing page may lead to a choice of providers, and that to the form. */
const MAX_SIGN_IN_LINKS = 2;

const generatorOf = (seed: string): TOTP =>
  (seed.startsWith('otpauth:') ? URI.parse(seed) : new TOTP({ secret: seed })) as TOTP;
const currentCode = (seed: string): string => generatorOf(seed).generate();

const notStored = (field: SignInField, { label }: Account): string =>
  `The vault holds no ${field === 'totp' ? 'TOTP seed' : field} for ${label}.`;

function foreignOwner(site: Site, frameUrl: string, actionUrl: string | null | undefined): string | null {
  const foreign = [frameUrl, actionUrl ?? frameUrl].find((url) => !maySendSecret(site, url));
  if (foreign === undefined) return null;
  return `The sign-in form belongs to ${URL.parse(foreign)?.origin ?? foreign}, where this site's secrets may not go.`;
}

/** The reference that stands for a text in a recorded sign-in, if it is part of the account's login. */
export function referenceFor({ plan }: Session, account: Account, text: string): string | undefined {
  const { username, password, totp } = plan.fleet.accounts.login(account.id);
  if (text === password) return secretReference('password');
  if (text === username) return secretReference('username');
  return totp && generatorOf(totp).validate({ token: text, window: 10 }) !== null ? secretReference('totp') : undefined;
}

/** The one place where a reference becomes its secret. Each field that gets some of it is checked first. */
async function typeSecret(session: Session, site: Site, typings: Action[], signal: AbortSignal): Promise<void> {
  for (const typing of typings) {
    const field = await session.browser.inspect(typing, signal);
    const problem = foreignOwner(site, field?.frameUrl ?? '', field?.facts.form?.action);
    if (problem) throw new Error(problem);
    await session.browser.perform(typing, field, signal);
  }
}

async function repeatSignIn(
  session: Session,
  site: Site,
  account: Account,
  steps: RoutineStep[],
  signal: AbortSignal,
): Promise<string | null> {
  const { browser } = session;
  const stored = session.plan.fleet.accounts.login(account.id);
  const absent = steps.map(({ action }) => secretTypedBy(action)).find((secret) => secret && !stored[secret]);
  if (absent) return notStored(absent, account);
  await browser.perform({ kind: 'navigate', url: account.entry_url ?? site.home }, null, signal);
  await browser.settle(signal);
  for (const [index, { action }] of steps.entries()) {
    const secret = secretTypedBy(action);
    session.signInSubmitted = true;
    try {
      if (!secret || !isTextAction(action))
        await browser.perform(fill(action, parametersOf(account, {})), null, signal);
      else {
        const { target, press_enter } = fill({ ...action, text: '' }, parametersOf(account, {}));
        const text = secret === 'totp' ? currentCode(stored.totp ?? '') : (stored[secret] ?? '');
        if (secret === 'totp') session.keepSecret(text);
        // A code may have a box for each digit, which moves the focus on.
        const parts = secret === 'totp' ? text.split('') : [text];
        const typings = parts.map((part, at): Action => {
          const isLast = at === parts.length - 1;
          return {
            kind: 'type',
            text: part,
            ...(at === 0 && { target, clear: true }),
            press_enter: isLast && press_enter,
          };
        });
        await typeSecret(session, site, typings, signal);
      }
    } catch (error) {
      signal.throwIfAborted();
      rethrowProgrammingError(error);
      return `Step ${index + 1} of the recorded sign-in (${describeAction(action)}) failed: ${messageOf(error)}`;
    }
    await browser.settle(signal);
  }
  return (await signInFormOf(session, site, signal)) && 'The site still asks to sign in after the recorded steps.';
}

/** Waits for the page to render. Any lone text field could be a username's, so only a page that asks to sign in has a form. */
export async function signInFormOf(session: Session, site: Site, signal: AbortSignal): Promise<SignInForm | null> {
  const page = await waitForActivePage(session, site, { sources: [], waitFor: 'content' }, signal);
  const kind = page && classifyPage(site, page.state.facts).kind;
  return kind === 'login' || kind === 'verification' ? session.browser.findSignInForm(signal) : null;
}

/** Goes from a page without a sign-in form to one that has it: to `auth.url`, or along the page's sign-in links. */
async function openSignInForm(session: Session, site: Site, signal: AbortSignal): Promise<SignInForm | null> {
  const { browser } = session;
  const openForm = async (action: Action): Promise<SignInForm | null> => {
    await browser.perform(action, null, signal);
    await browser.settle(signal);
    return signInFormOf(session, site, signal);
  };
  let form = site.auth.url ? await openForm({ kind: 'navigate', url: site.auth.url }) : null;
  for (let linkCount = 0; !form && linkCount < MAX_SIGN_IN_LINKS; linkCount++) {
    const page = await waitForActivePage(session, site, { sources: [], waitFor: 'nothing' }, signal);
    const control = page && findSignInControl(site, page.state);
    if (control?.url) form = await openForm({ kind: 'navigate', url: control.url });
    else if (control?.point) form = await openForm({ kind: 'click', target: control.point });
    else break;
  }
  return form;
}

/** Returns the request of the document that the active tab shows, if it can be repeated. */
export function getOpenedDocument({ browser }: Session): RecordedRequest | undefined {
  const document = browser.identity.listRequests().findLast(({ type }) => type === 'document');
  // A single-page app changes the URL without a request.
  return document?.method === 'GET' ? { ...document, url: browser.identity.getPageUrl() } : undefined;
}

/**
 * Fills the site's sign-in forms from the vault, with no model involved. Each secret is tried once, since more tries
 * lock accounts. Returns what kept it from going on, or null when no form is left.
 */
export async function signInFromVault(
  session: Session,
  site: Site,
  account: Account,
  signal: AbortSignal,
): Promise<string | null> {
  const { browser, signIn } = session;
  const cookies = await browser.cookies();
  const problem = await (site.auth.steps
    ? repeatSignIn(session, site, account, site.auth.steps, signal)
    : fillSignInForms(session, site, account, signal));
  // A new sign-in replaces what the profile had lost of the old one.
  if (problem === null) signIn.consumeLostItems();
  if (problem === null && hasOwnLogin(session, account)) {
    signIn.recordIssuedCookies(account.identity, cookies, await browser.cookies());
    await signIn.saveCookies(browser);
  }
  return problem;
}

/** Behind an account switcher, a login stands for several accounts and identifies none of them. */
function hasOwnLogin({ plan }: Session, account: Account): boolean {
  return plan.profile.accounts.every(({ id, site_id }) => id === account.id || site_id !== account.site_id);
}

/** Called for each request of an operator. If it is a sign-in as `account`, the cookies that it sets identify `account`. */
export function trackManualSignIn(session: Session, site: Site, account: Account, request: RequestFacts): void {
  if (request.probe || isReadMethod(request.method) || !maySendSecret(site, request.url)) return;
  const username = account.username ?? account.identity;
  const isOwnSignIn =
    hasOwnLogin(session, account) &&
    contentOf(request).fields.some(([, value]) => sameIdentity(value, username)) &&
    isSignInRequest(session, site, request);
  session.signIn.pendingIdentity = isOwnSignIn ? account.identity : null;
}

export function isSignInRequest(session: Session, site: Site, request: RequestFacts): boolean {
  const requestClass = classifyRequest(site, request);
  return requestClass.kind === 'write' && (requestClass.permission === 'sign_in' || carriesSecret(session, request));
}

async function fillSignInForms(
  session: Session,
  site: Site,
  account: Account,
  signal: AbortSignal,
): Promise<string | null> {
  const { browser } = session;
  const stored = session.plan.fleet.accounts.login(account.id);
  const tried = new Set<SignInField>();
  let form = (await signInFormOf(session, site, signal)) ?? (await openSignInForm(session, site, signal));
  const formDocument = form && getOpenedDocument(session);
  if (formDocument)
    session.identityCache.signInUrls.set(site.id, getReusableSignInUrl(site, formDocument, stored.username ?? ''));
  for (; ; form = await signInFormOf(session, site, signal)) {
    // The last field is the one that the step is about: a password form may show the username again.
    const asked = (['totp', 'password', 'username'] as const).find((field) => form?.fields.includes(field));
    if (!form || !asked) {
      if (tried.size === 0) return 'The page shows no sign-in form that Belay can fill.';
      const landingUrl = getOpenedDocument(session)?.url;
      if (landingUrl) session.identityCache.signedInUrls.set(account.id, landingUrl);
      return null;
    }
    if (tried.has(asked)) return `The site did not accept the stored ${asked === 'totp' ? 'one-time code' : asked}.`;
    const foreign = foreignOwner(site, form.frameUrl, form.actionUrl);
    if (foreign) return foreign;
    const absent = form.fields.find((field) => !stored[field]);
    if (absent) return notStored(absent, account);
    const values = { ...stored, totp: asked === 'totp' && stored.totp ? currentCode(stored.totp) : undefined };
    if (values.totp && form.codeBoxCount && form.codeBoxCount !== values.totp.length)
      return `The page asks for a code of ${form.codeBoxCount} digits, and the stored TOTP seed gives ${values.totp.length}.`;
    if (values.totp) session.keepSecret(values.totp);
    for (const field of form.fields) tried.add(field);
    session.signInSubmitted = true;
    await browser.submitSignIn(form, values, signal);
    await browser.settle(signal);
  }
}

/** The stored login for an HTTP authentication challenge from the account's own site. */
export function storedLogin(
  session: Session,
  site: Site,
  account: Account,
  url: string,
): { username: string; password: string } | null {
  const { username, password } = session.plan.fleet.accounts.login(account.id);
  return username && password && maySendSecret(site, url) ? { username, password } : null;
}

export function carriesSecret({ redactor, secrets }: Session, { url, body }: RequestFacts): boolean {
  if (secrets.length === 0) return false;
  const carried = body instanceof Uint8Array ? `${url} ${Buffer.from(body).toString()}` : url;
  return redactor.containsSecret(carried);
}

/** Whether a request would carry a stored secret to a host that is not its site's, as a page's own script may try. */
export function leaksSecret(session: Session, site: Site | null, request: RequestFacts): boolean {
  return site !== null && !maySendSecret(site, request.url.replace(/^ws/, 'http')) && carriesSecret(session, request);
}
