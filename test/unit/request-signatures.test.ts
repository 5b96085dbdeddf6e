import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { RequestRule } from '#shared/request-rule';
import { classifyRequest } from '../../electron/trust/request-class';
import { judgeRequest } from '../../electron/trust/request-policy';
import { countRemovedRecords } from '../../electron/trust/requests/removed-records';
import { computeSignature } from '../../electron/trust/requests/signature';
import { multipart, request, scopeWith } from '../support/corpus/requests';

const ANA = { accountNames: ['ana'], typedTexts: [] };
const BO = { accountNames: ['bo'], typedTexts: [] };

function learnRule(sent, is = 'read', context = ANA) {
  const { match, signature } = computeSignature(sent, context);
  return RequestRule.parse({ match, signature, is });
}

function classify(sent, requests, context = ANA) {
  const found = classifyRequest(scopeWith({}, { requests }).site, sent, context);
  return found.kind === 'write' ? found.permission : found.kind;
}

describe('a generated API with one endpoint', () => {
  const word = fc.stringMatching(/^[g-z][a-z]{2,7}$/);
  const operationName = fc.oneof(
    word,
    fc.tuple(word, word).map(([verb, noun]) => verb + noun[0].toUpperCase() + noun.slice(1)),
    fc.tuple(word, fc.constantFrom('.', '_', '-', ':'), word).map((parts) => parts.join('')),
    fc.tuple(word, word).map(([first, second]) => `/${first}/${second}`),
    word.map((name) => name.toUpperCase()),
  );
  const nest = (path, value) => path.reduceRight((inner, key) => ({ [key]: inner }), value);
  const flatten = (value, prefix = '') =>
    Object.entries(value).flatMap(([key, member]) => {
      const name = prefix ? `${prefix}[${key}]` : key;
      return typeof member === 'object' ? flatten(member, name) : [[name, String(member)]];
    });
  const toForm = (payload) => new URLSearchParams(flatten(payload)).toString();
  const toXml = (payload) =>
    Object.entries(payload)
      .map(([key, member]) => `<${key}>${typeof member === 'object' ? toXml(member) : member}</${key}>`)
      .join('');
  const withType = (type) => ({ headers: { 'content-type': type } });
  const ENCODINGS = {
    json: (payload) => request('POST /api', payload),
    put: (payload) => request('PUT /api', payload),
    batch: (payload) => request('POST /api', [payload]),
    form: (payload) => request('POST /api', toForm(payload)),
    query: (payload) => request(`POST /api?${toForm(payload)}`),
    multipart: (payload) => multipart('b', ...flatten(payload).map(([name, value]) => [`name="${name}"`, value])),
    jsonInForm: (payload) => request('POST /api', `data=${encodeURIComponent(JSON.stringify(payload))}`),
    base64: (payload) => request('POST /api', `data=${encodeURIComponent(btoa(JSON.stringify(payload)))}`),
    xml: (payload) => request('POST /api', toXml(payload), withType('text/xml')),
    message: (payload) => request('SEND wss://shop.test/api', payload),
    nestedMessage: (payload) => request('SEND wss://shop.test/api', { data: JSON.stringify(payload) }),
    binaryMessage: (payload) =>
      request('SEND wss://shop.test/api', `\u0002\u0000${JSON.stringify(payload)}\u0000`, { headers: {} }),
  };
  const api = fc.record({
    encoding: fc.constantFrom(...Object.keys(ENCODINGS)),
    path: fc.array(word, { minLength: 1, maxLength: 3 }),
    isKey: fc.boolean(),
    names: fc.uniqueArray(operationName, { minLength: 2, maxLength: 5, selector: (name) => name.toLowerCase() }),
  });
  /** Every operation has the same other fields, so that only its name tells it from the rest. */
  const buildCall = ({ encoding, path, isKey }, name, recordId) =>
    ENCODINGS[encoding]({
      ...nest(path, isKey ? { [name]: { at: 1 } } : name),
      record: recordId,
      ref: crypto.randomUUID(),
      when: '2027-01-09',
    });
  const isReleased = (scope, sent) =>
    judgeRequest(scope, sent, { cause: null, origin: 'input', signatureContext: ANA }).verdict === 'pass';

  test('no answer about some operations releases another, and each answer covers its own with other ids', async () => {
    await fc.assert(
      fc.property(api, fc.constantFrom('read', 'background'), fc.nat(9999), (generated, is, recordId) => {
        const [other, ...answered] = generated.names;
        // The keys of a PUT that are no identifiers are its document's data.
        fc.pre(!(generated.encoding === 'put' && generated.isKey && generated.names.some((name) => /\W/.test(name))));
        const scope = scopeWith({}, { requests: answered.map((name) => learnRule(buildCall(generated, name, 7), is)) });
        expect(isReleased(scope, buildCall(generated, other, 7))).toBe(false);
        for (const name of answered) expect(isReleased(scope, buildCall(generated, name, recordId))).toBe(true);
      }),
      { seed: 20270109, numRuns: 600 },
    );
  });

  test('a stored rule for the whole endpoint releases only the first operation that it meets', async () => {
    await fc.assert(
      fc.property(api, (generated) => {
        fc.pre(!(generated.encoding === 'put' && generated.isKey));
        const [first, ...others] = generated.names.map((name) => buildCall(generated, name, 7));
        const endpointRule = { match: `${first.method} ${first.url.split('?')[0]}`, is: 'read' };
        const { pinnedRule } = classifyRequest(scopeWith({}, { requests: [endpointRule] }).site, first, ANA);
        fc.pre(pinnedRule !== undefined);
        const scope = scopeWith({}, { requests: [endpointRule, pinnedRule] });
        expect([first, ...others].map((sent) => isReleased(scope, sent))).toEqual([true, ...others.map(() => false)]);
      }),
      { seed: 20270109, numRuns: 500 },
    );
  });
});

