import { TestRunner } from 'vitest';
import type { Figure } from '../../scripts/figures-reporter';

/** Adds a row to the table that the benchmark prints at its end. Call it inside a test. */
export function report(figure: Figure) {
  const { meta } = TestRunner.getCurrentTest();
  meta.figures = [...(meta.figures ?? []), figure];
}

export const percentile = (values, share) =>
  values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor(values.length * share))];
export const median = (values) => percentile(values, 0.5);
