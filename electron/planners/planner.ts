import type { Action, ActionOutcome, Size } from '#shared/action';
import type { ServiceWait } from '#shared/model/service-wait';
import type { Output, OutputSchema, OutputValue } from '#shared/output';
import type { Price, Vendor } from '#shared/settings';
import type { Stop } from '#shared/stops';
import type { BackoffPolicy } from '#shared/util/backoff';

/** All that a planner ever sees of the browser. Already redacted. */
export interface Observation {
  url: string;
  title: string;
  /** Base64 PNG, one pixel per CSS pixel. */
  screenshot: string;
  viewport: Size;
  /** What a screenshot does not show: an open dialog, a new tab, a finished download. */
  notices: string[];
}

export type Proposal = {
  /** Unique within the turn. */
  id: string;
  intent: string;
  /** Set when the model itself asks for a person's confirmation, to its explanation. */
  confirmation?: string;
  /** For a routine: the index of the step. */
  stepIndex?: number;
} & (
  | { action: Action }
  /** A call that is not a valid action. It is logged as it came and answered as failed. */
  | { action: null; raw: unknown; problem: string }
);

export interface ProposalResult {
  id: string;
  outcome: ActionOutcome;
  detail?: string;
  /** A person approved the confirmation that this proposal asked for. */
  approved?: boolean;
  /** What a `read` action found, or the path that a `capture` saved. */
  value?: OutputValue;
}

export interface Usage {
  input_tokens: number;
  output_tokens: number;
  cost_usd: number;
}

export type Turn = { usage?: Usage; text?: string } & (
  | { kind: 'act'; proposals: Proposal[] }
  | {
      kind: 'finish';
      outcome: 'done' | 'impossible' | 'need_help';
      summary: string;
      data: Output;
      /** False when the model merely stopped calling tools. */
      declared: boolean;
    }
  | ({ kind: 'stop'; raw?: unknown } & Stop)
);

export interface RetryListener {
  onWait(wait: ServiceWait): void;
  /** Called after each wait. It may return an observation that replaces the turn's, since the page may have changed. */
  beforeRetry(): Promise<Observation | void>;
}

export interface Planner {
  /** Begins a fresh conversation. `alreadyDone` holds one sentence per thing that must not be done again. */
  start(goal: string, outputSchema: OutputSchema | undefined, alreadyDone: string[]): void;
  /** `results` has one entry per proposal of the previous turn, in order. Rejects only on abort, an error of `listener` or a programming error. */
  next(
    observation: Observation,
    results: ProposalResult[],
    signal: AbortSignal,
    listener?: RetryListener,
  ): Promise<Turn>;
}

export const DEFAULT_BASE_URLS: Record<Vendor, string> = {
  gemini: 'https://generativelanguage.googleapis.com',
  openai: 'https://api.openai.com/v1',
  anthropic: 'https://api.anthropic.com',
};

export interface ModelOptions {
  vendor: Vendor;
  model: string;
  apiKey: string;
  baseUrl: string | null;
  price: Price;
  apiVersion: string;
  injectionDetection: boolean;
  store: boolean;
  /** The deadline of one attempt at a model call. Two minutes unless given. */
  callTimeoutMs?: number;
  /** `SERVICE_BACKOFF` unless given. */
  backoff?: BackoffPolicy;
  /** Sends the SDK's requests. The global `fetch` unless given. */
  fetch?: typeof fetch;
}
