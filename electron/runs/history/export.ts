import { createReadStream } from 'node:fs';
import { extname } from 'node:path';
import type { ExportCheck, Exported } from '#shared/api/history';
import type { ParsedInputOf } from '#shared/api/index';
import { dayOf, startOfDay } from '#shared/days';
import { BelayError } from '#shared/errors';
import { checkExport } from '#shared/history/check';
import {
  EXPORT_CHAIN,
  EXPORT_VERSION,
  footerLine,
  jsonLine,
  LEDGER_CHAIN,
  type Link,
  type Seal,
} from '#shared/history/records';
import type { Write } from '#shared/ledger';
import type { Run } from '#shared/run';
import { withPath, writeWhole } from '../../profiles/files';
import type { Job } from '../../profiles/pace';
import { where } from '../../store/database';
import type { Store } from '../../store/store';
import { linksOf, sha256, type Dossier, type Heading } from './dossier';
import { pageLines } from './page';
import { OF_SUBJECT, type Subject } from './subject';

function link(chain: string, before: Link | undefined, event: object): Link {
  const body = JSON.stringify(event);
  return { chain, body, hash: sha256((before?.hash ?? '') + body) };
}

function* jsonLines(store: Store, { heading, writes, runs }: Dossier, job: Job): Generator<string> {
  yield* [heading, ...writes].map((record) => jsonLine(record.link));
  for (const [done, run] of runs.entries()) {
    job.progress({ done, total: runs.length });
    yield* linksOf(store, run).map(jsonLine);
  }
}

type About = Pick<Heading, 'of' | 'account_label' | 'profile_id' | 'from' | 'to'>;

async function write(
  store: Store,
  path: string,
  about: About,
  runs: Run[],
  entries: Write[],
  job: Job,
): Promise<Exported> {
  const asPage = /^\.html?$/i.test(extname(path));
  if (!asPage && !/^\.(jsonl|ndjson)$/i.test(extname(path)))
    throw new BelayError('bad_input', 'The file name must end in .html or .jsonl.');
  const time_zone = new Intl.DateTimeFormat().resolvedOptions().timeZone;
  const event: Heading = { seq: 1, type: 'export_began', version: EXPORT_VERSION, at: Date.now(), time_zone, ...about };
  const dossier: Dossier = {
    heading: { event, link: link(EXPORT_CHAIN, undefined, event) },
    writes: [],
    runs,
    lostScreenshots: new Set(),
  };
  for (const [index, entry] of entries.entries()) {
    const record = { seq: index + 1, type: 'ledger_entry', ...entry };
    dossier.writes.push({ event: entry, link: link(LEDGER_CHAIN, dossier.writes.at(-1)?.link, record) });
  }
  const chains = runs.map((run) => ({ chain: run.id, length: run.seq, hash: run.hash }));
  const lastWrite = dossier.writes.at(-1);
  if (lastWrite) chains.unshift({ chain: LEDGER_CHAIN, length: entries.length, hash: lastWrite.link.hash });

  const sealed = await writeWhole(path, async (file) => {
    let content = '';
    for await (const line of (asPage ? pageLines : jsonLines)(store, dossier, job)) {
      content = sha256(content + line);
      await file.appendFile(`${line}\n`);
      job.signal.throwIfAborted();
    }
    const seal: Seal = { seq: 2, type: 'export_sealed', chains, content };
    const last = link(EXPORT_CHAIN, dossier.heading.link, seal);
    await file.appendFile(`${(asPage ? footerLine : jsonLine)(last)}\n`);
    store.database.run('INSERT OR IGNORE INTO exports VALUES (?, ?)', last.hash, event.at);
    return last;
  });
  const events = runs.reduce((total, { seq }) => total + seq, 0);
  return {
    path,
    hash: sealed.hash,
    runs: runs.length,
    events,
    writes: entries.length,
    lost_screenshots: dossier.lostScreenshots.size,
  };
}

export function exportRun(store: Store, { id, path }: ParsedInputOf<'runs.export'>, job: Job): Promise<Exported> {
  const run = store.log.get(id);
  const writes = store.database.all<Write>('SELECT * FROM writes WHERE run_id = ? ORDER BY rowid', id);
  const { account_label, profile_id } = run;
  return write(store, path, { of: 'run', account_label, profile_id, from: null, to: null }, [run], writes, job);
}

export function exportAudit(
  store: Store,
  subject: Subject,
  request: ParsedInputOf<'audit.export'>,
  job: Job,
): Promise<Exported> {
  const start = request.from === undefined ? undefined : startOfDay(request.from);
  const end = request.to === undefined ? undefined : startOfDay(request.to, 1);
  const from = start === undefined ? null : dayOf(start);
  const to = end === undefined ? null : dayOf(end - 1);
  if (from && to && from > to) throw new BelayError('bad_input', `The first day, ${from}, is after the last, ${to}.`);

  const [ofRuns, ...runValues] = where({ [OF_SUBJECT]: subject.ids, 'updated_at >= ?': start, '+created_at < ?': end });
  const runs = store.log.select(`${ofRuns} ORDER BY number`, ...runValues);
  // A person who opened the profile without naming an account may have been on this one.
  const sql = `SELECT * FROM writes WHERE (${OF_SUBJECT} OR (account_id IS NULL AND actor = 'operator' AND profile_id = ?))
    AND at >= ? AND at < ? ORDER BY at, rowid`;
  const writes = store.database.all<Write>(sql, subject.ids, subject.profile_id, start ?? 0, end ?? Infinity);
  const about = { of: 'account', account_label: subject.label, profile_id: subject.profile_id, from, to } as const;
  return write(store, request.path, about, runs, writes, job);
}

export function checkAgainstStore({ database }: Store, path: string, { signal }: Job): Promise<ExportCheck> {
  return withPath(path, () =>
    checkExport(createReadStream(path, { encoding: 'utf8', signal }), sha256, {
      wasExported: (exported) => database.get('SELECT 1 FROM exports WHERE hash = ?', exported) !== undefined,
      hashesOf: (chain) =>
        database.all<Link>('SELECT hash FROM events WHERE run_id = ? ORDER BY seq', chain).map((row) => row.hash),
    }),
  );
}
