import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { CheckName, CheckState } from '#shared/checks';
import { RetryCondition } from '#shared/contract';
import { goingInCircles } from '../../electron/trust/progress';
import { decideRecovery } from '../../electron/trust/recovery';
import { scopeWith } from '../support/corpus/requests';

const calm = {
  failure: 'The page timed out',
  browserLost: false,
  checks: {},
  stop: null,
  unsettledWrite: false,
  writesReleased: 0,
};

test('a read-only task refreshes, then rebuilds, then goes to review', () => {
  const decide = (refreshes, rebuilds, more = {}) =>
    decideRecovery(scopeWith().contract, { ...calm, ...more }, { refreshes, rebuilds });
  expect(decide(0, 0)).toMatchObject({ level: 1, reason: expect.stringContaining('no write was sent') });
  expect(decide(1, 0).decision).toBe('rebuild');
  expect(decide(0, 0, { browserLost: true }).decision).toBe('rebuild');
  expect(decide(1, 1).stop.reason).toBe('recovery_exhausted');
  expect(decide(0, 0, { checks: { account: { state: 'unknown' } } }).level).toBe(1);
  expect(decide(0, 0, { unsettledWrite: true, stop: { reason: 'captcha', detail: '' } }).stop.reason).toBe(
    'state_changing_action_uncertain',
  );
});

test('no contract retries after a write, past a failed check, or beyond its allowance', async () => {
  const rarely = fc.integer({ min: 0, max: 5 }).map((value) => value === 5);
  const recovery = fc.record({
    max_retries: fc.nat(3),
    allow_rebuild_context: fc.boolean(),
    retry_allowed_only_if: fc.subarray(RetryCondition.options),
  });
  const checks = fc.dictionary(
    fc.constantFrom(...CheckName.options),
    fc.record({ state: fc.constantFrom(...CheckState.options) }),
    { maxKeys: 2 },
  );
  const evidence = fc.record({
    browserLost: fc.boolean(),
    unsettledWrite: rarely,
    writesReleased: rarely.map(Number),
    checks,
  });
  const history = fc.record({ refreshes: fc.nat(3), rebuilds: fc.nat(1) });
  const holds = (settings, seen, past) => {
    const { level } = decideRecovery(scopeWith({ recovery: settings }).contract, { ...calm, ...seen }, past);
    const unsafe =
      seen.unsettledWrite ||
      seen.writesReleased > 0 ||
      Object.values(seen.checks).some(({ state }) => state === 'mismatch');
    return (
      level === 3 ||
      (!unsafe &&
        (level === 1 ? past.refreshes < settings.max_retries : settings.allow_rebuild_context && past.rebuilds === 0))
    );
  };
  await fc.assert(fc.property(recovery, evidence, history, holds), { seed: 3, numRuns: 1000 });
});

test.each([
  ['aaaaaa', true],
  ['baaaaa', false],
  ['ababab', true],
  ['abcabcabc', true],
  ['abacadaeaf', false],
  ['', false],
])('the states %j go in circles: %s', (states, expected) => expect(goingInCircles(states.split(''))).toBe(expected));
