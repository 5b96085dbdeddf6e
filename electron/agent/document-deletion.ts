import { rethrowIfFatal } from '../sessions/connection-checks';
import { selectAppHeaders } from '../sessions/verification/request-headers';
import { parseJson } from '../trust/json';
import { contentOf } from '../trust/request-content';
import { countRemovedRecords, hasRecordList } from '../trust/requests/removed-records';
import type { HeldRequest } from './held-request';
import type { RunContext } from './run-context';

/** Whether a write saves a whole document that lacks records which the site has now at the same URL. */
export async function removesRecords(
  { session, signal }: RunContext,
  { request, signatureContext }: HeldRequest,
): Promise<boolean> {
  const { json, method } = contentOf(request);
  if (!signatureContext.isResource || method === 'PATCH' || !hasRecordList(json)) return false;
  const headers = { accept: 'application/json', ...selectAppHeaders(request.headers) };
  try {
    const { status, body } = await session.browser.identity.sendRequest({ url: request.url, headers }, signal);
    return status === 200 && countRemovedRecords(parseJson(body), json) > 0;
  } catch (error) {
    rethrowIfFatal(error, signal);
    return false;
  }
}
