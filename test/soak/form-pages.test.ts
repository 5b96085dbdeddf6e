import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { recordJob, replayJob, sendJson, WRITING_JOB } from '../support/job-recorder';
import { createTempDirectory } from '../support/scratch';
import { workspace } from '../support/workspace';

const OPTIONS = { timeout: 180_000 };
const SAVE_STEP = { clickOn: '#save' };
const SAVE_SCRIPT = `<script>const saveFields = (fields) => fetch('/save', { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(fields) }).then((response) => response.json())</script>`;
const DOWNLOAD_ACTIONS = ['open_page', 'read_status', 'download_file'];
const renderSaveButton = (expression) =>
  `<p><button id="save" type="button" onclick="saveFields(${expression})">Save</button></p>`;
const readFiles = (directory, extension) =>
  readdirSync(directory, { recursive: true })
    .filter((name) => name.endsWith(extension))
    .map((name) => readFileSync(join(directory, name), 'utf8'));

/**
 * Records `steps` on `renderBody(stored)` and asserts that the recording stored `expected`. `POST /save` merges its body
 * into `stored`, unless `replay` is given a `refusal`, which is then the body of a 200 response.
 */
async function recordForm(method, renderBody, initial, steps, expected) {
  const server = { stored: { ...initial }, refusal: undefined };
  const w = await workspace({
    routes: {
      '/': (seen) => `${SAVE_SCRIPT}<main style="width:600px">${renderBody(server.stored, seen)}</main>`,
      'POST /save': ({ body, headers }, response) => {
        const isJson = headers['content-type'] === 'application/json';
        if (server.refusal) return isJson ? sendJson(response, server.refusal) : server.refusal;
        Object.assign(server.stored, isJson ? JSON.parse(body) : Object.fromEntries(new URLSearchParams(body)));
        if (isJson) sendJson(response, { ok: true });
        else response.writeHead(303, { location: '/' }).end();
      },
    },
  });
  const contract = await recordJob(w, method, { ...WRITING_JOB, steps });
  expect(server.stored, 'state after recording').toMatchObject(expected);
  async function replay(stored, refusal?) {
    Object.assign(server, { stored: { ...stored }, refusal });
    const output = await replayJob(w, contract);
    return { outcome: typeof output === 'string' ? output : 'succeeded', ...server.stored };
  }
  return { replay, contract };
}

/** Asserts that a replay succeeded with `expected` stored, or stopped with `initial` unchanged. */
const expectWriteOrStop = (result, expected, initial) =>
  expect(result).toMatchObject(result.outcome === 'succeeded' ? expected : initial);

test(
  'a Tailwind toggle button whose state is only its colour class is not inverted (demonstration)',
  OPTIONS,
  async () => {
    const renderBody = ({
      alerts,
    }) => `<style>.bg-gray-200{background:#ddd}.bg-indigo-600{background:#44c}</style><div><span>Low stock alerts</span>
    <button id="toggle" type="button" class="relative inline-flex rounded-full ${alerts ? 'bg-indigo-600' : 'bg-gray-200'}" style="width:44px;height:24px"
    onclick="classList.toggle('bg-gray-200'); firstChild.className = classList.toggle('bg-indigo-600') ? 'translate-x-5' : 'translate-x-0'"><span class="translate-x-${alerts ? 5 : 0}"></span></button></div>${renderSaveButton("{ alerts: toggle.classList.contains('bg-indigo-600') }")}`;
    const { replay } = await recordForm(
      'demonstration',
      renderBody,
      { alerts: false },
      [{ clickOn: '#toggle' }, SAVE_STEP],
      { alerts: true },
    );
    expect(await replay({ alerts: true })).toMatchObject({ alerts: true });
  },
);

test(
  'a form whose saved values load 4 s after it renders keeps the typed value and the other field (model)',
  OPTIONS,
  async () => {
    const state = { stored: { budget: '', note: 'Winter' }, delayMs: 0 };
    const page = `${SAVE_SCRIPT}<main><label>Daily budget <input id="budget"></label><label>Note <input id="note"></label>${renderSaveButton('{ budget: budget.value, note: note.value }')}</main>
    <script>fetch('/api/settings').then((response) => response.json()).then((data) => { budget.value = data.budget; note.value = data.note })</script>`;
    const w = await workspace({
      routes: {
        '/': page,
        '/api/settings': (_, response) => delay(state.delayMs).then(() => sendJson(response, state.stored)),
        'POST /save': ({ body }, response) => ((state.stored = JSON.parse(body)), sendJson(response, { ok: true })),
      },
    });
    const contract = await recordJob(w, 'model', {
      ...WRITING_JOB,
      steps: [{ clickOn: '#budget' }, { type: '75' }, SAVE_STEP],
    });
    Object.assign(state, { stored: { budget: '20', note: 'Spring' }, delayMs: 4000 });
    expect([await replayJob(w, contract), state.stored]).toEqual([{}, { budget: '75', note: 'Spring' }]);
  },
);

