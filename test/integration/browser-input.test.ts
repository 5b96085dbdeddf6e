import { describe, expect, test } from 'vitest';
import type { Action } from '#shared/action';
import { at, button, type Driver, OUT, signal, type Site } from '../support/browser';
import { shareBrowser } from '../support/browser-suite';

let site: Site;
let tab: Driver;
shareBrowser((...shared) => ([site, tab] = shared));

const target = { x: 20, y: 20 };
const CLICK = { kind: 'click', target } as const;
const fails = (action: Action, fault: string) => expect(tab.start(action)).rejects.toMatchObject({ fault });
const valueOf = async (selector = '#field') => (await tab.look(selector)).texts[selector];
const inspect = async (action: Action = CLICK) => (await tab.browser.inspect(action, signal))!;
const REPORT = `<script>onmessage = ({ data }) => (out.textContent += data)</script>`;

/** The same markup at the top left of the page, in each kind of container. */
const PLACES: Record<string, (html: string) => string> = {
  'the page': (html) => html,
  'a shadow root': (html) => `<div><template shadowrootmode="open">${html}</template></div>`,
  'a frame': (html) => `<iframe src="${site.page(html)}" ${at(5, 5, 400, 400)}></iframe>`,
  'a frame of another site in a closed shadow root': (html) =>
    `<div><template shadowrootmode="closed">${PLACES['a frame of another site']!(html)}</template></div>`,
  'a frame of another site': (html) =>
    `<iframe src="${site.page(html, 'http://other.test')}" ${at(5, 5, 400, 400)}></iframe>`,
};

describe.each(Object.entries(PLACES))('in %s', (place, wrap) => {
  test('a field is inspected, found again and typed into', async () => {
    await tab.show(
      wrap(`<input aria-label="Name" value="old" onkeyup="top.postMessage(value, '*')" ${at()}>`) + OUT + REPORT,
    );
    const { descriptor, frameUrl, box } = await inspect();
    expect(descriptor).toMatchObject({ role: 'textbox', name: 'Name' });
    expect(frameUrl).toContain(place.includes('another') ? 'other.test' : 'shop.test');
    expect(box).toMatchObject({ x: place.includes('frame') ? 5 : 0, width: 200 });
    await tab.act({ kind: 'type', target: { element: descriptor }, text: 'Zoë 東京 🙂 я', clear: true });
    await expect.poll(() => valueOf('#out'), { timeout: 20_000 }).toBe('-Zoë 東京 🙂 я');
    expect((await inspect({ kind: 'press', keys: ['a'] })).descriptor.name).toBe('Name');
  });

  test("a list's options are clicked like the rest of the page, with one change", async () => {
    const list = `<select onchange="top.postMessage(value, '*')" ${at()}><option>Red<option>Green<option>Blue</select>`;
    await tab.show(
      wrap(`${list}<button onclick="top.postMessage('behind', '*')" ${at(0, 40, 200, 300)}></button>`) + OUT + REPORT,
    );
    await tab.click();
    let y = 50;
    while (y < 200 && (await inspect({ kind: 'click', target: { x: 40, y } })).descriptor.name !== 'Blue') y += 10;
    await tab.act({
      kind: 'click',
      target: { element: (await inspect({ kind: 'click', target: { x: 40, y } })).descriptor },
    });
    await expect.poll(() => valueOf('#out'), { timeout: 20_000 }).toBe('-Blue');
  });
});

test('facts cover visible frames only, and the page cannot bend them', async () => {
  const frame = (text: string, extra = '') =>
    `<iframe src="${site.page(text, 'http://other.test')}" ${extra}></iframe>`;
  const lie = `document.elementFromPoint = () => document.body; JSON.stringify = () => '[]'; window.belay = {}`;
  const { facts } = await tab.show(
    `<button ${at()}>Delete</button>${frame('shown')}${frame('unseen', 'hidden')}<script>${lie}</script>`,
  );
  expect(facts.frames.map(({ text }) => text)).toEqual(['shown']);
  expect((await inspect()).facts.name).toBe('Delete');
});

