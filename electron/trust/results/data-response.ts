import { isRecord, parseJson } from '../json';
import { assessResponse } from './response-effect';

const CODE_KEY = /^(err_?|error_?|status_?|ret_?|result_?)?code$|^(status|errno|ret)$/i;
/** APIs report success as 0, 1, 200 or a padded 200. */
const SUCCESS_CODE = /^(0+|1|2\d\d|20+)$/;

/** Returns how a short JSON response with a successful status says that it brings no data, or null. */
export function findResponseError(json: string, sentText: string): string | null {
  const { effect, detail } = assessResponse(null, { status: 200, body: json }, sentText);
  if (effect === 'rejected') return detail.replace(/^The site/, 'the site').replace(/\.$/, '');
  const envelope = parseJson(json);
  const entries = isRecord(envelope) ? Object.entries(envelope) : [];
  const [, code] = entries.find(([key, value]) => CODE_KEY.test(key) && /^-?\d+$/.test(String(value))) ?? [];
  const hasData = entries.some(([key, value]) => value !== null && typeof value !== 'string' && !CODE_KEY.test(key));
  const hasMessage = entries.some(([key]) => /m(es)?sa?ge?$/i.test(key));
  return code !== undefined && !SUCCESS_CODE.test(String(Number(code))) && hasMessage && !hasData
    ? `the site answered with the code ${JSON.stringify(code)} and no data`
    : null;
}
