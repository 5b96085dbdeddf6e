import { useState, type ReactNode } from 'react';
import type { InputOf } from '#shared/api/index';
import { HOST_KINDS, HostKind, USUAL_CAPACITY } from '#shared/hosts';
import { api } from '../app/api';
import { useForm } from '../ui/useForm';
import { Dialog } from '../ui/Dialog';
import { Field, Select, TextArea } from '../ui/Field';

const KINDS = HostKind.options.map((value) => ({ value, label: HOST_KINDS[value] }));
const BLANK = { name: '', capacity: '', endpoints: '', key: '', project: '', username: '', tunnel: '' };

function hostFrom(kind: HostKind, values: typeof BLANK): InputOf<'hosts.save'>['host'] {
  const { key, project, username, tunnel } = values;
  const named = { name: values.name.trim(), capacity: values.capacity ? Number(values.capacity) : undefined };
  if (kind === 'browserbase') return { kind, ...named, key, project: project.trim() || undefined };
  if (kind === 'testmu') return { kind, ...named, key, username, tunnel: tunnel.trim() || false };
  return { kind, ...named, endpoints: values.endpoints.trim().split(/\s+/) };
}

export function HostDialog({ onClose }: { onClose: () => void }): ReactNode {
  const [kind, setKind] = useState<HostKind>('playwright');
  const [values, bind] = useForm(BLANK);
  const ownServers = kind === 'playwright' || kind === 'cdp';
  return (
    <Dialog
      title="Add a host"
      size="medium"
      submitLabel="Save host"
      onSubmit={() => api.call('hosts.save', { host: hostFrom(kind, values) })}
      onClose={onClose}
    >
      <div className="columns">
        <Field label="Name" required hint="A host of the same name is replaced." {...bind('name')} />
        <Select label="Kind" value={kind} onChange={setKind} options={KINDS} />
      </div>
      {kind === 'testmu' && <Field label="Username" required {...bind('username')} />}
      {ownServers ? (
        <TextArea
          label="Addresses"
          required
          rows={3}
          placeholder="ws://10.0.0.5:3000/secret-path"
          hint="One on each line. They go into the vault, and only their names and ports are shown again."
          {...bind('endpoints')}
        />
      ) : (
        <Field label="Key" type="password" required hint="It goes into the vault." {...bind('key')} />
      )}
      {kind === 'browserbase' && <Field label="Project" placeholder="The key’s own" {...bind('project')} />}
      {kind === 'testmu' && <Field label="Tunnel name" placeholder="No tunnel" {...bind('tunnel')} />}
      <Field
        label={ownServers ? 'Browsers at once on each' : 'Browsers at once'}
        type="number"
        min={1}
        placeholder={String(USUAL_CAPACITY[kind])}
        {...bind('capacity')}
      />
    </Dialog>
  );
}
