import { Crosshair, GraduationCap, KeyRound, ListChecks, Search } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Box, Point } from '#shared/action';
import type { Lesson } from '#shared/api/teaching';
import { count } from '#shared/count';
import { useAction } from '../../app/action';
import { api } from '../../app/api';
import { CommandButton } from '../../app/CommandButton';
import { go } from '../../app/navigation';
import { useQuery } from '../../app/query';
import { Browser } from '../../live/Browser';
import { LiveQuestions } from '../../questions/LiveQuestions';
import { Button } from '../../ui/Button';
import { Field } from '../../ui/Field';
import { EmptyState, Facts, Screen } from '../../ui/Layout';
import { Notice } from '../../ui/Notice';
import { toast } from '../../ui/Toast';
import { AccountName } from './AccountName';
import { ConfirmDialog } from './ConfirmDialog';
import { RuleText } from '../RuleText';

const SITES = { title: 'Sites', open: () => go({ screen: 'profiles', tab: 'sites' }) };

export function TeachScreen(): ReactNode {
  const { data, error } = useQuery('teaching.get', {}, ['teaching']);
  // Saving ends the lesson before it answers, and its dialog must stay until then.
  const [confirming, setConfirming] = useState<Lesson>();
  if (data === undefined) return <Notice tone="bad">{error}</Notice>;
  return (
    <>
      {data ? (
        <Teach lesson={data} onConfirm={() => setConfirming(data)} />
      ) : (
        <Screen title="Teach a site" parent={SITES}>
          {!confirming && (
            <EmptyState
              icon={GraduationCap}
              title="No site is being taught"
              actions={<Button onClick={SITES.open}>Go to Sites</Button>}
            >
              Its browser has closed. Choose a site to start again.
            </EmptyState>
          )}
        </Screen>
      )}
      {confirming && <ConfirmDialog lesson={data ?? confirming} onClose={() => setConfirming(undefined)} />}
    </>
  );
}

function Teach({ lesson, onConfirm }: { lesson: Lesson; onConfirm: () => void }): ReactNode {
  const { site_id, profile_id, account, pages, requests } = lesson;
  const [pointing, setPointing] = useState(false);
  const [box, setBox] = useState<Box>();
  const [name, setName] = useState(lesson.expected ?? '');
  const reading = useAction();
  const profile = useQuery('profiles.get', { id: profile_id }, ['profiles']).data;
  const stored = profile?.accounts.some((one) => one.site_id === site_id && one.has_password);

  function point(at: Point): void {
    void reading.run(async () => {
      setBox(await api.call('teaching.point', { point: at }));
      setPointing(false);
    });
  }

  async function findIdentity(): Promise<void> {
    setPointing(false);
    setBox(undefined);
    await reading.run((options) => api.call('teaching.find_identity', { name }, options));
  }

  async function signIn(): Promise<void> {
    const { reason, detail } = await api.call('live.sign_in', { profile_id });
    // The name cannot be verified before its source is known.
    if (reason === 'login_prompt') toast(detail, { tone: 'bad' });
  }

  async function discard(): Promise<void> {
    await api.call('live.close', { profile_id });
    SITES.open();
  }

  return (
    <Screen
      title={`Teach ${site_id}`}
      parent={SITES}
      beside={<span className="muted truncate">in {profile_id}</span>}
      actions={
        <>
          <CommandButton title="Discard" variant="ghost" run={discard} />
          <CommandButton
            title="Confirm and save"
            variant={account ? 'primary' : 'secondary'}
            icon={ListChecks}
            run={onConfirm}
          />
        </>
      }
    >
      <LiveQuestions profileId={profile_id} />
      <div className="split">
        <div className="pane" onPointerDown={() => setBox(undefined)} onWheel={() => setBox(undefined)}>
          <Browser
            profileId={profile_id}
            controlled
            autoFocus={false}
            target={{ box }}
            pointing={
              pointing
                ? { label: 'Choose the account name on the page', onPoint: point, onCancel: () => setPointing(false) }
                : undefined
            }
          />
        </div>
        <aside className="side" aria-label="Steps">
          <ol className="scroll teach-steps" tabIndex={0}>
            <Step title="Sign in">
              <p className="muted">Skip this if the page shows the account already.</p>
              {stored && <CommandButton title="Sign in from the vault" icon={KeyRound} keys="S" run={signIn} />}
              {lesson.auth_url && <Facts facts={{ 'Sign-in page': lesson.auth_url }} />}
            </Step>
            <Step title="Find the account name">
              {account ? (
                <AccountName
                  key={JSON.stringify([account.text, account.source.selector, account.pointed])}
                  account={account}
                  expected={lesson.expected}
                />
              ) : (
                <p className="muted">
                  Belay checks it before every step and write. It searches the page, the app’s responses and its tokens.
                </p>
              )}
              <Field
                label="Name on the site"
                hint="A username or e-mail address that no other account has."
                value={name}
                onChange={setName}
              />
              <Notice tone="bad">{reading.error}</Notice>
              <CommandButton
                title={account ? 'Find again' : 'Find the account name'}
                variant={account ? 'secondary' : 'primary'}
                icon={Search}
                keys="F"
                disabled={name.trim() === ''}
                run={findIdentity}
              />
              <CommandButton
                title={account?.pointed ? 'Point again' : 'Point at the account name'}
                icon={Crosshair}
                keys="P"
                aria-pressed={pointing}
                run={() => setPointing(!pointing)}
              />
            </Step>
            <Step title="Visit your tasks’ pages">
              <p className="muted" role="status">
                {count(pages, 'page')} so far, and {count(requests.length, 'request')} to confirm.
              </p>
              <ul className="teach-seen" aria-label="Requests seen">
                {requests.map(({ id, rule }) => (
                  <li key={id}>
                    <RuleText rule={rule} brief />
                  </li>
                ))}
              </ul>
            </Step>
          </ol>
        </aside>
      </div>
    </Screen>
  );
}

function Step({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <li>
      <h2>{title}</h2>
      {children}
    </li>
  );
}
