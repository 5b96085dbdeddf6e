import { expect, test } from 'vitest';
import { recordJob, replayJob, sendJson, WRITING_JOB } from '../support/job-recorder';
import { workspace } from '../support/workspace';

const OPTIONS = { timeout: 180_000 };
const STOP_REASON = /^(routine_drift|write_\w+|\w*unknown\w*|result_unconfirmed): /;
const SAVE_STEP = { clickOn: '#save' };
const WAIT_STEP = { call: 'wait', arguments: { seconds: 2 } };
const SAVE_SCRIPT = `<script>const saveFields = (fields) => fetch('/save', { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(fields) })</script>`;
const renderSaveButton = (expression) =>
  `<p><button id="save" type="button" onclick="saveFields(${expression})">Save</button></p>`;

/**
 * Records `steps` on `renderBody(stored)`, where `POST /save` merges its JSON or form body into `stored`, and asserts that
 * the recording stored `expected`. Returns a function that replays on another initial state.
 */
async function recordForm(method, renderBody, initial, steps, expected) {
  const server = { stored: { ...initial }, dropsWrites: false };
  const w = await workspace({
    routes: {
      '/': () => `${SAVE_SCRIPT}<main style="width:500px">${renderBody(server.stored)}</main>`,
      'POST /save': ({ body, headers }, response) => {
        const isJson = headers['content-type'] === 'application/json';
        if (!server.dropsWrites)
          Object.assign(server.stored, isJson ? JSON.parse(body) : Object.fromEntries(new URLSearchParams(body)));
        if (isJson) sendJson(response, { ok: true });
        else response.writeHead(303, { location: '/' }).end();
      },
    },
  });
  const contract = await recordJob(w, method, { ...WRITING_JOB, steps });
  expect(server.stored, 'state after recording').toMatchObject(expected);
  return async (stored, dropsWrites = false) => {
    Object.assign(server, { stored: { ...stored }, dropsWrites });
    const output = await replayJob(w, contract);
    return { outcome: typeof output === 'string' ? output : 'succeeded', ...server.stored };
  };
}

test('a hidden checkbox behind a slider label stays on when it is already on (demonstration)', OPTIONS, async () => {
  const renderBody = ({
    backups,
  }) => `<div class="setting"><span>Nightly backups</span> <label class="switch"><input id="box" type="checkbox" style="display:none" ${backups ? 'checked' : ''}>
    <span class="slider" style="display:inline-block;width:44px;height:22px;background:#999;cursor:pointer"></span></label></div>${renderSaveButton('{ backups: box.checked }')}`;
  const replay = await recordForm(
    'demonstration',
    renderBody,
    { backups: false },
    [{ clickOn: '.slider' }, SAVE_STEP],
    { backups: true },
  );
  expect(await replay({ backups: true })).toEqual({ outcome: 'succeeded', backups: true });
});

test('a switch whose state is only a CSS class is not inverted (model)', OPTIONS, async () => {
  const renderBody = ({
    renew,
  }) => `<span>自动续费</span> <div id="toggle" class="layui-unselect layui-form-switch ${renew ? 'layui-form-onswitch' : ''}" style="display:inline-block;width:50px;height:22px;border:1px solid;cursor:pointer"
    onclick="classList.toggle('layui-form-onswitch')"><i></i></div>${renderSaveButton("{ renew: toggle.classList.contains('layui-form-onswitch') }")}`;
  const replay = await recordForm('model', renderBody, { renew: false }, [{ clickOn: '#toggle' }, SAVE_STEP], {
    renew: true,
  });
  expect(await replay({ renew: true })).toMatchObject({ renew: true });
});

test('a switch in a shadow root that saves itself is left on (model)', OPTIONS, async () => {
  const renderBody = ({ digest }) => `<sl-switch id="host">Weekly digest</sl-switch><script>
    host.attachShadow({ mode: 'open' }).innerHTML = '<label><input type="checkbox" role="switch" style="position:absolute;opacity:0;pointer-events:none" ${digest ? 'checked' : ''}><span part="control" style="display:inline-block;width:40px;height:20px;background:#999"></span><slot></slot></label>';
    host.shadowRoot.querySelector('input').onchange = ({ target }) => saveFields({ digest: target.checked })</script>`;
  const replay = await recordForm('model', renderBody, { digest: false }, [{ clickOn: '[part=control]' }], {
    digest: true,
  });
  expect(await replay({ digest: true })).toEqual({ outcome: 'succeeded', digest: true });
  expect(await replay({ digest: false })).toEqual({ outcome: 'succeeded', digest: true });
});

