import { afterEach, describe, expect, it, vi } from 'vitest';
import { startModel, VENDORS } from '../support/model-fakes';
import { allDone, FINISH, PAGE, plannerOn, scripted } from '../support/model-fakes/harness';

const fault = (status, code, message, headers = {}) => ({ status, headers, body: { error: { code, message } } });
const AT_ONCE = { 'retry-after': '0' };
const FAST_BACKOFF = { firstDelayMs: 1, maxDelayMs: 8, timeoutMs: 60_000 };
const NEVER = new Promise(() => {});

afterEach(() => vi.unstubAllEnvs());

describe.each(VENDORS)('calls to %s', (vendor) => {
  it('are retried with the same request, so no action is proposed twice', async () => {
    const gateway = { status: 502, body: '<h1>Bad gateway</h1>', headers: { ...AT_ONCE, 'content-type': 'text/html' } };
    const busy = fault(429, 'rate_limit_exceeded', 'Check your plan and billing. limit: 10. Please retry in 20ms.');
    const { next, server } = await scripted(vendor, [{ type: 'x' }, gateway, busy, FINISH]);
    expect(await next(allDone(await next()))).toMatchObject({ kind: 'finish' });
    const [, ...attempts] = server.requests.map(({ body }) => body);
    expect(attempts).toEqual([attempts[0], attempts[0], attempts[0]]);
  });

  it.each([
    ['HTTP 503', fault(503, 'service_unavailable', 'This model is currently experiencing high demand.')],
    ['HTTP 500', fault(500, 'api_error', 'This model is currently experiencing high demand.')],
    ['HTTP 529', { status: 529, body: { type: 'error', error: { type: 'overloaded_error', message: 'Overloaded' } } }],
  ])('outlast an overload with %s, report each wait, and send the page as it is by then', async (label, overload) => {
    const replies = [...Array(9).fill(overload), FINISH];
    const { planner, turns } = await scripted(vendor, replies, { backoff: FAST_BACKOFF });
    const waits = [];
    const listener = {
      onWait: (wait) => waits.push(wait),
      beforeRetry: async () => ({ ...PAGE, title: `After wait ${waits.length}` }),
    };
    const turn = await planner.next(
      { ...PAGE, notices: ['A tab opened.'] },
      [],
      new AbortController().signal,
      listener,
    );
    expect(turn).toMatchObject({ kind: 'finish' });
    expect(waits).toEqual(
      Array(9).fill({ detail: expect.stringContaining(`overloaded (${label}`), until: expect.any(Number) }),
    );
    expect(turns.at(-1)).toMatchObject({ title: 'After wait 9', notices: ['A tab opened.'] });
  });

  it('stop at the backoff timeout, and keep the results for a later attempt', async () => {
    const replies = [{ type: 'x' }, fault(503, 'service_unavailable', 'Overloaded')];
    const { next, turns } = await scripted(vendor, replies, { backoff: { ...FAST_BACKOFF, timeoutMs: 100 } });
    const stop = await next(allDone(await next()));
    expect(stop).toMatchObject({
      reason: 'model_error',
      detail: expect.stringMatching(/HTTP 503: Overloaded.*attempts/),
    });
    replies[1] = FINISH;
    await next();
    expect(turns.at(-1)).toMatchObject({ index: 1, results: [{ outcome: 'done' }] });
  });

  it('stop after five unreadable replies', async () => {
    const { next, turns } = await scripted(vendor, [{ status: 200, body: {} }], { backoff: FAST_BACKOFF });
    expect(await next()).toMatchObject({ reason: 'model_error' });
    expect(turns).toHaveLength(5);
  });

  it.each([
    fault(404, 'not_found', 'Requested entity was not found.'),
    fault(400, 'previous_response_not_found', 'Previous response not found.'),
  ])('start a new conversation, which lists the earlier actions, after $body.error.code', async (lost) => {
    const { next, turns } = await scripted(vendor, [{ type: 'x' }, lost, FINISH]);
    expect(await next(allDone(await next()))).toMatchObject({ kind: 'finish' });
    expect(turns[2]).toMatchObject({ index: 0, goal: expect.stringMatching(/"action":"type".*"outcome":"done"/) });
  });

  it.each([true, false])('remind the model of finish after plain text, with store %s', async (store) => {
    const replies = [{ navigate: 'https://ads.example.com/a' }, { call: 'reload' }, { text: 'It is 12.' }, FINISH];
    const { next, lastBody } = await scripted(vendor, replies, { store });
    expect(await next(allDone(await next(allDone(await next()))))).toMatchObject({ declared: false });
    expect(await next()).toMatchObject({ declared: true });
    expect(JSON.stringify((lastBody().input ?? lastBody().messages).at(-1))).toContain('call finish now');
  });

  it('declare a table as columns and rows, and reject a row of another length', async () => {
    const finishWith = (rows) => ({ finish: { ...FINISH.finish, data: { orders: { columns: ['Id', 'Sum'], rows } } } });
    const { planner, next, lastBody } = await scripted(vendor, [finishWith([['7']]), finishWith([['7', '9.50']])]);
    planner.start('List the orders', { orders: 'table' }, []);
    expect((await next()).proposals).toMatchObject([
      { action: null, problem: expect.stringContaining('one cell per') },
    ]);
    expect((await next()).data).toEqual({ orders: [{ Id: '7', Sum: '9.50' }] });
    expect(JSON.stringify(lastBody().tools)).not.toMatch(/additionalProperties|anyOf|null/);
  });

  it.each([
    ['a quota of zero', fault(429, 'rate_limit_exceeded', 'Quota exceeded, limit: 0. Retry in 1s.'), /billing with/],
    ['a daily quota', fault(429, 'quota_exceeded', 'Used up.'), /billing with/],
    ['spent credit', fault(429, 'insufficient_quota', 'Used up.'), /billing with/],
    ['an unpaid bill', fault(402, 'payment_required', 'Pay.'), /billing with/],
    ['an hour of waiting', fault(429, 'too_many_requests', 'Slow.', { 'retry-after': '3600' }), /rate limit/],
    ['an unknown model', fault(404, 'model_not_found', 'No.'), /model\.id/],
    ['a 404 on the first turn', fault(404, 'not_found', 'No.'), /model\.id/],
    ['a wrong key', fault(401, 'authentication', `Bad key fake-${vendor}-key-7f3a91`), /\[key\].*\.api_key/],
  ])('stop at once on %s, naming the fix but not the key', async (_, reply, advice) => {
    const { next, server } = await scripted(vendor, [reply]);
    const stop = await next();
    expect(stop).toMatchObject({ kind: 'stop', reason: 'model_error', detail: expect.stringMatching(advice) });
    expect(JSON.stringify(stop)).not.toContain(server.apiKey);
    expect(server.requests).toHaveLength(1);
  });

  it('end when aborted, while the service is silent or Belay is backing off', async () => {
    const { next, turns } = await scripted(vendor, [NEVER, fault(500, 'api_error', 'x', { 'retry-after': '110' })]);
    for (const seen of [1, 2]) {
      const stop = new AbortController();
      const pending = next([], {}, stop.signal);
      await expect.poll(() => turns.length, { timeout: 30_000 }).toBe(seen);
      stop.abort(new Error('Stopped'));
      await expect(pending).rejects.toThrow('Stopped');
    }
  });

  it('ignore keys and addresses in the environment', async () => {
    const other = await startModel(vendor, () => FINISH);
    for (const name of Object.keys(other.environment)) vi.stubEnv(name, name.endsWith('URL') ? other.url : 'stray');
    for (const name of ['GOOGLE_API_KEY', 'ANTHROPIC_AUTH_TOKEN', 'OPENAI_ORG_ID']) vi.stubEnv(name, 'stray');
    for (const name of ['OPENAI', 'ANTHROPIC']) vi.stubEnv(`${name}_CUSTOM_HEADERS`, 'Authorization: Bearer stray');
    vi.stubEnv('GOOGLE_GENAI_USE_VERTEXAI', 'true');
    const { next, server } = await scripted(vendor, [FINISH]);
    await next();
    await other.close();
    expect(other.requests).toEqual([]);
    expect(JSON.stringify(server.requests[0].headers)).toContain(server.apiKey);
    expect(JSON.stringify(server.requests[0].headers)).not.toContain('stray');
  });
});

