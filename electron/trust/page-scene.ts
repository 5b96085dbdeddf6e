import type { FrameFacts, RegionFacts } from '#shared/page';
import { fieldKind, type FieldKind } from './field-kind';
import { decoded } from './url-pattern';
import { commands, lengthInWords, says, saysOnly } from './words';

/** A page that interrupts says little else. Past these sizes, the same words are more likely its subject. */
const BRIEF_WORDS = 130;
export const BRIEF_RECORDS = 5;
const READING_PATH =
  /\/(help|hc|docs?|blog|support|faq|articles?|guides?|news|wiki|kb|learn|forum|community|hilfe|aide|ayuda|ajuda|pomoc|yardim)(\/|$)/i;
const RECORD_NUMBER = /#\d|\b[A-Z]{2,}-\d/;
const QUOTATION = /"[^"]{12,300}"|[“„«「][^“”«»「」]{6,300}[”“»」]/g;

/** One region of a page, with what the detectors ask of it. */
export interface Scene {
  region: RegionFacts;
  /** What it calls itself: its first headings, or else the page's title and its first words. */
  leads: string[];
  /** Its text without what it quotes. */
  speech: string;
  sentences: string[];
  /** Its speech and its buttons: a way out may be a link or a button. */
  wording: string;
  words: number;
  /** Its fields, search boxes left out. */
  kinds: FieldKind[];
  brief: boolean;
  /** It has one thing to say: no data, chat or product, few headings and at most two fields. */
  single: boolean;
  /** An article, a help page or someone's message: it tells of things instead of asking for them. */
  explains: boolean;
  /** A message, ticket or post on a page that shows the expected account. Its headings are not the site's own. */
  isUserContent: boolean;
  dialog: boolean;
  /** The page around it offers to sign out. */
  signedIn: boolean;
  /** No application stands around or behind it: it is all there is. */
  alone: boolean;
  path: string;
}

export function withoutQuotations(text: string): string {
  return text.replace(QUOTATION, ' ');
}

export function sentencesOf(text: string): string[] {
  return text.split(/[.!?](?: |$)|[。！？]/).filter(Boolean);
}

/** Looks for a way to reply, a numbered title, or metadata on an article or on text that has no controls. */
function hasUserContentStructure(region: RegionFacts, kinds: FieldKind[]): boolean {
  const { buttons, headings, hasMetadata = false, article, records } = region;
  if (kinds.some((kind) => kind !== 'message' && kind !== 'other')) return false;
  const hasReplyField = kinds.join() === 'message' && !buttons.some((button) => commands('save', button));
  const isPlainText = kinds.length + buttons.length + records === 0;
  return (
    hasReplyField ||
    buttons.some((button) => saysOnly('reply', button)) ||
    RECORD_NUMBER.test(headings[0] ?? '') ||
    (hasMetadata && (article || isPlainText))
  );
}

export function sceneOf(region: RegionFacts, frame: FrameFacts, dialog: boolean, showsIdentity: boolean): Scene {
  const url = URL.parse(frame.url);
  const path = url ? decoded(url.pathname.replace(/\/$/, '') + url.hash.replace(/^#!?\/?/, '/')).slice(0, 300) : '';
  const titleParts = dialog
    ? []
    : frame.title
        .split(/ [-–—|·:»] |[|｜]/)
        .filter(Boolean)
        .slice(0, 2);
  const opening = showsIdentity && !dialog && region.linkCount ? [] : [region.text.slice(0, 80)];
  const leads = region.headings.length > 0 ? region.headings.slice(0, 2) : [...titleParts, ...opening];
  const words = lengthInWords(region.text);
  const kinds = region.fields.map(fieldKind).filter((kind) => kind !== 'search');
  const brief = words <= BRIEF_WORDS && region.records <= BRIEF_RECORDS;
  const signedIn = !dialog && says('signOut', frame.text.slice(0, 600));
  const searchable = frame.structure?.edgeFields.some((field) => fieldKind(field) === 'search') ?? false;
  const alone = !dialog && !signedIn && !searchable && !showsIdentity;
  // A challenge or a sign-in can stand in for an article too, and then says next to nothing.
  const stub = alone && words < 80 && region.records === 0 && !region.article;
  const forReading = !stub && (READING_PATH.test(path) || /^(help|docs|blog|support)\./.test(url?.hostname ?? ''));
  const message = region.buttons.some((button) => saysOnly('reply', button));
  // "How would you like to pay?" heads a form, not a guide.
  const asks = !region.article && region.buttons.length > 0 && words < 40;
  const atWork = (kinds.includes('message') && !alone) || region.buttons.some((button) => commands('buy', button));
  const speech = withoutQuotations(region.text);
  const prose = region.article && kinds.length === 0 && words > (region.buttons.length > 0 ? 40 : 15);
  const isUserContent = showsIdentity && hasUserContentStructure(region, kinds);
  return {
    region,
    leads: isUserContent ? [] : leads.map(withoutQuotations),
    speech,
    sentences: brief ? sentencesOf(speech) : [],
    wording: [speech, ...region.buttons].join('. '),
    words,
    kinds,
    brief,
    single: brief && !atWork && region.records <= 1 && kinds.length <= 2 && region.headings.length <= 3,
    explains: !dialog && (forReading || prose || message || (says('explains', leads[0] ?? '') && !asks)),
    isUserContent,
    dialog,
    signedIn,
    alone,
    path,
  };
}
