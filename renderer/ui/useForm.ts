import { useState } from 'react';

export type Bind<Values> = (name: keyof Values) => { value: string; onChange: (value: string) => void };

/** Text values, and the props that tie a field to one of them: `<Field label="Id" {...bind('id')} />`. */
export function useForm<Values extends Record<keyof Values, string>>(initial: Values): [Values, Bind<Values>] {
  const [values, setValues] = useState(initial);
  const bind: Bind<Values> = (name) => ({
    value: values[name],
    onChange: (value) => setValues((last) => ({ ...last, [name]: value })),
  });
  return [values, bind];
}
