import { BelayError } from '#shared/errors';
import { capturePage } from '../runs/page-capture';
import { waitForRuns } from '../runs/waiting';
import { getAttachmentGap } from '../store/attachments';
import type { Core } from './core';
import type { Handlers } from './dispatcher';

export function runHandlers({ services, tasks, launcher, runner, batches, review }: Core): Handlers {
  const { store } = services;
  return {
    'tasks.list': () => tasks.list(),
    'tasks.save': ({ id, name, contract }) => tasks.save(name, contract, id),
    'tasks.delete': ({ id }) => tasks.delete(id),
    'tasks.start': ({ id, ...request }, { client }) => {
      const task = tasks.get(id);
      return launcher.launch({ ...request, contract: task.contract, taskId: task.id }, client);
    },

    'runs.start': (request, { client }) => launcher.launch(request, client),
    'runs.wait': ({ ids }, { signal, progress }) =>
      waitForRuns(store, ids, AbortSignal.any([signal, runner.unlogged.failure]), (done) =>
        progress({ done, total: ids.length }),
      ),
    'runs.get': ({ id }) => ({ ...store.log.get(id), events: store.log.read(id) }),
    'runs.pause': ({ id }, { client }) => runner.pause(id, client.caller),
    'runs.resume': ({ ids }, { client }) => runner.resume(ids, client),
    'runs.cancel': ({ ids }, { client }) => {
      // Cancelling a run in review would clear its stop, which is a person's to do.
      const closed =
        client.caller === 'mcp' &&
        ids
          .map((id) => store.log.get(id))
          .find((run) => run.caller !== 'mcp' || run.stops > 0 || run.status === 'paused');
      if (closed)
        throw new BelayError(
          'forbidden',
          `MCP may cancel only its own runs, and none that has needed a person. ${closed.id} is not one.`,
        );
      return runner.cancel(ids, client.caller);
    },
    'runs.close': ({ ids, as }, { client }) => review.close(ids, as, client.caller),
    'run.events': ({ id, after_seq }, { signal }, emit) => {
      emit(store.log.read(store.log.get(id).id, after_seq));
      store.log.listen((run, event) => run.id === id && emit([event]), signal);
    },
    'attachments.get': async ({ hash }) => (await store.attachments.get(hash))?.toString('base64') ?? null,
    'attachments.gap': ({ hash }) => getAttachmentGap(store, hash),
    'pages.capture': (request, { client, signal }) => capturePage(services, launcher, request, client, signal),

    'batches.list': (filter) => batches.list(filter),
    'batches.get': (request) => batches.get(request),
    'batches.rerun': ({ id }, { client }) => batches.rerun(id, client),

    'review.incidents': (request) => review.incidents(request),
    'questions.list': ({ only_live }) => review.questions(only_live),
    'questions.answer': ({ id, ...answer }, { client }) => review.answer(id, { ...answer, caller: client.caller }),
    'ledger.list': (filter) => store.ledger.list(filter),
  };
}
