import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { WritePermission } from '#shared/permissions';
import { RequestRule } from '#shared/request-rule';
import { writeSignature } from '../../electron/trust/fingerprint';
import { classifyRequest, describeRequest } from '../../electron/trust/request-class';
import { judgeRequest } from '../../electron/trust/request-policy';
import { computeSignature, EMPTY_SIGNATURE_CONTEXT } from '../../electron/trust/requests/signature';
import { matchesGlob, matchesUrl } from '../../electron/trust/url-pattern';
import { multipart, request, scopeWith } from '../support/corpus/requests';

const SEEDED = { seed: 3, numRuns: 300 };
const PAGE = { resourceType: 'Document', topLevel: true };
const PERSISTED = { operationName: 'Feed', extensions: { persistedQuery: { sha256Hash: 'ab' } } };

/** `read`, `ignore`, or the permission, with `?` when it is not known to be a write. */
function classOf(sent, requests = []) {
  const found = classifyRequest(scopeWith({}, { requests }).site, sent);
  return found.kind === 'write' ? found.permission + (found.known ? '' : '?') : found.kind;
}

function verdictOf(scope, sent, cause = null, language = 'en') {
  const judged = judgeRequest(scope, sent, { cause, origin: 'input', language });
  if (judged.verdict === 'write') return judged.permission + (judged.needsApproval ? ' with approval' : '');
  return judged.verdict === 'stop' ? judged.stop.reason : judged.verdict;
}

test.each([
  ['read', 'GET /items?page=2'],
  ['read', 'GET /blog/archive/2024'],
  ['read', 'GET /account/delete'],
  ['read', 'GET /items/7/edit?csrf=a'],
  ['read', 'GET /icons/delete.svg?v=3'],
  ['read', 'GET /orders?status=cancel&id=4'],
  ['read', 'GET /blog/how-to-delete-old-files?id=3'],
  ['read', 'GET /help/delete-account?topic=3'],
  ['delete_data', 'GET /items/7/delete'],
  ['delete_data', 'GET /remove?id=7'],
  ['delete_data', 'GET /index.php?action=deleteItem&id=7'],
  ['submit_form?', 'GET /cart/add?sku=1&csrf_token=a'],
  ['submit_form?', 'POST /save', 'name=a'],
  ['submit_form?', 'POST /api/payments/search', { query: 'shoes' }],
  ['submit_form?', 'POST /save', { query: '{ a }', price: 1 }],
  ['submit_form?', 'POST /save?query={a}', 'price=1'],
  ['delete_data', 'DELETE /items/7'],
  ['delete_data', 'POST /items/7', '_method=delete'],
  ['delete_data', 'POST /rpc', { op: 'DeleteReport' }],
  ['delete_data', 'POST /console', { sql: 'SELECT 1;\n drop table stock' }],
  ['delete_data', 'POST /console', 'query=DELETE+FROM+stock'],
  ['submit_form?', 'POST /console', { query: 'how to delete from a list' }],
  ['submit_form?', 'POST /notes', { text: 'Delete from the draft' }],
  ['change_password', 'POST /me', 'old=a&new_password=b'],
  ['submit_payment', 'POST /invoices/7/pay', {}],
  ['send_message?', 'POST /api/messages', {}],
  ['change_settings', 'PUT /settings', {}],
  ['sign_in', 'POST /login', 'user=a&password=b'],
  ['sign_in', 'POST /login/totp', 'code=123456'],
  ['sign_in', 'POST https://sso.test/u', { password: 'b' }],
  ['submit_form?', 'POST /users', 'user=a&password=b'],
  ['read', 'POST https://sso.test/oauth/token', 'grant_type=refresh_token'],
  ['ignore', 'POST https://region1.google-analytics.com/g/collect', 'a=1'],
  ['read', 'POST /graphql', { query: 'query Q { mutation }' }],
  ['read', 'POST /graphql', [{ query: '{ a }' }, { query: '{ b }' }]],
  ['submit_form', 'POST /graphql', { query: '# query\nmutation { rename }' }],
  ['delete_data', 'POST /graphql', [{ query: '{ a }' }, { query: 'mutation List { a: deleteItem }' }]],
  ['read', 'POST /graphql', { query: 'query A { a } mutation B { b }', operationName: 'A' }],
  ['submit_form', 'POST /graphql?operationName=B', { query: 'query A { a } mutation B { b }', operationName: 'A' }],
  ['submit_form', 'GET /graphql?query=mutation{b}'],
  ['submit_form?', 'POST /graphql', PERSISTED],
  ['submit_form?', 'POST /graphql', { ...PERSISTED, query: '{ a }', doc_id: '7' }],
  ['read', 'SEND wss://shop.test/live', { type: 'ping' }],
  ['read', 'SEND wss://shop.test/live', { type: 'subscribe', payload: { query: 'subscription { a }' } }],
  ['delete_data', 'SEND wss://shop.test/live', '42["item:delete",7]'],
])('%s: %s %j', (expected, line, body) => expect(classOf(request(line, body))).toBe(expected));

