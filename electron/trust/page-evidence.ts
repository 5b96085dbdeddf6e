import type { PageKind } from '#shared/page';
import type { FieldKind } from './field-kind';
import type { Scene } from './page-scene';
import { commands, lengthInWords, quote, says, type Concept } from './words';

export interface PageClass {
  kind: PageKind;
  evidence: string;
  /** Fields or a widget show it, not words alone. */
  structural?: boolean;
}

export const count = (scene: Scene, kind: FieldKind): number => scene.kinds.filter((each) => each === kind).length;
export const byFields = (kind: PageKind, what: string): PageClass => ({
  kind,
  evidence: `The page has ${what}.`,
  structural: true,
});
export const bySaying = (kind: PageKind, words: string | null | undefined): PageClass | null =>
  words ? { kind, evidence: `The page says "${words.trim().slice(0, 200)}".` } : null;
export const hasButton = ({ region }: Scene, concept: Concept): boolean =>
  region.buttons.some((button) => lengthInWords(button) <= 8 && commands(concept, button));

export function byWords(kind: PageKind, concept: Concept, texts: string[]): PageClass | null {
  return bySaying(
    kind,
    texts
      .values()
      .map((text) => quote(concept, text))
      .find(Boolean),
  );
}

/** Where a notice would stand: in the page's own heading, or anywhere when the page says little else. */
export function noticeTexts({ explains, single, brief, leads, speech }: Scene): string[] {
  if (explains) return [];
  return single ? [...leads, speech] : leads.slice(0, brief ? 2 : 1);
}

export const notice = (scene: Scene, kind: PageKind, concept: Concept): PageClass | null =>
  byWords(kind, concept, noticeTexts(scene));

/** The lead that is a short title about this concept, such as "Account settings". */
export function titled(
  scene: Scene,
  kind: PageKind,
  concept: Concept,
  fits: typeof says,
  leads = scene.leads.slice(0, 1),
): PageClass | null {
  const title = scene.explains ? undefined : leads.find((lead) => lengthInWords(lead) <= 9 && fits(concept, lead));
  return title ? { kind, evidence: `Its heading is "${title}".` } : null;
}

export const saysAll = (text: string, ...concepts: Concept[]): boolean =>
  concepts.every((concept) => says(concept, text));

export const saysAny = (text: string, ...concepts: Concept[]): boolean =>
  concepts.some((concept) => says(concept, text));

/** It tells of someone else, or gives advice. */
export function isHearsay(sentence: string): boolean {
  return says('advice', sentence) || (says('others', sentence) && !says('yourAccount', sentence));
}

/** The sentence in which these concepts meet, on a page that has one thing to say. */
export function meeting(scene: Scene, ...concepts: Concept[]): string | undefined {
  if (!scene.single || scene.explains) return undefined;
  return scene.sentences.find((sentence) => saysAll(sentence, ...concepts) && !isHearsay(sentence));
}
