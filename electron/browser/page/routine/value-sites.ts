import type { ElementDescriptor } from '#shared/descriptor';
import type { OutputType } from '#shared/output';
import { SECRET } from '../../injected/dom/control-state';
import { closestDeep, FIELDS, nameOf, normalise, queryDeep, roleOf, textOf } from '../dom';
import { attributesOf, classOf, identitySelector } from './attributes';
import { type Candidate, compact } from './decide';
import { labelOf } from './labels';
import { ancestorsOf, type Piece, piecesOf } from './pieces';
import { isPageTitle, surroundingsOf } from './surroundings';
import { dataCellOf, mayBeNamed, ROW } from './tables';
import { isFigure, isPlaceholder, isWording, periodOf, sameWords, withoutColon, wordsOf } from './wording';

/** A place on the page that shows a value. */
export interface Site extends Candidate {
  piece: Piece;
  raw: string;
  /** Holds the value with its label. */
  group: Element;
}

/** A value with the words of its own line around it. */
export interface Split {
  raw: string;
  label?: string;
  suffix?: string;
}

const TOGGLE = '[type=checkbox],[type=radio],[role=switch],[role=checkbox]';
const CLAUSE_BREAK = /\s[·•|–—]\s|[;,]\s(?!\d{4}\b)/u;
const CHOSEN =
  '[role=tab][aria-selected=true],[aria-pressed=true],option:checked,[type=radio]:checked,[role=combobox]:not(input,select),button[aria-haspopup],button.active';
const LABEL_REACH = 4;

export function shownText({ element, text }: Piece): string {
  if (element.matches(SECRET)) return '';
  if (element.matches(TOGGLE)) return String(element.matches(':checked,[aria-checked=true]'));
  if (element instanceof HTMLSelectElement) return normalise(element.selectedOptions[0]?.text ?? '');
  return element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement ? element.value : text;
}

