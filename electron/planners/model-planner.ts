import { z } from 'zod';
import { Action } from '#shared/action';
import { messageOf } from '#shared/errors';
import type { OutputSchema } from '#shared/output';
import type { Price } from '#shared/settings';
import { validate } from '#shared/validate';
import { rethrowProgrammingError } from '../logging/programming-error';
import type { Answer, ModelCall, Reply, Send, Tokens, VendorClient } from './conversation';
import { declareFunctions, Finish } from './functions';
import { describeTask, FINISH_REMINDER } from './instruction';
import type { Observation, Planner, Proposal, ProposalResult, RetryListener, Turn, Usage } from './planner';
import type { ModelService } from './service';

const MAX_ACTIONS_PER_TURN = 50;
const ACTIONS_RECALLED = 200;
const MAX_INTENT_LENGTH = 500;
/** Vendors that bill for writing to the prompt cache charge this multiple of the input price. */
const CACHE_WRITE_PREMIUM = 1.25;

const Intent = z.object({ intent: z.string().min(1) });

/** A call that awaits its answer: from the results of its proposals or, if it has none, `otherwise`. */
interface OpenCall {
  call: ModelCall;
  proposals: Proposal[];
  otherwise?: string;
}

function usageOf({ input, cached, cacheWritten, output }: Tokens, price: Price): Usage {
  const billedInput = Math.max(0, input - cached - cacheWritten) + cacheWritten * CACHE_WRITE_PREMIUM;
  const cost = billedInput * price.input + cached * price.cached + output * price.output;
  return { input_tokens: input, output_tokens: output, cost_usd: cost / 1e6 };
}

function invalid({ id, name, input }: ModelCall, intent: string, problem: string): Proposal {
  return { id, intent, action: null, raw: { name, arguments: input }, problem };
}

/** One bad action spoils its whole batch, because the others were chosen to go with it. */
function propose(call: ModelCall, text: string): Proposal[] {
  const intent = (Intent.safeParse(call.input).data?.intent ?? text).slice(0, MAX_INTENT_LENGTH);
  try {
    return call.toActions().map((action, index) => ({
      id: index === 0 ? call.id : `${call.id}#${index}`,
      intent,
      action: validate(Action, action),
      ...(index === 0 && call.confirmation !== undefined && { confirmation: call.confirmation }),
    }));
  } catch (error) {
    rethrowProgrammingError(error);
    return [invalid(call, intent, messageOf(error).slice(0, 1000))];
  }
}

function answer({ call, proposals, otherwise }: OpenCall, known: Map<string, ProposalResult>): Answer {
  const results = proposals.map(({ id }): ProposalResult => known.get(id) ?? { id, outcome: 'skipped' });
  const stoppedAt = results.findIndex((result) => result.outcome !== 'done');
  const decisive = results.at(stoppedAt);
  if (!decisive) return { call, outcome: 'skipped', detail: otherwise };
  const { outcome, value } = decisive;
  const first = proposals[0];
  const reason = decisive.detail ?? (first?.action === null ? first.problem : undefined);
  const detail =
    stoppedAt > 0
      ? `The first ${stoppedAt} of ${results.length} actions ran. The next did not: ${reason ?? outcome}`
      : reason;
  return { call, outcome, detail, value, approved: results[0]?.approved };
}

/** The part of planning that is the same for every vendor. */
export class ModelPlanner implements Planner {
  readonly #client: VendorClient;
  readonly #service: ModelService;
  readonly #price: Price;
  #task = { goal: '', output: undefined as OutputSchema | undefined, alreadyDone: [] as string[] };
  #send: Send | undefined;
  #open: OpenCall[] = [];
  /** Kept until a request gets through, so that one aborted or failed can be made again. */
  readonly #results = new Map<string, ProposalResult>();
  #earlierActions: string[] = [];

  constructor(client: VendorClient, service: ModelService, price: Price) {
    this.#client = client;
    this.#service = service;
    this.#price = price;
  }

  start(goal: string, output: OutputSchema | undefined, alreadyDone: string[]): void {
    this.#task = { goal, output, alreadyDone };
    this.#send = undefined;
    this.#open = [];
    this.#earlierActions = [];
  }

