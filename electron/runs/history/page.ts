import { dayOf } from '#shared/days';
import type { RunEvent } from '#shared/events';
import { pageLine, type Link } from '#shared/history/records';
import type { Write } from '#shared/ledger';
import { markup, type Markup } from '#shared/markup';
import { describeAttachmentGap } from '#shared/model/attachment-gap';
import type { Run } from '#shared/run';
import { STOPS } from '#shared/stops';
import type { Job } from '../../profiles/pace';
import { getAttachmentGap } from '../../store/attachments';
import type { Store } from '../../store/store';
import { linksOf, sha256, type Dossier, type Heading } from './dossier';
import { PAGE_STYLE } from './page-style';
import { ACTORS, CALLERS, ENDING_TONES, describeOutcome, spaced, valueText, wordingOf, type Tone } from './wording';

/** Browsers fail to open pages much larger than this. */
const MAX_SCREENSHOT_BYTES = 200 * 2 ** 20;
const OPEN_RUNS = 3;
const POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'";

const clock = (at: number): string => new Date(at).toTimeString().slice(0, 8);
const moment = (at: number): string => `${dayOf(at)} ${clock(at)}`;
const badge = (text: string, tone: Tone): Markup => markup`<span class="badge ${tone}">${text}</span>`;
const plain = ({ source }: Markup): string => source.replace(/[\r\n]/g, ' ');
const row = (link: Link, tag: 'li' | 'tr' | 'header', shown: Markup): string =>
  pageLine(link, tag, shown.source, sha256);

function facts(entries: [name: string, value: string | number | null][]): Markup {
  const given = entries.filter(([, value]) => value !== null && value !== '');
  return markup`<dl>${given.map(([name, value]) => markup`<div><dt>${name}</dt><dd>${value ?? ''}</dd></div>`)}</dl>`;
}

function periodOf({ from, to }: Heading): string {
  if (from && to) return from === to ? from : `${from} to ${to}`;
  return from ? `From ${from}` : to ? `Up to ${to}` : 'All history';
}

function writeCells(write: Write, run: Run | undefined): Markup {
  const task = run && markup`<a href="#${run.id}">${run.task_name}</a>, started ${CALLERS[run.caller]}`;
  const outside = write.account_id ? 'By hand, outside any run' : 'By hand, in this profile, with no account named';
  const operation = write.operation ? ` (${write.operation})` : '';
  return markup`<td><time>${moment(write.at)}</time></td><td><b>${ACTORS[write.actor]}</b><p>${task ?? write.run_id ?? outside}</p></td><td><b>${write.description}</b><p>${spaced(write.permission)} · ${write.method} ${write.url}${operation}</p></td><td>${badge(...describeOutcome(write))}</td>`;
}

function runOpening(run: Run, goal: string, open: boolean): Markup {
  const tone = ENDING_TONES[run.status as keyof typeof ENDING_TONES] ?? 'warn';
  const status = badge(run.reason ? STOPS[run.reason].title : spaced(run.status), tone);
  const result = run.status === 'succeeded' ? Object.entries(run.output ?? {}) : [];
  const figures = facts([
    ['Planned by', run.model ?? 'A routine'],
    ['Steps', run.steps],
    ['Writes', run.writes],
    ['Time', `${(run.milliseconds / 1000).toFixed(1)} s`],
    ['Cost', `$${run.cost_usd.toFixed(4)}`],
  ]);
  const output = result.length > 0 && facts(result.map(([name, value]) => [name, valueText(value)]));
  return markup`<details${open && markup` open`}><summary><time>${moment(run.created_at)}</time><b>${run.task_name}</b>${status}</summary><div class="about" id="${run.id}"><p class="goal">${goal}</p>${figures}${output}<p><code>${run.id}</code> ends in the hash <code>${run.hash}</code></p></div><ol>`;
}

