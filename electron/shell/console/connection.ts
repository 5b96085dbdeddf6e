import type { BrowserWindow } from 'electron';
import { IPC_CHANNEL } from '#shared/api/bridge';
import { clientEnvironment } from '#shared/environment';
import { serve, type Handlers } from '../../api/dispatcher';

/** Makes each page that the window loads a new client, of whichever workspace `connect` then gives. */
export function serveWindow(
  window: BrowserWindow,
  connect: (closed: AbortSignal) => { handlers: Handlers; practice: boolean },
): void {
  const { webContents } = window;
  let page: { closing: AbortController; receive: (message: unknown) => void } | undefined;

  function open(): NonNullable<typeof page> {
    const closing = new AbortController();
    const closed = closing.signal;
    const { handlers, practice } = connect(closed);
    // A real key or base URL from the environment must not reach the practice workspace.
    const environment = clientEnvironment(practice ? { BELAY_BROWSER: process.env.BELAY_BROWSER } : process.env);
    const receive = serve(handlers, { caller: 'window', attended: true, environment, closed }, (message) => {
      if (!closed.aborted && !webContents.isDestroyed()) webContents.send(IPC_CHANNEL, message);
    });
    return { closing, receive };
  }

  function close(): void {
    page?.closing.abort();
    page = undefined;
  }

  webContents.on('did-navigate', close);
  webContents.on('render-process-gone', close);
  webContents.on('destroyed', close);
  webContents.ipc.on(IPC_CHANNEL, (event, message: unknown) => {
    if (event.senderFrame !== webContents.mainFrame) return;
    page ??= open();
    page.receive(message);
  });
}