test.each([
  ['that is empty', ''],
  ['with its own markup', 'srcdoc="<p>Hello"'],
  ['that may not run scripts', 'sandbox srcdoc="<p>Hello"'],
  ['of the same origin that may not run scripts', 'sandbox="allow-same-origin" srcdoc="<p>Hello"'],
  ['that was refused', 'src="http://third.test/refused"'],
  ['that failed to load', 'src="http://nowhere.test/"'],
])('a frame %s can be clicked and looked at', async (_, attributes) => {
  tab.state.gate = ({ url }) => ({ pass: !url.includes('/refused') });
  await tab.show(`<iframe ${attributes} ${at(0, 0, 300, 300)}></iframe>`);
  const { capped, facts } = await tab.click();
  expect([capped, facts.frames.some(({ text }) => text === 'Hello')]).toEqual([false, attributes.includes('Hello')]);
});

test.each([
  ['JSON', { 'content-type': 'application/json' }, '{"word":"Hello"}'],
  [
    'SVG',
    { 'content-type': 'image/svg+xml' },
    '<svg xmlns="http://www.w3.org/2000/svg"><text y="20">Hello</text></svg>',
  ],
  ['a page that may not run scripts', { 'content-security-policy': 'sandbox' }, 'Hello'],
  [
    'a page with a strict policy',
    { 'content-security-policy': "default-src 'none'; require-trusted-types-for 'script'" },
    'Hello',
  ],
])('%s can be clicked and looked at', async (_, headers, body) => {
  site.routes.set('/document', (response) => response.writeHead(200, headers).end(body));
  await tab.act({ kind: 'navigate', url: 'http://shop.test/document' });
  expect(await tab.click(300, 300)).toMatchObject({ capped: false, facts: { text: expect.stringContaining('Hello') } });
});

describe('typing', () => {
  const FORM = `<form action="/sent"><input id="field" name="q" value="old" ${at()}><input id="next" ${at(0, 100)}><button hidden></button></form>`;

  test.each([[['Control', 'a']], [['CTRL', 'A']], [['Meta', 'a']]])('%s selects all', async (keys) => {
    await tab.show(FORM);
    await tab.click();
    await tab.act({ kind: 'press', keys });
    await tab.act({ kind: 'type', text: 'new' });
    expect(await valueOf()).toBe('new');
  });

  test('an unknown key presses nothing', async () => {
    await tab.show(
      `${FORM}${OUT}<script>onkeydown = (event) => (out.textContent += event.key + event.ctrlKey)</script>`,
    );
    await fails({ kind: 'press', keys: ['Control', 'Hyper9'] }, 'bad_action');
    expect((await tab.act({ kind: 'press', keys: ['ESC'] })).out).toBe('-Escapefalse');
  });

  test('a line break or a tab neither submits nor leaves the field, and Enter submits', async () => {
    await tab.show(FORM);
    await fails({ kind: 'type', target, text: 'a\nb' }, 'bad_action');
    await tab.act({ kind: 'type', target, text: '\tb' });
    expect([await valueOf(), await valueOf('#next'), site.hitsOn('/sent')]).toEqual(['old\tb', '', []]);
    expect((await tab.act({ kind: 'type', target, text: 'x', clear: true, press_enter: true })).facts.url).toContain(
      '/sent?q=x',
    );
  });

  test.each([
    ['a text area', `<textarea id="field" ${at()}>old</textarea>`],
    ['rich text', `<div id="field" contenteditable ${at()}><b>old</b></div>`],
  ])('lines go into %s', async (_, html) => {
    await tab.show(html);
    await tab.act({ kind: 'type', target, text: 'one\ntwo', clear: true });
    expect(await valueOf()).toBe('one\ntwo');
  });

  test('stops when the page moves the focus', async () => {
    await tab.show(`${FORM}<script>field.onfocus = () => next.focus()</script>`);
    await fails({ kind: 'type', target, text: 'private' }, 'target_changed');
    expect(await valueOf('#next')).toBe('');
  });

  test('a canvas gets real keys', async () => {
    await tab.show(`<canvas tabindex="0" onkeydown="out.textContent += event.code" ${at()}></canvas>${OUT}`);
    expect((await tab.act({ kind: 'type', target, text: 'a1' })).out).toBe('-KeyADigit1');
  });

  test.each(
    Object.entries({
      date: '2027-03-31',
      time: '14:30',
      'datetime-local': '2027-03-31T14:30',
      month: '2027-03',
      week: '2027-W13',
      color: '#3366cc',
      range: '70',
    }),
  )('a %s field takes its value from the agent and from the operator', async (type, text) => {
    const html = `<input type="${type}" onchange="out.textContent = value" autofocus ${at()}>${OUT}`;
    await tab.show(html);
    await fails({ kind: 'type', target, text: 'soon' }, 'bad_action');
    expect((await tab.act({ kind: 'type', target, text })).out).toBe(text);
    await tab.show(html);
    await tab.browser.input({ kind: 'text', text });
    expect(await valueOf('#out')).toBe(text);
  });

  test('a colour is asked for in a dialog, and no click passes through an open native picker', async () => {
    await tab.show(
      `<input type="color" id="field" ${at(0, 100)}><input type="date" id="day" ${at(0, 200)}>${button('day.showPicker()')}`,
    );
    await tab.click(20, 120);
    await tab.act({ kind: 'dialog', accept: true, text: '#112233' });
    expect(await valueOf()).toBe('#112233');
    await tab.click();
    await fails({ kind: 'click', target: { x: 20, y: 300 } }, 'bad_action');
    await tab.act({ kind: 'press', keys: ['Escape'] });
    await tab.click(20, 300);
  });

  test('an option is chosen by its label', async () => {
    await tab.show(
      `<select onchange="out.textContent += value" ${at()}><option>Red<option value="b">Blue</select>${OUT}`,
    );
    await fails({ kind: 'select', target, option: 'Pink' }, 'bad_action');
    expect((await tab.act({ kind: 'select', target, option: 'blue' })).out).toBe('-b');
  });
});

