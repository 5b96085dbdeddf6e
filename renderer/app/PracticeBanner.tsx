import { FlaskConical } from 'lucide-react';
import type { ReactNode } from 'react';
import { attempt } from './action';
import { switchWorkspace } from './workspace';

export function PracticeBanner(): ReactNode {
  return (
    <div className="banner" data-tone="info">
      <FlaskConical aria-hidden className="toned" />
      <strong>Practice workspace</strong>
      <span className="grow truncate">The site and accounts are made up, and the model is scripted.</span>
      <button type="button" className="link" onClick={() => attempt(switchWorkspace(false))}>
        Leave practice
      </button>
    </div>
  );
}
