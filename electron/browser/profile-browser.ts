import type { Action, Box, Point, Size } from '#shared/action';
import type { ElementDescriptor } from '#shared/descriptor';
import type { LiveFrame, LiveInput, LiveState, PageDialog } from '#shared/live';
import type { AnchorMethod } from '#shared/model/anchor';
import type { ControlState } from '#shared/model/expectation';
import type { ElementFacts, PageFacts } from '#shared/page';
import type { RequestFacts, RequestOutcome, RequestOverrides } from '#shared/request';
import type { Touched } from '#shared/routine-demonstration';
import type { Cookie, StorageChange, StorageItems } from '#shared/sign-in-state';
import type { IdentityReader } from './identity-reader';
import type { SiteStorage } from './site-storage';
import type { ValueReader } from './value-reader';

export type Verdict =
  | { pass: false }
  /**
   * With `onOutcome`, the response is watched, and it is called exactly once, even if the browser dies.
   * A request that has not left when `withdrawn` aborts is not sent for a remote browser.
   * With `overrides`, the request is sent with that body and those headers in place of its own.
   */
  | {
      pass: true;
      onOutcome?: (outcome: RequestOutcome) => void;
      withdrawn?: AbortSignal;
      overrides?: RequestOverrides;
    };

export interface Download {
  url: string;
  suggestedName: string;
  /** In the browser's private download folder. The receiver moves or deletes it. */
  path: string;
}

export interface BrowserHooks {
  /** A request stays held until its verdict. A verdict that throws is a refusal. */
  gate(request: RequestFacts): Verdict | Promise<Verdict>;
  /** Answers an HTTP authentication challenge. With null, the 401 page shows. */
  credentials(url: string): Promise<{ username: string; password: string } | null>;
  /** The most bytes that this download may have, or null to cancel it. */
  downloadLimit(url: string, suggestedName: string): number | null;
  downloaded(download: Download): void;
  /** A download broke off, or was cancelled. */
  downloadFailed?(): void;
  /** Texts that must not be readable in any capture or live frame. */
  secrets(): readonly string[];
  cookiesChanged(): void;
  storageChanged?(change: StorageChange): void;
  /** Returns the session storage that the visible tabs have for `origin`, if any. */
  getSessionStorage?(origin: string): StorageItems | undefined;
  /** A dialog or file chooser opened or closed. */
  promptChanged(): void;
  /** The browser ended without `close`. */
  died(): void;
}

export interface BrowserBuild {
  product: string;
  version: string;
}

export interface OpenOptions {
  userDataDir: string;
  executable: string;
  /** Every request leaves through this proxy, loopback ones too. */
  proxyUrl: string;
  timezone: string;
  locale: string;
  viewport: Size;
  scale: number;
  headed: boolean;
  /** Replace the profile's own cookies before `open` resolves. Null keeps those. */
  cookies: Cookie[] | null;
  /** Given the cookies that the browser has after that, returns those to add. */
  getExtraCookies?: (existing: Cookie[]) => Cookie[];
  /** Chromium loads the session cookies of its last process, and keeps its own for the next. */
  keepsSessionCookies?: boolean;
  /** `proxyUrl` is a gateway, and the launch fails unless a request reaches it. */
  verifiesGateway?: boolean;
  /** PEM certificates to trust beside the system's. */
  certificates: string[];
  hooks: BrowserHooks;
}

/** The element that an action is about to touch. */
export interface Inspection {
  descriptor: ElementDescriptor;
  facts: ElementFacts;
  /** The address that the element's document answers to: for `about:` and `blob:` frames, their origin. */
  frameUrl: string;
  box: Box;
  point: Point;
  control?: ControlState;
  /** What the control holds. It is never logged. */
  controlValue?: string;
}

export interface NetworkSummary {
  requests: number;
  failures: { method: string; url: string; problem: string }[];
}

export interface PageView {
  /** While a dialog blocks the page, these are the facts from before it opened. */
  facts: PageFacts;
  /** Base64 PNG, one pixel per CSS pixel, secrets masked. */
  screenshot: string;
  viewport: Size;
  /** The visible text of each selector asked for, or null where nothing visible matches. */
  texts: Record<string, string | null>;
  /** Chromium's error code, when the tab shows an error page or has crashed. */
  loadError: string | null;
  /** The three below cover the time since the last `observe`. */
  notices: string[];
  consoleErrors: string[];
  network: NetworkSummary;
}

