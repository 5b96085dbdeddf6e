import { useState, type ReactNode } from 'react';
import type { Question } from '#shared/question';
import type { Run } from '#shared/run';
import { STOPS, type NextStep } from '#shared/stops';
import { api } from '../app/api';
import { CommandButton } from '../app/CommandButton';
import { useCommands } from '../app/commands';
import { attempt } from '../app/action';
import { go } from '../app/navigation';
import { QuestionDialog } from '../questions/QuestionDialog';
import { subjectOf } from '../run/values';
import { Dialog } from '../ui/Dialog';
import { resume, resumeAfter, signIn, takeOver, teach } from './decisions';

interface Choice {
  title: string;
  run: () => unknown;
}

/** What can be done about a stopped run. N always takes the step that its reason calls for. */
export function NextSteps({ run, question }: { run: Run; question: Question | null }): ReactNode {
  const [asking, setAsking] = useState<Question>();
  const [closing, setClosing] = useState(false);
  const resuming = { title: 'Resume', keys: 'R', run: () => resume([run.id]) };
  const takingOver = { title: 'Take over', keys: 'T', run: () => takeOver(run) };
  const ending = { title: 'Close the run', keys: 'X', run: async () => setClosing(true) };
  // Once its question is answered, all that a run still needs is resuming.
  const answering = (title: string): Choice => (question ? { title, run: () => setAsking(question) } : resuming);
  const choices: Record<NextStep, Choice> = {
    sign_in: { title: 'Sign in', run: () => signIn(run) },
    teach: { title: 'Teach the site', run: () => teach(run) },
    take_over: takingOver,
    classify: answering('Classify the request'),
    approve: answering('Approve or deny'),
    settle: answering('Settle the write'),
    accept: { title: 'Accept the result', run: () => api.call('runs.close', { ids: [run.id], as: 'accepted' }) },
    resume: resuming,
    unlock: resuming,
    close: ending,
  };
  const next = choices[run.reason ? STOPS[run.reason].next : 'resume'];
  const usual = [takingOver, resuming, ending];
  // The recommended step keeps its usual key too.
  useCommands(usual.map((one) => one === next && { id: one.keys, ...one, run: () => attempt(one.run()) }));
  return (
    <div className="next-steps">
      <CommandButton {...next} variant="primary" keys="N" />
      {usual.map((one) => one !== next && <CommandButton key={one.title} {...one} />)}
      {run.reason === 'unexpected_account' && (
        <CommandButton
          title="Compare the names"
          run={() => go({ screen: 'profiles', tab: 'identities', id: run.account_id ?? undefined })}
        />
      )}
      <span className="grow" />
      <CommandButton
        title="Open in History"
        variant="ghost"
        keys="H"
        run={() => go({ screen: 'history', id: run.id })}
      />
      {asking && (
        <QuestionDialog
          question={asking}
          onAnswered={(choice) => resumeAfter({ ...asking, run_id: run.id }, choice)}
          onClose={() => setAsking(undefined)}
        />
      )}
      {closing && (
        <Dialog
          title="Close this run?"
          submitLabel="Close as failed"
          destructive
          onSubmit={() => api.call('runs.close', { ids: [run.id], as: 'failed' })}
          onClose={() => setClosing(false)}
        >
          <p>
            The run of “{run.task_name}” on {subjectOf(run)} ends as failed and cannot be resumed. Its record stays in
            History.
          </p>
        </Dialog>
      )}
    </div>
  );
}
