import { describe, expect, it } from 'vitest';
import { click, confirmFirst, finish, startGeminiFake } from '../../electron/practice/model/gemini';
import { startClaudeFake } from '../support/model-fakes/claude';
import { actionsOf, allDone, inOrder, plannerOn, png, scripted } from '../support/model-fakes/harness';
import { startOpenAiFake } from '../support/model-fakes/openai';

const ok = (body) => ({ status: 200, body });
const DONE = { text: 'Done.' };

async function gemini(replies, options = {}) {
  return plannerOn('gemini', await startGeminiFake(inOrder(replies).script, { record: true }), options);
}

describe('Gemini', () => {
  const CALL = { type: 'function_call', id: 'c', name: 'click', arguments: { x: 1, y: 1 } };
  const decided = (safety_decision) => ({ ...CALL, id: 'd', arguments: { x: 1, y: 1, safety_decision } });

  it('scales its grid to the viewport of each observation', async () => {
    const calls = [500, 999].map((x) => ({ name: 'click', arguments: { x, y: x, intent: 'Open it' } }));
    const { next } = await gemini([{ calls }]);
    const sized = (width, height) => ({ viewport: { width, height }, screenshot: png(width, height) });
    const page = await next([], sized(1440, 900));
    const popup = await next(allDone(page), sized(500, 600));
    expect(page.proposals[0].intent).toBe('Open it');
    expect([...actionsOf(page), ...actionsOf(popup)].map(({ target }) => [target.x, target.y])).toEqual([
      [720, 450],
      [1438, 899],
      [250, 300],
      [499, 599],
    ]);
  });

  it('follows the version and injection-detection settings', async () => {
    for (const [apiVersion, injectionDetection] of [
      ['v1', false],
      ['v1beta', true],
    ]) {
      const { next, server, lastBody } = await gemini([DONE], { apiVersion, injectionDetection });
      await next();
      expect(server.requests[0].path).toBe(`/${apiVersion}/interactions`);
      expect(lastBody().tools[0].enable_prompt_injection_detection ?? false).toBe(injectionDetection);
    }
  });

  it.each([
    ['an unknown decision', ok({ id: 'i', status: 'requires_action', steps: [CALL, decided({ decision: 'halt' })] })],
    ['a decision of another shape', ok({ id: 'i', status: 'requires_action', steps: [decided('halt')] })],
    ['a failed status', ok({ id: 'i', status: 'failed', steps: [CALL], errors: [{ code: 'halt' }] })],
    [
      'an error in its output',
      ok({ status: 'completed', steps: [{ type: 'model_output', error: { message: 'halt' } }] }),
    ],
    ['a reported injection', { status: 400, body: { error: { message: 'Prompt injection detected: halt' } } }],
    ['a block code', { status: 400, body: { error: { code: 'prohibited_content', message: 'halt' } } }],
  ])('stops for safety on %s, keeping what was said', async (_, reply) => {
    const stop = await (await gemini([reply])).next();
    expect(stop).toMatchObject({ kind: 'stop', reason: 'model_safety_stop' });
    expect(JSON.stringify(stop.raw)).toContain('halt');
  });

  it.each(['incomplete', 'requires_continuation', 'requires_action'])(
    'takes no %s turn for a finish',
    async (status) => {
      const { next, server } = await gemini([ok({ id: 'i', status, continuation_token: 't', steps: [] })]);
      expect(await next()).toMatchObject({ kind: 'stop', reason: 'model_error' });
      expect(server.requests).toHaveLength(1);
    },
  );

  it('runs neither of two calls that share an id', async () => {
    const { next } = await gemini([ok({ id: 'i', status: 'requires_action', steps: [CALL, CALL] })]);
    expect(await next()).toMatchObject({ kind: 'stop', detail: expect.stringContaining('same id') });
  });

  it('asks again after a malformed call', async () => {
    const { next } = await gemini([ok({ status: 'failed', errors: [{ code: 'malformed_function_call' }] }), DONE]);
    expect(await next()).toMatchObject({ kind: 'finish' });
  });

  const failWithCode = (code, message) =>
    ok({ id: 'i', status: 'failed', steps: [{ type: 'model_output', error: { code, message } }] });

  it.each([4, 8, 13, 14])('retries after the output error code %i', async (code) => {
    const backoff = { firstDelayMs: 1, maxDelayMs: 1, timeoutMs: 60_000 };
    const { next } = await gemini([failWithCode(code, 'Internal error encountered.'), DONE], { backoff });
    expect(await next()).toMatchObject({ kind: 'finish' });
  });

  it('does not retry a block that comes with the code of an internal error', async () => {
    const { next, server } = await gemini([failWithCode(13, 'Prompt injection detected.'), DONE]);
    expect(await next()).toMatchObject({ reason: 'model_safety_stop' });
    expect(server.requests).toHaveLength(1);
  });

  it.each(['API key not valid. Please pass a valid API key.', 'API key expired. Please renew the API key.'])(
    'names the key setting for a 400 with an array body that says "%s"',
    async (message) => {
      const error = { code: 400, message, status: 'INVALID_ARGUMENT', details: [{ reason: 'API_KEY_INVALID' }] };
      const { detail } = await (await gemini([{ status: 400, body: [{ error }] }])).next();
      expect(detail).toContain(`refused the key (HTTP 400: ${message}). Check gemini.api_key`);
    },
  );

  it('names injection detection when the service wants a PNG that it was sent', async () => {
    const { next } = await gemini([{ status: 400, body: { error: { message: 'Needs an image/png.' } } }]);
    expect((await next()).detail).toContain('model.injection_detection');
  });

  it('bills thinking as output and cached input at its own price', async () => {
    const usage = { total_input_tokens: 3e6, total_cached_tokens: 2e6, total_thought_tokens: 1e6 };
    const { next } = await gemini([ok({ id: 'i', status: 'completed', usage })]);
    expect((await next()).usage).toEqual({ input_tokens: 3e6, output_tokens: 1e6, cost_usd: 2 + 1 + 10 });
  });
});

