import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { holdsText } from '#shared/util/field-text';
import { parseDate } from '#shared/util/locale-dates';
import { parseNumber } from '#shared/util/locale-numbers';

const SEEDED = { seed: 3, numRuns: 400 };
const locale = fc.constantFrom(
  ...'en-US en-GB en-IN de-DE de-CH fr-FR es-ES pt-BR it-IT nl-NL pl-PL tr-TR ru-RU ja-JP ko-KR zh-CN'.split(' '),
);
const numberStyle = fc.constantFrom(
  {},
  { signDisplay: 'always' },
  { style: 'currency', currency: 'EUR' },
  { style: 'currency', currency: 'PLN', currencyDisplay: 'narrowSymbol' },
  { style: 'currency', currency: 'CHF', currencyDisplay: 'code' },
  { style: 'currency', currency: 'USD', currencySign: 'accounting' },
);
const day = fc.date({ min: new Date('2001-01-01'), max: new Date('2060-01-01'), noInvalidDate: true });
const readNumber = (text, locales, samples = []) => parseNumber(text, { locales, samples })?.value ?? null;

test('numbers are read back as each locale writes them', async () => {
  const check = (name, cents, options) => {
    expect(readNumber(new Intl.NumberFormat(name, options).format(cents / 100), [name])).toBe(cents / 100);
  };
  await fc.assert(fc.property(locale, fc.integer(), numberStyle, check), SEEDED);
});

test("a number in the browser's format, on a page of another language, is right or not read", async () => {
  const check = (language, browser, integer, divisor, isByBrowser) => {
    const text = (integer / divisor).toLocaleString(isByBrowser ? browser : language);
    expect([integer / divisor, null]).toContain(readNumber(text, [language, browser]));
  };
  const integer = fc.integer({ min: -999_999, max: 999_999 });
  await fc.assert(fc.property(locale, locale, integer, fc.constantFrom(1, 100, 1000), fc.boolean(), check), {
    ...SEEDED,
    numRuns: 2000,
  });
});

test('a compact number is its rounded value, or is not read', async () => {
  const check = (name, digits, exponent, compactDisplay) => {
    const value = digits * 10 ** exponent;
    const text = new Intl.NumberFormat(name, { notation: 'compact', compactDisplay }).format(value);
    expect([value, null], text).toContain(readNumber(text, [name]));
  };
  const exponent = fc.integer({ min: 2, max: 10 });
  await fc.assert(
    fc.property(locale, fc.integer({ min: 10, max: 99 }), exponent, fc.constantFrom('short', 'long'), check),
    SEEDED,
  );
});

test.each([
  ['12,5 %', ['de'], 12.5],
  ['١٬٢٣٤٫٥', ['ar'], 1234.5],
  ['１２円', ['ja'], 12],
  ['▲1,200', ['ja'], -1200],
  ['$5', [''], 5],
  ['1,234.50', ['de'], 1234.5],
  ['-Rp 15.000', ['en', 'en-US'], -15_000],
  ['$12,345', ['en', 'de-DE'], 12_345],
  ['12.345', ['en', 'de-DE'], null],
  ['1.2K', ['en'], 1200],
  ['2,9 Mio. €', ['de'], 2_900_000],
  ['3万', ['ja'], 30_000],
  ['Inbox (12)', ['en'], 12],
  ['2.9m', ['en'], null],
  ['1,5', ['en'], null],
  ['3 of 7', ['en'], null],
  ['99+', ['en'], null],
  ['< $1', ['en'], null],
  ['1,200.00 CR', ['en'], null],
  ['Loss ($5.00)', ['en'], null],
  ['n/a', ['en'], null],
])('%s in %j is %s', (text, locales, expected) => expect(readNumber(text, locales)).toBe(expected));

test("the page's other numbers settle a group separator, and never prove three decimals", () => {
  expect(readNumber('12.345', ['en', 'de-DE'], ['1.204,50'])).toBe(12_345);
  expect(readNumber('12.345', ['en', 'de-DE'], ['1,000,000'])).toBeNull();
});

test('dates are read back as each locale writes them', async () => {
  const check = (name, date, dateStyle) => {
    const text = date.toLocaleDateString(name, { dateStyle, timeZone: 'UTC' });
    expect(parseDate(text, { locales: [name] })).toBe(date.toISOString().slice(0, 10));
  };
  await fc.assert(fc.property(locale, day, fc.constantFrom('short', 'medium', 'long', 'full'), check), SEEDED);
});

test("a date in the browser's format, on a page of another language, is right or not read", async () => {
  const check = (language, browser, date) => {
    const parsed = parseDate(date.toLocaleDateString(browser, { timeZone: 'UTC' }), { locales: [language, browser] });
    expect([date.toISOString().slice(0, 10), null]).toContain(parsed);
  };
  await fc.assert(fc.property(locale, locale, day, check), { ...SEEDED, numRuns: 2000 });
});

test('another date on the page settles the order of day and month', () => {
  const locales = ['en', 'en-GB'];
  expect(parseDate('03/04/2027', { locales })).toBeNull();
  expect(parseDate('03/04/2027', { locales, samples: ['25/03/2027'] })).toBe('2027-04-03');
});

test.each([
  ['(555) 123-4567', '5551234567', true],
  ['$1,250.00', '1250', true],
  ['03/04/2027', '03042027', true],
  ['10050', '50', false],
  ['0.50', '50', false],
  ['5.0', '50', false],
  ['old new', 'new', false],
])('a field that shows %s holds %s: %s', (actual, text, expected) => expect(holdsText(actual, text)).toBe(expected));
