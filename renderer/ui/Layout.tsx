import { ChevronRight, type LucideIcon } from 'lucide-react';
import { Fragment, type ReactNode } from 'react';

interface ScreenProps {
  title: string;
  /** The screen that this one was opened from. */
  parent?: { title: string; open: () => void };
  /** Beside the title: tabs or a status. */
  beside?: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
}

export function Screen({ title, parent, beside, actions, children }: ScreenProps): ReactNode {
  return (
    <div className="screen">
      <div className="screen-head">
        {parent && (
          <>
            <button type="button" className="crumb" onClick={parent.open}>
              {parent.title}
            </button>
            <ChevronRight aria-hidden className="muted" />
          </>
        )}
        <h1 className="truncate">{title}</h1>
        {beside}
        <div className="screen-actions">{actions}</div>
      </div>
      {children}
    </div>
  );
}

export function Section({
  title,
  hint,
  children,
}: {
  title: string;
  hint?: ReactNode;
  children: ReactNode;
}): ReactNode {
  return (
    <section className="section" aria-label={title}>
      <div>
        <h2>{title}</h2>
        {hint && <p className="muted">{hint}</p>}
      </div>
      {children}
    </section>
  );
}

interface EmptyStateProps {
  icon: LucideIcon;
  title: string;
  /** What to do next. */
  children: ReactNode;
  actions?: ReactNode;
}

export function EmptyState({ icon: Icon, title, children, actions }: EmptyStateProps): ReactNode {
  return (
    <div className="empty">
      <Icon aria-hidden />
      <h2>{title}</h2>
      <p>{children}</p>
      {actions && <div className="row">{actions}</div>}
    </div>
  );
}

/** Names beside values. Those without a value are left out. */
export function Facts({ facts }: { facts: Record<string, ReactNode> }): ReactNode {
  return (
    <dl className="facts">
      {Object.entries(facts)
        .filter(([, value]) => Boolean(value) || value === 0)
        .map(([name, value]) => (
          <Fragment key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </Fragment>
        ))}
    </dl>
  );
}
