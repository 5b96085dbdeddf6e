import { describe, expect, test } from 'vitest';
import { recordJob, RECORDING_METHODS, replayJob, sendJson, WRITING_JOB } from '../support/job-recorder';
import { buildCampaignRoutes, CAMPAIGN_STEPS } from '../support/settings-page';
import { eventsOf, outcomeOf, workspace, WRITING } from '../support/workspace';

const listKinds = ({ routine }) => routine.steps.map(({ action }) => action.kind);
const buildPost = (path, body) =>
  `fetch('${path}', { method: 'POST', body: ${body} }).then((response) => response.text())`;
const acceptWrite = (_, response) => sendJson(response, { ok: true });

/** Records `steps` on `buildPage(recorded)`. The result replays them on another state, and returns the bodies sent. */
async function recordOnPage(method, buildPage, recorded, steps) {
  const w = await workspace({ routes: { '/': buildPage(recorded), 'POST /save': acceptWrite } });
  const contract = await recordJob(w, method, { ...WRITING_JOB, steps });
  async function replayOn(state) {
    w.shop.routes['/'] = buildPage(state);
    w.shop.requests.length = 0;
    const result = await replayJob(w, contract);
    const bodies = w.shop.writes.map(({ body }) => body);
    return typeof result === 'string' ? [result, ...bodies] : bodies;
  }
  return { w, contract, replayOn };
}

