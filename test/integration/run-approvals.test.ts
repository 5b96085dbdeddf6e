import { expect, test } from 'vitest';
import { slot } from '../support/shop';
import { eventsOf, outcomeOf, POLL_OPTIONS, workspace, WRITING } from '../support/workspace';

const DELETING = { allowed_actions: [...WRITING.allowed_actions, 'delete_data'] };
const DELETE = '<form method="post"><button class="slot">Delete</button><input class="slot" name="copies"></form>';
const click = { click: slot(0) };

test('an approval does not cover another record, other typed values, or a page that an operator has had since', async () => {
  const deleting = (id, copies) => [
    [{ navigate: `http://shop.test/item?id=${id}` }, { click: slot(1) }, { type: copies }, click],
  ];
  const w = await workspace({ routes: { 'GET /item': DELETE }, steps: deleting(1, '1') });
  const { id } = await w.run(DELETING);
  await w.answer(id, 'approve');
  for (w.steps of [deleting(2, '1'), deleting(1, '100')]) expect((await w.resume(id)).reason).toBe('approval_required');

  w.steps = deleting(1, '1');
  await w.api.call('live.open', { profile_id: 'p1' });
  expect((await w.resume(id)).reason).toBe('approval_required');
  expect(w.shop.writes).toEqual([]);
  await w.answer(id, 'approve');
  expect(outcomeOf(await w.resume(id))).toBe('succeeded');
  expect(w.shop.writes).toMatchObject([{ query: '?id=1', body: 'copies=1' }]);
});

test('while a person decides, a second question waits its turn, no work is counted, and a changed total is caught', async () => {
  let due = false;
  const script = `const timer = setInterval(async () => {
    if ((await fetch('/due')).status !== 201) return;
    clearInterval(timer);
    total.textContent = '$90';
    fetch('http://other.test/sync', { method: 'POST' });
    fetch('/sent');
  }, 700)`;
  const routes = {
    '/': `${DELETE}<main id="total">$9</main><script>${script}</script>`,
    '/due': (_, response) => void response.writeHead(due ? 201 : 200).end(),
  };
  const w = await workspace({ routes, steps: [click], attended: true });
  const [id] = await w.start({ ...DELETING, invariants: ['#total'] });
  const approval = await w.question();
  due = true;
  await expect.poll(() => w.shop.requests.some(({ path }) => path === '/sent'), POLL_OPTIONS).toBe(true);
  expect(await w.api.call('questions.list', {})).toMatchObject([{ id: approval.id }]);
  await w.answer(approval.id, 'approve');

  const run = await w.wait(id);
  expect(run.reason).toBe('invariant_broken');
  expect(w.shop.writes).toEqual([]);
  const [[replied], [asked], [answered], [ended]] = [
    'model_replied',
    'question_asked',
    'question_answered',
    'action_ended',
  ].map((type) => eventsOf(run, type));
  expect(ended.milliseconds).toBeLessThanOrEqual(ended.at - replied.at - (answered.at - asked.at));
});
