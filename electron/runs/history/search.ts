import type { RunEvent } from '#shared/events';
import { STOPS } from '#shared/stops';
import { logError } from '../../logging/log';
import { paced, type Job } from '../../profiles/pace';
import type { Store } from '../../store/store';

const INDEX_AFTER_MILLISECONDS = 1000;
const RUNS_PER_TRANSACTION = 20;
const WORD = /[\p{L}\p{N}][\p{L}\p{N}\p{M}]*/gu;
/** Scripts that put no space between words, or none before a word's ending. Each character is indexed alone. */
const UNSPACED = /[\p{scx=Han}\p{scx=Hira}\p{scx=Kana}\p{sc=Hang}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/gu;

/** Letters and digits alone, which is also why nothing that a person types can be query syntax. */
function wordsOf(text: string): string {
  return text.normalize('NFKC').replace(UNSPACED, ' $& ').match(WORD)?.join(' ') ?? '';
}

/** Every word must begin some word of the run. Words in quotation marks must follow each other. */
export function matchExpression(search: string): string {
  const phrases = (search.match(/["“„][^"“”]*["”“]|\S+/g) ?? []).map(wordsOf).filter(Boolean);
  return phrases.map((phrase) => `"${phrase}"*`).join(' ') || '""';
}

function address(url: string | null | undefined): string {
  try {
    return decodeURI(url ?? '');
  } catch {
    return url ?? '';
  }
}

function searchable(event: RunEvent): unknown[] {
  switch (event.type) {
    case 'run_created': {
      const { run_id, batch_id, task_name, profile_id, account_label, contract, inputs } = event;
      return [
        run_id,
        batch_id,
        task_name,
        profile_id,
        account_label,
        contract.task_goal,
        address(contract.start_url),
        inputs,
      ];
    }
    case 'page_observed':
      return [address(event.url), event.title, event.notices];
    case 'action_proposed':
      return [event.description, event.intent];
    case 'action_ended':
      return [event.detail, event.value];
    case 'question_asked':
      return [event.question.title, event.question.detail];
    case 'write_intended':
      return [event.write.description, event.write.method, address(event.write.url), event.write.operation];
    case 'request_refused':
      return [address(event.url), event.detail];
    case 'file_saved':
      return [event.path];
    case 'recovery_decision':
      return [event.failure, event.reason];
    case 'noted':
      return [event.text];
    case 'result_reported':
      return [event.summary, Object.entries(event.output), Object.values(event.evidence).map(({ raw }) => raw)];
    case 'human_review_required':
      return [event.reason, STOPS[event.reason].title, event.detail, event.observed_account];
    case 'run_ended':
      return [event.detail];
    default:
      return [];
  }
}

function textsIn(value: unknown): string[] {
  if (typeof value === 'string' || typeof value === 'number') return [String(value)];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(textsIn) : [];
}

function index({ database, log }: Store, runId: string): void {
  if (database.run('DELETE FROM search_backlog WHERE run_id = ?', runId) === 0) return;
  const text = wordsOf([...new Set(textsIn(log.read(runId).map(searchable)))].join('\n'));
  const number = database.number('SELECT number FROM runs WHERE id = ?', runId);
  database.run('INSERT OR REPLACE INTO run_search (rowid, text) VALUES (?, ?)', number, text);
}

/** Indexes what has happened since last time. Running runs can be left for later, since they will change again. */
export async function catchUp(store: Store, job: Job, runningToo: boolean): Promise<void> {
  const sql =
    "SELECT run_id FROM search_backlog WHERE ? OR run_id NOT IN (SELECT id FROM runs WHERE status = 'running')";
  const backlog = store.database.all<{ run_id: string }>(sql, Number(runningToo));
  if (backlog.length === 0) return;
  const groups = [...Map.groupBy(backlog, (_, place) => Math.floor(place / RUNS_PER_TRANSACTION)).values()];
  await paced(groups, job, (group) =>
    store.database.transaction(() => group.forEach(({ run_id }) => index(store, run_id))),
  );
}

/** Keeps the backlog short, so that a search has little to catch up on. No timer runs while nothing changes. */
export function keepIndexed(store: Store, until: AbortSignal): void {
  let timer: NodeJS.Timeout | undefined;
  const soon = (): void => {
    timer ??= setTimeout(() => {
      timer = undefined;
      catchUp(store, { signal: until, progress() {} }, false).catch((error: unknown) => {
        if (!until.aborted) logError('History could not be indexed.', error);
      });
    }, INDEX_AFTER_MILLISECONDS).unref();
  };
  store.changes.listen((areas) => areas.includes('runs') && soon(), until);
  until.addEventListener('abort', () => clearTimeout(timer));
  soon();
}
