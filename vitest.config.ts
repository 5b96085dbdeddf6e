import { defineConfig } from 'vitest/config';
import { figuresReporter } from './scripts/figures-reporter.ts';
import { pageScript } from './scripts/page-script-plugin.ts';
import { totalsReporter } from './scripts/totals-reporter.ts';

/** Suites that `npm test` leaves out. `--mode NAME` runs test/NAME, a file at a time. */
const SEPARATE_SUITES = ['bench', 'soak', 'real', 'install', 'fixtures'];

export default defineConfig(({ mode }) => ({
  plugins: [pageScript()],
  test: {
    // The cache does not know which files a page script was bundled from.
    fsModuleCache: false,
    reporters: ['default', ...(mode === 'bench' ? [figuresReporter] : []), totalsReporter],
    // `npm run test:all` and `.ci/run` include these. `npm test` also filters them out, since `runIf` overrides `skip`.
    tags: [{ name: 'long', skip: mode !== 'all' }],
    ...(SEPARATE_SUITES.includes(mode)
      ? {
          include: [`test/${mode}/**/*.{test,${mode}}.ts`],
          testTimeout: 60 * 60_000,
          hookTimeout: 15 * 60_000,
          maxWorkers: 1,
          disableConsoleIntercept: true,
        }
      : {
          include: ['test/{unit,integration,e2e}/**/*.test.ts'],
          testTimeout: 90_000,
          hookTimeout: 90_000,
          maxWorkers: 2,
        }),
  },
}));
