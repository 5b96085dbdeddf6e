import { app, Notification, type BrowserWindow } from 'electron';
import type { Place } from '#shared/api/shell';
import { STOPS } from '#shared/stops';
import type { Owner } from '../../api/owner';

/** One dead proxy stops many runs, and is one piece of news. */
const QUIET_MILLISECONDS = 60_000;

/** Keeps the badge at the number of runs that need a person, and tells an operator who is looking elsewhere. */
export function watchAttention(
  { store, settings, scheduleNews }: Owner,
  window: BrowserWindow,
  until: AbortSignal,
  open: (place: Place) => void,
): void {
  // Holding a notification also keeps its click handler from being collected.
  const recent = new Map<string, Notification>();

  function notify(subject: string, title: string, body: string, place: Place): void {
    if (window.isDestroyed() || window.isFocused() || recent.has(subject)) return;
    if (!settings.read().notifications || !Notification.isSupported()) return;
    const notification = new Notification({ title, body }).on('click', () => open(place));
    // macOS refuses the notifications of an unsigned app. There, flashing the frame bounces the Dock icon.
    notification.on('failed', () => window.isDestroyed() || window.flashFrame(true));
    recent.set(subject, notification);
    setTimeout(() => recent.delete(subject), QUIET_MILLISECONDS).unref();
    notification.show();
  }

  window.on('focus', () => window.flashFrame(false));

  const showBadge = (): void => void app.setBadgeCount(store.log.count('needs_review', 'awaiting_approval'));
  showBadge();
  store.changes.listen((areas) => areas.includes('runs') && showBadge(), until);

  scheduleNews.on('summary', ({ title, summary, batch_id }) => {
    const place: Place = { screen: 'tasks', ...(batch_id ? { tab: 'batches', id: batch_id } : { tab: 'schedules' }) };
    notify(`summary:${batch_id}`, title, summary, place);
  });

  // Some desktops read markup in a notification's body, so it holds none of a page's words.
  store.log.listen((run, event) => {
    const account = run.account_label ?? run.profile_id;
    if (event.type === 'question_asked' && run.status === 'awaiting_approval') {
      notify(run.batch_id, `${account} is waiting for you`, 'A run needs your answer to go on.', { screen: 'review' });
    } else if (event.type === 'human_review_required') {
      const { title, advice } = STOPS[event.reason];
      notify(event.cause, `${title}: ${account}`, advice, { screen: 'review', id: run.id });
    }
  }, until);
}
