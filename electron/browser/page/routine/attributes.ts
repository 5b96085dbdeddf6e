import type { ElementDescriptor } from '#shared/descriptor';
import { removeStateClasses } from '../../injected/dom/control-state';

const TEST_IDS = ['data-testid', 'data-test', 'data-qa', 'data-cy'];
const UNIQUE = ['id', ...TEST_IDS];
const TOKEN_KEY = /tok|csrf|nonce|sig|sess|sid|key|auth|secret|code|pass/i;
const MAX_ATTRIBUTE_LENGTH = 150;

/** Counters and hashes from frameworks change with every build or every row. */
export function looksGenerated(value: string): boolean {
  return /\d|[:«»]|^(css|sc|jsx|ng|svelte)-|^_/.test(value) || value.length > 60;
}

/** Where a link leads, without this visit's tokens. `*` is a value carried on from the page's own address. */
function destinationOf(element: Element): string | undefined {
  if (!(element instanceof HTMLAnchorElement) || /^(#?$|javascript:)/i.test(element.getAttribute('href') ?? '')) return;
  const url = URL.parse(element.href);
  if (!url?.protocol.startsWith('http')) return;
  const here = new URLSearchParams(location.search);
  const query = [...url.searchParams]
    .map(([key, value]): [string, string] => [key, value !== '' && here.get(key) === value ? '*' : value])
    .filter(([key, value]) => !TOKEN_KEY.test(key) && value.length < 24);
  const search = query.length > 0 ? `?${new URLSearchParams(query).toString()}` : '';
  const destination = `${url.origin === location.origin ? '' : url.origin}${url.pathname}${search}${url.hash}`;
  return destination.length > MAX_ATTRIBUTE_LENGTH || /\w{24}/.test(destination) ? undefined : destination;
}

function iconOf(element: Element): string | undefined {
  const icon = element.matches('img,[type=image]') ? element : element.querySelector('use,path,img,i');
  const source = ['href', 'xlink:href', 'd', 'src', 'class'].map((name) => icon?.getAttribute(name)).find(Boolean);
  return source?.replace(/\?.*/, '').slice(-60);
}

export function classOf(element: Element): string {
  return [...element.classList]
    .filter((name) => !looksGenerated(name))
    .slice(0, 4)
    .join(' ');
}

/** `withLooks` adds the class and icon, which are all that an element without words has. */
export function attributesOf(element: Element, withLooks: boolean): Record<string, string> | undefined {
  const attributes: Record<string, string | null | undefined> = { href: destinationOf(element) };
  for (const name of UNIQUE) {
    const value = element.getAttribute(name);
    if (!value || looksGenerated(value)) continue;
    const selector = name === 'id' ? `#${CSS.escape(value)}` : `[${name}="${CSS.escape(value)}"]`;
    if (document.querySelectorAll(selector).length <= 1) attributes[name] = value;
  }
  attributes.name = element.getAttribute('name')?.slice(0, MAX_ATTRIBUTE_LENGTH);
  if (element.matches('[type=password]')) attributes.type = 'password';
  if (withLooks)
    Object.assign(attributes, { class: removeStateClasses(element, classOf(element)), icon: iconOf(element) });
  const kept = Object.entries(attributes).filter((entry): entry is [string, string] => Boolean(entry[1]));
  return kept.length > 0 ? Object.fromEntries(kept) : undefined;
}

export function sharesAttribute(wanted: ElementDescriptor, found: ElementDescriptor, ...names: string[]): boolean {
  return names.some((name) => wanted.attributes?.[name] && wanted.attributes[name] === found.attributes?.[name]);
}

/** An id or test id, which no other element had. */
export function sharesIdentity(wanted: ElementDescriptor, found: ElementDescriptor): boolean {
  return sharesAttribute(wanted, found, ...UNIQUE);
}

export function identitySelector({ attributes }: Pick<ElementDescriptor, 'attributes'>): string {
  return UNIQUE.flatMap((name) => (attributes?.[name] ? `[${name}="${CSS.escape(attributes[name])}"]` : [])).join(',');
}
