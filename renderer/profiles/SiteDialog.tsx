import type { ReactNode } from 'react';
import { hostOf } from '#shared/domains';
import { identitySources, type Site } from '#shared/site';
import { api } from '../app/api';
import { go, usePlace } from '../app/navigation';
import { Dialog } from '../ui/Dialog';
import { Field } from '../ui/Field';
import { useForm, type Bind } from '../ui/useForm';

export interface SiteValues {
  id: string;
  home: string;
  domains: string;
  selector: string;
  /** These three are left as they are when absent. */
  pattern?: string;
  origins?: string;
  signInUrl?: string;
}

export function useSiteForm(site?: Site, named = ''): [SiteValues, Bind<SiteValues>] {
  return useForm({
    id: site?.id ?? (named.includes('.') ? '' : named),
    home: site?.home ?? (named.includes('.') ? named : ''),
    domains: site?.domains.join(', ') ?? '',
    selector: (site && identitySources(site).find((source) => source.selector)?.selector) ?? '',
  });
}

export function homeOf(address: string): string {
  return address.includes('://') ? address.trim() : `https://${address.trim()}`;
}

/** What follows from the home address, for the fields left empty. */
function suggestions(values: SiteValues): Pick<SiteValues, 'id' | 'home' | 'domains'> {
  const home = homeOf(values.home);
  const host = hostOf(home).replace(/^www\./, '');
  return { home, id: host.replace(/[^\w.-]/g, ''), domains: host };
}

/** Keeps all of `old` that the form does not show. */
export async function saveSite(values: SiteValues, old?: Site): Promise<Site> {
  const suggested = suggestions(values);
  const id = values.id.trim() || suggested.id;
  if (!old && (await api.call('sites.list', {})).some(({ site }) => site.id === id))
    throw new Error(`There is already a site "${id}". Use that one, or choose another id.`);
  const sources = old ? identitySources(old) : [];
  const shown = sources.find((source) => source.selector);
  const selector = values.selector.trim();
  const pattern = (values.pattern ?? shown?.pattern) || undefined;
  // The attribute and the rendering were found for the old element.
  const keptKeys = shown?.selector === selector ? shown : { url: shown?.url };
  const edited = selector ? [{ ...keptKeys, selector, pattern }] : [];
  const account = shown ? sources.flatMap((source) => (source === shown ? edited : source)) : [...sources, ...edited];
  const domains = (values.domains.trim() || suggested.domains).split(/[\s,;]+/).filter(Boolean);
  const auth =
    values.origins === undefined
      ? old?.auth
      : {
          ...old?.auth,
          url: (values.signInUrl ?? old?.auth.url)?.trim() || undefined,
          origins: values.origins.split(/[\s,;]+/).filter(Boolean),
        };
  return api.call('sites.save', {
    site: { ...old, auth, id, home: suggested.home, domains, account: account.length > 1 ? account : account[0] },
  });
}

export function SiteFields({
  form: [values, bind],
  existing,
}: {
  form: [SiteValues, Bind<SiteValues>];
  existing?: boolean;
}): ReactNode {
  const suggested = suggestions(values);
  return (
    <>
      <div className="columns">
        <Field label="Home address" required placeholder="https://ads.example.com" {...bind('home')} />
        <Field label="Site id" disabled={existing} placeholder={suggested.id} {...bind('id')} />
      </div>
      <div className="columns">
        <Field
          label="Domains"
          placeholder={suggested.domains}
          hint="Each covers its subdomains."
          {...bind('domains')}
        />
        <Field
          label="Account selector"
          placeholder="#account-name"
          hint="Optional: teaching the site fills it in."
          {...bind('selector')}
        />
      </div>
    </>
  );
}

interface Props {
  site?: Site;
  /** What an imported table calls a site that does not exist yet: an id, a domain or an address. */
  named?: string;
  onClose: () => void;
}

export function SiteDialog({ site, named, onClose }: Props): ReactNode {
  const form = useSiteForm(site, named);
  const [more, bindMore] = useForm({
    pattern: (site && identitySources(site).find((source) => source.selector)?.pattern) ?? '',
    origins: site?.auth.origins.join(', ') ?? '',
    signInUrl: site?.auth.url ?? '',
  });
  const submit = async (): Promise<void> => {
    const { id } = await saveSite({ ...form[0], ...more }, site);
    if (usePlace.getState().tab === 'sites') go({ screen: 'profiles', tab: 'sites', id });
  };
  return (
    <Dialog
      title={site ? `Edit ${site.id}` : 'Add a site'}
      size="medium"
      submitLabel="Save site"
      onSubmit={submit}
      onClose={onClose}
    >
      <SiteFields form={form} existing={Boolean(site)} />
      {site && (
        <div className="columns">
          <Field
            label="Signs in at"
            placeholder="https://sso.example.net"
            hint="Other origins that may get its passwords."
            {...bindMore('origins')}
          />
          <Field
            label="Account pattern"
            placeholder="Optional"
            hint="A regular expression whose first group is the name."
            {...bindMore('pattern')}
          />
        </div>
      )}
      {site && (
        <Field
          label="Sign-in page"
          placeholder="Optional"
          hint="Where signing in starts if the home page is public."
          {...bindMore('signInUrl')}
        />
      )}
    </Dialog>
  );
}
