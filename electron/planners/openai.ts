import { randomUUID } from 'node:crypto';
import OpenAI from 'openai';
import { z } from 'zod';
import {
  blocked,
  type Connect,
  cutShort,
  MAX_OUTPUT_TOKENS,
  pageReport,
  resultReport,
  type Answer,
  type Message,
  type ModelCall,
  type Reply,
  type Send,
} from './conversation';
import { throwIfServiceFault } from './failures';
import { FUNCTIONS } from './functions';
import { INSTRUCTION } from './instruction';
import { readBatch } from './openai-actions';
import { DEFAULT_BASE_URLS, type Observation } from './planner';
import { Count, entriesOf, Entry, textOf } from './reply-fields';
import { rethrowSdkError } from './sdk-error';
import { Transcript } from './transcript';
import { readCall, type Screen, screenOf } from './verbs';

type Item = OpenAI.Responses.ResponseInputItem;

const dataUrl = (png: string): string => `data:image/png;base64,${png}`;
/** A computer call's output cannot be left without an image, so an old one is replaced by a single pixel. */
const BLANK = dataUrl('iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGP4DwABAQEAsTj2FAAAAABJRU5ErkJggg==');
const TURNS_BETWEEN_PRUNINGS = 8;

const ModelResponse = z.object({
  id: z.string(),
  status: z.string(),
  output: z.array(Entry),
  error: z.looseObject({ code: z.string(), message: z.string() }).nullish(),
  incomplete_details: z.object({ reason: z.string().optional() }).nullish(),
  usage: z
    .object({
      input_tokens: Count,
      output_tokens: Count,
      input_tokens_details: z.object({ cached_tokens: Count, cache_write_tokens: Count }).nullish(),
    })
    .nullish(),
});
type ModelResponse = z.infer<typeof ModelResponse>;

const SafetyCheck = z.object({ id: z.string(), code: z.string().nullish(), message: z.string().nullish() });
const ComputerCall = z.object({
  type: z.literal('computer_call'),
  call_id: z.string(),
  action: z.unknown().optional(),
  actions: z.array(z.unknown()).nullish(),
  pending_safety_checks: z.array(SafetyCheck).nullish(),
});
const FunctionCall = z.object({ call_id: z.string(), name: z.string(), arguments: z.string() });
const Said = z.object({ content: z.array(Entry) });

const computerCallOf = ({ call }: Answer): z.infer<typeof ComputerCall> | undefined =>
  call.name === 'computer_call' ? ComputerCall.safeParse(call.input).data : undefined;

/** Any `detail` but `original` may resize the image, and the model's coordinates with it. */
const buildImageFields = (png: string) => ({ image_url: dataUrl(png), detail: 'original' }) as const;

/** With `showsPage`, a function's output also carries the page report and the screenshot. */
function toOutput(answer: Answer, observation: Observation, showsPage: boolean): Item {
  const call_id = answer.call.id;
  const image = buildImageFields(observation.screenshot);
  const computerCall = computerCallOf(answer);
  if (!computerCall) {
    const text = JSON.stringify({ ...(showsPage && pageReport(observation)), ...resultReport(answer) });
    if (!showsPage) return { type: 'function_call_output', call_id, output: text };
    const output: OpenAI.Responses.ResponseFunctionCallOutputItemList = [
      { type: 'input_text', text },
      { type: 'input_image', ...image },
    ];
    return { type: 'function_call_output', call_id, output };
  }
  const checks = computerCall.pending_safety_checks;
  return {
    type: 'computer_call_output',
    call_id,
    output: { type: 'computer_screenshot', ...image },
    ...(answer.approved && checks?.length && { acknowledged_safety_checks: checks }),
  };
}

/**
 * A computer call's output is an image and nothing else, so the page's address, notices and failures follow in a
 * message. A message makes the service drop the model's earlier reasoning, so one is sent only when there is news.
 * Beside the computer tool the service accepts one message image in a conversation, which is the first screenshot.
 */
function toItems({ task, reminder, observation, answers }: Message, lastPage: string): Item[] {
  const computerAnswers = answers.filter(computerCallOf);
  const pageAnswer = computerAnswers.length === 0 ? answers.at(-1) : undefined;
  const items = answers.map((answer) => toOutput(answer, observation, answer === pageAnswer));
  const results = computerAnswers
    .filter(({ outcome, detail }) => outcome !== 'done' || detail)
    .map((answer) => ({ call_id: answer.call.id, ...resultReport(answer) }));
  const page = pageReport(observation);
  const hasNews = results.length + observation.notices.length > 0 || JSON.stringify(page) !== lastPage;
  if (pageAnswer || (answers.length > 0 && !hasNews)) return items;

  const content: OpenAI.Responses.ResponseInputContent[] = [];
  const text = task ?? (reminder && `${reminder} Take a screenshot before any other action.`);
  if (text !== undefined) content.push({ type: 'input_text', text });
  content.push({ type: 'input_text', text: JSON.stringify({ ...page, ...(results.length > 0 && { results }) }) });
  if (task !== undefined) content.push({ type: 'input_image', ...buildImageFields(observation.screenshot) });
  return [...items, { type: 'message', role: 'user', content }];
}

