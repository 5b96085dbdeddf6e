import { de } from './de';
import { en } from './en';
import { es } from './es';
import { fr } from './fr';
import { it } from './it';
import { ja } from './ja';
import { ko } from './ko';
import { nl } from './nl';
import { pl } from './pl';
import { pt } from './pt';
import { ru } from './ru';
import { tr } from './tr';
import type { Vocabulary } from './vocabulary';
import { zh } from './zh';

export type Concept = keyof Vocabulary;

const LANGUAGES: Record<string, Vocabulary> = { en, de, fr, es, pt, it, nl, pl, tr, ru, ja, ko, zh };
const LETTER = '[a-zа-я]';
/** Anywhere but between two letters, which also suits scripts that put no spaces between words. */
const EDGE = `(?!(?<=${LETTER})${LETTER})`;
/** Brackets, with at most one more level inside. */
const GROUP = String.raw`\((?:[^()]|\([^()]*\))*\)`;
const PHRASE = new RegExp(`(?:${GROUP}|[^|])+`, 'g');
const NOT_LITERAL = new RegExp(String.raw`${GROUP}|\[.*?\]|\{.*?\}|.\?|[?*~^$]`);
const LONGEST_TEXT = 2000;
const UNSPACED = /[\u3040-\u30ff\u3400-\u9fff]/g;
const RESPELLED: Record<string, string> = { ß: 'ss', ı: 'i', ł: 'l', '’': "'", '‘': "'" };

/** Lower case, without accents: pages and their capitals differ in both. */
function fold(text: string): string {
  return text
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[\u0300-\u036f\u00ad\u200b-\u200f]/g, '')
    .normalize('NFC')
    .replace(/[ßıł’‘]/g, (letter) => RESPELLED[letter] ?? letter)
    .replace(/\s+/g, ' ');
}

type Shape = 'anywhere' | 'ends' | 'whole';

interface Phrase {
  source: string;
  /** Letters that every match holds. Most texts lack them, so most phrases are never compiled. */
  clue: string;
  patterns: Partial<Record<Shape, RegExp>>;
}

const phrasesByConcept = new Map<Concept, Phrase[]>();

function clueOf(source: string): string {
  return source.split(NOT_LITERAL).reduce((longest, part) => (part.length > longest.length ? part : longest));
}

/** Every language is tried on every page, since pages often declare the wrong one. */
function phrasesOf(concept: Concept): Phrase[] {
  let phrases = phrasesByConcept.get(concept);
  if (!phrases) {
    const lines = Object.values(LANGUAGES).map((words) => words[concept].trim().replace(/\s*\n\s*/g, '|'));
    const sources = new Set(fold(lines.join('|')).match(PHRASE));
    phrases = Array.from(sources, (source) => ({ source, clue: clueOf(source), patterns: {} }));
    phrasesByConcept.set(concept, phrases);
  }
  return phrases;
}

function compile(source: string, shape: Shape): RegExp {
  const phrase = source.replaceAll('*', `${LETTER}{0,24}`).replaceAll('~', '[^.!?。]{0,40}');
  if (shape === 'whole') return new RegExp(`^${phrase}$`);
  return new RegExp(shape === 'ends' ? `^${phrase}${EDGE}|${EDGE}${phrase}$` : `${EDGE}${phrase}${EDGE}`);
}

function find(concept: Concept, shape: Shape, folded: string): string | null {
  for (const { source, clue, patterns } of phrasesOf(concept)) {
    const match = folded.includes(clue) && (patterns[shape] ??= compile(source, shape)).exec(folded);
    if (match) return match[0];
  }
  return null;
}

/** A label without the icons, brackets and punctuation around it. */
function bare(label: string): string {
  return fold(label.slice(0, 200))
    .replace(/\([^()]*\)[ :]*$/, '')
    .replace(/^[^\p{L}\p{N}]+|[^\p{L}\p{N}]+$/gu, '');
}

/** The words with which a text speaks of a concept, or null. */
export function quote(concept: Concept, text: string): string | null {
  return find(concept, 'anywhere', fold(text.slice(0, LONGEST_TEXT)));
}

export function says(concept: Concept, text: string): boolean {
  return quote(concept, text) !== null;
}

/** The label starts or ends with the concept, which is where languages put the verb of a command. */
export function commands(concept: Concept, label: string): boolean {
  return find(concept, 'ends', bare(label)) !== null;
}

export function saysOnly(concept: Concept, label: string): boolean {
  return find(concept, 'whole', bare(label)) !== null;
}

/** Roughly: Chinese and Japanese take two or three characters for a word. */
export function lengthInWords(text: string): number {
  return (
    (text.replace(UNSPACED, ' ').match(/[\p{L}\p{N}]\S*/gu)?.length ?? 0) + (text.match(UNSPACED)?.length ?? 0) / 2.5
  );
}

/** A page that declares no language is taken to be in one that is covered. */
export function coversLanguage(language: string): boolean {
  const primary = language.trim().toLowerCase().split(/[-_]/)[0] ?? '';
  return primary === '' || Object.hasOwn(LANGUAGES, primary);
}