test(
  'a prefilled phone mask and a price that is reformatted on blur are replaced (demonstration)',
  OPTIONS,
  async () => {
    const renderBody = (
      stored,
    ) => `<label>Phone <input id="phone" value="${stored.phone}"></label> <label>Price <input id="price" value="${stored.price}"></label>${renderSaveButton('{ phone: phone.value, price: price.value }')}
    <script>phone.oninput = () => { const digits = phone.value.replace(/\\D/g, '').slice(0, 10); phone.value = digits.length < 4 ? digits : '(' + digits.slice(0, 3) + ') ' + digits.slice(3, 6) + (digits.length > 6 ? '-' + digits.slice(6) : '') };
    price.onfocus = () => price.value = price.value.replace(/[$,]/g, ''); price.onblur = () => price.value = Number(price.value).toLocaleString('en-US', { style: 'currency', currency: 'USD' })</script>`;
    const steps = [{ clickOn: '#phone' }, { type: '4155550134' }, { clickOn: '#price' }, { type: '1250' }, SAVE_STEP];
    const expected = { phone: '(415) 555-0134', price: '$1,250.00' };
    const { replay } = await recordForm('demonstration', renderBody, { phone: '', price: '' }, steps, expected);
    expect(await replay({ phone: '(212) 555-0199', price: '$80.00' })).toEqual({ outcome: 'succeeded', ...expected });
  },
);

test('a label picker with check marks does not remove a label that is already set (model)', OPTIONS, async () => {
  const renderBody = ({
    labels,
  }) => `<button id="trigger" aria-haspopup="listbox" onclick="picker.hidden = false">Labels</button><ul id="picker" role="listbox" aria-multiselectable="true" hidden>${[
    'bug',
    'docs',
    'urgent',
  ]
    .map(
      (name) =>
        `<li role="option" id="${name}" aria-selected="${labels.includes(name)}" onclick="ariaSelected = ariaSelected !== 'true'">${name}</li>`,
    )
    .join('')}</ul>
    ${renderSaveButton("{ labels: [...document.querySelectorAll('[aria-selected=true]')].map((option) => option.id) }")}`;
  const { replay } = await recordForm(
    'model',
    renderBody,
    { labels: [] },
    [{ clickOn: '#trigger' }, { clickOn: '#urgent' }, SAVE_STEP],
    { labels: ['urgent'] },
  );
  expect(await replay({ labels: ['bug', 'urgent'] })).toEqual({ outcome: 'succeeded', labels: ['bug', 'urgent'] });
});

test(
  'a drop-down chosen with arrow keys gives the same option from another current value (demonstration)',
  OPTIONS,
  async () => {
    const renderBody = ({
      priority,
    }) => `<span id="caption">Priority</span> <button id="trigger" role="combobox" aria-labelledby="caption" aria-controls="list" aria-expanded="false">${priority}</button>
    <ul id="list" role="listbox" hidden>${['Low', 'Medium', 'High', 'Critical'].map((name) => `<li role="option" id="${name}">${name}</li>`).join('')}</ul>${renderSaveButton('{ priority: trigger.textContent }')}
    <script>let active; function activateOption(option) { active = option; trigger.setAttribute('aria-activedescendant', option.id); for (const item of list.children) item.ariaSelected = item === option }
    function chooseOption(option) { trigger.textContent = option.id; list.hidden = true; trigger.ariaExpanded = false }
    trigger.onclick = () => { list.hidden = false; trigger.ariaExpanded = true; activateOption(window[trigger.textContent]) }; list.onclick = ({ target }) => chooseOption(target);
    trigger.onkeydown = (event) => { if (event.key === 'ArrowDown') activateOption(active.nextElementSibling ?? active); if (event.key === 'Enter' && !list.hidden) { event.preventDefault(); chooseOption(active) } }</script>`;
    const steps = [
      { clickOn: '#trigger' },
      { keys: ['ArrowDown'] },
      { keys: ['ArrowDown'] },
      { keys: ['Enter'] },
      SAVE_STEP,
    ];
    const { replay } = await recordForm('demonstration', renderBody, { priority: 'Low' }, steps, { priority: 'High' });
    expectWriteOrStop(await replay({ priority: 'Medium' }), { priority: 'High' }, { priority: 'Medium' });
  },
);

