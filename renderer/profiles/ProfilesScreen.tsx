import { FileUp, GraduationCap, Plus } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { attempt } from '../app/action';
import { CommandButton } from '../app/CommandButton';
import { go, usePlace } from '../app/navigation';
import { Screen } from '../ui/Layout';
import { Menu } from '../ui/Menu';
import { Tabs } from '../ui/Tabs';
import { AccountsTab } from './AccountsTab';
import { exportRows } from './actions';
import { AddProfileDialog } from './AddProfileDialog';
import { DeletedDialog } from './DeletedDialog';
import { ImportDialog } from './ImportDialog';
import { ProxiesTab } from './ProxiesTab';
import { AddProxiesDialog } from './ProxyDialogs';
import { SiteDialog } from './SiteDialog';
import { SitesTab } from './SitesTab';
import { FleetNotices } from './FleetNotices';
import { IdentitiesScreen } from './sign-in/IdentitiesScreen';
import { SignInScreen } from './sign-in/SignInScreen';
import { TeachDialog } from './teaching/TeachDialog';
import { TeachScreen } from './teaching/TeachScreen';
import './profiles.css';

const TABS = [
  { id: 'accounts', title: 'Accounts' },
  { id: 'proxies', title: 'Proxies' },
  { id: 'sites', title: 'Sites' },
] as const;

const DIALOGS = {
  add: AddProfileDialog,
  import: ImportDialog,
  deleted: DeletedDialog,
  proxies: AddProxiesDialog,
  site: SiteDialog,
  teach: TeachDialog,
};

export function ProfilesScreen(): ReactNode {
  const tab = usePlace((place) => place.tab);
  if (tab === 'teach') return <TeachScreen />;
  if (tab === 'sign-in') return <SignInScreen />;
  return tab === 'identities' ? <IdentitiesScreen /> : <Fleet />;
}

function Fleet(): ReactNode {
  const tab = usePlace((place) => TABS.find(({ id }) => id === place.tab)?.id ?? 'accounts');
  const [dialog, setDialog] = useState<keyof typeof DIALOGS>();
  const Open = dialog && DIALOGS[dialog];
  const actions = {
    accounts: (
      <>
        <CommandButton title="Import accounts" icon={FileUp} keys="I" run={() => setDialog('import')} />
        <CommandButton title="Add profile" icon={Plus} keys="N" variant="primary" run={() => setDialog('add')} />
        <Menu
          label="More for profiles"
          items={[
            { title: 'Export all', run: () => attempt(exportRows()) },
            { title: 'Recently deleted', run: () => setDialog('deleted') },
          ]}
        />
      </>
    ),
    proxies: (
      <CommandButton title="Add proxies" icon={Plus} keys="N" variant="primary" run={() => setDialog('proxies')} />
    ),
    sites: (
      <>
        <CommandButton title="Add site" icon={Plus} run={() => setDialog('site')} />
        <CommandButton
          title="Teach a site"
          icon={GraduationCap}
          keys="N"
          variant="primary"
          run={() => setDialog('teach')}
        />
      </>
    ),
  };
  return (
    <Screen
      title="Profiles"
      beside={<Tabs label="Profiles" tabs={TABS} value={tab} onChange={(id) => go({ screen: 'profiles', tab: id })} />}
      actions={actions[tab]}
    >
      <FleetNotices />
      {tab === 'accounts' && <AccountsTab onAdd={() => setDialog('add')} onImport={() => setDialog('import')} />}
      {tab === 'proxies' && <ProxiesTab />}
      {tab === 'sites' && <SitesTab />}
      {Open && <Open onClose={() => setDialog(undefined)} />}
    </Screen>
  );
}
