import './history.css';
import { History } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import { create } from 'zustand';
import { count } from '#shared/count';
import { RunStatus } from '#shared/run';
import { go, usePlace } from '../app/navigation';
import { usePagedQuery, useQuery } from '../app/query';
import { RunTable } from '../run/RunTable';
import { Button } from '../ui/Button';
import { Field, SearchField, Select } from '../ui/Field';
import { sentence } from '../ui/format';
import { EmptyState, Screen } from '../ui/Layout';
import { Notice } from '../ui/Notice';
import { Tabs } from '../ui/Tabs';
import { HistoryActions } from './HistoryActions';
import { TrendsView } from './TrendsView';
import { Workbench } from './Workbench';

const NO_FILTER = { search: '', status: '' as RunStatus | '', task: '', from: '', to: '' };
/** Outlives the screen, so that the way back from a run leads to the same list. */
const useFilter = create(() => NO_FILTER);

const STATUSES = [
  { value: '' as const, label: 'Any status' },
  ...RunStatus.options.map((value) => ({ value, label: sentence(value) })),
];

const TABS = [
  { id: 'runs', title: 'Runs' },
  { id: 'trends', title: 'Trends' },
];

export function HistoryScreen(): ReactNode {
  const id = usePlace((place) => (place.screen === 'history' ? place.id : undefined));
  const tab = usePlace((place) => (place.tab === 'trends' ? 'trends' : 'runs'));
  const [found, setFound] = useState('');
  if (id) return <Workbench key={id} id={id} />;
  const beside = (
    <>
      <Tabs label="History" tabs={TABS} value={tab} onChange={(to) => go({ screen: 'history', tab: to })} />
      {tab === 'runs' && <span className="muted small">{found && `${found} found`}</span>}
    </>
  );
  return (
    <Screen title="History" beside={beside} actions={<HistoryActions />}>
      {tab === 'trends' ? <TrendsView /> : <RunList onCount={setFound} />}
    </Screen>
  );
}

function RunList({ onCount }: { onCount: (text: string) => void }): ReactNode {
  const filter = useFilter();
  const { search, status, task, from, to } = filter;
  const tasks = useQuery('tasks.list', {}, ['tasks']).data ?? [];
  const runs = usePagedQuery(
    'runs.list',
    {
      search: search || undefined,
      statuses: status ? [status] : undefined,
      task_name: task || undefined,
      from: Date.parse(`${from}T00:00`) || undefined,
      to: Date.parse(`${to}T23:59:59.999`) || undefined,
    },
    ['runs'],
  );
  const found = runs.data ? `${runs.data.more ? 'Over ' : ''}${count(runs.length, 'run')}` : '';
  useEffect(() => onCount(found), [found, onCount]);
  const filtered = Object.values(filter).some(Boolean);
  const bind = <Key extends keyof typeof filter>(key: Key) => ({
    value: filter[key],
    onChange: (value: (typeof filter)[Key]) => useFilter.setState({ [key]: value }),
  });
  return (
    <>
      <div className="toolbar history-filters">
        <SearchField label="Search runs" {...bind('search')} />
        <Select label="Status" hideLabel options={STATUSES} {...bind('status')} />
        <Select
          label="Task"
          hideLabel
          options={[{ value: '', label: 'Any task' }, ...tasks.map(({ name }) => name)]}
          {...bind('task')}
        />
        <Field label="From" type="date" {...bind('from')} />
        <Field label="To" type="date" {...bind('to')} />
        {filtered && (
          <Button variant="ghost" onClick={() => useFilter.setState(NO_FILTER)}>
            Clear
          </Button>
        )}
      </div>
      <Notice tone="bad">{runs.error}</Notice>
      <RunTable
        label="Runs"
        rows={runs}
        empty={
          runs.data && (
            <EmptyState icon={History} title={filtered ? 'No run matches' : 'No runs yet'}>
              {filtered
                ? 'Try fewer words, or clear the filters.'
                : 'Run a task. Each step, write and decision is kept here with its screenshot.'}
            </EmptyState>
          )
        }
      />
    </>
  );
}
