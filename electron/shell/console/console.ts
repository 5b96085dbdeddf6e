import { join } from 'node:path';
import { nativeTheme } from 'electron';
import type { Place } from '#shared/api/shell';
import type { Owner } from '../../api/owner';
import { watchAttention } from './attention';
import { confirmClosing } from './closing';
import { serveWindow } from './connection';
import { desktopHandlers, focusWindow, showLogFile } from './desktop';
import type { ConsoleHost } from './host';
import { setMenu } from './menu';
import { createWindow, loadConsole } from './window';

export interface ConsoleWindow {
  focus(): void;
  /** Closes the window and the practice workspace. The host's own owner stays open. */
  close(): Promise<void>;
}

interface Topic<Value> {
  send: (value: Value) => void;
  listen: (emit: (value: Value) => void, signal: AbortSignal) => void;
}

/** A source of messages to the window, each listener lasting until its signal aborts. */
function topic<Value>(): Topic<Value> {
  const listeners = new Set<(value: Value) => void>();
  return {
    send: (value) => listeners.forEach((emit) => emit(value)),
    listen(emit, signal) {
      listeners.add(emit);
      signal.addEventListener('abort', () => listeners.delete(emit));
    },
  };
}

export async function openConsole(host: ConsoleHost): Promise<ConsoleWindow> {
  const { owner } = host;
  const closing = new AbortController();
  const commands = topic<string>();
  const places = topic<Place>();
  let practice: Owner | undefined;
  let switching: Promise<unknown> = Promise.resolve();

  const followTheme = (source: Owner): void => void (nativeTheme.themeSource = source.settings.read().theme);
  followTheme(owner);
  const window = createWindow(owner.store.folder);
  const focus = (): void => focusWindow(window);
  const showLog = (): void => showLogFile(owner.store.folder);
  window.on('closed', () => closing.signal.aborted || host.quit());
  confirmClosing(owner, window, () => host.quit());
  setMenu([], commands.send, showLog);

  async function enter(wanted: boolean): Promise<void> {
    if (wanted === (practice !== undefined)) return;
    const left = practice;
    practice = wanted ? await host.openOwner(join(owner.store.folder, 'practice'), { practice: true }) : undefined;
    practice?.settings.write({ ...practice.settings.read(), theme: owner.settings.read().theme });
    await loadConsole(window).finally(() => left?.close());
  }

  function switchWorkspace(wanted: boolean): Promise<void> {
    const switched = switching.then(() => enter(wanted));
    switching = switched.catch(() => {});
    return switched;
  }

  serveWindow(window, (closed) => {
    const shown = practice ?? owner;
    followTheme(shown);
    shown.store.changes.listen((areas) => areas.includes('app') && followTheme(shown), closed);
    return {
      practice: shown === practice,
      handlers: {
        ...shown.handlers,
        ...desktopHandlers(window, host),
        'shell.switch_workspace': (input) => switchWorkspace(input.practice),
        'shell.set_menu': ({ entries }) => setMenu(entries, commands.send, showLog),
        'shell.commands': (_, { signal }, emit) => commands.listen(emit, signal),
        'shell.places': (_, { signal }, emit) => places.listen(emit, signal),
      },
    };
  });

  watchAttention(owner, window, closing.signal, (place) => {
    focus();
    if (practice) void switchWorkspace(false);
    else places.send(place);
  });

  await loadConsole(window);
  return {
    focus,
    async close() {
      closing.abort();
      if (!window.isDestroyed()) window.destroy();
      await switching;
      await practice?.close();
    },
  };
}
