import type { Point } from '#shared/action';
import type { FrameFacts } from '#shared/page';
import { parseElementQuery } from '#shared/identity';
import { isVisible, queryDeep } from './dom';
import { collectPageFacts, MAX_TEXT_LENGTH } from './facts';
import { isSelector, queryElementText } from './markup-text';
import { elementAt, frameUrl } from './pointing';

export interface DocumentRead {
  facts: FrameFacts;
  status: number | null;
  texts: Record<string, string | null>;
}

export function readDocument(selectors: readonly string[]): DocumentRead {
  const [navigation] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
  const facts = collectPageFacts();
  return {
    facts: window === top ? facts : { ...facts, url: frameUrl() },
    status: (location.protocol.startsWith('http') && navigation?.responseStatus) || null,
    texts: Object.fromEntries(selectors.map((selector) => [selector, visibleText(selector)])),
  };
}

export function visibleText(selector: string): string | null {
  return wholeText(selector)?.slice(0, MAX_TEXT_LENGTH) ?? null;
}

function wholeText(selector: string): string | null {
  const query = parseElementQuery(selector);
  if (query.selector !== selector) return queryElementText(document, query);
  if (!isSelector(selector)) return null;
  const element = [...document.querySelectorAll(selector)].find(isVisible) ?? queryDeep(selector).find(isVisible);
  if (element instanceof HTMLSelectElement) return element.selectedOptions[0]?.label ?? '';
  if (element instanceof HTMLInputElement && element.type === 'password') return '';
  if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) return element.value;
  return (element instanceof HTMLElement ? element.innerText : element?.textContent)?.trim() ?? null;
}

export function environment(): { timezone: string; locale: string; viewport: { width: number; height: number } } {
  return {
    timezone: Intl.DateTimeFormat().resolvedOptions().timeZone,
    locale: navigator.language,
    viewport: { width: innerWidth, height: innerHeight },
  };
}

export function cursorAt(point: Point): string {
  const element = elementAt(point);
  if (!element) return 'default';
  // The last entry is a keyword: a page's own cursor image must not be fetched by the console.
  const cursor = getComputedStyle(element).cursor.split(',').at(-1)?.trim() ?? 'auto';
  if (cursor !== 'auto') return cursor;
  const holdsText = [...element.childNodes].some((node) => node instanceof Text && node.data.trim() !== '');
  return holdsText || element.matches(':read-write') ? 'text' : 'default';
}
