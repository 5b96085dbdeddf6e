import { createHmac, randomBytes, randomUUID } from 'node:crypto';
import { validate } from '#shared/validate';
import { type Call, gridArguments } from './calls';
import { type Content, InteractionRequest, type Step } from './gemini-request';
import {
  type HttpReply,
  type ModelRequest,
  type ModelServer,
  type ModelServerOptions,
  refuse,
  startModelServer,
} from './server';
import { describePage, parseReport, remember, type ScriptTurn } from './turn';

export * from './calls';
export type { ScriptTurn };

export type GeminiReply = { calls: Call[]; text?: string } | { text: string } | HttpReply;
export type GeminiScript = (turn: ScriptTurn) => GeminiReply | Promise<GeminiReply>;

type CallStep = Extract<Step, { type: 'function_call' }>;

/** Where a conversation stands: the turn that comes next, and the calls that it must answer. */
interface Position extends Pick<ScriptTurn, 'conversation' | 'index' | 'goal'> {
  pending: CallStep[];
}

const SIGNING_KEY = randomBytes(32);
const TOKENS_PER_IMAGE = 1120;

const texts = (content: Content): string[] => content.filter((part) => part.type === 'text').map((part) => part.text);
const image = (content: Content): string | undefined => content.find((part) => part.type === 'image')?.data;
const fromClient = (step: Step): boolean => step.type === 'user_input' || step.type === 'function_result';

/** Binds a model turn to its place and its calls, so that resent history can be checked without keeping it. */
function sign({ conversation, index }: Position, calls: CallStep[]): string {
  const signed = JSON.stringify([conversation, index, calls.map((step) => [step.id, step.name, step.arguments])]);
  return `${conversation}.${createHmac('sha256', SIGNING_KEY).update(signed).digest('base64url')}`;
}

function begin(input: Step[]): Position {
  const [first] = input;
  if (first?.type !== 'user_input') refuse('A conversation must begin with user_input.');
  const conversation = input.find((step) => step.type === 'thought')?.signature.split('.')[0] ?? randomUUID();
  return { conversation, index: 0, goal: texts(first.content)[0] ?? '', pending: [] };
}

function checkResults(steps: Step[], pending: CallStep[]): ScriptTurn['results'] {
  const results = steps.filter((step) => step.type === 'function_result');
  if (results.length !== pending.length) refuse(`${pending.length} calls got ${results.length} results.`);
  return results.map(({ call_id, name, result }, position) => {
    const asked = pending[position];
    if (asked?.id !== call_id || asked.name !== name) refuse(`Result ${position} does not answer call ${position}.`);
    const report = parseReport(texts(result)[0]);
    const flagged = 'safety_decision' in asked.arguments;
    if (flagged && !report.safety_acknowledgement) refuse(`The result of ${name} lacks safety_acknowledgement.`);
    if (!flagged && report.safety_acknowledgement) refuse(`${name} asked for no safety_acknowledgement.`);
    return { ...report, name };
  });
}

/** Checks the earlier turns that a request carries, and returns its newest steps with the position that they meet. */
function replay(start: Position, input: Step[]): { position: Position; newest: Step[] } {
  let position = start;
  let newest: Step[] = [];
  let answered: Step[] = [];
  for (const step of input) {
    if (fromClient(step) && answered.length > 0) {
      checkResults(newest, position.pending);
      const calls = answered.filter((earlier) => earlier.type === 'function_call');
      if (answered[0]?.type !== 'thought' || answered[0].signature !== sign(position, calls)) {
        refuse(`Turn ${position.index} lacks its thought signature, or was changed.`);
      }
      position = { ...position, index: position.index + 1, pending: calls };
      [newest, answered] = [[], []];
    }
    (fromClient(step) ? newest : answered).push(step);
  }
  if (answered.length > 0) refuse('The input must end with user_input or function_result.');
  return { position, newest };
}

function readTurn({ pending, ...position }: Position, newest: Step[]): ScriptTurn {
  const results = checkResults(newest, pending);
  const contents = newest.map((step) => ('result' in step ? step.result : 'content' in step ? step.content : []));
  const screenshot = contents.map((content) => image(content) ?? refuse('A screenshot is missing.')).at(-1) ?? '';
  const page = parseReport(texts(contents.at(-1) ?? []).at(-1));
  return { ...position, ...describePage(page, screenshot), results };
}

/**
 * A scripted stand-in for Gemini's Interactions API, on loopback. It answers 400 to a request that the real service
 * would refuse. The script makes the choices that a model would.
 */
export function startGeminiFake(script: GeminiScript, options: ModelServerOptions = {}): Promise<ModelServer> {
  const stored = new Map<string, Position>();

  async function answer({ path, headers, body }: ModelRequest): Promise<HttpReply> {
    if (!/^\/v1(beta)?\/interactions$/.test(path)) refuse(`There is no route ${path}.`);
    if (!headers['x-goog-api-key']) refuse('The API key is missing.');
    const { input, store, previous_interaction_id: previous } = validate(InteractionRequest, body);
    if (previous !== undefined && !store) refuse('previous_interaction_id needs store.');
    const start = previous === undefined ? begin(input) : stored.get(previous);
    if (!start)
      return { status: 404, body: { error: { code: 'not_found', message: 'Requested entity was not found.' } } };
    const { position, newest } = replay(start, input);
    const turn = readTurn(position, newest);

    const reply = await script(turn);
    if ('status' in reply) return reply;
    const id = randomUUID();
    const calls = ('calls' in reply ? reply.calls : []).map((scripted, order): CallStep => ({
      type: 'function_call',
      id: `${id.slice(0, 8)}-${order}`,
      name: scripted.name,
      arguments: gridArguments(scripted, turn.viewport),
    }));
    const said: Step[] = reply.text ? [{ type: 'model_output', content: [{ type: 'text', text: reply.text }] }] : [];
    if (store) remember(stored, id, { ...position, index: position.index + 1, pending: calls });
    return {
      status: 200,
      body: {
        ...(store && { id }),
        status: calls.length > 0 ? 'requires_action' : 'completed',
        steps: [{ type: 'thought', signature: sign(position, calls) }, ...said, ...calls],
        usage: { total_input_tokens: TOKENS_PER_IMAGE, total_output_tokens: 40, total_thought_tokens: 10 },
      },
    };
  }

  return startModelServer(answer, (message) => ({ error: { code: 'invalid_request', message } }), options);
}
