import { createContext, use, useState, type ReactNode } from 'react';
import { Settings } from '#shared/settings';
import { attempt, useAction } from '../app/action';
import { api } from '../app/api';
import { Checkbox, Field, Select } from '../ui/Field';
import { sentence } from '../ui/format';

export const SettingsContext = createContext(Settings.parse({}));

type KeyOf<Value> = { [Key in keyof Settings]: Settings[Key] extends Value ? Key : never }[keyof Settings];

interface Props<Value> {
  name: KeyOf<Value>;
  label: string;
  hint?: string;
}

/** Saves on Enter and on leaving the field. Emptying it restores the default. */
export function SettingField({ name, ...looks }: Props<string | number | null> & { placeholder?: string }): ReactNode {
  const stored = use(SettingsContext)[name];
  const numeric = typeof stored === 'number';
  const [typed, setTyped] = useState<{ text: string; over: unknown }>();
  const text = typed && typed.over === stored ? typed.text : String(stored ?? '');
  const action = useAction();
  const save = (): Promise<boolean> =>
    action.run(async () => {
      if (text === String(stored ?? '')) return;
      const value = text.trim() === '' ? null : numeric ? Number(text) : text.trim();
      const saved = await api.call('settings.set', { key: name, value });
      setTyped({ text: String(saved[name] ?? ''), over: stored });
    });
  return (
    <Field
      {...looks}
      type={numeric ? 'number' : 'text'}
      step="any"
      error={action.error}
      value={text}
      onChange={(next) => setTyped({ text: next, over: stored })}
      onBlur={save}
      onKeyDown={(event) => event.key === 'Enter' && save()}
    />
  );
}

export function SettingSwitch({ name, ...looks }: Props<boolean>): ReactNode {
  return (
    <Checkbox
      {...looks}
      checked={use(SettingsContext)[name]}
      onChange={(value) => attempt(api.call('settings.set', { key: name, value }))}
    />
  );
}

const THEMES = Settings.shape.theme.unwrap().options.map((value) => ({ value, label: sentence(value) }));

export function ThemeField(): ReactNode {
  return (
    <Select
      label="Theme"
      options={THEMES}
      value={use(SettingsContext).theme}
      onChange={(value) => attempt(api.call('settings.set', { key: 'theme', value }))}
    />
  );
}
