import type { ReactNode } from 'react';
import { api } from '../app/api';
import { Dialog } from '../ui/Dialog';
import { Field } from '../ui/Field';
import { toast } from '../ui/Toast';
import { useAccountForm } from './AccountDialog';
import { useForm } from '../ui/useForm';
import { useProxyField } from './ProxyField';
import './profiles.css';

/** A profile, its proxy and its first account in one form. */
export function AddProfileDialog({ onClose }: { onClose: () => void }): ReactNode {
  const [{ id, region, tags }, bind] = useForm({ id: '', region: '', tags: '' });
  const proxy = useProxyField('');
  const account = useAccountForm({ brief: true });
  const submit = async (): Promise<void> => {
    const first = await account.finish();
    const saved = await api.call('profiles.save', {
      create: true,
      id,
      region,
      tags: [tags],
      ...proxy.change,
      accounts: first ? [first] : [],
    });
    toast(`Added ${saved.id}. Open it to sign in, then verify it.`);
  };
  return (
    <Dialog title="Add a profile" size="medium" submitLabel="Add profile" onSubmit={submit} onClose={onClose}>
      <div className="columns">
        <Field label="Profile id" required placeholder="shop-us-01" {...bind('id')} />
        <Field label="Region" placeholder="Optional, like US" {...bind('region')} />
        <Field label="Tags" placeholder="Optional" {...bind('tags')} />
      </div>
      {proxy.field}
      <hr className="fleet-rule" />
      {account.fields}
    </Dialog>
  );
}
