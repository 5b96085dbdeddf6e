import { writeFile } from 'node:fs/promises';
import { basename } from 'node:path';
import { clipboard, dialog, shell, type BrowserWindow, type FileFilter, type OpenDialogOptions } from 'electron';
import { messageOf } from '#shared/errors';
import type { Handlers } from '../../api/dispatcher';
import { ensureLogFile, getLogFilePath } from '../../logging/log-file';
import type { ConsoleHost } from './host';

const PROPERTIES = {
  file: ['openFile'],
  files: ['openFile', 'multiSelections'],
  folder: ['openDirectory', 'createDirectory'],
} satisfies Record<string, OpenDialogOptions['properties']>;

interface Chooser {
  title: string;
  extensions: string[];
}

function filtersOf(extensions: string[]): FileFilter[] {
  if (extensions.length === 0) return [];
  return [
    { name: extensions.join(', ').toUpperCase(), extensions },
    { name: 'All files', extensions: ['*'] },
  ];
}

export function showLogFile(dataDirectory: string): void {
  const filePath = getLogFilePath(dataDirectory);
  try {
    ensureLogFile(filePath);
    shell.showItemInFolder(filePath);
  } catch (error) {
    dialog.showErrorBox('The application log cannot be opened', messageOf(error));
  }
}

export function focusWindow(window: BrowserWindow): void {
  if (window.isDestroyed()) return;
  if (window.isMinimized()) window.restore();
  window.show();
  window.focus();
}

/** File dialogs, the clipboard and the file manager. */
export function desktopHandlers(window: BrowserWindow, host: Pick<ConsoleHost, 'readTaskFile'>): Handlers {
  async function choosePaths({ title, extensions }: Chooser, kind: keyof typeof PROPERTIES): Promise<string[]> {
    const options = { title, filters: filtersOf(extensions), properties: PROPERTIES[kind] };
    return (await dialog.showOpenDialog(window, options)).filePaths;
  }

  async function chooseSavePath({ title, extensions, name }: Chooser & { name: string }): Promise<string | null> {
    const options = { title, filters: filtersOf(extensions), defaultPath: basename(name) };
    const { canceled, filePath } = await dialog.showSaveDialog(window, options);
    return canceled ? null : filePath;
  }

  return {
    'shell.choose_paths': (chooser) => choosePaths(chooser, chooser.kind),
    'shell.choose_save_path': chooseSavePath,
    'shell.open_task_file': async () => {
      const [path] = await choosePaths({ title: 'Import a task file', extensions: ['json'] }, 'file');
      return path ? host.readTaskFile(path) : null;
    },
    'shell.save_file': async (file) => {
      const path = await chooseSavePath(file);
      if (path) await writeFile(path, file.data, { mode: 0o600 });
      return path;
    },
    'shell.reveal': ({ path }) => shell.showItemInFolder(path),
    'shell.copy': ({ text }) => clipboard.writeText(text),
  };
}
