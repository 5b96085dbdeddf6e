import type { ElementDescriptor } from '#shared/descriptor';
import type { AnchorOptions } from '#shared/model/anchor';
import type { CollectionCandidate, ReportedRow } from '#shared/model/collection';
import type { OutputType } from '#shared/output';
import { getControlValue } from '../injected/dom/control-state';
import { listCollections } from '../injected/extraction/collection-anchors';
import { describeCollection, findCollection } from '../injected/extraction/collections';
import { findPointedSite, listAnchors } from '../injected/extraction/value-anchors';
import type { Pointed } from '../profile-browser';
import { describeElement } from './describe';
import { locateElement } from './locate';
import { recall } from './memory';
import { inThisFrame } from './pointing';
import { visibleText } from './reading';
import { stableSelector } from './routine/selector';
import { isRedrawn, markRedrawn } from '../injected/dom/mutations';
import { findValue } from './read-value';
import { raise } from './signals';
import { piecesOf } from './routine/pieces';

export { readCollectionPage, scrollCollection } from '../injected/extraction/collection-page';
export { listCandidatesShowing, listValueCandidates } from '../injected/extraction/value-candidates';
export { readValue, scrollToValue } from './read-value';

type PointedValue = Pick<Pointed, 'descriptor' | 'text' | 'methods'>;

export function listCollectionCandidates(sample?: ReportedRow | null): CollectionCandidate[] {
  return listCollections(sample ?? undefined).map((candidate) => ({
    ...candidate,
    element: inThisFrame(candidate.element),
  }));
}

/** Returns what the control that `descriptor` names holds, or null if the page has no such control now. */
export function readControl(descriptor: ElementDescriptor): string | null {
  const located = locateElement(descriptor);
  return ('element' in located ? getControlValue(located.element) : null) ?? null;
}

/** Whether what `descriptor` names, or else the whole page, is as it was before the last input, with a timer or a message still to come. */
export function isRedrawPending(
  descriptor: ElementDescriptor | null,
  as: OutputType,
  hasSilentStream: boolean,
): boolean {
  const found = descriptor && (as === 'table' ? findCollection(descriptor) : findValue(descriptor, as));
  return !(found && 'problem' in found) && !isRedrawn(found?.element) && (hasSilentStream || raise('scheduled'));
}

/** The figures that CSS draws, which are in no text of the document. */
export function readGeneratedText(): string {
  const nodes = piecesOf(document.body).flatMap(({ nodes: own }) => own.filter(({ isConnected }) => !isConnected));
  return nodes.map(({ data }) => data).join('\n');
}

/** The text that the document shows, without what its fields hold. */
export function readVisibleText(): string {
  return document.body?.innerText ?? '';
}

function describePointedValue(element: Element, as: OutputType, options: AnchorOptions): PointedValue | null {
  if (as === 'table') {
    const descriptor = describeCollection(element);
    const found = descriptor && findCollection(descriptor);
    const columns = Object.keys(descriptor?.columns ?? {}).join(', ');
    return descriptor && found && 'rows' in found
      ? {
          descriptor: markRedrawn(descriptor, found.element),
          text: `${found.rows.length} rows: ${columns}`,
          methods: [],
        }
      : null;
  }
  const site = findPointedSite(element, as);
  const anchors = listAnchors(site, as, options);
  const [, descriptor] = anchors.find(([method]) => method === (options.method ?? method)) ?? [];
  return descriptor ? { descriptor, text: site.raw, methods: anchors.map(([method]) => method) } : null;
}

export function pointAt(token: number, as: OutputType | 'identity', options: AnchorOptions): Pointed | null {
  const element = recall(token);
  if (!element) return null;
  const selector = stableSelector(element);
  // An identity is later read by its selector alone, so what that gives is what the operator must see.
  const value =
    as === 'identity'
      ? { descriptor: describeElement(element), text: visibleText(selector) ?? '', methods: [] }
      : describePointedValue(element, as, options);
  if (!value?.text) return null;
  const { x, y, width, height } = element.getBoundingClientRect();
  return { ...value, descriptor: inThisFrame(value.descriptor), selector, box: { x, y, width, height } };
}