export interface Settled {
  /** The page was still working when the wait ran out. */
  capped: boolean;
}

export type SignInField = 'username' | 'password' | 'totp';

export interface SignInForm {
  frameUrl: string;
  /** Where the form posts, if it says. */
  actionUrl: string | null;
  fields: SignInField[];
  /** Set when the one-time code has an input for each digit. */
  codeBoxCount?: number;
}

/** A value that an operator pointed at. */
export interface Pointed {
  descriptor: ElementDescriptor;
  text: string;
  /** A CSS selector that matches only this element. */
  selector: string;
  /** The ways in which it can be found again, the preferred one first. */
  methods: AnchorMethod[];
  box: Box;
}

export interface ProbeResult {
  url: string;
  status: number;
  body: string;
}

/**
 * One open profile. Every call has a deadline, rejects at once when its signal aborts, and fails with a `BrowserError`.
 * Calls act on the active tab, which follows pop-ups and returns when they close.
 */
export interface ProfileBrowser {
  readonly build: BrowserBuild;
  readonly identity: IdentityReader;
  readonly values: ValueReader;
  readonly storage: SiteStorage;
  readonly dialog: PageDialog | null;
  readonly fileChooser: { multiple: boolean } | null;

  /** Timezone, locale and viewport as a page sees them. */
  environment(signal: AbortSignal): Promise<{ timezone: string; locale: string; viewport: Size }>;
  observe(selectors: readonly string[], signal: AbortSignal): Promise<PageView>;
  /** Returns the notices since the last `observe`, for a holder that takes no captures. */
  takeNotices(): string[];
  /** Only the selectors' texts, which leaves the page's errors and notices for the next `observe`. */
  texts(selectors: readonly string[], signal: AbortSignal): Promise<PageView['texts']>;
  /** The action's target, or the focused element for keys. Null when the action touches no element. */
  inspect(action: Action, signal: AbortSignal): Promise<Inspection | null>;
  /**
   * Sends the input, unless the inspected element is no longer the one it would reach. Resolves once the input is in,
   * without waiting for held requests or an opened dialog. `choose_file`, `capture` and `read` have their own calls.
   */
  perform(action: Action, inspected: Inspection | null, signal: AbortSignal): Promise<void>;
  /** Resolves when the page has finished reacting, or a dialog opens. Time that the gate holds a request is not counted. */
  settle(signal: AbortSignal): Promise<Settled>;
  /** An empty list cancels the chooser. */
  chooseFiles(paths: string[], signal: AbortSignal): Promise<void>;
  capture(what: 'viewport' | 'full_page' | 'pdf' | Inspection, signal: AbortSignal): Promise<Uint8Array>;

  /** GETs an address past every cache from a hidden tab, with the profile's cookies. Works while a write is held. */
  probeUrl(url: string, signal: AbortSignal): Promise<ProbeResult>;

  findSignInForm(signal: AbortSignal): Promise<SignInForm | null>;
  /** Fills the form that was found, if its frame is still at that address, and submits it. */
  submitSignIn(form: SignInForm, values: Partial<Record<SignInField, string>>, signal: AbortSignal): Promise<void>;

  cookies(): Promise<Cookie[]>;

  /** Streams only while somebody watches; a still page gives one frame at once. */
  watchFrames(size: 'full' | 'thumbnail', listener: (frame: LiveFrame) => void): Disposable;
  watchState(listener: (state: LiveState) => void): Disposable;
  /** Inputs are applied in the order of the calls. */
  input(input: LiveInput): Promise<void>;
  /** As `input`, in the same order, and says what the input reached. */
  touch(input: LiveInput): Promise<Touched | null>;
  selectedText(): Promise<string>;

  /** Refuses every held request and lets go of keys and buttons: nothing of one holder carries over to the next. */
  releaseHolds(): Promise<void>;
  /** Close the gateway first: Chromium releases held requests when its debugger detaches. */
  close(): Promise<void>;
}

export type BrowserFault =
  | 'no_browser'
  | 'profile_in_use'
  | 'profile_newer'
  | 'browser_died'
  | 'tab_crashed'
  | 'timeout'
  | 'navigation_failed'
  | 'target_missing'
  | 'target_ambiguous'
  | 'target_changed'
  | 'bad_action';

export class BrowserError extends Error {
  override name = 'BrowserError';

  constructor(
    readonly fault: BrowserFault,
    message: string,
  ) {
    super(message);
  }
}
