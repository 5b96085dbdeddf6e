/** A request whose response the page may draw values from. Times are `performance.now()` of the main process. */
export interface DataRequest {
  method: string;
  url: string;
  body: string | null;
  /** `socket` is a message that an input sent on a WebSocket. The next message from the server answers it. */
  type: 'data' | 'script' | 'socket';
  /**
   * `load`: the document has had no input. `route`: an input changed the URL's path without a new document.
   * `idle`: the page had been idle for too long for the last input to be the cause.
   */
  cause: 'load' | 'route' | 'input' | 'idle';
  /** When the last input before it was sent. */
  inputTime: number;
  startTime: number;
  endTime: number | null;
  /** How long the page had been idle when it started this request. */
  delayMs: number;
  state: 'pending' | 'succeeded' | 'failed' | 'cancelled';
  status: number | null;
  /** The HTTP status or network error of a failure. */
  problem: string | null;
  mimeType: string;
  /** The response, if it is JSON and short enough to be an error envelope. */
  shortJson?: string;
  /** The top-level keys of a JSON response. */
  jsonKeys?: string[];
  /** How many times the page has requested this endpoint since the last input, counting this one. */
  round: number;
  /** The time since the previous round started. */
  intervalMs: number;
  /** The page repeats it whatever the input: it did so before the last input, or since it loaded. */
  isPolling: boolean;
  /** The server held it for a long time, and the page sent the next one as soon as it was answered. */
  isLongPoll: boolean;
  /** False once the page that sent it has been left. */
  isCurrent: boolean;
}
