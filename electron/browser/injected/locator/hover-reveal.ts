import type { Point } from '#shared/action';
import type { ElementDescriptor } from '#shared/descriptor';
import { ACTIONABLE, isVisible, queryDeep } from '../../page/dom';
import { ancestorsOf } from '../../page/routine/pieces';
import { mayBeNamed, ROW } from '../../page/routine/tables';
import { sameText } from '../../page/routine/wording';
import { isConcealed } from '../dom/visible-text';

const MAX_DEPTH = 6;

const isHidden = (element: Element): boolean => !isVisible(element) || isConcealed(element);

/**
 * Returns where to move the pointer so that a hidden element that fits `descriptor` shows, as in a menu or a row's
 * actions. Each `attempt` tries another candidate.
 */
export function findRevealPoint(descriptor: ElementDescriptor, attempt: number): Point | null {
  const { name, nearby } = descriptor;
  const hosts = queryDeep(ACTIONABLE)
    .filter((element) =>
      [element.textContent, element.ariaLabel, element.getAttribute('title')].some(
        (text) => text && sameText(text, name),
      ),
    )
    .filter((element) => {
      const row = element.closest(ROW);
      return !row || mayBeNamed(row, nearby);
    })
    .flatMap((element) => {
      const chain = [element, ...ancestorsOf(element).take(MAX_DEPTH)];
      const host = chain[chain.findLastIndex(isHidden) + 1];
      return host && host !== element && !host.matches('body,main') ? [host] : [];
    });
  const named = hosts.filter((host) => nearby && host.textContent.includes(nearby));
  const candidates = named.length > 0 ? named : hosts;
  const host = candidates[attempt % candidates.length];
  if (!host) return null;
  host.scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' });
  const { x, y, width, height } = host.getBoundingClientRect();
  return { x: x + Math.min(width, 60) / 2, y: y + Math.min(height, 30) / 2 };
}
