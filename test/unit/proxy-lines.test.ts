import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { BelayError } from '#shared/errors';
import { parseProxy } from '../../electron/profiles/proxy-lines';
import { startFleet } from '../support/fleet';

const SEEDED = { seed: 19, numRuns: 500 };
const px = { protocol: 'http', host: 'px.test', port: 8000 };
const login = { ...px, username: 'u', password: 'pw' };

test.each([
  ['px.test:8000', px],
  ['px.test:8000:u:pw', login],
  ['px.test:8000:u:pa:ss', { ...login, password: 'pa:ss' }],
  ['px.test:8000:u:p@ss%41', { ...login, password: 'p@ss%41' }],
  ['px.test:8000:u:1234', { ...login, password: '1234' }],
  ['u:pw@px.test:8000', login],
  ['u:pw:px.test:8000', login],
  ['u:1234:px.test:8000', { ...login, password: '1234' }],
  ['px.test:8000@u:pw', login],
  ['px.test,8000,u,pw', login],
  ['px.test; 8000; u; pw', login],
  ['px.test\t8000\tu\tpw', login],
  ['HTTP://u:p%40ss@PX.test:8000/', { ...login, password: 'p@ss' }],
  ['http://u:50%#/x@px.test:8000', { ...login, password: '50%#/x' }],
  ['socks5h://u:pw@px.test:8000', { ...login, protocol: 'socks5' }],
  ['socks5://px.test:8000:u:pw', { ...login, protocol: 'socks5' }],
  ['https://[2001:db8::1]:443', { protocol: 'https', host: '[2001:db8::1]', port: 443 }],
  ['203.0.113.9:8000:ann.lee:1234', { ...login, host: '203.0.113.9', username: 'ann.lee', password: '1234' }],
  ['px.test:8000:u:pw[https://px.test/change?key=a:b@c]', login],
  ['socks5://u:pw@px.test:8000[http://px.test/ip]{mobile}', { ...login, protocol: 'socks5' }],
  ['px.test:8000:u:pw:https://px.test/change/1', login],
  ['px.test:8000|u|pw|https://px.test/change/1', login],
  ['px.test:8000 [https://px.test/ip]', px],
  ['px.test:8000:u:p[w]', { ...login, password: 'p[w]' }],
  [' Direct ', 'direct'],
])('reads %j', (line, route) => {
  expect(parseProxy(line)).toEqual(route);
});

test.each([
  ['a:1:b:2', /host first or last/],
  ['px.test:8000:ann.lee:1234', /host first or last/],
  ['px.test:70000:u:hunter2', /port must be/],
  ['px.test:70000:u:1234', /port must be/],
  ['socks4://u:hunter2@px.test:1', /http, https or socks5/],
  ['010.0.0.1:80', /not a name or an IP/],
  ['px.test:8000:u:pw(https://px.test/ip)', /include a link/],
  ['px.test,8000,u,pw,US', /need a header row/],
  ['px.test', /Write the proxy as/],
  ['', /Write the proxy as/],
  ['a:'.repeat(5000), /longer than/],
])('refuses line %# and says why', (line, message) => {
  expect(() => parseProxy(line)).toThrow(message);
});

test('any password survives in a URL, and in a provider line unless that reads two ways', async () => {
  const password = fc.string({ minLength: 1 }).filter((text) => text === text.trim());
  await fc.assert(
    fc.property(password, (password) => {
      const meant = { ...login, host: '203.0.113.9', password };
      expect(parseProxy(`http://u:${encodeURIComponent(password)}@203.0.113.9:8000`)).toEqual(meant);
      for (const line of [
        `203.0.113.9:8000:u:${password}`,
        `u:${password}@203.0.113.9:8000`,
        `u:${password}:203.0.113.9:8000`,
      ])
        expect(parseProxy(line)).toEqual(meant);
    }),
    SEEDED,
  );
});

test('a mangled line gives a proxy or an explanation that repeats none of it', async () => {
  const piece = fc.constantFrom(
    ':',
    ':',
    '@',
    ',',
    ' ',
    '/',
    '%',
    '[',
    'http://',
    'px.test',
    '80',
    '70000',
    'hunter2',
    '\n',
    'é',
  );
  await fc.assert(
    fc.property(fc.array(piece, { maxLength: 12, size: 'max' }), (pieces) => {
      let outcome;
      try {
        outcome = parseProxy(pieces.join(''));
      } catch (error) {
        return error instanceof BelayError && !error.message.includes('hunter2');
      }
      return outcome.port >= 1 && outcome.port <= 65_535 && !/[@\s/]/.test(outcome.host);
    }),
    { ...SEEDED, numRuns: 3000 },
  );
});

test('a list is previewed without passwords, stored all or nothing, and never twice', async () => {
  const { call, file } = await startFleet();
  const good =
    '\ufeffhost:port:user:pass\r\n# bought in May\r\npx.test:8000:u:hunter2\r\n\r\nu:hunter2@px.test:8000\r\npx.test,8001,u,hunter2\r\n';
  const refused = await call('proxies.import', { source: file('bad.txt', `${good}px.test:70000:u:hunter2`) });
  expect(refused).toMatchObject({ applied: false, errors: [{ row: 7 }] });
  expect(JSON.stringify(refused)).not.toContain('hunter2');
  expect((await call('proxies.list')).total).toBe(0);

  const { proxies } = await call('proxies.import', { source: file('good.txt', good), protocol: 'socks5' });
  expect(proxies.map(({ row, known }) => [row, known])).toEqual([
    [3, false],
    [5, true],
    [6, false],
  ]);
  expect((await call('proxies.list')).rows).toMatchObject([
    { protocol: 'socks5', host: 'px.test', port: 8000, username: 'u', has_password: true },
    { port: 8001 },
  ]);
});

test('a list with a header is read by its column names', async () => {
  const { call, importText, fleet } = await startFleet();
  await call('proxies.import', { source: { text: 'Country;Password;Login;IP;Port\nUS;"p;w";u;px.test;8000' } });
  await importText('id,proxy\np1,px.test:8000:u:p;w');
  expect(fleet.profiles.route('p1')).toEqual({ ...login, password: 'p;w' });
  expect((await call('proxies.list')).total).toBe(1);
});
