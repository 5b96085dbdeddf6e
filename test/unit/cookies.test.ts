import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { BelayError } from '#shared/errors';
import { Cookie } from '#shared/sign-in-state';
import { parseSignInState } from '../../electron/profiles/cookies';
import { startFleet } from '../support/fleet';

const NOW = Date.UTC(2027, 0, 1);
function parse(content, siteUrl) {
  const { state, ...report } = parseSignInState(
    typeof content === 'string' ? content : JSON.stringify(content),
    NOW,
    siteUrl,
  );
  return { ...report, cookies: state.cookies };
}
const sid = { name: 'sid', value: 'abc', domain: 'ads.test' };

test.each([
  ['tabs', '\t'],
  ['spaces', '    '],
])('Netscape text with %s keeps HttpOnly, session and empty cookies', (_, gap) => {
  const lines = [
    '# Netscape HTTP Cookie File',
    '#HttpOnly_ads.test|FALSE|/|TRUE|0|sid|a=b',
    'ads.test|TRUE|/app|FALSE|4102444800|theme|',
    '.ads.test|TRUE|/|FALSE|1000|old|x',
    'broken|hunter2',
  ];
  const { cookies, expired, errors } = parse(lines.join('\n').replaceAll('|', gap));
  expect(cookies).toEqual([
    { name: 'sid', value: 'a=b', domain: 'ads.test', path: '/', expires: -1, httpOnly: true, secure: true },
    {
      name: 'theme',
      value: '',
      domain: '.ads.test',
      path: '/app',
      expires: 4102444800,
      httpOnly: false,
      secure: false,
    },
  ]);
  expect(expired).toBe(1);
  expect(errors).toEqual([{ row: 5, message: expect.not.stringContaining('hunter2') }]);
});

test.each([
  [{ sameSite: 'unspecified' }, { domain: 'ads.test', expires: -1 }],
  [{ sameSite: 'no_restriction', secure: true }, { sameSite: 'None' }],
  [{ expirationDate: 4102444800.25 }, { expires: 4102444800.25 }],
  [{ expires: 4102444800000 }, { expires: 4102444800 }],
  [{ expires: '2100-01-01T00:00:00Z' }, { expires: 4102444800 }],
  [{ hostOnly: false }, { domain: '.ads.test' }],
  [{ HttpOnly: 'true' }, { httpOnly: true }],
  [
    { name: '__Host-sid', domain: '.ads.test', path: '/x' },
    { domain: 'ads.test', path: '/', secure: true },
  ],
])('JSON with %j', (given, stored) => {
  expect(parse([{ ...sid, ...given }]).cookies).toMatchObject([stored]);
});

test('None without Secure, which the browser would drop, loses only its SameSite', () => {
  expect(parse({ cookies: [{ ...sid, sameSite: 'no_restriction' }] }).cookies[0]).not.toHaveProperty('sameSite');
});

test('a broken entry is reported by its place, and a broken file is refused', () => {
  expect(parse([sid, { name: 'x', value: 'hunter2' }, 7]).errors).toEqual([
    { row: 2, message: 'Its "domain" is missing or of the wrong type.' },
    { row: 3, message: 'It is not an object.' },
  ]);
  expect(() => parse('[{"name": "sid", "value": "hunter2')).toThrow(
    'The JSON, line 1: a text is not closed on its line.',
  );
  expect(() => parse('')).toThrow(/No cookies/);
  expect(() => parse(Array(10_001).fill(sid))).toThrow(/more than 10,000/);
});

test('any input gives valid cookies or an explanation', async () => {
  const fields = ['name', 'value', 'domain', 'path', 'expires', 'secure', 'sameSite', 'partitionKey'];
  const entry = fc
    .dictionary(fc.constantFrom(...fields), fc.jsonValue({ maxDepth: 1 }))
    .map((odd) => ({ ...sid, ...odd }));
  const line = fc.array(fc.oneof(fc.constantFrom('TRUE', '/', '0', 'ads.test'), fc.string()), {
    minLength: 5,
    maxLength: 8,
  });
  await fc.assert(
    fc.property(
      fc.oneof(
        fc.array(entry),
        line.map((parts) => parts.join('\t')),
        fc.json(),
      ),
      (content) => {
        try {
          return parse(content).cookies.every((cookie) => Cookie.safeParse(cookie).success);
        } catch (error) {
          return error instanceof BelayError;
        }
      },
    ),
    { seed: 26, numRuns: 500 },
  );
});

