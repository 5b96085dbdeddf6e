import { isVisible, nameOf, queryDeep, textOf } from '../../page/dom';
import { ancestorsOf, holds, piecesOf, precedes } from '../../page/routine/pieces';
import { periodOf } from '../../page/routine/wording';
import { isConcealed } from '../dom/visible-text';
import { type Collection, listTables } from './collections';
import { MORE_LABEL, NEXT_LABEL, PAGE_WORD, PREVIOUS_LABEL } from './paging-words';
import { findStatedTotal, listStatements, parseRemainingPages, type StatedTotal } from './stated-total';

const MAX_SCOPE_DEPTH = 8;
/** In CSS pixels, below the last row. */
const MAX_CONTROL_DISTANCE = 120;
const CONTROL =
  'a,button,input[type=submit],input[type=button],[role=button],[role=link],[onclick],[tabindex],[class*=pag i] li';
const DISABLED = ':disabled,[aria-disabled=true],[class*=disabled i]:not([class*="disabled:"])';
const CURRENT = '[aria-current]:not([aria-current=false]),[class*=active i],[class*=current i],[class*=selected i]';
const PAGER =
  '[class*=pagin i],[class*=pager i],[class*=paging i],[class*=page i][class*=nav i],[id*=pagin i],[id*=pager i],[aria-label*=pagin i]';
const ELSEWHERE =
  'aside,[role=complementary],body>header,[role=banner],[role=menu],[class*=carousel i],[class*=calendar i]';
const PAGE_PARAMETER = /page|^(p|pg|offset|start|skip|pos)$/i;
const DIRECTIONS = {
  next: {
    label: NEXT_LABEL,
    arrow: /^[›>→❯▶▸⟩]$/,
    farArrow: /^(»|>>)$/,
    markup: /next|(chevron|arrow|angle|caret).?right/i,
    step: 1,
  },
  previous: {
    label: PREVIOUS_LABEL,
    arrow: /^[‹<←❮◀◂⟨]$/,
    farArrow: /^(«|<<)$/,
    markup: /prev(?!iew|ent)|(chevron|arrow|angle|caret).?left/i,
    step: -1,
  },
};

export interface Pager {
  next?: Element;
  previous?: Element;
  more?: Element;
  total?: StatedTotal;
  remainingPageCount?: number;
  /** The enabled controls just below the rows that may lead to more of them, though nothing says so. */
  candidates: Element[];
}

const getCommonDepth = (a: Element, b: Element): number =>
  ancestorsOf(a)
    .filter((each) => holds(each, b))
    .toArray().length;

/** Returns a test for whether an element accompanies `collection`, as opposed to one of its rows or another table. */
function createOwnershipTest({ element: own, rows }: Collection): (element: Element) => boolean {
  const rowElements = new Set(rows.map(({ element }) => element));
  const others = listTables().filter((table) => !holds(table, own) && !holds(own, table));
  const isCloser = (other: Element, element: Element): boolean => {
    const difference = getCommonDepth(element, other) - getCommonDepth(element, own);
    // Between two tables, a pager belongs to the one above it.
    return difference === 0 ? precedes(own, other) === precedes(other, element) : difference > 0;
  };
  return (element) =>
    !element.closest(`thead,${ELSEWHERE}`)?.matches(':not(:has(table,[role=grid]))') &&
    ![element, ...ancestorsOf(element)].some((each) => rowElements.has(each) && piecesOf(each, 2).length > 1) &&
    !others.some((other) => holds(other, element) || isCloser(other, element));
}

const stripSymbols = (text: string): string =>
  text.replace(/\([^()]*\)/g, '').replace(/^[^\p{L}\d]+|[^\p{L}\d]+$/gu, '');
const getShownLabel = (control: Element): string =>
  control instanceof HTMLInputElement ? control.value.trim() : textOf(control, 60);
const listLabels = (control: Element): string[] => [
  getShownLabel(control),
  nameOf(control),
  control.getAttribute('title') ?? '',
];

function isEnabled(control: Element): boolean {
  return (
    !control.matches(DISABLED) &&
    !control.parentElement?.matches(`li:is(${DISABLED})`) &&
    getComputedStyle(control).pointerEvents !== 'none'
  );
}

/** An arrow also steps through months or records, so it needs a sign of paging. */
function isInPager(control: Element): boolean {
  const around =
    [...ancestorsOf(control).take(3)].map((each) => textOf(each, 200)).findLast((text) => text.length < 200) ?? '';
  const hints = [...listLabels(control), control.getAttribute('href'), around].join(' ');
  return (
    control.closest(PAGER) !== null ||
    PAGE_WORD.test(hints) ||
    /\b1 ?2\b|\d ?[-–/] ?\d+\b(?![-/.]\d)|\d of \d/.test(around)
  );
}

