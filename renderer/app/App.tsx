import './app.css';
import { Suspense, useDeferredValue, useEffect, useState, type ReactNode } from 'react';
import type { Status } from '#shared/api/app';
import { Welcome } from '../start/Welcome';
import { Toasts } from '../ui/Toast';
import { RecoveryKeyBanner } from '../vault/RecoveryKey';
import { attempt } from './action';
import { api } from './api';
import { runCommand, runShortcut, useCommands, useRegistry } from './commands';
import { ErrorBoundary } from './ErrorBoundary';
import { go, usePlace } from './navigation';
import { Palette } from './Palette';
import { PracticeBanner } from './PracticeBanner';
import { SCREEN_IDS, SCREENS } from './screens';
import { Sidebar } from './Sidebar';
import { useStatus } from './status';
import { useWarmUp } from './warm-up';
import { switchWorkspace } from './workspace';

export function App(): ReactNode {
  const { status, error } = useStatus();
  const [hasShownSetup, setHasShownSetup] = useState(false);
  if (status?.vault === 'new' && !hasShownSetup) setHasShownSetup(true);
  useNativeShell();
  return (
    <>
      {status?.vault === 'open' ? (
        <Console status={status} isNewVault={hasShownSetup || status.vault_key === 'keychain'} />
      ) : (
        (status || error) && <Welcome status={status} error={error} />
      )}
      <Toasts />
    </>
  );
}

/** Connects the command registry to the keyboard and the native menus. */
function useNativeShell(): void {
  const menu = useRegistry(({ commands }) => JSON.stringify(commands.filter((command) => command.menu)));
  useEffect(() => attempt(api.call('shell.set_menu', { entries: JSON.parse(menu) })), [menu]);
  useEffect(() => api.subscribe('shell.commands', {}, runCommand), []);
  useEffect(() => api.subscribe('shell.places', {}, go), []);
  useEffect(() => {
    window.addEventListener('keydown', runShortcut);
    return () => window.removeEventListener('keydown', runShortcut);
  }, []);
}

/** `isNewVault` is true if the window or the keychain, and not a command, may have created the vault. */
function Console({ status, isNewVault }: { status: Status; isNewVault: boolean }): ReactNode {
  // The old screen stays while the next one's code loads.
  const screen = useDeferredValue(usePlace((place) => place.screen));
  const [palette, setPalette] = useState(false);
  const { View } = SCREENS[screen];
  useWarmUp();
  useCommands([
    ...SCREEN_IDS.map((id) => ({
      id,
      title: `Go to ${SCREENS[id].title}`,
      keys: SCREENS[id].keys,
      menu: 'Go' as const,
      run: () => go({ screen: id }),
    })),
    { id: 'new-task', title: 'New task', keys: 'Mod+N', menu: 'File', run: () => go({ screen: 'tasks', tab: 'edit' }) },
    {
      id: 'workspace',
      title: status.practice ? 'Leave the practice workspace' : 'Open the practice workspace',
      menu: 'File',
      run: () => attempt(switchWorkspace(!status.practice)),
    },
    { id: 'palette', title: 'Commands', keys: 'Mod+K', menu: 'View', run: () => setPalette(true) },
    {
      id: 'search',
      title: 'Search this screen',
      keys: '/',
      run: () => document.querySelector<HTMLElement>('input[type=search]')?.focus(),
    },
    ...(['light', 'dark', 'system'] as const).map((value) => ({
      id: `theme-${value}`,
      title: `Use the ${value} theme`,
      menu: 'View' as const,
      run: () => attempt(api.call('settings.set', { key: 'theme', value })),
    })),
  ]);
  return (
    <div className="console">
      <Sidebar status={status} />
      <main>
        {status.practice && <PracticeBanner />}
        <RecoveryKeyBanner status={status} isNewVault={isNewVault} />
        <Notices notices={status.notices} />
        <Suspense>
          <ErrorBoundary key={screen}>
            <View />
          </ErrorBoundary>
        </Suspense>
      </main>
      {palette && <Palette onClose={() => setPalette(false)} />}
    </div>
  );
}

function Notices({ notices }: { notices: string[] }): ReactNode {
  const [read, setRead] = useState<string[]>([]);
  return notices
    .filter((notice) => !read.includes(notice))
    .map((notice) => (
      <div key={notice} className="banner" data-tone="warn">
        <span className="grow">{notice}</span>
        <button type="button" className="link" onClick={() => setRead([...read, notice])}>
          Dismiss
        </button>
      </div>
    ));
}
