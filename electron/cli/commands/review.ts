import { Argument, Option, type Command } from 'commander';
import type { Incident } from '#shared/api/runs';
import { count } from '#shared/count';
import { BelayError } from '#shared/errors';
import type { Answer, Question } from '#shared/question';
import { EXIT, type Session } from '../session';
import { oneLine } from '../terminal';

const HOW_TO_ANSWER: Partial<Record<Question['kind'], (id: string) => string>> = {
  approval: (id) => `belay approve ${id}, or belay deny ${id}`,
  request_class: (id) => `belay classify ${id} read|background|ignore|write`,
  uncertain_write: (id) => `belay settle ${id} --happened|--did-not-happen`,
};

async function reviewText(incidents: Incident[], questions: Question[]): Promise<string> {
  const [{ STOPS }, { nameOf, questionText }] = await Promise.all([import('#shared/stops'), import('../run-text')]);
  const asked = questions.map(
    (question) =>
      `${questionText(question)}\n  ${HOW_TO_ANSWER[question.kind]?.(question.id) ?? 'Answer in the console.'}`,
  );
  const stopped = incidents.map(({ reason, run_ids, runs }) =>
    [
      `${STOPS[reason].title} (${reason}), ${count(run_ids.length, 'run')}. ${STOPS[reason].advice}`,
      ...runs.map((run) => `${run.id}  ${oneLine(`${nameOf(run)}: ${run.detail}`)}`),
    ].join('\n  '),
  );
  return [...asked, ...stopped].join('\n\n') || 'Nothing needs you.';
}

export function addReviewCommands(program: Command, session: Session): void {
  async function answer(id: string, choice: Answer['choice']): Promise<void> {
    const question = await session.call('questions.answer', { id, choice });
    // A run can be stopped by the write of another, and the question is then that one's.
    const runId = id === question.id ? question.run_id : id;
    const run = runId ? await session.call('runs.get', { id: runId }) : undefined;
    const next = run?.status === 'needs_review' && choice !== 'deny' ? `\nGo on with: belay resume ${run.id}` : '';
    session.print({ choice, question }, `${oneLine(question.title)}\nAnswered: ${choice}.${next}`);
  }

  program
    .command('review')
    .description('list the questions and stopped runs that need a person')
    .action(async () => {
      const incidents = await session.call('review.incidents', {});
      const questions = await session.call('questions.list', {});
      session.print({ incidents, questions }, await reviewText(incidents, questions));
      if (incidents.length + questions.length > 0) session.status = EXIT.personNeeded;
    });

  program
    .command('approve <id>')
    .description("approve, once, the action that a run asks about; takes the run's id or the question's")
    .action((id: string) => answer(id, 'approve'));

  program
    .command('deny <id>')
    .description('decline that action')
    .action((id: string) => answer(id, 'deny'));

  program
    .command('classify <id>')
    .addArgument(new Argument('<class>').choices(['read', 'background', 'ignore', 'write']))
    .description('say what an unknown request is, for its whole site')
    .action((id: string, choice: Answer['choice']) => answer(id, choice));

  program
    .command('settle <id>')
    .description('say what became of a write whose outcome is unknown')
    .addOption(new Option('--happened', 'the site shows the change').conflicts('didNotHappen'))
    .option('--did-not-happen', 'the site does not show it')
    .action((id: string, { happened, didNotHappen }: { happened?: boolean; didNotHappen?: boolean }) => {
      if (!happened && !didNotHappen) throw new BelayError('bad_input', 'Give --happened or --did-not-happen.');
      return answer(id, happened ? 'happened' : 'did_not_happen');
    });

  program
    .command('close <ids...>')
    .description('end runs that are in review, as failed')
    .option('--accept', 'accept their unconfirmed results instead')
    .action(async (ids: string[], { accept }: { accept?: boolean }) => {
      const as = accept ? 'accepted' : 'failed';
      await session.call('runs.close', { ids, as });
      session.print({ closed: ids, as }, `Closed ${count(ids.length, 'run')} as ${as}.`);
    });
}
