import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { afterAll, beforeAll, onTestFailed } from 'vitest';
import { startModel } from '../../support/model-fakes/index';
import { launchPlainChromium } from '../../support/plain-chromium';
import { done, eventsOf, outcomeOf, startOwner } from '../../support/workspace';
import { startEcho, startMicrosocks, startSquid } from '../apps/proxies';
import { runUntilNetworkIdle, spyOnBrowsers } from './driven-page';
import { chooseAnswer, chooseGroupAnswer, type OperatorMode } from './operator';
import { resolveStep, sendAsOperatorInput } from './steps';
import { formatRunTrace } from './trace';

const VIEWPORT = { width: 1440, height: 900 };
const PLAIN_PAGE_TIMEOUT_MS = 60_000;
const QUESTION_POLL_INTERVAL_MS = 50;
const READ_PERMISSIONS = ['open_page', 'read_status', 'capture_result'];
const IS_VERBOSE = Boolean(process.env.REAL_TEST_TRACE);

/** Returns the contract keys that allow reading, and `permissions` in addition. */
export const allowActions = (...permissions) => ({ allowed_actions: [...READ_PERMISSIONS, ...permissions] });

/**
 * An application, both proxies, a scripted model and Belay. Each account has a profile whose id is its label:
 * the first behind Squid, the second behind microsocks.
 */
class Harness {
  app;
  api;
  model;
  /** How many of teaching's suggestions the operator had to turn from a write into a read. */
  correctedGroupCount = 0;
  readonly #resources = new AsyncDisposableStack();
  readonly #cookiesByLabel = new Map();
  #browsers;
  #plainBrowser;
  #plainProxy;
  #backend;
  #dataDirectory;
  #settings;
  #modelScript;

  constructor(readonly mode: OperatorMode) {}

  async start(startApp) {
    const register = async (starting) => this.#resources.adopt(await starting, (resource) => resource.close());
    this.app = await register(startApp());
    const echo = await register(startEcho());
    const proxies = [await register(startSquid([this.app.origin, echo.url])), await register(startMicrosocks())];
    const { origin: server, username, password } = new URL(proxies[0].url);
    this.#plainProxy = { server, username, password };
    this.#plainBrowser = await register(launchPlainChromium());
    this.#browsers = await register(spyOnBrowsers());
    this.model = await register(startModel('gemini', (turn) => this.#modelScript(turn)));
    this.#settings = { 'egress.url': echo.url, 'model.id': this.model.model };
    this.#dataDirectory = mkdtempSync(join(tmpdir(), 'belay-real-'));
    this.#resources.defer(() => rmSync(this.#dataDirectory, { recursive: true, maxRetries: 5 }));
    this.#resources.defer(() => this.#backend?.close());
    await this.restartBelay();

    const { id, domains, home } = this.app.site;
    await this.api.call('sites.save', { site: { id, domains, home } });
    for (const [index, account] of this.app.accounts.entries()) {
      const profile = { id: account.label, proxy: proxies[index].url, region: 'US', viewport: VIEWPORT };
      await this.api.call('profiles.save', {
        ...profile,
        accounts: [{ site_id: id, identity: account.username, ...account }],
      });
    }
    await this.#teachSite();
  }

  close() {
    return this.#resources.disposeAsync();
  }

  async restartBelay() {
    await this.#backend?.close();
    this.#backend = await startOwner(this.#dataDirectory, this.#settings);
    this.api = this.#backend.connect({ environment: this.model.environment, attended: true });
  }

  getAccount(label) {
    return this.app.accounts.find((account) => account.label === label);
  }

  /** Returns the page that Belay drives. Input goes through Belay, never through this object. */
  getPage() {
    return this.#browsers.getPage();
  }

  /** Teaches the site as the first account, then signs that account out, so that all accounts start alike. */
  async #teachSite() {
    const [account] = this.app.accounts;
    const profile = { profile_id: account.label };
    await this.api.call('teaching.start', { site_id: this.app.site.id, ...profile });
    await this.api.call('live.sign_in', profile);
    await this.api.call('teaching.find_identity', {});
    await this.playAsOperator(account.label, this.app.tour(account));
    const { requests, origins } = await this.api.call('teaching.get', {});
    const { site } = await this.api.call('teaching.save', {
      answers: Object.fromEntries(requests.map((group) => [group.id, chooseGroupAnswer(this.mode, group)])),
      origins: origins.filter(({ likely }) => likely).map(({ origin }) => origin),
    });
    this.correctedGroupCount = requests.filter(
      ({ settled, suggested }) => !settled && suggested === 'submit_form',
    ).length;
    if (IS_VERBOSE) console.log(['Teaching:', ...[...requests, site].map((item) => JSON.stringify(item))].join('\n  '));
    await this.expireSignIns();
  }

  /** Performs `steps` in the live view of a profile that the operator holds. */
  async playAsOperator(label, steps) {
    for (const step of steps) {
      const page = this.getPage();
      const call = await this.#resolveStep(page, step);
      await runUntilNetworkIdle(page, () => sendAsOperatorInput(this.api, label, call));
    }
  }

  async #resolveStep(page, step) {
    try {
      return await resolveStep(page, step);
    } catch (error) {
      const path = join(tmpdir(), `belay-real-${this.app.site.id}.png`);
      await page.screenshot({ path, timeout: 5000 }).catch(() => {});
      throw new Error(`${JSON.stringify(step)} failed at ${page.url()}. Screenshot: ${path}`, { cause: error });
    }
  }

