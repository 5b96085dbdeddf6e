import type { IdentitySource } from '#shared/site';

/** A source that yields the account's name. `text` is its value before the pattern; a higher `score` is better. */
export interface IdentityCandidate {
  source: IdentitySource;
  text: string;
  score: number;
}

/** Words that attribute a name to a record and not to the session. They only ever reject a candidate. */
export const AUTHORSHIP_WORD =
  /\b(?:by|author|byline|owner|creator|created|modified|updated|edited|editor|assignee|assigned|sender|recipient|reporter|reviewer|comments?|members?|online|contacts?|manager|last|latest|recent)\b/;

/** Words that attribute a name to the session. They only rank candidates. */
export const SESSION_WORD =
  /\b(?:me|my|self|whoami|viewer|current|session|user|userinfo|username|account|profile|identity|principal|login|logged|signed|auth|avatar|who)\b/;

/** Splits identifiers such as `createdBy` and `user_name` into lower-case words. */
export function splitIdentifier(text: string): string {
  return text
    .replaceAll(/(?<=[a-z])(?=[A-Z])|[^\p{L}\p{N}]+/gu, ' ')
    .toLowerCase()
    .trim();
}

export function sortByScore<Candidate extends IdentityCandidate>(candidates: Candidate[]): Candidate[] {
  return candidates.toSorted((a, b) => b.score - a.score);
}
