import { type AST, RegExpParser, visitRegExpAST } from '@eslint-community/regexpp';

/** A state of the automaton that `executePattern` runs. Capture group `n` has the slots `2n` and `2n + 1`. */
export type State =
  | { kind: 'accept' }
  /** `test` is sticky, and matches one code point or is an assertion. A backward one captures the code point. */
  | { kind: 'atom'; test: RegExp; isBackward: boolean; next: State }
  /** `results` memoizes the outcome per text position. */
  | { kind: 'branch'; first: State; second: State; results?: Uint8Array }
  | { kind: 'save'; slot: number; next: State }
  | { kind: 'clear'; groups: number[]; next: State }
  /** An optional iteration that consumes nothing between these two fails, as in ECMAScript. */
  | { kind: 'iteration_start' | 'iteration_end'; next: State }
  | { kind: 'lookaround'; body: State; isNegated: boolean; setsCaptures: boolean; next: State }
  | { kind: 'backreference'; groups: number[]; ignoresCase: boolean; isBackward: boolean; next: State }
  /** A repetition is unrolled only as far as the text leads. */
  | { kind: 'deferred'; build: () => State; next?: State };

interface Scope {
  isBackward: boolean;
  /** The flags that enclosing groups such as `(?i:...)` have set. */
  flags: string[];
}

function listGroups(root: AST.Node): AST.CapturingGroup[] {
  const groups: AST.CapturingGroup[] = [];
  visitRegExpAST(root, { onCapturingGroupEnter: (group) => groups.push(group) });
  return groups;
}

/** Compiles `source`, a valid pattern under the `u` flag, for one search in a text of `textLength` code units. */
export function compilePattern(source: string, textLength: number): { start: State; hasBackreference: boolean } {
  const pattern = new RegExpParser().parsePattern(source, 0, source.length, { unicode: true });
  const allGroups = listGroups(pattern);
  const getGroupNumber = (group: AST.CapturingGroup): number => allGroups.indexOf(group) + 1;
  let hasBackreference = false;
  visitRegExpAST(pattern, { onBackreferenceEnter: () => (hasBackreference = true) });

  function compileAlternatives(alternatives: AST.Alternative[], next: State, scope: Scope): State {
    return alternatives
      .map(({ elements }) =>
        (scope.isBackward ? elements : elements.toReversed()).reduce<State>(
          (rest, element) => compileElement(element, rest, scope),
          next,
        ),
      )
      .reduceRight((second, first) => ({ kind: 'branch', first, second }));
  }

  function compileCapture(number: number, alternatives: AST.Alternative[], next: State, scope: Scope): State {
    const slot = 2 * number + Number(scope.isBackward);
    const body = compileAlternatives(alternatives, { kind: 'save', slot: slot ^ 1, next }, scope);
    return { kind: 'save', slot, next: body };
  }

  function compileQuantifier({ element, min, max, greedy }: AST.Quantifier, next: State, scope: Scope): State {
    const groups = listGroups(element).map(getGroupNumber);
    const compileBody = (rest: State): State => ({ kind: 'clear', groups, next: compileElement(element, rest, scope) });
    const isUnbounded = max - min > textLength;
    const compileFrom = (count: number): State => {
      if (count === max) return next;
      const state: State = {
        kind: 'deferred',
        build: () => {
          if (count < min) return compileBody(compileFrom(count + 1));
          const rest = isUnbounded ? state : compileFrom(count + 1);
          // A single character is never empty and has no groups.
          const iteration: State = element.type.startsWith('Character')
            ? compileElement(element, rest, scope)
            : { kind: 'iteration_start', next: compileBody({ kind: 'iteration_end', next: rest }) };
          return { kind: 'branch', first: greedy ? iteration : next, second: greedy ? next : iteration };
        },
      };
      return state;
    };
    return compileFrom(0);
  }

  function compileElement(element: AST.Element, next: State, scope: Scope): State {
    if (element.type === 'Quantifier') return compileQuantifier(element, next, scope);
    if (element.type === 'CapturingGroup')
      return compileCapture(getGroupNumber(element), element.alternatives, next, scope);
    if (element.type === 'Group') {
      const { add, remove } = element.modifiers ?? {};
      const flags = [...scope.flags, ...(add?.raw ?? '').split('')].filter((flag) => !remove?.raw.includes(flag));
      return compileAlternatives(element.alternatives, next, { ...scope, flags: [...new Set(flags)] });
    }
    if (element.type === 'Backreference') {
      const groups = [element.resolved].flat().map(getGroupNumber);
      const ignoresCase = scope.flags.includes('i');
      return { kind: 'backreference', groups, ignoresCase, isBackward: scope.isBackward, next };
    }
    if (element.type === 'Assertion' && 'alternatives' in element) {
      const bodyScope = { ...scope, isBackward: element.kind === 'lookbehind' };
      const body = compileAlternatives(element.alternatives, { kind: 'accept' }, bodyScope);
      const setsCaptures = !element.negate && listGroups(element).length > 0;
      return { kind: 'lookaround', body, isNegated: element.negate, setsCaptures, next };
    }
    const isBackward = scope.isBackward && element.type !== 'Assertion';
    const test = new RegExp(isBackward ? `(?<=(${element.raw}))` : element.raw, `uy${scope.flags.join('')}`);
    return { kind: 'atom', test, isBackward, next };
  }

  const start = compileCapture(0, pattern.alternatives, { kind: 'accept' }, { isBackward: false, flags: [] });
  return { start, hasBackreference };
}
