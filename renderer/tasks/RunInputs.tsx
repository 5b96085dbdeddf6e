import { Table2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Contract } from '#shared/contract';
import { count } from '#shared/count';
import { templateNames } from '#shared/templates';
import { foldName } from '#shared/util/fold-name';
import { useAction } from '../app/action';
import { api } from '../app/api';
import { EncodingSelect, type FileSource } from '../profiles/SourcePicker';
import { Button } from '../ui/Button';
import { Field } from '../ui/Field';
import { Notice } from '../ui/Notice';

export interface Inputs {
  inputs: Record<string, string>;
  input_rows: Record<string, string>[];
}

function inputNames(contract: Contract): string[] {
  return templateNames(contract).filter((name) => !name.startsWith('account.'));
}

/** The row's account and the values that the task uses. Any other column may be a secret. */
function formatRow(row: Record<string, string>, usedNames: string[]): string {
  const shownNames = new Set(['id', 'account', ...usedNames].map(foldName));
  return Object.entries(row)
    .flatMap(([name, cell]) => (cell && shownNames.has(foldName(name)) ? [cell] : []))
    .join(', ');
}

/** The values for a task's `{{names}}`: the same for every account, or each one's own from a table. */
export function RunInputs({
  contract,
  value,
  onChange,
}: {
  contract: Contract;
  value: Inputs;
  onChange: (value: Inputs) => void;
}): ReactNode {
  const { inputs, input_rows } = value;
  const names = inputNames(contract);
  const action = useAction();
  const [leftOut, setLeftOut] = useState<string[]>([]);
  const [source, setSource] = useState<FileSource>();
  if (names.length === 0) return null;

  async function readTable(nextSource: FileSource): Promise<void> {
    setSource(nextSource);
    // The rows of an earlier file must not be used when this one is rejected.
    onChange({ inputs, input_rows: [] });
    setLeftOut([]);
    const { rows, left_out } = await api.call('tables.read', { source: nextSource });
    onChange({ inputs, input_rows: rows });
    setLeftOut(left_out);
  }

  async function chooseTable(): Promise<void> {
    const [path] = await api.call('shell.choose_paths', {
      title: 'Choose a table of inputs',
      extensions: ['csv', 'tsv', 'txt', 'xlsx'],
    });
    if (path) await readTable({ path });
  }

  function setInput(name: string, text: string): void {
    const { [name]: _old, ...others } = inputs;
    onChange({ input_rows, inputs: text ? { ...others, [name]: text } : others });
  }

  return (
    <>
      <div className="run-inputs">
        {names.map((name) => (
          <Field
            key={name}
            label={name}
            required={input_rows.length === 0}
            value={inputs[name] ?? ''}
            onChange={(text) => setInput(name, text)}
          />
        ))}
      </div>
      <div className="row">
        <Button icon={Table2} busy={action.busy} onClick={() => action.run(chooseTable)}>
          Take inputs from a table
        </Button>
        <span className="muted truncate">
          {input_rows[0]
            ? `${count(input_rows.length, 'row')}, with the columns ${Object.keys(input_rows[0]).join(', ')}`
            : 'A row for each account, named in an “account” or “id” column.'}
        </span>
      </div>
      {source && (
        <div className="row">
          <span className="grow muted truncate" title={source.path}>
            {input_rows[0] ? `First row: ${formatRow(input_rows[0], names)}` : source.path.split(/[\\/]/).at(-1)}
          </span>
          <EncodingSelect source={source} onChange={(next) => action.run(() => readTable(next))} />
        </div>
      )}
      <Notice tone="warn">
        {leftOut.length > 0 && `Left out, since inputs reach the model and these may be secret: ${leftOut.join(', ')}.`}
      </Notice>
      <Notice tone="bad">{action.error}</Notice>
    </>
  );
}
