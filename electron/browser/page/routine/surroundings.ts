import type { ElementDescriptor } from '#shared/descriptor';
import { closestDeep, namingElements, normalise, roleOf, textOf } from '../dom';
import { ancestorsOf, holds, isInitials, looksAlike, type Piece, piecesOf } from './pieces';
import { cellsOf, columnNamer, dataCellOf, headerRowsOf, ROW, rowClues, rowIsNamed } from './tables';
import { isFigure, isPlaceholder, sameKey, sameText, withoutCount } from './wording';

const HEADING = 'h1,h2,h3,h4,h5,h6,[role=heading],legend,caption,summary';
const DIALOG = 'dialog,[role=dialog],[role=alertdialog]';
const APART = `${DIALOG},nav,aside,[role=navigation],[role=complementary],[role=menu]`;
const LANDMARK = `${APART},main,body>header,body>footer,[role=main],[role=banner],[role=contentinfo]`;
const GREETING =
  /^(welcome|hello|hi|good (morning|afternoon|evening)|willkommen|hallo|bonjour|bienvenue|hola|olá)[ ,!]/i;
const MAX_SIBLINGS = 80;
const MAX_CARD_DEPTH = 7;

/** What is being placed: a control, a field or a value, and the words that already name it. */
export interface Subject {
  element: Element;
  kind: 'control' | 'field' | 'value';
  wording: string;
}

export function isPageTitle(heading: Element): boolean {
  if (!heading.matches('h1,h2') || heading.closest(DIALOG)) return false;
  const text = textOf(heading);
  const isOnly = heading.parentElement?.querySelectorAll(heading.localName).length === 1;
  if (heading.localName === 'h1' && document.getElementsByTagName('h1').length === 1) return true;
  return GREETING.test(text) || (isOnly && normalise(document.title).includes(text));
}

/** A heading, or the bar that holds one. A neighbouring card's or a banner's heading does not count. */
function headingIn(sibling: Element): Element | null {
  if (sibling.matches(HEADING)) return sibling;
  const first = sibling.firstElementChild;
  const isBar = sibling.matches('header,hgroup,[class*=head],[class*=title]') || sibling.childElementCount === 1;
  if (!isBar || !first) return null;
  return sibling.childElementCount === 1 ? headingIn(first) : sibling.querySelector(HEADING);
}

function sectionOf({ element, wording }: Subject): string | undefined {
  let outranks = 7;
  for (const node of [element, ...ancestorsOf(element)]) {
    if (
      node !== element &&
      node.matches(`section,fieldset,form,[role=region],[role=group],[role=tabpanel],${DIALOG}`)
    ) {
      const [source] = namingElements(node);
      const name = source ? textOf(source) : node.getAttribute('aria-label');
      if (name && !sameText(name, wording)) return name;
    }
    if (node.matches(APART)) return;
    let count = node.matches(ROW) ? MAX_SIBLINGS : 0;
    for (
      let other = node.previousElementSibling;
      other && count++ < MAX_SIBLINGS;
      other = other.previousElementSibling
    ) {
      const heading = headingIn(other);
      if (!heading?.checkVisibility()) continue;
      if (isPageTitle(heading)) return;
      const level = Number(heading.localName[1]) || 0;
      const text = withoutCount(textOf(heading, 100, (child) => child.matches('button,[class*=badge],[class*=count]')));
      if (level >= outranks || text === '' || isFigure(text)) continue;
      if (!sameText(text, wording)) return text;
      // This heading is the value's label; its equals label other values.
      outranks = level || outranks;
    }
  }
  return;
}

function regionOf(element: Element): string | undefined {
  if (closestDeep(element, DIALOG)) return 'dialog';
  const landmark = closestDeep(element, LANDMARK);
  return landmark ? roleOf(landmark) : undefined;
}

function isRepeated(card: Element, { element, kind, wording }: Subject): boolean {
  return [card.previousElementSibling, card.nextElementSibling].some((other) => {
    if (!other || !looksAlike(card, other)) return false;
    if (wording && piecesOf(other, 20).some(({ text }) => sameText(text, wording))) return true;
    const sameBuild =
      card.firstElementChild && other.firstElementChild && looksAlike(card.firstElementChild, other.firstElementChild);
    return (
      kind === 'control' &&
      sameBuild &&
      (card.classList.length > 0 || !wording) &&
      other.querySelector(element.localName)
    );
  });
}

