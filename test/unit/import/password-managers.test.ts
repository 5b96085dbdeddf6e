import Papa from 'papaparse';
import { expect, test } from 'vitest';
import { SEED, startFleet } from '../../support/fleet';

const TOTP = `otpauth://totp/Ads?secret=${SEED}`;
const NOTE = 'recovery code:\nnote-secret';
const LOGIN = {
  title: 'Ads',
  url: 'https://www.ads.test/login',
  user: 'ann@ads.test',
  password: ' p"w,\\',
  totp: TOTP,
};
const ENTRIES = [
  LOGIN,
  { title: 'Bank', url: 'https://bank.test/', user: 'ann@ads.test', password: 'bank-secret', totp: '' },
];

/** `layout` has a key of an entry, `note`, or a literal for each column. */
function createCsv(header, layout) {
  const rows = ENTRIES.map((entry) => layout.split(',').map((key) => ({ ...entry, note: NOTE })[key] ?? key));
  return Papa.unparse(header ? [header.split(','), ...rows] : rows);
}

const EXPORTS = [
  [
    'Bitwarden',
    createCsv(
      'folder,favorite,type,name,notes,fields,reprompt,archivedDate,login_uri,login_username,login_password,login_totp',
      'Work,,login,title,note,note,0,,url,user,password,totp',
    ),
  ],
  [
    'Bitwarden',
    JSON.stringify({
      encrypted: false,
      folders: [{ id: '1', name: 'Work' }],
      items: [
        { type: 2, name: 'Note', notes: NOTE, secureNote: { type: 0 } },
        ...ENTRIES.map(({ title, url, user, password, totp }) => ({
          type: 1,
          name: title,
          notes: NOTE,
          login: {
            uris: [{ uri: 'androidapp://test.ads' }, { match: null, uri: url }],
            username: user,
            password,
            totp,
          },
        })),
      ],
    }),
  ],
  [
    '1Password',
    createCsv(
      'Title,Url,Username,Password,OTPAuth,Favorite,Archived,Tags,Notes',
      'title,url,user,password,totp,false,false,note,note',
    ),
  ],
  [
    'LastPass',
    createCsv('url,username,password,totp,extra,name,grouping,fav', 'url,user,password,totp,note,title,Work,0'),
  ],
  [
    'KeePassXC',
    createCsv(
      'Group,Title,Username,Password,URL,Notes,TOTP,Icon,Last Modified,Created',
      'Root,title,user,password,url,note,totp,0,2026-01-01T00:00:00Z,2026-01-01T00:00:00Z',
    ),
  ],
  [
    'KeePass',
    String.raw`"Account","Login Name","Password","Web Site","Comments"
"Ads","ann@ads.test"," p\"w,\\","https://www.ads.test/login","note-secret"
"Bank","ann@ads.test","bank-secret","https://bank.test/",""`,
  ],
  [
    'Dashlane',
    createCsv(
      'username,username2,username3,title,password,note,url,category,otpUrl',
      'user,,,title,password,note,url,Work,totp',
    ),
  ],
  [
    'Proton Pass',
    createCsv(
      'type,name,url,email,username,password,note,totp,createTime,modifyTime,vault',
      'login,title,url,user,,password,note,totp,1700000000,1700000000,Work',
    ),
  ],
  [
    'NordPass',
    createCsv(
      'name,url,additional_urls,username,password,note,cardholdername,cardnumber,cvc,pin,expirydate,zipcode,folder,full_name,phone_number,email,address1,address2,city,country,state,type,custom_fields',
      'title,url,,user,password,note,,,,,,,Work,,,,,,,note,,login,note',
    ),
  ],
  ['Keeper', createCsv('', 'Work,title,user,password,url,note,,PIN,note,TFC:Keeper,totp')],
  [
    'Keeper',
    JSON.stringify({
      records: ENTRIES.map(({ title, url, user, password, totp }) => ({
        title,
        $type: 'login',
        login: user,
        password,
        login_url: url,
        notes: NOTE,
        custom_fields: { '$oneTimeCode::1': totp },
      })),
    }),
  ],
  ['Chrome', createCsv('name,url,username,password,note', 'title,url,user,password,note')],
  [
    'Firefox',
    createCsv(
      'url,username,password,httpRealm,formActionOrigin,guid,timeCreated,timeLastUsed,timePasswordChanged',
      'url,user,password,,url,{1},1700000000000,1700000000000,1700000000000',
    ),
  ],
  ['Safari', createCsv('Title,URL,Username,Password,Notes,OTPAuth', 'title,url,user,password,note,totp')],
];

