import { describe, expect, it } from 'vitest';
import { VENDORS } from '../support/model-fakes';
import { actionsOf, allDone, FINISH, PAGE, png, scripted } from '../support/model-fakes/harness';

const CLICK = { click: [999, 250] };
const count = (text, part) => text.split(part).length - 1;

describe.each(VENDORS)('the %s planner', (vendor) => {
  it('carries a task from its goal to a finish with data', async () => {
    const { planner, next, turns, lastBody } = await scripted(vendor, [
      [CLICK, { keys: ['CTRL', 'A'] }, { type: 'née "x"' }, { navigate: 'ads.example.com/report' }],
      { finish: { outcome: 'done', summary: 'Read it.', data: { spend: 12.5 } } },
    ]);
    planner.start('Report the spend', { spend: 'number', rows: 'table' }, ['Saved the budget.']);
    const first = await next();
    expect(actionsOf(first)).toEqual([
      { kind: 'click', target: { x: 999, y: 250 } },
      { kind: 'press', keys: ['Control', 'a'] },
      { kind: 'type', text: 'née "x"' },
      { kind: 'navigate', url: 'https://ads.example.com/report' },
    ]);
    expect(first.usage).toEqual({ input_tokens: 1120, output_tokens: 50, cost_usd: 0.00274 });
    expect(turns[0]).toMatchObject({ index: 0, url: PAGE.url, title: 'Dashboard', screenshot: PAGE.screenshot });
    expect(turns[0].goal).toMatch(/^Report the spend\s+Already done.*\n- Saved the budget\.$/);

    const page = { url: 'https://ads.example.com/report', title: 'Report', screenshot: png(1000, 500, 9) };
    const last = await next(allDone(first), page);
    expect(last).toMatchObject({ kind: 'finish', declared: true, summary: 'Read it.', data: { spend: 12.5 } });
    expect(turns[1]).toMatchObject({ index: 1, conversation: turns[0].conversation, ...page });
    expect(turns[1].results.map(({ outcome }) => outcome)).toEqual(['done', 'done', 'done', 'done']);
    const finish = lastBody().tools.find(({ name }) => name === 'finish');
    expect((finish.parameters ?? finish.input_schema).properties.data.properties).toMatchObject({
      spend: { type: 'number' },
      rows: { type: 'object', required: ['columns', 'rows'] },
    });
  });

  it('answers each call in order when one in the middle is unknown', async () => {
    const { next, turns } = await scripted(vendor, [
      [CLICK, { call: 'run_script', arguments: { code: 'alert(1)' } }, CLICK],
      FINISH,
    ]);
    const [first, unknown, third] = (await next()).proposals;
    expect(unknown).toMatchObject({ action: null, raw: { name: 'run_script', arguments: { code: 'alert(1)' } } });
    await next([
      { id: first.id, outcome: 'done' },
      { id: unknown.id, outcome: 'failed' },
      { id: third.id, outcome: 'skipped' },
    ]);
    expect(turns[1].results).toMatchObject([
      { outcome: 'done', url: PAGE.url },
      { outcome: 'failed', url: PAGE.url, error: expect.stringContaining('no action named "run_script"') },
      { outcome: 'skipped', url: PAGE.url },
    ]);
  });

  it('tells the model of refusals, notices and saved files', async () => {
    const capture = { call: 'capture', arguments: { what: 'pdf' } };
    const { next, turns } = await scripted(vendor, [CLICK, CLICK, capture, FINISH]);
    let turn = await next();
    turn = await next([{ id: turn.proposals[0].id, outcome: 'refused', detail: 'That is a password field.' }]);
    expect(turns[1].results[0]).toMatchObject({ outcome: 'refused', error: 'That is a password field.' });
    turn = await next(allDone(turn), { notices: ['A confirm dialog is open: "Sure?"'] });
    expect(turns[2].notices).toEqual(['A confirm dialog is open: "Sure?"']);
    await next([{ id: turn.proposals[0].id, outcome: 'done', value: 'out/page.pdf' }]);
    expect(turns[3]).toMatchObject({ notices: [], results: [{ value: 'out/page.pdf' }] });
  });

  it("offers what the vendor's own tool lacks", async () => {
    const { next } = await scripted(vendor, [
      [
        { call: 'select_option', arguments: { x: 999, y: 10, option: 'Weekly' } },
        { call: 'switch_tab', arguments: { index: 1 } },
        { call: 'close_tab' },
        { dialog: { accept: true, text: 'Q3' } },
        { call: 'choose_file', arguments: { index: 0 } },
        { call: 'capture', arguments: { what: 'element', name: 'chart', x: 999, y: 10 } },
        { call: 'go_back' },
        { call: 'reload' },
      ],
    ]);
    expect(actionsOf(await next())).toEqual([
      { kind: 'select', target: { x: 999, y: 10 }, option: 'Weekly' },
      { kind: 'switch_tab', index: 1 },
      { kind: 'close_tab' },
      { kind: 'dialog', accept: true, text: 'Q3' },
      { kind: 'choose_file', index: 0 },
      { kind: 'capture', what: 'element', name: 'chart', target: { x: 999, y: 10 } },
      { kind: 'back' },
      { kind: 'reload' },
    ]);
  });

  it('never proposes a script, a local file or an unknown key', async () => {
    const urls = [
      'javascript:alert(1)',
      ' JavaScript:go()',
      'java\nscript:alert(1)',
      'data:text/html,x',
      'file:///etc',
    ];
    const { next } = await scripted(vendor, [[...urls.map((navigate) => ({ navigate })), { keys: ['Hyper9'] }]]);
    expect(actionsOf(await next())).toEqual([null, null, null, null, null, null]);
  });

  it('makes the model look before a finish that came with other calls', async () => {
    const { next, turns } = await scripted(vendor, [[CLICK, FINISH], FINISH]);
    const turn = await next();
    expect(turn.proposals).toHaveLength(1);
    expect(await next(allDone(turn))).toMatchObject({ kind: 'finish', declared: true });
    expect(turns[1].results[1]).toMatchObject({ outcome: 'skipped', error: expect.stringContaining('look') });
  });

  it('sends a malformed finish back to be corrected', async () => {
    const { next, turns } = await scripted(vendor, [{ finish: { outcome: 'success', summary: '' } }, FINISH]);
    const [proposal] = (await next()).proposals;
    expect(proposal.action).toBeNull();
    expect(await next([{ id: proposal.id, outcome: 'failed' }])).toMatchObject({ kind: 'finish' });
    expect(turns[1].results[0].error).toContain('outcome');
  });

  it('reports a turn without calls as undeclared, and can go on after either kind of finish', async () => {
    const { next, turns } = await scripted(vendor, [{ text: 'Which month?' }, FINISH, CLICK]);
    expect(await next()).toMatchObject({ kind: 'finish', declared: false, summary: 'Which month?' });
    expect(await next()).toMatchObject({ kind: 'finish', declared: true });
    expect(await next([], { notices: ['Not on the page.'] })).toMatchObject({ kind: 'act' });
    expect(turns[2]).toMatchObject({ index: 2, notices: ['Not on the page.'] });
  });

  it('forgets the conversation when started again', async () => {
    const { planner, next, turns } = await scripted(vendor, [CLICK]);
    await next();
    planner.start('Another goal', undefined, []);
    await next();
    expect(turns[1]).toMatchObject({ index: 0, goal: 'Another goal', results: [] });
  });

  it('drops old screenshots from a history that it resends', async () => {
    const { next, turns, lastBody } = await scripted(vendor, [CLICK], { store: false });
    let results = [];
    let most = 0;
    for (let step = 0; step < 30; step++) {
      results = allDone(await next(results));
      const shown = count(JSON.stringify(lastBody()), PAGE.screenshot);
      expect(shown).toBeGreaterThanOrEqual(Math.min(step + 1, 3));
      most = Math.max(most, shown);
    }
    expect(turns.at(-1).index).toBe(29);
    expect(most).toBe(vendor === 'gemini' ? 3 : 11);
  });

  it('runs nothing of an endless list of calls', async () => {
    const { next } = await scripted(vendor, [Array.from({ length: 51 }, () => CLICK)]);
    expect(await next()).toMatchObject({ kind: 'stop', reason: 'model_error' });
  });
});

