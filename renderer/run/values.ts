import { count } from '#shared/count';
import type { Output, OutputValue } from '#shared/output';
import type { Run } from '#shared/run';

export function valueText(value: OutputValue | undefined): string {
  if (Array.isArray(value)) return count(value.length, 'row');
  if (typeof value === 'boolean') return value ? 'Yes' : 'No';
  return String(value ?? '');
}

export function outputText(output: Output | null): string {
  return Object.entries(output ?? {})
    .map(([name, value]) => `${name}: ${valueText(value)}`)
    .join(' · ');
}

/** Whom a run, a question or an open profile is about. */
export function subjectOf(thing: Pick<Run, 'account_label' | 'profile_id'>): string {
  return thing.account_label ?? thing.profile_id;
}
