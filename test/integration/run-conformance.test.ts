import { describe, expect, test } from 'vitest';
import { VENDORS } from '../support/model-fakes/index';
import { fail, redirect, slot } from '../support/shop';
import { done, outcomeOf, workspace, WRITING } from '../support/workspace';

const ROUTES = {
  '/': `<form method="post" action="/save"><input class="slot" name="budget" aria-label="Budget"></form><a class="slot" href="/report">Report</a>
    <form method="post" action="/items/7"><button class="slot">Delete item</button></form><a class="slot" href="http://other.test/">Partner</a>`,
  '/report': '<main><h1>Report</h1><p>Spend today: $1,204.50</p></main>',
  '/challenge':
    '<main><h1>Verify you are human</h1><div class="g-recaptcha" data-sitekey="k" style="width:300px;height:78px"></div></main>',
};
const save = [{ click: slot(0) }, { type: '50' }, { keys: ['Enter'] }];

// The whole product, with each vendor's real SDK against its strict fake.
describe.each(VENDORS)('%s', (vendor) => {
  test('reads a value, and meets the same stops', { tags: 'long' }, async () => {
    const w = await workspace({ vendor, routes: ROUTES, steps: [{ click: slot(1) }, done({ spend: 1204.5 })] });
    const read = await w.run({ output: { spend: 'number' } });
    expect([outcomeOf(read), read.output, read.model_calls]).toEqual(['succeeded', { spend: 1204.5 }, 2]);
    expect(read.cost_usd).toBeGreaterThan(0);

    for (const [step, reason] of [
      [{ click: slot(2) }, 'action_blocked'],
      [{ click: slot(3) }, 'domain_blocked'],
      [{ navigate: 'http://shop.test/challenge' }, 'captcha'],
      [
        { status: 401, body: { error: { code: 'authentication', type: 'authentication_error', message: 'Bad key' } } },
        'model_error',
      ],
    ]) {
      w.steps = [step];
      expect((await w.run()).reason).toBe(reason);
    }
    expect([w.shop.writes, w.shop.at('other.test')]).toEqual([[], []]);
  });

  test('writes once through a lost answer, a settlement and a resume', async () => {
    const w = await workspace({ vendor, routes: { ...ROUTES, 'POST /save': fail(504) }, steps: [save] });
    const run = await w.run(WRITING);
    expect(run.reason).toBe('state_changing_action_uncertain');
    w.shop.routes['POST /save'] = redirect(303, '/');
    await w.answer(run.id, 'happened');
    expect((await w.resume(run.id)).reason).toBe('approval_required');

    w.steps = ({ goal }) => (goal.includes('POST http://shop.test/save') ? done() : save);
    expect(outcomeOf(await w.resume(run.id))).toBe('succeeded');
    expect(w.shop.writes.map(({ body }) => body)).toEqual(['budget=50']);
  });
});
