import { describe, expect, test } from 'vitest';
import { type LiveFrame, LiveInput, type LiveState } from '#shared/live';
import { at, button, type Driver, eventually, OUT, signal, type Site } from '../support/browser';
import { decodePng } from '../support/browser-png';
import { shareBrowser } from '../support/browser-suite';

let site: Site;
let tab: Driver;
shareBrowser((...shared) => ([site, tab] = shared));

function watch(size: 'full' | 'thumbnail' = 'full') {
  const frames: LiveFrame[] = [];
  return Object.assign(
    tab.browser.watchFrames(size, (frame) => frames.push(frame)),
    { frames },
  );
}
const send = (...inputs: object[]) => Promise.all(inputs.map((input) => tab.browser.input(LiveInput.parse(input))));
const clickAt = (x: number, y: number) =>
  ['down', 'up'].map((phase) => ({ kind: 'mouse', phase, x, y, button: 'left' }));
const pressKey = (key: string, code: string, modifiers = 0) =>
  ['down', 'up'].map((phase) => ({ kind: 'key', phase, key, code, modifiers }));

function jpegWidth({ image }: LiveFrame) {
  const bytes = Buffer.from(image, 'base64');
  return bytes.readUInt16BE(bytes.indexOf(Buffer.from([0xff, 0xc0])) + 7);
}

describe('masking', () => {
  // A picture that is the same for two secrets shows neither. Each page has a fixed-width font.
  const PAGES: Record<string, (secret: string) => string> = {
    'a password that is shown': (secret) =>
      `<input id="field" type="password" value="${secret}" ${at(0, 100)}>${button(`field.type = 'text'`)}`,
    'text across elements': (secret) =>
      button(`out.innerHTML = 'Wrong: ${secret.slice(0, 3)}<span>${secret.slice(3)}</span>'`),
    'a shadow root': (secret) =>
      button(`out.attachShadow({ mode: 'open' }).innerHTML = '${secret}<textarea>${secret}</textarea>'`),
    'a frame of another site': (secret) =>
      `<iframe src="${site.page(`<tt>${secret}</tt>`, 'http://other.test')}"></iframe>`,
  };

  async function picture(html: string) {
    await tab.show(`<style>* { font-family: monospace }</style>${html}`);
    return (await tab.click()).screenshot;
  }

  test.each(Object.entries(PAGES))('hides a secret in %s', async (_, page) => {
    const pictures = async () => new Set([await picture(page('hunter-two')), await picture(page('open-sesam'))]).size;
    expect(await pictures()).toBe(2);
    tab.state.secrets = ['hunter-two', 'open-sesam'];
    expect(await pictures()).toBe(1);
  });

  test('covers every live frame, captures, copied text and PDFs', async () => {
    const seen = [];
    for (const secret of ['hunter-two', 'open-sesam']) {
      tab.state.secrets = [];
      await tab.show(`<tt>${secret}</tt>`);
      tab.state.secrets = [secret];
      using live = watch();
      await eventually(() => expect(live.frames).not.toEqual([]));
      seen.push([
        live.frames[0]!.image,
        Buffer.from(await tab.browser.capture('full_page', signal)).toString('base64'),
      ]);
    }
    expect(seen[0]).toEqual(seen[1]);
    await expect(tab.browser.capture('pdf', signal)).rejects.toMatchObject({ fault: 'bad_action' });
    await send(...pressKey('a', 'KeyA', 2));
    await eventually(async () => expect(await tab.browser.selectedText()).toBe('[secret]'));
  });
});

test('captures the viewport, the whole page, an element and a PDF', async () => {
  await tab.show(
    `<div style="height:2000px"></div><button style="width:90px;height:30px;border:0;background:#0000ff">.</button>`,
  );
  const { browser } = tab;
  const element = await browser.inspect(
    { kind: 'capture', what: 'element', target: { element: { role: 'button', name: '.', tag: 'button' } } },
    signal,
  );
  const image = decodePng(await browser.capture(element!, signal));
  expect([image.width, image.height, image.colourAt(5, 5)]).toEqual([90, 30, '#0000ff']);
  expect(decodePng(await browser.capture('full_page', signal)).height).toBeGreaterThan(2000);
  expect(decodePng(await browser.capture('viewport', signal))).toMatchObject({ width: 800, height: 600 });
  expect(Buffer.from(await browser.capture('pdf', signal)).toString('latin1', 0, 4)).toBe('%PDF');
});

describe('the live view', () => {
  test('gives a still page at once to each watcher, at the size asked for, and stops with the last', async () => {
    await tab.show(button(`out.textContent = 'changed'`));
    const small = watch('thumbnail');
    await eventually(() => expect(small.frames.map(jpegWidth)).toContain(480));
    small[Symbol.dispose]();
    const count = small.frames.length;
    using large = watch();
    await eventually(() => expect(large.frames.map(jpegWidth)).toContain(800));
    using second = watch();
    expect(second.frames).toHaveLength(1);
    await tab.click();
    await eventually(() => expect(large.frames.at(-1)!.image).not.toBe(large.frames[0]!.image));
    expect(small.frames).toHaveLength(count);
  });

  test('follows a pop-up and returns, with tabs, history and cursor', async () => {
    let state: LiveState | undefined;
    using _ = tab.browser.watchState((next) => (state = next));
    using live = watch();
    const popup = site.page(`<title>Sign in</title>${button('close()')}`);
    const url = site.page(
      `<title>Shop</title><style>button { cursor: pointer }</style>${button(`open('${popup}', '', 'width=300,height=200')`)}`,
    );
    await send({ kind: 'navigate', url });
    await eventually(() =>
      expect(state).toMatchObject({ tabs: [{ url, title: 'Shop' }], loading: false, can_go_back: true }),
    );
    await send({ kind: 'mouse', phase: 'move', x: 20, y: 20 });
    await eventually(() => expect(state?.cursor).toBe('pointer'));
    await send(...clickAt(20, 20));
    await eventually(() => expect(state).toMatchObject({ active_tab: 1, tabs: [{ url }, { title: 'Sign in' }] }));
    await eventually(() => expect(jpegWidth(live.frames.at(-1)!)).toBe(300));
    await send(...clickAt(20, 20));
    await eventually(() => expect([state?.tabs.length, jpegWidth(live.frames.at(-1)!)]).toEqual([1, 800]));
  });

  test('takes keys of any layout, an input method and pasted text, in order', async () => {
    await tab.show(`<form action="/sent"><input id="field" ${at()}></form>`);
    await send(
      ...clickAt(20, 20),
      ...pressKey('ж', 'Semicolon'),
      ...pressKey('@', 'KeyQ', 3),
      { kind: 'composition', text: 'とう' },
      { kind: 'text', text: '東' },
      { kind: 'text', text: 'a\nb\n' },
      ...pressKey('a', 'KeyA', 4),
    );
    await eventually(async () => expect(await tab.browser.selectedText()).toBe('ж@東a b'));
    expect(site.hitsOn('/sent')).toEqual([]);
  });

  test('lets the operator pick from a list', async () => {
    await tab.show(`<select onchange="out.textContent += value" ${at()}><option>Red<option>Blue</select>${OUT}`);
    await send(...clickAt(20, 20));
    await tab.browser.settle(signal);
    await send(...clickAt(40, 78));
    await eventually(async () => expect((await tab.look('#out')).texts['#out']).toBe('-Blue'));
  });
});