describe.each(['gemini', 'openai'])('the %s planner, where the vendor keeps the conversation', (vendor) => {
  const flagged = [CLICK, { ...CLICK, confirm: 'This places an order.' }];

  it('sends no more at step 200 than at step 2', async () => {
    const { next, server, turns } = await scripted(vendor, [CLICK]);
    let results = [];
    for (let step = 0; step < 200; step++) results = allDone(await next(results));
    const size = (index) => server.requests.at(index).headers['content-length'];
    expect(turns.at(-1).index).toBe(199);
    expect(size(-1)).toBe(size(1));
  });

  it('acknowledges an approved call, and only that one', async () => {
    const { next, turns } = await scripted(vendor, [flagged, FINISH]);
    const turn = await next();
    expect(turn.proposals.map(({ confirmation }) => confirmation)).toEqual([undefined, 'This places an order.']);
    await next(allDone(turn).map((result) => ({ ...result, approved: true })));
    expect(turns[1].results.map((result) => result.safety_acknowledgement)).toEqual([undefined, true]);
  });

  it.each(['refused', 'skipped', 'done'])('never acknowledges a call that was %s without approval', async (outcome) => {
    const { next, turns, server } = await scripted(vendor, [flagged, FINISH]);
    const [first, second] = (await next()).proposals;
    const turn = await next([
      { id: first.id, outcome: 'done' },
      { id: second.id, outcome, detail: 'Not approved.' },
    ]);
    expect(turn.kind).toBe('finish');
    expect(JSON.stringify(server.requests)).not.toMatch(/safety_acknowledgement|acknowledged_safety/);
    expect(turns[1].index).toBe(0);
    expect(turns[1].goal).toMatch(/^Report the spend.*"outcome":"done".*Not approved/s);
  });
});
