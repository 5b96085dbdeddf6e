import { SearchX, Users } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { create } from 'zustand';
import { FleetSort, type FleetFilter } from '#shared/api/profiles';
import { count } from '#shared/count';
import { Health } from '#shared/profile';
import { attempt, useAction } from '../app/action';
import { api } from '../app/api';
import { usePagedQuery, useQuery } from '../app/query';
import { useStatus } from '../app/status';
import { Button } from '../ui/Button';
import { SearchField, Select } from '../ui/Field';
import { EmptyState } from '../ui/Layout';
import { Notice } from '../ui/Notice';
import { Progress } from '../ui/Progress';
import { Table, type Sort } from '../ui/Table';
import { open, verify } from './actions';
import { BulkBar } from './BulkBar';
import { useAccountColumns } from './columns';
import { HEALTH_LOOKS } from './Health';
import { ProfileDetail } from './ProfileDetail';
import { idOfKey, keyOfId, keyOfRow } from './rows';

/** Outlives the screen, so that a look at Live does not lose the operator's place. */
const useView = create<{ filter: FleetFilter; sort: Sort }>(() => ({
  filter: {},
  sort: { by: 'profile', descending: false },
}));

export function AccountsTab({ onAdd, onImport }: { onAdd: () => void; onImport: () => void }): ReactNode {
  const { filter, sort } = useView();
  const [selected, setSelected] = useState(new Set<string>());
  const [active, setActive] = useState<string | null>(null);
  const columns = useAccountColumns(active !== null);
  const verifying = useAction();
  const query = { ...filter, sort: FleetSort.parse(sort.by), descending: sort.descending };
  const rows = usePagedQuery('accounts.list', query, ['profiles']);
  const noProfiles = useStatus(({ status }) => status?.profiles === 0);

  // A bulk action must never reach a row that the filter hides.
  const setFilter = (next: FleetFilter): void => {
    useView.setState({ filter: next });
    setSelected(new Set());
  };
  const selectAll = async (): Promise<void> =>
    setSelected(new Set((await api.call('accounts.ids', query)).map(keyOfId)));
  const verifyKeys = (keys: string[]): void => void verifying.run((options) => verify(keys.map(idOfKey), options));

  if (!rows.data) return <Notice tone="bad">{rows.error}</Notice>;
  if (rows.length === 0 && noProfiles) {
    return (
      <EmptyState
        icon={Users}
        title="No profiles yet"
        actions={
          <>
            <Button variant="primary" onClick={onAdd}>
              Add one profile
            </Button>
            <Button onClick={onImport}>Import a table</Button>
          </>
        }
      >
        A profile is a browser of its own, with its proxy and its accounts. Add one, or bring in many from a
        spreadsheet.
      </EmptyState>
    );
  }
  return (
    <div className="split">
      <div className="pane">
        {selected.size > 0 ? (
          <BulkBar
            rows={[...selected].map(idOfKey)}
            onVerify={() => verifyKeys([...selected])}
            onClear={() => setSelected(new Set())}
          />
        ) : (
          <Filters filter={filter} onChange={setFilter} health={rows.data.health} />
        )}
        <Notice tone="bad">{rows.error ?? verifying.error}</Notice>
        <Table
          label="Accounts"
          rows={rows}
          columns={columns}
          rowKey={keyOfRow}
          active={active}
          onActive={(row) => setActive(keyOfRow(row))}
          onOpen={(row) => attempt(open(idOfKey(keyOfRow(row)), false))}
          selected={selected}
          onSelect={setSelected}
          onSelectAll={() => attempt(selectAll())}
          sort={sort}
          onSort={(next) => useView.setState({ sort: next })}
          autoFocus
          empty={
            <EmptyState
              icon={SearchX}
              title="No account matches"
              actions={<Button onClick={() => setFilter({})}>Clear the filter</Button>}
            >
              Search looks at names, sites, tags, proxies and fields.
            </EmptyState>
          }
        />
        <div className="fleet-foot">
          {verifying.busy ? (
            <Progress label="Verifying" progress={verifying.progress} onCancel={verifying.cancel} />
          ) : (
            count(rows.length, 'row')
          )}
        </div>
      </div>
      {active && (
        <ProfileDetail
          key={active}
          row={idOfKey(active)}
          bulk={selected.size > 0}
          onVerify={() => verifyKeys([active])}
          onClose={() => setActive(null)}
        />
      )}
    </div>
  );
}

interface FiltersProps {
  filter: FleetFilter;
  onChange: (filter: FleetFilter) => void;
  health: Record<Health, number>;
}

function Filters({ filter, onChange, health }: FiltersProps): ReactNode {
  const tags = useQuery('profiles.tags', {}, ['profiles']).data ?? [];
  const sites = useQuery('sites.list', {}, ['sites']).data ?? [];
  return (
    <div className="toolbar fleet-filters">
      <SearchField
        label="Search accounts"
        value={filter.search ?? ''}
        onChange={(search) => onChange({ ...filter, search })}
      />
      {(sites.length > 1 || filter.site_id) && (
        <Select
          label="Site"
          hideLabel
          value={filter.site_id ?? ''}
          onChange={(id) => onChange({ ...filter, site_id: id || undefined })}
          options={[{ value: '', label: 'All sites' }, ...sites.map(({ site }) => site.id)]}
        />
      )}
      {(tags.length > 0 || filter.tag) && (
        <Select
          label="Tag"
          hideLabel
          value={filter.tag ?? ''}
          onChange={(tag) => onChange({ ...filter, tag: tag || undefined })}
          options={[
            { value: '', label: 'All tags' },
            ...tags.map(({ tag, profiles }) => ({ value: tag, label: `${tag} (${count(profiles)})` })),
          ]}
        />
      )}
      <div className="fleet-health" role="group" aria-label="Filter by health">
        {Health.options.map((state) => {
          const { title, tone, icon: Icon } = HEALTH_LOOKS[state];
          const pressed = filter.health === state;
          return (
            <Button
              key={state}
              variant="ghost"
              title={title}
              data-tone={health[state] > 0 ? tone : 'neutral'}
              aria-pressed={pressed}
              onClick={() => onChange({ ...filter, health: pressed ? undefined : state })}
            >
              <Icon aria-hidden className="toned" />
              <span className="fleet-health-title">{title}</span>
              <strong>{count(health[state])}</strong>
            </Button>
          );
        })}
      </div>
    </div>
  );
}
