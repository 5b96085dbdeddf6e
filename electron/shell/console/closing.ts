import { dialog, type BrowserWindow } from 'electron';
import { ACTIVE_STATUSES } from '#shared/run';
import type { Owner } from '../../api/owner';

/** Closing the window ends Belay, so it asks first while runs are under way. Runs go on while it asks. */
export function confirmClosing({ store }: Owner, window: BrowserWindow, quit: () => void): void {
  let asking = false;

  async function ask(count: number): Promise<void> {
    asking = true;
    const { response } = await dialog.showMessageBox(window, {
      type: 'warning',
      message: count === 1 ? 'A run is not finished.' : `${count.toLocaleString('en')} runs are not finished.`,
      detail:
        'Quitting interrupts what is running, and you can resume it later. A write that is on its way may need you to check it.',
      buttons: ['Keep Belay open', 'Quit'],
      defaultId: 0,
      cancelId: 0,
    });
    asking = false;
    if (response === 1) quit();
  }

  window.on('close', (event) => {
    const count = store.log.count(...ACTIVE_STATUSES);
    if (count === 0) return;
    event.preventDefault();
    if (!asking) void ask(count);
  });
}
