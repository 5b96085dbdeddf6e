import type { ElementDescriptor } from '#shared/descriptor';
import { describeTarget } from '#shared/routine-text';
import { sharesAttribute, sharesIdentity } from './attributes';
import { inNamedRecord } from './surroundings';
import { namesSamples, periodOf, sameKey, sameText, sameWords } from './wording';

export interface Candidate {
  element: Element;
  found: ElementDescriptor;
}

export interface Drift<Problem = 'missing' | 'ambiguous'> {
  problem: Problem;
  detail: string;
}

/** Keeps a task file readable. */
export function compact(descriptor: ElementDescriptor): ElementDescriptor {
  const { role, name, tag, ...clues } = descriptor;
  return { role, name, tag, ...Object.fromEntries(Object.entries(clues).filter(([, clue]) => clue)) };
}

export function toldApartBy(own: ElementDescriptor, twins: ElementDescriptor[]): ElementDescriptor['told_apart_by'] {
  const clues = twins
    .filter((twin) => sameKey(twin.nearby, own.nearby) && sameText(twin.column, own.column))
    .map((twin) =>
      sameText(twin.section, own.section) ? (twin.region === own.region ? 'attributes' : 'region') : 'section',
    );
  return clues.length > 0 ? [...new Set(clues)] : undefined;
}

function sameSection(wanted: ElementDescriptor, found: ElementDescriptor): boolean {
  return sameWords(wanted.section ?? '', found.section ?? '');
}

function sectionAgrees(wanted: ElementDescriptor, found: ElementDescriptor, mayMove: boolean): boolean {
  if (sameSection(wanted, found)) return true;
  if (wanted.told_apart_by?.includes('section') || wanted.region === 'dialog') return false;
  if (periodOf(wanted.section) !== periodOf(found.section)) return false;
  if (namesSamples(found.section) && !namesSamples(wanted.section)) return false;
  if (!wanted.section || (mayMove && !found.section)) return true;
  return sharesIdentity(wanted, found) || sharesAttribute(wanted, found, 'href');
}

function attributesAgree(wanted: ElementDescriptor, found: ElementDescriptor): boolean {
  const names = Object.keys(wanted.attributes ?? {});
  return (
    sharesIdentity(wanted, found) || (names.length > 0 && names.every((name) => sharesAttribute(wanted, found, name)))
  );
}

/** Why this look-alike is not the element, or null. No other clue outweighs one of these. */
function contradiction(wanted: ElementDescriptor, { element, found }: Candidate, mayMove: boolean): string | null {
  if (wanted.nearby ? !inNamedRecord(element, wanted, found) : found.nearby && !sharesIdentity(wanted, found)) {
    const isItsOwnKey = !wanted.nearby && sameKey(found.nearby, wanted.name || wanted.section);
    if (!isItsOwnKey) return found.nearby ? `is in "${found.nearby}"` : 'is in no such row';
  }
  if (!sectionAgrees(wanted, found, mayMove))
    return found.section ? `is under "${found.section}"` : 'is under no heading';
  const regionBinds = wanted.told_apart_by?.includes('region') || [wanted.region, found.region].includes('dialog');
  if (regionBinds && wanted.region !== found.region) return 'is in another part of the page';
  if (wanted.attributes?.href?.startsWith('/') && found.attributes?.href?.startsWith('http'))
    return 'leads to another site';
  if (wanted.period !== found.period) return 'is for another period';
  if (wanted.told_apart_by?.includes('attributes') && !attributesAgree(wanted, found))
    return 'cannot be told from its look-alike';
  return null;
}

const TIE_BREAKERS: ((wanted: ElementDescriptor, found: ElementDescriptor) => boolean)[] = [
  (wanted, found) => Boolean(wanted.section) && sameSection(wanted, found),
  (wanted, found) => Boolean(wanted.column) && sameText(wanted.column, found.column),
  sharesIdentity,
  (wanted, found) => sharesAttribute(wanted, found, 'href'),
  (wanted, found) => sharesAttribute(wanted, found, 'name'),
  // These only settle what was already so when the element was recorded; a new twin is a doubt.
  (wanted, found) => wanted.told_apart_by !== undefined && sameSection(wanted, found),
  (wanted, found) => wanted.region === found.region && found.region !== undefined,
];

/** Picks the one candidate that no clue contradicts. `mayMove` lets a control leave its heading, as for a toolbar. */
export function decide<Match extends Candidate>(
  wanted: ElementDescriptor,
  candidates: Match[],
  { mayMove, equivalent }: { mayMove: boolean; equivalent?: (a: Match, b: Match) => boolean },
): Match | Drift {
  const objections = candidates.map((candidate) => contradiction(wanted, candidate, mayMove));
  let left = candidates.filter((_, index) => objections[index] === null);
  // Two rows with one name are two things, whatever their links or ids say: those differ by account.
  for (const agrees of TIE_BREAKERS.slice(0, wanted.nearby && !wanted.told_apart_by ? 2 : undefined)) {
    const agreeing = left.filter(({ found }) => agrees(wanted, found));
    if (agreeing.length > 0) left = agreeing;
  }
  const [first, ...others] = left;
  if (!first) {
    const hint = objections[0] ? ` The nearest match ${objections[0]}.` : '';
    return { problem: 'missing', detail: `The page does not show ${describeTarget(wanted)}.${hint}` };
  }
  if (others.every((other) => equivalent?.(first, other))) return first;
  return { problem: 'ambiguous', detail: `${left.length} elements could be ${describeTarget(wanted)}.` };
}
