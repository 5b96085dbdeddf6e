import { Users } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { FleetRow } from '#shared/api/profiles';
import type { Contract } from '#shared/contract';
import { count } from '#shared/count';
import { covers } from '#shared/domains';
import { attempt } from '../app/action';
import { api } from '../app/api';
import { usePagedQuery, useQuery } from '../app/query';
import { HealthBadge } from '../profiles/Health';
import { idOfKey, keyOfId, keyOfRow } from '../profiles/rows';
import { Button } from '../ui/Button';
import { SearchField, Select } from '../ui/Field';
import { EmptyState } from '../ui/Layout';
import { Table, type Column } from '../ui/Table';

const COLUMNS: Column<FleetRow>[] = [
  { title: 'Account', cell: ({ account }) => <strong>{account?.label}</strong> },
  { title: 'Profile', cell: ({ profile }) => profile.id },
  { title: 'Region', width: '60px', cell: ({ profile }) => profile.region },
  { title: 'Tags', cell: ({ profile }) => <span className="muted">{profile.tags.join(', ')}</span> },
  { title: 'Health', width: '130px', cell: (row) => <HealthBadge row={row} /> },
];

/** A task on public pages runs once in each chosen profile; any other runs on each chosen account. */
export function selectionOf(
  keys: ReadonlySet<string>,
  publicPages: boolean,
): { profile_ids: string[]; account_ids: string[] } {
  const rows = [...keys].map(idOfKey);
  return publicPages
    ? { profile_ids: [...new Set(rows.map((row) => row.profile_id))], account_ids: [] }
    : { profile_ids: [], account_ids: rows.flatMap((row) => row.account_id ?? []) };
}

interface Props {
  contract: Contract;
  chosen: ReadonlySet<string>;
  onChange: (chosen: ReadonlySet<string>) => void;
}

export function AccountPicker(props: Props): ReactNode {
  const { allowed_domains, account_label } = props.contract;
  const sites = useQuery('sites.list', {}, ['sites']).data?.map(({ site }) => site);
  const siteIds = sites
    ?.filter(
      ({ domains }) =>
        domains.some((domain) => covers(allowed_domains, domain)) ||
        allowed_domains.some((domain) => covers(domains, domain)),
    )
    .map(({ id }) => id);
  return (
    <div className="card pane account-picker">
      {account_label === null ? (
        <Accounts {...props} siteIds={[]} />
      ) : siteIds?.length === 0 ? (
        <EmptyState icon={Users} title="No site is on this task’s domains">
          Add a profile with an account on {allowed_domains.join(' or ')}, or edit the task’s allowed domains.
        </EmptyState>
      ) : (
        siteIds && <Accounts {...props} siteIds={siteIds} />
      )}
    </div>
  );
}

function Accounts({ siteIds, chosen, onChange }: Props & { siteIds: string[] }): ReactNode {
  const [search, setSearch] = useState('');
  const [tag, setTag] = useState('');
  const [site_id, setSite] = useState(siteIds[0]);
  const tags = useQuery('profiles.tags', {}, ['profiles']).data ?? [];
  const filter = { search: search || undefined, tag: tag || undefined, site_id };
  const rows = usePagedQuery('accounts.list', filter, ['profiles']);
  const selectAll = (): void =>
    attempt(api.call('accounts.ids', filter).then((ids) => onChange(new Set(ids.map(keyOfId)))));
  // What a filter hides is not run.
  const narrowing =
    (set: (value: string) => void) =>
    (value: string): void => {
      set(value);
      onChange(new Set());
    };
  return (
    <>
      <div className="toolbar">
        <SearchField label="Filter accounts" autoFocus value={search} onChange={narrowing(setSearch)} />
        <Select
          label="Tag"
          hideLabel
          options={[{ value: '', label: 'Any tag' }, ...tags.map((one) => one.tag)]}
          value={tag}
          onChange={narrowing(setTag)}
        />
        {siteIds.length > 1 && (
          <Select label="Site" hideLabel options={siteIds} value={site_id ?? ''} onChange={narrowing(setSite)} />
        )}
        <span className="grow" />
        <Button disabled={rows.length === 0} onClick={selectAll}>
          Choose all {count(rows.length)}
        </Button>
      </div>
      <Table
        label="Accounts"
        rows={rows}
        columns={COLUMNS}
        rowKey={keyOfRow}
        selected={chosen}
        onSelect={onChange}
        onSelectAll={selectAll}
        empty={
          rows.data && (
            <EmptyState icon={Users} title="No account matches">
              Change the filter, or add accounts in Profiles.
            </EmptyState>
          )
        }
      />
    </>
  );
}
