import { AppWindow, Hand, ShieldCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import type { OpenProfile } from '#shared/api/live';
import type { Run } from '#shared/run';
import { Badge, StatusBadge } from '../ui/Badge';

export function HolderBadge({ open, run }: { open: OpenProfile | undefined; run: Run | undefined }): ReactNode {
  if (open?.holder === 'operator')
    return (
      <Badge tone="info" icon={Hand}>
        You have the controls
      </Badge>
    );
  if (open?.holder === 'sign_in_window')
    return (
      <Badge tone="warn" icon={AppWindow}>
        Sign-in window
      </Badge>
    );
  if (open?.holder === 'check')
    return (
      <Badge tone="info" icon={ShieldCheck}>
        Verifying
      </Badge>
    );
  return run && <StatusBadge status={run.status} reason={run.reason} wait={run.wait} />;
}
