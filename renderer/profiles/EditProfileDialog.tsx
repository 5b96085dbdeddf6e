import type { ReactNode } from 'react';
import { proxyAddress, type Profile } from '#shared/profile';
import { api } from '../app/api';
import { Dialog } from '../ui/Dialog';
import { Field } from '../ui/Field';
import { useForm } from '../ui/useForm';
import { useProxyField } from './ProxyField';

export function EditProfileDialog({ profile, onClose }: { profile: Profile; onClose: () => void }): ReactNode {
  const proxy = useProxyField(proxyAddress(profile.proxy));
  const [{ tags, width, height, ...place }, bind] = useForm({
    region: profile.region ?? '',
    timezone: profile.timezone,
    locale: profile.locale,
    tags: profile.tags.join(', '),
    width: String(profile.viewport.width),
    height: String(profile.viewport.height),
  });
  const viewport = { width: Number(width), height: Number(height) };
  const submit = (): Promise<unknown> =>
    api.call('profiles.save', { id: profile.id, ...place, ...proxy.change, tags: [tags], viewport });
  return (
    <Dialog title={`Edit ${profile.id}`} size="medium" submitLabel="Save profile" onSubmit={submit} onClose={onClose}>
      {proxy.field}
      <div className="columns">
        <Field label="Region" hint="The proxy must exit here." {...bind('region')} />
        <Field label="Timezone" required {...bind('timezone')} />
        <Field label="Locale" required {...bind('locale')} />
      </div>
      <div className="columns">
        <Field label="Tags" {...bind('tags')} />
        <Field label="Viewport width" type="number" required {...bind('width')} />
        <Field label="Viewport height" type="number" required {...bind('height')} />
      </div>
    </Dialog>
  );
}
