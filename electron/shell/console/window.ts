import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { app, BrowserWindow, nativeTheme, screen, type Rectangle } from 'electron';
import { z } from 'zod';
import { logError } from '../../logging/log';

const SMALLEST = { width: 1024, height: 700 };
const USUAL = { width: 1440, height: 900 };

const Placement = z.object({
  bounds: z.object({ x: z.int(), y: z.int(), width: z.int(), height: z.int() }),
  maximized: z.boolean(),
});

function built(...path: string[]): string {
  return join(import.meta.dirname, '..', ...path);
}

function lastPlacement(file: string): z.infer<typeof Placement> | undefined {
  try {
    return Placement.parse(JSON.parse(readFileSync(file, 'utf8')));
  } catch {
    return undefined;
  }
}

function keepPlacement(file: string, window: BrowserWindow): void {
  const placement = { bounds: window.getNormalBounds(), maximized: window.isMaximized() };
  try {
    writeFileSync(file, JSON.stringify(placement), { mode: 0o600 });
  } catch (error) {
    logError('The window bounds could not be saved.', error);
  }
}

/** A screen that was there last time may have been unplugged since. */
function isOnScreen(bounds: Rectangle): boolean {
  const area = screen.getDisplayMatching(bounds).workArea;
  const middle = bounds.x + bounds.width / 2;
  return middle > area.x && middle < area.x + area.width && bounds.y >= area.y && bounds.y < area.y + area.height;
}

/** The console's page is sandboxed, goes nowhere, opens nothing, is granted nothing and has no network. */
function confine({ webContents }: BrowserWindow): void {
  const { session } = webContents;
  webContents.on('will-frame-navigate', (event) => event.preventDefault());
  webContents.setWindowOpenHandler(() => ({ action: 'deny' }));
  session.setPermissionRequestHandler((_contents, _permission, grant) => grant(false));
  session.setPermissionCheckHandler(() => false);
  session.setSpellCheckerLanguages([]);
  session.webRequest.onBeforeRequest(({ url }, decide) => decide({ cancel: !url.startsWith('file:') }));
}

export function createWindow(folder: string): BrowserWindow {
  const memory = join(folder, 'window.json');
  const last = lastPlacement(memory);
  const window = new BrowserWindow({
    ...(last && isOnScreen(last.bounds) ? last.bounds : USUAL),
    minWidth: SMALLEST.width,
    minHeight: SMALLEST.height,
    title: 'Belay',
    icon: join(app.getAppPath(), 'resources', 'window-icon.png'),
    autoHideMenuBar: true,
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#0d0e11' : '#f4f4f6',
    webPreferences: {
      preload: built('preload', 'preload.cjs'),
      sandbox: true,
      contextIsolation: true,
      spellcheck: false,
    },
  });
  if (last?.maximized) window.maximize();
  confine(window);
  window.on('close', () => keepPlacement(memory, window));
  window.webContents.on('render-process-gone', (_event, { reason, exitCode }) => {
    if (reason !== 'clean-exit') logError('The renderer process ended.', `Reason: ${reason}. Exit code: ${exitCode}.`);
    if (reason === 'crashed' || reason === 'oom') void loadConsole(window);
  });
  // Chromium reports the renderer's uncaught exceptions and unhandled rejections as console errors.
  window.webContents.on('console-message', ({ level, message, sourceId, lineNumber }) => {
    if (level === 'error') logError('The renderer reported an error.', `${message}\n    at ${sourceId}:${lineNumber}`);
  });
  return window;
}

export function loadConsole(window: BrowserWindow): Promise<void> {
  return window.loadFile(built('renderer', 'index.html'));
}
