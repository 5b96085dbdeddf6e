import Anthropic from '@anthropic-ai/sdk';
import { z } from 'zod';
import { CLAUDE_VERBS, type Desk } from './claude-actions';
import {
  blocked,
  type Connect,
  cutShort,
  MAX_OUTPUT_TOKENS,
  pageReport,
  resultReport,
  type Message,
  type ModelCall,
  type Reply,
  type Send,
} from './conversation';
import { FUNCTIONS } from './functions';
import { INSTRUCTION } from './instruction';
import { DEFAULT_BASE_URLS } from './planner';
import { Count, entriesOf, Entry, textOf } from './reply-fields';
import { rethrowSdkError } from './sdk-error';
import { Transcript } from './transcript';
import { readCall, screenOf } from './verbs';

type Item = Anthropic.MessageParam;

const TURNS_BETWEEN_PRUNINGS = 8;
const OFF = { enabled: false };

const ModelMessage = z.object({
  content: z.array(Entry),
  stop_reason: z.string(),
  stop_details: z.looseObject({ explanation: z.string().nullish() }).nullish(),
  usage: z.object({
    input_tokens: Count,
    output_tokens: Count,
    cache_read_input_tokens: Count,
    cache_creation_input_tokens: Count,
  }),
});
type ModelMessage = z.infer<typeof ModelMessage>;

const ToolUse = z.object({ id: z.string(), name: z.string(), input: z.unknown(), toolset_name: z.string().nullish() });
type ToolUse = z.infer<typeof ToolUse>;

function toUserMessage({ task, reminder, observation, answers }: Message, asked: ToolUse[]): Item {
  const json = (value: object): Anthropic.TextBlockParam => ({ type: 'text', text: JSON.stringify(value) });
  const image: Anthropic.ImageBlockParam = {
    type: 'image',
    source: { type: 'base64', media_type: 'image/png', data: observation.screenshot },
    // By default the service shrinks a large image without saying so, and every click would then miss.
    transformations: { oversized_image: 'error' },
  };
  if (answers.length === 0) {
    const text = task ?? reminder;
    const opening = text === undefined ? [] : [{ type: 'text', text } as const];
    return { role: 'user', content: [...opening, json(pageReport(observation)), image] };
  }
  const content = answers.map((answer, index): Anthropic.ToolResultBlockParam => {
    const last = index === answers.length - 1;
    const toolset = asked[index]?.toolset_name;
    return {
      type: 'tool_result',
      tool_use_id: answer.call.id,
      ...(toolset && { toolset_name: toolset }),
      // A result marked as an error may hold only text, and the last one has to carry the screenshot.
      ...(answer.outcome !== 'done' && !last && { is_error: true }),
      content: last
        ? [json({ ...pageReport(observation), ...resultReport(answer) }), image]
        : [json(resultReport(answer))],
    };
  });
  return { role: 'user', content };
}

function withoutScreenshot(item: Item): Item {
  if (item.role !== 'user' || typeof item.content === 'string') return item;
  const notImage = (block: { type: string }): boolean => block.type !== 'image';
  const content = item.content
    .filter(notImage)
    .map((block) =>
      block.type === 'tool_result' && Array.isArray(block.content)
        ? { ...block, content: block.content.filter(notImage) }
        : block,
    );
  return { ...item, content };
}

/** A thinking block is signed together with the messages before it, and the service refuses it once they change. */
function withoutThinking(item: Item): Item {
  if (item.role !== 'assistant' || typeof item.content === 'string') return item;
  return { ...item, content: item.content.filter((block) => !block.type.endsWith('thinking')) };
}

function stopOf({ stop_reason, stop_details }: ModelMessage): Reply['stop'] {
  const raw = { stop_reason, stop_details };
  if (stop_reason === 'refusal') return blocked(stop_details?.explanation?.slice(0, 400) ?? 'the model refused.', raw);
  return stop_reason === 'tool_use' || stop_reason === 'end_turn' ? undefined : cutShort(stop_reason, raw);
}

function toReply(message: ModelMessage, uses: ToolUse[], desk: Desk): Reply {
  const { input_tokens, output_tokens, cache_read_input_tokens, cache_creation_input_tokens } = message.usage;
  return {
    calls: uses.map(({ id, name, input, toolset_name }): ModelCall => {
      const verbs = toolset_name === 'computer' ? CLAUDE_VERBS : FUNCTIONS;
      return { id, name, input, toActions: () => readCall(verbs, name, input, desk) };
    }),
    text: textOf(message.content, 'text'),
    stop: stopOf(message),
    tokens: {
      input: input_tokens + cache_read_input_tokens + cache_creation_input_tokens,
      cached: cache_read_input_tokens,
      cacheWritten: cache_creation_input_tokens,
      output: output_tokens,
    },
  };
}

export const connect: Connect = ({ apiKey, baseUrl, model }, fetcher) => {
  // The SDK fills any of these that is left out from the environment.
  const client = new Anthropic({
    apiKey,
    baseURL: baseUrl ?? DEFAULT_BASE_URLS.anthropic,
    defaultHeaders: { Authorization: `Bearer ${apiKey}` },
    logLevel: 'off',
    maxRetries: 0,
    fetch: fetcher,
  });

  return {
    navigates: false,
    open(functions): Send {
      const tools: Anthropic.ToolUnion[] = [
        { type: 'computer_toolset_20260801', configs: { zoom: OFF, cursor_position: OFF, hold_key: OFF } },
        ...functions.map(({ parameters, ...named }) => ({ ...named, input_schema: parameters })),
      ];
      const transcript = new Transcript({
        withoutScreenshot,
        afterPruning: withoutThinking,
        slack: TURNS_BETWEEN_PRUNINGS,
      });
      const pointer = {};
      let asked: ToolUse[] = [];

      return async (message, signal) => {
        const sent = toUserMessage(message, asked);
        const response = await client.messages
          .create(
            {
              model,
              tools,
              max_tokens: MAX_OUTPUT_TOKENS,
              // One cache entry for what all runs of a task share, and one that follows the end of this conversation.
              system: [{ type: 'text', text: INSTRUCTION, cache_control: { type: 'ephemeral' } }],
              cache_control: { type: 'ephemeral' },
              messages: transcript.followedBy([sent]).filter(({ content }) => content.length > 0),
            },
            { signal },
          )
          .catch(rethrowSdkError);
        const parsed = ModelMessage.parse(response);
        const uses = entriesOf(parsed.content, 'tool_use', ToolUse);
        const reply = toReply(parsed, uses, { ...screenOf(message.observation), pointer });
        asked = uses;
        transcript.add([sent, { role: 'assistant', content: response.content }]);
        return reply;
      };
    },
  };
};