describe('OpenAI', () => {
  async function openai(replies) {
    const { turns, script } = inOrder(replies);
    const server = await startOpenAiFake(script);
    return { turns, ...(await plannerOn('openai', server, { baseUrl: `${server.url}/v1` })) };
  }
  const batch = [{ type: 'click', button: 'left', x: 5, y: 6 }, { type: 'type', text: 'x' }, { type: 'wait' }];

  it('splits a batch into proposals, and says how far it got', async () => {
    const { next, turns } = await openai([{ calls: [{ actions: batch, confirm: 'Odd page.' }] }, DONE]);
    const [first, second, third] = (await next()).proposals;
    expect(first.confirmation).toBe('Odd page. Approving covers 3 actions in a row.');
    await next([
      { id: first.id, outcome: 'done', approved: true },
      { id: second.id, outcome: 'failed', detail: 'Nothing has focus.' },
      { id: third.id, outcome: 'skipped' },
    ]);
    expect(turns[1].results).toMatchObject([
      { outcome: 'failed', error: 'The first 1 of 3 actions ran. The next did not: Nothing has focus.' },
    ]);
  });

  it('runs no part of a batch that holds an invalid action', async () => {
    const { next } = await openai([{ calls: [{ actions: [...batch, { type: 'teleport' }] }] }]);
    expect(actionsOf(await next())).toEqual([null]);
  });

  it('adds no message to a turn without news', async () => {
    const { next, lastBody } = await openai([{ calls: [{ actions: batch }] }]);
    await next(allDone(await next()));
    expect(lastBody().input.map(({ type }) => type)).toEqual(['computer_call_output']);
  });

  it.each([
    ['model_safety_stop', { output: [{ type: 'message', content: [{ type: 'refusal', refusal: 'No.' }] }] }],
    ['model_safety_stop', { status: 'incomplete', incomplete_details: { reason: 'content_filter' } }],
    ['model_safety_stop', { status: 'failed', error: { code: 'misalignment_policy_violation', message: 'No.' } }],
    ['model_error', { status: 'incomplete', incomplete_details: { reason: 'max_output_tokens' } }],
  ])('stops with %s on %j', async (reason, body) => {
    const { next } = await openai([ok({ id: 'r', object: 'response', status: 'completed', output: [], ...body })]);
    expect(await next()).toMatchObject({ kind: 'stop', reason });
  });
});

