import type { Handlers } from '../../api/dispatcher';
import { serveWindow } from './connection';
import type { ConsoleWindow } from './console';
import { desktopHandlers, focusWindow, showLogFile } from './desktop';
import type { ConsoleHost } from './host';
import { setMenu } from './menu';
import { createWindow, loadConsole } from './window';

/** The window for a data directory whose database cannot be opened. It shows the cause and offers a restore. */
export async function openRestoreConsole(
  dataDirectory: string,
  handlers: Handlers,
  host: Pick<ConsoleHost, 'quit' | 'readTaskFile'>,
): Promise<ConsoleWindow> {
  const window = createWindow(dataDirectory);
  const quit = (): void => host.quit();
  window.on('closed', quit);
  const ignore = (): void => {};
  setMenu([], ignore, () => showLogFile(dataDirectory));
  serveWindow(window, () => ({
    practice: false,
    handlers: {
      ...handlers,
      ...desktopHandlers(window, host),
      'shell.set_menu': ignore,
      'shell.commands': ignore,
      'shell.places': ignore,
    },
  }));
  await loadConsole(window);
  return {
    focus: () => focusWindow(window),
    async close() {
      if (!window.isDestroyed()) window.off('closed', quit).destroy();
    },
  };
}