test('headers, files, pings and bodies that cannot be seen count too', () => {
  expect(classOf(request('GET /items/7', undefined, { headers: { 'x-http-method-override': 'DELETE' } }))).toBe(
    'delete_data',
  );
  expect(classOf(request('POST /graphql?query={a}', undefined, { body: 'unreadable' }))).toBe('submit_form?');
  expect(classOf(request('POST /t', 'a=1', { resourceType: 'Ping' }))).toBe('ignore');
  expect(classOf(multipart('b', ['name="f"; filename="a.png"', 'x']))).toBe('upload_file');
  expect(classOf(multipart('b', ['name="f"; filename=""', '']))).toBe('submit_form?');
});

describe('site rules', () => {
  const list = [{ match: 'POST https://shop.test/rpc', field: { op: 'List' }, is: 'read' }];

  test('a field rule holds only when the request carries no other value', () => {
    expect(classOf(request('POST /rpc', { op: 'List' }), list)).toBe('read');
    expect(classOf(request('POST /rpc?op=List'), list)).toBe('read');
    for (const body of [
      { op: 'Rename' },
      'OP=Rename',
      [{ op: 'List' }, { call: 'Rename' }],
      '{"op":"Rename","op":"List"}',
      '_method=PUT',
    ])
      expect(classOf(request('POST /rpc?op=List', body), list)).toBe('submit_form?');
  });

  test('the narrowest rule wins in any order, and a whole address cannot make a mutation a read', () => {
    const rules = [
      { match: 'POST https://shop.test/*', is: 'read' },
      { match: 'POST https://shop.test/x*', is: 'submit_payment' },
    ];
    for (const order of [rules, rules.toReversed()])
      expect(classOf(request('POST /x', {}), order)).toBe('submit_payment');
    expect(classOf(request('POST /graphql', { query: 'mutation { b }' }), rules)).toBe('submit_form');
  });

  test.each([
    [request('POST /reports/17', {}), request('POST /reports/18/rename', {})],
    [request('POST /rpc', { op: 'List' }), request('POST /rpc', { op: 'Rename' })],
    [request('POST /rpc', [{ op: 'A' }, { op: 'B' }]), request('POST /rpc', [{ op: 'A' }, { op: 'C' }])],
    [request('POST /graphql', PERSISTED), request('POST /graphql', { ...PERSISTED, operationName: 'Like' })],
    [request('POST /ajax.php', 'call=suggest&q=a'), request('POST /ajax.php', 'call=lock&id=a')],
    [request('POST /graphql', 'doc_id=1'), request('POST /graphql', 'doc_id=2')],
    [request('SEND wss://shop.test/s', '42["join",1]'), request('SEND wss://shop.test/s', '42["rename",1]')],
  ])('a suggested rule covers its request and not its neighbour (%#)', (taught, neighbour) => {
    const { match, signature } = computeSignature(taught, EMPTY_SIGNATURE_CONTEXT);
    const rules = [RequestRule.parse({ match, signature, is: 'read' })];
    expect([classOf(taught, rules), classOf(neighbour, rules)]).toEqual(['read', 'submit_form?']);
  });

  test('a wildcard in the host stays in the host', () => {
    expect(matchesUrl('https://*.shop.test/*', new URL('https://a.shop.test/b'))).toBe(true);
    expect(matchesUrl('https://*.shop.test/*', new URL('https://other.test/a.shop.test/b'))).toBe(false);
  });

  test('any pattern is refused by the schema or can be matched, and one with many stars ends', async () => {
    const pieces = [
      '*',
      '/',
      ':',
      '.',
      '?',
      '#',
      '%',
      '%2e',
      '[',
      '(',
      '\\',
      '@',
      '{id}',
      '443',
      'shop.test',
      'é',
      ' ',
    ];
    const pattern = fc.string({ unit: fc.constantFrom(...pieces), maxLength: 12, size: 'max' });
    const answers = (scheme, rest, url) =>
      !RequestRule.safeParse({ match: `* ${scheme}://${rest}`, is: 'read' }).success ||
      typeof matchesUrl(`${scheme}://${rest}`, new URL(url)) === 'boolean';
    const url = fc.webUrl({ withQueryParameters: true, withFragments: true }).filter((text) => URL.canParse(text));
    await fc.assert(fc.property(fc.constantFrom('https', '*'), pattern, url, answers), { ...SEEDED, numRuns: 2000 });
    const long = new URL(`https://shop.test/${'a'.repeat(1_000_000)}`);
    expect(matchesUrl(`https://shop.test/${'*a'.repeat(900)}*b*`, long)).toBe(false);
  });

  test('globs agree with regular expressions', async () => {
    const word = (...units) => fc.string({ unit: fc.constantFrom(...units), maxLength: 8 });
    const agrees = (glob, text) => matchesGlob(glob, text) === new RegExp(`^${glob.replaceAll('*', '.*')}$`).test(text);
    await fc.assert(fc.property(word('a', 'b', '*'), word('a', 'b'), agrees), SEEDED);
  });
});

