import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { validate } from '#shared/validate';
import { type HttpReply, refuse, startModelServer } from '../../../electron/practice/model/server';
import { describePage, parseReport, type ScriptTurn } from '../../../electron/practice/model/turn';

const PNG_PREFIX = 'data:image/png;base64,';
const ImageUrl = z.string().startsWith(`${PNG_PREFIX}iVBORw0KGgo`);
const Check = z.strictObject({ id: z.string(), code: z.string().nullish(), message: z.string().nullish() });

const Content = z.array(
  z.discriminatedUnion('type', [
    z.strictObject({ type: z.literal('input_text'), text: z.string() }),
    z.strictObject({ type: z.literal('input_image'), image_url: ImageUrl, detail: z.literal('original') }),
  ]),
);

const ClientItem = z.discriminatedUnion('type', [
  z.strictObject({
    type: z.literal('message'),
    role: z.literal('user'),
    content: Content,
  }),
  z.strictObject({
    type: z.literal('computer_call_output'),
    call_id: z.string(),
    output: z.strictObject({
      type: z.literal('computer_screenshot'),
      image_url: ImageUrl,
      detail: z.literal('original'),
    }),
    acknowledged_safety_checks: z.array(Check).optional(),
  }),
  z.strictObject({
    type: z.literal('function_call_output'),
    call_id: z.string(),
    output: z.union([z.string(), Content]),
  }),
]);

const ResponseRequest = z.strictObject({
  model: z.string().min(1),
  instructions: z.string().min(1),
  tools: z
    .array(
      z.discriminatedUnion('type', [
        z.strictObject({ type: z.literal('computer') }),
        z.strictObject({
          type: z.literal('function'),
          name: z.string().regex(/^[\w-]{1,64}$/),
          description: z.string(),
          strict: z.literal(false),
          parameters: z.looseObject({ type: z.literal('object') }),
        }),
      ]),
    )
    .refine((tools) => tools.some((tool) => tool.type === 'computer'), 'lacks the computer tool'),
  input: z.array(z.looseObject({ type: z.string(), id: z.string().optional() })).min(1),
  store: z.boolean().default(true),
  previous_response_id: z.string().optional(),
  include: z.array(z.literal('reasoning.encrypted_content')).optional(),
  max_output_tokens: z.int().min(16).optional(),
  prompt_cache_key: z.string().max(64).optional(),
});

export type OpenAiCall = { actions: object[]; confirm?: string } | { name: string; arguments: unknown };
export type OpenAiReply = { calls: OpenAiCall[]; text?: string } | { text: string } | HttpReply;

function outputItem(call: OpenAiCall) {
  const ids = { id: `item_${randomUUID()}`, call_id: `call_${randomUUID()}`, status: 'completed' };
  if ('name' in call)
    return { ...ids, type: 'function_call', name: call.name, arguments: JSON.stringify(call.arguments) };
  const checks = call.confirm ? [{ id: randomUUID(), code: 'sensitive_domain', message: call.confirm }] : [];
  return { ...ids, type: 'computer_call', actions: call.actions, pending_safety_checks: checks };
}

