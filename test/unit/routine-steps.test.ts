import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { LiveInput } from '#shared/live';
import { describeAction, diffRoutines } from '#shared/routine-text';
import { createRoutinePlanner } from '../../electron/planners/routine';
import { routineFromSteps } from '../../electron/runs/routines/compile';
import { Demonstration } from '../../electron/runs/routines/demonstration';

const point = { x: 1, y: 1 };
const button = (name: string, clues = {}) => ({ role: 'button', name, tag: 'button', ...clues });
const link = (name: string) => ({ role: 'link', name, tag: 'a' });
const field = (name: string) => ({ role: 'textbox', name, tag: 'input' });
const click = { kind: 'click', target: point };
const read = (name: string) => ({
  kind: 'read',
  name,
  as: 'number',
  target: { element: { role: 'cell', name: '', tag: 'td', label: name } },
});
const step = (action, element, from = 'home', to = from, wrote = false) => ({
  action,
  element,
  intent: '',
  urlBefore: from,
  urlAfter: to,
  stateBefore: from,
  stateAfter: to,
  wrote,
});
const sentences = (steps, parameters = {}) =>
  routineFromSteps(steps, parameters).steps.map(({ action }) => describeAction(action));
const routineOf = (...actions) => ({ version: 1, steps: actions.map((action) => ({ action })) });

describe('saving a run', () => {
  const back = step({ kind: 'back' }, null, 'help', 'home');
  const help = step(click, link('Help'), 'home', 'help');
  const save = step(click, button('Save', { nearby: 'Winter sale' }), 'home', 'home', true);

  test('leaves out looks, idle scrolls and an excursion, and aims at elements', () => {
    const idle = [
      step({ kind: 'screenshot' }, null),
      step({ kind: 'scroll', dx: 0, dy: 300 }, null),
      step({ kind: 'wait', seconds: 2 }, null),
    ];
    expect(sentences([...idle, help, back, save])).toEqual(['Click the button "Save" in "Winter sale"']);
  });

  test.for([
    ['read a value', step(read('limit'), null, 'help')],
    ['wrote', step(click, link('Accept'), 'help', 'help', true)],
    ['may have downloaded a file', step(click, link('Export'), 'help')],
  ])('keeps an excursion that %s', ([, middle]) => {
    expect(sentences([help, middle, back])).toHaveLength(3);
  });

  test('keeps an excursion that may have reset a form, and a scroll that loaded more', () => {
    expect(sentences([step({ kind: 'type', target: point, text: 'a' }, field('Note')), help, back])).toHaveLength(3);
    expect(sentences([step({ kind: 'scroll', dx: 0, dy: 900 }, null, 'few', 'more')])).toEqual(['Scroll down']);
  });

  test.for([
    [{ role: 'generic', name: 'Chart', tag: 'canvas' }, /exact position/],
    [{ role: 'generic', name: '', tag: 'div' }, /no name, label or id/],
    [button('Save', { told_apart_by: ['attributes'] }), /nothing but its position/],
    [null, /no element/],
  ])('says why a click on %j cannot be repeated', ([element, message]) => {
    expect(() => routineFromSteps([step(click, element)], {})).toThrow(message);
  });

  const parameters = { 'account.label': 'ads-us-1', budget: '50', campaign: 'Winter sale (EU)' };
  test.for([
    ['50', '{{budget}}'],
    ['50.5', '50.5'],
    ['For ads-us-1.', 'For {{account.label}}.'],
    ['ads-us-10 ads-us-1-old', 'ads-us-10 ads-us-1-old'],
    ['Copy of Winter sale (EU)', 'Copy of {{campaign}}'],
  ])('types %s as %s', ([text, expected]) => {
    expect(
      routineFromSteps([step({ kind: 'type', target: point, text }, field('Note'))], parameters).steps[0].action.text,
    ).toBe(expected);
  });

  test('puts parameters into addresses and descriptors, but not where a number matches by chance', () => {
    const url = 'https://ads-us-1.example.com:50/a/ads-us-1?q=Winter+sale+(EU)&limit=50&budget=50';
    expect(
      sentences(
        [step({ kind: 'navigate', url }, null, 'a', 'b'), step(click, button('Edit', { nearby: 'ads-us-1' }))],
        parameters,
      ),
    ).toEqual([
      'Open https://{{account.label}}.example.com:50/a/{{account.label}}?q={{campaign}}&limit=50&budget={{budget}}',
      'Click the button "Edit" in "{{account.label}}"',
    ]);
  });

  test('does not guess between inputs that were equal', () => {
    const typed = (name: string) => [step({ kind: 'type', target: point, text: '5' }, field(name))];
    expect(sentences(typed('Max bid'), { min: '5', max: '5' })).toEqual(['Type "{{max}}" into the field "Max bid"']);
    expect(() => sentences(typed('Bid'), { min: '5', max: '5' })).toThrow(/min and max were both "5"/);
  });

  test('gives back the typed text when the same values are filled in', async () => {
    const word = fc.string({ unit: fc.constantFrom(...'ab1.-($ '), maxLength: 6 });
    await fc.assert(
      fc.property(word, word, word, (before, value, after) => {
        const text = before + value + after;
        const [{ action }] = routineFromSteps([step({ kind: 'type', target: point, text }, field('Note'))], {
          value,
        }).steps;
        expect(action.text.replaceAll('{{value}}', () => value)).toBe(text);
      }),
      { seed: 6 },
    );
  });
});