/** Splits a line at `raw`, keeping the words of its clause that do not change with other values. */
export function splitAt(text: string, start: number, raw: string): Split {
  const before = (text.slice(0, start).split(CLAUSE_BREAK).at(-1) ?? '').trim();
  const [after = ''] = text.slice(start + raw.length).split(CLAUSE_BREAK);
  const suffix = (/^[^\p{Nd}(]*/u.exec(after)?.[0] ?? '').trim();
  // In "Showing 12 of 40", the first figure is as changeable as the second.
  const label = withoutColon(before).replace(/\d[\d,.–-]{0,40}(?: (?:to|-|–) [\d,.]{1,40})?(?= of$)/, '#');
  return { raw, label: label || undefined, suffix: /\p{L}/u.test(suffix) ? suffix : undefined };
}

/** The longest runs of words in a line that are figures, such as `$1,200.50` or `2 Jan 2027`. */
export function figuresIn(text: string): Split[] {
  const words = [...text.slice(0, 500).matchAll(/\S+/g)];
  const figures: Split[] = [];
  for (let from = 0; from < words.length; from++) {
    for (let to = Math.min(words.length - 1, from + 5); to >= from; to--) {
      const [start, last] = [words[from]?.index ?? 0, words[to]];
      const raw = text.slice(start, (last?.index ?? 0) + (last?.[0].length ?? 0)).replace(/[.,;!]$/, '');
      if (!isFigure(raw) || /[·•|]|:$|^:|\s\(|\s[+–—]|[,;]\s(?!\d{4}\b|\d\d?:)/.test(raw)) continue;
      // A sign or bracket before an unknown unit belongs to the figure, never to its label.
      const [sign = ''] = /(?<!\S)[-−(<>~≈]\p{L}{1,4}\.? $/u.exec(text.slice(0, start)) ?? [];
      figures.push(splitAt(text, start - sign.length, sign + raw));
      from = to;
      break;
    }
  }
  return figures;
}

/** Brackets mean a loss in accounts. After a word, or in a link, tab or heading, they hold a count. */
function findBracketedCount({ element }: Piece, text: string): Split | undefined {
  const [, label = '', raw] = /^([^\d():]*?)(?<!\s)\s*[([](\d{1,3}(?:[,. ]\d{3})+|\d+)[)\]]$/u.exec(text) ?? [];
  const isCount =
    raw && ((label !== '' && /^\d+$/.test(raw)) || element.closest('a,button,[role=tab],li,h1,h2,h3,h4') !== null);
  return isCount ? { raw, label: label || undefined } : undefined;
}

/** The ways in which a piece may hold a value: in a sentence, after a colon, or as a whole. */
export function splitsOf(piece: Piece, as: OutputType): Split[] {
  const text = shownText(piece);
  const count = as === 'number' && findBracketedCount(piece, text);
  if (count) return [count, { raw: text }];
  if (piece.nodes.length === 0 || isFigure(text)) return [{ raw: text }];
  const afterColons = text.split(CLAUSE_BREAK).flatMap((clause, _, clauses): Split[] => {
    const [, label = '', raw = ''] = /^([^:：]+?)(?<!\s)\s*(?:：|:(?:\s|$))\s*(?!\s)(.*)$/.exec(clause) ?? [];
    // A comma inside a text value does not end it.
    const hasOneLabel = clauses.length > 1 && text.split(': ').length === 2 && !/\s[·•|]\s/.test(text);
    return isWording(label) ? [{ label, raw: hasOneLabel ? text.slice(text.indexOf(': ') + 2) : raw }] : [];
  });
  if (as !== 'number' && as !== 'date') return [...afterColons, { raw: text }];
  // After a number comes its unit; after a labelled date, such things as who made the change.
  const figures = figuresIn(text).map((split) =>
    as === 'date' && split.label ? { ...split, suffix: undefined } : split,
  );
  return [
    ...figures,
    ...afterColons.filter(({ label }) => figures.every((figure) => figure.label !== label)),
    { raw: text },
  ];
}

/** The period that the page's title, or its chosen tab or option, names. */
export function shownPeriod(): string | undefined {
  const title = [...document.querySelectorAll('h1,h2')].find(isPageTitle);
  const chosen = [...document.querySelectorAll(CHOSEN)].filter((choice) =>
    (choice.closest('select') ?? choice).checkVisibility(),
  );
  const texts = chosen.map((choice) => (choice instanceof HTMLInputElement ? nameOf(choice) : textOf(choice, 40)));
  return periodOf([title && textOf(title), ...texts].join(' | ')) || undefined;
}

/** The nearest element with an id that shows nothing but this piece. */
function holderOf({ element }: Piece): Element {
  const wrappers = [element, ...ancestorsOf(element).take(2)].filter((outer) => piecesOf(outer, 2).length < 2);
  return wrappers.find((outer) => identitySelector({ attributes: attributesOf(outer, false) })) ?? element;
}

export function siteOf(piece: Piece, split: Split): Site {
  const { element } = piece;
  const { href: _href, ...handles } = attributesOf(holderOf(piece), false) ?? {};
  const attributes = { ...handles, ...(classOf(element) && { class: classOf(element) }) };
  const isTitle = isPageTitle(element) || element.matches('[role=status],[role=alert]');
  const neighbour = split.label || isTitle ? null : labelOf(piece);
  // What merely stands before an element with an id is as likely another account's text as a label.
  const isLoose = !neighbour?.firm && identitySelector({ attributes }) !== '' && !periodOf(neighbour?.text);
  const label = split.label ?? (isLoose ? undefined : neighbour?.text);
  const found = compact({
    role: roleOf(element),
    name: '',
    tag: element.localName,
    label,
    suffix: split.suffix,
    percent: split.raw.includes('%'),
    ...surroundingsOf({ element, kind: 'value', wording: label ?? '' }),
    period: shownPeriod(),
    attributes: Object.keys(attributes).length > 0 ? attributes : undefined,
  });
  return { element, found, piece, raw: split.raw, group: neighbour?.group ?? dataCellOf(element)?.cell ?? element };
}

export function isValuePiece({ element, nodes, text }: Piece): boolean {
  return (
    nodes.length === 0 || /\p{Nd}/u.test(text) || !closestDeep(element, 'dt,label,legend,thead,[role=columnheader]')
  );
}

function piecesNear(wanted: ElementDescriptor): Piece[] {
  const { label, suffix, column, nearby, attributes, tag } = wanted;
  const within = (elements: Element[]): Piece[] =>
    elements.flatMap((element) => {
      const pieces = element.checkVisibility({ visibilityProperty: true }) ? piecesOf(element) : [];
      return pieces.length > 0 || !element.checkVisibility() ? pieces : [{ element, nodes: [], text: '' }];
    });
  if (column) {
    return within(queryDeep(ROW).filter((row) => !row.querySelector(ROW) && mayBeNamed(row, nearby)));
  }
  const words = label ?? suffix;
  if (words === undefined) {
    const byClass = `${CSS.escape(tag)}${(attributes?.class?.split(' ') ?? []).map((name) => `.${CSS.escape(name)}`).join('')}`;
    return within(queryDeep(identitySelector(wanted) || byClass));
  }
  const [word = ''] = wordsOf(words).toSorted((a, b) => b.length - a.length);
  const pieces = piecesOf(document.body);
  const mentions = pieces.map(({ text }) => text.toLowerCase().includes(word));
  return pieces.filter(
    ({ element }, index) =>
      element.matches(`${FIELDS},[aria-labelledby]`) ||
      mentions.slice(Math.max(0, index - LABEL_REACH), index + LABEL_REACH).includes(true),
  );
}

/** Every site with the descriptor's label or column that shows a value of its kind, or a placeholder for one. */
export function sitesLike(wanted: ElementDescriptor, as: OutputType): Site[] {
  const isOfKind = (raw: string): boolean =>
    isPlaceholder(raw) ||
    (as === 'number'
      ? isFigure(raw) && raw.includes('%') === Boolean(wanted.percent)
      : as !== 'date' || /\p{Nd}/u.test(raw));
  const agrees = (a = '', b = ''): boolean => sameWords(a, b);
  return piecesNear(wanted)
    .filter(isValuePiece)
    .flatMap((piece) => {
      const text = shownText(piece);
      const splits = [...(as === 'string' ? splitsLike(text, wanted) : []), ...splitsOf(piece, as)]
        .filter(({ raw, suffix }) => isOfKind(raw) && agrees(suffix, wanted.suffix))
        .filter(({ label }) => label === undefined || agrees(label, wanted.label));
      const sites = splits.map((split) => siteOf(piece, split));
      const matching = sites.filter(({ found }) => agrees(found.column, wanted.column) && labelAgrees(wanted, found));
      // The first split is the closest reading of a piece; only figures can occur in it twice.
      return as === 'number' ? matching : matching.slice(0, 1);
    })
    .filter(({ raw, piece }) => raw !== '' || !wanted.label || piece.nodes.length === 0);
}

function labelAgrees(wanted: ElementDescriptor, found: ElementDescriptor): boolean {
  return wanted.label === undefined ? !periodOf(found.label) : sameWords(found.label ?? '', wanted.label);
}

/** A text value in a sentence has no shape of its own, so the recorded words mark it off. */
function splitsLike(text: string, { label = '', suffix = '' }: ElementDescriptor): Split[] {
  if (!label && !suffix) return [];
  return text.split(CLAUSE_BREAK).flatMap((clause) => {
    const end = suffix ? clause.lastIndexOf(suffix) : clause.length;
    const opens = label === '' || clause.startsWith(suffix ? label : `${label} `);
    if (!opens || end <= label.length) return [];
    const raw = clause.slice(label.length, end).replace(/^\s*:/, '').trim();
    return [{ raw, label: label || undefined, suffix: suffix || undefined }];
  });
}
