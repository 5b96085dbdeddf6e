import {
  Ban,
  CircleCheck,
  CircleDashed,
  CircleDot,
  CircleHelp,
  CirclePause,
  CircleX,
  Hand,
  Hourglass,
  TriangleAlert,
  type LucideIcon,
} from 'lucide-react';
import type { ReactNode } from 'react';
import type { Check, CheckState } from '#shared/checks';
import { formatServiceWait, type ServiceWait } from '#shared/model/service-wait';
import type { RunStatus } from '#shared/run';
import { STOPS, type StopReason } from '#shared/stops';
import { sentence } from './format';

export type Tone = 'neutral' | 'info' | 'good' | 'warn' | 'bad';

interface BadgeProps {
  tone?: Tone;
  icon?: LucideIcon;
  title?: string;
  children: ReactNode;
}

export function Badge({ tone = 'neutral', icon: Icon, title, children }: BadgeProps): ReactNode {
  return (
    <span className="badge" data-tone={tone} title={title}>
      {Icon && <Icon aria-hidden />}
      <span className="truncate">{children}</span>
    </span>
  );
}

export const STATUS_LOOKS: Record<RunStatus, { tone: Tone; icon: LucideIcon }> = {
  queued: { tone: 'neutral', icon: CircleDashed },
  running: { tone: 'info', icon: CircleDot },
  awaiting_approval: { tone: 'warn', icon: Hand },
  paused: { tone: 'info', icon: CirclePause },
  needs_review: { tone: 'warn', icon: TriangleAlert },
  succeeded: { tone: 'good', icon: CircleCheck },
  failed: { tone: 'bad', icon: CircleX },
  cancelled: { tone: 'neutral', icon: Ban },
};

interface StatusBadgeProps {
  status: RunStatus;
  reason?: StopReason | null;
  wait?: ServiceWait;
}

/** A stopped run shows its reason in place of its status, and a waiting run that it waits. */
export function StatusBadge({ status, reason, wait }: StatusBadgeProps): ReactNode {
  if (wait && status === 'running')
    return (
      <Badge tone="warn" icon={Hourglass} title={formatServiceWait(wait)}>
        Waiting to retry
      </Badge>
    );
  return <Badge {...STATUS_LOOKS[status]}>{reason ? STOPS[reason].title : sentence(status)}</Badge>;
}

export const CHECK_LOOKS: Record<CheckState, { tone: Tone; icon: LucideIcon }> = {
  verified: { tone: 'good', icon: CircleCheck },
  mismatch: { tone: 'bad', icon: CircleX },
  unknown: { tone: 'warn', icon: CircleHelp },
};

export function CheckPill({ check }: { check: Check | undefined }): ReactNode {
  const state = check ? sentence(check.state) : 'Not checked';
  const title = check ? `${state}. Expected ${check.expected}, observed ${check.observed ?? 'nothing'}.` : state;
  return (
    <Badge {...(check ? CHECK_LOOKS[check.state] : { icon: CircleDashed })} title={title}>
      {state}
    </Badge>
  );
}
