import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { createRedactor } from '../../electron/trust/redactor';

const base64 = (text) => Buffer.from(text).toString('base64');
const ENCODINGS = [
  (secret) => secret,
  encodeURIComponent,
  encodeURI,
  (secret) => encodeURIComponent(encodeURIComponent(secret)),
  (secret) => new URLSearchParams({ a: secret }).toString().slice(2),
  (secret) => JSON.stringify(secret).slice(1, -1),
  (secret) => JSON.stringify(JSON.stringify(secret)).slice(3, -3),
  (secret) =>
    secret.replaceAll('&', '&amp;').replaceAll('"', '&quot;').replaceAll('<', '&lt;').replaceAll("'", '&#39;'),
  (secret) => Buffer.from(secret).toString('hex'),
  ...['', 'u:', 'usr:'].map((before) => (secret) => base64(before + secret)),
];

test('no encoding of a secret survives', async () => {
  const unit = fc.constantFrom(...'ab9 @"&\\/<\'%+.éж'.split(''), '😀');
  const holds = (secret) => {
    const { text } = createRedactor([secret]);
    for (const encode of ENCODINGS) expect(text(`«${encode(secret)}»`)).toMatch(/^«.{0,8}\[redacted\].{0,6}»$/);
  };
  await fc.assert(
    fc.property(
      fc.string({ unit, minLength: 6, maxLength: 20 }).filter((secret) => secret.trim() !== ''),
      holds,
    ),
    { seed: 3, numRuns: 150, examples: [['p@ss w"rd&9']] },
  );
});

test('short secrets leave other text and the shape of data alone', () => {
  const redactor = createRedactor(['12', 'pass', '']);
  const event = { seq: 12, pass: true, text: 'Spend 120, 12 items, passenger' };
  expect(redactor.value(event)).toEqual(event);
  expect(redactor.value({ list: ['typed pass', 'pin=12'] })).toEqual({ list: ['typed [redacted]', 'pin=[redacted]'] });
});

test('addresses lose their logins and tokens, and keep the rest', () => {
  const { text } = createRedactor([]);
  expect(text('at https://u:p@shop.test/cb?code=AAA&page=2#access_token=BBB now')).toBe(
    'at https://shop.test/cb?code=[redacted]&page=2#access_token=[redacted] now',
  );
  expect(text('/in?next=%2Fcb%3Fcode%3DAAA%26a%3D1')).not.toContain('AAA');
  expect(text('https://shop.test/a@b?zipcode=1')).toBe('https://shop.test/a@b?zipcode=1');
});
