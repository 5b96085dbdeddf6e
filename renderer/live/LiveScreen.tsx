import './live.css';
import { MonitorPlay, Play } from 'lucide-react';
import type { ReactNode } from 'react';
import type { OpenProfile } from '#shared/api/live';
import { count } from '#shared/count';
import { go, usePlace } from '../app/navigation';
import { useQuery } from '../app/query';
import { useStatus } from '../app/status';
import { LiveQuestions } from '../questions/LiveQuestions';
import { RunTable } from '../run/RunTable';
import { FirstRun } from '../start/FirstRun';
import { Recorder } from '../tasks/routines/Recorder';
import { Badge } from '../ui/Badge';
import { Button } from '../ui/Button';
import { EmptyState, Screen } from '../ui/Layout';
import { Notice } from '../ui/Notice';
import { ProfileView } from './ProfileView';
import { Thumbnail } from './Thumbnail';

const RECENT_RUNS = 50;

export function LiveScreen(): ReactNode {
  const id = usePlace((place) => (place.screen === 'live' ? place.id : undefined));
  const { data: open, error } = useQuery('live.list', {}, ['live', 'runs']);
  const { data: recording, answered } = useQuery('recording.get', id ? { profile_id: id } : null, [
    'recording',
    'live',
  ]);
  if (!open) return <Notice tone="bad">{error}</Notice>;
  const shown = open.find((one) => one.profile_id === id);
  if (id && recording && answered?.profile_id === id)
    return <Recorder key={id} profileId={id} title={shown?.account_label ?? id} recording={recording} />;
  return id ? <ProfileView key={id} profileId={id} open={shown} /> : <Overview open={open} />;
}

function Overview({ open }: { open: OpenProfile[] }): ReactNode {
  const recent = useQuery('runs.list', { limit: RECENT_RUNS }, ['runs']).data?.rows;
  const queued = useStatus(({ status }) => status?.runs.queued ?? 0);
  if (recent?.length === 0 && open.length === 0) {
    return (
      <Screen title="Live">
        <FirstRun />
      </Screen>
    );
  }
  const runTask = (
    <Button icon={Play} onClick={() => go({ screen: 'tasks' })}>
      Run a task
    </Button>
  );
  return (
    <Screen title="Live" beside={queued > 0 && <Badge>{count(queued)} queued</Badge>} actions={runTask}>
      <LiveQuestions />
      {open.length > 0 ? (
        <div className="scroll thumbnails">
          {open.map((profile) => (
            <Thumbnail key={profile.profile_id} profile={profile} />
          ))}
        </div>
      ) : (
        recent && (
          <EmptyState icon={MonitorPlay} title="No browser is open">
            Run a task, or open a profile from Profiles, and watch it here.
          </EmptyState>
        )
      )}
      {recent && recent.length > 0 && (
        <div className="pane recent">
          <h2 className="caption">Recent runs</h2>
          <RunTable label="Recent runs" rows={recent} />
        </div>
      )}
    </Screen>
  );
}
