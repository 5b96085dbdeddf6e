import { LoaderCircle, type LucideIcon } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';
import { Kbd } from './Kbd';

export interface ButtonProps extends ComponentProps<'button'> {
  variant?: 'primary' | 'secondary' | 'ghost' | 'danger';
  icon?: LucideIcon;
  /** A shortcut to show. `CommandButton` also binds it. */
  keys?: string;
  busy?: boolean;
}

export function Button({ variant = 'secondary', icon, keys, busy, children, ...rest }: ButtonProps): ReactNode {
  const Icon = busy ? LoaderCircle : icon;
  return (
    <button type="button" className="button" data-variant={variant} aria-busy={busy} {...rest}>
      {Icon && <Icon aria-hidden className={busy ? 'spin' : undefined} />}
      {children}
      {keys && <Kbd keys={keys} />}
    </button>
  );
}

export function IconButton({ label, ...rest }: ButtonProps & { label: string; icon: LucideIcon }): ReactNode {
  return <Button variant="ghost" className="button square" aria-label={label} title={label} {...rest} />;
}
