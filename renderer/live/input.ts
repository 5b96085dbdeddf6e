import type { LiveInput } from '#shared/live';
import { attempt } from '../app/action';
import { api } from '../app/api';

/** `copy` puts the page's selection on the clipboard, as it is after the input before and ahead of the input after. */
export type SendInput = (input: LiveInput | 'copy') => void;

/** One input that does what the two would do in a row, if there is one. */
function merged(earlier: LiveInput, later: LiveInput): LiveInput | undefined {
  if (earlier.kind === 'wheel' && later.kind === 'wheel')
    return { ...later, dx: earlier.dx + later.dx, dy: earlier.dy + later.dy };
  return earlier.kind === 'mouse' && later.kind === 'mouse' ? later : undefined;
}

/**
 * Keeps input in order. Pointer moves and wheel turns are merged while the page is busy with the one before, so they
 * never queue up. Keys and clicks do not wait for each other's answers.
 */
export function inputSender(profileId: string): SendInput {
  let moving = false;
  let waiting: LiveInput | undefined;
  let copied: Promise<unknown> = Promise.resolve();
  let sent: Promise<unknown> = copied;
  const call = (input: LiveInput): Promise<unknown> =>
    (sent = copied.then(() => api.call('live.input', { profile_id: profileId, input })));

  async function copy(): Promise<void> {
    await Promise.allSettled([copied, sent]);
    const text = await api.call('live.copy', { profile_id: profileId });
    if (text) await api.call('shell.copy', { text });
  }

  function flush(): void {
    if (!waiting) return;
    moving = true;
    // A move that is lost, as when the controls change hands, is not worth a message.
    void call(waiting)
      .catch(() => {})
      .then(() => {
        moving = false;
        flush();
      });
    waiting = undefined;
  }

  return (input) => {
    if (input === 'copy') {
      const copying = copy();
      attempt(copying);
      copied = Promise.allSettled([copying]);
      return;
    }
    if (input.kind !== 'wheel' && !(input.kind === 'mouse' && input.phase === 'move')) {
      flush();
      attempt(call(input));
      return;
    }
    const both = waiting && merged(waiting, input);
    if (!both) flush();
    waiting = both ?? input;
    if (!moving) flush();
  };
}
