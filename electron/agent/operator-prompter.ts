import type { Size } from '#shared/action';
import type { Question } from '#shared/question';
import type { StopReason } from '#shared/stops';
import { halt } from '../sessions/halt';
import { newQuestion, type GivenAnswer, type QuestionFields } from '../sessions/questions';
import type { RunContext } from './run-context';

const ANSWER_TIMEOUT_MS = 5 * 60_000;

export type PromptFields = Pick<QuestionFields, 'kind' | 'title' | 'detail' | 'binding'> & Partial<QuestionFields>;

/** Asks a run's questions one at a time: its status and its review hold a single question. */
export class OperatorPrompter {
  #queue: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly context: RunContext,
    private readonly getViewport: () => Size | undefined,
  ) {}

  /** With nobody attending, or no answer in time, throws the stop `unansweredReason`. The question stays with the run. */
  ask(fields: PromptFields, unansweredReason: StopReason): Promise<GivenAnswer> {
    const answer = this.#queue.then(() => this.#askNow(fields, unansweredReason));
    this.#queue = answer;
    return answer;
  }

  async #askNow(fields: PromptFields, unansweredReason: StopReason): Promise<GivenAnswer> {
    const { journal, services, signal, client } = this.context;
    signal.throwIfAborted();
    const { id: run_id, profile_id, account_label, url, screenshot } = journal.run;
    const question: Question = journal.redact(
      newQuestion({
        run_id,
        profile_id,
        account_label,
        url: url ?? '',
        screenshot: screenshot ?? undefined,
        viewport: this.getViewport(),
        ...fields,
      }),
    );
    journal.record({ type: 'question_asked', question });
    const isAttended = services.consoleOpen || client.attended;
    const timeout = new AbortController();
    const timer = setTimeout(() => timeout.abort(), ANSWER_TIMEOUT_MS);
    const answer = isAttended
      ? await services.questions.wait(question, AbortSignal.any([signal, timeout.signal]))
      : null;
    clearTimeout(timer);
    signal.throwIfAborted();
    const { id: question_id, kind, title, detail, binding, action_id } = question;
    if (!answer)
      throw halt(unansweredReason, `${title}. ${detail}`, kind === 'request_class' ? `request:${binding}` : undefined);
    journal.record(
      { type: 'question_answered', question_id, binding, action_id, choice: answer.choice },
      'operator',
      answer.caller,
    );
    return answer;
  }
}
