import type { Point } from './action';
import type { IdentitySource } from './site';

/** The part of an identity source that selects an element and says which of its texts to read. */
export type ElementQuery = Pick<IdentitySource, 'attribute' | 'hidden'> & { selector: string };

/** Encodes `query` as one selector string, with the suffix `::attr(NAME)` or `::text`, for `observe`. */
export function formatElementQuery({ selector = '', attribute, hidden }: Partial<ElementQuery>): string {
  if (attribute) return `${selector}::attr(${attribute})`;
  return hidden ? `${selector}::text` : selector;
}

export function parseElementQuery(query: string): ElementQuery {
  const [, selector, attribute] = /^(.+)::(?:attr\(([\w:.-]+)\)|text)$/s.exec(query) ?? [];
  if (!selector) return { selector: query };
  return attribute ? { selector, attribute } : { selector, hidden: true };
}

/** A document request, or an XHR or `fetch` request, of a page. */
export interface RecordedRequest {
  type: 'document' | 'data';
  method: string;
  url: string;
  /** For a document, the first URL of its redirect chain. */
  requestedUrl: string;
  body: string | null;
  /** `cancelled`: ended at once without a response, as when the gate drops it. */
  state: 'pending' | 'succeeded' | 'failed' | 'cancelled';
  status: number | null;
  /** The response body, if it is JSON and within the size limit. */
  json: string | null;
}

/** A value that the server put in a document or response, and that a later request may have to send back. */
export interface PageToken {
  /** Identifies the same value in another load of the document. */
  key: string;
  /** The name of the field, attribute or variable. */
  name: string;
  value: string;
}

export interface DocumentTokens {
  url: string;
  tokens: PageToken[];
}

/** A link or button. `point` is null unless it is in the viewport of a live page. */
export interface PageControl {
  name: string;
  url: string | null;
  point: Point | null;
}

/** What a document, live or parsed from HTML, shows of the session. */
export interface SessionMarkup {
  /** The text of each element query, or null where no element matches. */
  texts: Record<string, string | null>;
  controls: PageControl[];
  hasPasswordField: boolean;
}

/** The signs that a live page has not finished rendering. */
export interface LoadingSigns {
  /** It has scripts, and displays no text, field, canvas or frame. */
  isBlank: boolean;
  /** It displays a spinner, a progress bar or a skeleton. */
  isBusy: boolean;
  /** A timer that the page load set is due within a few seconds. */
  hasPendingTimer: boolean;
}

/** An element whose text or attribute contains an account's name, with the context that shows whose name it is. */
export interface NameElement extends ElementQuery {
  text: string;
  /** `selector` depends on the element's index among its siblings. */
  isPositional: boolean;
  /** The line of text that contains the name. */
  line: string;
  /** A selector, not positional, of the nearest ancestor that contains `line`. */
  containerSelector: string | null;
  /** The ids, classes and similar attributes of the element and its nearest ancestors. */
  hints: string;
  /** It is in a header, navigation bar, sidebar, footer or menu. */
  isInLayout: boolean;
  /** It is in an article, a quotation or a data table. */
  isInContent: boolean;
  /** A sibling, or a sibling of a near ancestor, has the same structure. */
  isRepeated: boolean;
  /** The names of the links and buttons in the smallest group around it. */
  nearbyControls: string[];
}
