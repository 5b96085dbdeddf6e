import type { OutputOf, ParsedInputOf } from '#shared/api/index';
import type { Client } from '#shared/client';
import { Contract } from '#shared/contract';
import { BelayError } from '#shared/errors';
import { PageDetail } from '#shared/events';
import { Selection } from '#shared/profile';
import { STOPS } from '#shared/stops';
import type { AgentServices } from '../agent/services';
import type { Launcher } from './launch';
import { waitForRuns } from './waiting';

/** One look at one page, as an ordinary read-only run, so that it gets every check and a place in history. */
export async function capturePage(
  { fleet, store }: AgentServices,
  launcher: Launcher,
  { account: name, url, what }: ParsedInputOf<'pages.capture'>,
  client: Client,
  signal: AbortSignal,
): Promise<OutputOf<'pages.capture'>> {
  const chosen = fleet.records.find('accounts', name) ? { account_ids: [name] } : { account_labels: [name] };
  const [account, second] = fleet.profiles.select(Selection.parse(chosen)).flatMap(({ accounts }) => accounts ?? []);
  if (!account || second)
    throw new BelayError('bad_input', `Several accounts are called "${name}". Give the id of one.`);
  const contract = Contract.parse({
    name: 'Page capture',
    task_goal: 'Capture a page',
    start_url: url,
    allowed_domains: fleet.sites.get(account.site_id).domains,
    routine: { steps: what === 'full_page' || what === 'pdf' ? [{ action: { kind: 'capture', what } }] : [] },
  });
  const { run_ids } = await launcher.launch(
    { contract, selection: Selection.parse({ account_ids: [account.id] }), inputs: {}, input_rows: [] },
    client,
  );
  const [run] = await waitForRuns(store, run_ids, signal);
  const events = store.log.read(run?.id ?? '');
  const page = events.findLast((event) => event.type === 'page_observed');
  if (run?.status !== 'succeeded' || !page)
    throw new BelayError(
      'failed',
      `${run?.id} stopped${run?.reason ? `: ${STOPS[run.reason].title}` : ''}. ${run?.detail}`,
    );
  const detail = PageDetail.parse(JSON.parse(String(await store.attachments.get(page.detail))));
  const image =
    what === 'info'
      ? null
      : await store.attachments.get(events.findLast((event) => event.type === 'file_saved')?.sha256 ?? page.screenshot);
  return {
    run_id: run.id,
    url: page.url,
    title: page.title,
    text: detail.text,
    data: image?.toString('base64') ?? null,
  };
}
