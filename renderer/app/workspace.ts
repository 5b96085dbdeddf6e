import { api } from './api';

export function switchWorkspace(practice: boolean): Promise<void> {
  return api.call('shell.switch_workspace', { practice });
}