test.each([
  ['POST /user/ana/api/contents/plan.ipynb/checkpoints', 'POST /user/bo/api/contents/notes%20old.txt/checkpoints'],
  ['POST /api?route=/users/ana/items/7&_=1799495928', 'POST /api?route=/users/bo/items/812&_=1799495999'],
  ['POST /api?owner=ana&1799495928', 'POST /api?owner=bo&1799495999'],
])('one answer about %s serves another account, file and id', (first, second) => {
  expect(classify(request(second), [learnRule(request(first))], BO)).toBe('read');
});

test("an answer does not cover a path that names another account than the run's", () => {
  expect(classify(request('POST /user/bo/state'), [learnRule(request('POST /user/ana/state'))])).toBe('submit_form');
});

test('a rule learned without typed text never covers typed text, and one learned with it covers any', () => {
  const typing = (text) => ({ ...ANA, typedTexts: [text] });
  const send = (value) => request('POST /state', { value });
  for (const typed of ['print(1)', 'apples', '250'])
    expect(classify(send(typed), [learnRule(send(''), 'background')], typing(typed))).toBe('submit_form');
  expect(classify(send('blue rope'), [learnRule(send('chalk'), 'read', typing('chalk'))], typing('blue rope'))).toBe(
    'read',
  );
});

test('the kind of an SQL statement is part of its operation', () => {
  const send = (statement) => request('POST /console', { text: statement });
  const rules = [learnRule(send('SELECT * FROM stock'))];
  expect(
    ['select id from orders', 'UPDATE stock SET units = 0', 'SELECT 1; DELETE FROM stock'].map((sql) =>
      classify(send(sql), rules),
    ),
  ).toEqual(['read', 'submit_form', 'delete_data']);
});