describe.each(RECORDING_METHODS)('a routine recorded by %s', { tags: ['long'] }, (method) => {
  test('sets a toggle and replaces a text whatever they held, and notices a save that is dropped', async () => {
    const state = { isOn: true, budget: '' };
    const w = await workspace({ routes: buildCampaignRoutes(() => state, method === 'model' ? 'switch' : 'checkbox') });
    const contract = await recordJob(w, method, { ...WRITING_JOB, steps: CAMPAIGN_STEPS });
    expect(listKinds(contract)).toEqual(['set_checked', 'fill', 'click']);
    Object.assign(state, { isOn: false, budget: '100' });
    expect(await replayJob(w, contract)).toEqual({});
    expect(state).toEqual({ isOn: false, budget: '50' });
    Object.assign(state, { isOn: true, budget: '100', dropsWrites: true });
    expect(await replayJob(w, contract)).toMatch(/^write_rejected: .*still shows/);
  });

  test('does not turn a toggle back on when it is resumed after turning it off', async () => {
    const state = { isOn: true, budget: '' };
    const routes = buildCampaignRoutes(() => state);
    const w = await workspace({ routes: { ...routes } });
    const contract = await recordJob(w, method, { ...WRITING_JOB, steps: CAMPAIGN_STEPS });
    Object.assign(state, { isOn: true, budget: '100' });
    w.shop.routes['/'] = (seen) => routes['/'](seen).replace('>Save<', ' hidden>Save<');
    const stopped = await w.run(contract);
    expect(outcomeOf(stopped)).toMatch(/^routine_drift: Step 3/);
    w.shop.routes['/'] = routes['/'];
    state.isOn = false;
    await w.api.call('runs.resume', { ids: [stopped.id] });
    expect([outcomeOf(await w.wait(stopped.id)), state]).toEqual(['succeeded', { isOn: false, budget: '50' }]);
  });

  test('leaves alone a switch that saves itself and is already off', async () => {
    const buildPage = (isOn) => `<main><button role="switch" aria-checked="${isOn}"
      onclick="this.ariaChecked = this.ariaChecked !== 'true'; ${buildPost('/save', "'active=' + this.ariaChecked")}">Campaign</button></main>`;
    const { replayOn } = await recordOnPage(method, buildPage, true, [{ clickOn: 'button' }]);
    expect(await replayOn(false)).toEqual([]);
    expect(await replayOn(true)).toEqual(['active=false']);
  });

  test('leaves alone a switch that shows its state only by a class, and a radio button that is selected', async () => {
    const buildPage = ([isOn, pace]) => `<style>.switch{width:40px;height:20px}</style><main>
      <div class="switch ${isOn ? 'on' : ''}" onclick="classList.toggle('on'); ${buildPost('/save', "'flip'")}"></div>
      ${['Even', 'Fast'].map((name) => `<label><input type="radio" name="pace" ${name === pace ? 'checked' : ''} onchange="${buildPost('/save', `'${name}'`)}">${name}</label>`).join('')}</main>`;
    const steps = [{ clickOn: '.switch' }, { clickOn: 'text=Fast' }];
    const { replayOn } = await recordOnPage(method, buildPage, [true, 'Even'], steps);
    expect(await replayOn([false, 'Fast'])).toEqual([]);
    expect(await replayOn([true, 'Even'])).toEqual(['flip', 'Fast']);
  });

  test('replaces the text of a rich-text editor and of a masked input', async () => {
    const buildPage = (
      old,
    ) => `<main><div id="note" contenteditable aria-label="Note" style="width:200px;min-height:30px">${old && `<p>${old}</p><p>More</p>`}</div>
      <input id="phone" aria-label="Phone" value="${old && '111-222'}" onbeforeinput="if (event.data?.length > 1) event.preventDefault()"
        oninput="value = value.replace(/\\D/g, '').replace(/^(...)(?=.)/, '$1-')">
      <button onclick="${buildPost('/save', "note.innerText.trim() + ' ' + phone.value")}">Save</button></main>`;
    const steps = [
      { clickOn: '#note' },
      { type: 'New' },
      { clickOn: '#phone' },
      ...[...'555123'].map((type) => ({ type })),
      { clickOn: 'button' },
    ];
    const { replayOn } = await recordOnPage(method, buildPage, '', steps);
    expect(await replayOn('Old')).toEqual(['New 555-123']);
  });

  test.for(['input', 'change'])('sends each value once from fields that save on %s', async (event) => {
    const buildPage = () =>
      `<main>${['a', 'b', 'c'].map((id) => `<input id="${id}" aria-label="Bid ${id}" on${event}="${buildPost(`/save`, "id + '=' + value")}">`).join('')}</main>`;
    const steps = Object.entries({ a: '15', b: '300', c: '1250' }).flatMap(([id, type]) => [
      { clickOn: `#${id}` },
      { type },
    ]);
    const { replayOn } = await recordOnPage(method, buildPage, null, [...steps, { keys: ['Tab'] }]);
    expect(await replayOn(null)).toEqual(['a=15', 'b=300', 'c=1250']);
  });

  test("picks a day of the calendar's own month", async () => {
    const buildPage = ([year, month]) => {
      const offset = new Date(Date.UTC(year, month, 1)).getUTCDay();
      const days = Array.from({ length: 35 }, (_, index) => new Date(Date.UTC(year, month, index + 1 - offset)));
      const cells = days.map(
        (day) =>
          `<button data-day="${day.toISOString().slice(0, 10)}" onclick="${buildPost('/save', 'dataset.day')}">${day.getUTCDate()}</button>`,
      );
      return `<main><div style="display:grid;grid-template-columns:repeat(7,40px)">${cells.join('')}</div></main>`;
    };
    const { replayOn } = await recordOnPage(method, buildPage, [2027, 0], [{ clickOn: '[data-day="2027-01-01"]' }]);
    expect(await replayOn([2027, 8])).toEqual(['2027-09-01']);
  });

  test('chooses in a custom drop-down, and reaches controls that show on hover', async () => {
    const buildPage = (chosen) => `<style>.row a{visibility:hidden}.row:hover a{visibility:visible}</style><main>
      <div>Pace</div><button id="pace" aria-haspopup="listbox" onclick="list.hidden = false">${chosen}</button>
      <ul id="list" role="listbox" hidden onclick="pace.textContent = event.target.textContent; hidden = true"><li role="option">Even<li role="option">Fast<li role="option">Slow</ul>
      <p class="row">Winter sale <a href="#" onclick="tools.hidden = false">Options</a></p>
      <p id="tools" hidden onmouseenter="if (!window.save) innerHTML += ' <button id=save>Save</button>'" onclick="${buildPost('/save', 'pace.textContent')}">Tools</p></main>`;
    const steps = [
      { clickOn: '#pace' },
      { clickOn: 'text=Fast' },
      { hoverOn: '.row' },
      { clickOn: 'a' },
      { call: 'wait', arguments: { seconds: 2 } },
      { hoverOn: '#tools' },
      { clickOn: '#save' },
    ];
    const { contract, replayOn } = await recordOnPage(method, buildPage, 'Even', steps);
    expect(listKinds(contract)).toEqual(expect.arrayContaining(['select', 'hover']));
    expect(await replayOn('Slow')).toEqual(['Fast']);
  });

  test('stops at a write, a dialog or a silence that the recording did not have', async () => {
    const buildPage = (script) => `<main><button onclick="${script}">Apply</button></main>`;
    const { replayOn } = await recordOnPage(method, buildPage, buildPost('/save', "'action=pause'"), [
      { clickOn: 'button' },
    ]);
    expect(await replayOn(buildPost('/upgrade', "'plan=pro'"))).toEqual([
      expect.stringMatching(/^routine_drift: .*recording did not send/),
    ]);
    expect(await replayOn("confirm('Sure?')")).toEqual([expect.stringMatching(/^routine_drift: .*dialog opened/)]);
    expect(await replayOn('')).toEqual([expect.stringMatching(/^routine_drift: .*did not send POST \/save/)]);
  });
});

