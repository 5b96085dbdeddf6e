import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Action } from '#shared/action';
import { CLAUDE_VERBS } from '../../electron/planners/claude-actions';
import { GEMINI_VERBS } from '../../electron/planners/gemini-actions';
import { chord } from '../../electron/planners/keys';
import { ModelPlanner } from '../../electron/planners/model-planner';
import { createModelPlanner, vendorOf } from '../../electron/planners/models';
import { readBatch } from '../../electron/planners/openai-actions';
import { ModelService } from '../../electron/planners/service';
import { readCall, screenOf } from '../../electron/planners/verbs';

const page = { url: 'https://example.com/a/b', viewport: { width: 1440, height: 900 } };
const READERS = {
  gemini: (name, input) => readCall(GEMINI_VERBS, name, input, screenOf(page, { width: 1000, height: 1000 })),
  openai: (type, input) => readBatch([{ ...input, type }], screenOf(page)),
  claude: (name, input) => readCall(CLAUDE_VERBS, name, input, { ...screenOf(page), pointer: {} }),
};

const MIDDLE = { x: 500, y: 500 };
const target = { x: 720, y: 450 };
const coordinate = [720, 450];
const to = { x: 144, y: 90 };

const VOCABULARY = {
  gemini: [
    ['click', MIDDLE, { kind: 'click', target }],
    ['click', { x: 1000, y: 0 }, { kind: 'click', target: { x: 1439, y: 0 } }],
    ['click_at', MIDDLE, { kind: 'click', target }],
    ['double_click', MIDDLE, { kind: 'click', target, count: 2 }],
    ['triple_click', MIDDLE, { kind: 'click', target, count: 3 }],
    ['middle_click', MIDDLE, { kind: 'click', target, button: 'middle' }],
    ['right_click', MIDDLE, { kind: 'click', target, button: 'right' }],
    ['move', MIDDLE, { kind: 'move', target }],
    ['hover_at', MIDDLE, { kind: 'move', target }],
    ['mouse_down', MIDDLE, { kind: 'mouse_down', target }],
    ['mouse_up', MIDDLE, { kind: 'mouse_up', target }],
    ['type', { text: 'a' }, { kind: 'type', text: 'a' }],
    ['type', { text: 'a', press_enter: true, ...MIDDLE }, { kind: 'type', text: 'a', press_enter: true, target }],
    ['type_text_at', { text: 'a', ...MIDDLE }, { kind: 'type', text: 'a', target, clear: true }],
    ['press_key', { key: 'Return' }, { kind: 'press', keys: ['Enter'] }],
    ['key_down', { key: 'shift' }, { kind: 'key_down', key: 'Shift' }],
    ['key_up', { key: 'shift' }, { kind: 'key_up', key: 'Shift' }],
    ['hotkey', { keys: 'control+a' }, { kind: 'press', keys: ['Control', 'a'] }],
    ['key_combination', { keys: ['Cmd', 'C'] }, { kind: 'press', keys: ['Meta', 'c'] }],
    ['scroll', { ...MIDDLE, direction: 'down' }, { kind: 'scroll', target, dx: 0, dy: 300 }],
    ['scroll', { direction: 'up', magnitude_in_pixels: 500 }, { kind: 'scroll', dx: 0, dy: -500 }],
    ['scroll', { direction: 'left', magnitude: 500 }, { kind: 'scroll', dx: -720, dy: 0 }],
    ['scroll_at', { ...MIDDLE, direction: 'down' }, { kind: 'scroll', target, dx: 0, dy: 720 }],
    ['scroll_document', { direction: 'right' }, { kind: 'scroll', dx: 1152, dy: 0 }],
    ['drag_and_drop', { start_x: 500, start_y: 500, end_x: 100, end_y: 100 }, { kind: 'drag', target, to }],
    ['drag_and_drop', { ...MIDDLE, destination_x: 100, destination_y: 100 }, { kind: 'drag', target, to }],
    ['wait', {}, { kind: 'wait', seconds: 1 }],
    ['wait', { seconds: 900 }, { kind: 'wait', seconds: 60 }],
    ['wait_5_seconds', {}, { kind: 'wait', seconds: 5 }],
    ['navigate', { url: 'localhost:3000/x' }, { kind: 'navigate', url: 'https://localhost:3000/x' }],
    ['navigate', { url: '/report' }, { kind: 'navigate', url: 'https://example.com/report' }],
    ['go_back', {}, { kind: 'back' }],
    ['go_forward', {}, { kind: 'forward' }],
    ['take_screenshot', {}, { kind: 'screenshot' }],
    ['open_web_browser', {}, { kind: 'screenshot' }],
  ],
  openai: [
    ['click', { ...target, keys: ['CTRL'] }, { kind: 'click', target, modifiers: ['Control'] }],
    ['click', { ...target, button: 'wheel' }, { kind: 'click', target, button: 'middle' }],
    ['click', { ...target, button: 'back' }, { kind: 'back' }],
    ['double_click', { ...target, keys: null }, { kind: 'click', target, count: 2 }],
    ['move', target, { kind: 'move', target }],
    ['drag', { path: [target, MIDDLE, to] }, { kind: 'drag', target, via: [MIDDLE], to }],
    ['scroll', { ...target, scroll_x: 0, scroll_y: -40, keys: [] }, { kind: 'scroll', target, dx: 0, dy: -40 }],
    ['keypress', { keys: ['A'] }, { kind: 'press', keys: ['a'] }],
    ['screenshot', {}, { kind: 'screenshot' }],
  ],
  claude: [
    ['left_click', { coordinate, text: 'ctrl+shift' }, { kind: 'click', target, modifiers: ['Control', 'Shift'] }],
    ['right_click', { coordinate }, { kind: 'click', target, button: 'right' }],
    ['triple_click', { coordinate }, { kind: 'click', target, count: 3 }],
    ['left_click_drag', { start_coordinate: coordinate, coordinate: [144, 90] }, { kind: 'drag', target, to }],
    ['scroll', { scroll_direction: 'down', scroll_amount: 3 }, { kind: 'scroll', dx: 0, dy: 300 }],
    ['key', { text: 'Tab', repeat: 2 }, { kind: 'press', keys: ['Tab'] }, { kind: 'press', keys: ['Tab'] }],
    ['wait', { duration: 2 }, { kind: 'wait', seconds: 2 }],
  ],
};

