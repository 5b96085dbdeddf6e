import type { BrowserContext, CDPSession, Dialog, Page } from 'playwright-core';
import type { Size } from '#shared/action';
import { type Changes, ignore, orElse } from './deadline';
import type { Journal } from './journal';
import { BrowserError, type OpenOptions } from './profile-browser';
import { ResponseHistory } from './response-log';
import { reportStorageChanges } from './storage-changes';
import { Tab, type TabSetting } from './tab';

const MAX_TABS = 30;
const WINDOW_DUE_MS = 1500;
const HIDDEN_URL = 'about:blank#belay';
const SMALLEST_POPUP = 100;

export interface TabsOptions extends Pick<OpenOptions, 'viewport' | 'scale' | 'headed' | 'hooks'> {
  /** Closes each tab that neither Belay nor a page opened. macOS can send a user's links to any instance of a browser. */
  closesForeignTabs?: boolean;
}

/** The open tabs and which one is active. Hidden tabs serve verification, and are in no list. */
export class Tabs {
  readonly visible: Tab[] = [];
  /** Every page of the browser, known here before its first request. */
  readonly targets = new Map<string, { url: string; title: string; openerId?: string }>();
  /** The recent documents and JSON responses of the visible tabs. */
  readonly history = new ResponseHistory();
  readonly #all = new Map<Page, Tab>();
  readonly #hiddenIds = new Set<string>();
  readonly #foreignIds = new Set<string>();
  /** The URL of each `Target.createTarget` call that has not returned. */
  readonly #requestedUrls: string[] = [];
  /** Pages that exist and are not yet tabs, with their size. */
  readonly #arriving = new Map<string, { viewport: Size; awaited: boolean }>();
  readonly #dialogs = new WeakMap<Page, Dialog>();
  readonly #setting: TabSetting;
  #expected: { viewport: Size; until: number } | null = null;
  #active: Tab | undefined;
  /** Undefined in the default context, which some commands refuse by id. */
  contextId: string | undefined;
  #closing = false;

