import { FileDown } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Task } from '#shared/api/runs';
import { withoutDefaults, type Contract } from '#shared/contract';
import { useAction } from '../app/action';
import { api } from '../app/api';
import { CommandButton } from '../app/CommandButton';
import { go } from '../app/navigation';
import { TextArea } from '../ui/Field';
import { Screen } from '../ui/Layout';
import { Notice } from '../ui/Notice';
import { Tabs } from '../ui/Tabs';
import { ContractForm } from './ContractForm';
import { BLANK, check, toJson, type Draft } from './draft';

const VIEWS = [
  { id: 'form', title: 'Form' },
  { id: 'json', title: 'JSON' },
] as const;
const MAX_NAME_FROM_GOAL = 60;

interface Edit {
  draft: Draft;
  /** Present in the JSON view. */
  json?: string;
}

/** What was typed and not saved, by task, so that a look at another screen loses nothing. */
const unsaved = new Map<string, Edit>();

export function TaskEditor({ task, imported }: { task?: Task; imported?: Contract }): ReactNode {
  const slot = task?.id ?? 'new';
  const [{ draft, json }, setEdit] = useState<Edit>(() => {
    if (imported) return { draft: withoutDefaults(imported) };
    return unsaved.get(slot) ?? { draft: task ? withoutDefaults(task.contract) : BLANK };
  });
  const [tried, setTried] = useState(false);
  const action = useAction();
  const { contract, problems } = check(() => (json === undefined ? draft : JSON.parse(json)));

  function change(edit: Edit): void {
    unsaved.set(slot, edit);
    setEdit(edit);
  }

  function leave(tab?: string, id?: string): void {
    unsaved.delete(slot);
    go({ screen: 'tasks', tab, id });
  }

  function show(view: 'form' | 'json'): void {
    if (view === 'json') setEdit({ draft, json: json ?? toJson(draft) });
    else if (json === toJson(draft)) setEdit({ draft });
    else if (contract) change({ draft: withoutDefaults(contract) });
  }

  const nameOf = (valid: Contract): string => valid.name ?? valid.task_goal.slice(0, MAX_NAME_FROM_GOAL);

  const withContract = (work: (valid: Contract) => Promise<unknown>) => async (): Promise<void> => {
    setTried(true);
    if (contract) await action.run(() => work(contract));
  };

  const save = (tab?: string): (() => Promise<void>) =>
    withContract(async (valid) => {
      const name = nameOf(valid);
      const taken = (await api.call('tasks.list', {})).some((other) => other.name === name && other.id !== task?.id);
      if (taken) throw new Error(`Another task is named “${name}”. Give this one a name of its own.`);
      leave(tab, (await api.call('tasks.save', { id: task?.id, name, contract: valid })).id);
    });

  const saveFile = withContract((valid) =>
    api.call('shell.save_file', {
      title: 'Save as a task file',
      extensions: ['json'],
      name: `${nameOf(valid)}.json`,
      data: `${toJson(withoutDefaults(valid))}\n`,
    }),
  );

  return (
    <Screen
      title={task?.name ?? 'New task'}
      parent={{ title: 'Tasks', open: () => go({ screen: 'tasks' }) }}
      beside={<Tabs label="View" tabs={VIEWS} value={json === undefined ? 'form' : 'json'} onChange={show} />}
      actions={
        <>
          <CommandButton title="Save as a file" variant="ghost" icon={FileDown} run={saveFile} />
          <CommandButton title="Discard" variant="ghost" run={() => leave()} />
          <CommandButton title="Save" keys="Mod+S" run={save()} />
          <CommandButton title="Save and run" variant="primary" keys="Mod+Enter" run={save('run')} />
        </>
      }
    >
      <Notice tone="bad">{action.error ?? ((tried || json !== undefined) && problems.join('\n'))}</Notice>
      {json === undefined ? (
        <ContractForm
          draft={draft}
          problems={tried ? problems : []}
          onChange={(changes) => change({ draft: { ...draft, ...changes } })}
        />
      ) : (
        <div className="pane padded contract-json">
          <TextArea
            label="Contract as JSON"
            hideLabel
            className="mono"
            value={json}
            onChange={(text) => change({ draft, json: text })}
          />
        </div>
      )}
    </Screen>
  );
}
