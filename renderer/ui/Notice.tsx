import { CircleCheck, CircleX, Info, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';

const ICONS = { info: Info, good: CircleCheck, warn: TriangleAlert, bad: CircleX };

/** Shows nothing without children, so `<Notice tone="bad">{error}</Notice>` needs no condition. */
export function Notice({ tone = 'info', children }: { tone?: keyof typeof ICONS; children: ReactNode }): ReactNode {
  if (!children) return null;
  const Icon = ICONS[tone];
  return (
    <div className="notice" data-tone={tone} role={tone === 'bad' ? 'alert' : undefined}>
      <Icon aria-hidden />
      <div>{children}</div>
    </div>
  );
}
