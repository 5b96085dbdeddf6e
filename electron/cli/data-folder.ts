import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

export function dataFolder(): string {
  const { BELAY_DATA_DIR, LOCALAPPDATA, XDG_DATA_HOME } = process.env;
  if (BELAY_DATA_DIR) return resolve(BELAY_DATA_DIR);
  if (process.platform === 'darwin') return join(homedir(), 'Library', 'Application Support', 'Belay');
  if (process.platform === 'win32') return join(LOCALAPPDATA || join(homedir(), 'AppData', 'Local'), 'Belay');
  return join(XDG_DATA_HOME || join(homedir(), '.local', 'share'), 'belay');
}
