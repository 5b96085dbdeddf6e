import type { Action } from '#shared/action';
import type { Stop } from '#shared/stops';
import type { FunctionDeclaration } from './functions';
import type { ModelOptions, Observation, ProposalResult } from './planner';

export const MAX_OUTPUT_TOKENS = 16_000;

export interface ModelCall {
  id: string;
  name: string;
  input: unknown;
  /** The vendor's explanation, when it wants a person to confirm the call. */
  confirmation?: string;
  /** Throws when the call is not one that Belay can carry out. */
  toActions(): Action[];
}

export interface Tokens {
  /** All input, `cached` and `cacheWritten` included. */
  input: number;
  cached: number;
  cacheWritten: number;
  output: number;
}

export interface Reply {
  calls: ModelCall[];
  text: string;
  tokens: Tokens;
  /** Set when the vendor blocked the turn or cut it short. None of its calls may run. */
  stop?: Stop & { raw: unknown };
}

export type Answer = { call: ModelCall } & Pick<ProposalResult, 'outcome' | 'detail' | 'value' | 'approved'>;

export interface Message {
  /** Only in the first message of a conversation. */
  task?: string;
  /** An instruction that follows a reply without calls. */
  reminder?: string;
  observation: Observation;
  /** One per call of the last reply. A call that asked for confirmation is here only if it was approved. */
  answers: Answer[];
}

/** Makes one request. The conversation moves on only when it resolves, so a failed request can be sent again. */
export type Send = (message: Message, signal: AbortSignal) => Promise<Reply>;

export interface VendorClient {
  /** Whether the vendor's own tool can open a URL and move through history. */
  navigates: boolean;
  open(functions: FunctionDeclaration[]): Send;
}

export type Connect = (options: ModelOptions, fetcher: typeof fetch) => VendorClient;

export function pageReport({ url, title, notices }: Observation): object {
  return { url, title, ...(notices.length > 0 && { notices }) };
}

export function resultReport({ outcome, detail, value }: Answer): object {
  return outcome === 'done' ? { outcome, detail, value } : { outcome, error: detail ?? `The action was ${outcome}.` };
}

export const blocked = (why: string, raw: unknown): Reply['stop'] => ({
  reason: 'model_safety_stop',
  detail: `The model service blocked the turn: ${why}`,
  raw,
});

export const cutShort = (why: string, raw: unknown): Reply['stop'] => ({
  reason: 'model_error',
  detail: `The model's reply ended early (${why}), so none of it was used. Resume, or ask for less in one task.`,
  raw,
});