/** Reads what the client added since the model's last turn, and checks that it answers that turn's calls. */
function readItems(given, earlier) {
  const items = given.map((item) => validate(ClientItem, item, 'input'));
  const calls = (earlier?.output ?? []).filter((item) => item.call_id);
  const outputs = items.filter((item) => item.type !== 'message');
  if (outputs.length !== calls.length) refuse(`${calls.length} calls got ${outputs.length} outputs.`);
  const parts = items.flatMap((item) => item.content ?? (Array.isArray(item.output) ? item.output : []));
  const texts = parts.filter((part) => part.type === 'input_text').map((part) => part.text);
  const page = texts.length > 0 ? parseReport(texts.at(-1)) : { url: earlier.turn.url, title: earlier.turn.title };
  const results = calls.map((call, index) => {
    const { type, call_id, output, acknowledged_safety_checks: acknowledged = [] } = outputs[index];
    if (call_id !== call.call_id || type !== `${call.type}_output`) refuse(`No output was found for ${call.call_id}.`);
    if (!isDeepStrictEqual(acknowledged, call.pending_safety_checks ?? [])) {
      refuse(`The acknowledged safety checks of ${call_id} are not its pending ones.`);
    }
    const told = call.name
      ? JSON.parse(output[0].text ?? output)
      : page.results?.find((result) => result.call_id === call_id);
    const acknowledgement = acknowledged.length > 0 && { safety_acknowledgement: true };
    return { url: page.url, name: call.name ?? 'computer', outcome: 'done', ...told, ...acknowledgement };
  });
  const image = [...outputs.map((item) => item.output), ...parts].findLast((part) => part.image_url)?.image_url;
  // A message that follows a reply without calls cannot carry an image.
  const screenshot = image?.slice(PNG_PREFIX.length) ?? (calls.length === 0 ? earlier?.turn.screenshot : undefined);
  return { goal: earlier?.turn.goal ?? texts[0], page, results, screenshot };
}

/** A strict stand-in for OpenAI's Responses API with the computer tool. Its base URL is `url` followed by `/v1`. */
export function startOpenAiFake(script: (turn: ScriptTurn) => OpenAiReply | Promise<OpenAiReply>) {
  const stored = new Map();
  const byReasoningId = new Map();

  async function answer({ path, headers, body }): Promise<HttpReply> {
    if (path !== '/v1/responses') refuse(`There is no route ${path}.`);
    if (!/^Bearer \S+$/.test(headers.authorization ?? '')) refuse('The API key is missing.');
    const { input, store, include, previous_response_id: previous } = validate(ResponseRequest, body);
    let earlier = previous && stored.get(previous);
    if (previous && !earlier)
      return { status: 400, body: { error: { code: 'previous_response_not_found', message: 'Not found.' } } };
    const messageImages = input.flatMap((item) => item.content ?? []).filter((part) => part.type === 'input_image');
    const messageImageCount = (earlier?.messageImageCount ?? 0) + messageImages.length;
    if (messageImageCount > 1) refuse('Computer tool cannot use multiple image inputs.');
    let from = 0;
    for (let at = 0; at < input.length; at++) {
      if (input[at].type !== 'reasoning') continue;
      readItems(input.slice(from, at), earlier);
      earlier = byReasoningId.get(input[at].id) ?? refuse('A reasoning item is not known.');
      if (!input[at].encrypted_content) refuse('Items are not kept when store is false.');
      from = at + earlier.output.length;
      if (!isDeepStrictEqual(input.slice(at, from), earlier.output)) refuse('An earlier output was changed.');
    }
    const { goal, page, results, screenshot } = readItems(input.slice(from), earlier);
    const turn: ScriptTurn = {
      index: earlier ? earlier.turn.index + 1 : 0,
      conversation: earlier?.turn.conversation ?? randomUUID(),
      goal,
      results,
      ...describePage(page, screenshot ?? refuse('A screenshot is missing.')),
    };

    const reply = await script(turn);
    if ('status' in reply) return reply;
    const id = `resp_${randomUUID()}`;
    const reasoning = { type: 'reasoning', id: `rs_${id}`, summary: [], ...(include && { encrypted_content: id }) };
    const content = [{ type: 'output_text', text: reply.text, annotations: [] }];
    const said = reply.text
      ? [{ type: 'message', id: `msg_${id}`, role: 'assistant', status: 'completed', content }]
      : [];
    const output = [reasoning, ...said, ...('calls' in reply ? reply.calls.map(outputItem) : [])];
    if (store) stored.set(id, { turn, output, messageImageCount });
    byReasoningId.set(reasoning.id, { turn, output });
    const usage = { input_tokens: 1120, output_tokens: 50, input_tokens_details: { cached_tokens: 0 } };
    return { status: 200, body: { id, object: 'response', status: 'completed', error: null, output, usage } };
  }

  const errorBody = (message) => ({ error: { type: 'invalid_request_error', code: null, message } });
  return startModelServer(answer, errorBody, { record: true });
}
