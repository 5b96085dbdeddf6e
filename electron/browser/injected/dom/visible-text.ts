/** Pages hide text by moving it this far off the start of the page, in CSS pixels. */
const OFFSCREEN_DISTANCE = 900;

const generatedNodes = new WeakMap<Element, Text>();

/** Whether a rendered element is hidden from sight: moved off the page, clipped to nothing, or transparent. */
export function isConcealed(element: Element): boolean {
  const { position, overflow, clip, opacity, display } = getComputedStyle(element);
  if (opacity === '0') return true;
  if (display === 'contents' || (position === 'static' && overflow === 'visible')) return false;
  const { width, height, right, bottom } = element.getBoundingClientRect();
  if ((width <= 1 || height <= 1) && (/hidden|clip/.test(overflow) || clip !== 'auto')) return true;
  const parent = element.parentElement?.getBoundingClientRect();
  if (position === 'static' || !parent) return false;
  return (
    parent.left - right > OFFSCREEN_DISTANCE ||
    (position === 'absolute' && parent.top - bottom > 9 * OFFSCREEN_DISTANCE)
  );
}

/** Returns the figure that `::before` or `::after` draws for `element`, as a text node that is not in the document. */
export function getGeneratedText(element: Element): Text | undefined {
  const mayGenerate =
    !element.hasChildNodes() ||
    element
      .getAttributeNames()
      .some((name) => /^data-|^style$/.test(name) && /\d/.test(element.getAttribute(name) ?? ''));
  if (!mayGenerate) return undefined;
  const data = ['::before', '::after']
    .map((pseudo) => {
      const style = getComputedStyle(element, pseudo);
      if (style.display === 'none') return '';
      const counters = `${style.counterReset} ${getComputedStyle(element).counterReset}`.split(' ');
      const parts = style.content.matchAll(/"((?:[^"\\]|\\.)*)"|counter\(([\w-]+)\)|url\(.*?\)/g);
      return Array.from(parts, ([, text, counter]) =>
        counter && counters.includes(counter) ? counters[counters.indexOf(counter) + 1] : text,
      ).join('');
    })
    .join(' ');
  if (!/\p{Nd}/u.test(data)) return undefined;
  const node = generatedNodes.get(element) ?? new Text();
  node.data = ` ${data.trim()} `;
  generatedNodes.set(element, node);
  return node;
}
