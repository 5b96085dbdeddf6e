// A memoizing matcher for the patterns in site files. RE2 and V8's linear engine reject lookarounds and read some
// classes differently, so they would change the results of stored patterns.
import { BelayError } from '#shared/errors';
import { compilePattern, type State } from './compile';

/** Reached only by captures in lookarounds, or counted repetitions in the hundreds. */
const MAX_STEP_COUNT = 20_000_000;
/** Without memoization the search may be exponential, so it is given up sooner. */
const MAX_BACKREFERENCE_STEP_COUNT = 2_000_000;
/** The cost in steps of building a state or compiling a native pattern. */
const COMPILE_STEP_COUNT = 500;
const FAILED = 1;
const SUCCEEDED = 2;

type Captures = readonly (number | undefined)[];

interface Choice {
  branch: Extract<State, { kind: 'branch' }>;
  position: number;
  hasConsumed: boolean;
  captures: Captures;
  isSecondTried: boolean;
}

const getResultIndex = (position: number, hasConsumed: boolean): number => 2 * position + Number(hasConsumed);

class PatternSearch {
  readonly #start: State;
  /** With a backreference the outcome of a branch depends on the captures, so it cannot be memoized. */
  readonly #isMemoized: boolean;
  #stepCount = 0;

  constructor(
    private readonly source: string,
    private readonly text: string,
  ) {
    const { start, hasBackreference } = compilePattern(source, text.length);
    this.#start = start;
    this.#isMemoized = !hasBackreference;
  }

  findFirstMatch(): (string | undefined)[] | null {
    const { text } = this;
    for (let index = 0; index <= text.length; index += (text.codePointAt(index) ?? 0) > 0xffff ? 2 : 1) {
      const captures = this.#matchAt(this.#start, index, [], true);
      if (captures) return Array.from({ length: captures.length / 2 }, (_, group) => this.#getGroup(captures, group));
    }
    return null;
  }

  #getGroup(captures: Captures, group: number): string | undefined {
    const [start, end] = [captures[2 * group], captures[2 * group + 1]];
    return start === undefined || end === undefined ? undefined : this.text.slice(start, end);
  }

  /** Returns the position after `state` has matched at `position`, or -1. */
  #advance(state: Extract<State, { kind: 'atom' | 'backreference' }>, position: number, captures: Captures): number {
    const { text } = this;
    if (state.kind === 'atom') {
      state.test.lastIndex = position;
      if (!state.isBackward) return state.test.test(text) ? state.test.lastIndex : -1;
      const previous = state.test.exec(text)?.[1];
      return previous === undefined ? -1 : position - previous.length;
    }
    const expected = state.groups.map((group) => this.#getGroup(captures, group) ?? '').join('');
    const end = position + (state.isBackward ? -expected.length : expected.length);
    const actual = text.substring(position, end);
    this.#stepCount += (expected.length >> 6) + (state.ignoresCase ? COMPILE_STEP_COUNT + expected.length : 0);
    const isEqual = state.ignoresCase
      ? new RegExp(`^${RegExp.escape(expected)}$`, 'iu').test(actual)
      : actual === expected;
    return isEqual ? end : -1;
  }

  /** Unless `setsCaptures`, a branch that succeeded before is not followed again, so the captures are incomplete. */
  #matchAt(start: State, startPosition: number, startCaptures: Captures, setsCaptures: boolean): Captures | null {
    const choices: Choice[] = [];
    let state: State | null = start;
    let position = startPosition;
    let captures = startCaptures;
    let hasConsumed = true;
    const maxStepCount = this.#isMemoized ? MAX_STEP_COUNT : MAX_BACKREFERENCE_STEP_COUNT;
    for (;;) {
      if (++this.#stepCount > maxStepCount)
        throw new BelayError(
          'bad_input',
          `The pattern ${this.source} takes more than ${maxStepCount.toLocaleString('en')} steps on a text of ${this.text.length} characters. Remove its backreferences and large repetition counts, or select a smaller element.`,
        );
      if (!state) {
        while (choices.at(-1)?.isSecondTried) choices.pop();
        const choice = choices.at(-1);
        if (!choice) return null;
        choice.isSecondTried = true;
        ({ position, captures, hasConsumed } = choice);
        state = choice.branch.second;
      }
      switch (state.kind) {
        case 'accept':
          for (const choice of choices)
            if (choice.branch.results)
              choice.branch.results[getResultIndex(choice.position, choice.hasConsumed)] = setsCaptures ? 0 : SUCCEEDED;
          return captures;
        case 'atom':
        case 'backreference': {
          const end = this.#advance(state, position, captures);
          hasConsumed ||= end !== position;
          position = end;
          state = end < 0 ? null : state.next;
          break;
        }
        case 'branch':
          if (this.#isMemoized) {
            if (!state.results) this.#stepCount += this.text.length >> 2;
            const results: Uint8Array = (state.results ??= new Uint8Array(2 * this.text.length + 2));
            const index = getResultIndex(position, hasConsumed);
            if (results[index]) {
              state = results[index] === SUCCEEDED ? { kind: 'accept' } : null;
              break;
            }
            // `accept` corrects this for the branches on the successful path.
            results[index] = FAILED;
          }
          choices.push({ branch: state, position, hasConsumed, captures, isSecondTried: false });
          state = state.first;
          break;
        case 'save':
          captures = Object.assign([...captures], { [state.slot]: position });
          state = state.next;
          break;
        case 'clear': {
          const { groups } = state;
          if (groups.length > 0)
            captures = captures.map((value, slot) => (groups.includes(slot >> 1) ? undefined : value));
          state = state.next;
          break;
        }
        case 'iteration_start':
          hasConsumed = false;
          state = state.next;
          break;
        case 'iteration_end':
          state = hasConsumed ? state.next : null;
          break;
        case 'lookaround': {
          const result = this.#matchAt(state.body, position, captures, state.setsCaptures);
          if (result && state.setsCaptures) captures = result;
          state = (result === null) === state.isNegated ? state.next : null;
          break;
        }
        case 'deferred':
          if (!state.next) this.#stepCount += COMPILE_STEP_COUNT;
          state = state.next ??= state.build();
      }
    }
  }
}

/**
 * Returns what `new RegExp(source, 'u').exec(text)` would, without its trailing unmatched groups, in time that is linear
 * in the length of `text`. Throws `bad_input` at the step limit.
 */
export function executePattern(source: string, text: string): (string | undefined)[] | null {
  return new PatternSearch(source, text).findFirstMatch();
}
