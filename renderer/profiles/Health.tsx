import { CircleCheck, CircleDashed, CircleX } from 'lucide-react';
import type { ReactNode } from 'react';
import type { FleetRow } from '#shared/api/profiles';
import type { Check, CheckName } from '#shared/checks';
import { healthOf, type Health } from '#shared/profile';
import { Badge, CHECK_LOOKS } from '../ui/Badge';
import { CHECK_NAMES } from '../ui/CheckList';
import { sentence } from '../ui/format';
import { RelativeTime } from '../ui/RelativeTime';

export const HEALTH_LOOKS = {
  attention: { title: 'Needs attention', tone: 'bad', icon: CircleX },
  unverified: { title: 'Unverified', tone: 'neutral', icon: CircleDashed },
  healthy: { title: 'Healthy', tone: 'good', icon: CircleCheck },
} as const satisfies Record<Health, object>;

const FAILURES: Record<CheckName, string> = {
  profile: 'Profile differs',
  proxy: 'Wrong exit',
  domain: 'Off site',
  session: 'Signed out',
  account: 'Wrong account',
};

/** A row that needs attention says why: the first check that failed. */
export function HealthBadge({ row: { profile, account } }: { row: FleetRow }): ReactNode {
  const checks = { ...profile.checks, ...account?.checks };
  const failed = CHECK_NAMES.find((name) => checks[name]?.state === 'mismatch');
  const { title, ...look } = HEALTH_LOOKS[healthOf(profile.checks, account?.checks ?? null)];
  return <Badge {...look}>{failed ? FAILURES[failed] : title}</Badge>;
}

/** Of an account's three checks, the one that says most. */
export function accountCheck({ account }: FleetRow): Check | undefined {
  const checks = [account?.checks.domain, account?.checks.session, account?.checks.account];
  return (
    checks.find((check) => check?.state === 'mismatch') ??
    checks.find((check) => check?.state === 'unknown') ??
    checks[2]
  );
}

/** The check's state and age. Only trouble gets a colour, so that it stands out among thousands of rows. */
export function CheckCell({ check }: { check: Check | undefined }): ReactNode {
  if (!check) return <span className="muted small">Never</span>;
  const { tone, icon: Icon } = CHECK_LOOKS[check.state];
  return (
    <span
      className="fleet-check toned"
      data-tone={check.state === 'verified' ? 'neutral' : tone}
      title={`Expected ${check.expected}, observed ${check.observed ?? 'nothing'}.`}
    >
      <Icon aria-hidden />
      <span className="visually-hidden">{sentence(check.state)}</span>
      <RelativeTime at={check.at} />
    </span>
  );
}