test('a stored click on a toggle, and stored typing into a filled field, each ask once for all accounts', async () => {
  const states = { ana: { isOn: false, budget: '100' }, bo: { isOn: true, budget: '7' } };
  const w = await workspace({
    routes: buildCampaignRoutes((account) => states[account]),
    attended: true,
    settings: { concurrency: 1 },
  });
  await w.addProfile('p2', 'bo');
  const buildTarget = (role, name) => ({ element: { role, name, tag: 'input' } });
  const actions = [
    { kind: 'click', target: buildTarget('checkbox', 'Alerts') },
    { kind: 'type', target: buildTarget('textbox', 'Budget'), text: '50' },
    { kind: 'click', target: buildTarget('button', 'Save') },
  ];
  const contract = {
    ...WRITING,
    task_goal: 'Save',
    allowed_domains: ['shop.test'],
    routine: { steps: actions.map((action) => ({ action })) },
  };
  const { id } = await w.api.call('tasks.save', { name: 'Old', contract });
  const { run_ids } = await w.api.call('tasks.start', { id, selection: { tags: ['all'] } });
  for (const choice of ['off', 'replace']) await w.answer((await w.question()).id, choice);
  const runs = await Promise.all(run_ids.map(w.wait));
  expect(runs.map(outcomeOf)).toEqual(['succeeded', 'succeeded']);
  expect(runs.flatMap((run) => eventsOf(run, 'question_asked'))).toHaveLength(2);
  expect(Object.values(states)).toEqual([1, 2].map(() => ({ isOn: false, budget: '50' })));
  const [task] = await w.api.call('tasks.list', {});
  expect(task.contract.routine.steps).toMatchObject([
    { action: { kind: 'set_checked', checked: false } },
    { action: { clear: true } },
    {},
  ]);
});

test('a read-back settles a write that an alert leaves in doubt', async () => {
  const buildPage = (showsNote) => `<main><input id="note" aria-label="Note"><p id="notes"></p>
    <button onclick="${buildPost('/save', 'note.value')}.then(() => { if (${showsNote}) notes.textContent = note.value; alert('Cheers') })">Keep</button></main>`;
  const steps = [{ clickOn: '#note' }, { type: 'Call back' }, { clickOn: 'button' }];
  const { replayOn } = await recordOnPage('demonstration', buildPage, true, steps);
  expect(await replayOn(true)).toEqual(['Call back']);
  expect(await replayOn(false)).toEqual([expect.stringMatching(/^state_changing_action_uncertain/), 'Call back']);
});

test('a demonstration allows what its buttons and dialogs need, also where the request does not show it', async () => {
  const page = `<main><button onclick="if (confirm('Delete the old draft?')) ${buildPost('/save', "'id=4'")}">Send</button></main>`;
  const { contract } = await recordOnPage('demonstration', () => page, null, [
    { clickOn: 'button' },
    { dialog: { accept: true } },
  ]);
  expect(contract.allowed_actions).toEqual(expect.arrayContaining(['send_message', 'delete_data']));
});

test('an editor that copies its text into the form when a key comes up gets the whole text', async () => {
  const buildPage = () => `<main><pre contenteditable aria-label="Query" style="width:200px;min-height:30px"
    onkeyup="if (event.keyCode !== 229) query.value = innerText"></pre><input id="query" hidden>
    <button onclick="${buildPost('/save', 'query.value')}">Save</button></main>`;
  const steps = [{ clickOn: 'pre' }, { type: 'stock' }, { clickOn: 'button' }];
  const { replayOn } = await recordOnPage('model', buildPage, null, steps);
  expect(await replayOn(null)).toEqual(['stock']);
});
