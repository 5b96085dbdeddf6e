import type { Reporter } from 'vitest/node';

/** Ends the output with one plain line of totals. A file that fails outside any test counts as a failure too. */
export const totalsReporter: Reporter = {
  onTestRunEnd(modules, unhandledErrors) {
    const count = (state: 'passed' | 'failed' | 'skipped'): number =>
      modules.flatMap((module) => [...module.children.allTests(state)]).length;
    const brokenFiles = modules.filter((module) => !module.ok() && module.children.allTests('failed').next().done);
    const failed = count('failed') + brokenFiles.length + unhandledErrors.length;
    const skipped = count('skipped') > 0 ? `, ${count('skipped')} skipped` : '';
    process.stdout.write(`${count('passed')} passed, ${failed} failed${skipped}\n`);
  },
};
