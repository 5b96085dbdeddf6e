import { messageOf } from '#shared/errors';
import type { LiveFrame } from '#shared/live';
import { ignore } from './deadline';
import type { Parts } from './parts';
import type { Tab } from './tab';

const THUMBNAIL_WIDTH = 480;
/** Chromium sends no more frames until those in flight are acknowledged, so a late answer slows it down. */
const THUMBNAIL_PAUSE_MS = 700;
const RETRY_MS = 50;

type FrameSize = 'full' | 'thumbnail';

interface Watcher {
  size: FrameSize;
  listener(frame: LiveFrame): void;
}

/** Streams the active tab, at the largest size that anybody is watching, and not at all when nobody is. */
export class Screencast {
  readonly #watchers = new Set<Watcher>();
  #stream: { tab: Tab; size: FrameSize; last?: LiveFrame; stop(): void } | undefined;

  constructor(private readonly parts: Parts) {
    parts.changes.listen(() => this.#update());
  }

  watch(size: FrameSize, listener: (frame: LiveFrame) => void): Disposable {
    const watcher = { size, listener };
    this.#watchers.add(watcher);
    this.#update();
    if (this.#stream?.last) listener(this.#stream.last);
    return {
      [Symbol.dispose]: () => {
        this.#watchers.delete(watcher);
        this.#update();
      },
    };
  }

  stop(): void {
    this.#watchers.clear();
    this.#update();
  }

  #update(): void {
    if (this.#watchers.size === 0 && !this.#stream) return;
    const tab = this.parts.tabs.active;
    const size = this.#watchers.values().some((watcher) => watcher.size === 'full') ? 'full' : 'thumbnail';
    if (this.#watchers.size > 0 && this.#stream?.tab === tab && this.#stream.size === size) return;
    this.#stream?.stop();
    this.#stream = undefined;
    if (this.#watchers.size > 0) this.#start(tab, size);
  }

  #start(tab: Tab, size: FrameSize): void {
    const { session, viewport } = tab;
    const full = size === 'full';
    let restarting = false;
    let unanswered = 0;
    let skipped = false;
    let maskRevision = tab.maskRevision;
    const begin = (): void => {
      const maxWidth = full ? Math.round(viewport.width * this.parts.scale) : THUMBNAIL_WIDTH;
      session
        .send('Page.startScreencast', { format: 'jpeg', quality: full ? 75 : 50, maxWidth })
        .catch((error: unknown) => {
          // Chromium refuses while the tab is between two documents.
          if (!messageOf(error).includes('Not attached to an active page')) return;
          setTimeout(() => this.#stream === stream && begin(), RETRY_MS).unref();
        });
    };
    /** A frame from before the masks is dropped, and starting again brings a new one even from a still page. */
    const maskAndRestart = async (): Promise<void> => {
      restarting = true;
      try {
        await session.send('Page.stopScreencast');
        await tab.prepareCapture();
        maskRevision = tab.maskRevision;
        await tab.frames.get(tab.id)?.call('nextFrame');
      } finally {
        restarting = false;
        if (this.#stream === stream) begin();
      }
    };
    const onFrame = ({ data, sessionId }: { data: string; sessionId: number }): void => {
      const acknowledge = (): void => {
        session.send('Page.screencastFrameAck', { sessionId }).catch(ignore);
        if (--unanswered > 0 || !skipped || restarting || this.#stream !== stream) return;
        // The frame that shows how the page came to rest may be among those that Chromium skipped.
        skipped = false;
        maskAndRestart().catch(ignore);
      };
      if (++unanswered > 1) skipped = true;
      if (full) acknowledge();
      else setTimeout(acknowledge, THUMBNAIL_PAUSE_MS).unref();
      if (restarting) return;
      if (!tab.masked || maskRevision !== tab.maskRevision) return void maskAndRestart().catch(ignore);
      stream.last = { image: data, viewport };
      for (const watcher of this.#watchers) watcher.listener(stream.last);
    };
    const stream = {
      tab,
      size,
      last: undefined as LiveFrame | undefined,
      stop(): void {
        session.off('Page.screencastFrame', onFrame);
        session.send('Page.stopScreencast').catch(ignore);
      },
    };
    this.#stream = stream;
    session.on('Page.screencastFrame', onFrame);
    begin();
  }
}
