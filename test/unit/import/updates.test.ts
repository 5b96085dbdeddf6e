import { describe, expect, test } from 'vitest';
import { startFleet } from '../../support/fleet';

const listLabels = (fleet) => fleet.profiles.get('p1').accounts.map(({ label }) => label);

describe('an account name that the profile does not have', () => {
  test.each([
    ['username', 'ann@ads.test'],
    ['identity', 'Acme Inc'],
    ['entry_url', 'https://ads.test/1'],
  ])('renames the account with the same %s', async (column, value) => {
    const { importText, fleet } = await startFleet();
    await importText(`id,proxy,account,${column},password\np1,direct,acme-su,${value},hunter2`);
    const [{ id }] = fleet.profiles.get('p1').accounts;
    expect(await importText(`id,account,${column}\np1,acme-us,${value}`)).toMatchObject({
      accounts: { created: 0, updated: 1 },
      preview: [{ status: 'renamed', previous_label: 'acme-su' }],
    });
    const identity = column === 'identity' ? value : 'acme-us';
    expect(fleet.profiles.get('p1').accounts).toMatchObject([{ id, label: 'acme-us', identity }]);
    expect(fleet.secretsOf('p1')).toEqual(['hunter2']);
  });

  test.each([
    ['the table also names the stored account', 'account,username\np1,new,ann\np1,old,ann'],
    ['it has another username', 'account,username\np1,new,bo'],
    ['it has another entry URL behind the same login', 'account,username,entry_url\np1,new,ann,https://ads.test/2'],
  ])('is an additional account when %s', async (_, text) => {
    const { importText, fleet } = await startFleet();
    await importText('id,proxy,account,username,entry_url\np1,direct,old,ann,https://ads.test/1');
    expect((await importText(`id,${text}`)).preview[0].status).toBe('new');
    expect(listLabels(fleet)).toEqual(['old', 'new']);
  });

  test.each([
    [{ renames: { 2: 'old' } }, ['new']],
    [{ unmatched: 'rename' }, ['new']],
    [{ renames: { 2: null } }, ['old', 'new']],
    [{ unmatched: 'add' }, ['old', 'new']],
  ])('is a question without such evidence, which %j answers', async (answers, expected) => {
    const { importText, fleet } = await startFleet();
    await importText('id,proxy,account\np1,direct,old');
    expect(await importText('id,account\np1,new')).toMatchObject({
      applied: false,
      rename_questions: [{ row: 2, candidates: ['old'] }],
    });
    expect(listLabels(fleet)).toEqual(['old']);
    await importText('id,account\np1,new', answers);
    expect(listLabels(fleet)).toEqual(expected);
  });

  test.each([
    ['two rows share the stored username', 'account,username\np1,a,ann\np1,b,ann'],
    ['only another username names it', 'username,password\np1,bo,other'],
    ['it has the same login and an entry URL of its own', 'account,username,entry_url\np1,a,ann,https://ads.test/2'],
  ])('is a question when %s', async (_, text) => {
    const { importText } = await startFleet();
    await importText('id,proxy,account,username,password\np1,direct,old,ann,hunter2');
    expect(await importText(`id,${text}`)).toMatchObject({ applied: false, error_count: 0 });
  });
});

describe('a new password at a stored proxy’s address', () => {
  async function startWithProxies(...passwords) {
    const context = await startFleet();
    await context.importText(
      `id,proxy\n${passwords.map((password, index) => `p${index},px.test:1:u:${password}`).join('\n')}`,
    );
    const getState = async () => ({
      passwords: passwords.map((_, index) => context.fleet.profiles.route(`p${index}`).password),
      proxyCount: (await context.call('proxies.list')).total,
    });
    return { ...context, getState };
  }

  test('replaces the old one for every profile that shares the proxy', async () => {
    const { importText, getState, open } = await startWithProxies('old', 'old');
    const text = 'id,proxy\np0,px.test:1:u:new';
    expect(await importText(text, { dry_run: true })).toMatchObject({
      preview: [{ status: 'changed', changes: ['proxy password'] }],
      notes: [expect.stringContaining('1 other profile')],
    });
    open.add('p1');
    expect((await importText(text)).errors).toMatchObject([{ message: expect.stringContaining('"p1" is open') }]);
    open.clear();
    await importText(text);
    expect(await getState()).toEqual({ passwords: ['new', 'new'], proxyCount: 1 });
  });

  test.each([
    [['a', 'b'], 'p0,px.test:1:u:c\np1,px.test:1:u:d', ['c', 'd'], 2],
    [['a', 'b'], 'p0,px.test:1:u:b\np1,px.test:1:u:a', ['b', 'a'], 2],
    [['a', 'b'], 'p0,px.test:1:u:c', ['c', 'b'], 2],
    [['a', 'a'], 'p0,px.test:1:u:c\np1,px.test:1:u:a', ['c', 'a'], 2],
    [['a', 'a'], 'p0,px.test:1:u:c\np1,px.test:1:u:d', ['c', 'd'], 3],
  ])(
    'keeps sessions apart that only the password selects: %j, then %j',
    async (stored, rows, passwords, proxyCount) => {
      const { importText, getState } = await startWithProxies(...stored);
      await importText(`id,proxy\n${rows}`);
      expect(await getState()).toEqual({ passwords, proxyCount });
    },
  );

  test.each([
    ['px.test:1:u:new', {}, 'changed', { passwords: ['new'], proxyCount: 1 }],
    ['px.test:1:u:new', { keep_passwords: true }, 'new', { passwords: ['old'], proxyCount: 2 }],
    ['px.test:1:u:new\npx.test:1:u:old', {}, 'new', { passwords: ['old'], proxyCount: 2 }],
  ])('in the proxy list %j with %j is %s', async (text, options, status, expected) => {
    const { call, getState } = await startWithProxies('old');
    expect((await call('proxies.import', { source: { text }, ...options })).proxies[0].status).toBe(status);
    expect(await getState()).toEqual(expected);
  });
});

test('the preview lists a changed row that follows many unchanged ones', async () => {
  const { importText } = await startFleet();
  const text = `id,proxy,region\n${Array.from({ length: 100 }, (_, index) => `p${index},direct,US`).join('\n')}`;
  await importText(text);
  const { preview, statuses } = await importText(text.replace(/US$/, 'CA'), { dry_run: true });
  expect([preview[0], statuses]).toMatchObject([
    { row: 101, changes: ['region'] },
    { changed: 1, unchanged: 99 },
  ]);
});