/** Puts each picture in once, for as long as the page has room. */
function screenshots(store: Store, lostScreenshots: Set<string>): (hash: string) => Promise<Markup> {
  let room = MAX_SCREENSHOT_BYTES;
  const shown = new Set<string>();
  return async (hash) => {
    if (shown.has(hash)) return markup`<p><a href="#${hash}">The same screenshot as before</a></p>`;
    if (room <= 0) return markup`<p>This file has no room for more screenshots. Export a shorter period to see it.</p>`;
    const image = await store.attachments.get(hash);
    if (!image) {
      const gap = getAttachmentGap(store, hash);
      if (gap !== 'removed') lostScreenshots.add(hash);
      return markup`<p>${describeAttachmentGap('The screenshot', gap)}</p>`;
    }
    room -= image.length;
    shown.add(hash);
    return markup`<img id="${hash}" tabindex="0" alt="The page at this moment" src="data:image/png;base64,${image.toString('base64')}">`;
  };
}

/** A page that needs nothing beside it and runs no script. Each record has a line to itself; the footer comes after. */
export async function* pageLines(
  store: Store,
  { heading, writes, runs, lostScreenshots }: Dossier,
  job: Job,
): AsyncGenerator<string> {
  const about = heading.event;
  const kind = about.of === 'run' ? 'Run record' : 'Account audit';
  const name = about.account_label ?? about.profile_id;
  yield plain(
    markup`<!doctype html><html lang="en"><head><meta charset="utf-8"><meta http-equiv="Content-Security-Policy" content="${POLICY}"><meta name="viewport" content="width=device-width"><title>${kind}: ${name}</title>`,
  );
  yield `<style>${PAGE_STYLE.replaceAll('\n', '')}</style></head><body><main>`;
  const summary = facts([
    ['Profile', about.profile_id],
    ['Period', about.of === 'account' ? periodOf(about) : null],
    ['Writes', writes.length],
    ['Runs', about.of === 'account' ? runs.length : null],
    ['Exported', moment(about.at)],
    ['Times are in', about.time_zone],
  ]);
  yield row(heading.link, 'header', markup`<p class="kind">Belay · ${kind}</p><h1>${name}</h1>${summary}`);

  yield '<h2>Who changed what</h2>';
  if (writes.length === 0)
    yield `<p class="none">Belay recorded no write in this ${about.of === 'run' ? 'run' : 'period'}.</p>`;
  else {
    const runOf = new Map<string | null, Run>(runs.map((run) => [run.id, run]));
    yield '<table><thead><tr><th>When</th><th>Who</th><th>What</th><th>Outcome</th></tr></thead><tbody>';
    for (const { event, link } of writes) yield row(link, 'tr', writeCells(event, runOf.get(event.run_id)));
    yield '</tbody></table>';
  }

  yield '<h2>What happened</h2>';
  if (runs.length === 0) yield '<p class="none">Belay holds no run from this period.</p>';
  const picture = screenshots(store, lostScreenshots);
  for (const [done, run] of runs.entries()) {
    job.progress({ done, total: runs.length });
    let day = dayOf(run.created_at);
    for (const link of linksOf(store, run)) {
      const event = JSON.parse(link.body) as RunEvent;
      if (event.type === 'run_created')
        yield plain(runOpening(run, event.contract.task_goal, runs.length <= OPEN_RUNS));
      const [title, note, tone] = wordingOf(event);
      const stoppedOn = event.type === 'human_review_required' ? event.screenshot : null;
      const screenshot = event.type === 'page_observed' ? event.screenshot : stoppedOn;
      const image = screenshot ? await picture(screenshot) : false;
      const when = day === dayOf(event.at) ? clock(event.at) : moment(event.at);
      day = dayOf(event.at);
      yield row(
        link,
        'li',
        markup`<span>${event.seq}</span><time>${when}</time><span>${ACTORS[event.actor]}</span><div class="${tone}"><b>${title}</b>${!!note && markup`<p>${note}</p>`}${image}</div>`,
      );
    }
    yield '</ol></details>';
  }
}
