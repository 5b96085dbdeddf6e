import type { ExportCheck, Fault } from '../api/history';
import { BelayError } from '../errors';
import { EXPORT_CHAIN, EXPORT_VERSION, LEDGER_CHAIN, readLine, type Seal, type Sha256 } from './records';

const MAX_LINE_LENGTH = 128 * 1024 * 1024;

interface Entry {
  line: number;
  seq: unknown;
  hash: string;
  /** Its hash follows from the record before it in the file, and what it shows is as it was written. */
  sound: boolean;
}

interface Reading {
  chains: Map<string, Entry[]>;
  seal?: Seal & { line: number; hash: string; contentIntact: boolean };
  /** Lines that should be records and are not. */
  garbled: number[];
  lines: number;
}

/** Where the hashes that Belay holds for a run can be asked for. It holds none once the run is removed. */
export interface Stored {
  hashesOf(chain: string): string[];
  wasExported(hash: string): boolean;
}

async function* linesOf(pieces: AsyncIterable<string>): AsyncGenerator<string> {
  let open = '';
  for await (const piece of pieces) {
    const [first = '', ...others] = piece.split('\n');
    open += first;
    for (const next of others) {
      yield open;
      open = next;
    }
    if (open.length > MAX_LINE_LENGTH) throw new BelayError('bad_input', 'This file is not one that Belay exported.');
  }
  yield open;
}

function parseBody(body: string): Record<string, unknown> {
  try {
    return JSON.parse(body) as Record<string, unknown>;
  } catch {
    return {};
  }
}

