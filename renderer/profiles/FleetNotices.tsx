import { GraduationCap, KeyRound, UserCheck } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { count } from '#shared/count';
import { CommandButton } from '../app/CommandButton';
import { go } from '../app/navigation';
import { useQuery } from '../app/query';
import { TeachDialog } from './teaching/TeachDialog';

/** What stands between the fleet and its next task, each with the way to deal with it. */
export function FleetNotices(): ReactNode {
  const [asking, setAsking] = useState(false);
  const lesson = useQuery('teaching.get', {}, ['teaching']).data;
  const untaught = useQuery('sites.list', {}, ['sites', 'profiles']).data?.find(
    ({ site, accounts }) => !site.account && accounts > 0,
  )?.site;
  const waiting = useQuery('sign_ins.waiting', { limit: 0 }, ['profiles']).data?.total ?? 0;
  const names = useQuery('accounts.identities', {}, ['profiles']).data?.length ?? 0;
  const show = (tab: string) => (): void => go({ screen: 'profiles', tab });
  const said = [
    lesson ? `${lesson.site_id} is being taught.` : untaught && `${untaught.id} has not been taught.`,
    waiting > 0 && `${count(waiting, 'profile')} may need signing in.`,
    names > 0 && `${count(names, 'account')} showed another name.`,
  ].filter(Boolean);
  if (said.length === 0) return null;
  return (
    <div className="toolbar fleet-notices" role="group" aria-label="To do">
      <span className="grow truncate">{said.join(' ')}</span>
      {lesson && <CommandButton title="Go on teaching" icon={GraduationCap} run={show('teach')} />}
      {!lesson && untaught && <CommandButton title="Teach the site" icon={GraduationCap} run={() => setAsking(true)} />}
      {waiting > 0 && <CommandButton title="Sign in next" icon={KeyRound} keys="S" run={show('sign-in')} />}
      {names > 0 && <CommandButton title="Identities" icon={UserCheck} run={show('identities')} />}
      {asking && <TeachDialog site={untaught} onClose={() => setAsking(false)} />}
    </div>
  );
}
