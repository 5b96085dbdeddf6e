import type { Api } from '#shared/api/client';
import { BelayError, messageOf } from '#shared/errors';
import { CHOICES, type Answer, type Question } from '#shared/question';
import { ask } from './prompt';
import { questionText } from './run-text';
import { note, warn } from './terminal';

async function choose(question: Question, signal: AbortSignal): Promise<Answer['choice']> {
  // Answers that need more than a word are given in the console.
  const choices = CHOICES[question.kind].filter((choice) => choice !== 'choose' && choice !== 'sign_in');
  note(`\n${questionText(question)}`);
  for (;;) {
    const typed = (await ask(`${choices.join(' or ')}? `, { signal })).trim().toLowerCase().replace(/[ -]/g, '_');
    const choice = typed && choices.find((each) => each.startsWith(typed));
    if (choice) return choice;
  }
}

/** Puts the live questions of some runs to the person at the terminal, one at a time. */
export class TerminalQuestions {
  readonly #api: Api;
  readonly #runIds: Set<string | null>;
  readonly #asked = new Set<string>();
  #current: { id: string; withdraw: AbortController } | undefined;
  #stopped = false;

  constructor(api: Api, runIds: string[]) {
    this.#api = api;
    this.#runIds = new Set(runIds);
  }

  get isAsking(): boolean {
    return this.#current !== undefined;
  }

  async refresh(): Promise<void> {
    const all = await this.#api.call('questions.list', {});
    const open = all.filter((question) => question.live && this.#runIds.has(question.run_id));
    if (this.#current) {
      const { id, withdraw } = this.#current;
      if (!open.some((question) => question.id === id)) withdraw.abort();
      return;
    }
    const next = open.find((question) => !this.#asked.has(question.id));
    if (!next || this.#stopped) return;
    await this.#put(next);
    await this.refresh();
  }

  stop(): void {
    this.#stopped = true;
    this.#current?.withdraw.abort();
  }

  async #put(question: Question): Promise<void> {
    const { id } = question;
    const withdraw = new AbortController();
    this.#asked.add(id);
    this.#current = { id, withdraw };
    try {
      await this.#api.call('questions.answer', { id, choice: await choose(question, withdraw.signal) });
    } catch (error) {
      if (!(error instanceof BelayError && error.code === 'cancelled')) warn(messageOf(error));
    } finally {
      this.#current = undefined;
    }
  }
}
