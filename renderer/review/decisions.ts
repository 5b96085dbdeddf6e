import type { Answer, Question } from '#shared/question';
import type { Run } from '#shared/run';
import { api } from '../app/api';
import { go } from '../app/navigation';
import { toast } from '../ui/Toast';

function open(run: Run): Promise<void> {
  return api.call('live.open', {
    profile_id: run.profile_id,
    account_id: run.account_id ?? undefined,
    stopped_run_id: run.id,
  });
}

export async function takeOver(run: Run): Promise<void> {
  await open(run);
  go({ screen: 'live', id: run.profile_id });
}

export async function teach({
  site_id,
  profile_id,
  account_id,
}: Pick<Run, 'site_id' | 'profile_id' | 'account_id'>): Promise<void> {
  await api.call('teaching.start', { site_id: site_id ?? '', profile_id, account_id: account_id ?? undefined });
  go({ screen: 'profiles', tab: 'teach' });
}

/** A profile that the operator opened to fix one of these runs is closed first, or the run would wait for it. */
export async function resume(ids: string[]): Promise<void> {
  for (const { profile_id, holder, run_id } of await api.call('live.list', {})) {
    if (holder !== 'operator' || run_id) continue;
    const stopped = await api.call('runs.list', { profile_id, statuses: ['needs_review'] });
    if (stopped.rows.some(({ id }) => ids.includes(id))) await api.call('live.close', { profile_id });
  }
  await api.call('runs.resume', { ids });
}

/** Signs in from the vault and resumes. Where that is not enough, the operator gets the page. */
export async function signIn(run: Run): Promise<void> {
  const { profile_id } = run;
  const { accounts } = await api.call('profiles.get', { id: profile_id });
  if (!accounts.some((account) => account.has_password)) return takeOver(run);
  await open(run);
  const { reason, detail } = await api.call('live.sign_in', { profile_id });
  if (!reason) return resume([run.id]);
  toast(detail, { tone: 'bad' });
  go({ screen: 'live', id: profile_id });
}

/** A stopped run goes on once its question has an answer that lets it. */
export async function resumeAfter(question: Question, choice: Answer['choice']): Promise<void> {
  if (question.run_id && choice !== 'deny') await resume([question.run_id]);
}
