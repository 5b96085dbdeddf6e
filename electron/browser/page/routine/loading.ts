import { closestDeep, isVisible } from '../dom';

const SKELETON =
  '[aria-busy=true],[class*=skeleton i],[class*=shimmer i],[class*=spinner i],.loading,.is-loading,.animate-pulse';

/** The element, or a part of it, is marked as not filled in yet. A stale figure may show meanwhile. */
export function isBusy(element: Element): boolean {
  return closestDeep(element, SKELETON) !== null || [...element.querySelectorAll(SKELETON)].some(isVisible);
}

export function pageIsBusy(): boolean {
  return document.readyState === 'loading' || (document.body !== null && isBusy(document.body));
}
