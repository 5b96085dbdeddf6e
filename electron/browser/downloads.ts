import { rm } from 'node:fs/promises';
import path from 'node:path';
import type { CDPSession } from 'playwright-core';
import { REMOTE_LIMITS } from '#shared/hosts';
import { type Changes, ignore } from './deadline';
import type { Journal } from './journal';
import type { BrowserHooks } from './profile-browser';

const STALLED_MS = 30_000;

interface Running {
  url: string;
  suggestedName: string;
  limit: number;
  received: number;
  stall: NodeJS.Timeout;
}

/** Saves downloads under names of the browser's making, and cancels those that are unwanted, too large or stalled. */
export class Downloads {
  /** Whether one has begun since the action did. */
  begun = false;
  readonly #running = new Map<string, Running>();

  constructor(
    private readonly session: CDPSession,
    private readonly folder: string | null,
    private readonly hooks: BrowserHooks,
    private readonly journal: Journal,
    private readonly changes: Changes,
  ) {}

  async start(browserContextId: string | undefined): Promise<void> {
    const cancel = (guid: string, why: string): void => {
      this.session.send('Browser.cancelDownload', { guid, browserContextId }).catch(ignore);
      this.journal.notice(`The download of ${this.#running.get(guid)?.suggestedName} ${why}.`);
      this.hooks.downloadFailed?.();
      this.#end(guid);
    };
    const { folder } = this;
    if (folder === null) {
      this.session.on('Browser.downloadWillBegin', ({ suggestedFilename }) => {
        this.begun = true;
        this.journal.notice(`The download of ${suggestedFilename} was cancelled. ${REMOTE_LIMITS.download_file}`);
      });
      await this.session.send('Browser.setDownloadBehavior', {
        behavior: 'deny',
        eventsEnabled: true,
        browserContextId,
      });
      return;
    }
    this.session.on('Browser.downloadWillBegin', ({ guid, url, suggestedFilename: suggestedName }) => {
      this.begun = true;
      const limit = this.hooks.downloadLimit(url, suggestedName);
      const stall = setTimeout(cancel, STALLED_MS, guid, 'stalled and was cancelled');
      this.#running.set(guid, { url, suggestedName, limit: limit ?? 0, received: 0, stall });
      if (limit === null) cancel(guid, 'is not allowed and was cancelled');
    });
    this.session.on('Browser.downloadProgress', ({ guid, state, receivedBytes, totalBytes }) => {
      const file = path.join(folder, guid);
      const download = this.#running.get(guid);
      if (download && Math.max(receivedBytes, totalBytes) > download.limit) {
        cancel(guid, `was cancelled: it is larger than ${download.limit} bytes`);
      }
      if (!download || !this.#running.has(guid)) {
        // A small file can finish before its cancellation arrives.
        if (state === 'completed') rm(file, { force: true }).catch(ignore);
        return;
      }
      if (receivedBytes > download.received) download.stall.refresh();
      download.received = receivedBytes;
      if (state === 'inProgress') return;
      const { url, suggestedName } = download;
      this.journal.notice(`The download of ${suggestedName} ${state === 'completed' ? 'finished' : 'failed'}.`);
      if (state === 'completed') this.hooks.downloaded({ url, suggestedName, path: file });
      else this.hooks.downloadFailed?.();
      this.#end(guid);
    });
    await this.session.send('Browser.setDownloadBehavior', {
      behavior: 'allowAndName',
      downloadPath: folder,
      eventsEnabled: true,
      browserContextId,
    });
  }

  get running(): boolean {
    return this.#running.size > 0;
  }

  stop(): void {
    for (const guid of this.#running.keys()) this.#end(guid);
  }

  #end(guid: string): void {
    clearTimeout(this.#running.get(guid)?.stall);
    this.#running.delete(guid);
    this.changes.announce();
  }
}
