import { expect, test } from 'vitest';
import { LiveInput } from '#shared/live';
import { convertColumns } from '#shared/model/collection';
import { routineFromSteps } from '../../electron/runs/routines/compile';
import { Demonstration } from '../../electron/runs/routines/demonstration';
import { at, eventually, signal } from '../support/browser';
import { shareBrowser } from '../support/browser-suite';
import { table } from '../support/page-changes/page-change';

let site, driver;
shareBrowser((...shared) => ([site, driver] = shared));

function operate() {
  const demonstration = new Demonstration();
  async function send(raw) {
    const input = LiveInput.parse(raw);
    demonstration.input(input, await driver.browser.touch(input));
  }
  return {
    routine: () => routineFromSteps(demonstration.steps(), {}),
    async click(x: number, y: number) {
      for (const phase of ['down', 'up']) await send({ kind: 'mouse', phase, x, y, button: 'left' });
    },
    async keys(...keys: string[]) {
      for (const key of keys) for (const phase of ['down', 'up']) await send({ kind: 'key', phase, key, code: '' });
    },
  };
}

test('a demonstrated form is sent with the same values on a page laid out differently', async () => {
  const form = (top: number[], budget: string) => `<form method="post" action="/save">
    <input name="budget" aria-label="Budget" value="${budget}" ${at(0, top[0])}>
    <select name="pace" aria-label="Pace" ${at(0, top[1])}><option>Even<option>Fast</select>
    <button ${at(0, top[2])}>Save</button></form>`;
  await driver.show(form([0, 50, 100], ''));
  const operator = operate();
  await operator.click(20, 20);
  await operator.keys('7', '9', 'Backspace', '5', 'Tab', 'f');
  await operator.click(20, 120);
  await eventually(() => expect(site.hitsOn('/save')).toHaveLength(1));
  await driver.browser.settle(signal);

  const { steps } = operator.routine();
  expect(steps.map(({ action }) => action.kind)).toEqual(['fill', 'select', 'click']);
  await driver.show(form([200, 100, 0], '10'));
  for (const { action } of steps) await driver.act(action);
  expect(site.hitsOn('/save').map(({ body }) => String(body))).toEqual(['budget=75&pace=Fast', 'budget=75&pace=Fast']);
});

test('an option picked with the mouse is recorded even when it submits the form at once', async () => {
  await driver.show(`<form action="/list"><select name="n" aria-label="Rows" size="2" onchange="form.submit()" ${at(0, 0, 200, 100)}>
    <option style="height:40px">10<option style="height:40px">50</select></form>`);
  const operator = operate();
  await operator.click(20, 70);
  expect(operator.routine().steps).toMatchObject([{ action: { kind: 'select', option: '50' } }]);
  await eventually(() => expect(site.hitsOn('/list')).toHaveLength(1));
  await driver.browser.settle(signal);
});

test('a demonstrated sign-in holds references to the vault and nothing that was typed', async () => {
  await driver.show(`<form onsubmit="return false"><h1>Sign in</h1><input name="user" aria-label="User" ${at()}>
    <input type="password" aria-label="Secret" oninput="type='text'" ${at(0, 50)}><button ${at(0, 100)}>Sign in</button></form>`);
  const operator = operate();
  await operator.click(20, 20);
  await operator.keys('Ж', 'Tab', 'Щ', 'Ю', 'Enter');
  const routine = operator.routine();
  expect(routine.steps).toMatchObject([
    { action: { text: '{{secret.username}}' } },
    { action: { text: '{{secret.password}}', press_enter: true } },
  ]);
  expect(JSON.stringify(routine)).not.toMatch(/[ЖЩЮ]/);
});

test('a pointed-at value is read on another account once its placeholder is gone', async () => {
  const fact = (value: string) => `<dl lang="de"><dt ${at(0, 0)}>Kosten</dt><dd ${at(0, 50)}>${value}</dd></dl>`;
  await driver.show(fact('12,00 €'));
  const { descriptor } = await driver.browser.values.pointAt({ x: 20, y: 60 }, 'number', signal);
  const answer = Promise.withResolvers();
  site.routes.set('/spend', (response) => answer.promise.then(() => response.end('1.204,50 €')));
  await driver.show(
    `${fact('…')}<script>onclick = async () => { document.querySelector('dd').textContent = await (await fetch('/spend')).text() }</script>`,
  );
  const reading = driver.browser.values.readValue(descriptor, 'number', signal);
  await driver.start({ kind: 'click', target: { x: 400, y: 300 } });
  answer.resolve(null);
  expect(await reading).toMatchObject({ raw: '1.204,50 €', value: 1204.5 });
});

test('the amounts of a table become numbers, and its codes stay text', async () => {
  await driver.show(
    table(
      ['Code', 'Name', 'Total'],
      [
        ['007', 'Sale 2', '$1,200.50'],
        ['12', 'Sale 3', '—'],
      ],
    ),
  );
  const { descriptor } = await driver.browser.values.pointAt({ x: 15, y: 12 }, 'table', signal);
  const { rows, context } = await driver.browser.values.readCollectionPage(descriptor, 1, signal);
  expect(
    convertColumns(
      rows.map(({ cells }) => cells),
      context,
    ),
  ).toEqual([
    { Code: '007', Name: 'Sale 2', Total: 1200.5 },
    { Code: '12', Name: 'Sale 3', Total: null },
  ]);
});