/** Whether a link's URL differs from the page's only by one step of a page number or an offset. */
function linksToAdjacentPage(control: Element, step: number, rowCount: number): boolean {
  const url = control instanceof HTMLAnchorElement ? URL.parse(control.href) : null;
  if (url?.pathname !== location.pathname || url.origin !== location.origin) return false;
  const current = new URLSearchParams(location.search);
  const changed = [...url.searchParams].filter(([name, value]) => current.get(name) !== value);
  const [[name, value] = ['', '']] = changed;
  if (changed.length !== 1 || !PAGE_PARAMETER.test(name) || /per|size/i.test(name)) return false;
  return (
    Number(value) === Number(current.get(name) ?? 1) + step ||
    (rowCount > 1 && Number(value) === Number(current.get(name) ?? 0) + step * rowCount)
  );
}

/** Returns the control of the page number that is `step` from the current one. */
function findNumberedControl(controls: Element[], step: number, pageNumber: number): Element | undefined {
  const numbered = controls.filter((control) => /^\d{1,5}$/.test(getShownLabel(control)));
  const [first] = numbered;
  const group =
    first &&
    ancestorsOf(first)
      .take(3)
      .find((each) => piecesOf(each, 30).length > 1);
  if (!group) return undefined;
  const numbers = piecesOf(group, 30).flatMap(({ nodes }) =>
    nodes.flatMap(({ data }): string[] => data.match(/\d+/g) ?? []),
  );
  // Choices of a page size, such as 10 25 50, are not consecutive.
  if (!numbers.some((number, index) => Number(numbers[index + 1]) === Number(number) + 1)) return undefined;
  const marked = [...group.querySelectorAll(`${CURRENT},:disabled`)]
    .map(getShownLabel)
    .filter((label) => /^\d+$/.test(label));
  const unlinked = numbers.filter((number) => !numbered.some((control) => getShownLabel(control) === number));
  const [current = pageNumber] = [marked, unlinked].find((labels) => new Set(labels).size === 1) ?? [];
  // At the edge of a block of numbers, an ellipsis stands for the page beyond it.
  const edge = controls.filter((control) => holds(group, control)).at(step > 0 ? -1 : 0);
  return (
    numbered.find((control) => Number(getShownLabel(control)) === Number(current) + step) ??
    (edge && /^(…|\.{3})$/.test(getShownLabel(edge)) ? edge : undefined)
  );
}

/** Returns the button for `step` in a row of two or four that have only icons. On the first page, those for going back are disabled. */
function findIconControl(controls: Element[], step: number, pageNumber: number): Element | undefined {
  const icons = controls.filter((control) => listLabels(control).every((label) => !/[\p{L}\d\p{P}\p{S}]/u.test(label)));
  const rows = Map.groupBy(icons, (control) => Math.round(control.getBoundingClientRect().top / 8)).values();
  const row = rows.find(({ length }) => length === 2 || length === 4) ?? [];
  const [back, forward] = row.slice(row.length / 2 - 1);
  if (!back || !forward || (pageNumber === 1 && isEnabled(back))) return undefined;
  return [step > 0 ? forward : back].find(isEnabled);
}

function findStepControl(
  controls: Element[],
  direction: keyof typeof DIRECTIONS,
  rowCount: number,
  pageNumber: number,
): Element | undefined {
  const { label, arrow, farArrow, markup, step } = DIRECTIONS[direction];
  const getMarkup = (control: Element): string =>
    [
      control,
      ...control.querySelectorAll('svg,i,use,span,img'),
      ...ancestorsOf(control)
        .take(1)
        .filter(({ childElementCount }) => childElementCount === 1),
    ]
      .flatMap((each) =>
        ['class', 'id', 'data-testid', 'data-icon', 'href', 'alt'].map((name) => each.getAttribute(name)),
      )
      .join(' ');
  const tests: ((control: Element) => boolean)[] = [
    (control) => control.matches(direction === 'next' ? '[rel~=next]' : '[rel~=prev]'),
    (control) => listLabels(control).some((text) => label.test(stripSymbols(text))),
    (control) => arrow.test(getShownLabel(control)) && isInPager(control),
    (control) =>
      markup.test(getMarkup(control)) && !/double|last|first|jump/i.test(getMarkup(control)) && isInPager(control),
  ];
  const named = tests.map((test) => controls.filter(test)).find((matches) => matches.length > 0);
  // A disabled control is evidence of the end.
  const innermost = named?.map((control) => control.querySelector(CONTROL) ?? control) ?? [];
  if (named) return [...named, ...innermost].every(isEnabled) ? innermost.at(-1) : undefined;
  const enabled = controls.filter(isEnabled);
  // Beside page numbers or single arrows, a double arrow leads to the first or the last page.
  const hasSteps = controls
    .map(getShownLabel)
    .some((text) => /^\d+$/.test(text) || Object.values(DIRECTIONS).some((each) => each.arrow.test(text)));
  return (
    findNumberedControl(controls, step, pageNumber) ??
    enabled.find((control) => linksToAdjacentPage(control, step, rowCount)) ??
    enabled.find((control) => !hasSteps && farArrow.test(getShownLabel(control)) && isInPager(control))
  );
}