async function read(pieces: AsyncIterable<string>, sha256: Sha256): Promise<Reading> {
  const reading: Reading = { chains: new Map(), garbled: [], lines: 0 };
  let content = '';
  let line = 0;
  for await (const raw of linesOf(pieces)) {
    line++;
    // Mail and editors change line endings and add a byte order mark, which alters nothing that was said.
    const text = raw.trim();
    if (!text) continue;
    reading.lines = line;
    const found = readLine(text, sha256);
    if (found) {
      const { chain, hash, body } = found.link;
      const event = parseBody(body);
      if (chain === EXPORT_CHAIN && Number(event.version) > EXPORT_VERSION)
        throw new BelayError('bad_input', 'A newer Belay exported this file. Update Belay to check it.');
      const entries = reading.chains.get(chain) ?? [];
      const sound = found.shownIntact && sha256((entries.at(-1)?.hash ?? '') + body) === hash;
      entries.push({ line, seq: event.seq, hash, sound });
      reading.chains.set(chain, entries);
      if (chain === EXPORT_CHAIN && event.type === 'export_sealed' && sound && Array.isArray(event.chains))
        reading.seal ??= { ...(event as unknown as Seal), line, hash, contentIntact: event.content === content };
    } else if (/^(\{|<\w+ data-)/.test(text)) reading.garbled.push(line);
    content = sha256(content + text);
  }
  if (reading.chains.size === 0) throw new BelayError('bad_input', 'This file is not one that Belay exported.');
  return reading;
}

function nameOf(chain: string, seq: number): string {
  if (chain === EXPORT_CHAIN) return seq === 1 ? 'The heading' : 'The closing record';
  return chain === LEDGER_CHAIN ? `Ledger entry ${seq}` : `Event ${seq} of ${chain}`;
}

const WORDS = {
  altered: 'was altered',
  dropped: 'is missing',
  reordered: 'is out of order',
  inserted: 'was added or repeated',
};

function faultAt(kind: keyof typeof WORDS, chain: string, seq: number, line: number): Fault {
  return { kind, chain, seq, line, message: `${nameOf(chain, seq)} ${WORDS[kind]} (line ${line}).` };
}

function fileFault(kind: Fault['kind'], message: string, line: number | null = null): Fault {
  return { kind, chain: EXPORT_CHAIN, seq: null, line, message };
}

function faultInChain(chain: string, { chains, seal, garbled }: Reading): Fault | undefined {
  const entries = chains.get(chain) ?? [];
  const absent = (seq: number, before: number): Fault => {
    const after = entries[seq - 2]?.line;
    const line = garbled.find((at) => at > (after ?? 0) && at <= before);
    return faultAt(line ? 'altered' : 'dropped', chain, seq, line ?? before);
  };
  for (const [index, { seq, sound, line }] of entries.entries()) {
    const due = index + 1;
    if (seq === due && sound) continue;
    if (typeof seq === 'number' && seq < due) return faultAt('inserted', chain, seq, line);
    if (seq === due || typeof seq !== 'number') return faultAt('altered', chain, due, line);
    return entries.some((entry) => entry.seq === due) ? faultAt('reordered', chain, due, line) : absent(due, line);
  }
  const sealed = seal?.chains.find((one) => one.chain === chain);
  if (!seal || chain === EXPORT_CHAIN) return undefined;
  const last = entries.at(-1);
  const extra = entries[sealed?.length ?? 0];
  if (extra) return faultAt('inserted', chain, (sealed?.length ?? 0) + 1, extra.line);
  if (!last || entries.length !== sealed?.length) return absent(entries.length + 1, last ? last.line + 1 : seal.line);
  if (last.hash === sealed.hash) return undefined;
  return { ...faultAt('altered', chain, 1, last.line), seq: null, message: `The events of ${chain} were rewritten.` };
}

function firstFault(reading: Reading): Fault | undefined {
  const { chains, seal, lines } = reading;
  const names = new Set([...chains.keys(), ...(seal?.chains.map(({ chain }) => chain) ?? [])]);
  const [first] = [...names]
    .flatMap((chain) => faultInChain(chain, reading) ?? [])
    .toSorted((a, b) => (a.line ?? 0) - (b.line ?? 0));
  if (first) return first;
  if (!seal) {
    const [chain = EXPORT_CHAIN, entries = []] = [...chains].at(-1) ?? [];
    const message = `The file was cut short. ${nameOf(chain, entries.length)} is the last that it holds.`;
    return { kind: 'dropped', chain, seq: entries.length + 1, line: lines, message };
  }
  if (lines > seal.line) return fileFault('inserted', `Something was added after the end (line ${lines}).`, lines);
  if (seal.contentIntact) return undefined;
  return fileFault('altered', 'Each event is intact, but the text around them, or the order of the runs, was changed.');
}

/** Whoever can edit a file can also work out its hashes again. Only the stored ones show that. */
function differenceFrom(stored: Stored, { chains, seal }: Reading): Fault | undefined {
  if (seal && stored.wasExported(seal.hash)) return undefined;
  for (const [chain, entries] of chains) {
    const hashes = stored.hashesOf(chain);
    const index = hashes.length > 0 ? entries.findIndex(({ hash }, at) => hash !== hashes[at]) : -1;
    const entry = entries[index];
    if (entry) {
      const message = `${nameOf(chain, index + 1)} differs from the stored one (line ${entry.line}).`;
      return { ...faultAt('altered', chain, index + 1, entry.line), message };
    }
  }
  return fileFault('unknown', 'This workspace never exported a file with this chain hash.');
}

/** Checks an exported .html or .jsonl file, and names the first thing in it that is not as Belay wrote it. */
export async function checkExport(
  pieces: AsyncIterable<string>,
  sha256: Sha256,
  stored?: Stored,
): Promise<ExportCheck> {
  const reading = await read(pieces, sha256);
  const runs = [...reading.chains].filter(([chain]) => chain !== EXPORT_CHAIN && chain !== LEDGER_CHAIN);
  return {
    hash: reading.seal?.hash ?? null,
    runs: runs.length,
    events: runs.reduce((total, [, entries]) => total + entries.length, 0),
    writes: reading.chains.get(LEDGER_CHAIN)?.length ?? 0,
    fault: firstFault(reading) ?? (stored && differenceFrom(stored, reading)) ?? null,
  };
}
