import type { SettingsStore } from '#shared/settings';
import type { Services } from '../sessions/operator';

export interface AgentServices extends Services {
  settings: SettingsStore;
  /** The console is open, so a question will be seen whoever started the run. */
  consoleOpen: boolean;
}
