import { expect, test } from 'vitest';
import { otherAccountIn } from '../../electron/trust/account-address';

const account = { identity: 'ana', entry_url: 'https://shop.test/?login=ana&tab=home' };

test.each([
  ['/?login=bo&edit=7', 'bo'],
  ['/?login=ana&login=bo', 'bo'],
  ['/?login=Ana&tab=orders', null],
  ['/?login=', null],
  ['/?owner=bo', null],
  ['/users?login=bo', null],
  ['https://other.test/?login=bo', null],
])('%s acts as %s', (address, other) => {
  expect(otherAccountIn(new URL(address, 'https://shop.test').href, account)).toBe(other);
});
