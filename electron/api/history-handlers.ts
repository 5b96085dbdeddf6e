import { exportBatch } from '../runs/history/batch-export';
import { checkAgainstStore, exportAudit, exportRun } from '../runs/history/export';
import { listRuns } from '../runs/history/list';
import { purgeAccount } from '../runs/history/purge';
import { keepTrimmed, trimHistory } from '../runs/history/retention';
import { keepIndexed } from '../runs/history/search';
import { subjectOf } from '../runs/history/subject';
import { trendsOf } from '../runs/history/trends';
import type { Core } from './core';
import type { Handlers } from './dispatcher';

/** Also starts indexing and retention, which go on until the owner closes. */
export function historyHandlers({ services, batches }: Core, closing: AbortSignal): Handlers {
  const { store, settings } = services;
  keepIndexed(store, closing);
  void keepTrimmed(store, settings, closing);
  return {
    'runs.list': (filter, job) => listRuns(store, filter, job),
    'history.trends': (request) => trendsOf(store.database, request),
    'runs.export': (request, job) => exportRun(store, request, job),
    'audit.export': (request, job) =>
      exportAudit(store, subjectOf(services, request.account, request.profile_id), request, job),
    'audit.check': ({ path }, job) => checkAgainstStore(store, path, job),
    'batches.export': (request, job) => exportBatch(batches, request, job),
    'history.trim': (_, job) => trimHistory(store, settings, job),
    'history.purge': async ({ account, profile_id, dry_run }) => {
      const subject = subjectOf(services, account, profile_id);
      const removed = purgeAccount(store, subject, dry_run);
      const { directories } = services.fleet;
      if (!dry_run) for (const path of directories.listPaths(subject.profile_id)) await directories.clearCache(path);
      return removed;
    },
  };
}
