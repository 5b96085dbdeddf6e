import * as fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { Contract } from '#shared/contract';
import { Settings } from '#shared/settings';
import { ActionTracker } from '../../electron/agent/action-tracker';
import { Limits } from '../../electron/agent/limits';
import { OperatorPrompter } from '../../electron/agent/operator-prompter';
import { RequestPrompter } from '../../electron/agent/request-prompter';
import { RunContext } from '../../electron/agent/run-context';
import { RunGate } from '../../electron/agent/run-gate';
import { WriteEffects } from '../../electron/agent/write-effects';
import { WriteReleaser } from '../../electron/agent/write-releaser';
import { assembleCore } from '../../electron/api/core';
import { abandonWrites } from '../../electron/agent/stopping';
import { openStore } from '../../electron/store/store';
import { keychain, createTempDirectory } from '../support/scratch';

const PAGE_URL = 'http://shop.test/';
const move = fc.oneof(
  { weight: 5, arbitrary: fc.record({ kind: fc.constant('send'), edit: fc.nat(2) }) },
  {
    weight: 4,
    arbitrary: fc.record({
      kind: fc.constant('reply'),
      status: fc.constantFrom(200, 303, 400, 504, 'lost'),
      stored: fc.boolean(),
    }),
  },
  fc.record({ kind: fc.constantFrom('crash', 'rerun'), stored: fc.boolean() }),
  fc.record({ kind: fc.constant('settle') }),
);

// The real gate, ledger and review, with the browser's part played by the moves.
test('no sequence of requests, replies, crashes, reruns and settlements makes a site store one write twice', async () => {
  const store = openStore(createTempDirectory());
  await store.vault.unlockBy(keychain);
  onTestFinished(() => store.close());
  store.database.durably = store.database.transaction;
  const { services, review } = assembleCore(store, { read: () => Settings.parse({}) }, false);
  const contract = Contract.parse({
    task_goal: 'Edit',
    allowed_domains: ['shop.test'],
    allowed_actions: ['submit_form'],
    limits: { max_writes: 1000 },
  });
  const client = { caller: 'cli', environment: {}, attended: false, closed: new AbortController().signal };
  const totals = { stored: 0, refused: 0 };
  let count = 0;

  async function play(moves) {
    const profile = services.fleet.profiles.save({ id: `p${++count}`, proxy: 'direct' });
    const stored = [];
    const truth = new Map();
    let runId, context, tracker, gate, limits, inFlight;
    function begin(newRun) {
      if (newRun) {
        runId = `run${++count}`;
        const fields = {
          batch_id: profile.id,
          task_name: 'Edit',
          contract,
          site: null,
          profile_id: profile.id,
          account_id: null,
          account_label: null,
          inputs: {},
        };
        store.log.append(
          runId,
          { actor: 'operator', caller: 'cli' },
          { type: 'run_created', run_id: runId, ...fields },
        );
      }
      limits?.[Symbol.dispose]();
      const session = {
        secrets: [],
        browser: { identity: { getPageUrl: () => PAGE_URL } },
        alive: true,
        gateway: { guardWrite: () => ({ finish: () => ({ sent: true }) }), shut() {} },
      };
      context = new RunContext(services, runId, client, () => session);
      const prompter = new OperatorPrompter(context, () => undefined);
      tracker = new ActionTracker(context, prompter);
      limits = new Limits(context);
      const effects = new WriteEffects(context, tracker);
      const releaser = new WriteReleaser(context, {
        limits,
        tracker,
        effects,
        verifier: { verifyBeforeWrite: async () => undefined },
        admitActionWrite() {},
      });
      gate = new RunGate(context, {
        releaser,
        effects,
        tracker,
        observer: {},
        prompter: new RequestPrompter(context, prompter),
      });
    }
    function land(happened) {
      const flying = inFlight;
      inFlight = undefined;
      truth.set(store.ledger.pending()[0].id, happened);
      if (happened) stored.push(flying.edit);
      return flying;
    }
    async function restart(newRun, happened) {
      context.abort(new Error('Gone'));
      if (inFlight) {
        const { onOutcome } = land(happened);
        abandonWrites(store);
        // A dead process logs nothing more. This only ends its timer.
        context.journal.record = () => {};
        onOutcome({ outcome: 'not_sent' });
      }
      begin(newRun);
    }

    begin(true);
    for (const { kind, edit, status, stored: happened } of moves) {
      if (kind === 'send') {
        const body = Buffer.from(`budget=${edit}&csrf_token=${crypto.randomUUID()}&ref=${crypto.randomUUID()}`);
        const headers = { 'content-type': 'application/x-www-form-urlencoded' };
        const request = {
          id: `${++count}`,
          redirectedFrom: null,
          method: 'POST',
          url: 'http://shop.test/save',
          headers,
          body,
          resourceType: 'XHR',
        };
        const action = {
          id: `click${count}`,
          description: `Click Save ${edit}`,
          permission: null,
          href: null,
          stepKey: `${edit}`,
        };
        void tracker
          .trackAction(action, { sendsInput: true, pageUrl: PAGE_URL }, async () => gate.decide(request))
          .then((verdict) => {
            if (!verdict.pass) return totals.refused++;
            inFlight = inFlight ? { overlapped: true } : { edit, onOutcome: verdict.onOutcome };
          });
      } else if (kind === 'reply' && inFlight) {
        const { onOutcome } = land(status === 400 ? false : status < 400 || happened);
        onOutcome(status === 'lost' ? { outcome: 'unknown', error: 'Reset' } : { outcome: 'answered', status });
      } else if (kind === 'settle') {
        for (const { id } of store.ledger
          .listUnresolved(context.accountKey)
          .filter(({ outcome }) => outcome === 'unknown')) {
          review.answer(id, { choice: truth.get(id) ? 'happened' : 'did_not_happen', caller: 'cli' });
        }
      } else if (kind !== 'reply') await restart(kind === 'rerun', happened);
      await new Promise(setImmediate);
      expect(inFlight?.overlapped).toBeUndefined();
    }
    await restart(false, true);
    limits[Symbol.dispose]();
    totals.stored += stored.length;
    expect(stored).toEqual([...new Set(stored)]);
  }

  await fc.assert(fc.asyncProperty(fc.array(move, { minLength: 10, maxLength: 40 }), play), {
    seed: 20270102,
    numRuns: 200,
  });
  expect(Math.min(totals.stored, totals.refused)).toBeGreaterThan(100);
});
