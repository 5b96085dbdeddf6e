import { useRef, type ReactNode } from 'react';
import type { OpenProfile } from '#shared/api/live';
import { go } from '../app/navigation';
import { Stage, USUAL_VIEWPORT } from '../run/Stage';
import { stepsOf } from '../run/steps';
import { useRun } from '../run/useRun';
import { subjectOf } from '../run/values';
import { HolderBadge } from './HolderBadge';
import { useFrames } from './useFrames';

export function Thumbnail({ profile }: { profile: OpenProfile }): ReactNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  const viewport = useFrames(canvas, profile.profile_id, 'thumbnail');
  const { run, events } = useRun(profile.run_id);
  const caption = profile.holder === 'sign_in_window' ? 'Writes are not recorded' : stepsOf(events).at(-1)?.title;
  return (
    <button type="button" className="card thumbnail" onClick={() => go({ screen: 'live', id: profile.profile_id })}>
      <Stage viewport={viewport ?? USUAL_VIEWPORT}>
        <canvas ref={canvas} />
      </Stage>
      <span className="row">
        <strong className="grow truncate">{subjectOf(profile)}</strong>
        <HolderBadge open={profile} run={run} />
      </span>
      <span className="truncate muted small">{caption ?? profile.profile_id}</span>
    </button>
  );
}