describe('the gate', () => {
  const reader = scopeWith({ blocked_domains: ['ads.shop.test'] });
  const writer = scopeWith({ allowed_actions: ['submit_form', 'delete_data', 'sign_in'] });

  test.each([
    ['pass', request('GET https://cdn.test/a.js')],
    ['pass', request('GET https://sso.test/authorize', undefined, PAGE)],
    ['pass', request('POST /graphql', { query: '{ a }' })],
    ['domain_blocked', request('GET https://shop.test.other.test/', undefined, PAGE)],
    ['domain_blocked', request('GET https://ads.shop.test/', undefined, PAGE)],
    ['domain_blocked', request('GET file:///tmp/a', undefined, PAGE)],
    ['refuse', request('GET http://127.0.0.1/a.png')],
    ['refuse', request('GET wss://other.test/', undefined, { resourceType: 'WebSocket' })],
    ['refuse', request('GET /logout', undefined, PAGE)],
    ['drop', request('POST https://other.test/t', 'a=1', { resourceType: 'Ping' })],
    ['ask', request('POST /save', 'a=1', PAGE)],
    ['ask', request('POST /graphql', PERSISTED)],
    ['action_blocked', request('POST /graphql', [{ query: '{ a }' }, { query: 'mutation { b }' }])],
    ['login_prompt', request('POST /login', 'password=a')],
  ])('a read-only task gives %s (%#)', (expected, sent) => expect(verdictOf(reader, sent)).toBe(expected));

  test('the stricter of element and request wins', () => {
    const cause = { permission: 'delete_data', href: 'https://shop.test/x/7' };
    expect(verdictOf(writer, request('POST /save', {}))).toBe('submit_form');
    expect(verdictOf(writer, request('POST /save', {}), cause)).toBe('delete_data with approval');
    expect(verdictOf(writer, request('GET /x/7'), cause)).toBe('delete_data with approval');
    expect(verdictOf(writer, request('GET /items'), cause)).toBe('pass');
    expect(verdictOf(writer, request('POST /pay', {}), cause)).toBe('action_blocked');
  });

  test('other domains, unread languages, allowed_writes and asset_domains narrow what passes', () => {
    expect(verdictOf(writer, request('POST https://other.test/save', {}))).toBe('ask');
    expect(verdictOf(writer, request('POST /save', {}), null, 'fi')).toBe('submit_form with approval');
    const narrow = scopeWith(
      { allowed_actions: ['submit_form'], allowed_writes: ['note'], asset_domains: ['cdn.test'] },
      { requests: [{ match: 'POST https://shop.test/note', is: 'submit_form', name: 'note' }] },
    );
    expect(verdictOf(narrow, request('POST /note', {}), null, 'fi')).toBe('submit_form');
    expect(verdictOf(narrow, request('POST /save', {}, PAGE))).toBe('action_blocked');
    expect(verdictOf(narrow, request('GET https://fonts.test/a'))).toBe('refuse');
  });

  test('a read-only task releases no write but a sign-in, whatever is sent', async () => {
    const scope = scopeWith({
      allowed_actions: ['open_page', 'sign_in', 'submit_form'],
      blocked_actions: ['submit_form'],
    });
    const method = fc.constantFrom('GET', 'POST', 'PUT', 'DELETE', 'SEND');
    const path = fc.oneof(
      fc.constantFrom('/login', '/graphql', '/remove?id=1', '/pay'),
      fc.webPath().map((rest) => `/a${rest}`),
    );
    const body = fc.oneof(
      fc.jsonValue(),
      fc.string(),
      fc.constant('password=a'),
      fc.record({ query: fc.jsonValue(), type: fc.jsonValue() }),
    );
    const cause = fc.option(
      fc.record({ permission: fc.constantFrom(...WritePermission.options), href: fc.constant(null) }),
    );
    const holds = (verb, address, content, element) => {
      const sent = request(`${verb} ${address}`, content);
      const judged = judgeRequest(scope, sent, { cause: element, origin: 'input' });
      return writeSignature(sent) !== '' && (judged.verdict !== 'write' || judged.permission === 'sign_in');
    };
    await fc.assert(fc.property(method, path, body, cause, holds), SEEDED);
  });

  test('a description names the operation and no value', () => {
    expect(describeRequest(request('POST /rpc?key=s', { op: 'List', pin: '1' }))).toBe(
      'POST https://shop.test/rpc (op=List)',
    );
  });
});