test('imported cookies join the stored ones and wait for the next launch', async () => {
  const { call, fleet, open } = await startFleet();
  fleet.profiles.save({ id: 'p1', proxy: 'direct' });
  const storage = { 'https://ads.test': { token: 't' } };
  fleet.signIns.save('p1', { cookies: parse([sid, { ...sid, name: 'other' }]).cookies, storage });
  expect(fleet.signIns.load('p1').imported).toBe(false);
  const input = { profile_id: 'p1', source: { text: JSON.stringify([{ ...sid, value: 'new' }]) } };

  open.add('p1');
  await expect(call('cookies.import', input)).rejects.toThrow(/is open/);
  open.clear();
  expect(await call('cookies.import', input)).toEqual({
    imported: 1,
    expired: 0,
    domains: ['ads.test'],
    origins: [],
    errors: [],
  });
  expect(fleet.signIns.load('p1')).toMatchObject({
    imported: true,
    storage,
    cookies: [{ value: 'new' }, { name: 'other' }],
  });
});

test('Cookie Quick Manager’s raw values are read, and its display values are not', () => {
  const entry = {
    'Host raw': 'https://.ads.test/',
    'Name raw': 'sid',
    'Path raw': '/app',
    'Content raw': 'abc',
    Expires: '01-01-2100 01:00:00',
    'Expires raw': '4102444800',
    'Send for': 'Encrypted connections only',
    'Send for raw': 'true',
    'HTTP only raw': 'true',
    'SameSite raw': 'no_restriction',
    'This domain only': 'Valid for subdomains',
    'This domain only raw': 'false',
    'Store raw': 'firefox-default',
  };
  const hostOnly = {
    'Host raw': 'http://ads.test/',
    'This domain only raw': 'true',
    'Expires raw': '0',
    'Send for raw': 'false',
  };
  const common = { name: 'sid', value: 'abc', path: '/app', httpOnly: true };
  expect(parse([entry, { ...entry, ...hostOnly }]).cookies).toEqual([
    { ...common, domain: '.ads.test', expires: 4102444800, secure: true, sameSite: 'None' },
    { ...common, domain: 'ads.test', expires: -1, secure: false },
  ]);
});

test('a Cookie header is bound to the site’s host, and is refused without a site', () => {
  expect(parse('Cookie: sid=a=b; theme=dark;', 'https://app.ads.test/home').cookies).toMatchObject([
    { name: 'sid', value: 'a=b', domain: 'app.ads.test', secure: true },
    { name: 'theme', value: 'dark' },
  ]);
  expect(() => parse('sid=abc')).toThrow('name no domain');
});

test('a storage state gives each origin’s storage, also without cookies', () => {
  const indexedDB = [
    {
      name: 'auth',
      version: 1,
      stores: [{ name: 'users', autoIncrement: false, records: [{ key: 'me', value: 't3' }], indexes: [] }],
    },
  ];
  const origins = [
    { origin: 'https://ads.test', localStorage: [{ name: 'token', value: 't1' }], sessionStorage: { tab: 't2' } },
    { origin: 'https://auth.ads.test:8443/', localStorage: [], indexedDB },
  ];
  expect(parseSignInState(JSON.stringify({ cookies: [], origins }), NOW).state).toEqual({
    cookies: [],
    storage: { 'https://ads.test': { token: 't1' } },
    sessionStorage: { 'https://ads.test': { tab: 't2' } },
    indexedDb: { 'https://auth.ads.test:8443': indexedDB },
  });
  expect(() => parse({ cookies: [sid], origins: [{ origin: 'file:///etc' }] })).toThrow('"origins.0.origin"');
});

test('a cookie column signs a new profile in, and does not overwrite cookies that the site has rotated', async () => {
  const { importText, fleet } = await startFleet();
  const text = `id,proxy,account,cookie\np1,direct,a,sid=first\np2,direct,b,"${JSON.stringify([sid]).replaceAll('"', '""')}"`;
  expect(JSON.stringify(await importText(text))).not.toMatch(/first|abc/);
  expect(['p1', 'p2'].map((id) => fleet.signIns.load(id).cookies)).toMatchObject([[{ ...sid, value: 'first' }], [sid]]);

  fleet.signIns.save('p1', { cookies: parse([{ ...sid, value: 'rotated' }]).cookies, storage: {} });
  expect((await importText(text)).notes).toEqual([expect.stringContaining('cookies of 2 rows were not used')]);
  expect(fleet.signIns.load('p1').cookies).toMatchObject([{ value: 'rotated' }]);
  expect(await importText('id,proxy,account,cookies\np3,direct,c,yes')).toMatchObject({
    applied: false,
    errors: [{ row: 2 }],
  });
});