test('a part of the URL that a page opens with is a parameter, and the same value from a button is not', () => {
  const send = (bucket) => request('SEND wss://shop.test/live', { mode: 'objects', bucket });
  const opening = (bucket) => ({ ...ANA, pageUrl: `https://shop.test/browser/${bucket}`, isPageOpening: true });
  const rules = [learnRule(send('invoices'), 'read', opening('invoices'))];
  expect(classify(send('photos'), rules, opening('photos'))).toBe('read');
  expect(classify(send('photos'), rules, { ...opening('photos'), isPageOpening: false })).toBe('submit_form');
  expect(classify(send('zap'), rules, opening('photos'))).toBe('submit_form');
});

test('a request that a page sends as it unloads repeats the parameters of that page, not of the next', () => {
  const send = (id, pageId = id) => {
    const sent = request('POST /ajax', `call=release&id=${id}`);
    return { ...sent, headers: { ...sent.headers, referer: `https://shop.test/wiki?id=${pageId}` } };
  };
  const context = { ...ANA, pageUrl: 'https://shop.test/wiki?id=start' };
  const rules = [learnRule(send('notes'), 'read', context)];
  expect(classify(send('stock'), rules, context)).toBe('read');
  expect(classify(send('stock', 'notes'), rules, context)).toBe('submit_form');
});

test.each(['token', 'check'])('a token in the field %s is no part of a rule, whatever ends it', (name) => {
  const send = (digit) => request('POST /api', { action: 'options', [name]: `${digit.repeat(40)}+\\` });
  expect(classify(send('b'), [learnRule(send('a'))])).toBe('read');
});

test('a token that is not hexadecimal may end with punctuation too', () => {
  const send = (token) => request('POST /api', { action: 'options', check: `${token}+\\` });
  expect(classify(send('Zq7xK2mP9wRt4Ys8Lb3NvH'), [learnRule(send('Jk5hW8cX1zTr6Qd9Fm2GpB'))])).toBe('read');
});

test('a saved layout is one operation whatever its keys', () => {
  const save = (data) => request('PUT /workspaces/default', { data, metadata: { id: 'default' } });
  const rules = [learnRule(save({ 'layout:data': { left: 'files' } }), 'background')];
  expect(classify(save({ 'editor:notes.txt': { factory: 'Editor' }, 'layout:data': {} }), rules)).toBe('background');
});

describe('a destructive verb', () => {
  test.each([
    ['POST /?_do=delete', 'uid=7'],
    ['POST /', { call: { x: 'mail.removeMessage' } }],
    ['POST /', `job=${encodeURIComponent('{"k":"/items/7/destroy"}')}`],
    ['POST /', { deleteItem: { id: 7 } }],
    ['POST /', 'was=loeschen&id=7'],
    ['GET /?x=purge&id=7', undefined],
  ])('counts in %s %j, under a rule for the whole endpoint too', (line, body) => {
    for (const is of ['read', 'submit_form'])
      expect(classify(request(line, body), [{ match: '* https://shop.test/', is }])).toBe('delete_data');
  });

  test('yields to a rule that names its value', () => {
    const sent = request('POST /', { x: 'removeHighlight' });
    expect(classify(sent, [learnRule(sent)])).toBe('read');
    expect(classify(sent, [{ match: 'POST https://shop.test/', field: { x: 'removeHighlight' }, is: 'read' }])).toBe(
      'read',
    );
  });

  test.each([
    ['GET /posts?status=trash&page=2', undefined, 'read'],
    ['POST /posts/7', { slug: 'how-to-remove-old-stains', remove_spaces: 1, _destroy: false }, 'submit_form'],
  ])('is not seen in %s %j', (line, body, expected) => expect(classify(request(line, body), [])).toBe(expected));
});

test('a whole document that lacks a stored record removes it, and a partial update does not', () => {
  const rows = [1, 2, 3].map((id) => ({ id, name: `Node ${id}` }));
  const countRemoved = (flows) => countRemovedRecords({ flows: rows }, { flows });
  expect([rows.slice(1), [], rows, [{ id: 2, name: 'Renamed' }]].map(countRemoved)).toEqual([1, 3, 0, 0]);
});