describe('write signatures', () => {
  const signature = (body, line = 'POST /save') => writeSignature(request(line, body));

  test('leave out tokens, timestamps, boundaries and order', () => {
    expect(signature('a=1&b=2&csrf_token=x', 'POST /save?_=1')).toBe(
      signature('csrf_token=y&b=2&a=1', 'POST /save?_=2'),
    );
    expect(signature({ jsonrpc: '2.0', id: 1, a: 1, timestamp: 5 })).toBe(
      signature({ a: 1, id: 2, jsonrpc: '2.0', timestamp: 6 }),
    );
    expect(writeSignature(multipart('one', ['name="a"', 'é']))).toBe(
      writeSignature(multipart('two', ['name="a"', 'é'])),
    );
  });

  test.each([
    [{ id: 1 }, { id: 2 }],
    [{ due: '2027-01-01T10:00:00Z' }, { due: '2027-01-02T10:00:00Z' }],
    ['{"id":9007199254740993}', '{"id":9007199254740992}'],
    ['token=a', 'token=b'],
    ['a=1%26b%3D2', 'a=1&b=2'],
  ])('tell %j from %j', (one, other) => expect(signature(one)).not.toBe(signature(other)));

  test('differ for any two edits, and never for a fresh token', async () => {
    const holds = (one, other, token) =>
      signature({ value: one, _csrf: token }) === signature({ _csrf: 'x', value: one }) &&
      (one === other) === (signature({ value: one }) === signature({ value: other }));
    await fc.assert(fc.property(fc.string({ unit: 'binary' }), fc.string(), fc.string(), holds), SEEDED);
  });
});
