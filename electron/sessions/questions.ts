import type { Answer, Question } from '#shared/question';
import type { Caller } from '#shared/events';
import type { Changes } from '../store/changes';
import { newId } from '../store/ids';

export type GivenAnswer = Answer & { caller: Caller };
export type QuestionFields = Omit<Question, 'id' | 'asked_at'>;

export function newQuestion(fields: QuestionFields): Question {
  return { id: newId('question'), asked_at: Date.now(), ...fields };
}

/** The questions that a browser is waiting on right now. */
export class OpenQuestions {
  readonly #open = new Map<string, { question: Question; resolve(answer: GivenAnswer | null): void }>();

  constructor(private readonly changes: Changes) {}

  /** Resolves with the first answer, or with null once `until` aborts. */
  wait(question: Question, until: AbortSignal): Promise<GivenAnswer | null> {
    if (until.aborted) return Promise.resolve(null);
    const { promise, resolve } = Promise.withResolvers<GivenAnswer | null>();
    const withdraw = (): void => this.resolve(question.id, null);
    until.addEventListener('abort', withdraw);
    this.#open.set(question.id, { question, resolve });
    this.changes.touch('questions');
    return promise.finally(() => until.removeEventListener('abort', withdraw));
  }

  list(): Question[] {
    return [...this.#open.values()].map(({ question }) => question);
  }

  resolve(id: string, answer: GivenAnswer | null): void {
    this.#open.get(id)?.resolve(answer);
    this.#open.delete(id);
    this.changes.touch('questions');
  }
}