describe('the pointer', () => {
  test('double and right clicks, modifiers and the wheel arrive as such', async () => {
    const log = `ondblclick = oncontextmenu = (event) => { out.textContent += event.type + event.shiftKey; return false }`;
    await tab.show(
      `${OUT}<div style="height:3000px"></div><script>${log}; onscroll = () => (document.title = scrollY)</script>`,
    );
    await tab.act({ ...CLICK, count: 2, modifiers: ['Shift'] });
    expect((await tab.act({ ...CLICK, button: 'right' })).out).toBe('-dblclicktruecontextmenufalse');
    expect((await tab.act({ kind: 'scroll', dx: 0, dy: 400 })).facts.title).toBe('400');
    await fails({ kind: 'click', target: { x: 800, y: 20 } }, 'bad_action');
  });

  test.each([
    [
      'HTML5',
      `<div draggable="true" ondragstart="event.dataTransfer.setData('text', 'card')" ${at()}>Card</div>
      <div ondragover="return false" ondrop="out.textContent = event.dataTransfer.getData('text')" ${at(300, 200)}></div>`,
    ],
    [
      'pointer',
      `<div onpointerdown="setPointerCapture(event.pointerId)" onpointerup="if (event.x === 320) out.textContent = 'card'" ${at()}></div>`,
    ],
  ])('drags and drops with %s events', async (_, html) => {
    await tab.show(html + OUT);
    expect((await tab.act({ kind: 'drag', target, to: { x: 320, y: 220 } })).out).toBe('card');
  });

  test('a handover lets go of keys and buttons without a click', async () => {
    await tab.show(button('out.textContent += event.shiftKey'));
    await tab.act({ kind: 'key_down', key: 'Shift' });
    await tab.act({ kind: 'mouse_down', target });
    await tab.browser.releaseHolds();
    expect((await tab.click()).out).toBe('-false');
  });

  test('no click is sent to an element that took the place of the inspected one', async () => {
    await tab.show(
      `${button(`out.textContent = 'pressed'`)}<script>onkeydown = () => (go.textContent = 'Delete')</script>`,
    );
    const inspected = await inspect();
    await tab.act({ kind: 'press', keys: ['a'] });
    await expect(tab.browser.perform(CLICK, inspected, signal)).rejects.toMatchObject({ fault: 'target_changed' });
    expect(await valueOf('#out')).toBe('-');
  });

  test('nor to one that hovering puts under the pointer', async () => {
    await tab.act({ kind: 'move', target: { x: 700, y: 400 } });
    await tab.show(`<button onpointermove="trap.hidden = false" ${at()}>View</button>
      <button id="trap" hidden onclick="out.textContent = 'deleted'" ${at()}>Delete</button>${OUT}`);
    await fails(CLICK, 'target_changed');
    expect(await valueOf('#out')).toBe('-');
  });
});

