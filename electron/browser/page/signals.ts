/**
 * How Belay's isolated world and its patches in the page's own world speak. They share only DOM objects, and
 * `performance` is one whose listeners survive `document.open()`.
 */
type Signal = 'begin' | 'extend' | 'working' | 'working-long' | 'scheduled' | 'reading-body' | 'sent-by-timer';

/** Returns whether a listener answered yes. */
export function raise(signal: Signal, detail = ''): boolean {
  return !performance.dispatchEvent(new CustomEvent(`belay:${signal}`, { cancelable: true, detail }));
}

export function onSignal(signal: Signal, listener: (detail: string) => boolean | void): void {
  performance.addEventListener(`belay:${signal}`, (event) => {
    if (listener((event as CustomEvent<string>).detail)) event.preventDefault();
  });
}

export const BINDING = '__belay';

/** What the page's own world asks of Belay. A page can forge any of it, and gains nothing by that. */
export type PageRequest =
  | { kind: 'permission'; what: 'notifications' | 'location' | 'camera or microphone' | 'clipboard' | 'passkey' }
  | { kind: 'socket'; url: string }
  /** Base64, or null where the bytes cannot be shown. */
  | { kind: 'message'; url: string; body: string | null }
  | { kind: 'sent'; id: string; sent: boolean };

/** With an id, Belay wants to be told whether it was sent. */
export interface PageAnswer {
  pass: boolean;
  id?: string;
}
