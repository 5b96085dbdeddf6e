import type { RequestFacts } from '#shared/request';
import type { RequestClass } from '../request-class';
import { contentOf, isReadMethod } from '../request-content';
import { CSRF_FIELD, hasDecisionVerb, hasWriteVerb, pathWords, spaced } from '../request-words';
import type { RequestSignature } from './signature';
import { isRecordId } from './value-form';

/**
 * What is behind a request. `entry`: the page that Belay opened, before any input. `load`: a later page, before any
 * input on it. `timer`: a timer that the page set before any input, and that has sent on each of its ticks.
 */
export type RequestOrigin = 'entry' | 'load' | 'timer' | 'input';

/** Whether an unclassified request may count as background, given that no input is behind it. */
export function isBackgroundCandidate(request: RequestFacts, found: RequestClass): boolean {
  if (found.kind !== 'write' || found.rule || found.permission !== 'submit_form') return false;
  const { method, url } = contentOf(request);
  if (request.resourceType === 'Document' || isReadMethod(method)) return false;
  const { signature, hasTypedText, isOpaque } = found.getSignature();
  const names = [method === 'SEND' ? '' : pathWords(url), ...Object.values(signature.operations)];
  return !hasTypedText && !isOpaque && !names.some(hasDecisionVerb);
}

/** Whether a timer's request could be delivering what an input queued: it names a record, a list of them, or a change. */
export function mayCarryQueuedInput(request: RequestFacts, { leaves, signature }: RequestSignature): boolean {
  const { url, json } = contentOf(request);
  const isRecordField = ([name, value]: [string, string]): boolean =>
    !CSRF_FIELD.test(name) &&
    isRecordId(value) &&
    /(^| )(u?u?ids?|keys?)$/.test(spaced(name)) &&
    !/session|client|tab|request|trace|device/i.test(name);
  return (
    /\[[^\]]/.test(JSON.stringify(json ?? '')) ||
    leaves.some(isRecordField) ||
    url.pathname.split('/').some(isRecordId) ||
    [pathWords(url), ...Object.values(signature.operations)].some(hasWriteVerb)
  );
}
