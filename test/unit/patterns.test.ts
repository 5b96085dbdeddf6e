import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { identityFrom } from '../../electron/trust/identity';
import { executePattern } from '../../electron/trust/patterns/execute';

const ATOMS = String.raw`a b a b A . \s \w \d [^a] [a-c\s] \p{L} é \u{1F600} \n`.split(' ');
const ASSERTIONS = String.raw`^ $ \b`.split(' ');
const QUANTIFIERS = ['*', '+', '?', '*?', '+?', '??', '{2}', '{0,2}', '{1,3}?', '{2,}', '{0,50}'];
const GROUP_OPENERS = ['(', '(', '(?:', '(?i:', '(?ms:'];
const LOOKAROUND_OPENERS = ['(?=', '(?!', '(?<=', '(?<!'];

const { patternSource } = fc.letrec((tie) => {
  const enclose = (openers) =>
    fc.tuple(fc.constantFrom(...openers), tie('patternSource')).map(([opener, body]) => `${opener}${body})`);
  const atom = fc.oneof({ maxDepth: 3, depthIdentifier: 'group' }, fc.constantFrom(...ATOMS), enclose(GROUP_OPENERS));
  const term = fc.oneof(
    { maxDepth: 3, depthIdentifier: 'group' },
    { arbitrary: fc.constantFrom(...ATOMS, ...ASSERTIONS), weight: 3 },
    { arbitrary: atom, weight: 2 },
    { arbitrary: fc.tuple(atom, fc.constantFrom(...QUANTIFIERS)).map((parts) => parts.join('')), weight: 4 },
    { arbitrary: enclose(LOOKAROUND_OPENERS), weight: 2 },
  );
  const sequence = fc.array(term, { maxLength: 3 }).map((terms) => terms.join(''));
  return { patternSource: fc.array(sequence, { minLength: 1, maxLength: 2 }).map((options) => options.join('|')) };
});
const subject = fc.string({ unit: fc.constantFrom(...'aaabbA 1é\n\u00a0😀'), maxLength: 7 });

const listGroups = (match) => match && [0, 1, 2, 3].map((index) => match[index]);

test('a pattern gives the same match and groups as in the native engine', async () => {
  const property = fc.property(
    patternSource,
    patternSource,
    fc.boolean(),
    subject,
    (first, second, hasReference, text) => {
      const source = hasReference ? String.raw`(${first})(?:${second})\1` : `(?:${first})(?:${second})`;
      const expected = new RegExp(source, 'u').exec(text);
      // V8 also tries empty matches inside a surrogate pair, which the specification does not.
      fc.pre(!expected || text.slice(0, expected.index).isWellFormed());
      expect(listGroups(executePattern(source, text))).toEqual(listGroups(expected));
    },
  );
  await fc.assert(property, { seed: 19, numRuns: 3000 });
});

test.each([
  [String.raw`(?<=Signed in as )\S+`, 'Signed in as ana today', 'ana'],
  [String.raw`^(?!Guest)(.+?)(?= \()`, 'Ana López (owner)', 'Ana López'],
  [String.raw`(?<=(?<quote>["'])).+(?=\k<quote>)`, `Hello "ana"`, '"'],
  [String.raw`(\w+) (?i:\1)`, 'bo Ana ana', 'Ana'],
  [String.raw`^Account:\s(.+)$`, 'Account:\u00a0ana', 'ana'],
])('the stored pattern %s keeps its result', (pattern, text, expected) => {
  expect(identityFrom({ pattern }, text)).toBe(expected);
});

// Superlinear work would exceed the step limit, and so throw.
test.each([
  String.raw`^((?:\w+\s?)+)$`,
  String.raw`(a|aa)+$`,
  String.raw`(.*)(.*)(.*)x`,
  String.raw`(?=(?:a+)+x)`,
  String.raw`(?=.*!)(?<=^.*)(?!.*!)`,
  String.raw`(?:a{1,5}){1,5}x`,
  String.raw`(.{1,100}) \(owner\)`,
])('%s finds no match in 20,000 characters within the step limit', (pattern) => {
  expect(identityFrom({ pattern }, `${'a'.repeat(19_999)}!`)).toBeNull();
});

test.each([String.raw`^((?:\w+\s?)+)\1$`, '(?:(?:a{0,999}){999}){999}x', '(?:){999999999}'])(
  '%s is refused at the step limit',
  (pattern) => {
    expect(() => identityFrom({ pattern }, `${'a'.repeat(2000)}!`)).toThrow(/more than 20?,000,000 steps/);
  },
);
