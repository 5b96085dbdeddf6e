import { Plus } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { count } from '#shared/count';
import { HOST_KINDS, type HostRow, REMOTE_LIMITS, type ServerCheck } from '#shared/hosts';
import { useAction } from '../app/action';
import { api } from '../app/api';
import { useQuery } from '../app/query';
import { Button } from '../ui/Button';
import { Dialog } from '../ui/Dialog';
import { Facts, Section } from '../ui/Layout';
import { Notice } from '../ui/Notice';
import { HostDialog } from './HostDialog';

function Host({ host }: { host: HostRow }): ReactNode {
  const { name, kind, servers, capacity, in_use } = host;
  const [checks, setChecks] = useState<ServerCheck[]>([]);
  const [removing, setRemoving] = useState(false);
  const action = useAction();
  const check = (): Promise<boolean> =>
    action.run((options) => api.call('hosts.check', { name }, options).then(setChecks));
  return (
    <div className="card stack host" role="group" aria-label={name}>
      <div className="row">
        <div className="host-name">
          <strong>{name}</strong>
          <div className="muted">
            {HOST_KINDS[kind]} · {servers.join(', ')} · {in_use} of {count(capacity * servers.length, 'browser')} in use
          </div>
        </div>
        <Button busy={action.busy} onClick={check}>
          Check
        </Button>
        <Button onClick={() => setRemoving(true)}>Remove</Button>
      </div>
      {checks.map(({ server, ok, detail }, index) => (
        <Notice key={index} tone={ok ? 'good' : 'bad'}>
          <strong>{server}.</strong> {detail}
        </Notice>
      ))}
      <Notice tone="bad">{action.error}</Notice>
      {removing && (
        <Dialog
          title={`Remove ${name}?`}
          submitLabel="Remove host"
          destructive
          onSubmit={() => api.call('hosts.remove', { name })}
          onClose={() => setRemoving(false)}
        >
          <p>Its addresses and keys are deleted. Tasks that name it will not start.</p>
        </Dialog>
      )}
    </div>
  );
}

export function Hosts(): ReactNode {
  const { data: hosts = [] } = useQuery('hosts.list', {}, ['app', 'live']);
  const [adding, setAdding] = useState(false);
  return (
    <Section
      title="Remote browsers"
      hint="A task can run its browser on another machine. That machine sees the pages and the sign-ins of those accounts."
    >
      {hosts.map((host) => (
        <Host key={host.name} host={host} />
      ))}
      {hosts.length > 0 && (
        <Facts
          facts={{
            Network: 'None of their own. This machine sends each request, through the profile’s proxy.',
            Writes: 'Sent at most once. A held one is dropped if the connection fails.',
            'Refused tasks': `Those that download or upload. ${REMOTE_LIMITS.download_file} ${REMOTE_LIMITS.upload_file}`,
          }}
        />
      )}
      <div>
        <Button icon={Plus} onClick={() => setAdding(true)}>
          Add a host
        </Button>
      </div>
      {adding && <HostDialog onClose={() => setAdding(false)} />}
    </Section>
  );
}
