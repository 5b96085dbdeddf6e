import { rethrowProgrammingError } from '../logging/programming-error';
import { orElse } from './deadline';
import { CHILD_FRAME_MS } from './frame';
import type { Activity } from './page/activity';
import type { Parts } from './parts';
import type { Settled } from './profile-browser';
import type { Tab } from './tab';

const DOWNLOAD_DUE_MS = 8000;
const CAP_MS = 10_000;
/** A server may take longer over a page or a write than a page may take to stop moving. */
const SERVER_CAP_MS = 30_000;

/** From here on, what the pages start is the action's doing. */
export function beginAction({ tabs, downloads }: Parts, tab: Tab): void {
  downloads.begun = false;
  tabs.beginAction();
  tab.traffic.beginAction();
  tab.dataRequests.recordInput();
  tab.setAgentActing(true);
}

export function endAction(tab: Tab): void {
  tab.setAgentActing(false);
}

/** Waits until one whole frame has passed with nothing under way. Without a hidden tab, it follows the active one. */
export async function settle(parts: Parts, signal: AbortSignal, hidden?: Tab): Promise<Settled> {
  const { tabs, gate, downloads, changes } = parts;
  const current = (): Tab => hidden ?? tabs.active;
  let since = performance.now();
  let looksBusy = false;
  let interruptions = 0;

  const uncounted = (): boolean => !hidden && (gate.heldFor !== null || downloads.running);
  const waitsForServer = (): boolean => current().navigating || (!hidden && (gate.awaitsOutcome || tabs.expectsTab));
  const capped = (): boolean => {
    // A page that keeps the gate busy with quick verdicts must still reach the cap.
    if (!hidden && ((gate.heldFor ?? 0) > 100 || downloads.running)) {
      since = performance.now();
      current().traffic.restartPatience();
    }
    if (uncounted() || waitsForServer()) interruptions++;
    return performance.now() - since > (waitsForServer() ? SERVER_CAP_MS : CAP_MS);
  };
  const over = (): boolean => current().dialog !== null || current().crashed || capped();
  const pending = (): boolean =>
    uncounted() || waitsForServer() || current().attachingFrames || current().traffic.isWaiting(looksBusy);

  for (;;) {
    await changes.until(() => over() || !pending(), signal);
    const tab = current();
    if (over()) return { capped: tab.dialog === null && !tab.crashed };

    const before = tab.traffic.revision + interruptions;
    const activity = await changes.unless(() => over() || current() !== tab, activityOf(tab, signal), signal);
    looksBusy = activity?.looksBusy ?? false;
    const undisturbed = current() === tab && tab.traffic.revision + interruptions === before;
    const downloadDue =
      !hidden && activity?.wantsDownload && !downloads.begun && performance.now() - since < DOWNLOAD_DUE_MS;
    if (activity?.working === false && undisturbed && !downloadDue && !pending()) return { capped: false };
  }
}

async function activityOf(tab: Tab, signal: AbortSignal): Promise<Activity> {
  const idle: Activity = { working: false, looksBusy: false, wantsDownload: false };
  const all = await Promise.all([
    tab
      .read((main) => main.call('nextFrame', tab.traffic.revision === 0), signal)
      .catch((error: unknown) => {
        rethrowProgrammingError(error);
        return { ...idle, working: !signal.aborted };
      }),
    ...tab.childFrames.map((frame) => orElse(frame.call('nextFrame'), CHILD_FRAME_MS, idle)),
  ]);
  const any = (fact: keyof Activity): boolean => all.some((activity) => activity[fact]);
  return { working: any('working'), looksBusy: any('looksBusy'), wantsDownload: any('wantsDownload') };
}