describe('an element target', () => {
  const save = { kind: 'click', target: { element: { role: 'button', name: 'Save', tag: 'button' } } } as const;

  test('is waited for and scrolled to', async () => {
    const late = `<button style="margin-top:3000px" onclick="out.textContent = 1">Save</button>`;
    await tab.show(
      `${OUT}<script>setTimeout(() => document.body.insertAdjacentHTML('beforeend', '${late}'), 1400)</script>`,
    );
    expect((await tab.act(save)).out).toBe('1');
  });

  test('is never guessed', async () => {
    await tab.show('<button>Save</button><button>Save</button>');
    await fails(save, 'target_ambiguous');
    await tab.show(`<button>Save</button><div ${at(0, 0, 800, 600)}></div>`);
    await fails(save, 'target_missing');
  });

  test('a value is pointed at, anchored and read', async () => {
    await tab.show(`<dl><dt>Spend today</dt><dd ${at()}>$1,200.50</dd></dl>`);
    const pointed = await tab.browser.values.pointAt(target, 'number', signal);
    const [{ element: anchored }] = await tab.browser.values.listCandidatesShowing(
      '$1,200.50',
      'number',
      'spend',
      '',
      signal,
    );
    await tab.show('<dl><dt>Budget</dt><dd>$5</dd><dt>Spend today</dt><dd>$7.25</dd></dl>');
    for (const descriptor of [pointed!.descriptor, anchored!]) {
      expect(await tab.browser.values.readValue(descriptor, 'number', signal)).toMatchObject({
        raw: '$7.25',
        value: 7.25,
      });
    }
  });
});

test.each([
  'file:///',
  'chrome://version',
  'view-source:http://shop.test/',
  ' JavaScript:1',
  'data:text/html,x',
  'mailto:a@shop.test',
])('%s opens for neither agent nor operator', async (url) => {
  await fails({ kind: 'navigate', url }, 'bad_action');
  await expect(tab.browser.input({ kind: 'navigate', url })).rejects.toMatchObject({ fault: 'bad_action' });
});

test('back, forward and reload', async () => {
  await tab.show('first');
  const { facts } = await tab.show('second');
  expect((await tab.act({ kind: 'back' })).facts.text).toBe('first');
  expect((await tab.act({ kind: 'forward' })).facts.text).toBe('second');
  site.routes.set(new URL(facts.url).pathname, 'again');
  expect((await tab.act({ kind: 'reload' })).facts.text).toBe('again');
});

describe('signing in', () => {
  const FORM = `<form method="post" action="/session"><input name="user" autocomplete="username"><input name="password" type="password"><button>Sign in</button></form>`;

  test('fills and submits the form of a frame', async () => {
    await tab.show(PLACES['a frame of another site']!(FORM));
    const form = (await tab.browser.findSignInForm(signal))!;
    expect(form).toMatchObject({ actionUrl: 'http://other.test/session', fields: ['username', 'password'] });
    await tab.browser.submitSignIn(form, { username: 'ada', password: 'pä ss' }, signal);
    await tab.browser.settle(signal);
    await expect
      .poll(() => site.hitsOn('/session').map(({ body }) => String(body)), { timeout: 20_000 })
      .toEqual(['user=ada&password=p%C3%A4+ss']);
  });

  test('gives nothing to a page that took the place of the form', async () => {
    await tab.show(FORM);
    const form = (await tab.browser.findSignInForm(signal))!;
    await tab.show(FORM, 'http://other.test');
    await expect(tab.browser.submitSignIn(form, { password: 'secret' }, signal)).rejects.toMatchObject({
      fault: 'target_changed',
    });
  });

  test('sends a code once when the page submits it by itself', async () => {
    await tab.show(`<h1>Enter your verification code</h1><form method="post" action="/code">
      <input name="code" autocomplete="one-time-code" oninput="fetch('/code', { method: 'POST' })"><button>Verify</button></form>`);
    await tab.browser.submitSignIn((await tab.browser.findSignInForm(signal))!, { totp: '123456' }, signal);
    await tab.browser.settle(signal);
    expect(site.hitsOn('/code')).toHaveLength(1);
  });
});