// These wait out a real backoff, so the vendors run side by side.
describe('an attempt that brings nothing usable', () => {
  const onAll = (check) => Promise.all(VENDORS.map(check));

  it.each([
    ['an empty reply', { status: 200, body: {} }],
    ['broken JSON', { status: 200, body: '{"id":' }],
    ['an oversized reply', { text: 'x'.repeat(4_100_000) }],
    ['silence past the deadline', NEVER],
  ])('is made again after %s', (_, reply) =>
    onAll(async (vendor) => {
      const { next } = await scripted(vendor, [reply, FINISH], reply === NEVER ? { callTimeoutMs: 1000 } : {});
      expect(await next()).toMatchObject({ kind: 'finish', declared: true });
    }),
  );

  it('does not follow a redirect with the key', () =>
    onAll(async (vendor) => {
      const other = await startModel(vendor, () => FINISH);
      const { next } = await scripted(vendor, [{ status: 307, headers: { location: other.url } }, FINISH]);
      await next();
      await other.close();
      expect(other.requests).toEqual([]);
    }));
});

it.each([429, 503])('holds back every planner of a key after HTTP %i, and no other', async (status) => {
  const limited = fault(status, 'rate_limit_exceeded', 'Slow down.', { 'retry-after': '110' });
  const { next, server, turns } = await scripted('gemini', [limited, FINISH]);
  const sameKey = await plannerOn('gemini', server);
  const otherKey = await plannerOn('gemini', server, { apiKey: 'another-key' });
  const stop = new AbortController();
  const waiting = [next([], {}, stop.signal)];
  await expect.poll(() => turns.length, { timeout: 30_000 }).toBe(1);
  // A whole round trip that began later shows that the refusal has arrived.
  await otherKey.next();
  waiting.push(sameKey.next([], {}, stop.signal));
  await otherKey.next();
  await otherKey.next();
  stop.abort();
  expect((await Promise.allSettled(waiting)).map(({ status }) => status)).toEqual(['rejected', 'rejected']);
  expect(server.requests.filter(({ headers }) => headers['x-goog-api-key'] === server.apiKey)).toHaveLength(1);
});
