import { expect, test } from 'vitest';
import { parseSignInState } from '../../../electron/profiles/cookies';
import { parseProxy, parseProxyCells } from '../../../electron/profiles/proxy-lines';
import { readInputs } from '../../../electron/profiles/tables/inputs';
import { startFleet } from '../../support/fleet';

const upstream = { protocol: 'http', host: 'px.test', port: 80, username: 'u', password: 'pw' };

test.each(['#BEZUG!', '#NV', '#¿NOMBRE?', '#Н/Д', '#DZIEL/0!', 'Err:502'])(
  'the error value %s is rejected',
  async (cell) => {
    await expect(readInputs({ text: `id,value\np1,${cell}` })).rejects.toThrow(/spreadsheet error/);
  },
);

test.each(['#SALE!', '#FF0000', '#12'])('%s is not an error value', async (cell) => {
  expect((await readInputs({ text: `id,value\np1,${cell}` })).rows).toEqual([{ id: 'p1', value: cell }]);
});

test.each([
  ['password', '********', /mask/],
  ['proxy', 'px.test:80:u:••••••', /mask/],
  ['username', 'ann@example.com:hunter2', /followed by a password/],
  ['entry_url', 'https://ann:hunter2@example.com/', /contains a password/],
])('a masked or misplaced secret in %s changes nothing', async (column, cell, message) => {
  const { importText, fleet } = await startFleet();
  await importText('id,proxy,account,password\np1,direct,a,stored');
  const report = await importText(`id,account,${column}\np1,a,${cell}`);
  expect(report).toMatchObject({ applied: false, errors: [{ message: expect.stringMatching(message) }] });
  expect(JSON.stringify(report)).not.toContain('hunter2');
  expect(fleet.secretsOf('p1')).toEqual(['stored']);
});

test.each([
  ['px.test:80:u:pw:socks5', { ...upstream, protocol: 'socks5' }],
  ['px.test,80,u,pw,HTTPS', { ...upstream, protocol: 'https' }],
  ['socks5:px.test:80:u:pw', { ...upstream, protocol: 'socks5' }],
  ['u:p%41@px.test:80 socks5', { ...upstream, protocol: 'socks5', password: 'p%41' }],
  ['px.test:80:u:socks5', { ...upstream, password: 'socks5' }],
  ['http:pw:px.test:80', { ...upstream, username: 'http' }],
  ['px.test:80:u:pw # Berlin', upstream],
  ['http://u:pw:US@px.test:80', { ...upstream, password: 'pw:US' }],
])('separates the type and the comment of %s from its password', (line, expected) => {
  expect(parseProxy(line)).toEqual(expected);
});

test.each(['px.test:80:u:pw:US', 'px.test:80:u:pw{Berlin 2}'])('the suffix of %s is ambiguous', (line) => {
  expect(() => parseProxy(line)).toThrow(/could be part of the password/);
});

test('a scheme must agree with the type column', () => {
  expect(() => parseProxyCells({ proxy: 'http://px.test:80', proxy_type: 'socks5' })).toThrow(/type column/);
  expect(parseProxyCells({ proxy: 'socks5h://px.test:80', proxy_type: 'SOCKS5' })).toMatchObject({
    protocol: 'socks5',
  });
});

test('an unknown column beside a port can be mapped to the proxy host', async () => {
  const { importText } = await startFleet();
  expect((await importText('id,ip,port\np1,203.0.113.9,80')).column_questions).toMatchObject([
    { name: 'ip', choices: expect.arrayContaining(['proxy_host']) },
  ]);
});

test.each([
  [btoa('[{"name":"s","value":"v","domain":"example.com"}]'), /base64/],
  ['Set-Cookie: sid=abc; Path=/', /Set-Cookie/],
])('an unsupported cookie format is named: %s', (text, message) => {
  expect(() => parseSignInState(text, 0, 'https://example.com/')).toThrow(message);
});

test('an id that differs only in case does not create a second profile', async () => {
  const { importText, fleet } = await startFleet();
  await importText('id,proxy\nshop,direct');
  expect((await importText('id,proxy\nShop,direct')).errors[0].message).toMatch(/only in case/);
  expect(fleet.profiles.count()).toBe(1);
});
