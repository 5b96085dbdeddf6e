import { useMemo, useState, type ReactNode } from 'react';
import { count } from '#shared/count';
import type { PageDetail, RunEvent } from '#shared/events';
import { describeAttachmentGap } from '#shared/model/attachment-gap';
import type { Run } from '#shared/run';
import { attempt } from '../app/action';
import { api } from '../app/api';
import { useAttachment } from '../run/attachments';
import { OutputFacts } from '../run/OutputFacts';
import type { Observation, Step } from '../run/steps';
import { dateTime, duration, money } from '../ui/format';
import { Facts } from '../ui/Layout';
import { Tabs } from '../ui/Tabs';
import { checksOf, costsOf, decisionsOf, writesOf, type Entry } from './entries';
import { EntryList } from './EntryList';

export function Details({ run, events, step }: { run: Run; events: RunEvent[]; step: Step | undefined }): ReactNode {
  const [shown, setShown] = useState('result');
  const [decisions, writes, checks, costs] = useMemo(
    () => [decisionsOf(events), writesOf(events), checksOf(events), costsOf(events)] as const,
    [events],
  );
  const page = step?.after ?? step?.before;
  const list = (entries: Entry[], empty: string) => ({
    count: entries.length,
    view: <EntryList entries={entries} empty={empty} />,
  });
  const created = events.find((event) => event.type === 'run_created');
  const tabs = [
    { id: 'result', title: 'Result', view: <Result run={run} events={events} /> },
    { id: 'decisions', title: 'Decisions', ...list(decisions, 'Nothing was refused, retried or asked.') },
    { id: 'writes', title: 'Writes', ...list(writes, 'This run sent no write.') },
    { id: 'checks', title: 'Checks', ...list(checks, 'No check has been made yet.') },
    {
      id: 'page',
      title: 'Console and network',
      count: page ? page.console_errors + page.failed_requests : 0,
      view: <PageProblems page={page} />,
    },
    { id: 'cost', title: 'Model calls', ...list(costs, 'No model was called.') },
    {
      id: 'contract',
      title: 'Contract',
      view: <pre className="padded">{JSON.stringify(created?.contract, null, 2)}</pre>,
    },
  ];
  const tab = tabs.find(({ id }) => id === shown);
  return (
    <>
      <div className="toolbar">
        <Tabs label="Details" tabs={tabs} value={shown} onChange={setShown} />
      </div>
      <div key={shown} className="scroll" role="tabpanel" aria-label={tab?.title} tabIndex={0}>
        {tab?.view}
      </div>
    </>
  );
}

function Result({ run, events }: { run: Run; events: RunEvent[] }): ReactNode {
  return (
    <div className="columns padded">
      <div className="stack">
        {[...new Set([run.detail, run.summary])].map((text) => text && <p key={text}>{text}</p>)}
        <OutputFacts run={run} />
        {events
          .filter((event) => event.type === 'file_saved')
          .map(({ seq, path }) => (
            <button
              key={seq}
              type="button"
              className="link truncate"
              onClick={() => attempt(api.call('shell.reveal', { path }))}
            >
              {path}
            </button>
          ))}
      </div>
      <Facts
        facts={{
          Started: `${dateTime(run.created_at)} (${run.caller})`,
          Profile: run.profile_id,
          'Done by': run.model ?? 'A routine',
          Took: `${count(run.steps, 'step')}, ${duration(run.milliseconds)}, ${money(run.cost_usd)}`,
          Run: <code>{run.id}</code>,
          'Chain hash': <code className="truncate chain-hash">{run.hash}</code>,
        }}
      />
    </div>
  );
}

function PageProblems({ page }: { page: Observation | undefined }): ReactNode {
  const { data, gap } = useAttachment(page?.detail);
  if (gap) return <p className="muted padded">{describeAttachmentGap('The detail of this step’s page', gap)}</p>;
  if (!page || !data) return <p className="muted padded">Nothing is kept of this step’s page.</p>;
  const { console_errors, network } = JSON.parse(new TextDecoder().decode(Uint8Array.fromBase64(data))) as PageDetail;
  const problem = { at: page.at, tone: 'bad' } as const;
  const entries = [
    ...console_errors.map((text) => ({ ...problem, label: 'Console', text })),
    ...network.failures.map((failure) => ({
      ...problem,
      label: 'Network',
      text: failure.problem,
      note: `${failure.method} ${failure.url}`,
    })),
  ];
  return (
    <EntryList
      entries={entries}
      empty={`This step made ${count(network.requests, 'request')}, with no failure and no console error.`}
    />
  );
}