test(
  'a two-page wizard with prefilled fields and a checked box stores the recorded values (model)',
  OPTIONS,
  async () => {
    const renderBody = (stored, { query }) =>
      query
        ? `<h2>Step 2 of 2</h2><form method="post" action="/save"><input type="hidden" name="title" value="${new URLSearchParams(query).get('title')}"><input type="hidden" name="active" value="0">
      <label>Discount <input id="discount" name="discount" type="number" value="${stored.discount}"></label><label><input id="active" name="active" value="1" type="checkbox" ${stored.active === '1' ? 'checked' : ''}> Active</label> <button id="save">Save</button></form>`
        : `<h2>Step 1 of 2</h2><form><label>Title <input id="title" name="title" value="${stored.title}"></label><button id="next">Next</button></form>`;
    const steps = [
      { clickOn: '#title' },
      { type: 'Sale' },
      { clickOn: '#next' },
      { clickOn: '#discount' },
      { type: '15' },
      { clickOn: '#active' },
      SAVE_STEP,
    ];
    const expected = { title: 'Sale', discount: '15', active: '1' };
    const { replay } = await recordForm('model', renderBody, { title: '', discount: '', active: '0' }, steps, expected);
    expect(await replay({ title: 'Old', discount: '5', active: '1' })).toEqual({ outcome: 'succeeded', ...expected });
  },
);

test(
  'a form that returns 200 with a field error and the entered value does not succeed (demonstration)',
  OPTIONS,
  async () => {
    const renderForm = (handle, error = '') =>
      `<form method="post" action="/save"><label>URL handle <input id="handle" name="handle" value="${handle}"></label>${error}<p><button id="save">Save</button></form>`;
    const { replay } = await recordForm(
      'demonstration',
      ({ handle }) => renderForm(handle),
      { handle: '' },
      [{ clickOn: '#handle' }, { type: 'mugs' }, SAVE_STEP],
      { handle: 'mugs' },
    );
    const result = await replay(
      { handle: 'cups' },
      `<main>${renderForm('mugs', '<span class="help-block" style="color:red">has already been taken</span>')}</main>`,
    );
    expect(result.outcome).not.toBe('succeeded');
  },
);

test('a save that is answered with userErrors and no "Saved" message does not succeed (model)', OPTIONS, async () => {
  const renderBody = (
    stored,
  ) => `<label>Quantity <input id="quantity" value="${stored.quantity}"></label><p id="message"></p>
    <button id="save" onclick="saveFields({ quantity: quantity.value }).then((body) => message.textContent = body.ok ? 'Saved' : body.userErrors[0].message)">Save</button>`;
  const { replay } = await recordForm(
    'model',
    renderBody,
    { quantity: '' },
    [{ clickOn: '#quantity' }, { type: '40' }, SAVE_STEP],
    { quantity: '40' },
  );
  const result = await replay(
    { quantity: '3' },
    { userErrors: [{ field: 'quantity', message: 'This item is managed by another app' }] },
  );
  expect(result.outcome).not.toBe('succeeded');
});

test(
  'a confirm dialog that names the account and a count is accepted on another day (demonstration)',
  OPTIONS,
  async () => {
    const renderBody = ({ count, shop }) =>
      `<button id="save" onclick="if (confirm('Archive ${count} order${count === 1 ? '' : 's'} in ${shop}?')) saveFields({ archived: ${count} })">Archive fulfilled</button>`;
    const { replay } = await recordForm(
      'demonstration',
      renderBody,
      { count: 12, shop: 'ana' },
      [SAVE_STEP, { dialog: { accept: true } }],
      { archived: 12 },
    );
    expect(await replay({ count: 1, shop: 'ana' })).toMatchObject({ outcome: 'succeeded', archived: 1 });
  },
);

