import { Command } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Status } from '#shared/api/app';
import type { Screen } from '#shared/api/shell';
import { count } from '#shared/count';
import icon from '../../resources/icon.svg';
import { Kbd } from '../ui/Kbd';
import { runCommand } from './commands';
import { go, usePlace } from './navigation';
import { useQuery } from './query';
import { SCREEN_IDS, SCREENS } from './screens';

export function Sidebar({ status }: { status: Status }): ReactNode {
  const current = usePlace((place) => place.screen);
  // The question of a stopped run is counted with its run.
  const waiting = useQuery('questions.list', { only_live: true }, ['questions']).data ?? [];
  const counts: Partial<Record<Screen, number>> = {
    review: status.runs.needs_review + waiting.length,
    live: status.runs.active,
  };
  return (
    <nav className="sidebar" aria-label="Screens">
      <div className="brand">
        <img src={icon} alt="" />
        <span>Belay</span>
      </div>
      {SCREEN_IDS.map((id) => {
        const { title, icon: Icon, keys } = SCREENS[id];
        const amount = counts[id];
        return (
          <button
            key={id}
            type="button"
            title={title}
            data-screen={id}
            aria-current={id === current ? 'page' : undefined}
            onClick={() => go({ screen: id })}
          >
            <Icon aria-hidden />
            <span className="grow">{title}</span>
            {amount ? <b data-tone={id === 'review' ? 'warn' : 'info'}>{count(amount)}</b> : <Kbd keys={keys} />}
          </button>
        );
      })}
      <button type="button" title="Commands" onClick={() => runCommand('palette')}>
        <Command aria-hidden />
        <span className="grow">Commands</span>
        <Kbd keys="Mod+K" />
      </button>
    </nav>
  );
}
