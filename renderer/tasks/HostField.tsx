import type { ReactNode } from 'react';
import { remoteRefusal } from '#shared/hosts';
import { useQuery } from '../app/query';
import { Select } from '../ui/Field';
import type { FormProps } from './draft';

/** Shown once there is a choice to make. */
export function HostField({ draft, onChange }: FormProps): ReactNode {
  const { data: hosts } = useQuery('hosts.list', {}, ['app']);
  const { host, allowed_actions = [], blocked_actions = [] } = draft;
  const names = hosts?.map(({ name }) => name) ?? [];
  const unknown = host !== undefined && !names.includes(host);
  if (!hosts || (names.length === 0 && !unknown)) return null;
  const refusal = remoteRefusal({ host, allowed_actions, blocked_actions }, false);
  return (
    <Select
      label="Browser runs on"
      value={host ?? ''}
      options={[{ value: '', label: 'This machine' }, ...names, ...(unknown ? [host] : [])]}
      error={unknown ? `There is no host "${host}". Add it in Settings.` : (refusal ?? undefined)}
      onChange={(name) => onChange({ host: name || undefined })}
    />
  );
}