function withoutScreenshot(item: Item): Item {
  if (item.type === 'computer_call_output') return { ...item, output: { ...item.output, image_url: BLANK } };
  if (item.type === 'function_call_output' && Array.isArray(item.output))
    return { ...item, output: item.output.filter((part) => part.type === 'input_text') };
  if (item.type !== 'message' || item.role !== 'user' || typeof item.content === 'string') return item;
  return { type: 'message', role: 'user', content: item.content.filter((part) => part.type === 'input_text') };
}

function parseArguments(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    // Text that is not JSON fails the function's schema, and the model is told so.
    return text;
  }
}

function toCalls(item: Entry, screen: Screen): ModelCall[] {
  if (item.type === 'function_call') {
    const { call_id: id, name, arguments: text } = FunctionCall.parse(item);
    const input = parseArguments(text);
    return [{ id, name, input, toActions: () => readCall(FUNCTIONS, name, input, screen) }];
  }
  if (item.type !== 'computer_call') return [];
  const input = ComputerCall.parse(item);
  const batch = input.actions?.length ? input.actions : [input.action];
  const concerns = (input.pending_safety_checks ?? []).map(({ message, code }) => message || code || 'Safety check.');
  if (concerns.length > 0 && batch.length > 1) concerns.push(`Approving covers ${batch.length} actions in a row.`);
  const confirmation = concerns.length > 0 ? concerns.join(' ') : undefined;
  return [{ id: input.call_id, name: input.type, input, confirmation, toActions: () => readBatch(batch, screen) }];
}

function stopOf({ status, error, incomplete_details }: ModelResponse, said: Entry[]): Reply['stop'] {
  if (error) throwIfServiceFault([error]);
  const [refusal] = entriesOf(said, 'refusal', z.object({ refusal: z.string() }));
  const raw = { status, error, incomplete_details, ...refusal };
  if (error || refusal || status === 'failed' || incomplete_details?.reason === 'content_filter') {
    return blocked((error?.message ?? refusal?.refusal ?? incomplete_details?.reason ?? status).slice(0, 400), raw);
  }
  return status === 'completed' ? undefined : cutShort(incomplete_details?.reason ?? status, raw);
}

function toReply(response: ModelResponse, screen: Screen): Reply {
  const { output, usage } = response;
  const said = entriesOf(output, 'message', Said).flatMap(({ content }) => content);
  return {
    calls: output.flatMap((item) => toCalls(item, screen)),
    text: textOf(said, 'output_text'),
    stop: stopOf(response, said),
    tokens: {
      input: usage?.input_tokens ?? 0,
      cached: usage?.input_tokens_details?.cached_tokens ?? 0,
      cacheWritten: usage?.input_tokens_details?.cache_write_tokens ?? 0,
      output: usage?.output_tokens ?? 0,
    },
  };
}

export const connect: Connect = ({ apiKey, baseUrl, model, store }, fetcher) => {
  // The SDK fills any of these that is left out from the environment.
  const client = new OpenAI({
    apiKey,
    baseURL: baseUrl ?? DEFAULT_BASE_URLS.openai,
    adminAPIKey: null,
    organization: null,
    project: null,
    defaultHeaders: { Authorization: `Bearer ${apiKey}` },
    logLevel: 'off',
    maxRetries: 0,
    fetch: fetcher,
  });

  return {
    navigates: false,
    open(functions): Send {
      const tools: OpenAI.Responses.Tool[] = [
        { type: 'computer' },
        ...functions.map((declared) => ({ type: 'function' as const, strict: false, ...declared })),
      ];
      const transcript = new Transcript({ withoutScreenshot, slack: TURNS_BETWEEN_PRUNINGS });
      const cacheKey = randomUUID();
      let previous: string | undefined;
      let lastPage = '';

      return async (message, signal) => {
        const items = toItems(message, lastPage);
        const response = await client.responses
          .create(
            {
              model,
              store,
              tools,
              instructions: INSTRUCTION,
              max_output_tokens: MAX_OUTPUT_TOKENS,
              prompt_cache_key: cacheKey,
              input: transcript.followedBy(items),
              ...(store ? { previous_response_id: previous } : { include: ['reasoning.encrypted_content'] }),
            },
            { signal },
          )
          .catch(rethrowSdkError);
        const reply = toReply(ModelResponse.parse(response), screenOf(message.observation));
        if (store) previous = response.id;
        else transcript.add([...items, ...(response.output as Item[])]);
        lastPage = JSON.stringify(pageReport(message.observation));
        return reply;
      };
    },
  };
};