describe('a demonstration', () => {
  const key = (name: string) => LiveInput.parse({ kind: 'key', phase: 'down', key: name, code: '' });
  const demonstrate = (...inputs) => {
    const demonstration = new Demonstration();
    for (const [input, touched] of inputs) demonstration.input(input, touched);
    return sentences(demonstration.steps());
  };
  const search = (value: string) => ({ element: field('Search'), field: { kind: 'text', value, multiline: false } });

  test('keeps two searches in one field apart', () => {
    expect(
      demonstrate(
        [key('a'), search('a')],
        [key('b'), search('ab')],
        [key('Enter'), search('ab')],
        [key('c'), search('c')],
      ),
    ).toEqual(['Fill the field "Search" with "ab" and press Enter', 'Fill the field "Search" with "c"']);
  });

  test('records a code with a box for each digit as one reference', () => {
    const boxes = [1, 2, 3].map((digit) => [
      key(String(digit)),
      { element: field(`Digit ${digit}`), field: { kind: 'totp' } },
    ]);
    expect(demonstrate(...boxes)).toEqual(['Type "{{secret.totp}}" into the field "Digit 1"']);
  });

  test('refuses to keep a card number', () => {
    expect(() => demonstrate([key('4'), { element: field('Card'), field: { kind: 'card' } }])).toThrow(/payment card/);
  });
});

describe('replay', () => {
  const routine = routineOf(
    { kind: 'reload' },
    { kind: 'click', target: { element: link('Report') } },
    read('spend'),
    read('clicks'),
  );
  const next = (planner, ...results) => planner.next(null, results, new AbortController().signal);

  test('starts at the given step, reads in one turn and finishes with the values', async () => {
    const planner = createRoutinePlanner(routine, 1);
    expect((await next(planner)).proposals.map(({ id }) => id)).toEqual(['step-1']);
    expect((await next(planner, { id: 'step-1', outcome: 'done' })).proposals.map(({ id }) => id)).toEqual([
      'step-2',
      'step-3',
    ]);
    const finish = await next(
      planner,
      { id: 'step-2', outcome: 'done', value: 0 },
      { id: 'step-3', outcome: 'done', value: 4 },
    );
    expect(finish).toMatchObject({ kind: 'finish', outcome: 'done', data: { spend: 0, clicks: 4 } });
  });

  test.for(['failed', 'refused', 'skipped'])('stops at a %s step and names it', async (outcome) => {
    const planner = createRoutinePlanner(routine, 1);
    await next(planner);
    expect(await next(planner, { id: 'step-1', outcome, detail: 'It is gone.' })).toEqual({
      kind: 'stop',
      reason: 'routine_drift',
      detail: 'Step 2 (Click the link "Report") could not be repeated: It is gone.',
    });
  });
});

describe('the difference between routines', () => {
  test('tells added, removed and changed steps', () => {
    const changes = diffRoutines(
      routineOf({ kind: 'reload' }, read('a'), read('b')),
      routineOf(read('a'), read('c'), { kind: 'back' }),
    );
    expect(changes.map(({ kind }) => kind)).toEqual(['removed', 'same', 'changed', 'added']);
  });

  test('holds every step of both, in order', async () => {
    const routines = fc
      .array(fc.constantFrom(read('a'), read('b'), { kind: 'back' }))
      .map((actions) => routineOf(...actions));
    await fc.assert(
      fc.property(routines, routines, (before, after) => {
        const changes = diffRoutines(before, after);
        expect(changes.flatMap((change) => change.before ?? [])).toEqual(before.steps);
        expect(changes.flatMap((change) => change.after ?? [])).toEqual(after.steps);
      }),
      { seed: 6 },
    );
  });
});