test(
  'a two-month date picker that opens one month earlier picks the recorded day number (model)',
  OPTIONS,
  async () => {
    const renderMonth = (month) =>
      `<div class="calendar" style="display:inline-block"><table><thead><tr><th colspan="7">${new Date(2027, month - 1).toLocaleString('en-US', { month: 'long' })} 2027<tr>${['Mo', 'Tu', 'We', 'Th', 'Fr', 'Sa', 'Su'].map((name) => `<th>${name}`).join('')}<tbody>${Array.from(
        { length: 28 },
        (_, index) =>
          `${index % 7 ? '' : '<tr>'}<td class="available" onclick="end.value = '2027-0${month}-${index + 1}'; picker.hidden = true">${index + 1}`,
      ).join('')}</table></div>`;
    const renderBody = ({ month }) =>
      `<label>End date <input id="end" readonly onclick="picker.hidden = false"></label><div id="picker" class="daterangepicker" hidden>${renderMonth(month)}${renderMonth(month + 1)}</div>${renderSaveButton('{ end: end.value }')}`;
    const { replay } = await recordForm(
      'model',
      renderBody,
      { month: 3 },
      [{ clickOn: '#end' }, { clickOn: 'td:text-is("17")' }, SAVE_STEP],
      { end: '2027-03-17' },
    );
    expect(await replay({ month: 3 })).toMatchObject({ outcome: 'succeeded', end: '2027-03-17' });
    expect(await replay({ month: 2 })).toMatchObject({
      outcome: 'succeeded',
      end: expect.stringMatching(/^2027-0[23]-17$/),
    });
  },
);

test(
  'an older routine of click and type steps does not append to a prefilled field or invert a checkbox (model)',
  OPTIONS,
  async () => {
    const renderBody = (stored) =>
      `<label>Bid <input id="bid" value="${stored.bid}"></label><label><input id="box" type="checkbox" ${stored.enabled ? 'checked' : ''}> Enabled</label>${renderSaveButton('{ bid: bid.value, enabled: box.checked }')}`;
    const expected = { bid: '30', enabled: true };
    const { replay, contract } = await recordForm(
      'model',
      renderBody,
      { bid: '', enabled: false },
      [{ clickOn: '#bid' }, { type: '30' }, { clickOn: '#box' }, SAVE_STEP],
      expected,
    );
    contract.routine.steps = contract.routine.steps.map(({ action: { kind, target, text } }) => ({
      action: kind === 'fill' ? { kind: 'type', target, text } : { kind: 'click', target },
    }));
    for (const initial of [
      { bid: '12', enabled: false },
      { bid: '', enabled: true },
    ])
      expectWriteOrStop(await replay(initial), expected, initial);
  },
);

test('a collapsed section that is already open on replay is not closed (demonstration)', OPTIONS, async () => {
  const renderBody = ({
    isOpen,
    slug,
  }) => `<button id="section" aria-expanded="${isOpen}" aria-controls="panel" onclick="panel.hidden = !panel.hidden; ariaExpanded = !panel.hidden">Advanced settings</button>
    <div id="panel" ${isOpen ? '' : 'hidden'}><label>Slug <input id="slug" value="${slug}"></label></div>${renderSaveButton('{ slug: slug.value }')}`;
  const { replay } = await recordForm(
    'demonstration',
    renderBody,
    { isOpen: false, slug: '' },
    [{ clickOn: '#section' }, { clickOn: '#slug' }, { type: 'sale' }, SAVE_STEP],
    { slug: 'sale' },
  );
  expect(await replay({ isOpen: true, slug: 'old' })).toMatchObject({ outcome: 'succeeded', slug: 'sale' });
});

test(
  "a row's autosaving switch is set by its campaign name after reordering and new metrics (demonstration)",
  OPTIONS,
  async () => {
    const renderBody = (stored) =>
      `<table><thead><tr><th>On<th>Campaign<th>Status<th>Spend<tbody>${Object.entries(stored)
        .map(
          ([name, isOn], index) =>
            `<tr><td><input type="checkbox" role="switch" ${isOn ? 'checked' : ''} onchange="saveFields({ '${name}': checked })"><td>${name}<td>${isOn ? 'Active' : 'Paused'}<td>$${index * 31 + 12}`,
        )
        .join('')}</table>`;
    const { replay } = await recordForm(
      'demonstration',
      renderBody,
      { Shoes: true, Boots: true, Hats: false },
      [{ clickOn: 'tr:has-text("Boots") input' }],
      { Boots: false },
    );
    expect(await replay({ Hats: true, 'Boots copy': true, Shoes: true, Boots: true })).toEqual({
      outcome: 'succeeded',
      Hats: true,
      'Boots copy': true,
      Shoes: true,
      Boots: false,
    });
    expect(await replay({ Boots: false, Shoes: true })).toEqual({ outcome: 'succeeded', Boots: false, Shoes: true });
  },
);

