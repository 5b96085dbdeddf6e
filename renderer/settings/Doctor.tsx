import { Stethoscope } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Diagnosis } from '#shared/api/app';
import { useAction } from '../app/action';
import { api } from '../app/api';
import { Button } from '../ui/Button';
import { sentence } from '../ui/format';
import { Section } from '../ui/Layout';
import { Notice } from '../ui/Notice';
import { Progress } from '../ui/Progress';

export function Doctor(): ReactNode {
  const [findings, setFindings] = useState<Diagnosis[]>([]);
  const action = useAction();
  return (
    <Section
      title="Doctor"
      hint="Checks the browser, the key, the vault, the echo service, the application log and the runtime."
    >
      {findings.map(({ name, ok, detail, log }) => (
        <Notice key={name} tone={log?.recent_error_count ? 'warn' : ok ? 'good' : 'bad'}>
          <strong>{sentence(name)}.</strong> {detail}
          {log && (
            <>
              {' '}
              <Button onClick={() => action.run(() => api.call('shell.reveal', { path: log.path }))}>Show log</Button>
            </>
          )}
        </Notice>
      ))}
      <Notice tone="bad">{action.error}</Notice>
      {action.busy ? (
        <Progress label="Checking" onCancel={action.cancel} />
      ) : (
        <div>
          <Button
            icon={Stethoscope}
            onClick={() => action.run((options) => api.call('app.doctor', {}, options).then(setFindings))}
          >
            Check this machine
          </Button>
        </div>
      )}
    </Section>
  );
}