  /** Opens the profile for the operator, calls `callback` with its page, and closes the profile. */
  async withOpenProfile(label, callback) {
    await this.api.call('live.open', { profile_id: label });
    try {
      const page = this.getPage();
      await page.waitForURL(/^http/);
      return await callback(page);
    } finally {
      await this.api.call('live.close', { profile_id: label });
    }
  }

  /** Signs `accounts` in, in order, in one context of a plain Chromium, and returns its cookies. */
  async createSessionCookies(...accounts) {
    await using context = await this.#plainBrowser.newContext({ viewport: VIEWPORT, proxy: this.#plainProxy });
    context.setDefaultTimeout(PLAIN_PAGE_TIMEOUT_MS);
    const page = await context.newPage();
    for (const account of accounts) await this.app.signIn(page, account);
    return await context.cookies();
  }

  /** Replaces the session of `profileAccount`, whose browser shows `page`, by one of `account`, without telling Belay. */
  async swapSession(page, account, profileAccount) {
    if (this.app.swapSession) return this.app.swapSession(page, account, profileAccount);
    if (!this.#cookiesByLabel.has(account.label))
      this.#cookiesByLabel.set(account.label, await this.createSessionCookies(account));
    await page.context().clearCookies();
    return page.context().addCookies(this.#cookiesByLabel.get(account.label));
  }

  /** Invalidates every session on the server. Without `app.expireSignIns`, deletes them from the profiles. */
  async expireSignIns() {
    this.#cookiesByLabel.clear();
    if (this.app.expireSignIns) {
      await this.app.expireSignIns();
      return;
    }
    for (const { label } of this.app.accounts)
      await this.withOpenProfile(label, async (page) => {
        await page.context().clearCookies();
        await page.evaluate(() => localStorage.clear());
      });
  }

  /**
   * Runs a task whose model proposes `steps`, while the scripted operator answers its questions.
   * `beforeLastStep` is called with the page just before the model proposes the last step.
   */
  async runTask(label, contract, steps = [], { intendsWrite = false, beforeLastStep } = {}) {
    let scriptError;
    this.#modelScript = async ({ index, url }) => {
      try {
        const page = this.#browsers.getPage(url);
        const call = await this.#resolveStep(page, steps[index] ?? done());
        if (index === steps.length - 1) await beforeLastStep?.(page);
        return call;
      } catch (error) {
        scriptError = error;
        return { finish: { outcome: 'impossible', summary: 'The test script failed.' } };
      }
    };
    const dataBefore = await this.app.readData();
    const checkDataChanged = async () => !isDeepStrictEqual(await this.app.readData(), dataBefore);
    const { run_ids: ids } = await this.api.call('runs.start', {
      contract: { task_goal: 'Do the job', allowed_domains: this.app.site.domains, ...this.app.contract, ...contract },
      selection: { profile_ids: [label] },
    });
    await this.#answerQuestionsUntil(this.api.call('runs.wait', { ids }), intendsWrite, checkDataChanged);
    const run = await this.api.call('runs.get', { id: ids[0] });
    // An open incident or a write with an unknown effect would block later runs.
    for (const question of await this.api.call('questions.list', {})) {
      if (question.kind !== 'uncertain_write') continue;
      const choice = chooseAnswer(this.mode, question, { intendsWrite, hasDataChanged: await checkDataChanged() });
      await this.api.call('questions.answer', { id: question.id, choice });
    }
    if (run.status === 'needs_review') await this.api.call('runs.close', { ids, as: 'failed' });

    if (IS_VERBOSE) console.log(formatRunTrace(run));
    else onTestFailed(() => console.log(formatRunTrace(run)));
    if (scriptError) throw scriptError;
    return {
      run,
      outcome: outcomeOf(run),
      writes: eventsOf(run, 'write_intended').map(({ write }) => write.permission),
      questions: eventsOf(run, 'question_asked').map(({ question }) => question),
      dataBefore,
      dataAfter: await this.app.readData(),
    };
  }

  async #answerQuestionsUntil(runEnd, intendsWrite, checkDataChanged) {
    const createPollDelay = () => new Promise((resolve) => setTimeout(resolve, QUESTION_POLL_INTERVAL_MS, null));
    while (!(await Promise.race([runEnd, createPollDelay()]))) {
      const [question] = await this.api.call('questions.list', { only_live: true });
      if (!question) continue;
      const hasDataChanged = question.kind === 'uncertain_write' && (await checkDataChanged());
      const choice = chooseAnswer(this.mode, question, { intendsWrite, hasDataChanged });
      await this.api.call('questions.answer', { id: question.id, choice });
    }
  }
}

/** Registers hooks that start a harness, with the site taught, for the tests of the enclosing suite. */
export function useHarness(startApp, mode: OperatorMode = 'truthful') {
  const harness = new Harness(mode);
  beforeAll(() => harness.start(startApp));
  afterAll(() => harness.close());
  return harness;
}