function leadOf(card: Element, { element, kind, wording }: Subject): Piece | undefined {
  // Words that open every item, as in "<a>Edit</a> Winter sale", do not name one.
  const neighbour = card.nextElementSibling ?? card.previousElementSibling;
  const opensEach = kind === 'control' && neighbour !== null && sameText(piecesOf(neighbour, 1)[0]?.text, wording);
  const lead = piecesOf(card, 5).find(
    (piece) =>
      !(opensEach && sameText(piece.text, wording)) &&
      !isPlaceholder(piece.text) &&
      !isInitials(piece) &&
      !isFigure(piece.text) &&
      !piece.element.closest('button,[class*=badge],[class*=status]'),
  );
  const isOwn =
    lead && (holds(element, lead.element) || lead.element.contains(element) || sameText(lead.text, wording));
  return lead && !isOwn && !lead.element.closest('label,dt,th') ? lead : undefined;
}

/** The name of the list item or card around the subject. */
function cardKey(subject: Subject): string | undefined {
  for (const card of ancestorsOf(subject.element).take(MAX_CARD_DEPTH)) {
    if (card.matches(`body,${LANDMARK}`)) return;
    const isItem = card.matches('li,[role=listitem]') || isRepeated(card, subject);
    if (!isItem && !card.matches('article,[class*=card],[class*=item],[class*=tile]')) continue;
    const own =
      subject.kind === 'control' && piecesOf(card, 1).find(({ element }) => element.contains(subject.element));
    // In a line such as "Winter sale <a>Edit</a>", the name is the rest of the line.
    const rest = own && isItem ? normalise(own.text.replace(subject.wording, '')) : '';
    if (rest && !isFigure(rest)) return rest.slice(0, 200);
    const lead = leadOf(card, subject);
    const isTitle = lead && !lead.element.closest(HEADING) && lead.element.matches('[class*=title],[class*=name]');
    if (lead && (isItem || isTitle))
      return withoutCount(lead.text) === lead.text || isItem ? lead.text.slice(0, 200) : undefined;
  }
  return;
}

/** One dialog serves every row of a list, so what it asks about is all that ties it to one. */
function dialogSubject(element: Element): string | undefined {
  const dialog = closestDeep(element, DIALOG);
  const texts = dialog ? piecesOf(dialog, 8).map(({ text }) => text) : [];
  const quoted = texts.map((text) => /["“„«]\s?([^"“”»]+?)\s?["“”»]/.exec(text.slice(0, 2000))?.[1]).find(Boolean);
  return (quoted ?? texts.filter((text) => /[\p{L}\p{N}] ?[?？]/u.test(text)).join(' ')).slice(0, 200) || undefined;
}

/** A row that is itself clicked is named by its cells, like a control inside one of them. */
function findDataCell(element: Element): ReturnType<typeof dataCellOf> {
  return dataCellOf((element.matches(ROW) && cellsOf(element)[0]) || element);
}

export function surroundingsOf(subject: Subject): Partial<ElementDescriptor> {
  const { element, kind, wording } = subject;
  const clues = { section: sectionOf(subject), region: regionOf(element) };
  const place = findDataCell(element);
  if (!place) return { nearby: cardKey(subject) ?? dialogSubject(element), ...clues };
  const headers = headerRowsOf(place.table);
  if (headers.includes(place.row)) return clues;
  // A labelled cell of a table without headers is a line of a form or a fact sheet, not a record.
  if (headers.length === 0 && kind !== 'control' && wording) return { nearby: cardKey(subject), ...clues };
  const columnOf = columnNamer(place.table);
  const row = rowClues(place.row, columnOf, kind === 'value' ? place.cell : undefined);
  return { ...row, column: (element !== place.row && columnOf(place.cell)) || undefined, ...clues };
}

/** A card that is alone on the page is not seen as one, but its name still leads it. */
function isLedBy(element: Element, key: string | undefined): boolean {
  return ancestorsOf(element)
    .take(MAX_CARD_DEPTH)
    .some((card) => {
      const [lead, ...more] = card.firstElementChild ? piecesOf(card.firstElementChild, 2) : [];
      return !card.matches(`body,${LANDMARK}`) && lead !== undefined && more.length === 0 && sameKey(lead.text, key);
    });
}

/** Whether the element is in the very row or card that the descriptor names. */
export function inNamedRecord(element: Element, wanted: ElementDescriptor, found: ElementDescriptor): boolean {
  const place = findDataCell(element);
  if (place && found.nearby) return rowIsNamed(place, wanted, found);
  if (wanted.beside) return false;
  return found.nearby
    ? sameKey(found.nearby, wanted.nearby)
    : !found.section === !wanted.section && isLedBy(element, wanted.nearby);
}
