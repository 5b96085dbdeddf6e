import { useState, type ReactNode } from 'react';
import type { CallOptions } from '#shared/api/client';
import { covers, hostOf } from '#shared/domains';
import type { Site } from '#shared/site';
import { api } from '../../app/api';
import { go } from '../../app/navigation';
import { useQuery } from '../../app/query';
import { Dialog } from '../../ui/Dialog';
import { Field, Select } from '../../ui/Field';
import { idOfKey, keyOfRow, proxyName } from '../rows';
import { homeOf, saveSite } from '../SiteDialog';

const TEMPORARY = 'temporary';
const CHOICES_SHOWN = 200;

/** Without `site`, it asks for an address, which may be a new site's. */
export function TeachDialog({ site, onClose }: { site?: Site; onClose: () => void }): ReactNode {
  const [address, setAddress] = useState('');
  const [chosen, setChosen] = useState<string>();
  const listed = useQuery('sites.list', {}, ['sites']).data;
  const found = listed?.find((one) =>
    site ? one.site.id === site.id : covers(one.site.domains, hostOf(homeOf(address))),
  );
  const own = found && found.accounts > 0 ? found.site.id : undefined;
  const { data, answered } = useQuery('accounts.list', { site_id: own, limit: CHOICES_SHOWN }, ['profiles']);
  const rows = answered?.site_id === own ? data?.rows : undefined;
  const options = [
    ...(rows ?? []).map((row) => ({
      value: keyOfRow(row),
      label: own
        ? `${row.account?.label} in ${row.profile.id}`
        : `A temporary profile, with the proxy of ${row.profile.id} (${proxyName(row.profile.proxy)})`,
    })),
    { value: TEMPORARY, label: 'A temporary profile, without a proxy' },
  ];
  const browser = (options.find(({ value }) => value === chosen) ?? options[0])?.value ?? TEMPORARY;

  async function start(call: CallOptions): Promise<void> {
    const { id } = found?.site ?? (await saveSite({ home: address, id: '', domains: '', selector: '' }));
    const { profile_id, account_id } = idOfKey(browser);
    const where = browser === TEMPORARY ? {} : { profile_id, account_id: (own && account_id) || undefined };
    await api.call('teaching.start', { site_id: id, ...where }, call);
    go({ screen: 'profiles', tab: 'teach' });
  }

  return (
    <Dialog
      title={site ? `Teach ${site.id}` : 'Teach a site'}
      size="medium"
      submitLabel="Open the site"
      submitDisabled={!listed || !rows}
      onSubmit={start}
      onClose={onClose}
    >
      <p>
        Browse the site once, and Belay finds where it names the account. What Belay learns serves every account on the
        site.
      </p>
      {!site && <Field label="Address" required placeholder="ads.example.com" value={address} onChange={setAddress} />}
      <Select
        label="Browse as"
        hint={
          browser === TEMPORARY
            ? 'The site sees this machine’s own address. The profile is deleted afterwards.'
            : own
              ? 'What you do there is really done, and is recorded as yours.'
              : 'The profile is deleted afterwards.'
        }
        options={options}
        value={browser}
        onChange={setChosen}
      />
    </Dialog>
  );
}
