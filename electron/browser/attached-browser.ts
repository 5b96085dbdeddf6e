import type { Action } from '#shared/action';
import { messageOf } from '#shared/errors';
import { REMOTE_LIMITS } from '#shared/hosts';
import type { LiveFrame, LiveInput, LiveState, PageDialog } from '#shared/live';
import { rethrowProgrammingError } from '../logging/programming-error';
import type { AttachOptions, Connection } from './attach';
import { captureBox, captureFullPage, capturePdf, screenshot } from './capture';
import type { CookieJar } from './cookie-jar';
import { abortable, CALL_MS, ignore, orElse, within } from './deadline';
import { isDocumentGone } from './frame';
import { IdentityReader } from './identity-reader';
import { withoutSecrets } from './journal';
import { LiveControl } from './live-control';
import { observe, readPage } from './observe';
import { type Parts, waitsForPerson } from './parts';
import { perform } from './perform';
import { Probes } from './probes';
import {
  BrowserError,
  type Inspection,
  type ProfileBrowser,
  type SignInField,
  type SignInForm,
} from './profile-browser';
import { Screencast } from './screencast';
import { beginAction, endAction, settle } from './settle';
import { findSignInForm, submitSignIn } from './sign-in';
import { SiteStorage } from './site-storage';
import type { Tab } from './tab';
import { aim, type Aimed, reach, targetOf } from './targets';
import { refuse } from './typing';
import { ValueReader } from './value-reader';

const LOAD_MS = 45_000;
const RELEASE_MS = 500;

type Returns<Name extends keyof ProfileBrowser> = ProfileBrowser[Name] extends (...parameters: never[]) => infer Result
  ? Result
  : never;

/** Gives every operation its deadline and its error, and owns the browser's end. */
export class AttachedBrowser implements ProfileBrowser {
  readonly build: ProfileBrowser['build'];
  readonly identity: IdentityReader;
  readonly values: ValueReader;
  readonly storage: SiteStorage;
  readonly #gone = new AbortController();
  readonly #aims = new WeakMap<Inspection, Aimed>();
  readonly #probes: Probes;
  readonly #screencast: Screencast;
  readonly #control: LiveControl;
  #ending: Promise<void> | undefined;

