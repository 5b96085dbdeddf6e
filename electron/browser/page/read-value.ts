import type { ElementDescriptor } from '#shared/descriptor';
import type { OutputType } from '#shared/output';
import { describeTarget } from '#shared/routine-text';
import type { LocaleContext } from '#shared/util/locale-context';
import { type ChangeState, getChangeState } from '../injected/dom/mutations';
import type { ReadProblem } from '../injected/extraction/collections';
import { getLocaleContext } from '../injected/extraction/locale';
import { findStructuralValue, type FoundValue, isStructural } from '../injected/extraction/structural-values';
import { classOf, identitySelector, sharesAttribute } from './routine/attributes';
import { compact, decide, toldApartBy } from './routine/decide';
import { isBusy, pageIsBusy } from './routine/loading';
import { holds, type Piece, samePiece } from './routine/pieces';
import { dataCellOf, isIrregular } from './routine/tables';
import { type Site, sitesLike } from './routine/value-sites';
import { isPlaceholder } from './routine/wording';

export interface Reading extends ChangeState {
  raw: string;
  context: LocaleContext;
}

function isAnchored({ label, suffix, column, attributes, role, tag }: ElementDescriptor): boolean {
  const handle = identitySelector({ attributes }) || attributes?.class;
  return Boolean(label ?? suffix ?? column ?? handle) || tag === 'h1' || role === 'status' || role === 'alert';
}

/** Digits in separate elements, such as a footnote mark or raised cents, would run together as another number. */
function hasRunTogetherDigits({ nodes }: Piece): boolean {
  const filled = nodes.filter((node) => node.data.trim() !== '');
  return filled.some((node, index) => {
    const previous = filled[index - 1];
    return (
      previous && previous.parentNode !== node.parentNode && /\d\s*$/.test(previous.data) && /^\s*\d/.test(node.data)
    );
  });
}

/** Something else in the same box is built the way the value was, as when a badge has come between label and value. */
function isDisplaced(wanted: ElementDescriptor, site: Site): boolean {
  const isBuiltAlike = (element: Element): boolean =>
    element.localName === wanted.tag && classOf(element) === (wanted.attributes?.class ?? '');
  if (isBuiltAlike(site.element) || !wanted.attributes?.class) return false;
  return [...site.group.getElementsByTagName(wanted.tag)].some(
    (other) => isBuiltAlike(other) && !holds(other, site.element),
  );
}

function findSite(wanted: ElementDescriptor, as: OutputType): Site | ReadProblem {
  if (!isAnchored(wanted)) return { problem: 'missing', detail: 'The value has no label, header or id to find it by.' };
  const sites = sitesLike(wanted, as);
  // Of several texts under one label, the value is the one that is styled as it was.
  const styled = sites.filter(({ found }) => sharesAttribute(wanted, found, 'class'));
  const candidates = sites.filter((site) => styled.includes(site) || !styled.some(({ group }) => group === site.group));
  const site = decide(wanted, candidates, { mayMove: false });
  if ('problem' in site) return site.problem === 'missing' && pageIsBusy() ? { ...site, problem: 'loading' } : site;
  const subject = describeTarget(wanted);
  if (
    isPlaceholder(site.raw) ||
    isBusy(site.piece.nodes.length > 0 && site.group !== document.body ? site.group : site.element)
  ) {
    return { problem: 'loading', detail: `The page shows only a placeholder for ${subject}.` };
  }
  const inTable = wanted.column && !wanted.beside ? dataCellOf(site.element) : null;
  if (
    isDisplaced(wanted, site) ||
    (inTable && isIrregular(inTable, wanted.nearby)) ||
    (as === 'number' && hasRunTogetherDigits(site.piece))
  ) {
    return { problem: 'ambiguous', detail: `More than one text could be the value of ${subject}.` };
  }
  return site;
}

export function describeSite(site: Site, as: OutputType): ElementDescriptor {
  const twins = isAnchored(site.found)
    ? sitesLike(site.found, as).filter(({ piece }) => !samePiece(piece, site.piece))
    : [];
  return compact({
    ...site.found,
    told_apart_by: toldApartBy(
      site.found,
      twins.map(({ found }) => found),
    ),
  });
}

export function findValue(descriptor: ElementDescriptor, as: OutputType): FoundValue | ReadProblem {
  return isStructural(descriptor) ? findStructuralValue(descriptor, as) : findSite(descriptor, as);
}

export function readValue(descriptor: ElementDescriptor, as: OutputType): Reading | ReadProblem {
  const found = findValue(descriptor, as);
  if ('problem' in found) return found;
  const { element, raw } = found;
  return { raw, context: getLocaleContext(element, raw), ...getChangeState(element) };
}

/** Returns whether the value was out of view. */
export function scrollToValue(descriptor: ElementDescriptor, as: OutputType): boolean {
  const found = findValue(descriptor, as);
  if ('problem' in found) return false;
  const { top, bottom } = found.element.getBoundingClientRect();
  const isOutOfView = top >= innerHeight || bottom <= 0;
  if (isOutOfView) found.element.scrollIntoView({ block: 'center', behavior: 'instant' });
  return isOutOfView;
}