  async next(
    firstObservation: Observation,
    results: ProposalResult[],
    signal: AbortSignal,
    listener?: RetryListener,
  ): Promise<Turn> {
    for (const result of results) this.#results.set(result.id, result);
    const answers = this.#open.map((open) => answer(open, this.#results));
    const earlierActions = [...this.#earlierActions, ...this.#recall()].slice(-ACTIONS_RECALLED);
    // A service refuses to go on until its safety question is acknowledged. Without approval, Belay starts afresh.
    if (answers.some(({ call, approved }) => call.confirmation !== undefined && !approved)) this.#send = undefined;

    const { goal, output, alreadyDone } = this.#task;
    const content = this.#send
      ? { answers, reminder: answers.length === 0 ? FINISH_REMINDER : undefined }
      : { answers: [], task: describeTask(goal, alreadyDone, earlierActions) };
    const send = this.#send ?? this.#client.open(declareFunctions(output, !this.#client.navigates));
    let observation = firstObservation;
    const sent = await this.#service.call((attempt) => send({ ...content, observation }, attempt), signal, {
      onWait: (wait) => listener?.onWait(wait),
      beforeRetry: async () => {
        const current = await listener?.beforeRetry();
        if (current) observation = { ...current, notices: [...new Set([...observation.notices, ...current.notices])] };
      },
    });
    if ('failure' in sent) {
      const { reason, detail, raw, isNotFound } = sent.failure;
      if (!isNotFound || !this.#send) return { kind: 'stop', reason, detail, raw };
      // The model answered earlier turns, so what is missing is the stored conversation. A new one lists the actions so far.
      this.#send = undefined;
      listener?.onWait({ detail: 'The model service lost the conversation, so a new one starts.', until: Date.now() });
      return this.next(observation, [], signal, listener);
    }

    this.#earlierActions = earlierActions;
    this.#results.clear();
    this.#open = [];
    const reply = sent.value;
    const turn = this.#read(reply);
    this.#send = turn.kind === 'stop' ? undefined : send;
    return { ...turn, usage: usageOf(reply.tokens, this.#price), ...(reply.text && { text: reply.text }) };
  }

  #recall(): string[] {
    return this.#open
      .flatMap((open) => open.proposals)
      .map(({ id, action, intent }) => {
        const { outcome = 'skipped', detail } = this.#results.get(id) ?? {};
        const what = action?.kind ?? 'invalid';
        return JSON.stringify({ action: what, intent: intent.slice(0, 150), outcome, detail: detail?.slice(0, 150) });
      });
  }

  #read({ calls, text, stop }: Reply): Turn {
    if (stop) return { kind: 'stop', ...stop };
    const [first] = calls;
    if (!first) return { kind: 'finish', outcome: 'done', summary: text, data: {}, declared: false };
    if (calls.every((call) => call.name === 'finish')) return this.#finish(first, calls);

    this.#open = calls.map((call) =>
      call.name === 'finish'
        ? { call, proposals: [], otherwise: 'Skipped: look at the result of the other actions first, then finish.' }
        : { call, proposals: propose(call, text) },
    );
    return this.#act();
  }

  #finish(call: ModelCall, calls: ModelCall[]): Turn {
    try {
      if (calls.length > 1) throw new Error('Call finish once.');
      const { outcome, summary, data } = validate(Finish, call.input, 'finish');
      this.#open = [{ call, proposals: [], otherwise: 'The task is not over. Read the notices and go on.' }];
      return { kind: 'finish', outcome, summary, data: data ?? {}, declared: true };
    } catch (error) {
      rethrowProgrammingError(error);
      this.#open = calls.map((each) => ({ call: each, proposals: [invalid(each, '', messageOf(error))] }));
      return this.#act();
    }
  }

  #act(): Turn {
    const proposals = this.#open.flatMap((open) => open.proposals);
    // An approval is matched by id, so two calls that share one could share an approval.
    const problem =
      new Set(proposals.map(({ id }) => id)).size < proposals.length
        ? 'gave two calls the same id'
        : proposals.length > MAX_ACTIONS_PER_TURN && `sent more than ${MAX_ACTIONS_PER_TURN} actions in one turn`;
    if (!problem) return { kind: 'act', proposals };
    this.#open = [];
    return { kind: 'stop', reason: 'model_error', detail: `The model ${problem}. None was run. Resume to ask again.` };
  }
}
