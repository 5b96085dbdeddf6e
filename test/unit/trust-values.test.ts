import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { isPrivateHost } from '#shared/addresses';
import { maySendSecret } from '../../electron/trust/domains';
import { parseEgress } from '../../electron/trust/egress';
import { safeFileName } from '../../electron/trust/file-name';
import { identityFrom, sameIdentity } from '../../electron/trust/identity';
import { confirmOutput, successProblem } from '../../electron/trust/result';
import { scopeWith } from '../support/corpus/requests';

const SEEDED = { seed: 3, numRuns: 400 };

test('private hosts are known in every spelling', () => {
  const hosts = [
    '127.0.0.1',
    '2130706433',
    '[::1]',
    '::ffff:10.0.0.1',
    '169.254.1.1',
    '100.64.0.1',
    'fe80::1%eth0',
    'a.localhost',
    'LOCALHOST.',
    '0.0.0.0',
  ];
  expect(hosts.filter((host) => !isPrivateHost(host))).toEqual([]);
  expect(['shop.test', '8.8.8.8', '[2606:4700::1]', 'localhost.shop.test'].filter(isPrivateHost)).toEqual([]);
});

test('a secret goes only to its site or its sign-in origins, and never down to plain http', () => {
  const urls = [
    'https://a.shop.test/',
    'https://sso.test/a',
    'http://shop.test/',
    'https://a.sso.test/',
    'https://myshop.test/',
  ];
  expect(urls.filter((url) => maySendSecret(scopeWith().site, url))).toEqual(urls.slice(0, 2));
});

test('an identity is read by pattern or path, and compared whole', () => {
  expect(identityFrom({ pattern: 'as (\\S+)' }, 'Signed in\nas us-03')).toBe('us-03');
  expect(identityFrom({ json_path: '$.users[0].id' }, '{"users":[{"id":9007199254740993}]}')).toBe('9007199254740993');
  expect(identityFrom({ json_path: 'name' }, '<html>')).toBeNull();
  expect([sameIdentity(' US-03', 'us-03'), sameIdentity('us-03', 'us-030'), sameIdentity('', '')]).toEqual([
    true,
    false,
    false,
  ]);
});

test('an echo is read from JSON or trace lines', () => {
  expect(parseEgress('ip=203.0.113.9\r\nloc=DE\r\n')).toEqual({ ip: '203.0.113.9', country: 'DE' });
  expect(parseEgress('{"ip":"203.0.113.9","country":"Germany","country_code":"de"}')?.country).toBe('DE');
  expect(['<html>', 'ip=203.0.113.9\nloc=XX'].map(parseEgress)).toEqual([null, null]);
});

test('output counts only when a page showed it whole', () => {
  const pages = [
    {
      url: 'u',
      step: 2,
      locales: ['de'],
      text: 'Ausgaben 1.234,50 € Klicks 120 Saldo -7 Status inaktiv am 03.04.2027\nLampe\t5',
    },
  ];
  const schema = {
    spend: 'number',
    clicks: 'number',
    balance: 'number',
    status: 'string',
    day: 'date',
    rows: 'table',
    absent: 'string',
  };
  const data = {
    spend: '1.234,50 €',
    clicks: 12,
    balance: 7,
    status: 'aktiv',
    day: '2027-04-03',
    rows: [{ name: 'Lampe', count: 5 }],
  };
  const { output, evidence, missing } = confirmOutput(schema, data, pages, []);
  expect(missing).toEqual(['clicks', 'balance', 'status', 'absent']);
  expect([output.spend, evidence.spend]).toEqual([1234.5, { raw: '1.234,50', url: 'u', step: 2 }]);
  expect(confirmOutput({ rows: 'table' }, { rows: [{ name: 'Lampe', count: 6 }] }, pages, []).missing).toEqual([
    'rows',
  ]);
});

test('a sign-in page saved as a PDF is no success', () => {
  const { contract } = scopeWith({ success: { file: '*.pdf', text_visible: ['Paid', 'Bezahlt'] } });
  const problem = (text, head) =>
    successProblem(contract, {
      url: '',
      text,
      selectorFound: false,
      files: [{ name: 'a.PDF', head: Buffer.from(head) }],
    });
  expect(problem('Status: paid', '%PDF-1.7')).toBeNull();
  expect(problem('Status: paid', '<!DOCTYPE html>')).toContain('web page');
  expect(problem('Status: unpaid', '%PDF-1.7')).toContain('does not show');
});

test('a file name is one harmless name', async () => {
  expect(['../../a.pdf', 'CON.txt', '..', 'Rechnung März.pdf'].map(safeFileName)).toEqual([
    'a.pdf',
    '_CON.txt',
    'download',
    'Rechnung März.pdf',
  ]);
  const holds = (name) =>
    /^[^./\\\p{Cc}][^/\\\p{Cc}]*$/u.test(safeFileName(name)) && Buffer.byteLength(safeFileName(name)) < 256;
  await fc.assert(fc.property(fc.string({ unit: 'binary', maxLength: 300, size: 'max' }), holds), SEEDED);
});