test.each(EXPORTS)('an export of %s gives the logins of known sites, and nothing else', async (format, text) => {
  const { importText, fleet, call } = await startFleet();
  const report = await importText(text, { default_proxy: 'direct' });
  expect(report).toMatchObject({ applied: true, format, rows: 1 });
  const { rows } = await call('profiles.list');
  expect(rows).toMatchObject([
    { id: format === 'Firefox' ? 'ads' : 'Ads', tags: [], accounts: [{ label: LOGIN.user }] },
  ]);
  expect(fleet.accounts.credentials(rows[0].accounts[0].id)).toEqual({
    username: LOGIN.user,
    password: LOGIN.password,
    totp: text.includes(SEED) ? TOTP : undefined,
  });
  expect(JSON.stringify([report, rows])).not.toMatch(/note-secret|bank-secret/);
  expect(await importText(text, { default_proxy: 'direct' })).toMatchObject({ statuses: { new: 0, unchanged: 1 } });
});

const CHROME = 'name,url,username,password,note\nAds,https://ads.test/,ann,new-pw,\nAds,https://ads.test/,bo,bo-pw,';

test('without a proxy for new profiles, an export only updates the accounts with its site and username', async () => {
  const { importText, fleet } = await startFleet();
  expect((await importText(CHROME)).errors).toMatchObject([{ message: expect.stringContaining('--proxy') }]);
  await importText('id,proxy,account,username,password\np1,direct,acme,ann,old-pw');
  expect(await importText(CHROME)).toMatchObject({ preview: [{ status: 'changed', changes: ['password'] }] });
  expect([fleet.profiles.count(), fleet.secretsOf('p1')]).toEqual([1, ['new-pw']]);
});

test('entries with one title get a profile each, and conflicting entries for one login are refused', async () => {
  const { importText, fleet } = await startFleet();
  const options = { default_proxy: 'px.test:1' };
  expect((await importText(`${CHROME}\nOld,https://www.ads.test/,ann,old-pw,`, options)).errors).toMatchObject([
    { row: 4 },
  ]);
  await importText(CHROME, options);
  expect([fleet.secretsOf('Ads'), fleet.secretsOf('Ads (bo)')]).toEqual([['new-pw'], ['bo-pw']]);
});

test('an export with added id and proxy columns is an ordinary table whose notes are not stored', async () => {
  const { importText, fleet } = await startFleet();
  await importText(
    `id,proxy,username,username2,username3,title,password,note,url,category,otpUrl\np1,px.test:1,ann,,,Ads,pw,note-secret,https://ads.test/,Work,${TOTP}`,
  );
  const [account] = fleet.profiles.get('p1').accounts;
  expect([account.fields, fleet.accounts.credentials(account.id)]).toEqual([
    {},
    { username: 'ann', password: 'pw', totp: TOTP },
  ]);
});

test('a file that only has the shape of Keeper’s needs its login columns confirmed', async () => {
  const { importText } = await startFleet();
  const { column_questions } = await importText(createCsv('', 'Work,title,user,password,url,,'), {
    default_proxy: 'direct',
  });
  expect(column_questions.map(({ name }) => name)).toEqual(['Login', 'Password']);
});

test('Keeper’s CSV is read after a spreadsheet has changed its delimiter or padded it', async () => {
  const { importText, fleet } = await startFleet();
  await importText(`Work; Ads; ann; hunter2; https://ads.test/; ; ; TFC:Keeper; ${TOTP}`, { default_proxy: 'direct' });
  expect(fleet.secretsOf('Ads')).toContain('hunter2');
});

test('archived entries are skipped, and an encrypted export is refused', async () => {
  const { importText } = await startFleet();
  const archived = createCsv('Title,Url,Username,Password,Favorite,Archived', 'title,url,user,password,false,true');
  expect((await importText(archived, { default_proxy: 'direct' })).errors[0].message).toContain('archived');
  await expect(importText('{"encrypted": true, "data": "2.abc"}')).rejects.toThrow('encrypted');
});
