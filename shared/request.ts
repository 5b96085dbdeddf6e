/** One request as the gate sees it, before anything has left the browser. */
export interface RequestFacts {
  id: string;
  /** For a redirect hop, the id of the request that was redirected. */
  redirectedFrom: string | null;
  method: string;
  url: string;
  /** Names are lower case. */
  headers: Record<string, string>;
  /** `unreadable` when there is a body whose bytes the browser does not show. */
  body: Uint8Array | 'unreadable' | null;
  /**
   * Chromium's resource type (`Document`, `XHR`, `Ping`, ...). A page's socket is `WebSocket` when it opens (GET),
   * and `WebSocketMessage` (method `SEND`) for each message that it sends.
   */
  resourceType: string;
  /** A document for a tab's main frame. */
  topLevel: boolean;
  /** Made by one of Belay's own hidden verification tabs. */
  probe: boolean;
  /** Asks the page whether a timer that no input started sent it. */
  wasSentByTimer?: () => Promise<boolean>;
}

/** Replaces parts of a held request at its release. `headers` is the complete set. */
export interface RequestOverrides {
  body?: Uint8Array;
  headers?: Record<string, string>;
}

export interface ResponseFacts {
  status: number;
  /** The absolute URL of a redirect. */
  location?: string;
  /** The text of a response to a script. A page's is judged once it is drawn. */
  body?: string;
}

export type RequestOutcome =
  | ({ outcome: 'answered' } & ResponseFacts)
  /** Released, and then lost without a reply. */
  | { outcome: 'unknown'; error: string }
  /** The page gave the request up while it was held. */
  | { outcome: 'not_sent' };