describe('Claude', () => {
  const claude = async (replies) => plannerOn('anthropic', await startClaudeFake(inOrder(replies).script));
  const use = (name, input = {}) => ({ calls: [{ name, input, computer: true }] });

  it('remembers the pointer from turn to turn', async () => {
    const { next } = await claude([use('mouse_move', { coordinate: [7, 8] }), use('left_mouse_down')]);
    expect(actionsOf(await next(allDone(await next())))).toEqual([{ kind: 'mouse_down', target: { x: 7, y: 8 } }]);
  });

  it('asks for caching, and for an error in place of a silently shrunken screenshot', async () => {
    const { next, lastBody } = await claude([DONE]);
    await next();
    expect(lastBody().cache_control).toEqual({ type: 'ephemeral' });
    expect(lastBody().messages[0].content.at(-1).transformations).toEqual({ oversized_image: 'error' });
  });

  it.each([
    ['refusal', 'model_safety_stop'],
    ['max_tokens', 'model_error'],
  ])('stops on %s, and still counts the cost', async (stop_reason, reason) => {
    const content = [{ type: 'tool_use', id: 't', name: 'type', input: { text: 'hal' }, toolset_name: 'computer' }];
    const usage = { input_tokens: 1e6, cache_read_input_tokens: 1e6, cache_creation_input_tokens: 1e6 };
    const { next } = await claude([ok({ content, stop_reason, usage })]);
    expect(await next()).toMatchObject({ kind: 'stop', reason, usage: { input_tokens: 3e6, cost_usd: 2 + 0.5 + 2.5 } });
  });
});

/** Sends a planner's last request again with one thing changed, and returns why the fake refused it. */
async function refusalOf(server, change) {
  const { path, headers, body } = structuredClone(server.requests.at(-1));
  delete headers['content-length'];
  change(body, headers);
  const response = await fetch(new URL(path, server.url), { method: 'POST', headers, body: JSON.stringify(body) });
  expect(response.status).toBe(400);
  return server.rejected.pop();
}

describe('the fakes', () => {
  const edit = (step, from, to) => (step.result[0].text = step.result[0].text.replace(from, to));

  it.each([
    [/key is missing/, true, (_, headers) => delete headers['x-goog-api-key']],
    [/unknown key "temperature"/, true, (body) => (body.temperature = 1)],
    [/tools/, true, (body) => delete body.tools],
    [/additionalProperties/, true, (body) => (body.tools[1].parameters.additionalProperties = false)],
    [/needs store/, true, (body) => (body.store = false)],
    [/2 calls got 1 results/, true, (body) => body.input.pop()],
    [/does not answer/, true, (body) => body.input.reverse()],
    [/url/, true, (body) => edit(body.input[0], '"url"', '"address"')],
    [/not a PNG/, true, (body) => (body.input[0].result[1].data = '/9j/4AAQ')],
    [/screenshot is missing/, true, (body) => body.input[0].result.pop()],
    [/lacks safety_ack/, true, (body) => edit(body.input[1], 'safety_', '')],
    [/asked for no safety_ack/, true, (body) => edit(body.input[0], '{', '{"safety_acknowledgement":true,')],
    [/thought signature/, false, (body) => body.input.splice(1, 1)],
    [/was changed/, false, (body) => (body.input[2].arguments.x += 1)],
  ])('of Gemini refuses with %s', async (problem, store, change) => {
    const first = { calls: [click(1, 1), confirmFirst(click(2, 2), 'Sure?')] };
    const { next, server } = await gemini([first, { calls: [finish('done', '')] }], { store });
    await next(allDone(await next()).map((result) => ({ ...result, approved: true })));
    expect(await refusalOf(server, change)).toMatch(problem);
  });

  it.each([
    ['openai', /1 calls got 0 outputs/, (body) => body.input.pop()],
    ['openai', /safety checks/, (body) => (body.input.at(-1).acknowledged_safety_checks = [{ id: 'x' }])],
    ['openai', /multiple image inputs/, (body) => body.input.push(body.input[0])],
    ['openai', /not kept/, (body) => delete body.input[1].encrypted_content],
    ['anthropic', /needs its tool_result/, (body) => delete body.messages[2].content[0].toolset_name],
    ['anthropic', /before a thinking block/, (body) => body.messages[0].content.pop()],
  ])('of %s refuses with %s', async (vendor, problem, change) => {
    const { next, server } = await scripted(vendor, [{ type: 'x' }], { store: false });
    await next(allDone(await next()));
    expect(await refusalOf(server, change)).toMatch(problem);
  });
});
