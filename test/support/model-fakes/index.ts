import type { Vendor } from '#shared/settings';
import { type Call, call, confirmFirst, startGeminiFake } from '../../../electron/practice/model/gemini';
import type { HttpReply, ModelServer } from '../../../electron/practice/model/server';
import type { ScriptTurn } from '../../../electron/practice/model/turn';
import { type ClaudeCall, startClaudeFake } from './claude';
import { type OpenAiCall, startOpenAiFake } from './openai';

export type { ScriptTurn };

/** One call by the model, in CSS pixels. Each gets one entry in the next turn's `results`. */
export type Step = {
  /** Asks for a person's confirmation. Claude's API has no such flag, and OpenAI's only on click, type and keys. */
  confirm?: string;
} & (
  | { click: [number, number] }
  | { type: string }
  | { keys: string[] }
  | { navigate: string }
  | { dialog: { accept: boolean; text?: string } }
  | { finish: { outcome: 'done' | 'impossible' | 'need_help'; summary: string; data?: object } }
  /** Any other custom function, such as `select_option`, or a name that does not exist. */
  | { call: string; arguments?: Record<string, unknown> }
);

export type ModelReply = Step | Step[] | { text: string } | HttpReply;
export type ModelScript = (turn: ScriptTurn) => ModelReply | Promise<ModelReply>;

export interface FakeModel extends ModelServer {
  /** The vendor's base URL setting. */
  url: string;
  model: string;
  apiKey: string;
  /** What a client would set to use this model. Only Gemini's variables name the model. */
  environment: Record<string, string>;
}

export const VENDORS: Vendor[] = ['gemini', 'openai', 'anthropic'];

function customFunction(step): [string, Record<string, unknown>] {
  if ('navigate' in step) return ['navigate', { url: step.navigate }];
  if ('dialog' in step) return ['answer_dialog', step.dialog];
  if ('finish' in step) return ['finish', step.finish];
  return [step.call, step.arguments ?? {}];
}

function geminiCall(step: Step): Call {
  if (step.confirm) return confirmFirst(geminiCall({ ...step, confirm: undefined }), step.confirm);
  if ('click' in step) return call('click', { x: step.click[0], y: step.click[1] });
  if ('type' in step) return call('type', { text: step.type });
  if ('keys' in step) return call('hotkey', { keys: step.keys });
  return call(...customFunction(step));
}

function openAiCall(step: Step): OpenAiCall {
  const computer = (action) => ({ actions: [action], confirm: step.confirm });
  if ('click' in step) return computer({ type: 'click', button: 'left', x: step.click[0], y: step.click[1] });
  if ('type' in step) return computer({ type: 'type', text: step.type });
  if ('keys' in step) return computer({ type: 'keypress', keys: step.keys.map((key) => key.toUpperCase()) });
  if (step.confirm) throw new Error('OpenAI has no safety checks on a custom function.');
  const [name, values] = customFunction(step);
  return { name, arguments: values };
}

function claudeCall(step: Step): ClaudeCall {
  if (step.confirm) throw new Error('Claude has no way to ask for confirmation.');
  if ('click' in step) return { name: 'left_click', input: { coordinate: step.click }, computer: true };
  if ('type' in step) return { name: 'type', input: { text: step.type }, computer: true };
  if ('keys' in step) return { name: 'key', input: { text: step.keys.join('+') }, computer: true };
  const [name, input] = customFunction(step);
  return { name, input };
}

function translated<VendorCall>(script: ModelScript, translate: (step: Step) => VendorCall) {
  return async (turn: ScriptTurn) => {
    const reply = await script(turn);
    return 'status' in reply || 'text' in reply ? reply : { calls: [reply].flat().map(translate) };
  };
}

/** Starts the strict fake of one vendor's API, driven by a script that works for all three. */
export async function startModel(vendor: Vendor, script: ModelScript): Promise<FakeModel> {
  const apiKey = `fake-${vendor}-key-7f3a91`;
  if (vendor === 'gemini') {
    const server = await startGeminiFake(translated(script, geminiCall), { record: true });
    const model = 'gemini-4-hydrogen';
    const environment = { GEMINI_API_KEY: apiKey, GOOGLE_GEMINI_BASE_URL: server.url, GEMINI_MODEL: model };
    return { ...server, model, apiKey, environment };
  }
  if (vendor === 'openai') {
    const server = await startOpenAiFake(translated(script, openAiCall));
    const url = `${server.url}/v1`;
    const environment = { OPENAI_API_KEY: apiKey, OPENAI_BASE_URL: url };
    return { ...server, url, model: 'gpt-6.2-sol', apiKey, environment };
  }
  const server = await startClaudeFake(translated(script, claudeCall));
  const environment = { ANTHROPIC_API_KEY: apiKey, ANTHROPIC_BASE_URL: server.url };
  return { ...server, model: 'claude-sonnet-5-6', apiKey, environment };
}
