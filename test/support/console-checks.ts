import axe from 'axe-core';
import { expect } from 'vitest';

const RULES_BY_THEME = { dark: { runOnly: ['color-contrast'] }, light: {} };

/** Every axe rule in the light theme, and contrast in the dark one too. */
export async function expectAccessible({ page }) {
  if (!(await page.evaluate(() => 'axe' in window))) await page.evaluate(axe.source);
  for (const [colorScheme, rules] of Object.entries(RULES_BY_THEME)) {
    await page.emulateMedia({ colorScheme });
    const { violations } = await page.evaluate((options) => window.axe.run(options), {
      resultTypes: ['violations'],
      ...rules,
    });
    const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
    expect
      .soft(serious.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`)))
      .toEqual([]);
  }
}

/** For `afterEach`. After a failure it also prints what the window showed. */
export async function expectNoProblems({ page, problems }, { task }) {
  if (task.result?.state === 'fail') console.error(await page.locator('body').ariaSnapshot());
  expect(problems.splice(0)).toEqual([]);
}
