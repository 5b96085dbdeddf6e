import {
  parseElementQuery,
  type DocumentTokens,
  type LoadingSigns,
  type PageControl,
  type PageToken,
  type SessionMarkup,
} from '#shared/identity';
import type { ProbeResult } from '../profile-browser';
import { normalise } from './dom';
import { isDisplayed, queryElementText } from './markup-text';
import { pageIsBusy } from './routine/loading';
import { raise } from './signals';

const CONTROLS = 'a[href],button,[role=button],[role=menuitem],input[type=submit]';
const MAX_CONTROL_COUNT = 300;
const MAX_CONTROL_NAME_LENGTH = 60;
const MAX_TOKEN_COUNT = 500;
const MAX_SCRIPT_LENGTH = 200_000;
/** A string literal without spaces, with the name that it is assigned or passed to. */
const SCRIPT_STRING = /(?<![\w$-])([\w$-]{1,60})["'\]]{0,2}\s{0,3}[:=(,]\s{0,3}["'`]([\w+/=.:-]{2,2000})["'`]/g;

function listControls(root: Document, url: string): PageControl[] {
  const baseUrl = URL.parse(root.querySelector('base[href]')?.getAttribute('href') ?? '', url) ?? url;
  const elements = [...root.querySelectorAll(CONTROLS)];
  // Account links are at the start or the end of a page.
  elements.splice(MAX_CONTROL_COUNT / 2, Math.max(0, elements.length - MAX_CONTROL_COUNT));
  return elements.flatMap((element) => {
    const labels = [element.textContent, ...['aria-label', 'title', 'value'].map((key) => element.getAttribute(key))];
    const name = labels.map((label) => normalise(label ?? '')).find(Boolean);
    if (!name || name.length > MAX_CONTROL_NAME_LENGTH || !isDisplayed(element)) return [];
    const href = element.getAttribute('href') ?? '#';
    const target = href === '#' ? null : URL.parse(href, baseUrl);
    const { x, y, width, height } = element.getBoundingClientRect();
    const point = { x: x + width / 2, y: y + height / 2 };
    const isInViewport = width > 0 && point.x >= 0 && point.y >= 0 && point.x < innerWidth && point.y < innerHeight;
    return { name, url: target?.protocol.startsWith('http') ? target.href : null, point: isInViewport ? point : null };
  });
}

function readMarkup(root: Document, url: string): Omit<SessionMarkup, 'texts'> {
  const hasPasswordField = [...root.querySelectorAll('input[type=password]')].some(isDisplayed);
  return { controls: listControls(root, url), hasPasswordField };
}

const tokensByScript = new WeakMap<Element, [name: string, value: string][]>();

function listScriptStrings(script: Element): [name: string, value: string][] {
  const strings =
    tokensByScript.get(script) ??
    Array.from(script.textContent.slice(0, MAX_SCRIPT_LENGTH).matchAll(SCRIPT_STRING), ([, name = '', value = '']) => [
      name,
      value,
    ]);
  tokensByScript.set(script, strings);
  return strings;
}

function listTokens(root: Document): PageToken[] {
  const tokens: PageToken[] = [];
  const counts = new Map<string, number>();
  const addToken = (location: string, name: string, value: string): void => {
    if (!value || /\s/.test(value) || tokens.length >= MAX_TOKEN_COUNT) return;
    const key = `${location} ${name}`;
    const index = counts.get(key) ?? 0;
    counts.set(key, index + 1);
    tokens.push({ key: `${key} ${index}`, name, value });
  };
  for (const meta of root.querySelectorAll<HTMLMetaElement>('meta[name]')) addToken('meta', meta.name, meta.content);
  for (const input of root.querySelectorAll<HTMLInputElement>('input[type=hidden]'))
    addToken(`form ${input.form?.getAttribute('action') ?? ''}`, input.name || input.id, input.value);
  for (const element of root.querySelectorAll('html,body,body>*,main,form,button'))
    for (const { name, value } of element.attributes) if (name.startsWith('data-')) addToken('attribute', name, value);
  for (const script of root.querySelectorAll('script:not([src])'))
    for (const [name, value] of listScriptStrings(script)) addToken('script', name, value);
  return tokens;
}

export function readTokens(): DocumentTokens {
  return { url: location.href, tokens: listTokens(document) };
}

export function readSessionState(): Omit<SessionMarkup, 'texts'> & LoadingSigns {
  const body = document.querySelector('body');
  const displaysAny = (selector: string): boolean => [...document.querySelectorAll(selector)].some(isDisplayed);
  return {
    ...readMarkup(document, location.href),
    isBlank: document.scripts.length > 0 && !body?.innerText.trim() && !displaysAny('canvas,iframe,video,input'),
    isBusy: body !== null && (pageIsBusy() || displaysAny('progress,[role=progressbar]')),
    hasPendingTimer: raise('working-long'),
  };
}

/** `DOMParser` runs no script and loads no resource. */
export function parseHtml(html: string, url: string, queries: readonly string[]): SessionMarkup & DocumentTokens {
  const root = new DOMParser().parseFromString(html, 'text/html');
  const texts = Object.fromEntries(queries.map((query) => [query, queryElementText(root, parseElementQuery(query))]));
  return { ...readMarkup(root, url), texts, url, tokens: listTokens(root) };
}

export function readWebStorage(): [key: string, value: string][] {
  if (!origin.startsWith('http')) return [];
  return [sessionStorage, localStorage].flatMap((storage) => Object.entries<string>(storage));
}

/** Returns null if there is no response, or if it redirects to another origin. */
export async function sendRequest(
  url: string,
  options: Pick<RequestInit, 'method' | 'credentials'> & { headers: Record<string, string>; body?: string },
): Promise<ProbeResult | null> {
  try {
    const response = await fetch(url, { ...options, mode: 'same-origin', cache: 'no-store' });
    return { url: response.url, status: response.status, body: await response.text() };
  } catch {
    return null;
  }
}