test(
  'Bootstrap Yes/No radio groups that save on change are set from the other initial state (demonstration)',
  OPTIONS,
  async () => {
    const renderBody = (stored) =>
      Object.keys(stored)
        .map(
          (name) =>
            `<div class="mb-3"><div class="form-label">Allow ${name}</div><div class="btn-group">${['Yes', 'No']
              .map(
                (value) =>
                  `<input type="radio" class="btn-check" style="position:absolute;clip:rect(0,0,0,0);pointer-events:none" name="${name}" id="${name}${value}" ${stored[name] === value ? 'checked' : ''} onchange="saveFields({ ${name}: '${value}' })"><label class="btn" style="padding:8px;display:inline-block" for="${name}${value}">${value}</label>`,
              )
              .join('')}</div></div>`,
        )
        .join('');
    const steps = [{ clickOn: '[for=commentsNo]' }, { clickOn: '[for=sharingYes]' }];
    const replay = await recordForm('demonstration', renderBody, { comments: 'Yes', sharing: 'No' }, steps, {
      comments: 'No',
      sharing: 'Yes',
    });
    expect(await replay({ sharing: 'No', exports: 'Yes', comments: 'No' })).toEqual({
      outcome: 'succeeded',
      comments: 'No',
      sharing: 'Yes',
      exports: 'Yes',
    });
  },
);

test('a Quill editor with existing list content is replaced by two paragraphs (model)', OPTIONS, async () => {
  const renderBody = ({
    text,
  }) => `<label>Signature</label><div class="ql-container ql-snow"><div id="editor" class="ql-editor ${text ? '' : 'ql-blank'}" contenteditable="true" data-placeholder="Write here" style="min-height:80px;border:1px solid">${text ? `<p>${text}</p><p>Tel 555</p><ul><li>Old item</li></ul>` : '<p><br></p>'}</div></div>
    <script>editor.oninput = () => editor.classList.toggle('ql-blank', !editor.textContent)</script>${renderSaveButton("{ text: editor.innerText.trim().split(/\\n+/).join('|') }")}`;
  const steps = [{ clickOn: '#editor' }, { type: 'Regards' }, { keys: ['Enter'] }, { type: 'Billing team' }, SAVE_STEP];
  const replay = await recordForm('model', renderBody, { text: '' }, steps, { text: 'Regards|Billing team' });
  expect(await replay({ text: 'Cheers' })).toEqual({ outcome: 'succeeded', text: 'Regards|Billing team' });
});

test('a prefilled TinyMCE iframe editor is replaced (demonstration)', OPTIONS, async () => {
  const renderBody = ({
    text,
  }) => `<label>Notice</label><div class="tox-edit-area"><iframe id="editor" title="Rich Text Area" srcdoc="<body id='tinymce' contenteditable='true' style='min-height:100px'><p>${text || '<br>'}</p></body>"></iframe></div>
    ${renderSaveButton('{ text: editor.contentDocument.body.innerText.trim() }')}`;
  const steps = [{ clickOn: 'body', frame: '#editor' }, { type: 'Closed Monday' }, SAVE_STEP];
  const replay = await recordForm('demonstration', renderBody, { text: '' }, steps, { text: 'Closed Monday' });
  expect(await replay({ text: 'Open daily' })).toEqual({ outcome: 'succeeded', text: 'Closed Monday' });
});

test(
  'a right-to-left currency mask with a prefilled amount stores the recorded amount (demonstration)',
  OPTIONS,
  async () => {
    const renderBody = ({ limit }) => `<label>Limite <input id="amount" inputmode="numeric" value="${limit}"></label>
    <script>amount.oninput = () => amount.value = 'R$ ' + (Number(amount.value.replace(/\\D/g, '')) / 100).toLocaleString('pt-BR', { minimumFractionDigits: 2 })</script>${renderSaveButton('{ limit: amount.value }')}`;
    const steps = [{ clickOn: '#amount' }, { type: '125000' }, SAVE_STEP];
    const replay = await recordForm('demonstration', renderBody, { limit: '' }, steps, { limit: 'R$ 1.250,00' });
    expect(await replay({ limit: 'R$ 87,30' })).toEqual({ outcome: 'succeeded', limit: 'R$ 1.250,00' });
  },
);