  constructor(
    private readonly context: BrowserContext,
    private readonly session: CDPSession,
    private readonly options: TabsOptions,
    private readonly changes: Changes,
    private readonly journal: Journal,
    cookieSet: () => void,
  ) {
    const { scale, headed, hooks } = options;
    this.#setting = {
      changes,
      scale,
      headed,
      cookieSet,
      sessionAttached: (tab, target) => reportStorageChanges(this, tab, target, hooks),
      secrets: () => hooks.secrets(),
      promptChanged: () => this.#promptChanged(),
      requestCompleted: (tabId, request) => {
        if (this.visible.some(({ id }) => id === tabId)) this.history.add(request);
      },
      windowOpening: (features) => {
        this.#expected = { viewport: this.#sizeFrom(features), until: performance.now() + WINDOW_DUE_MS };
      },
    };
  }

  async start(): Promise<void> {
    this.session.on('Target.targetCreated', ({ targetInfo }) => {
      const { type, targetId, url, openerId = '' } = targetInfo;
      if (type !== 'page') return;
      if (this.options.closesForeignTabs && this.#active && !this.#isOwnTarget(url, openerId)) {
        this.#foreignIds.add(targetId);
        this.session.send('Target.closeTarget', { targetId }).catch(ignore);
        return;
      }
      this.targets.set(targetId, targetInfo);
      if (url === HIDDEN_URL || this.#hiddenIds.has(openerId)) this.#hiddenIds.add(targetId);
      else if (this.#active) this.#expectTab(targetId);
    });
    this.session.on('Target.targetInfoChanged', ({ targetInfo }) => {
      if (this.targets.has(targetInfo.targetId)) this.targets.set(targetInfo.targetId, targetInfo);
      this.changes.announce();
    });
    this.session.on('Target.targetDestroyed', ({ targetId }) => {
      for (const known of [this.targets, this.#arriving, this.#hiddenIds]) known.delete(targetId);
      this.changes.announce();
    });
    this.context.on('dialog', (dialog) => this.#onDialog(dialog));
    this.context.on('dialogclosed', (dialog) => this.forgetDialog(dialog));
    const existing = this.context.pages();
    const first = existing.length > 0 ? existing : [await this.context.newPage()];
    this.context.on('page', (page) => void this.#adopt(page).catch(ignore));
    await this.session.send('Target.setDiscoverTargets', { discover: true });
    await Promise.all(first.map((page) => this.#adopt(page)));
  }

  get active(): Tab {
    if (!this.#active) throw new BrowserError('browser_died', 'The browser has no tab.');
    return this.#active;
  }

  /** Whether the last action opened a tab that is not yet there to be looked at. */
  get expectsTab(): boolean {
    const announced = this.#expected !== null && performance.now() < this.#expected.until;
    return announced || this.active.page.isClosed() || this.#arriving.values().some(({ awaited }) => awaited);
  }

  beginAction(): void {
    for (const arriving of this.#arriving.values()) arriving.awaited = false;
  }

  isHiddenFrame(frameId: string): boolean {
    if (this.#hiddenIds.size === 0) return false;
    const holds = (tab: Tab): boolean => this.#hiddenIds.has(tab.id) && tab.parents.has(frameId);
    return this.#hiddenIds.has(frameId) || this.#all.values().some(holds);
  }

  isForeign(targetId: string): boolean {
    return this.#foreignIds.has(targetId);
  }

  isHidden(page: Page): boolean {
    return this.#hiddenIds.has(this.#all.get(page)?.id ?? '');
  }

  /** A pop-up whose first page was refused would stay blank for ever. */
  closeIfUnborn(targetId: string): void {
    if (this.#arriving.has(targetId)) this.session.send('Target.closeTarget', { targetId }).catch(ignore);
  }

  at(index: number): Tab {
    const tab = this.visible[index];
    if (!tab)
      throw new BrowserError('bad_action', `There is no tab ${index}: they are 0 to ${this.visible.length - 1}.`);
    return tab;
  }

  activate(tab: Tab): void {
    const before = this.#active;
    this.#active = tab;
    if (before) tab.session.send('Page.bringToFront').catch(ignore);
    if (before?.dialog || before?.fileChooser || tab.dialog || tab.fileChooser) this.#promptChanged();
    this.changes.announce();
  }

  async open(kind: 'visible' | 'hidden', signal: AbortSignal): Promise<Tab> {
    const url = kind === 'hidden' ? HIDDEN_URL : 'about:blank';
    this.#requestedUrls.push(url);
    const { targetId } = await this.session
      .send('Target.createTarget', { url, background: kind === 'hidden', browserContextId: this.contextId })
      .finally(() => this.#requestedUrls.splice(this.#requestedUrls.indexOf(url), 1));
    if (kind === 'hidden') this.#hiddenIds.add(targetId);
    const find = (): Tab | undefined => this.#all.values().find((tab) => tab.id === targetId);
    try {
      await this.changes.until(() => find()?.frames.has(targetId) === true && !this.#arriving.has(targetId), signal);
    } catch (error) {
      this.session.send('Target.closeTarget', { targetId }).catch(ignore);
      throw error;
    }
    return find() ?? this.active;
  }

  /** The browser would end with its last tab, so that one is replaced first. */
  async close(tab: Tab, signal: AbortSignal): Promise<void> {
    if (this.visible.length === 1 && this.visible[0] === tab) await this.open('visible', signal);
    await tab.page.close();
  }

  forgetDialog(dialog: Dialog): void {
    const page = dialog.page();
    if (!page || this.#dialogs.get(page) !== dialog) return;
    this.#dialogs.delete(page);
    const tab = this.#all.get(page);
    if (tab) tab.dialog = null;
    this.#promptChanged();
  }

  stop(): void {
    this.#closing = true;
  }

  /** A link that opens in a new tab because of a modifier key has no opener, but its page announces it. */
  #isOwnTarget(url: string, openerId: string): boolean {
    const isAnnounced = this.#expected !== null && performance.now() < this.#expected.until;
    return openerId ? !this.#foreignIds.has(openerId) : isAnnounced || this.#requestedUrls.includes(url);
  }

  #expectTab(targetId: string): void {
    this.#arriving.set(targetId, { viewport: this.#expected?.viewport ?? this.options.viewport, awaited: true });
    this.#expected = null;
  }

  async #adopt(page: Page): Promise<void> {
    const session = await this.context.newCDPSession(page);
    const { targetInfo } = await session.send('Target.getTargetInfo');
    const { targetId, openerId } = targetInfo;
    if (this.#foreignIds.has(targetId)) return;
    if (!this.#active) {
      const { browserContextIds } = await this.session.send('Target.getBrowserContexts');
      this.contextId = browserContextIds.find((id) => id === targetInfo.browserContextId);
    }
    const hidden = this.#hiddenIds.has(targetId) || targetInfo.url === HIDDEN_URL;
    if (hidden ? openerId : this.visible.length >= MAX_TABS) {
      if (!hidden) this.journal.notice(`A new tab was closed, because ${MAX_TABS} are open already.`);
      return page.close();
    }

    const viewport = this.#arriving.get(targetId)?.viewport ?? this.options.viewport;
    const tab = new Tab(targetId, page, session, viewport, this.#setting);
    tab.opener = this.visible.find(({ id }) => id === openerId);
    tab.dialog = this.#dialogs.get(page) ?? null;
    this.#all.set(page, tab);
    page.on('close', () => this.#onClosed(tab));
    // A page that opens a dialog or freezes at once cannot answer, and must be shown all the same.
    if (this.#active && !hidden) await orElse(tab.start(), WINDOW_DUE_MS, undefined);
    else await tab.start();
    this.#arriving.delete(targetId);
    if (!hidden && !page.isClosed()) {
      this.visible.push(tab);
      if (this.#active) this.journal.notice(`Tab ${this.visible.length - 1} opened and is now active: ${page.url()}`);
      this.activate(tab);
    }
    this.changes.announce();
  }

  #onClosed(tab: Tab): void {
    this.#all.delete(tab.page);
    const index = this.visible.indexOf(tab);
    if (index < 0 || this.#closing) return;
    this.visible.splice(index, 1);
    const next = this.visible.find((other) => other === tab.opener) ?? this.visible.at(-1);
    if (tab === this.#active && next) {
      this.journal.notice(`The tab closed. Tab ${this.visible.indexOf(next)} is active again: ${next.page.url()}`);
      this.activate(next);
    }
    if (!next && !this.options.headed) this.open('visible', AbortSignal.timeout(30_000)).catch(ignore);
    this.changes.announce();
  }

  #onDialog(dialog: Dialog): void {
    const page = dialog.page();
    if (!page || this.isHidden(page)) {
      (dialog.type() === 'beforeunload' ? dialog.accept() : dialog.dismiss()).catch(ignore);
      return;
    }
    if (dialog.type() === 'alert') {
      this.journal.notice(`The page showed an alert: ${dialog.message()}`);
      dialog.accept().catch(ignore);
      return;
    }
    this.#dialogs.set(page, dialog);
    const tab = this.#all.get(page);
    if (!tab) return;
    tab.dialog = dialog;
    // Tabs may share a process, which the dialog blocks for all of them.
    if (tab !== this.#active && this.visible.includes(tab)) this.activate(tab);
    else this.#promptChanged();
  }

  #promptChanged(): void {
    if (!this.#closing) this.options.hooks.promptChanged();
    this.changes.announce();
  }

  #sizeFrom(features: string[]): Size {
    const side = (name: keyof Size): number => {
      const most = this.options.viewport[name];
      const asked = Number(features.find((feature) => feature.startsWith(`${name}=`))?.slice(name.length + 1));
      return asked >= SMALLEST_POPUP ? Math.min(Math.round(asked), most) : most;
    };
    return { width: side('width'), height: side('height') };
  }
}
