import type { PageFacts } from '#shared/page';
import { TYPED_TEXT } from '#shared/request-rule';
import { pageSignature } from '../fingerprint';
import { spaced } from '../request-words';
import type { RequestSignature } from '../requests/signature';
import { isToken } from '../requests/value-form';

/** Longer numbers are timestamps or random. */
const SHORT_NUMBER = /^-?\d{1,7}(\.\d{1,4})?$/;

/** Replaces the generated ids in a URL or a text. Short numbers stay: they name records. */
export function maskGeneratedIds(text: string): string {
  return text.replace(/[\w-]{8,}/g, (part) => (isToken(part) ? '{id}' : part));
}

/** The page of a step. Where text was entered, a generated id in its URL names only the draft. */
export function getStepPageKey(url: string, hasEnteredText: boolean): string {
  return hasEnteredText ? maskGeneratedIds(pageSignature(url)) : pageSignature(url);
}

/** Equal for two visits to a page whose URL has a new id each time, and whose content is the same. */
export function getPageContentKey({ url, title, structure }: PageFacts): string {
  const regions = structure ? [structure.main, ...structure.dialogs] : [];
  const content = [title, ...regions.map(({ text }) => text)].join('\n').replace(/(?<!\d)\d+:\d\d(:\d\d)?/g, '');
  return maskGeneratedIds(
    `${pageSignature(url).replace(/\d+/g, (digits) => (digits.length < 8 ? '0' : digits))} ${content}`,
  );
}

/** Equal for two writes that differ only in generated values, such as a fresh UUID or a timestamp. */
export function getStableBodyKey(url: string, { signature, leaves }: RequestSignature): string {
  const numbers = leaves.filter(([, value]) => SHORT_NUMBER.test(value));
  return JSON.stringify([maskGeneratedIds(new URL(url).pathname), signature, numbers]);
}

/**
 * Whether `next` submits the form of the `rejected` write again: the same operation on the same record. A value that is
 * not typed may differ only where it is one of `pickedValues`, or a checkbox's.
 */
export function isResubmission(
  rejected: { url: string; signature: RequestSignature },
  next: { url: string; signature: RequestSignature },
  pickedValues: readonly string[],
): boolean {
  const getPath = ({ url }: typeof next): string => new URL(url).pathname;
  const getRecordIds = ({ signature }: typeof next): string =>
    JSON.stringify(
      signature.leaves
        .filter(
          ([name, value]) =>
            /(^| )id$/.test(spaced(name)) &&
            SHORT_NUMBER.test(value) &&
            !signature.signature.fields.includes('jsonrpc'),
        )
        .slice(0, 1),
    );
  const [before, after] = [rejected.signature.signature.operations, next.signature.signature.operations];
  const hasSameOperation = Object.entries(after).every(
    ([name, value]) =>
      value === before[name] ||
      value.includes(TYPED_TEXT) ||
      /^(true|false|on)$/.test(value) ||
      pickedValues.some((picked) => spaced(picked) === spaced(value)),
  );
  const sharedFieldCount = next.signature.signature.fields.filter((name) =>
    rejected.signature.signature.fields.includes(name),
  ).length;
  return (
    next.signature.match === rejected.signature.match &&
    getPath(next) === getPath(rejected) &&
    getRecordIds(next) === getRecordIds(rejected) &&
    hasSameOperation &&
    sharedFieldCount * 2 >= rejected.signature.signature.fields.length
  );
}
