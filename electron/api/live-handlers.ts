import PQueue from 'p-queue';
import { hostOf } from '#shared/domains';
import { BelayError, messageOf } from '#shared/errors';
import { checkHealth } from '../sessions/health-check';
import { Operator } from '../sessions/operator';
import { SignInWindow } from '../sessions/sign-in-window/sign-in-window';
import { beginVisit, operatorOf, signInVisit, verifyVisit } from '../sessions/visits';
import type { Core } from './core';
import type { Handlers } from './dispatcher';
import { createSignInWindowHandlers } from './sign-in-window-handlers';

export function liveHandlers({ services, recordings }: Core): Handlers {
  const { pool, fleet, settings, store } = services;
  return {
    ...createSignInWindowHandlers(services),
    'profiles.verify': async ({ selection }, { client, signal, progress }) => {
      store.vault.requireOpen();
      const chosen = fleet.profiles.select(selection);
      let done = 0;
      const checks = chosen.map(({ profile, accounts }) => async () => {
        signal.throwIfAborted();
        const results = await checkHealth(
          pool,
          fleet,
          profile,
          accounts ?? profile.accounts,
          client.environment.BELAY_BROWSER,
          signal,
        ).catch((error: unknown) => {
          // One profile that is in use must not cost the results of the others.
          if (chosen.length === 1 || signal.aborted) throw error;
          return [
            {
              profile_id: profile.id,
              account_id: null,
              account_label: null,
              checks: [],
              reason: 'account_unverified' as const,
              detail: messageOf(error),
            },
          ];
        });
        progress({ done: ++done, total: chosen.length });
        return results;
      });
      return (await new PQueue({ concurrency: settings.read().concurrency }).addAll(checks)).flat();
    },

    'live.list': () =>
      pool.list().map((open) => {
        const holder = pool.leaseOf(open.profile_id)?.holder;
        return holder instanceof Operator ? { ...open, stopped_run_id: holder.visit.stoppedRunId } : open;
      }),
    'live.open': async ({ profile_id, account_id, stopped_run_id, url, headed }, { client, signal }) => {
      store.vault.requireOpen();
      const { accounts } = fleet.profiles.get(profile_id);
      const held = pool.leaseOf(profile_id);
      const before = held?.holder instanceof Operator ? held.holder : undefined;
      const stoppedRun = stopped_run_id ? store.log.get(stopped_run_id) : undefined;
      if (stoppedRun && stoppedRun.profile_id !== profile_id)
        throw new BelayError(
          'bad_input',
          `${stoppedRun.id} is a run of ${stoppedRun.profile_id}, not of ${profile_id}.`,
        );
      if (stoppedRun && before?.runId && before.runId !== stoppedRun.id)
        throw new BelayError(
          'conflict',
          `${profile_id} is open for the paused run ${before.runId}. Hand that back or stop it first.`,
        );
      const account =
        accounts.find(({ id }) => id === (account_id ?? stoppedRun?.account_id ?? before?.account?.id)) ??
        (account_id ? undefined : (accounts[0] ?? null));
      if (account === undefined) throw new BelayError('not_found', `${profile_id} has no account "${account_id}".`);
      const host = stopped_run_id ? store.log.origin(stopped_run_id).contract.host : held?.session?.plan.host;
      const options = {
        headed,
        url,
        host: headed ? undefined : host,
        executable: client.environment.BELAY_BROWSER,
        hostCaller: client,
      };
      const visit = {
        profileId: profile_id,
        account,
        runId: before?.runId ?? null,
        stoppedRunId: stoppedRun?.id ?? (account?.id === before?.account?.id ? before?.visit.stoppedRunId : undefined),
        hosts: before?.visit.hosts ?? [],
        caller: client.caller,
      };
      await beginVisit(services, visit, { ...options, from: before?.lease }, signal);
    },
    'live.close': async ({ profile_id }) => {
      const holder = pool.leaseOf(profile_id)?.holder;
      if (holder instanceof SignInWindow) {
        holder.close();
        await holder.verification;
      } else if (holder) await operatorOf(services, profile_id).operator.leave();
    },
    'live.input': ({ profile_id, input }) => {
      const { operator, session } = operatorOf(services, profile_id);
      operator.seen.emit('input', input);
      // Typing an address names its host, which a link on a page does not.
      if (input.kind === 'navigate') operator.visit.hosts.push(hostOf(input.url) || hostOf(`http://${input.url}`));
      return (recordings.find(profile_id) ?? session.browser).input(input);
    },
    'live.copy': async ({ profile_id }) => {
      const { session } = operatorOf(services, profile_id);
      const text = await session.browser.selectedText();
      return session.secrets.some((secret) => text.includes(secret)) ? session.redactor.text(text) : text;
    },
    'live.sign_in': ({ profile_id }, { signal }) => signInVisit(services, profile_id, signal),
    'live.verify': ({ profile_id }, { signal }) => verifyVisit(services, profile_id, signal),

    'live.frames': ({ profile_id, size }, { signal }, emit) =>
      pool.follow(profile_id, ({ browser }) => browser.watchFrames(size, emit), signal),
    'live.state': ({ profile_id }, { signal }, emit) => {
      pool.follow(
        profile_id,
        ({ browser, redactor }) => browser.watchState((state) => emit({ ...state, tabs: redactor.value(state.tabs) })),
        signal,
      );
    },
  };
}
