import { History, Inbox, ListChecks, MonitorPlay, Settings, Users, type LucideIcon } from 'lucide-react';
import { lazy, type ComponentType } from 'react';
import type { Screen } from '#shared/api/shell';
import { LiveScreen } from '../live/LiveScreen';

interface ScreenEntry {
  title: string;
  icon: LucideIcon;
  keys: string;
  View: ComponentType;
  load?: () => Promise<unknown>;
}

function screen(title: string, icon: LucideIcon, keys: string, load: () => Promise<ComponentType>): ScreenEntry {
  return { title, icon, keys, load, View: lazy(async () => ({ default: await load() })) };
}

export const SCREENS: Record<Screen, ScreenEntry> = {
  review: screen('Review', Inbox, 'Mod+1', async () => (await import('../review/ReviewScreen')).ReviewScreen),
  // The first screen is not lazy: React would hold it back for 300 ms after showing a fallback.
  live: { title: 'Live', icon: MonitorPlay, keys: 'Mod+2', View: LiveScreen },
  profiles: screen('Profiles', Users, 'Mod+3', async () => (await import('../profiles/ProfilesScreen')).ProfilesScreen),
  tasks: screen('Tasks', ListChecks, 'Mod+4', async () => (await import('../tasks/TasksScreen')).TasksScreen),
  history: screen('History', History, 'Mod+5', async () => (await import('../history/HistoryScreen')).HistoryScreen),
  settings: screen(
    'Settings',
    Settings,
    'Mod+,',
    async () => (await import('../settings/SettingsScreen')).SettingsScreen,
  ),
};

export const SCREEN_IDS = Object.keys(SCREENS) as Screen[];