test('a prefilled field with a 1.5 s debounced autosave is saved before the run ends (model)', OPTIONS, async () => {
  const renderBody = ({ title }) => `<label>Store title <input id="field" value="${title}"></label>
    <script>let timer; field.oninput = () => { clearTimeout(timer); timer = setTimeout(() => saveFields({ title: field.value }), 1500) }</script>`;
  const steps = [{ clickOn: '#field' }, { keys: ['Control', 'a'] }, { type: 'Spring outlet' }, WAIT_STEP];
  const replay = await recordForm('model', renderBody, { title: 'Main' }, steps, { title: 'Spring outlet' });
  expect(await replay({ title: 'Winter store' })).toEqual({ outcome: 'succeeded', title: 'Spring outlet' });
});

test(
  'a Select2 search confirmed with Enter does not save a look-alike first result (demonstration)',
  OPTIONS,
  async () => {
    const renderBody = ({
      team,
      teams,
    }) => `<label id="caption">Team</label><span class="select2 select2-container"><span id="box" class="select2-selection" role="combobox" aria-haspopup="true" aria-expanded="false" aria-labelledby="chosen" tabindex="0" style="display:block;border:1px solid;width:200px"><span id="chosen" class="select2-selection__rendered">${team}</span></span></span>
    <span id="dropdown" class="select2-dropdown" hidden><input id="query" type="search" role="searchbox" aria-label="Search" class="select2-search__field"><ul id="results" role="listbox"></ul></span>
    <script>const renderOptions = () => results.innerHTML = ${JSON.stringify(teams)}.filter((name) => name.includes(query.value)).map((name, index) => '<li role="option" aria-selected="' + !index + '">' + name).join('');
    const chooseOption = (option) => { chosen.textContent = option.textContent; dropdown.hidden = true; box.ariaExpanded = false };
    box.onclick = () => { dropdown.hidden = false; box.ariaExpanded = true; query.value = ''; renderOptions(); query.focus() }; query.oninput = renderOptions;
    query.onkeydown = ({ key }) => key === 'Enter' ? chooseOption(results.firstChild) : undefined; results.onclick = ({ target }) => chooseOption(target)</script>${renderSaveButton('{ team: chosen.textContent }')}`;
    const steps = [{ clickOn: '#box' }, { type: 'Sales' }, { keys: ['Enter'] }, SAVE_STEP];
    const replay = await recordForm('demonstration', renderBody, { team: 'Legal', teams: ['Legal', 'Sales'] }, steps, {
      team: 'Sales',
    });
    const result = await replay({ team: 'Legal', teams: ['Legal', 'Pre-Sales', 'Sales'] });
    expect(result).toMatchObject(result.outcome === 'succeeded' ? { team: 'Sales' } : { team: 'Legal' });
  },
);

test(
  'a react-select with generated ids and another current value chooses the recorded option (model)',
  OPTIONS,
  async () => {
    const renderBody = ({
      zone,
      id,
    }) => `<label>Region</label><div class="css-b62m3t-container"><div id="control" class="css-13cymwt-control" style="border:1px solid;display:grid;width:260px">
    <div class="css-1dimb5e-singleValue" style="grid-area:1/1">${zone}</div><div class="css-19bb58m" style="grid-area:1/1"><input id="react-select-${id}-input" role="combobox" aria-haspopup="true" aria-expanded="false" aria-autocomplete="list" style="width:2px;border:0;opacity:0"></div></div></div>
    <script>const current = control.firstElementChild, input = control.querySelector('input');
    control.onmousedown = (event) => { event.preventDefault(); input.focus(); input.ariaExpanded = true; const menu = document.createElement('div');
      menu.role = 'listbox'; menu.style = 'position:fixed;left:400px;top:145px;width:260px;background:white';
      menu.innerHTML = ['Asia', 'Europe West', 'Europe', 'Oceania'].map((name, index) => '<div role="option" id="react-select-${id}-option-' + index + '">' + name + '</div>').join('');
      menu.onclick = ({ target }) => { current.textContent = target.textContent; input.ariaExpanded = false; menu.remove() }; document.body.append(menu) }</script>${renderSaveButton('{ zone: current.textContent }')}`;
    const steps = [{ clickOn: '.css-1dimb5e-singleValue' }, { clickOn: '#react-select-2-option-2' }, SAVE_STEP];
    const replay = await recordForm('model', renderBody, { zone: 'Asia', id: 2 }, steps, { zone: 'Europe' });
    expect(await replay({ zone: 'Oceania', id: 5 })).toMatchObject({ outcome: 'succeeded', zone: 'Europe' });
  },
);

