import type { KeyboardEvent, ReactNode } from 'react';
import { count } from '#shared/count';

interface Props<Id extends string> {
  label: string;
  tabs: readonly { id: Id; title: string; count?: number }[];
  value: Id;
  onChange: (id: Id) => void;
}

/** The row of tabs alone. The caller renders what the chosen one shows. */
export function Tabs<Id extends string>({ label, tabs, value, onChange }: Props<Id>): ReactNode {
  const step = (event: KeyboardEvent<HTMLElement>): void => {
    const move = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!move) return;
    event.preventDefault();
    const index = (tabs.findIndex((tab) => tab.id === value) + move + tabs.length) % tabs.length;
    const next = event.currentTarget.parentElement?.children[index];
    if (!(next instanceof HTMLElement)) return;
    next.focus();
    next.click();
  };
  return (
    <div className="tabs" role="tablist" aria-label={label}>
      {tabs.map((tab) => (
        <button
          key={tab.id}
          type="button"
          role="tab"
          aria-selected={tab.id === value}
          tabIndex={tab.id === value ? 0 : -1}
          onClick={() => onChange(tab.id)}
          onKeyDown={step}
        >
          {tab.title}
          {tab.count !== undefined && <span className="count">{count(tab.count)}</span>}
        </button>
      ))}
    </div>
  );
}
