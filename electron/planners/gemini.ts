import { GoogleGenAI, type Interactions } from '@google/genai';
import { z } from 'zod';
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
import { throwIfServiceFault } from './failures';
import { GEMINI_VERBS } from './gemini-actions';
import { INSTRUCTION } from './instruction';
import { DEFAULT_BASE_URLS, type Observation } from './planner';
import { Count, entriesOf, Entry, textOf } from './reply-fields';
import { rethrowSdkError } from './sdk-error';
import { Transcript } from './transcript';
import { GRID, readCall, screenOf } from './verbs';

type Step = Interactions.Step;

const Fault = z.looseObject({ code: z.union([z.string(), z.number()]).optional(), message: z.string().optional() });

const Interaction = z.object({
  id: z.string().optional(),
  status: z.string(),
  steps: z.array(Entry).default([]),
  errors: z.array(Fault).default([]),
  usage: z
    .object({
      total_input_tokens: Count,
      total_cached_tokens: Count,
      total_tool_use_tokens: Count,
      total_output_tokens: Count,
      total_thought_tokens: Count,
    })
    .nullish(),
});
type Interaction = z.infer<typeof Interaction>;

const FunctionCall = z.object({
  id: z.string(),
  name: z.string(),
  arguments: z.record(z.string(), z.unknown()).nullish(),
});
const ModelOutput = z.object({ content: z.array(Entry).default([]), error: Fault.nullish() });
const Confirmation = z.object({ decision: z.literal('require_confirmation'), explanation: z.string().catch('') });

function toSteps({ task, reminder, observation, answers }: Message): Step[] {
  const json = (value: object): Interactions.TextContent => ({ type: 'text', text: JSON.stringify(value) });
  const image = { type: 'image', data: observation.screenshot, mime_type: 'image/png' } as const;
  if (answers.length === 0) {
    const text = task ?? reminder;
    const opening = text === undefined ? [] : [{ type: 'text', text } as const];
    return [{ type: 'user_input', content: [...opening, json(pageReport(observation)), image] }];
  }
  return answers.map((answer, index) => {
    const last = index === answers.length - 1;
    const report = json({
      ...(last ? pageReport(observation) : { url: observation.url }),
      ...resultReport(answer),
      ...(answer.call.confirmation !== undefined && answer.approved && { safety_acknowledgement: true }),
    });
    // Every result must carry a screenshot. They are all the same picture, so only one is worth its full price.
    const result = [report, last ? image : { ...image, resolution: 'low' }];
    return { type: 'function_result', call_id: answer.call.id, name: answer.call.name, result };
  });
}

function withoutScreenshot(step: Step): Step {
  const isText = (part: { type: string }): boolean => part.type === 'text';
  if (step.type === 'user_input') return { ...step, content: step.content?.filter(isText) };
  if (step.type !== 'function_result' || !Array.isArray(step.result)) return step;
  return { ...step, result: step.result.filter(isText) };
}

const isCall = (step: Entry): boolean => step.type === 'function_call';

function stopOf({ status, errors, steps }: Interaction): Reply['stop'] {
  const faults = [
    ...errors,
    ...entriesOf(steps, 'model_output', ModelOutput).flatMap(({ error }) => (error ? [error] : [])),
  ];
  const said = faults.map(({ code, message }) => [code, message].filter(Boolean).join(': ')).join('; ');
  throwIfServiceFault(faults);
  // What a prompt-injection hit looks like is not documented, so any other failure is taken for one.
  if (faults.length > 0 || status === 'failed') {
    return blocked(said.slice(0, 400) || 'it gave no reason.', { status, errors: faults });
  }
  for (const call of entriesOf(steps, 'function_call', FunctionCall)) {
    const decision = call.arguments?.safety_decision ?? undefined;
    if (decision !== undefined && !Confirmation.safeParse(decision).success) {
      return blocked(`its safety decision was ${JSON.stringify(decision).slice(0, 400)}`, call);
    }
  }
  const whole = status === 'completed' || (status === 'requires_action' && steps.some(isCall));
  return whole ? undefined : cutShort(status, { status });
}

function toReply(interaction: Interaction, observation: Observation): Reply {
  const { steps, usage } = interaction;
  const screen = screenOf(observation, { width: GRID, height: GRID });
  const calls = entriesOf(steps, 'function_call', FunctionCall).map(({ id, name, arguments: input }): ModelCall => {
    const asked = Confirmation.safeParse(input?.safety_decision).data;
    const confirmation = asked && (asked.explanation || 'The model asks for confirmation.');
    return { id, name, input, confirmation, toActions: () => readCall(GEMINI_VERBS, name, input, screen) };
  });
  const said = entriesOf(steps, 'model_output', ModelOutput).flatMap(({ content }) => content);
  return {
    calls,
    text: textOf(said, 'text'),
    stop: stopOf(interaction),
    tokens: {
      input: (usage?.total_input_tokens ?? 0) + (usage?.total_tool_use_tokens ?? 0),
      cached: usage?.total_cached_tokens ?? 0,
      cacheWritten: 0,
      output: (usage?.total_output_tokens ?? 0) + (usage?.total_thought_tokens ?? 0),
    },
  };
}

export const connect: Connect = ({ apiKey, apiVersion, baseUrl, model, store, injectionDetection }, fetcher) => {
  // The SDK fills any of these that is left out from the environment.
  const { interactions } = new GoogleGenAI({
    apiKey,
    apiVersion,
    enterprise: false,
    httpOptions: { baseUrl: baseUrl ?? DEFAULT_BASE_URLS.gemini, fetch: fetcher },
  });

  return {
    navigates: true,
    open(functions): Send {
      const tools: Interactions.Tool[] = [
        {
          type: 'computer_use',
          environment: 'browser',
          ...(injectionDetection && { enable_prompt_injection_detection: true }),
        },
        ...functions.map((declared) => ({ type: 'function' as const, ...declared })),
      ];
      const transcript = new Transcript({ withoutScreenshot });
      let previous: string | undefined;

      return async (message, signal) => {
        const steps = toSteps(message);
        const response = await interactions
          .create(
            {
              model,
              store,
              tools,
              system_instruction: INSTRUCTION,
              generation_config: { max_output_tokens: MAX_OUTPUT_TOKENS },
              input: transcript.followedBy(steps),
              previous_interaction_id: previous,
              automatic_continuation: false,
            },
            { signal, maxRetries: 0 },
          )
          .catch(rethrowSdkError);
        const interaction = Interaction.parse(response);
        const reply = toReply(interaction, message.observation);
        if (reply.stop) return reply;
        if (store) previous = z.string().min(1).parse(interaction.id);
        else transcript.add([...steps, ...response.steps]);
        return reply;
      };
    },
  };
};
