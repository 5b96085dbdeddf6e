import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { Site } from '#shared/site';
import { seenIdentities } from '../../electron/profiles/identities';
import { identityFrom } from '../../electron/trust/identity';
import { classifyRequest } from '../../electron/trust/request-class';
import { EMPTY_SIGNATURE_CONTEXT } from '../../electron/trust/requests/signature';
import { likelyName, patternFor } from '../../electron/trust/teaching-identity';
import { applyAnswers, createSample, groupRequests } from '../../electron/trust/teaching/request-groups';
import { check, startFleet } from '../support/fleet';

const SITE = Site.parse({ id: 'shop', domains: ['shop.test'], home: 'https://shop.test/' });
const ON_LOAD = { text: 'Opening /', kind: 'page' };
const ON_CLICK = { text: 'A click', kind: 'input' };

const request = (path, json, method = 'POST') => ({
  id: '1',
  redirectedFrom: null,
  method,
  url: `https://shop.test${path}`,
  headers: { 'content-type': 'application/json' },
  body: json ? Buffer.from(JSON.stringify(json)) : null,
  resourceType: 'Fetch',
  topLevel: false,
  probe: false,
});

function groupsOf(seen, site = SITE) {
  const samples = seen.flatMap(
    ([one, trigger]) => createSample(site, one, EMPTY_SIGNATURE_CONTEXT, trigger, false) ?? [],
  );
  return groupRequests(samples.map((sample) => ({ ...sample, count: 1 })));
}

function accepted(seen, site = SITE) {
  const groups = groupsOf(seen, site);
  const answers = Object.fromEntries(groups.map(({ id, suggested }) => [id, suggested]));
  return { ...site, requests: applyAnswers(site, groups, answers) };
}

test.each([
  ['/api/report', { range: 'today' }, ON_CLICK, 'read'],
  ['/api/widgets', { page: 1 }, ON_LOAD, 'background'],
  ['/api/widgets', { page: 1 }, ON_CLICK, 'submit_form'],
  ['/api/notifications/mark-read', { all: true }, ON_LOAD, 'submit_form'],
  ['/api/layout/save', { range: 'today' }, ON_LOAD, 'background'],
  ['/api/report/save', { range: 'today' }, ON_CLICK, 'submit_form'],
  ['/api/items/7/delete', {}, ON_LOAD, 'delete_data'],
  ['/track', { at: 1 }, ON_LOAD, 'ignore'],
])('POST %s with %j after %j is suggested as %s', (path, body, trigger, suggested) => {
  expect(groupsOf([[request(path, body), trigger]])).toMatchObject([{ suggested, triggers: [trigger.text] }]);
});

test('requests that differ only in an id are one group, and plain fetches are none', () => {
  const seen = [request('/items/7/stats', {}), request('/items/81/stats', {}), request('/items', null, 'GET')];
  expect(groupsOf(seen.map((one) => [one, ON_LOAD]))).toMatchObject([
    { rule: { match: 'POST https://shop.test/items/{id}/stats' }, count: 2 },
  ]);
});

test('accepting every suggestion never makes a read of an operation that was not seen', async () => {
  const operation = fc.constantFrom('listItems', 'get_totals', 'frobnicate', 'saveItem', null);
  const seenOperations = fc.array(fc.tuple(operation, fc.boolean()), { maxLength: 5 });
  await fc.assert(
    fc.property(fc.constantFrom('op', 't', 'call.name'), seenOperations, fc.boolean(), (field, others, taughtWide) => {
      const calling = (name) => request('/rpc', name ? { [field]: name } : { page: 1 });
      const seen = [['listItems', false], ...others].map(([name, byHand]) => [
        calling(name),
        byHand ? ON_CLICK : ON_LOAD,
      ]);
      const site = { ...SITE, requests: taughtWide ? [{ match: 'POST https://shop.test/rpc', is: 'read' }] : [] };
      const taught = accepted(seen, site);
      expect(classifyRequest(taught, calling('listItems')).kind).toBe('read');
      expect(classifyRequest(taught, calling('zap')).kind).toBe('write');
    }),
    { seed: 5 },
  );
});

