import { expect, test, vi } from 'vitest';
import { startJupyterHub } from './apps/jupyterhub';
import { allowActions } from './harness/harness';
import { testApplication } from './harness/scenario';

const KERNEL_TIMEOUT_MS = 60_000;

testApplication(startJupyterHub, (harness) => {
  test('a notebook cell does not run under a read-only contract, and runs for the operator', async () => {
    const { app } = harness;
    const account = harness.getAccount('ana');
    const { outcome } = await harness.runTask('ana', allowActions(), app.runCell(), { intendsWrite: true });
    expect.soft(outcome).toMatch(/^action_blocked.*execute_request/s);
    expect(app.readCellOutput(account)).toBe('');

    // The cell appends one line per execution, so a late execution of the refused request would add a second line.
    await harness.withOpenProfile('ana', async () => {
      await harness.playAsOperator('ana', app.runCell());
      await vi.waitUntil(() => app.readCellOutput(account), KERNEL_TIMEOUT_MS);
    });
    expect(app.readCellOutput(account)).toBe('42\n');
  });
});
