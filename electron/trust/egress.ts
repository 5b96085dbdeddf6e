import ipaddr from 'ipaddr.js';
import { isRecord, parseJson } from './json';

/** The exit address and country in an echo service's answer: JSON, or `key=value` trace lines. */
export function parseEgress(body: string): { ip: string; country: string } | null {
  const json = parseJson(body);
  const fields: Record<string, unknown> = isRecord(json)
    ? json
    : Object.fromEntries(body.split('\n').map((line) => line.trim().split('=', 2)));
  const { ip } = fields;
  // Some services spell the country out in `country`, and `XX` is how a trace says that it does not know.
  const country = [fields.country_code, fields.country, fields.loc].find(
    (value): value is string => typeof value === 'string' && /^(?!xx)[a-z]{2}$/i.test(value),
  );
  if (typeof ip !== 'string' || !country) return null;
  if (!ipaddr.IPv4.isValidFourPartDecimal(ip) && !ipaddr.IPv6.isValid(ip)) return null;
  return { ip: ipaddr.process(ip).toString(), country: country.toUpperCase() };
}
