import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { BelayError } from '#shared/errors';
import { PRACTICE_TASK_NAME } from '#shared/launch';
import { follow, printResults } from './follow';
import { startInBackground, stopOwner } from './launch';
import { EXIT, helloFrom, type Session } from './session';
import { note } from './terminal';

const INTRODUCTION =
  'Running the practice task on a local practice site, with a scripted model in place of a real one.\n' +
  'Three of the accounts have something wrong with them, and Belay should stop on each.';

/** Runs the practice task in a workspace of its own, which is deleted afterwards. */
export async function runPractice(session: Session): Promise<void> {
  const app = await session.findApp();
  const { BELAY_BROWSER } = helloFrom('cli').environment;
  const folder = mkdtempSync(join(tmpdir(), 'belay-practice-'));
  try {
    const owner = await startInBackground(app, 'practice', folder, {
      caller: 'cli',
      attended: false,
      environment: { BELAY_BROWSER },
    });
    try {
      const [browser] = await owner.api.call('app.doctor', { only: ['browser'] });
      if (browser && !browser.ok) throw new BelayError('failed', browser.detail);
      note(INTRODUCTION);
      const runs = await follow(owner.api, async () => {
        const selection = { tags: ['practice'] };
        return (await owner.api.call('tasks.start', { id: PRACTICE_TASK_NAME, selection })).run_ids;
      });
      await printResults(session, owner.api, runs);
      const wentAsMeant =
        runs.some((run) => run.status === 'succeeded') &&
        runs.every((run) => run.status === 'succeeded' || run.status === 'needs_review');
      session.status = wentAsMeant ? EXIT.ok : EXIT.failure;
    } finally {
      await stopOwner(owner);
    }
  } finally {
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  }
}
