import { expect, onTestFinished } from 'vitest';
import { Settings } from '#shared/settings';
import { connectInProcess } from '../../electron/api/dispatcher';
import { openOwner } from '../../electron/api/owner';
import { ECHO_URL, startPracticeProxy } from '../../electron/practice/proxy';
import { startModel } from './model-fakes/index';
import { keychain, createTempDirectory } from './scratch';
import { startShop } from './shop';

export const POLL_OPTIONS = { timeout: 60_000, interval: 25 };
export const done = (data?) => ({ finish: { outcome: 'done', summary: 'Done.', data } });

/** A test that forgets to name its own model server meets a closed port, not a vendor. */
const NOBODY = 'http://127.0.0.1:9/';
const LOOPBACK_ONLY = {
  'egress.url': ECHO_URL,
  'gemini.base_url': NOBODY,
  'openai.base_url': NOBODY,
  'anthropic.base_url': NOBODY,
};

/** The whole product in this process, on a data folder. `connect` gives a client of its API. */
export async function startOwner(folder, values = {}, options = {}) {
  let current = Settings.parse({ ...LOOPBACK_ONLY, ...values });
  const settings = { read: () => current, write: (next) => (current = next) };
  const owner = await openOwner({
    folder,
    keychain,
    settings,
    mode: 'serve',
    practice: false,
    version: 'test',
    environment: {},
    notices: [],
    quit() {},
    ...options,
  });
  const connect = (client = {}) =>
    connectInProcess(owner.handlers, {
      caller: 'cli',
      environment: {},
      attended: false,
      closed: new AbortController().signal,
      ...client,
    });
  return { ...owner, connect };
}

/**
 * A shop, a proxy with a login, a scripted model and an owner, with the profile `p1` signed in as `ana`.
 * `steps` are the model's turns in each conversation, after which it finishes; or it is a script function.
 */
export async function workspace({
  routes = {},
  steps = [],
  site = {},
  account = {},
  settings = {},
  vendor = 'gemini',
  attended = false,
  signedIn = true,
  protocol = 'http',
  tls,
} = {}) {
  const folder = createTempDirectory();
  const shop = await startShop(routes, tls);
  const resolve = (host) => (host.endsWith('.test') ? shop.port : null);
  const proxy = await startPracticeProxy({
    protocol,
    username: 'exit',
    password: 'proxy-Pass-77',
    country: 'US',
    ip: '198.51.100.7',
    resolve,
  });
  const turns = [];
  const model = await startModel(vendor, (turn) => {
    turns.push(turn);
    return typeof w.steps === 'function' ? w.steps(turn) : (w.steps[turn.index] ?? done());
  });
  const w = {
    folder,
    shop,
    proxy,
    model,
    turns,
    steps,
    home: `${tls ? 'https' : 'http'}://shop.test/`,
    async restart() {
      await w.owner?.close();
      w.owner = await startOwner(folder, { 'model.id': model.model, ...settings });
      w.api = w.owner.connect({ environment: model.environment, attended });
    },
    async addProfile(id, label, { profile = {}, account: edit = {}, cookie = label } = {}) {
      const saved = await w.api.call('profiles.save', {
        id,
        proxy: proxy.url,
        region: 'US',
        tags: ['all'],
        accounts: [{ site_id: 'shop', label, ...edit }],
        ...profile,
      });
      const cookies = [{ name: 'sid', value: cookie, domain: 'shop.test', path: '/', hostOnly: true, session: true }];
      if (cookie) await w.api.call('cookies.import', { profile_id: id, source: { text: JSON.stringify(cookies) } });
      return saved;
    },
    /** Starts the task on `p1`, or on a selection, and returns the run ids. */
    async start(contract = {}, request = {}) {
      const task = { task_goal: 'Do the job', allowed_domains: ['shop.test'], ...contract };
      return (await w.api.call('runs.start', { contract: task, selection: { profile_ids: ['p1'] }, ...request }))
        .run_ids;
    },
    /** The run with its events, once it has ended or needs review. */
    async wait(id) {
      await w.api.call('runs.wait', { ids: [id] });
      return w.api.call('runs.get', { id });
    },
    run: async (contract, request) => w.wait((await w.start(contract, request))[0]),
    async resume(id) {
      await w.api.call('runs.resume', { ids: [id] });
      return w.wait(id);
    },
    /** The first question that a browser is waiting on. */
    async question() {
      const live = async () => (await w.api.call('questions.list', {})).find((question) => question.live);
      await expect.poll(live, POLL_OPTIONS).toBeDefined();
      return live();
    },
    answer: (id, choice, more = {}) => w.api.call('questions.answer', { id, choice, ...more }),
  };
  onTestFinished(async () => {
    await w.owner?.close();
    await Promise.all([proxy.close(), model.close(), shop.close()]);
    expect(model.rejected).toEqual([]);
  });
  await w.restart();
  await w.api.call('sites.save', {
    site: { id: 'shop', domains: ['shop.test'], home: w.home, account: { selector: '#me' }, ...site },
  });
  await w.addProfile('p1', 'ana', { account, cookie: signedIn ? 'ana' : null });
  return w;
}

export const WRITING = { allowed_actions: ['open_page', 'read_status', 'capture_result', 'submit_form'] };
export const eventsOf = (run, type) => run.events.filter((event) => event.type === type);
/** For assertions whose failure should show why the run stopped. */
export const outcomeOf = (run) =>
  run.status === 'succeeded' ? 'succeeded' : `${run.reason ?? run.status}: ${run.detail}`;
export const reached = (shop, path) =>
  expect.poll(() => shop.requests.map((seen) => seen.path), POLL_OPTIONS).toContain(path);
