import './review.css';
import { useCallback, useState, type ReactNode } from 'react';
import { usePlace } from '../app/navigation';
import { useQuery } from '../app/query';
import { useStatus } from '../app/status';
import { Repairs } from '../tasks/routines/Repairs';
import { Screen } from '../ui/Layout';
import { Notice } from '../ui/Notice';
import { Tabs } from '../ui/Tabs';
import { Incidents } from './Incidents';
import { QuestionTable } from './QuestionTable';

/** Incidents are fetched this many at a time, as the list is scrolled. */
const PAGE = 50;

export function ReviewScreen(): ReactNode {
  const runId = usePlace((place) => place.id);
  const [chosen, setChosen] = useState<'incidents' | 'questions' | 'repairs'>();
  const [limit, setLimit] = useState(PAGE);
  const show = useCallback(
    (first: number) => setLimit((last) => Math.max(last, (Math.round(first / PAGE) + 1) * PAGE)),
    [],
  );
  const stopped = useStatus(({ status }) => status?.runs.needs_review);
  const { data: incidents, error } = useQuery('review.incidents', { limit, run_id: runId }, ['runs']);
  const questions = useQuery('questions.list', {}, ['questions']).data;
  const repairs = useQuery('routines.repairs', {}, ['runs', 'tasks']).data;
  if (!incidents || !questions || !repairs) return <Notice tone="bad">{error}</Notice>;
  const isRepairNext = repairs.some(({ waiting_run_ids }) => !runId || waiting_run_ids.includes(runId));
  // A question that holds a browser cannot wait long, so it comes first.
  const tab =
    chosen ??
    (!runId && questions.some((question) => question.live) ? 'questions' : isRepairNext ? 'repairs' : 'incidents');
  if (!chosen && incidents.length + questions.length + repairs.length > 0) setChosen(tab);
  const tabs = [
    { id: 'incidents', title: 'Stopped runs', count: stopped },
    { id: 'questions', title: 'Approvals and questions', count: questions.length },
    ...(repairs.length > 0 || tab === 'repairs'
      ? [{ id: 'repairs', title: 'Routine repairs', count: repairs.length } as const]
      : []),
  ] as const;
  return (
    <Screen title="Review" beside={<Tabs label="Review" tabs={tabs} value={tab} onChange={setChosen} />}>
      {tab === 'incidents' ? (
        <Incidents key={runId} incidents={incidents} questions={questions} runId={runId} show={show} />
      ) : tab === 'repairs' ? (
        <Repairs repairs={repairs} />
      ) : (
        <QuestionTable questions={questions} />
      )}
    </Screen>
  );
}
