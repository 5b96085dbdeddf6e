import { useState, type ReactNode } from 'react';
import type { AccountEdit } from '#shared/api/profiles';
import type { Account } from '#shared/profile';
import { api } from '../app/api';
import { useQuery } from '../app/query';
import { Dialog } from '../ui/Dialog';
import { Checkbox, Field, Select, TextArea } from '../ui/Field';
import { useForm } from '../ui/useForm';
import { parseFields } from './fields';
import { saveSite, SiteFields, useSiteForm } from './SiteDialog';

// Neither can be a site's id.
const NEW_SITE = '+';
const NO_ACCOUNT = '-';

interface AccountForm {
  fields: ReactNode;
  /** Saves the site first if it is new. Null when the operator wants no account. */
  finish: () => Promise<AccountEdit | null>;
}

/** `brief` is for a new profile, which may have no account: it leaves out what can be added later. */
export function useAccountForm({ account, brief }: { account?: Account; brief?: boolean }): AccountForm {
  const sites = useQuery('sites.list', {}, ['sites']).data?.map(({ site }) => site.id) ?? [];
  const siteForm = useSiteForm();
  const [chosenSite, setSite] = useState(account?.site_id);
  const [forget, setForget] = useState(false);
  const storedFields = Object.entries(account?.fields ?? {})
    .map(([name, value]) => `${name}: ${value}`)
    .join('\n');
  const [values, bind] = useForm({
    label: account?.label ?? '',
    identity: account?.identity ?? '',
    entry_url: account?.entry_url ?? '',
    username: account?.username ?? '',
    password: '',
    totp: '',
    fields: storedFields,
  });
  const site = chosenSite ?? sites[0] ?? NEW_SITE;

  async function finish(): Promise<AccountEdit | null> {
    if (site === NO_ACCOUNT) return null;
    const fields = values.fields === storedFields ? undefined : parseFields(values.fields);
    const site_id = site === NEW_SITE ? (await saveSite(siteForm[0])).id : site;
    // If the rest is refused, the next try uses the site that now exists.
    setSite(site_id);
    const secret = (typed: string): string | null | undefined => typed || (forget ? null : undefined);
    return {
      ...values,
      id: account?.id,
      site_id,
      fields,
      password: secret(values.password),
      totp: secret(values.totp),
    };
  }

  const kept = (stored?: boolean): string => (stored && !forget ? 'Stored. Type to replace' : 'Optional');
  const options = [
    ...sites,
    { value: NEW_SITE, label: 'A new site…' },
    ...(brief ? [{ value: NO_ACCOUNT, label: 'None: no account yet' }] : []),
  ];
  const fields = (
    <>
      <Select label="Site" disabled={Boolean(account)} value={site} onChange={setSite} options={options} />
      {site === NEW_SITE && <SiteFields form={siteForm} />}
      {site !== NO_ACCOUNT && (
        <>
          <div className="columns">
            <Field
              label="Account label"
              data-autofocus={account && true}
              required
              hint="Your name for it."
              {...bind('label')}
            />
            <Field
              label="Identity"
              placeholder={values.label}
              hint="The name that the site shows when it is signed in."
              {...bind('identity')}
            />
          </div>
          <div className="columns">
            <Field label="Username" placeholder="Optional" {...bind('username')} />
            <Field label="Password" type="password" placeholder={kept(account?.has_password)} {...bind('password')} />
            <Field label="TOTP seed" type="password" placeholder={kept(account?.has_totp)} {...bind('totp')} />
          </div>
        </>
      )}
      {(account?.has_password || account?.has_totp) && (
        <Checkbox label="Forget the stored password and TOTP seed" checked={forget} onChange={setForget} />
      )}
      {!brief && (
        <>
          <Field
            label="Entry URL"
            placeholder="Optional"
            hint="Needed where one sign-in holds several accounts: the address that switches to this one."
            {...bind('entry_url')}
          />
          <TextArea
            label="Fields"
            rows={3}
            placeholder="budget: 120"
            hint="One on each line. A task reads them as {{account.budget}}. They are not secret."
            {...bind('fields')}
          />
        </>
      )}
    </>
  );
  return { fields, finish };
}

interface Props {
  profileId: string;
  account?: Account;
  onClose: () => void;
}

export function AccountDialog({ profileId, account, onClose }: Props): ReactNode {
  const form = useAccountForm({ account });
  const submit = async (): Promise<void> => {
    const change = await form.finish();
    if (change) await api.call('accounts.save', { profile_id: profileId, ...change, create: !account });
  };
  return (
    <Dialog
      title={account ? `Edit ${account.label}` : `Add an account to ${profileId}`}
      size="medium"
      submitLabel="Save account"
      onSubmit={submit}
      onClose={onClose}
    >
      {form.fields}
    </Dialog>
  );
}
