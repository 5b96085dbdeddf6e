import { adoptStyles } from './styles';

/** A shorter secret would blot out ordinary text, so it is masked only as a field's whole value. */
const SHORTEST_IN_TEXT = 4;
const SECURITY = '-webkit-text-security';
const UNSHOWN = new Set(['SCRIPT', 'STYLE', 'NOSCRIPT', 'TEXTAREA']);

type Field = HTMLInputElement | HTMLTextAreaElement;

let secrets: readonly string[] = [];
let scheduled = false;
let showing = false;
let observer: MutationObserver | undefined;
const maskedFields = new Set<HTMLElement>();
/** What a person types as a password is a secret too, stored or not. */
const passwordFields = new WeakSet<Element>();

/** Masks these texts now, and again before every paint that follows a change. */
export function mask(texts: readonly string[]): void {
  secrets = texts.filter(Boolean);
  if (!observer) {
    observer = new MutationObserver(schedule);
    addEventListener('input', schedule, true);
  }
  scan();
}

export function showsSecret(): boolean {
  return showing;
}

function schedule(): void {
  if (scheduled || secrets.length === 0) return;
  scheduled = true;
  requestAnimationFrame(() => {
    scheduled = false;
    scan();
  });
}

function scan(): void {
  const inText = secrets.filter((secret) => secret.length >= SHORTEST_IN_TEXT);
  const ranges: Range[] = [];
  const exposed = new Set<HTMLElement>();
  const roots: (Document | ShadowRoot)[] = [document];
  for (const root of roots) {
    observer?.observe(root, {
      subtree: true,
      childList: true,
      characterData: true,
      attributeFilter: ['type', 'value', 'class'],
    });
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT);
    while (walker.nextNode()) {
      const { shadowRoot } = walker.currentNode as Element;
      if (shadowRoot) roots.push(shadowRoot);
    }
    for (const field of exposedFields(root, inText)) exposed.add(field);
    const content = (root === document ? document.documentElement : root)?.textContent ?? '';
    const present = inText.filter((secret) => content.includes(secret));
    if (present.length > 0) {
      adoptStyles(root);
      ranges.push(...rangesOf(root, present));
    }
  }

  if (ranges.length > 0) CSS.highlights.set('belay-secret', new Highlight(...ranges));
  else CSS.highlights.delete('belay-secret');
  for (const field of maskedFields.difference(exposed)) field.style.removeProperty(SECURITY);
  maskedFields.clear();
  for (const field of exposed) {
    field.style.setProperty(SECURITY, 'disc', 'important');
    maskedFields.add(field);
  }
  showing = ranges.length > 0;
}

function exposedFields(root: ParentNode, inText: string[]): Field[] {
  const fields = [...root.querySelectorAll<Field>('input:not([type=hidden],[type=checkbox],[type=radio]),textarea')];
  // A one-time code is often spread over a box for each digit.
  const boxes = fields.filter(({ value }) => value.length === 1);
  const spelled = boxes.map(({ value }) => value).join('');
  const spellsSecret = inText.some((secret) => spelled.includes(secret));
  return fields.filter((field) => {
    const { type, value } = field;
    if (type === 'password') passwordFields.add(field);
    if (type === 'password' || value === '') return false;
    if (passwordFields.has(field) || (spellsSecret && value.length === 1)) return true;
    return secrets.includes(value) || inText.some((secret) => value.includes(secret));
  });
}

/** A secret may run across several text nodes. */
function rangesOf(root: Node, present: string[]): Range[] {
  const pieces: { node: Node; start: number }[] = [];
  let text = '';
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    if (UNSHOWN.has(node.parentElement?.tagName ?? '')) continue;
    pieces.push({ node, start: text.length });
    text += node.nodeValue;
  }
  const ranges: Range[] = [];
  for (const secret of present) {
    for (let from = text.indexOf(secret); from >= 0; from = text.indexOf(secret, from + secret.length)) {
      const to = from + secret.length;
      const first = pieces.findLast(({ start }) => start <= from);
      const last = pieces.findLast(({ start }) => start < to);
      if (!first || !last) continue;
      const range = new Range();
      range.setStart(first.node, from - first.start);
      range.setEnd(last.node, to - last.start);
      ranges.push(range);
    }
  }
  return ranges;
}
