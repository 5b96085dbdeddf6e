import { EventEmitter } from 'node:events';
import { dialog } from 'electron';
import { expect, test, vi } from 'vitest';
import { confirmClosing } from '../../electron/shell/console/closing';

vi.mock('electron', () => ({ dialog: { showMessageBox: vi.fn() } }));

test.each([
  { runs: 0, choice: null, held: false, quits: 0 },
  { runs: 2, choice: 'Keep Belay open', held: true, quits: 0 },
  { runs: 2, choice: 'Quit', held: true, quits: 1 },
])('closing the window with $runs unfinished runs, answered $choice', async ({ runs, choice, held, quits }) => {
  const [window, quit, preventDefault] = [new EventEmitter(), vi.fn(), vi.fn()];
  dialog.showMessageBox = async (_, { buttons }) => ({ response: buttons.indexOf(choice) });
  confirmClosing({ store: { log: { count: () => runs } } }, window, quit);
  window.emit('close', { preventDefault });
  await new Promise(setImmediate);
  expect([preventDefault.mock.calls.length > 0, quit.mock.calls.length]).toEqual([held, quits]);
});
