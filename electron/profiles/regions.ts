import { BelayError } from '#shared/errors';

/** Where a country has several zones, the one that most of its people live in. */
const MAIN_ZONES: Record<string, string> = {
  AR: 'America/Buenos_Aires',
  AU: 'Australia/Sydney',
  BR: 'America/Sao_Paulo',
  CA: 'America/Toronto',
  CL: 'America/Santiago',
  CY: 'Asia/Nicosia',
  ES: 'Europe/Madrid',
  GL: 'America/Godthab',
  ID: 'Asia/Jakarta',
  MN: 'Asia/Ulaanbaatar',
  MX: 'America/Mexico_City',
  PF: 'Pacific/Tahiti',
  PG: 'Pacific/Port_Moresby',
  PT: 'Europe/Lisbon',
  RU: 'Europe/Moscow',
  US: 'America/New_York',
  UZ: 'Asia/Tashkent',
  XK: 'Europe/Belgrade',
};
const BROWSE_IN_ENGLISH = new Set(['GH', 'IN', 'KE', 'PG', 'PH', 'PK', 'UG']);
const LETTERS = Array.from({ length: 26 }, (_, index) => String.fromCharCode(65 + index));

/** Intl's constructors are slow, and a table repeats the same few values. */
function remembered<Value>(work: (text: string) => Value): (text: string) => Value {
  const known = new Map<string, Value>();
  return (text) => {
    if (!known.has(text)) known.set(text, work(text));
    return known.get(text) as Value;
  };
}

export const defaultsFor = remembered((region): { timezone: string | undefined; locale: string } => {
  const place = new Intl.Locale(`und-${region}`) as Intl.Locale & { getTimeZones(): string[] | undefined };
  return {
    timezone: MAIN_ZONES[region] ?? place.getTimeZones()?.[0],
    locale: `${BROWSE_IN_ENGLISH.has(region) ? 'en' : place.maximize().language}-${region}`,
  };
});

function codeOfCountry(name: string): string | undefined {
  const names = new Intl.DisplayNames('en', { type: 'region', fallback: 'none' });
  if (name === 'USA') return 'US';
  return LETTERS.flatMap((first) => LETTERS.map((second) => first + second)).find(
    (code) => names.of(code)?.toUpperCase() === name,
  );
}

export const findRegion = remembered((name) => {
  const code = /^[A-Z]{2}$/.test(name) ? name : codeOfCountry(name);
  // This also turns codes in common use, such as UK, into the standard ones.
  const region = code && new Intl.Locale(`und-${code}`).region;
  return region && defaultsFor(region).timezone ? region : undefined;
});

/** A country's two-letter code, from that or from its English name. */
export function parseRegion(text: string): string {
  const region = findRegion(text.trim().toUpperCase());
  if (!region) throw new BelayError('bad_input', `"${text}" is not a country. Write its two-letter code, like US.`);
  return region;
}

/** As a page will report it. */
export const parseTimezone = remembered((text) => {
  try {
    const { timeZone } = new Intl.DateTimeFormat('en', { timeZone: text.trim() }).resolvedOptions();
    if (/^[A-Z]/.test(timeZone)) return timeZone;
  } catch {
    // An unknown name gets the same advice as an offset.
  }
  throw new BelayError('bad_input', `"${text}" is not a timezone. Write its name, like Europe/Berlin.`);
});

export const parseLocale = remembered((text) => {
  const tag = text.trim().replaceAll('_', '-');
  if (!/^[a-z]{2,3}(-[a-z]{4})?(-[a-z]{2}|-\d{3})?$/i.test(tag))
    throw new BelayError('bad_input', `"${text}" is not a locale. Write it like en-US.`);
  return new Intl.Locale(tag).toString();
});
