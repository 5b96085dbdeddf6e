import { MonitorPlay, ShieldCheck, X } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import type { FleetRowId } from '#shared/api/profiles';
import { proxyAddress, type Account, type Profile } from '#shared/profile';
import { attempt } from '../app/action';
import { api } from '../app/api';
import { CommandButton } from '../app/CommandButton';
import { useCommands } from '../app/commands';
import { go } from '../app/navigation';
import { useQuery } from '../app/query';
import { Button, IconButton } from '../ui/Button';
import { CheckList } from '../ui/CheckList';
import { Dialog } from '../ui/Dialog';
import { Facts } from '../ui/Layout';
import { Menu } from '../ui/Menu';
import { AccountDialog } from './AccountDialog';
import { AccountLedger } from './AccountLedger';
import { open } from './actions';
import { CookiesDialog } from './CookiesDialog';
import { DeleteProfilesDialog } from './DeletedDialog';
import { EditProfileDialog } from './EditProfileDialog';
import { SwitcherDialog } from './SwitcherDialog';

interface Props {
  row: FleetRowId;
  /** While rows are selected, the shortcuts are theirs. */
  bulk: boolean;
  onVerify: () => void;
  onClose: () => void;
}

type DialogName = 'profile' | 'account' | 'new account' | 'cookies' | 'switcher' | 'delete' | 'delete account';

export function ProfileDetail({ row, bulk, onVerify, onClose }: Props): ReactNode {
  const { data: profile, error } = useQuery('profiles.get', { id: row.profile_id }, ['profiles']);
  const [dialog, setDialog] = useState<DialogName>();
  const account = profile?.accounts.find(({ id }) => id === row.account_id);
  const gone = Boolean(error ?? (profile && row.account_id && !account));
  useEffect(() => {
    if (gone) onClose();
  }, [gone, onClose]);
  useCommands([
    {
      id: 'edit-row',
      title: account ? 'Edit account' : 'Edit profile',
      keys: 'E',
      run: () => setDialog(account ? 'account' : 'profile'),
    },
    { id: 'close-row', title: 'Close details', keys: 'Escape', run: onClose },
  ]);
  if (!profile) return <div className="side" />;

  const close = (): void => setDialog(undefined);
  const seen = account?.checks.account?.state === 'mismatch' && account.checks.account.observed;
  return (
    <aside className="side" aria-label="Details">
      <div className="toolbar">
        <h2 className="grow truncate">{account?.label ?? profile.id}</h2>
        <IconButton label="Close details" icon={X} onClick={onClose} />
      </div>
      <div className="row fleet-detail-actions">
        <CommandButton title="Open" icon={MonitorPlay} keys="O" run={() => attempt(open(row, false))} />
        <CommandButton title="Verify" icon={ShieldCheck} keys={bulk ? undefined : 'V'} run={onVerify} />
        <Menu
          label="More for this profile"
          items={[
            { title: 'Open in a real window', run: () => attempt(open(row, true)) },
            { title: 'Import cookies', run: () => setDialog('cookies') },
            { title: 'Add an account', run: () => setDialog('new account') },
            account && { title: 'Set up an account switcher', run: () => setDialog('switcher') },
            account && { title: 'Delete account', run: () => setDialog('delete account') },
            { title: 'Delete profile', run: () => setDialog('delete') },
          ]}
        />
      </div>
      <div className="scroll" tabIndex={0} role="group" aria-label="Checks and settings">
        <CheckList checks={{ ...profile.checks, ...account?.checks }} />
        {seen && (
          <div className="fleet-part">
            <Button onClick={() => go({ screen: 'profiles', tab: 'identities', id: account.id })}>
              Compare the names
            </Button>
          </div>
        )}
        <Part title="Account" action={account ? 'Edit' : 'Add'} onAction={() => setDialog('account')}>
          {account ? (
            <Facts facts={accountFacts(account)} />
          ) : (
            <p className="muted">Add one so that tasks can run here.</p>
          )}
        </Part>
        <Part title="Profile" action="Edit" onAction={() => setDialog('profile')}>
          <Facts facts={profileFacts(profile)} />
        </Part>
        <Part title="Ledger">
          <AccountLedger row={row} />
        </Part>
      </div>
      {dialog === 'profile' && <EditProfileDialog profile={profile} onClose={close} />}
      {dialog === 'account' && <AccountDialog profileId={profile.id} account={account} onClose={close} />}
      {dialog === 'new account' && <AccountDialog profileId={profile.id} onClose={close} />}
      {dialog === 'cookies' && <CookiesDialog profileId={profile.id} onClose={close} />}
      {dialog === 'delete' && <DeleteProfilesDialog ids={[profile.id]} onDeleted={onClose} onClose={close} />}
      {dialog === 'switcher' && account && <SwitcherDialog profile={profile} account={account} onClose={close} />}
      {dialog === 'delete account' && account && (
        <Dialog
          title={`Delete ${account.label}?`}
          submitLabel="Delete account"
          destructive
          onClose={close}
          onSubmit={() => api.call('accounts.delete', { id: account.id })}
        >
          <p>Its password and TOTP seed are removed for good. The profile stays signed in, and the ledger stays.</p>
        </Dialog>
      )}
    </aside>
  );
}

interface PartProps {
  title: string;
  action?: string;
  onAction?: () => void;
  children: ReactNode;
}

function Part({ title, action, onAction, children }: PartProps): ReactNode {
  return (
    <div className="fleet-part">
      <div className="row">
        <h3 className="grow">{title}</h3>
        {action && (
          <button type="button" className="link" aria-label={`${action} ${title.toLowerCase()}`} onClick={onAction}>
            {action}
          </button>
        )}
      </div>
      {children}
    </div>
  );
}

function accountFacts(account: Account): Record<string, ReactNode> {
  return {
    Site: account.site_id,
    Identity: account.identity,
    'Entry URL': account.entry_url,
    Username: account.username,
    'In the vault': [account.has_password && 'Password', account.has_totp && 'TOTP seed'].filter(Boolean).join(', '),
    ...account.fields,
  };
}

function profileFacts(profile: Profile): Record<string, ReactNode> {
  return {
    Id: profile.id,
    Proxy: proxyAddress(profile.proxy),
    Region: profile.region,
    Timezone: profile.timezone,
    Locale: profile.locale,
    Viewport: `${profile.viewport.width} × ${profile.viewport.height}`,
    Tags: profile.tags.join(', '),
    Accounts: profile.accounts.length > 1 && profile.accounts.length,
  };
}