describe.each(Object.keys(READERS))('%s actions', (vendor) => {
  it.each(VOCABULARY[vendor])('reads %s %j', (name, input, ...actions) => {
    expect(READERS[vendor](name, input)).toEqual(actions);
  });

  it('turns any arguments into valid actions inside the viewport, or into an invalid proposal', async () => {
    const value = fc.oneof(fc.integer({ min: -5, max: 1500 }), fc.double(), fc.string(), fc.jsonValue({ maxDepth: 2 }));
    const calls = fc.constantFrom(...VOCABULARY[vendor]).chain(([name, input]) => {
      const changes = fc.dictionary(fc.constantFrom('other', ...Object.keys(input)), value, { maxKeys: 2 });
      return changes.map((changed) => ({ id: 'c', name, input: { ...input, ...changed } }));
    });
    const seen = new Set();
    const check = async (call) => {
      const toActions = () => READERS[vendor](call.name, call.input);
      const reply = { calls: [{ ...call, toActions }], text: '', tokens: {} };
      const planner = new ModelPlanner({ open: () => async () => reply }, new ModelService({}), {});
      const { proposals } = await planner.next(page, [], new AbortController().signal);
      expect(proposals.length).toBeGreaterThan(0);
      for (const { action, problem } of proposals) {
        seen.add(action === null);
        expect(action === null ? problem.length > 0 : Action.safeParse(action).success).toBe(true);
        const points = [action?.target, action?.to, ...(action?.via ?? [])].filter(Boolean);
        expect(points.filter(({ x, y }) => !(x >= 0 && x < 1440 && y >= 0 && y < 900))).toEqual([]);
        expect(action?.url ?? 'https://').toMatch(/^https?:\/\//);
      }
    };
    await fc.assert(fc.asyncProperty(calls, check), { seed: 41, numRuns: 500 });
    expect(seen.size).toBe(2);
  });
});

it.each([
  ['gemini', 'search', {}, /no search engine/],
  ['gemini', 'constructor', {}, /no action named/],
  ['gemini', 'click', { x: 1400, y: 5 }, /outside 0 to 999/],
  ['gemini', 'click', { x: 5 }, /y: is required/],
  ['gemini', 'type', { text: 'a', x: 5 }, /both x and y/],
  ['gemini', 'hotkey', { keys: ['Control', 'Hyper9'] }, /"Hyper9" is not a key/],
  ['openai', 'click', { x: 5, y: 2000 }, /outside 0 to 899/],
  ['openai', 'drag', { path: [target, to], keys: ['SHIFT'] }, /only during a click/],
  ['claude', 'left_click', {}, /pointer has not been placed/],
  ['claude', 'left_click', { coordinate, text: 'Enter' }, /cannot be held/],
  ['claude', 'javascript_exec', { text: '1' }, /no action named/],
])('refuses %s %s %j', (vendor, name, input, problem) => {
  expect(() => READERS[vendor](name, input)).toThrow(problem);
});

it.each([
  [
    ['CTRL', 'A'],
    ['Control', 'a'],
  ],
  ['Control + Shift + T', ['Control', 'Shift', 't']],
  ['ctrl++', ['Control', '+']],
  ['+', ['+']],
  [' ', [' ']],
  ['A', ['A']],
  ['ESC', ['Escape']],
  ['Page_Down', ['PageDown']],
  ['KP_Enter', ['Enter']],
  ['Control_L+KeyV', ['Control', 'v']],
  ['super+minus', ['Meta', '-']],
  ['ARROWLEFT', ['ArrowLeft']],
  ['f12', ['F12']],
])('names the keys %j as the DOM does', (given, keys) => {
  expect(chord(given)).toEqual(keys);
});

it('knows the vendor from the model id', () => {
  const ids = ['gemini-4-hydrogen', 'gpt-6.2-sol', 'o5-mini', 'claude-opus-5-6'];
  expect(ids.map(vendorOf)).toEqual(['gemini', 'openai', 'openai', 'anthropic']);
});

it.each(['', 'two\nlines'])('builds no client from the key %j', async (apiKey) => {
  await expect(createModelPlanner({ vendor: 'gemini', apiKey })).rejects.toThrow(/gemini\.api_key/);
});