test('an export that a hidden iframe starts after a 10 s polled job is saved (demonstration)', OPTIONS, async () => {
  const state = { body: 'sku,stock\nA,1\n', readyTime: 0, durationMs: 0 };
  const page = `<main><button>Export stock</button><iframe id="frame" hidden></iframe></main><script>document.querySelector('button').onclick = async () => { await fetch('/exports/new');
    while (!(await (await fetch('/exports/status')).json()).ready) await new Promise((resolve) => setTimeout(resolve, 2000)); frame.src = '/exports/file' }</script>`;
  const w = await workspace({
    routes: {
      '/': page,
      '/exports/new': (_, response) => (
        (state.readyTime = Date.now() + state.durationMs),
        sendJson(response, { id: 1 })
      ),
      '/exports/status': (_, response) => sendJson(response, { ready: Date.now() >= state.readyTime }),
      '/exports/file': (_, response) =>
        void response
          .writeHead(200, { 'content-type': 'text/csv', 'content-disposition': 'attachment; filename=stock.csv' })
          .end(state.body),
    },
  });
  const outputDirectory = createTempDirectory();
  const contract = await recordJob(w, 'demonstration', {
    steps: [{ clickOn: 'button' }, { call: 'wait', arguments: { seconds: 1 } }],
    contract: { save_to: outputDirectory },
  });
  Object.assign(state, { body: 'sku,stock\nB,2\n', durationMs: 10_000 });
  expect(await replayJob(w, contract)).toEqual({});
  expect(readFiles(outputDirectory, '.csv')).toContain(state.body);
});

test('an export that is 0 bytes, or shorter than its content-length, does not succeed (model)', OPTIONS, async () => {
  const headers = { 'content-type': 'application/pdf', 'content-disposition': 'attachment; filename=statement.pdf' };
  const w = await workspace({
    routes: {
      '/': '<main><a href="/statement">Download statement</a></main>',
      '/statement': (_, response) => void response.writeHead(200, headers).end('%PDF-1.4\n1 0 obj<<>>endobj\n%%EOF\n'),
    },
  });
  const contract = await recordJob(w, 'model', {
    steps: [{ clickOn: 'a' }],
    contract: { allowed_actions: DOWNLOAD_ACTIONS, save_to: createTempDirectory() },
  });
  w.shop.routes['/statement'] = (_, response) => {
    response.writeHead(200, { ...headers, 'content-length': 90_000 }).write('%PDF-1.4\n'.padEnd(4000, 'x'));
    setTimeout(() => response.socket?.end(), 1000);
  };
  expect(await replayJob(w, contract), 'truncated').toEqual(expect.any(String));
  w.shop.routes['/statement'] = (_, response) => void response.writeHead(200, headers).end();
  expect(await replayJob(w, contract), '0 bytes').toEqual(expect.any(String));
});

test('a PDF link that opens in a frame on replay is saved or stops the run (model)', OPTIONS, async () => {
  const state = { body: '%PDF-1.4\n% January\n%%EOF\n', disposition: 'attachment' };
  const w = await workspace({
    routes: {
      '/': '<main><a href="/invoice.pdf" target="viewer">Invoice PDF</a><iframe name="viewer" title="Preview"></iframe></main>',
      '/invoice.pdf': (_, response) =>
        void response
          .writeHead(200, {
            'content-type': 'application/pdf',
            'content-disposition': `${state.disposition}; filename=invoice.pdf`,
          })
          .end(state.body),
    },
  });
  const outputDirectory = createTempDirectory();
  const contract = await recordJob(w, 'model', {
    steps: [{ clickOn: 'a' }],
    contract: { allowed_actions: DOWNLOAD_ACTIONS, save_to: outputDirectory },
  });
  Object.assign(state, { body: '%PDF-1.4\n% February\n%%EOF\n', disposition: 'inline' });
  const output = await replayJob(w, contract);
  if (typeof output === 'string') expect(output).toMatch(/^routine_drift/);
  else expect(readFiles(outputDirectory, '.pdf')).toContain(state.body);
});
