import { Plus, X } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { OutputType } from '#shared/output';
import { Button, IconButton } from '../ui/Button';
import { Field, Select } from '../ui/Field';
import type { FormProps } from './draft';

type Entry = [name: string, type: OutputType];

export function OutputFields({ draft, onChange }: FormProps): ReactNode {
  const [entries, setEntries] = useState<Entry[]>(Object.entries(draft.output ?? {}));
  function change(next: Entry[]): void {
    const named = next.map(([name, type]): Entry => [name.trim(), type]).filter(([name]) => name);
    setEntries(next);
    onChange({ output: named.length > 0 ? Object.fromEntries(named) : undefined });
  }
  return (
    <fieldset className="outputs">
      <legend>Values to report</legend>
      {entries.map(([name, type], index) => (
        <div key={index}>
          <Field
            label={`Name of value ${index + 1}`}
            hideLabel
            placeholder="spend"
            autoFocus={!name}
            error={
              name && entries.findIndex(([other]) => other === name) < index
                ? 'Another value has this name.'
                : undefined
            }
            value={name}
            onChange={(value) => change(entries.with(index, [value, type]))}
          />
          <Select
            label={`Type of value ${index + 1}`}
            hideLabel
            options={OutputType.options}
            value={type}
            onChange={(value) => change(entries.with(index, [name, value]))}
          />
          <IconButton
            label={`Remove value ${index + 1}`}
            icon={X}
            onClick={() => change(entries.toSpliced(index, 1))}
          />
        </div>
      ))}
      <Button icon={Plus} onClick={() => change([...entries, ['', 'string']])}>
        Add a value
      </Button>
    </fieldset>
  );
}
