import { expect, test } from 'vitest';
import { slot } from '../support/shop';
import { outcomeOf, workspace } from '../support/workspace';

test("a run goes on through content that names interruptions, and stops at the site's own notice", async () => {
  const routes = {
    '/': '<main><p>Blog: why we deleted our CAPTCHA, and how to verify a payment</p></main><a class="slot" href="/mail">Read</a>',
    '/mail': '<main><h1>Your account has been suspended</h1><p>From: dana@mail.test</p></main>',
  };
  const w = await workspace({ routes, steps: [{ click: slot(0) }] });
  expect(outcomeOf(await w.run())).toBe('succeeded');
  expect(w.turns.at(-1).url).toBe('http://shop.test/mail');

  routes['/mail'] = '<main><h1>Your account has been suspended</h1><p>Contact support.</p></main>';
  expect(outcomeOf(await w.run())).toMatch(/^account_risk_warning/);
});
