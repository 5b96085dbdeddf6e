import { createHash, randomUUID } from 'node:crypto';
import { z } from 'zod';
import { validate } from '#shared/validate';
import { type HttpReply, refuse, startModelServer } from '../../../electron/practice/model/server';
import { describePage, parseReport, type ScriptTurn } from '../../../electron/practice/model/turn';

const cache_control = z.strictObject({ type: z.literal('ephemeral') }).optional();
const Text = z.strictObject({ type: z.literal('text'), text: z.string().min(1), cache_control });
const Image = z.strictObject({
  type: z.literal('image'),
  source: z.strictObject({
    type: z.literal('base64'),
    media_type: z.literal('image/png'),
    data: z.string().startsWith('iVBORw0KGgo'),
  }),
  transformations: z.strictObject({ oversized_image: z.enum(['downsize', 'error']) }).optional(),
});
const toolset_name = z.literal('computer').optional();
const ToolResult = z
  .strictObject({
    type: z.literal('tool_result'),
    tool_use_id: z.string(),
    toolset_name,
    is_error: z.boolean().optional(),
    content: z.array(z.discriminatedUnion('type', [Text, Image])).min(1),
  })
  .refine((result) => !result.is_error || result.content.every(({ type }) => type === 'text'), 'an error is text only');
const Thinking = z.strictObject({ type: z.literal('thinking'), thinking: z.string(), signature: z.string() });
const ToolUse = z.strictObject({
  type: z.literal('tool_use'),
  id: z.string(),
  name: z.string(),
  input: z.unknown(),
  toolset_name,
});
const message = (role, blocks) =>
  z.strictObject({ role: z.literal(role), content: z.array(z.discriminatedUnion('type', blocks)).min(1) });

const MessageRequest = z.strictObject({
  model: z.string().min(1),
  max_tokens: z.int().positive(),
  system: z.array(Text).min(1),
  cache_control,
  tools: z
    .array(
      z.union([
        z.strictObject({
          type: z.literal('computer_toolset_20260801'),
          configs: z
            .partialRecord(z.enum(['zoom', 'cursor_position', 'hold_key']), z.strictObject({ enabled: z.boolean() }))
            .optional(),
        }),
        z.strictObject({
          name: z.string().regex(/^[\w-]{1,64}$/),
          description: z.string(),
          input_schema: z.looseObject({ type: z.literal('object') }),
        }),
      ]),
    )
    .refine((tools) => tools.some((tool) => 'type' in tool), 'lacks the computer toolset'),
  messages: z
    .array(
      z.discriminatedUnion('role', [
        message('user', [Text, Image, ToolResult]),
        message('assistant', [Text, Thinking, ToolUse]),
      ]),
    )
    .min(1),
});

/** `computer` marks a member of the computer toolset, as opposed to a custom tool. */
export type ClaudeCall = { name: string; input: unknown; computer?: boolean };
export type ClaudeReply = { calls: ClaudeCall[]; text?: string } | { text: string } | HttpReply;

const ofType = (blocks, type) => blocks.filter((block) => block.type === type);

/** Checks every turn, and returns the signature that a thinking block would get after these messages. */
function checkHistory(messages) {
  const prefix = createHash('sha256');
  let asked = [];
  for (const { role, content } of messages) {
    if (ofType(content, 'thinking').some(({ signature }) => signature !== prefix.copy().digest('hex'))) {
      refuse('The messages before a thinking block have changed.');
    }
    const answered = content.slice(0, ofType(content, 'tool_result').length);
    const expected = asked.map((use) => [use.id, use.toolset_name]).join();
    if (answered.map((result) => [result.tool_use_id, result.toolset_name]).join() !== expected) {
      refuse('Each tool_use needs its tool_result at the start of the next message.');
    }
    asked = ofType(content, 'tool_use');
    prefix.update(JSON.stringify([role, content]));
  }
  if (messages[0].role !== 'user' || messages.at(-1).role !== 'user') refuse('The user speaks first and last.');
  return prefix.digest('hex');
}

function readTurn(messages): ScriptTurn {
  const replies = messages.filter(({ role }) => role === 'assistant');
  const uses = ofType(replies.at(-1)?.content ?? [], 'tool_use');
  const newest = messages.at(-1).content;
  const parts = newest.flatMap((block) => block.content ?? block);
  const page = parseReport(ofType(parts, 'text').at(-1)?.text);
  const screenshot = ofType(parts, 'image').at(-1)?.source.data ?? refuse('A screenshot is missing.');
  const firstUse = replies.flatMap(({ content }) => ofType(content, 'tool_use'))[0];
  return {
    index: replies.length,
    // The API has no conversation id, so it travels in the ids of the calls.
    conversation: firstUse?.id.split('_')[1] ?? randomUUID(),
    goal: messages[0].content[0].text,
    results: ofType(newest, 'tool_result').map(({ content }, index) => ({
      url: page.url,
      name: uses[index].name,
      ...JSON.parse(content[0].text),
    })),
    ...describePage(page, screenshot),
  };
}

/** A strict stand-in for Anthropic's Messages API with the computer toolset. */
export function startClaudeFake(script: (turn: ScriptTurn) => ClaudeReply | Promise<ClaudeReply>) {
  async function answer({ path, headers, body }): Promise<HttpReply> {
    if (path !== '/v1/messages') refuse(`There is no route ${path}.`);
    if (!/^Bearer \S+$/.test(headers.authorization ?? '')) refuse('The API key is missing.');
    if (!headers['anthropic-version']) refuse('anthropic-version is missing.');
    const { messages, model } = validate(MessageRequest, body);
    const signature = checkHistory(messages);
    const turn = readTurn(messages);

    const reply = await script(turn);
    if ('status' in reply) return reply;
    const uses = ('calls' in reply ? reply.calls : []).map(({ name, input, computer }, order) => ({
      type: 'tool_use',
      id: `toolu_${turn.conversation}_${turn.index}_${order}`,
      name,
      input,
      ...(computer && { toolset_name: 'computer' }),
    }));
    const said = reply.text ? [{ type: 'text', text: reply.text }] : [];
    return {
      status: 200,
      body: {
        id: `msg_${randomUUID()}`,
        type: 'message',
        role: 'assistant',
        model,
        content: [{ type: 'thinking', thinking: '', signature }, ...said, ...uses],
        stop_reason: uses.length > 0 ? 'tool_use' : 'end_turn',
        stop_details: null,
        usage: { input_tokens: 1120, output_tokens: 50, cache_read_input_tokens: 0, cache_creation_input_tokens: 0 },
      },
    };
  }

  const errorBody = (text) => ({ type: 'error', error: { type: 'invalid_request_error', message: text } });
  return startModelServer(answer, errorBody, { record: true });
}