/** Returns a native list whose options are the page numbers. */
function findPageList(scope: Element, isOwn: (element: Element) => boolean): HTMLSelectElement | undefined {
  const listsPages = ({ options }: HTMLSelectElement): boolean =>
    options.length > 1 && [...options].every(({ label }, index) => /\d+/.exec(label)?.[0] === String(index + 1));
  const namesPages = (list: HTMLSelectElement): boolean =>
    PAGE_WORD.test(
      [nameOf(list), list.name, list.id, list.options[0]?.label, textOf(list.parentElement ?? list, 40)].join(' '),
    );
  return [...scope.querySelectorAll('select')].find(
    (list) => listsPages(list) && (namesPages(list) || list.closest(PAGER)) && isOwn(list) && isVisible(list),
  );
}

/** Whether a heading stands between `table` and `control`, and nothing shows that the control turns pages all the same. */
function isInOtherSection(control: Element, table: Element, headings: Element[]): boolean {
  const isSeparated = headings.some(
    (heading) => !holds(control, heading) && precedes(table, heading) === precedes(heading, control),
  );
  const opensOtherRecord =
    control instanceof HTMLAnchorElement &&
    control.protocol.startsWith('http') &&
    control.pathname !== location.pathname &&
    !PAGE_WORD.test(control.pathname);
  return isSeparated && (opensOtherRecord || !isInPager(control));
}

/** Whether `control` is just below the rows, and neither leaves the page, submits a form nor opens a menu. */
function mayContinue(control: Element, { element, rows }: Collection): boolean {
  const rowsBottom = Math.max(
    ...[element, ...rows.slice(-1).map((row) => row.element)].map((each) => each.getBoundingClientRect().bottom),
  );
  const label = getShownLabel(control);
  const isSamePage =
    control instanceof HTMLAnchorElement && control.protocol.startsWith('http')
      ? control.pathname === location.pathname &&
        control.origin === location.origin &&
        !control.matches('[download],[target]')
      : control.matches('a,button,[role=button]') &&
        !(control instanceof HTMLButtonElement && control.type === 'submit' && control.form);
  return (
    isSamePage &&
    control.getBoundingClientRect().top - rowsBottom < MAX_CONTROL_DISTANCE &&
    /\p{L}/u.test(label) &&
    !periodOf(label) &&
    !PREVIOUS_LABEL.test(stripSymbols(label)) &&
    !control.matches('[aria-haspopup],[aria-expanded],[aria-pressed],[role=tab]') &&
    isEnabled(control)
  );
}

/** Finds the controls and the stated total that accompany `collection`. The nearest of each counts. */
export function findPager(collection: Collection, pageNumber: number): Pager {
  const { element, rows } = collection;
  const isOwn = createOwnershipTest(collection);
  const scopes = [element, ...ancestorsOf(element).take(MAX_SCOPE_DEPTH)];
  const outermost =
    scopes.find((scope) => scope.matches('main,[role=main],dialog,[role=dialog]')) ?? scopes.at(-1) ?? element;
  const headings = [...outermost.querySelectorAll('h1,h2,h3,h4,h5,h6')].filter(
    (heading) => !holds(element, heading) && isVisible(heading) && !isConcealed(heading) && !heading.closest(PAGER),
  );
  const controls = queryDeep(CONTROL, outermost).filter(
    (control) =>
      !holds(control, element) && isOwn(control) && isVisible(control) && !isInOtherSection(control, element, headings),
  );
  const lastRow = rows.at(-1)?.element ?? element;
  const more = controls.find(
    (control) =>
      (precedes(lastRow, control) || holds(lastRow, control)) &&
      listLabels(control).some(
        (text) => MORE_LABEL.test(stripSymbols(text)) && !/info|detail|option|filter/i.test(text),
      ),
  );
  const statements = listStatements(element, outermost, isOwn);
  const pageList = findPageList(outermost, isOwn);
  const controlsBelow = controls.filter((control) => precedes(lastRow, control));
  const findStep = (direction: keyof typeof DIRECTIONS): Element | undefined => {
    const { step } = DIRECTIONS[direction];
    return (
      findStepControl(controls, direction, rows.length, pageNumber) ??
      pageList?.options[pageList.selectedIndex + step] ??
      findIconControl(controlsBelow, step, pageNumber)
    );
  };
  return {
    next: findStep('next'),
    previous: findStep('previous'),
    candidates: controlsBelow.filter((control) => mayContinue(control, collection)),
    remainingPageCount: statements.map(parseRemainingPages).find((count) => count !== undefined),
    more: more && isEnabled(more) ? more : undefined,
    total: findStatedTotal(collection, statements, headings),
  };
}