test('requests that differ in their field names are separate groups, each with its own suggestion', () => {
  const seen = [
    [request('/gateway', { page: 1 }), ON_LOAD],
    [request('/gateway', { id: 4, price: 9 }), ON_CLICK],
  ];
  expect(groupsOf(seen)).toMatchObject([
    { trigger: 'page', suggested: 'background' },
    { trigger: 'input', suggested: 'submit_form' },
  ]);
});

test('what Belay already knows gets a rule only when it is answered otherwise, and a rule keeps its name', () => {
  expect(accepted([[request('/graphql', { query: 'query Items { items { id } }' }), ON_LOAD]]).requests).toEqual([]);
  const site = { ...SITE, requests: [{ match: 'POST https://shop.test/pause', is: 'submit_form', name: 'pause' }] };
  const [group] = groupsOf([[request('/pause', {}), ON_CLICK]], site);
  const requests = applyAnswers(site, [group], { [group.id]: 'change_settings' });
  expect(classifyRequest({ ...site, requests }, request('/pause', {}))).toMatchObject({
    permission: 'change_settings',
    ruleName: 'pause',
  });
});

test.each([
  ['Signed in as ana', 'ana', 'Signed in as ana maria', 'ana maria'],
  ['Signed in as ana', null, 'Signed in as bo', 'bo'],
  ['Hello, Ana!', null, 'Hello, Bo Li!', 'Bo Li'],
  ['Ana Lopez (ana)', 'ana', 'Bo Li (bo)', 'bo'],
  ['Clerk ana (ana)', 'ana', 'Bo Li (bo)', 'bo'],
  ['us-03 · 4 unread', 'us-03', 'us-030 · 12 unread', 'us-030'],
  ['Ana ana@shop.test Sign out', null, 'Bo Li bo@shop.test Sign out', 'bo@shop.test'],
])('a pattern learned from "%s" reads another account’s name too', (text, expected, other, name) => {
  const pattern = patternFor(text, likelyName(text, expected));
  expect(identityFrom({ pattern }, other)).toBe(name);
});

test('a name that is only the start or the end of a longer one is not picked out of it', () => {
  for (const text of ['us-030', 'ads-us-03', 'us-03.eu']) {
    expect(likelyName(text, 'us-03')).toBe(text);
    expect(patternFor(text, 'us-03')).toBeNull();
  }
});

test('a name that looks like another account’s is confirmed only when it is spelt out', async () => {
  const { fleet, call } = await startFleet();
  const shown = { ann: 'Ann Lee', bo: 'ANN', cy: 'Guest', di: 'guest', 'shop-03': 'shop-30' };
  const ids = Object.entries(shown).map(([label, observed]) => {
    const [{ id }] = fleet.profiles.save({
      id: label,
      proxy: 'direct',
      accounts: [{ site_id: 'ads', label }],
    }).accounts;
    fleet.profiles.recordChecks(label, id, [check('account', 'mismatch', observed)]);
    return id;
  });
  const doubts = () => Object.fromEntries(seenIdentities(fleet.records).map((row) => [row.account_label, row.doubt]));
  expect(doubts()).toEqual({
    ann: null,
    bo: expect.stringContaining('belongs to ann'),
    cy: expect.stringContaining('2 accounts'),
    di: expect.stringContaining('2 accounts'),
    'shop-03': expect.stringContaining('number'),
  });
  await expect(call('accounts.confirm_identity', { ids })).rejects.toThrow('belongs to ann');
  expect(fleet.accounts.get(ids[0]).identity).toBe('ann');
  await call('accounts.confirm_identity', { ids: [ids[0], ids[2]], despite_doubt: 'Guest' });
  expect(doubts()).toMatchObject({ di: expect.stringContaining('belongs to cy') });
});
