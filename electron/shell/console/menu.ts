import { Menu, type MenuItemConstructorOptions as Item } from 'electron';
import type { MenuEntry } from '#shared/api/shell';

const MAC = process.platform === 'darwin';
const SEPARATOR: Item = { type: 'separator' };

/** Builds the native menus around the console's own commands. */
export function setMenu(entries: MenuEntry[], run: (id: string) => void, showLog: () => void): void {
  const itemsOf = (menu: MenuEntry['menu']): Item[] =>
    entries
      .filter((entry) => entry.menu === menu)
      .map(({ id, title, keys }) => ({
        label: title,
        accelerator: keys?.replace('Mod', 'CommandOrControl'),
        // The page handles the keys, since it knows when they belong to a dialog or to a site.
        registerAccelerator: false,
        click: () => run(id),
      }));
  const zoom: Item[] = [{ role: 'zoomIn' }, { role: 'zoomOut' }, { role: 'resetZoom' }, { role: 'togglefullscreen' }];
  const template: Item[] = [
    { label: 'File', submenu: [...itemsOf('File'), SEPARATOR, { role: MAC ? 'close' : 'quit' }] },
    { role: 'editMenu' },
    { label: 'View', submenu: [...itemsOf('View'), SEPARATOR, ...zoom] },
    { label: 'Go', submenu: itemsOf('Go') },
  ];
  const help: Item = { role: 'help', submenu: [{ id: 'show-log', label: 'Show Application Log', click: showLog }] };
  Menu.setApplicationMenu(
    Menu.buildFromTemplate(
      MAC ? [{ role: 'appMenu' }, ...template, { role: 'windowMenu' }, help] : [...template, help],
    ),
  );
}
