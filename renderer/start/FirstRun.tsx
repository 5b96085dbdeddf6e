import { CircleCheck, CircleDashed, Play } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { count } from '#shared/count';
import { attempt } from '../app/action';
import { api } from '../app/api';
import { go } from '../app/navigation';
import { useQuery } from '../app/query';
import { useStatus } from '../app/status';
import { AddProfileDialog } from '../profiles/AddProfileDialog';
import { KeyField } from '../settings/KeyField';
import { Button } from '../ui/Button';
import { RestoreButton } from '../vault/RestoreButton';
import { PracticeButton } from './Welcome';

/** Leads to the first run, and shows in Live until there has been one. */
export function FirstRun(): ReactNode {
  const status = useStatus((state) => state.status);
  const tasks = useQuery('tasks.list', {}, ['tasks']).data;
  const [adding, setAdding] = useState(false);
  const [browserChecks, setBrowserChecks] = useState(0);
  if (!status || !tasks) return null;
  return (
    <div className="scroll">
      <div className="first-run stack">
        <div>
          <h2>{status.practice ? 'Run a practice task' : 'Four steps to a first run'}</h2>
          <p className="muted">
            {status.practice
              ? 'Run one on every account. Three are broken on purpose, so that you see Belay stop.'
              : 'Then you watch it here, beside its checks.'}
          </p>
        </div>
        <ol className="card">
          <BrowserStep
            key={browserChecks}
            quiet={status.practice}
            onRecheck={() => setBrowserChecks(browserChecks + 1)}
          />
          {!status.practice && (
            <>
              <Step
                done={status.keys.length > 0}
                title="A model key"
                text="It is kept in the vault. Screenshots of the pages that the agent works on go to the model’s vendor."
              >
                {status.keys.length === 0 && <KeyField vendor="gemini" hideLabel />}
              </Step>
              <Step
                done={status.profiles > 0}
                title="A profile"
                text={
                  status.profiles > 0
                    ? `You have ${count(status.profiles, 'profile')}.`
                    : 'A browser of its own, with its proxy and the account that it signs in to.'
                }
              >
                <Button onClick={() => go({ screen: 'profiles' })} variant="ghost">
                  Import a table
                </Button>
                <Button onClick={() => setAdding(true)}>Add a profile</Button>
              </Step>
              <Step
                done={tasks.length > 0}
                title="A task"
                text="A goal, and a contract that says what the agent may do to reach it."
              >
                <Button onClick={() => go({ screen: 'tasks', tab: 'edit' })}>Write a task</Button>
              </Step>
            </>
          )}
          {tasks.slice(0, 5).map((task, index) => (
            <Step key={task.id} title={task.name} text={task.contract.task_goal}>
              <Button
                variant={index === 0 ? 'primary' : 'secondary'}
                icon={Play}
                aria-label={`Run ${task.name}`}
                onClick={() => go({ screen: 'tasks', tab: 'run', id: task.id })}
              >
                Run
              </Button>
            </Step>
          ))}
        </ol>
        {!status.practice && (
          <div className="row">
            <PracticeButton variant="ghost" />
            {status.profiles === 0 && <RestoreButton variant="ghost" />}
          </div>
        )}
      </div>
      {adding && <AddProfileDialog onClose={() => setAdding(false)} />}
    </div>
  );
}

/** With `quiet`, it shows only when there is no browser. */
function BrowserStep({ quiet, onRecheck }: { quiet: boolean; onRecheck: () => void }): ReactNode {
  const browser = useQuery('app.doctor', { only: ['browser'] }, ['app']).data?.[0];
  async function locate(): Promise<void> {
    const [value] = await api.call('shell.choose_paths', { title: 'Choose Chrome, Edge or Chromium' });
    if (value) await api.call('settings.set', { key: 'browser.path', value });
  }
  if (quiet && browser?.ok !== false) return null;
  return (
    <Step
      done={browser?.ok ?? false}
      title="A browser"
      text={browser?.detail ?? 'Looking for Chrome, Edge or Chromium.'}
    >
      {browser?.ok === false && (
        <>
          <Button variant="ghost" onClick={() => attempt(locate())}>
            Locate it
          </Button>
          <Button onClick={onRecheck}>Look again</Button>
        </>
      )}
    </Step>
  );
}

function Step({
  done,
  title,
  text,
  children,
}: {
  done?: boolean;
  title: string;
  text: string;
  children: ReactNode;
}): ReactNode {
  const Icon = done ? CircleCheck : CircleDashed;
  return (
    <li data-tone={done ? 'good' : 'neutral'}>
      {done !== undefined && <Icon role="img" aria-label={done ? 'Done' : 'To do'} className="toned" />}
      <div className="grow">
        <h3>{title}</h3>
        <p className="muted">{text}</p>
      </div>
      {children}
    </li>
  );
}
