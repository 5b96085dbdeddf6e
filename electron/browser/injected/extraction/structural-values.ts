import type { ElementDescriptor } from '#shared/descriptor';
import type { OutputType } from '#shared/output';
import { describeTarget } from '#shared/routine-text';
import { roleOf } from '../../page/dom';
import { compact, decide } from '../../page/routine/decide';
import { isBusy, pageIsBusy } from '../../page/routine/loading';
import { holds, piecesOf } from '../../page/routine/pieces';
import { getDeepSelector } from '../../page/routine/selector';
import { surroundingsOf } from '../../page/routine/surroundings';
import { dataCellOf, headerRowsOf } from '../../page/routine/tables';
import { shownPeriod, shownText, type Split, splitsOf } from '../../page/routine/value-sites';
import { isPlaceholder, sameWords } from '../../page/routine/wording';
import { describeList, describeTable, findCollection, type ReadProblem } from './collections';
import { buildFieldSelector, findHeaderRow, findRepeatedItems, getFieldText, queryVisible } from './repeated-items';

const FIELD_KEY = 'value';

export interface FoundValue {
  element: Element;
  raw: string;
}

/** A value that is found by where it stands in the document, not by a label. */
export const isStructural = ({ selector, item_index }: ElementDescriptor): boolean =>
  selector !== undefined || item_index !== undefined;

function listSplits(element: Element, as: OutputType): Split[] {
  const [piece] = piecesOf(element);
  const text = getFieldText([element]);
  const splits = piece
    ? splitsOf(piece.nodes.length === 0 ? piece : { ...piece, text }, as)
    : [{ raw: shownText({ element, nodes: [], text }) }];
  // The last split is the whole text, which is no figure if the text has words too.
  return (as === 'number' || as === 'date') && splits.length > 1 ? splits.slice(0, -1) : splits;
}

/** The words that tell the value from the rest of its element's text. The only figure in a text needs none. */
function describeSplit(element: Element, raw: string, as: OutputType): Pick<ElementDescriptor, 'label' | 'suffix'> {
  const splits = listSplits(element, as);
  const { label, suffix } = (splits.length > 1 && splits.find((split) => split.raw === raw)) || {};
  return { label, suffix };
}

/** Describes a value as a field of the item or row at its position. Null outside a list. */
export function describeByPosition({ element, raw }: FoundValue, as: OutputType): ElementDescriptor | null {
  const table = dataCellOf(element)?.table;
  const list = table && headerRowsOf(table).length > 0 ? null : findRepeatedItems(element);
  const collection = list ? describeList(list) : table && describeTable(table);
  const item = list?.items.find((each) => holds(each, element));
  if (!collection || (list && !item)) return null;
  const items = list?.items.filter((each) => each !== findHeaderRow(list)) ?? [];
  const columns = item ? { [FIELD_KEY]: buildFieldSelector(element, item, items) } : collection.columns;
  const found = findCollection({ ...collection, columns });
  if ('problem' in found) return null;
  const index = found.rows.findIndex((row) =>
    Object.values(row.cells)
      .flat()
      .some((cell) => holds(cell, element)),
  );
  const [key, [cell] = []] =
    Object.entries(found.rows[index]?.cells ?? {}).find(([, cells]) => cells.some((each) => holds(each, element))) ??
    [];
  if (!key || !cell) return null;
  const field = list ? columns?.[key] : cell === element ? undefined : buildFieldSelector(element, cell, [cell]);
  const item_index = index > 0 && index === found.rows.length - 1 ? -1 : index;
  const properties = { columns: undefined, column: list ? undefined : key, field, ...describeSplit(element, raw, as) };
  return { ...compact({ ...collection, ...properties }), item_index };
}

function describeElementAt(element: Element): ElementDescriptor {
  const { section, region } = surroundingsOf({ element, kind: 'value', wording: '' });
  return compact({ role: roleOf(element), name: '', tag: element.localName, section, region, period: shownPeriod() });
}

export function describeBySelector(
  { element, raw }: FoundValue,
  as: OutputType,
  selector = getDeepSelector(element, true),
): ElementDescriptor {
  return compact({ ...describeElementAt(element), selector, ...describeSplit(element, raw, as) });
}

function findElement(descriptor: ElementDescriptor): { element: Element } | ReadProblem {
  const { selector = '', items, item_index, column = '', field = ':scope' } = descriptor;
  if (item_index === undefined) {
    const candidates = queryVisible(selector).map((element) => ({ element, found: describeElementAt(element) }));
    return decide(descriptor, candidates, { mayMove: false });
  }
  const collection = findCollection({ ...descriptor, columns: { [FIELD_KEY]: items ? field : column } });
  if ('problem' in collection) return collection;
  const cells = collection.rows.at(item_index)?.cells[FIELD_KEY] ?? [];
  const [element, other] =
    items || field === ':scope' ? cells : cells.flatMap((cell) => [...cell.querySelectorAll(field)]);
  if (other) return { problem: 'ambiguous', detail: 'The item has several texts where it had one.' };
  return element ? { element } : { problem: 'missing', detail: 'The list has no such item.' };
}

export function findStructuralValue(descriptor: ElementDescriptor, as: OutputType): FoundValue | ReadProblem {
  const found = findElement(descriptor);
  if ('problem' in found) return found.problem === 'missing' && pageIsBusy() ? { ...found, problem: 'loading' } : found;
  const { element } = found;
  const splits = listSplits(element, as);
  const { label, suffix } = descriptor;
  const isNamed = (split: Split): boolean =>
    sameWords(split.label ?? '', label ?? '') && sameWords(split.suffix ?? '', suffix ?? '');
  const [split, other] = splits.length === 1 && !label && !suffix ? splits : splits.filter(isNamed);
  if (isBusy(element) || isPlaceholder(splits[0]?.raw ?? ''))
    return { problem: 'loading', detail: `The page shows only a placeholder for ${describeTarget(descriptor)}.` };
  if (!split || other)
    return { problem: 'ambiguous', detail: `The text of ${describeTarget(descriptor)} has another form than it had.` };
  return { element, raw: split.raw };
}
