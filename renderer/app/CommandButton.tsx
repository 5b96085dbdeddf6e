import { useState, type ReactNode } from 'react';
import { Button, type ButtonProps } from '../ui/Button';
import { attempt } from './action';
import { useCommands } from './commands';

interface Props extends Omit<ButtonProps, 'onClick' | 'children'> {
  title: string;
  /** While a returned promise is pending the button is busy. A rejection shows as a toast. */
  run: () => unknown;
}

/** A button that is also in the palette, and answers to its `keys`, while it is shown and enabled. */
export function CommandButton({ title, run, ...rest }: Props): ReactNode {
  const [busy, setBusy] = useState(false);
  function start(): void {
    const work = busy ? undefined : run();
    if (!(work instanceof Promise)) return;
    setBusy(true);
    attempt(work.finally(() => setBusy(false)));
  }
  useCommands([!rest.disabled && { id: title, title, keys: rest.keys, run: start }]);
  return (
    <Button onClick={start} busy={busy} {...rest}>
      {title}
    </Button>
  );
}
