const MAX_REMEMBERED = 500;

const elements = new Map<number, WeakRef<Element>>();
const shadowRoots = new WeakMap<Element, ShadowRoot>();
let lastToken = 0;

/** A number by which the main process can speak of an element. */
export function remember(element: Element): number {
  for (let root = element.getRootNode(); root instanceof ShadowRoot; root = root.host.getRootNode()) {
    shadowRoots.set(root.host, root);
  }
  elements.set(++lastToken, new WeakRef(element));
  elements.delete(lastToken - MAX_REMEMBERED);
  return lastToken;
}

/** Also a closed root that holds a frame, whose element the main process names at every look. */
export function shadowRootOf(element: Element | null): ShadowRoot | undefined {
  return element ? (element.shadowRoot ?? shadowRoots.get(element)) : undefined;
}

export function recall(token: number): Element | undefined {
  const element = elements.get(token)?.deref();
  return element?.isConnected ? element : undefined;
}
