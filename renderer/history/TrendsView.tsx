import './trends.css';
import { ChartColumn } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Trends } from '#shared/api/history';
import { count } from '#shared/count';
import { STOPS } from '#shared/stops';
import { useQuery } from '../app/query';
import { Select } from '../ui/Field';
import { duration, money } from '../ui/format';
import { EmptyState } from '../ui/Layout';
import { Notice } from '../ui/Notice';
import { DayChart, type Measure } from './DayChart';

const PERIODS = [7, 30, 90, 365].map((days) => ({ value: String(days), label: `Last ${days} days` }));

const MEASURES: Measure[] = [
  { title: 'Runs', of: ({ runs }) => runs, format: count },
  {
    title: 'Completed',
    of: ({ succeeded, runs }) => (100 * succeeded) / runs,
    // Rounded down, so that 100% means every run.
    format: (share) => `${Math.floor(share)}%`,
    line: true,
    top: 100,
  },
  { title: 'Interventions', of: ({ interventions }) => interventions, format: count },
  { title: 'Steps per run', of: ({ steps, runs }) => steps / runs, format: (steps) => steps.toFixed(1), line: true },
  { title: 'Time per run', of: ({ milliseconds, runs }) => milliseconds / runs, format: duration, line: true },
  { title: 'Cost', of: ({ cost_usd }) => cost_usd, format: money },
];
const STOPS_BY_DAY: Measure = { title: 'Stops', of: ({ stops }) => stops, format: count };

function Reasons({ reasons }: Pick<Trends, 'reasons'>): ReactNode {
  return (
    <section className="card reasons" aria-label="Stops by reason">
      <h2 className="muted">Stops by reason</h2>
      {reasons.length === 0 && <p>No run stopped in this period.</p>}
      <ul>
        {reasons.map(({ reason, stops }) => (
          <li key={reason}>
            <span className="truncate">{STOPS[reason].title}</span>
            <svg aria-hidden>
              <rect width={`${(100 * stops) / (reasons[0]?.stops ?? stops)}%`} height="100%" rx="2" />
            </svg>
            <span>{count(stops)}</span>
          </li>
        ))}
      </ul>
    </section>
  );
}

function ByTask({ tasks, onChoose }: Pick<Trends, 'tasks'> & { onChoose: (task: string) => void }): ReactNode {
  const columns = MEASURES.toSpliced(3, 0, STOPS_BY_DAY);
  return (
    <table className="card by-task" aria-label="By task">
      <thead>
        <tr>
          <th>Task</th>
          {columns.map(({ title }) => (
            <th key={title}>{title}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {tasks.map((task) => (
          <tr key={task.task_name}>
            <th scope="row">
              <button type="button" className="link" onClick={() => onChoose(task.task_name)}>
                {task.task_name}
              </button>
            </th>
            {columns.map(({ title, of, format }) => (
              <td key={title}>{format(of(task))}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export function TrendsView(): ReactNode {
  const [task, setTask] = useState('');
  const [days, setDays] = useState('30');
  const { data: trends, error } = useQuery('history.trends', { task_name: task || undefined, days: Number(days) }, [
    'runs',
  ]);
  const names = new Set([...(trends?.tasks.map(({ task_name }) => task_name) ?? []), ...(task ? [task] : [])]);
  return (
    <>
      <div className="toolbar">
        <Select
          label="Task"
          hideLabel
          options={[{ value: '', label: 'All tasks' }, ...names]}
          value={task}
          onChange={setTask}
        />
        <Select label="Period" hideLabel options={PERIODS} value={days} onChange={setDays} />
      </div>
      <Notice tone="bad">{error}</Notice>
      {trends?.totals.runs === 0 && (
        <EmptyState icon={ChartColumn} title="No runs in this period">
          Run a task, or choose a longer period. A run counts here once it has ended or stopped.
        </EmptyState>
      )}
      {trends && trends.totals.runs > 0 && (
        <section className="scroll" aria-label="Trends" tabIndex={0}>
          <div className="trends">
            {[...MEASURES, STOPS_BY_DAY].map((measure) => (
              <DayChart key={measure.title} measure={measure} trends={trends} />
            ))}
            <Reasons reasons={trends.reasons} />
            {!task && <ByTask tasks={trends.tasks} onChoose={setTask} />}
          </div>
        </section>
      )}
    </>
  );
}
