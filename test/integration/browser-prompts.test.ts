import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { at, button, type Driver, eventually, signal, type Site, temporaryFolder } from '../support/browser';
import { decodePng } from '../support/browser-png';
import { shareBrowser } from '../support/browser-suite';

let site: Site;
let tab: Driver;
shareBrowser((...shared) => ([site, tab] = shared));

describe('dialogs', () => {
  test('a confirm stays open, can be looked at, and sends nothing until it is accepted', async () => {
    await tab.show(button(`if (confirm('Remove item 7?')) out.textContent = await (await fetch('/remove')).text()`));
    const view = await tab.click();
    expect(tab.browser.dialog).toEqual({ type: 'confirm', message: 'Remove item 7?', default_text: '' });
    expect([view.out, decodePng(view.screenshot).width, tab.state.promptChanges]).toEqual(['-', 800, 1]);
    await expect(tab.click()).rejects.toMatchObject({ fault: 'bad_action' });
    await tab.act({ kind: 'dialog', accept: false });
    expect([tab.browser.dialog, site.hitsOn('/remove')]).toEqual([null, []]);
    await tab.click();
    expect((await tab.act({ kind: 'dialog', accept: true })).out).toBe('ok');
  });

  test('an alert is accepted and reported, and a prompt takes text', async () => {
    await tab.show(button(`alert('Saved'); out.textContent = prompt('Name?', 'x')`));
    expect((await tab.click()).notices).toEqual(['The page showed an alert: Saved']);
    expect((await tab.act({ kind: 'dialog', accept: true, text: 'Ada' })).out).toBe('Ada');
  });

  test('leaving a page with unsaved work is a question', async () => {
    await tab.show(button('onbeforeunload = (event) => event.preventDefault()'));
    await tab.click();
    await tab.show('elsewhere');
    expect(tab.browser.dialog?.type).toBe('beforeunload');
    expect(await tab.act({ kind: 'dialog', accept: false })).toMatchObject({ out: '-', capped: false });
    await tab.show('elsewhere');
    expect((await tab.act({ kind: 'dialog', accept: true })).facts.text).toBe('elsewhere');
  });

  test('a pop-up that opens with a dialog is still followed', async () => {
    await tab.show(
      button(`open('${site.page(`<script>confirm('Go on?') && close()</script>`, 'http://other.test')}')`),
    );
    await tab.click();
    await eventually(() => expect(tab.browser.dialog?.message).toBe('Go on?'));
    await tab.act({ kind: 'dialog', accept: true });
    await eventually(async () => expect((await tab.look('#out')).texts['#out']).toBe('-'));
  });
});

test('permission and passkey requests are refused with a notice, and the page goes on', async () => {
  await tab.show(
    button(`const passkey = await navigator.credentials.get({ publicKey: { challenge: new Uint8Array(16) } }).catch(({ name }) => name);
      const place = await new Promise((resolve) => navigator.geolocation.getCurrentPosition(resolve, ({ code }) => resolve(code)));
      out.textContent = [passkey, place]`),
    'https://shop.test',
  );
  const { notices } = await tab.click();
  await eventually(async () => {
    const view = await tab.look('#out');
    notices.push(...view.notices);
    expect(view.texts['#out']).toBe('NotAllowedError,1');
  });
  expect(notices.join()).toMatch(/passkey.*location/);
});

describe('tabs', () => {
  test('a pop-up is followed at its own size, and its opener gets its message', async () => {
    const popup = site.page(
      button(`opener.postMessage(innerWidth + 'x' + innerHeight, '*'); close()`),
      'http://other.test',
    );
    await tab.show(
      `${button(`open('${popup}', '', 'width=500,height=400')`)}<script>onmessage = ({ data }) => (out.textContent = data)</script>`,
    );
    const opened = await tab.click();
    expect(opened).toMatchObject({ facts: { url: popup, status: 200 }, viewport: { width: 500, height: 400 } });
    expect(decodePng(opened.screenshot)).toMatchObject({ width: 500, height: 400 });
    expect(opened.notices).toEqual([expect.stringContaining('Tab 1 opened')]);
    expect(await tab.click()).toMatchObject({ out: '500x400', notices: [expect.stringContaining('active again')] });
  });

  test('a link to a new tab is followed, and tabs are switched and closed', async () => {
    await tab.show(`<a href="${site.page('second')}" target="_blank" ${at()}>first</a>`);
    expect((await tab.click()).facts.text).toBe('second');
    expect((await tab.act({ kind: 'switch_tab', index: 0 })).facts.text).toBe('first');
    expect((await tab.act({ kind: 'close_tab' })).facts.text).toBe('second');
    await expect(tab.act({ kind: 'switch_tab', index: 1 })).rejects.toMatchObject({ fault: 'bad_action' });
  });
});

test('the chooser of a detached file input waits for files', async () => {
  using folder = temporaryFolder();
  const file = join(folder.path, 'report.txt');
  writeFileSync(file, 'figures');
  await tab.show(
    button(`window.picker = Object.assign(document.createElement('input'), { type: 'file' });
      picker.onchange = () => (out.textContent = picker.files[0].name); picker.click()`),
  );
  await tab.click();
  await eventually(() => expect(tab.browser.fileChooser).toEqual({ multiple: false }));
  await tab.browser.chooseFiles([file], signal);
  await tab.browser.settle(signal);
  expect([(await tab.look('#out')).texts['#out'], tab.browser.fileChooser]).toEqual(['report.txt', null]);
});

describe('downloads', () => {
  const ATTACHMENT = { 'content-type': 'text/csv', 'content-disposition': 'attachment; filename="report.csv"' };
  const link = (extra = '') => `<a href="/report" ${extra} ${at()}>Export</a>`;

  test.each(['', 'target="_blank"', 'download'])('settling waits for one from a link with %j', async (extra) => {
    site.routes.set('/report', (response) => {
      response.writeHead(200, ATTACHMENT).write('a,b\n');
      setTimeout(() => response.end('1,2\n'), 300);
    });
    tab.state.downloadLimit = 1000;
    await tab.show(link(extra));
    expect(await tab.click()).toMatchObject({ capped: false, notices: ['The download of report.csv finished.'] });
    expect(tab.state.asked.map(({ url }) => url)).toContain('http://shop.test/report');
    expect(tab.state.downloads.map(({ path }) => readFileSync(path, 'utf8'))).toEqual(['a,b\n1,2\n']);
  });

  test('a PDF is saved, not shown', async () => {
    site.routes.set('/report', (response) => response.setHeader('content-type', 'application/pdf').end('%PDF-1.4'));
    tab.state.downloadLimit = 1000;
    await tab.show(link());
    await tab.click();
    expect(tab.state.downloads).toHaveLength(1);
  });

  test.each([null, 50_000])('one without an end is cut off with a limit of %s', async (limit) => {
    let cut = false;
    site.routes.set('/report', (response) => {
      response.writeHead(200, ATTACHMENT);
      const timer = setInterval(() => response.write('x'.repeat(10_000)), 20);
      response.on('close', () => ((cut = true), clearInterval(timer)));
    });
    tab.state.downloadLimit = limit;
    await tab.show(link());
    expect((await tab.click()).notices).toEqual([expect.stringContaining('cancelled')]);
    await eventually(() => expect(cut).toBe(true));
    expect(tab.state.downloads).toEqual([]);
  });
});
