import { expect, test } from 'vitest';
import { Contract } from '#shared/contract';
import { isReadOnly } from '#shared/permissions';
import { Site } from '#shared/site';
import { validate } from '#shared/validate';

const least = { task_goal: 'Read the spend', allowed_domains: ['shop.test'] };
const contract = (extra) => validate(Contract, { ...least, ...extra });

test('a goal and a domain make a read-only contract with bounded limits', () => {
  expect(isReadOnly(contract())).toBe(true);
  expect(contract().limits).toMatchObject({ max_steps: 40, max_seconds: 600, max_cost_usd: 1, max_writes: 5 });
});

test('blocked beats allowed', () => {
  expect(isReadOnly(contract({ allowed_actions: ['submit_form'], blocked_actions: ['submit_form'] }))).toBe(true);
});

test.each([
  [{ alowed_actions: [] }, 'unknown key "alowed_actions"; the nearest valid key is "allowed_actions"'],
  [{ limits: { max_step: 3 } }, 'limits: unknown key "max_step"; the nearest valid key is "max_steps"'],
  [
    { allowed_actions: ['submit_from'] },
    'allowed_actions[0]: unknown value "submit_from"; the nearest valid value is "submit_form"',
  ],
  [{ review_required_if: ['capcha'] }, 'the nearest valid value is "captcha"'],
  [{ task_goal: undefined }, 'task_goal: is required'],
  [{ allowed_domains: ['com'] }, '"com" would cover every site under it'],
  [{ allowed_domains: ['github.io'] }, 'would cover every site under it'],
  [{ allowed_domains: ['a b'] }, 'is not a domain'],
])('%j is refused with its cause', (extra, message) => {
  expect(() => contract(extra)).toThrow(message);
});

test.each(['https://Shop.test/login', '.shop.test', '*.shop.test', ' shop.test. ', 'shop.test:8443'])(
  'the domain entry %j is saved as shop.test',
  (entry) => {
    expect(contract({ allowed_domains: [entry] }).allowed_domains).toEqual(['shop.test']);
  },
);

test('other names for a stop reason are saved as the reason', () => {
  expect(contract({ review_required_if: ['region_mismatch', 'account_changed'] }).review_required_if).toEqual([
    'proxy_region_mismatch',
    'unexpected_account',
  ]);
});

test('a misspelt key inside an identity source is named', () => {
  const site = { id: 'shop', domains: ['shop.test'], home: 'https://shop.test/', account: { selecter: '#me' } };
  expect(() => validate(Site, site)).toThrow('account: unknown key "selecter"; the nearest valid key is "selector"');
});
