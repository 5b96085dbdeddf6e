import type { PageFacts, PageMessage } from '#shared/page';
import { says } from '../words';
import type { Assessment } from './response-effect';

/** A page that gained no more lines than this has only reported on the write. */
const MAX_REPORT_LINES = 3;
const MAX_REPORT_LENGTH = 200;
const STEM_LENGTH = 4;

export interface PageEvidence {
  before: PageFacts | undefined;
  after: PageFacts;
  /** The messages that the page did not show before the write, JavaScript alerts included. */
  newMessages: PageMessage[];
  typedTexts: readonly string[];
  /** Texts that indicate success: the contract's `text_visible`, and the label of the control that was pressed. */
  successTexts: readonly string[];
  label: string;
  /** The response said that the write worked. */
  isConfirmed: boolean;
  /** The page shows the written values as it did after the recorded write. */
  isReadBack?: boolean;
  /** The page is the response to the write itself, with no redirect between them. */
  isDirectResponse: boolean;
  /** Some other request failed, which an error message may be about. */
  hasFailedRequest: boolean;
}

export function listMessages(facts: PageFacts): PageMessage[] {
  return [facts, ...facts.frames].flatMap(({ structure }) => structure?.messages ?? []);
}

function listNewLines({ before, after }: PageEvidence): string[] {
  const oldLines = new Set(before?.text.split('\n').map((line) => line.trim()));
  return after.text
    .split('\n')
    .map((line) => line.trim())
    .filter((line) => line !== '' && !oldLines.has(line));
}

/** A site that refuses a form often returns what was typed, on a page of another title, so that it is not lost. */
function returnsTypedText({ before, after, typedTexts, isDirectResponse }: PageEvidence): boolean {
  return (
    isDirectResponse &&
    after.title !== before?.title &&
    (after.structure?.main.fields.length ?? 0) > 0 &&
    typedTexts.some((typed) => typed.length > 2 && after.text.includes(typed))
  );
}

/** What the page after an accepted write says against it, or null. */
export function assessPage(evidence: PageEvidence): Assessment | null {
  const { newMessages, typedTexts, successTexts, label, isConfirmed, hasFailedRequest } = evidence;
  const effect = isConfirmed || hasFailedRequest ? 'unknown' : 'rejected';
  const reportsFailure = (text: string): boolean =>
    says(
      'failure',
      typedTexts.reduce((rest, typed) => (typed.length > 2 ? rest.replaceAll(typed, ' ') : rest), text),
    );
  const stems = label.toLowerCase().match(new RegExp(`(?<!\\p{L})\\p{L}{${STEM_LENGTH}}`, 'u')) ?? [];
  const reportsSuccess = (text: string): boolean =>
    says('completion', text) ||
    [...successTexts, ...stems].some((expected) => text.toLowerCase().includes(expected.toLowerCase()));
  const error = newMessages.find(({ tone, text }) => tone === 'error' || (tone !== 'success' && reportsFailure(text)));
  const success = newMessages.find(({ tone, text }) => tone === 'success' && !error?.text.includes(text));
  if (error && success)
    return { effect: 'unknown', detail: `The page says both "${success.text}" and "${error.text}".` };
  if (error) return { effect, detail: `The page says "${error.text}".` };
  if (success || isConfirmed) return null;

  const newLines = listNewLines(evidence).filter((line) => !typedTexts.some((typed) => typed.includes(line)));
  const report =
    newLines.length <= MAX_REPORT_LINES &&
    newLines.find((line) => line.length <= MAX_REPORT_LENGTH && reportsFailure(line));
  if (report) return { effect, detail: `The page says "${report}".` };
  if (evidence.isReadBack) return null;
  const alert = newMessages.find(({ tone, text }) => tone === 'alert' && !reportsSuccess(text));
  if (alert) return { effect: 'unknown', detail: `The page then showed the alert "${alert.text}".` };
  return returnsTypedText(evidence) && !newLines.some((line) => says('completion', line))
    ? { effect: 'unknown', detail: `The site returned the typed text on the page "${evidence.after.title}".` }
    : null;
}