test('a day that is named by its whole date is not picked in another month (demonstration)', OPTIONS, async () => {
  const renderBody = ({ date }) => {
    const [year, month] = date.split('-').map(Number);
    const offset = new Date(Date.UTC(year, month - 1, 1)).getUTCDay();
    const days = Array.from({ length: 42 }, (_, index) => {
      const day = new Date(Date.UTC(year, month - 1, index + 1 - offset));
      const className = day.getUTCMonth() === month - 1 ? '' : index < 7 ? 'prevMonthDay' : 'nextMonthDay';
      return `<span class="flatpickr-day ${className}" tabindex="-1" data-date="${day.toISOString().slice(0, 10)}" aria-label="${day.toLocaleDateString('en-US', { dateStyle: 'long', timeZone: 'UTC' })}" style="width:40px;height:30px;cursor:pointer">${day.getUTCDate()}</span>`;
    });
    return `<label>Billing day <input id="field" class="flatpickr-input" readonly value="${date}" onclick="calendar.hidden = false"></label>
      <div id="calendar" class="flatpickr-calendar" hidden><div class="dayContainer" style="display:flex;flex-wrap:wrap;width:280px">${days.join('')}</div></div>
      <script>calendar.addEventListener('click', ({ target }) => { field.value = target.dataset.date; calendar.hidden = true })</script>${renderSaveButton('{ date: field.value }')}`;
  };
  const steps = [{ clickOn: '#field' }, { clickOn: '[data-date="2027-02-28"]' }, SAVE_STEP];
  const replay = await recordForm('demonstration', renderBody, { date: '2027-02-10' }, steps, { date: '2027-02-28' });
  expect(await replay({ date: '2027-04-12' })).toEqual({
    outcome: expect.stringMatching(/^routine_drift/),
    date: '2027-04-12',
  });
});

test('a hover menu in a portal acts on the recorded row after the rows are reordered (model)', OPTIONS, async () => {
  const renderBody = ({
    names,
  }) => `<table><tr><th>Campaign<th>Action${names.map((name) => `<tr><td>${name}<td><a class="ant-dropdown-trigger" data-name="${name}">More</a>`).join('')}</table>
    <script>let timer; for (const trigger of document.querySelectorAll('a')) { trigger.onmouseleave = () => clearTimeout(timer); trigger.onmouseenter = () => timer = setTimeout(() => { window.menu?.remove(); const box = trigger.getBoundingClientRect();
      document.body.insertAdjacentHTML('beforeend', '<ul id="menu" role="menu" style="position:fixed;margin:0;background:white;left:' + box.right + 'px;top:' + box.top + 'px"><li role="menuitem">Copy<li role="menuitem">Pause</ul>');
      menu.onclick = ({ target }) => { saveFields({ [target.textContent]: trigger.dataset.name }); menu.remove() } }, 150) }</script>`;
  const steps = [{ hoverOn: '[data-name=Brand]' }, { clickOn: 'text=Pause' }];
  const replay = await recordForm('model', renderBody, { names: ['Autumn', 'Brand', 'Retarget'] }, steps, {
    Pause: 'Brand',
  });
  expect(await replay({ names: ['Brand EU', 'Retarget', 'Autumn', 'Brand'] })).toMatchObject({
    outcome: 'succeeded',
    Pause: 'Brand',
  });
});

test(
  'a Rails form that redirects but drops a select and a checkbox does not succeed (demonstration)',
  OPTIONS,
  async () => {
    const renderBody = ({
      visible,
      plan,
    }) => `<form method="post" action="/save"><input type="hidden" name="visible" value="0">
    <label><input id="box" type="checkbox" name="visible" value="1" ${visible === '1' ? 'checked' : ''}> Listed in catalog</label>
    <label>Shipping <select name="plan">${['Ground', 'Express'].map((name) => `<option ${name === plan ? 'selected' : ''}>${name}</option>`).join('')}</select></label>
    <input id="save" type="submit" value="Update Product"></form>`;
    const initial = { visible: '0', plan: 'Ground' };
    const steps = [{ clickOn: '#box' }, { keys: ['Tab'] }, { keys: ['E'] }, SAVE_STEP];
    const replay = await recordForm('demonstration', renderBody, initial, steps, { visible: '1', plan: 'Express' });
    expect(await replay(initial)).toEqual({ outcome: 'succeeded', visible: '1', plan: 'Express' });
    expect((await replay(initial, true)).outcome).toMatch(STOP_REASON);
  },
);
