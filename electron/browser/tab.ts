import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { CDPSession, Dialog, Page, Frame as PlaywrightFrame } from 'playwright-core';
import type { Size } from '#shared/action';
import type { DocumentTokens, RecordedRequest } from '#shared/identity';
import type { PageFacts } from '#shared/page';
import { DataRequestLog } from './cdp/data-request-log';
import { type Changes, ignore, orElse } from './deadline';
import { Devices } from './devices';
import { CHILD_FRAME_MS, Frame, isDocumentGone } from './frame';
// oxlint-disable-next-line import/default -- the build gives this module its default export
import pageScript from './page/entry?page-script';
import { BrowserError } from './profile-browser';
import { ResponseLog } from './response-log';
import { Traffic } from './traffic';

const WORLD = 'belay';
const NAVIGATION_START_MS = 300;
/** In bytes. The buffers hold a response only until `ResponseLog` has read it. */
const NETWORK_BUFFER_SIZES = { maxTotalBufferSize: 2 ** 22, maxResourceBufferSize: 2 ** 19, maxPostDataSize: 4096 };

export interface TabSetting {
  changes: Changes;
  scale: number;
  headed: boolean;
  secrets(): readonly string[];
  promptChanged(): void;
  cookieSet(): void;
  /** `frameId` is the root frame of the target of `session`. */
  sessionAttached(tab: Tab, target: { session: CDPSession; frameId: string }): Promise<void>;
  windowOpening(features: string[]): void;
  requestCompleted(tabId: string, request: RecordedRequest): void;
}

/** One page with its frames, through debugging sessions of Belay's own. */
export class Tab {
  readonly traffic: Traffic;
  readonly responses: ResponseLog;
  readonly dataRequests: DataRequestLog;
  readonly devices: Devices;
  /** The current document of each frame, by frame id. The main frame's id is the tab's. */
  readonly frames = new Map<string, Frame>();
  readonly parents = new Map<string, string>();
  opener: Tab | undefined;
  dialog: Dialog | null = null;
  fileChooser: { session: CDPSession; backendNodeId: number; multiple: boolean } | null = null;
  status: number | null = null;
  loadError: string | null = null;
  loading = false;
  /** Rises when a document learns of secrets: a picture drawn before then may show them. */
  maskRevision = 0;
  /** The tokens of each document when the last action began. A document cannot be read while its form is held. */
  documentTokens: Promise<DocumentTokens | null>[] = [];
  /** What stands in for the page while it cannot answer. */
  last: { facts?: PageFacts; texts?: Record<string, string | null>; screenshot?: string } = {};
  readonly #remoteFrames = new Map<PlaywrightFrame, CDPSession>();
  readonly #masked = new WeakMap<Frame, string>();
  readonly #crash = new AbortController();
  #navigationDue = 0;
  #attaching = 0;

