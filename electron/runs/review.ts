import type { OutputOf, ParsedInputOf } from '#shared/api/index';
import type { Incident } from '#shared/api/runs';
import { BelayError } from '#shared/errors';
import type { Caller } from '#shared/events';
import type { Write } from '#shared/ledger';
import { CHOICES, type Question } from '#shared/question';
import type { Run } from '#shared/run';
import type { AgentServices } from '../agent/services';
import { describeUnresolvedWrite } from '../agent/unresolved-writes';
import type { GivenAnswer } from '../sessions/questions';
import { journalOf } from '../agent/stopping';
import { storeStepIntent } from './routines/adoption';

const RUNS_SHOWN = 20;
const ASKING = "FROM runs WHERE status = 'needs_review' AND asking";

type Listed = OutputOf<'questions.list'>[number];

/** A request or a routine's step that many runs met is one question. */
const isShared = ({ kind, routine_step }: Question): boolean => kind === 'request_class' || routine_step !== undefined;
const listingKey = (question: Question): string => (isShared(question) ? question.binding : question.id);

/** What waits for a person: incidents, and questions wherever they came up. */
export class Review {
  #counted: { runs: number; keys: Set<string> } | undefined;

  constructor(private readonly services: AgentServices) {
    services.store.log.listen((run) => {
      if (run.question && run.status === 'needs_review') this.#counted = undefined;
    }, new AbortController().signal);
  }

  incidents({ limit = -1, run_id }: ParsedInputOf<'review.incidents'>): Incident[] {
    const { database, log } = this.services.store;
    // Only a run in review has a cause.
    const sql =
      'SELECT DISTINCT cause FROM runs INDEXED BY runs_stopped WHERE cause IS NOT NULL ORDER BY updated_at, number LIMIT ?';
    const causes = new Set(database.all<{ cause: string }>(sql, limit).map(({ cause }) => cause));
    const named = run_id && log.find(run_id)?.review?.cause;
    if (named) causes.add(named);
    return [...causes].map((cause) => {
      const run_ids = database
        .all<{ id: string }>('SELECT id FROM runs WHERE cause = ? ORDER BY updated_at, number', cause)
        .map(({ id }) => id);
      const runs = run_ids.slice(0, RUNS_SHOWN).map((id) => log.get(id));
      return { cause, reason: runs[0]?.reason ?? 'interrupted', run_ids, runs };
    });
  }

