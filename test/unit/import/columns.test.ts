import { URI } from 'otpauth';
import { expect, test } from 'vitest';
import { parseTotp } from '../../../electron/profiles/values';
import { SEED, startFleet } from '../../support/fleet';

const getQuestionNames = (report) => report.column_questions.map(({ name }) => name);

test.each([
  ['id,host,port,username,password\np1,px.test,8000,u,pw', ['username', 'password']],
  ['id,site,account,Login,Pass,Host,Port\np1,ads,a,u,pw,px.test,8000', ['Login', 'Pass']],
  ['id,site,proxy_host,proxy_port,user,pwd\np1,ads,px.test,8000,u,pw', ['user', 'pwd']],
  ['id,proxy,region,username,password\np1,px.test:8000,US,u,pw', ['username', 'password']],
  ['id,proxy_host,proxy_port,proxy_user,password\np1,px.test,8000,u,pw', ['password']],
  ['id,proxy,username,password\np1,px.test:8000:pu:pp,u,pw', []],
  ['id,proxy,username,password\np1,direct,u,pw', []],
  ['id,proxy,site,account,username,password\np1,px.test:8000,ads,a,u,pw', []],
  ['id,host,port,proxy_user,proxy_password,username,password\np1,px.test,8000,pu,pp,u,pw', []],
])('a login that can be the proxy’s is a question: %j', async (text, expected) => {
  const { importText, fleet } = await startFleet();
  expect(getQuestionNames(await importText(text))).toEqual(expected);
  expect(fleet.profiles.count()).toBe(expected.length > 0 ? 0 : 1);
});

test('a login that is mapped to the proxy reaches no account', async () => {
  const { importText, fleet } = await startFleet();
  const mapping = { username: 'proxy_user', password: 'proxy_password' };
  await importText('id,account,host,port,username,password\np1,a,px.test,8000,u,pw', { mapping });
  expect(fleet.profiles.route('p1')).toMatchObject({ host: 'px.test', username: 'u', password: 'pw' });
  expect(fleet.accounts.login(fleet.profiles.get('p1').accounts[0].id)).toEqual({});
});

test.each(['Hasło', 'Şifre', 'Passwort', 'x'])('the unknown column %s is stored only as it is mapped', async (name) => {
  const { importText, fleet } = await startFleet();
  const text = `id,proxy,account,${name},empty\np1,direct,a,hunter2,`;
  const report = await importText(text);
  expect(report).toMatchObject({
    applied: false,
    column_questions: [{ name, choices: expect.arrayContaining(['password']) }],
  });
  expect(JSON.stringify(report)).not.toContain('hunter2');
  expect(fleet.profiles.count()).toBe(0);

  await importText(text, { mapping: { [name]: 'password' } });
  expect([fleet.secretsOf('p1'), fleet.profiles.get('p1').accounts[0].fields]).toEqual([['hunter2'], {}]);
});

test('mapping a column to a secret removes the field that it was stored as', async () => {
  const { importText, fleet } = await startFleet();
  const text = 'id,proxy,account,Hasło\np1,direct,a,hunter2';
  await importText(text, { mapping: { Hasło: 'field' } });
  await importText(text, { mapping: { Hasło: 'password' } });
  expect([fleet.secretsOf('p1'), fleet.profiles.get('p1').accounts[0].fields]).toEqual([['hunter2'], {}]);
});

test('an export is imported again without a question, also with fields that are named like known columns', async () => {
  const { importText, call, path } = await startFleet();
  const mapping = { 'Daily Budget': 'field', email: 'field', host: 'field' };
  await importText('id,proxy,account,username,Daily Budget,email,host\np1,px.test:1,a,u,5,a@ads.test,web1', {
    mapping,
  });
  const source = { path: path('export.csv') };
  await call('profiles.export', source);
  expect(await call('profiles.import', { source })).toMatchObject({ applied: true, statuses: { unchanged: 1 } });
  expect(await importText('id,DAILY BUDGET\np1,6')).toMatchObject({ preview: [{ changes: ['daily_budget'] }] });
});

test.each([
  ['Kennung;Zugang;Passwort', ';', ''],
  ['Kennung;Zugang;Passwort', ';', 'Konten, Mai\n\n'],
  ['识别码\t代理\t密码', '\t', ''],
  ['Имя,Прокси,Пароль', ',', 'Name\n'],
])('the header %j is found by its shape, and each column is a question', async (header, delimiter, title) => {
  const { importText, fleet } = await startFleet();
  const text = `${title}${header}\n${['p1', 'px.test:1:u:pw', 'hunter2'].join(delimiter)}`;
  const names = header.split(delimiter);
  expect(getQuestionNames(await importText(text))).toEqual(names);
  await importText(text, { mapping: { [names[0]]: 'id', [names[1]]: 'proxy', [names[2]]: 'password' } });
  expect(fleet.secretsOf('p1')).toEqual(['pw', 'hunter2']);
});

test.each([
  ['windows-1252', '4dfc6c6c657280', 'Müller€'],
  ['windows-1251', 'c8e2e0ed', 'Иван'],
  ['shift_jis', '93638386', '田ユ'],
])('a file in %s is read once that encoding is chosen', async (encoding, hex, label) => {
  const { call, file, fleet } = await startFleet();
  const source = file('a.csv', Buffer.concat([Buffer.from('id,proxy,account\np1,direct,'), Buffer.from(hex, 'hex')]));
  await expect(call('profiles.import', { source })).rejects.toThrow('--encoding');
  await call('profiles.import', { source: { ...source, encoding } });
  expect(fleet.profiles.get('p1').accounts[0].label).toBe(label);
  expect((await call('tables.read', { source: { ...source, encoding } })).rows).toEqual([{ id: 'p1', account: label }]);
});

test('a JSON list is read as a table', async () => {
  const { importText, fleet } = await startFleet();
  await importText(
    JSON.stringify({ accounts: [{ id: 7, proxy: 'direct', tags: ['a', 'b'], account: 'x', region: null }] }),
  );
  expect(fleet.profiles.get('7')).toMatchObject({ tags: ['a', 'b'], accounts: [{ label: 'x' }] });
  await expect(importText('```json\n[{"id": "p1"}]\n```')).rejects.toThrow('Markdown fence');
  await expect(importText('[{"id": 12345678901234567891}]')).rejects.toThrow('Put it in quotes');
});

test.each([
  'not enabled',
  'Not enabled for this account',
  'Google Authenticator',
  'NotEnabledForUser',
  '123456',
  'otpauth://hotp/a?secret=JBSWY3DP&counter=1',
  'otpauth://totp/a?secret=',
  `otpauth://totp/Steam?secret=${SEED}&encoder=steam`,
])('%j is not a TOTP key', (text) => expect(() => parseTotp(text)).toThrow('setup key'));

test.each([
  `otpauth://totp/Ads:ann?secret=${SEED}&issuer`,
  'otpauth://totp/Ads:ann?secret=JBSW+Y3DP+EHPK+3PXP&issuer=Ads',
  'OTPAUTH://TOTP/50% off?Secret=jbsw%20y3dp%20ehpk%203pxp&',
  `otpauth://totp/?secret=${SEED}&algorithm=sha1&digits=6&period=30&lock=false`,
  `otpauth://totp?secret=${SEED}`,
])('%s generates the codes of its key', (text) => {
  const expected = URI.parse(`otpauth://totp/a?secret=${SEED}`).generate({ timestamp: 0 });
  expect(URI.parse(parseTotp(text)).generate({ timestamp: 0 })).toBe(expected);
});