  constructor(
    readonly id: string,
    readonly page: Page,
    readonly session: CDPSession,
    readonly viewport: Size,
    private readonly setting: TabSetting,
  ) {
    setMaxListeners(0, this.#crash.signal);
    this.traffic = new Traffic(setting.changes);
    this.dataRequests = new DataRequestLog(id, {
      isReadingBody: async (frameId, url) =>
        (await this.frames
          .get(frameId ?? '')
          ?.call('isReadingBody', url)
          .catch(ignore)) ?? false,
      wasSentByTimer: async (frameId, { method, url, body }) =>
        (await this.frames
          .get(frameId ?? '')
          ?.call('wasSentByTimer', JSON.stringify([`${method} ${url}`, body ?? '']))
          .catch(ignore)) ?? false,
    });
    this.responses = new ResponseLog(id, session, (request, requestId) => {
      if (request.json !== null) this.dataRequests.recordJson(requestId, request.json);
      setting.requestCompleted(id, request);
    });
    this.devices = new Devices(session);
  }

  async start(): Promise<void> {
    this.#followMainFrame();
    this.page.on('crash', () => {
      this.#crash.abort(new BrowserError('tab_crashed', 'The tab crashed.'));
      this.setting.changes.announce();
    });
    this.page.on('framenavigated', (frame) => void this.#attachFrame(frame));
    for (const frame of this.page.frames()) void this.#attachFrame(frame);
    const { width, height } = this.viewport;
    await Promise.all([
      this.session.send('Emulation.setDeviceMetricsOverride', {
        width,
        height,
        screenWidth: width,
        screenHeight: height,
        deviceScaleFactor: this.setting.scale,
        mobile: false,
      }),
      this.#instrument(this.session),
    ]);
  }

  /** From when the page asks for a new document until that arrives or fails. Calls into the page hang meanwhile. */
  get navigating(): boolean {
    return performance.now() < this.#navigationDue || this.traffic.isLoadingDocument(this.id);
  }

  get crashed(): boolean {
    return this.#crash.signal.aborted;
  }

  /** In a window, a person gets the system's file picker and an agent does not. */
  setAgentActing(acting: boolean): void {
    for (const frame of this.frames.values()) frame.call(acting ? 'beginAction' : 'endAction').catch(ignore);
    if (acting) {
      this.responses.endPageLoad();
      this.documentTokens = [...this.frames.values()].map((frame) => frame.call('readTokens').catch(() => null));
    }
    if (!this.setting.headed) return;
    for (const session of [this.session, ...this.#remoteFrames.values()]) {
      session.send('Page.setInterceptFileChooserDialog', { enabled: acting }).catch(ignore);
    }
  }

  expectNavigation(): void {
    this.#navigationDue = performance.now() + NAVIGATION_START_MS;
  }

  get childFrames(): Frame[] {
    return [...this.frames.values()].filter(({ id }) => id !== this.id);
  }

  get attachingFrames(): boolean {
    return this.#attaching > 0;
  }

  /** Waits for the frame to have a document. */
  async frame(id: string, signal: AbortSignal): Promise<Frame> {
    for (;;) {
      this.#crash.signal.throwIfAborted();
      if (this.page.isClosed()) throw new BrowserError('target_changed', 'The tab closed.');
      const frame = this.frames.get(id);
      if (frame) return frame;
      await this.setting.changes.until(() => this.frames.has(id) || this.crashed || this.page.isClosed(), signal);
    }
  }

  /** Runs a read in the top document, and again in the next one if a navigation cuts it off. */
  async read<T>(work: (main: Frame) => Promise<T>, signal: AbortSignal): Promise<T> {
    for (;;) {
      const main = await this.frame(this.id, signal);
      try {
        return await work(main);
      } catch (error) {
        if (!isDocumentGone(error)) throw error;
        await sleep(20, undefined, { signal });
      }
    }
  }

  /** Tells a document which texts to mask. From then on it masks them before every paint. */
  async mask(frame: Frame): Promise<void> {
    const secrets = this.setting.secrets();
    if (secrets.length === 0 && !this.#masked.has(frame)) return;
    await frame.call('mask', secrets);
    if (!this.#isMasked(frame)) this.maskRevision++;
    this.#masked.set(frame, secrets.join('\0'));
  }

  /** Whether every document already knows the current secrets. */
  get masked(): boolean {
    if (this.setting.secrets().length === 0) return true;
    return !this.attachingFrames && this.frames.values().every((frame) => this.#isMasked(frame));
  }

  #isMasked(frame: Frame): boolean {
    return this.#masked.get(frame) === this.setting.secrets().join('\0');
  }

  /** Also makes sure that the page still answers: capturing a tab that has just crashed takes the browser down. */
  async prepareCapture(): Promise<void> {
    const unlessGone = (error: unknown): void => {
      if (!isDocumentGone(error)) throw error;
    };
    const masking = this.frames.values().map((frame) => {
      const told = this.mask(frame).catch(unlessGone);
      // A frozen frame that knows the secrets has its masks on already.
      return frame.id !== this.id && this.#isMasked(frame) ? orElse(told, CHILD_FRAME_MS, undefined) : told;
    });
    await Promise.all([this.session.send('Runtime.evaluate', { expression: '0' }), ...masking]);
  }

  async #instrument(session: CDPSession): Promise<void> {
    const { changes, headed } = this.setting;
    const drop = (isGone: (frame: Frame) => boolean): void => {
      for (const frame of this.frames.values())
        if (frame.session === session && isGone(frame)) this.frames.delete(frame.id);
    };
    session.on('Runtime.executionContextCreated', ({ context }) => {
      const id = context.auxData?.frameId;
      if (context.name !== WORLD || !id) return;
      const frame = new Frame(id, session, context, this.#crash.signal);
      this.frames.set(id, frame);
      this.mask(frame).then(changes.announce, ignore);
    });
    session.on('Runtime.executionContextDestroyed', ({ executionContextUniqueId }) =>
      drop(({ context }) => context.uniqueId === executionContextUniqueId),
    );
    session.on('Runtime.executionContextsCleared', () => drop(() => true));
    session.on('close', () => drop(() => true));
    session.on('Page.frameAttached', ({ frameId, parentFrameId }) => this.parents.set(frameId, parentFrameId));
    session.on('Page.frameDetached', ({ frameId, reason }) => reason === 'remove' && this.parents.delete(frameId));
    session.on('Page.windowOpen', ({ windowFeatures }) => this.setting.windowOpening(windowFeatures));
    session.on('Page.fileChooserOpened', ({ backendNodeId, mode }) => {
      if (backendNodeId === undefined) return;
      this.fileChooser = { session, backendNodeId, multiple: mode === 'selectMultiple' };
      this.setting.promptChanged();
    });
    session.on('Network.responseReceivedExtraInfo', ({ headers }) => {
      if (Object.keys(headers).some((name) => name.toLowerCase() === 'set-cookie')) this.setting.cookieSet();
    });
    this.traffic.listen(session);
    this.dataRequests.listen(session);

    const source = `if (!Object.hasOwn(globalThis, 'belay')) { ${pageScript}; belay.install(${headed}); }`;
    const [, { frameTree }] = await Promise.all([
      session.send('Page.enable'),
      session.send('Page.getFrameTree'),
      session.send('Page.addScriptToEvaluateOnNewDocument', { source, worldName: WORLD, runImmediately: true }),
      session.send('Runtime.enable'),
      session.send('Network.enable', NETWORK_BUFFER_SIZES),
      session.send('Page.setInterceptFileChooserDialog', { enabled: !headed }),
    ]);
    const trees = [frameTree];
    for (const { frame, childFrames = [] } of trees) {
      if (frame.parentId) this.parents.set(frame.id, frame.parentId);
      trees.push(...childFrames);
    }
    await this.setting.sessionAttached(this, { session, frameId: frameTree.frame.id });
  }

  /** A frame of another site lives in a process of its own, which needs a session of its own. */
  async #attachFrame(frame: PlaywrightFrame): Promise<void> {
    if (!frame.parentFrame() || this.#remoteFrames.has(frame)) return;
    this.#attaching++;
    try {
      const session = await this.page.context().newCDPSession(frame);
      if (this.#remoteFrames.has(frame)) return await session.detach();
      this.#remoteFrames.set(frame, session);
      session.on('close', () => this.#remoteFrames.delete(frame));
      await this.#instrument(session);
    } catch {
      // The frame shares its parent's process, or is gone.
    } finally {
      this.#attaching--;
      this.setting.changes.announce();
    }
  }

  #followMainFrame(): void {
    const { session, id } = this;
    const { announce } = this.setting.changes;
    const statuses = new Map<string, number>();
    let failure = 'net::ERR_FAILED';
    session.on('Network.responseReceived', ({ type, frameId, loaderId, response }) => {
      if (type === 'Document' && frameId === id) statuses.set(loaderId, response.status);
    });
    session.on('Network.loadingFailed', ({ type, errorText, canceled }) => {
      if (type === 'Document' && !canceled) failure = errorText;
    });
    session.on('Page.frameRequestedNavigation', ({ frameId, disposition }) => {
      if (disposition === 'newTab' || disposition === 'newWindow') this.setting.windowOpening([]);
      else if (frameId === id) this.expectNavigation();
    });
    session.on('Page.frameNavigated', ({ frame }) => {
      if (frame.id !== id) return;
      this.#navigationDue = 0;
      this.status = statuses.get(frame.loaderId) ?? null;
      this.loadError = frame.unreachableUrl ? failure : null;
      statuses.clear();
      if (this.fileChooser) {
        this.fileChooser = null;
        this.setting.promptChanged();
      }
      announce();
    });
    const setLoading = (frameId: string, loading: boolean): void => {
      if (frameId !== id) return;
      this.loading = loading;
      if (!loading) this.#navigationDue = 0;
      announce();
    };
    session.on('Page.frameStartedLoading', ({ frameId }) => setLoading(frameId, true));
    session.on('Page.frameStoppedLoading', ({ frameId }) => setLoading(frameId, false));
  }
}
