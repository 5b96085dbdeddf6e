import { Inbox, MonitorPlay, Pause, Play } from 'lucide-react';
import { useEffect, useMemo, useState, type ReactNode } from 'react';
import { Group, Panel, Separator, useDefaultLayout } from 'react-resizable-panels';
import { ACTIVE_STATUSES } from '#shared/run';
import { CommandButton } from '../app/CommandButton';
import { useCommands } from '../app/commands';
import { go } from '../app/navigation';
import { StepList } from '../run/StepList';
import { stepOfInterest, stepsOf, type Step } from '../run/steps';
import { useRun } from '../run/useRun';
import { subjectOf } from '../run/values';
import { SaveAsRoutine } from '../tasks/routines/SaveAsRoutine';
import { StatusBadge } from '../ui/Badge';
import { Screen } from '../ui/Layout';
import { Notice } from '../ui/Notice';
import { Details } from './Details';
import { RunExport } from './ExportDialog';
import { FilmStrip } from './FilmStrip';
import { StepPage } from './StepPage';

const PLAYBACK_MILLISECONDS = 900;

export function Workbench({ id }: { id: string }): ReactNode {
  const { run, events, error } = useRun(id);
  const steps = useMemo(() => stepsOf(events), [events]);
  const [chosen, setChosen] = useState<number>();
  const [playing, setPlaying] = useState(false);
  const across = useDefaultLayout({ id: 'workbench-across', storage: localStorage });
  const down = useDefaultLayout({ id: 'workbench-down', storage: localStorage });
  const step = steps.find(({ seq }) => seq === chosen) ?? stepOfInterest(steps);
  const position = step ? steps.indexOf(step) : -1;
  const next = steps[position + 1]?.seq;
  if (playing && next === undefined) setPlaying(false);

  useEffect(() => {
    const timer = playing ? setTimeout(() => setChosen(next), PLAYBACK_MILLISECONDS) : undefined;
    return () => clearTimeout(timer);
  }, [playing, next]);

  function choose(wanted: Step | undefined): void {
    setPlaying(false);
    if (wanted) setChosen(wanted.seq);
  }

  function togglePlaying(): void {
    if (next === undefined) setChosen(steps[0]?.seq);
    setPlaying(!playing);
  }

  const back = (): void => go({ screen: 'history' });
  useCommands([
    { id: 'back', title: 'Back to all runs', keys: 'Escape', run: back },
    { id: 'next-step', title: 'Next step', keys: 'ArrowRight', run: () => choose(steps[position + 1]) },
    { id: 'last-step', title: 'Previous step', keys: 'ArrowLeft', run: () => choose(steps[position - 1]) },
  ]);
  if (!run) return <Notice tone="bad">{error}</Notice>;
  return (
    <Screen
      title={`${run.task_name} on ${subjectOf(run)}`}
      parent={{ title: 'History', open: back }}
      beside={<StatusBadge status={run.status} reason={run.reason} wait={run.wait} />}
      actions={
        <>
          <CommandButton
            title={playing ? 'Pause' : 'Play back'}
            icon={playing ? Pause : Play}
            keys="P"
            run={togglePlaying}
          />
          <RunExport id={id} />
          <SaveAsRoutine run={run} />
          {run.status === 'needs_review' && (
            <CommandButton
              title="Review"
              variant="primary"
              icon={Inbox}
              keys="N"
              run={() => go({ screen: 'review', id })}
            />
          )}
          {ACTIVE_STATUSES.includes(run.status) && (
            <CommandButton
              title="Watch"
              variant="primary"
              icon={MonitorPlay}
              keys="W"
              run={() => go({ screen: 'live', id: run.profile_id })}
            />
          )}
        </>
      }
    >
      <FilmStrip steps={steps} active={step} onActive={choose} />
      <Group className="pane" defaultLayout={across.defaultLayout} onLayoutChanged={across.onLayoutChanged}>
        <Panel id="steps" className="panel" defaultSize="26%" minSize={200}>
          <StepList steps={steps} active={step} onActive={choose} />
        </Panel>
        <Separator className="separator" aria-label="Width of the steps" />
        <Panel id="step" minSize={480}>
          <Group orientation="vertical" defaultLayout={down.defaultLayout} onLayoutChanged={down.onLayoutChanged}>
            <Panel id="page" className="panel" minSize={160}>
              <StepPage step={step} />
            </Panel>
            <Separator className="separator" aria-label="Height of the details" />
            <Panel id="details" className="panel" defaultSize="32%" minSize={44}>
              <Details run={run} events={events} step={step} />
            </Panel>
          </Group>
        </Panel>
      </Group>
    </Screen>
  );
}
