import type { ReactNode } from 'react';
import { describeAction } from '#shared/routine-text';
import type { Site } from '#shared/site';
import { attempt } from '../../app/action';
import { api } from '../../app/api';
import { CommandButton } from '../../app/CommandButton';
import { Section } from '../../ui/Layout';
import { toast } from '../../ui/Toast';
import { Steps } from './Steps';

export function RecordedSignIn({ site }: { site: Site }): ReactNode {
  const { steps, ...auth } = site.auth;
  if (!steps) return null;
  async function forget(): Promise<void> {
    await api.call('sites.save', { site: { ...site, auth } });
    const undo = (): void => attempt(api.call('sites.save', { site }));
    toast('Belay will look for the site’s sign-in form again.', { action: { title: 'Undo', run: undo } });
  }
  return (
    <Section title="Recorded sign-in" hint="Repeated with each account’s own secrets from the vault.">
      <div className="card">
        <Steps lines={steps.map(({ action }, index) => ({ number: index + 1, text: describeAction(action) }))} />
      </div>
      <div className="row">
        <CommandButton title="Forget these steps" run={forget} />
      </div>
    </Section>
  );
}
