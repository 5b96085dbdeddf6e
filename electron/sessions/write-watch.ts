import type { Write, WriteEffect } from '#shared/ledger';
import type { RequestFacts, RequestOutcome, ResponseFacts } from '#shared/request';
import type { Site } from '#shared/site';
import type { Gateway } from '../network/gateway';
import type { Vault } from '../store/vault';
import { newId } from '../store/ids';
import { writeSignature } from '../trust/fingerprint';
import { assessResponse, type Assessment } from '../trust/results/response-effect';

export const GIVEN_UP = 'The page gave it up.';

export interface WriteEnd extends Pick<Write, 'status'> {
  outcome: 'not_sent' | 'answered' | 'unknown';
  effect?: WriteEffect;
  detail?: string;
  /** For the holder's own use. The response is never stored. */
  answer?: { response: ResponseFacts; assessment: Assessment };
}

type WriteContext = Omit<Write, 'id' | 'method' | 'url' | 'fingerprint' | 'at' | 'outcome' | 'status' | 'settled'>;

/** The ledger entry for a request that is about to be released. */
export function pendingWrite(vault: Vault, request: RequestFacts, context: WriteContext): Write {
  const fingerprint = vault.keyedHash(writeSignature(request));
  return {
    id: newId('write'),
    ...context,
    method: request.method,
    url: request.url,
    fingerprint,
    at: Date.now(),
    outcome: 'pending',
    status: null,
    settled: null,
  };
}

/** Fences the write against Chromium's own resending. Returns what to call with its outcome; only the first call counts. */
export function watchWrite(
  gateway: Gateway,
  site: Site | null,
  { request, permission }: { request: RequestFacts } & Pick<Write, 'permission'>,
  ended: (end: WriteEnd) => void,
): (outcome: RequestOutcome) => void {
  // A socket's messages are never resent, and have no reply to wait for.
  const guard = request.resourceType === 'WebSocketMessage' ? null : gateway.guardWrite(request.url);
  let over = false;
  return (result) => {
    if (over) return;
    over = true;
    const sent = guard?.finish(result.outcome === 'answered').sent ?? true;
    if (result.outcome === 'not_sent') return ended({ outcome: 'not_sent', status: null, detail: GIVEN_UP });
    if (result.outcome === 'unknown')
      return ended({ outcome: sent ? 'unknown' : 'not_sent', status: null, detail: result.error });
    const { status } = result;
    const sentText = request.body instanceof Uint8Array ? Buffer.from(request.body).toString() : '';
    // The steps of a sign-in lead to sign-in pages, and so may a change of password that worked.
    const expectsSignIn = permission === 'sign_in' || permission === 'change_password';
    const assessment = assessResponse(site, expectsSignIn ? { ...result, location: undefined } : result, sentText);
    const { effect, detail } = assessment;
    const outcome = status >= 500 ? 'unknown' : 'answered';
    ended({ outcome, status, effect, ...(detail && { detail }), answer: { response: result, assessment } });
  };
}