  constructor(
    private readonly connection: Connection,
    private readonly parts: Parts,
    private readonly jar: CookieJar,
    private readonly options: AttachOptions,
  ) {
    this.build = connection.build;
    this.#probes = new Probes(parts, !options.headed, options.hooks);
    this.identity = new IdentityReader(parts, this.#probes, (...call) => this.#call(...call));
    this.values = new ValueReader(parts, (...call) => this.#call(...call));
    this.storage = new SiteStorage(parts, this.#probes, (...call) => this.#call(...call));
    this.#screencast = new Screencast(parts);
    this.#control = new LiveControl(parts);
    const died = (): void => {
      if (this.#gone.signal.aborted) return;
      void this.#end('The browser ended unexpectedly.');
      options.hooks.died();
    };
    connection.context.on('close', died);
    // On macOS, closing the last window leaves the process running.
    if (options.headed) parts.changes.listen(() => parts.tabs.visible.length === 0 && died());
  }

  get dialog(): PageDialog | null {
    const { dialog } = this.parts.tabs.active;
    return (
      dialog && {
        type: dialog.type() as PageDialog['type'],
        message: dialog.message(),
        default_text: dialog.defaultValue(),
      }
    );
  }

  get fileChooser(): ProfileBrowser['fileChooser'] {
    const chooser = this.parts.tabs.active.fileChooser;
    return chooser && { multiple: chooser.multiple };
  }

  environment(signal: AbortSignal): Returns<'environment'> {
    return this.#call('Reading the browser settings', signal, (active, deadline) => {
      // A pop-up has a size of its own.
      const tab = this.parts.tabs.visible[0] ?? active;
      return tab.read((main) => main.call('environment'), deadline);
    });
  }

  observe(selectors: readonly string[], signal: AbortSignal): Returns<'observe'> {
    return this.#call('Reading the page', signal, (_, deadline) => observe(this.parts, selectors, deadline));
  }

  takeNotices(): string[] {
    return this.parts.journal.take().notices;
  }

  texts(selectors: readonly string[], signal: AbortSignal): Returns<'texts'> {
    return this.#call(
      'Reading the page',
      signal,
      async (tab, deadline) => (await readPage(tab, selectors, deadline)).texts,
    );
  }

  inspect(action: Action, signal: AbortSignal): Returns<'inspect'> {
    return this.#call('Finding the target', signal, async (tab, deadline) => {
      const aimed = await this.#aim(tab, action, deadline);
      if (aimed) this.#aims.set(aimed.inspection, aimed);
      return aimed?.inspection ?? null;
    });
  }

  perform(action: Action, inspected: Inspection | null, signal: AbortSignal): Promise<void> {
    const milliseconds =
      action.kind === 'wait' ? action.seconds * 1000 + CALL_MS : action.kind === 'navigate' ? LOAD_MS : CALL_MS;
    const work = async (tab: Tab, deadline: AbortSignal): Promise<void> => {
      const aimed = inspected ? (this.#aims.get(inspected) ?? null) : await this.#aim(tab, action, deadline);
      await perform(this.parts, action, aimed, deadline);
    };
    return this.#call('The action', signal, work, milliseconds);
  }

  async settle(signal: AbortSignal): Returns<'settle'> {
    const { tabs } = this.parts;
    const live = AbortSignal.any([signal, this.#gone.signal]);
    try {
      return await abortable(settle(this.parts, live), live);
    } finally {
      // An action that opened a dialog goes on when that is answered.
      if (!tabs.active.dialog) tabs.visible.forEach(endAction);
    }
  }

  chooseFiles(files: string[], signal: AbortSignal): Promise<void> {
    return this.#call('Choosing files', signal, async (tab, deadline) => {
      if (!tab.fileChooser) return refuse('No file chooser is open.');
      const { session, backendNodeId, multiple } = tab.fileChooser;
      if (files.length > 1 && !multiple) refuse('This field takes one file.');
      tab.fileChooser = null;
      this.options.hooks.promptChanged();
      if (files.length === 0) return;
      if (this.connection.downloadDir === null) refuse(REMOTE_LIMITS.upload_file);
      beginAction(this.parts, tab);
      const set = session.send('DOM.setFileInputFiles', { files, backendNodeId });
      await this.parts.changes.unless(() => waitsForPerson(this.parts), set, deadline);
    });
  }

  capture(what: 'viewport' | 'full_page' | 'pdf' | Inspection, signal: AbortSignal): Promise<Uint8Array> {
    const take = (tab: Tab): Promise<string> => {
      if (what === 'viewport') return screenshot(tab, 1);
      if (what === 'full_page') return captureFullPage(tab, this.parts.scale);
      if (what === 'pdf') return capturePdf(tab);
      if (what.box.width < 1 || what.box.height < 1) refuse('The element has no area to capture.');
      return captureBox(tab, what.box, 1);
    };
    const work = async (tab: Tab): Promise<Uint8Array> => {
      this.#refuseUnderDialog(tab);
      await tab.prepareCapture();
      return Buffer.from(await take(tab), 'base64');
    };
    return this.#call('The capture', signal, work, LOAD_MS);
  }

  probeUrl(url: string, signal: AbortSignal): Returns<'probeUrl'> {
    return this.#call('The check', signal, (_, deadline) => this.#probes.url(url, deadline));
  }

  findSignInForm(signal: AbortSignal): Returns<'findSignInForm'> {
    return this.#call('Finding the sign-in form', signal, findSignInForm);
  }

  submitSignIn(form: SignInForm, values: Partial<Record<SignInField, string>>, signal: AbortSignal): Promise<void> {
    return this.#call('Signing in', signal, (_, deadline) => submitSignIn(this.parts, form, values, deadline));
  }

  cookies(): Returns<'cookies'> {
    return this.#call('Reading cookies', this.#gone.signal, () => this.jar.read());
  }

  watchFrames(size: 'full' | 'thumbnail', listener: (frame: LiveFrame) => void): Disposable {
    return this.#screencast.watch(size, listener);
  }

  watchState(listener: (state: LiveState) => void): Disposable {
    return this.#control.watch(listener);
  }

  input(input: LiveInput): Promise<void> {
    return this.#call('The input', this.#gone.signal, () => this.#control.input(input));
  }

  touch(input: LiveInput): Returns<'touch'> {
    return this.#call('The input', this.#gone.signal, () => this.#control.touch(input));
  }

  selectedText(): Promise<string> {
    return this.#call('Copying', this.#gone.signal, async (tab, deadline) => {
      this.#refuseUnderDialog(tab);
      const { frame } = await reach(tab, null, deadline);
      return withoutSecrets(await frame.call('selectedText'), this.options.hooks.secrets());
    });
  }

  async releaseHolds(): Promise<void> {
    const { gate, tabs } = this.parts;
    this.#control.dropQueued();
    tabs.visible.forEach(endAction);
    const released = Promise.all(tabs.visible.map(({ devices }) => devices.release()));
    await Promise.all([orElse(gate.refuseHeld(), CALL_MS, undefined), orElse(released, RELEASE_MS, undefined)]);
  }

  close(): Promise<void> {
    return this.#end('The browser was closed.');
  }

  #end(why: string): Promise<void> {
    this.#gone.abort(new BrowserError('browser_died', why));
    return (this.#ending ??= (async () => {
      const { gate, tabs, downloads } = this.parts;
      for (const part of [tabs, downloads, this.jar, this.#probes, this.#screencast, this.#control]) part.stop();
      await orElse(gate.close(), CALL_MS, undefined);
      await this.connection.end().catch(ignore);
    })());
  }

  #aim(tab: Tab, action: Action, signal: AbortSignal): Promise<Aimed | null> {
    if (targetOf(action)) this.#refuseUnderDialog(tab);
    return aim(tab, action, signal);
  }

  #refuseUnderDialog(tab: Tab): void {
    if (tab.dialog) refuse('A dialog is open. Accept or dismiss it first.');
  }

  async #call<T>(
    what: string,
    signal: AbortSignal,
    work: (tab: Tab, deadline: AbortSignal) => Promise<T>,
    milliseconds = CALL_MS,
  ): Promise<T> {
    const tab = this.parts.tabs.active;
    try {
      return await within(milliseconds, what, [signal, this.#gone.signal], (deadline) => work(tab, deadline));
    } catch (error) {
      signal.throwIfAborted();
      rethrowProgrammingError(error);
      const message = withoutSecrets(messageOf(error), this.options.hooks.secrets()).split('\n')[0] ?? '';
      if (error instanceof BrowserError) throw new BrowserError(error.fault, message);
      // A dying browser fails its calls just before it is known to be gone.
      if (!(await orElse(this.parts.session.send('Browser.getVersion'), CALL_MS, null))) {
        throw new BrowserError('browser_died', 'The browser ended unexpectedly.');
      }
      if (tab.crashed || /crashed/i.test(message)) throw new BrowserError('tab_crashed', 'The tab crashed.');
      throw new BrowserError(isDocumentGone(error) ? 'target_changed' : 'bad_action', `${what} failed: ${message}`);
    }
  }
}
