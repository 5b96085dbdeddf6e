import { GraduationCap, Pencil, Trash2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { count } from '#shared/count';
import { formatIdentitySource, identitySources, type Site } from '#shared/site';
import { api } from '../app/api';
import { CommandButton } from '../app/CommandButton';
import { RecordedSignIn } from '../tasks/routines/RecordedSignIn';
import { IconButton } from '../ui/Button';
import { Dialog } from '../ui/Dialog';
import { Facts, Section } from '../ui/Layout';
import { Notice } from '../ui/Notice';
import { SiteDialog } from './SiteDialog';
import { AutomaticRules, SiteRules } from './SiteRules';
import { TeachDialog } from './teaching/TeachDialog';

export function SiteDetail({ site, accounts }: { site: Site; accounts: number }): ReactNode {
  const [dialog, setDialog] = useState<'teach' | 'edit' | 'delete'>();
  const close = (): void => setDialog(undefined);
  const sources = identitySources(site).map(({ url, pattern, ...source }, index) => (
    <div key={index}>
      <code>{formatIdentitySource(source)}</code>
      {pattern && (
        <span className="muted">
          {' '}
          matching <code>{pattern}</code>
        </span>
      )}
      {url && <span className="muted"> at {url}</span>}
    </div>
  ));
  return (
    <div className="pane">
      <div className="toolbar">
        <h2 className="grow truncate">{site.id}</h2>
        <CommandButton
          title={site.account ? 'Teach more' : 'Teach this site'}
          icon={GraduationCap}
          keys="T"
          run={() => setDialog('teach')}
        />
        <CommandButton title="Edit site" icon={Pencil} keys="E" run={() => setDialog('edit')} />
        <IconButton label="Delete site" icon={Trash2} onClick={() => setDialog('delete')} />
      </div>
      <Notice tone="warn">
        {!site.account &&
          'Belay does not know where this site shows who is signed in, so it cannot verify its accounts or run tasks on them.'}
      </Notice>
      <div className="scroll" tabIndex={0} role="group" aria-label={`About ${site.id}`}>
        <div className="fleet-site">
          <Section title="Site">
            <Facts
              facts={{
                Home: site.home,
                Domains: site.domains.join(', '),
                'Account shown in': sources.length > 0 && sources,
                'Signs in at': site.auth.origins.join(', '),
                Accounts: count(accounts),
              }}
            />
          </Section>
          <RecordedSignIn site={site} />
          <Section
            title="Request rules"
            hint="Which requests only read, and which change something. The narrowest match counts."
          >
            <SiteRules site={site} list="requests" />
          </Section>
          <Section
            title="Learned without a question"
            hint="Requests that pages send by themselves, and the first operation that each rule for a whole endpoint met. After an undo, the next run asks."
          >
            <AutomaticRules site={site} />
          </Section>
          <Section title="Page rules" hint="Pages of a kind that Belay cannot tell by itself.">
            <SiteRules site={site} list="pages" />
          </Section>
        </div>
      </div>
      {dialog === 'teach' && <TeachDialog site={site} onClose={close} />}
      {dialog === 'edit' && <SiteDialog site={site} onClose={close} />}
      {dialog === 'delete' && (
        <Dialog
          title={`Delete ${site.id}?`}
          submitLabel="Delete site"
          destructive
          onSubmit={() => api.call('sites.delete', { id: site.id })}
          onClose={close}
        >
          <p>Its {count(site.requests.length + site.pages.length, 'rule')} will be lost. This cannot be undone.</p>
        </Dialog>
      )}
    </div>
  );
}
