import { closestDeep, FIELDS, nameOf, namingElements, textOf } from '../dom';
import { ancestorsOf, holds, looksAlike, type Piece, piecesOf, samePiece } from './pieces';
import { cellsOf, dataCellOf, headerRowsOf } from './tables';
import { isFigure, isPlaceholder, isWording, withoutColon } from './wording';

const MAX_GROUP_PIECES = 60;
const MAX_CARD_PIECES = 4;

export interface Label {
  text: string;
  /** The markup or a small box ties it to its value; otherwise it merely stands before it. */
  firm: boolean;
  /** The smallest element around both. */
  group: Element;
}

function declaredLabel(element: Element): Label | null {
  const text = element.matches(FIELDS)
    ? nameOf(element)
    : namingElements(element)
        // A drop-down may be labelled by its own current choice.
        .filter((source) => !element.contains(source))
        .map((source) => textOf(source))
        .join(' ');
  if (text) return { text, firm: true, group: element };
  const definition = closestDeep(element, 'dd');
  const term = definition?.previousElementSibling;
  if (definition && term?.localName === 'dt') return { text: textOf(term), firm: true, group: definition };
  return null;
}

/** In a table without headers, the cell to the left. */
function cellLabel(cell: Element, row: Element): Label | null {
  const filled = cellsOf(row).filter((other) => other === cell || /[^\s:]/.test(textOf(other, 20)));
  const previous = filled[filled.indexOf(cell) - 1];
  const text = previous ? textOf(previous) : '';
  const isLabel = filled.length === 2 || previous?.localName === 'th' || text.endsWith(':');
  return isLabel && isWording(text) ? { text, firm: true, group: cell } : null;
}

/** The piece is the next label of a list, whose value before it is empty. */
function followsEmptyValue({ element }: Piece, label: Piece): boolean {
  const before = element.previousElementSibling;
  return (
    before !== null &&
    before.textContent.trim() === '' &&
    element !== label.element &&
    looksAlike(element, label.element)
  );
}

function labelAmong(pieces: Piece[], index: number, group: Element): Label | null {
  const [own, first, last] = [pieces[index], pieces[0], pieces.at(-1)];
  if (!own || !first || !last) return null;
  const small = pieces.length <= MAX_CARD_PIECES;
  const isValue = ({ text }: Piece): boolean => isFigure(text) || isPlaceholder(text);
  const valuesLead = own.element.matches('[type=checkbox],[type=radio]') || (isValue(first) && isWording(last.text));
  const side = valuesLead || (index === 0 && small) ? pieces.slice(index + 1) : pieces.slice(0, index).toReversed();
  // In a card, a trend or a second figure may stand between the label and its value.
  const label = small ? side.find((piece) => !isFigure(piece.text)) : side[0];
  if (!label || !isWording(label.text) || followsEmptyValue(own, label)) return null;
  return { text: label.text, firm: (small && group !== document.body) || label.text.endsWith(':'), group };
}

function neighbourLabel(own: Piece, boundary: Element | undefined): Label | null {
  const isOwn = (piece: Piece): boolean =>
    own.nodes.length > 0 ? samePiece(piece, own) : holds(own.element, piece.element);
  for (const group of [own.element, ...ancestorsOf(own.element)]) {
    const pieces = piecesOf(group, MAX_GROUP_PIECES).filter(
      (piece) => isOwn(piece) || (piece.element.closest('button')?.contains(own.element) ?? true),
    );
    const index = pieces.findIndex(isOwn);
    const hasWording = pieces.some((piece) => !isOwn(piece) && /\p{L}/u.test(piece.text) && !isFigure(piece.text));
    if (hasWording) return labelAmong(pieces, index, group);
    if (group === boundary || pieces.length > MAX_CARD_PIECES) break;
  }
  return null;
}

/** The words that say what a value or an unnamed field is. Under a column header there are none. */
export function labelOf(own: Piece): Label | null {
  const place = dataCellOf(own.element);
  if (place && headerRowsOf(place.table).length > 0) return null;
  const label =
    declaredLabel(own.element) ?? (place && cellLabel(place.cell, place.row)) ?? neighbourLabel(own, place?.cell);
  return label && { ...label, text: withoutColon(label.text) };
}
