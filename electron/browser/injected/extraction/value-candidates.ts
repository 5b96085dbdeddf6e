import type { ElementDescriptor } from '#shared/descriptor';
import type { OutputSchema, OutputType } from '#shared/output';
import { inThisFrame } from '../../page/pointing';
import { type Piece, piecesOf } from '../../page/routine/pieces';
import { isValuePiece, siteOf, type Split, splitsOf } from '../../page/routine/value-sites';
import { isFigure, isPlaceholder, wordsOfName } from '../../page/routine/wording';
import { anchorValue, findSitesShowing, getNameFit, type NameFit } from './value-anchors';

const MAX_PIECES = 2000;
const MAX_TEXT_LENGTH = 200;
const LABEL_REACH = 2;
/** This many of the likeliest texts are always tried for each output, and the others only while there is time. */
const LIKELIEST_COUNT = 6;
const SPARE_TIME_MS = 20;

export interface ValueCandidate extends NameFit {
  name: string;
  raw: string;
  /** What labels it, for a message. */
  label: string;
  /** It is one of many in a column or a list. */
  isRepeated: boolean;
  /** Null if it could not be found again, or if several sites show it. */
  element: ElementDescriptor | null;
}

/** The texts that could be the output, those closest to its own words first. */
function listTexts(pieces: Piece[], name: string, as: OutputType): { piece: Piece; split: Split; score: number }[] {
  const words = wordsOfName(name);
  const mentions = pieces.map(
    ({ text }) =>
      words.filter((word) => text.toLowerCase().includes(word.length > 4 ? word.slice(0, -1) : word)).length,
  );
  return pieces
    .flatMap((piece, index) => {
      const before = mentions
        .slice(Math.max(0, index - LABEL_REACH), index + 1)
        .map((count, offset) => count * (offset + 1));
      const score = Math.max(...before, mentions[index + 1] ?? 0);
      const splits = isValuePiece(piece) && piece.text.length <= MAX_TEXT_LENGTH ? splitsOf(piece, as) : [];
      return splits
        .filter(({ raw }) => !isPlaceholder(raw) && (as === 'string' || as === 'boolean' || isFigure(raw)))
        .map((split) => ({ piece, split, score }));
    })
    .toSorted((a, b) => b.score - a.score);
}

function buildCandidate(
  found: ElementDescriptor,
  raw: string,
  { name, goal }: { name: string; goal: string },
  anchor: ElementDescriptor | null,
): ValueCandidate {
  const label = found.label ?? found.column ?? found.suffix ?? '';
  const element = anchor && inThisFrame(anchor);
  return { ...getNameFit(found, name, goal), name, raw, label, isRepeated: found.nearby !== undefined, element };
}

/** Returns the sites on this page that each output may be read from, before it is known what their values are. */
export function listValueCandidates(schema: OutputSchema, goal: string): ValueCandidate[] {
  const pieces = piecesOf(document.body, MAX_PIECES);
  const outputs = Object.entries(schema).filter(([, as]) => as !== 'file' && as !== 'table');
  return outputs.flatMap(([name, as]) => {
    const deadline = performance.now() + SPARE_TIME_MS / outputs.length;
    return listTexts(pieces, name, as).flatMap(({ piece, split, score }, index) => {
      if (!(score > 0 && index < LIKELIEST_COUNT) && performance.now() > deadline) return [];
      const anchor = pieces.length < MAX_PIECES ? anchorValue(split.raw, as, name, goal) : null;
      return buildCandidate(siteOf(piece, split).found, split.raw, { name, goal }, anchor);
    });
  });
}

/** Returns every site on this page that shows `raw`. */
export function listCandidatesShowing(raw: string, as: OutputType, name: string, goal: string): ValueCandidate[] {
  const anchor = anchorValue(raw, as, name, goal);
  return findSitesShowing(raw, as).map((site) => buildCandidate(site.found, site.raw, { name, goal }, anchor));
}
