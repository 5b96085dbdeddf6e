import { CircleDot, Crosshair, Trash2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Point } from '#shared/action';
import type { RecordingState } from '#shared/api/routines';
import { attempt } from '../../app/action';
import { api } from '../../app/api';
import { CommandButton } from '../../app/CommandButton';
import { go } from '../../app/navigation';
import { useQuery } from '../../app/query';
import { Browser } from '../../live/Browser';
import { LiveQuestions } from '../../questions/LiveQuestions';
import { Badge } from '../../ui/Badge';
import { IconButton } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';
import { Field, Select } from '../../ui/Field';
import { Screen } from '../../ui/Layout';
import { Notice } from '../../ui/Notice';
import { toast } from '../../ui/Toast';
import { OutputDialog, type PointedValue } from './OutputDialog';
import { Steps } from './Steps';
import { Trial } from './Trial';

const KINDS = [
  { value: 'number', label: 'A number' },
  { value: 'string', label: 'A text' },
  { value: 'date', label: 'A date' },
  { value: 'boolean', label: 'A tick box' },
  { value: 'table', label: 'A whole table or list' },
] as const;
const GUIDES = {
  routine: 'Do the job once, and point at each value to read. What you send really reaches the site.',
  sign_in: 'Sign in once. Username, password and code are kept as references to each account’s own.',
};

interface Props {
  profileId: string;
  title: string;
  recording: RecordingState;
}

function NameDialog({ profileId, recording, onClose }: Omit<Props, 'title'> & { onClose: () => void }): ReactNode {
  const [name, setName] = useState('');
  const { data: preview } = useQuery('recording.preview', { profile_id: profileId }, []);
  const allowed = recording.permissions.map((permission) => permission.replaceAll('_', ' ')).join(', ');
  async function save(): Promise<void> {
    const { id } = await api.call('recording.save_routine', { profile_id: profileId, name });
    // A run waits for as long as a person has its profile.
    await api.call('live.close', { profile_id: profileId });
    go({ screen: 'tasks', tab: 'routine', id });
  }
  return (
    <Dialog
      title="Save the routine"
      size="medium"
      submitLabel="Save and close the browser"
      submitDisabled={!name.trim()}
      onSubmit={save}
      onClose={onClose}
    >
      <Field
        label="Name"
        hint="With a saved routine’s name, this becomes its next version."
        value={name}
        onChange={setName}
      />
      <Notice tone={allowed ? 'warn' : 'info'}>
        {allowed ? `Beside reading, its contract will allow what you did: ${allowed}.` : 'It will be read-only.'}
      </Notice>
      {preview?.account_label && (
        <Trial contract={preview.contract} accountLabel={preview.account_label} output={preview.output} />
      )}
    </Dialog>
  );
}

/** The live view while an operator demonstrates a routine, or a site's sign-in. */
export function Recorder({ profileId, title, recording }: Props): ReactNode {
  const { purpose, steps, problem } = recording;
  const profile = { profile_id: profileId };
  const [as, setAs] = useState<PointedValue['as']>('number');
  const [doing, setDoing] = useState<'pointing' | 'naming' | PointedValue>();
  const close = (): void => setDoing(undefined);
  const pointAt = (point: Point): void =>
    attempt(api.call('recording.point', { ...profile, point, as }).then((found) => setDoing({ ...found, point, as })));

  async function finish(): Promise<void> {
    if (purpose === 'routine') return setDoing('naming');
    await api.call('recording.save_sign_in', profile);
    toast('The site’s accounts now sign in by these steps.');
  }

  const lines = steps.map(({ text, shown, expects }, index) => ({
    number: index + 1,
    text,
    note: shown ? `Shows now: ${shown}` : expects,
    end: (
      <IconButton
        label={`Remove step ${index + 1}`}
        icon={Trash2}
        onClick={() => attempt(api.call('recording.remove_step', { ...profile, index }))}
      />
    ),
  }));
  return (
    <Screen
      title={title}
      parent={{ title: 'Live', open: () => go({ screen: 'live' }) }}
      beside={
        <Badge tone="bad" icon={CircleDot}>
          {purpose === 'routine' ? 'Recording a routine' : 'Recording the sign-in'}
        </Badge>
      }
      actions={
        <>
          <CommandButton
            title="Discard the recording"
            variant="ghost"
            run={() => api.call('recording.discard', profile)}
          />
          <CommandButton
            title="Finish"
            variant="primary"
            disabled={steps.length === 0 || problem !== null}
            run={finish}
          />
        </>
      }
    >
      <LiveQuestions profileId={profileId} />
      <div className="split">
        <div className="pane">
          <Browser
            profileId={profileId}
            controlled
            autoFocus={doing === undefined}
            target={typeof doing === 'object' ? { box: doing.box } : undefined}
            pointing={
              doing === 'pointing' ? { label: 'Point at the value', onPoint: pointAt, onCancel: close } : undefined
            }
          />
        </div>
        <aside className="side" aria-label="Recorded steps">
          <div className="stack recorder-tools">
            <p className="muted">{GUIDES[purpose]}</p>
            {purpose === 'routine' && (
              <div className="row wrap">
                <Select label="Kind of value" hideLabel options={KINDS} value={as} onChange={setAs} />
                <CommandButton title="Point at a value" icon={Crosshair} run={() => setDoing('pointing')} />
              </div>
            )}
            <Notice tone="warn">{problem}</Notice>
          </div>
          <div className="scroll">
            {steps.length > 0 ? <Steps lines={lines} /> : <p className="padded muted">Your steps will show here.</p>}
          </div>
        </aside>
      </div>
      {typeof doing === 'object' && <OutputDialog profileId={profileId} value={doing} onClose={close} />}
      {doing === 'naming' && <NameDialog profileId={profileId} recording={recording} onClose={close} />}
    </Screen>
  );
}
