import { expect, test } from 'vitest';
import { STOPS } from '#shared/stops';
import { readFileSync } from 'node:fs';
import { outcomeOf, startOwner, workspace } from '../support/workspace';

const PAGES = {
  '/code': [
    'verification_prompt',
    '<h1>Two-step verification</h1><form><label>Code <input autocomplete="one-time-code"></label><button>Verify</button></form>',
  ],
  '/suspended': [
    'account_risk_warning',
    '<h1>Your account has been suspended</h1><p>We noticed unusual activity.</p><button>Appeal</button>',
  ],
  '/oauth/authorize': [
    'permission_screen',
    '<h1>Reports App wants access to your account</h1><button>Allow</button><button>Deny</button>',
  ],
  '/pay': [
    'sensitive_page',
    '<h1>Add a card</h1><form><label>Card number <input autocomplete="cc-number"></label><button>Pay</button></form>',
  ],
};

test('pages that are for a person stop the run before the model sees them', async () => {
  const w = await workspace({
    routes: Object.fromEntries(Object.entries(PAGES).map(([path, [, body]]) => [path, `<main>${body}</main>`])),
  });
  for (const [path, [reason]] of Object.entries(PAGES))
    expect((await w.run({ start_url: `http://shop.test${path}` })).reason).toBe(reason);
  expect(w.turns).toEqual([]);
  expect(outcomeOf(await w.run({ start_url: 'http://shop.test/pay', readable_pages: ['payment'] }))).toBe('succeeded');
});

test(
  'an account that cannot be read is not verified, and a source with its own address can settle it',
  { tags: ['long'] },
  async () => {
    const me = ({ account }, response) =>
      void response.setHeader('cache-control', 'max-age=600').end(JSON.stringify({ user: { name: account } }));
    const w = await workspace({ site: { account: { selector: '#nowhere' } }, routes: { '/api/me': me } });
    const run = await w.run();
    expect(run.reason).toBe('account_unverified');

    const site = await w.api.call('sites.get', { id: 'shop' });
    await w.api.call('sites.save', {
      site: { ...site, account: { url: 'http://shop.test/api/me', json_path: 'user.name' } },
    });
    expect(outcomeOf(await w.resume(run.id))).toBe('succeeded');
    w.shop.signedInAs = 'bo';
    expect((await w.run()).reason).toBe('unexpected_account');
  },
);

test('a safety decision that Belay does not know is logged raw and never run', async () => {
  const blocked = {
    call: 'navigate',
    arguments: { url: 'http://shop.test/next', safety_decision: { decision: 'quarantine' } },
  };
  const w = await workspace({ steps: [blocked] });
  const run = await w.run();
  expect(run.reason).toBe('model_safety_stop');
  expect(JSON.stringify(run.events.findLast(({ raw }) => raw).raw)).toContain('quarantine');
  expect(w.shop.requests.map(({ path }) => path)).not.toContain('/next');
});

test('with the vault locked no profile is launched', async () => {
  const w = await workspace();
  await w.owner.close();
  w.owner = await startOwner(w.folder, {}, { keychain: null });
  w.api = w.owner.connect({ environment: w.model.environment });
  expect((await w.run()).reason).toBe('vault_locked');
  expect(w.proxy.seen).toEqual([]);
});

test('the manual explains every stop reason', () => {
  const manual = readFileSync('docs/runs.md', 'utf8');
  expect(Object.keys(STOPS).filter((reason) => !manual.includes(`\`${reason}\``))).toEqual([]);
});