  #buildSettlementQuestion(write: Write): Question {
    const { id, run_id, profile_id, account_label, description, url, at } = write;
    const screenshot = (run_id && this.services.store.log.find(run_id)?.screenshot) || undefined;
    const detail = `${describeUnresolvedWrite(this.services.store, write)} Look at the site, and say whether it happened.`;
    return {
      id,
      kind: 'uncertain_write',
      run_id,
      profile_id,
      account_label,
      title: description,
      detail,
      url,
      binding: id,
      asked_at: at,
      screenshot,
    };
  }

  #live(): Listed[] {
    return this.services.questions.list().map((question) => ({ ...question, live: true }));
  }

  #left(): Question[] {
    const sql = `SELECT state -> 'question' AS question ${ASKING}`;
    return (
      this.services.store.database
        .all<{ question: string }>(sql)
        .map(({ question }) => JSON.parse(question) as Question)
        // A file chooser went with its browser.
        .filter(({ kind }) => kind !== 'file_chooser')
    );
  }

  #listUnresolved(): Write[] {
    return this.services.store.ledger.listUnresolved().filter(({ outcome }) => outcome !== 'pending');
  }

  #all(): Listed[] {
    const stored = [...this.#listUnresolved().map((write) => this.#buildSettlementQuestion(write)), ...this.#left()];
    return [...this.#live(), ...stored.map((question) => ({ ...question, live: false }))];
  }

  questions(onlyLive: boolean = false): Listed[] {
    const groups = Map.groupBy(onlyLive ? this.#live() : this.#all(), listingKey);
    return [...groups.values()].flatMap(([first]) => first ?? []);
  }

  /** How many `questions` lists. The window's status has this, so it must not read them all each time. */
  questionCount(): number {
    // Purging and restoring change the runs without an event.
    const runs = this.services.store.database.number(`SELECT count(*) ${ASKING}`);
    if (this.#counted?.runs !== runs) this.#counted = { runs, keys: new Set(this.#left().map(listingKey)) };
    const { keys } = this.#counted;
    const others = [...this.#live().map(listingKey), ...this.#listUnresolved().map(({ id }) => id)];
    return keys.size + new Set(others.filter((key) => !keys.has(key))).size;
  }

  answer(id: string, answer: GivenAnswer): Question {
    const { store } = this.services;
    const all = this.#all();
    const run = store.log.find(id);
    // A run may have stopped for a write that an earlier run left on its account.
    const blocking = new Set(run ? store.ledger.listUnresolved(run).map((write) => write.id) : []);
    const named = all.filter((question) => question.id === id || question.run_id === id || blocking.has(question.id));
    const question = named.find(({ kind }) => CHOICES[kind].some((choice) => choice === answer.choice));
    if (!question) {
      const [other] = named;
      if (other)
        throw new BelayError(
          'bad_input',
          `The question for ${id} is "${other.title}". Its answers are: ${CHOICES[other.kind].join(', ')}.`,
        );
      throw new BelayError(
        run ? 'conflict' : 'not_found',
        `Nothing is being asked for ${id}. It may have been answered already.`,
      );
    }
    if (question.kind === 'uncertain_write') this.#settle(question, answer);
    else if (!isShared(question)) this.#deliver(question, answer);
    else {
      if (question.routine_step === undefined) this.#learn(question, answer);
      else storeStepIntent(store, store.log.get(question.run_id ?? '').batch_id, question.routine_step, answer.choice);
      for (const same of all.filter(({ binding }) => binding === question.binding)) this.#deliver(same, answer);
    }
    return question;
  }

  #deliver(question: Listed, answer: GivenAnswer): void {
    const { store, questions } = this.services;
    if (question.live) return questions.resolve(question.id, answer);
    const { id: question_id, binding, action_id } = question;
    const journal = journalOf(store, store.log.get(question.run_id ?? ''), answer.caller);
    journal.record({ type: 'question_answered', question_id, binding, action_id, choice: answer.choice }, 'operator');
    const { review } = journal.run;
    if (answer.choice === 'deny' && review) {
      journal.record(
        {
          type: 'human_review_required',
          ...review,
          reason: 'approval_declined',
          detail: `Declined: ${question.title}.`,
        },
        'operator',
      );
    }
  }

  #settle({ id, run_id }: Question, { choice, caller }: GivenAnswer): void {
    const { store } = this.services;
    const happened = choice === 'happened';
    const run = run_id === null ? undefined : store.log.find(run_id);
    if (run) journalOf(store, run, caller).record({ type: 'write_settled', write_id: id, happened }, 'operator');
    else store.ledger.settle(id, happened);
    store.changes.touch('questions');
  }

  /** The answer becomes a rule of the site, where it can be seen and removed. Public pages get a site for it. */
  #learn({ site_id, rule, requests, run_id }: Question, { choice, choices }: GivenAnswer): void {
    const { fleet, store } = this.services;
    if (!site_id || !rule) return;
    if (!fleet.sites.find(site_id)) {
      const home = `${new URL(store.log.origin(run_id ?? '').contract.start_url ?? '').origin}/`;
      fleet.sites.save({ id: site_id, domains: [site_id], home, auth: { origins: [] }, pages: [], requests: [] });
    }
    for (const [index, request] of (requests ?? [{ rule, permission: 'submit_form' as const }]).entries()) {
      const answer = choices?.[index] ?? choice;
      const isNonWrite = answer === 'read' || answer === 'background' || answer === 'ignore';
      fleet.sites.addRule(site_id, { ...request.rule, is: isNonWrite ? answer : request.permission });
    }
  }

  close(ids: string[], as: 'failed' | 'accepted', caller: Caller): void {
    const { store } = this.services;
    const runs = ids.map((id) => store.log.get(id));
    const closable = (run: Run): boolean =>
      as === 'accepted' ? run.reason === 'result_unconfirmed' : run.status === 'needs_review';
    const other = runs.find((run) => !closable(run));
    if (other)
      throw new BelayError(
        'conflict',
        `${other.id} ${as === 'accepted' ? 'has no unconfirmed result to accept' : 'is not in review'}.`,
      );
    store.database.transaction(() => {
      for (const run of runs) {
        const ending =
          as === 'accepted'
            ? ({ status: 'succeeded', detail: 'A person accepted the result.' } as const)
            : ({ status: 'failed', detail: `Closed in review: ${run.detail}` } as const);
        journalOf(store, run, caller).record({ type: 'run_ended', ...ending }, 'operator');
      }
    });
  }
}
