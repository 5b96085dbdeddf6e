import { setTimeout as sleep } from 'node:timers/promises';
import type { Point } from '#shared/action';
import type { ElementDescriptor } from '#shared/descriptor';
import type { AnchorOptions } from '#shared/model/anchor';
import {
  type CollectionCandidate,
  type CollectionPage,
  MAX_TABLE_ROWS,
  type OversizedPage,
  type ReportedRow,
} from '#shared/model/collection';
import type { DataRequest } from '#shared/model/data-request';
import type { OutputSchema, OutputType, OutputValue } from '#shared/output';
import type { PageFacts } from '#shared/page';
import { describeSource } from '#shared/routine-text';
import { parseBoolean } from '#shared/util/locale-booleans';
import { parseDate } from '#shared/util/locale-dates';
import { parseNumber } from '#shared/util/locale-numbers';
import { CALL_MS, ignore, orElse } from './deadline';
import { CHILD_FRAME_MS, type Frame } from './frame';
import type { ValueCandidate } from './injected/extraction/value-candidates';
import { readPage } from './observe';
import type { Reading } from './page/read-value';
import type { Parts } from './parts';
import { BrowserError, type Pointed } from './profile-browser';
import { settle } from './settle';
import type { Tab } from './tab';
import { boxInViewport, checkInside, reach, search } from './targets';

const READ_TIMEOUT_MS = 40_000;
/** A text that keeps changing for this long is live, and any of its values is right. */
const CHANGING_TIMEOUT_MS = 10_000;
/** Where the surroundings keep changing, a text that stays the same for this long is stable. */
const STABLE_MS = 700;
const POLL_MS = 20;
const OFF_PAGE = { x: 0, y: 0 };

export type { ValueCandidate };
export type ScalarType = Exclude<OutputType, 'table' | 'file'>;
type Call = <T>(
  what: string,
  signal: AbortSignal,
  work: (tab: Tab, deadline: AbortSignal) => Promise<T>,
  timeoutMs?: number,
) => Promise<T>;

export class OversizedTableError extends BrowserError {
  constructor() {
    super('target_ambiguous', `The table has more than ${MAX_TABLE_ROWS} rows.`);
  }
}

function parseReading(
  { raw, context }: Reading,
  as: ScalarType,
  suffix = '',
): { value: OutputValue; isRounded?: boolean } | null {
  // The word after a figure may be its multiplier.
  if (as === 'number') return parseNumber(`${raw} ${/^\p{L}+/u.exec(suffix)?.[0] ?? ''}`, context);
  const value = as === 'date' ? parseDate(raw, context) : as === 'string' ? raw : parseBoolean(raw);
  return value === null ? null : { value };
}

/**
 * Calls `read` until `getText` of its result has stopped changing. Only the time between two equal results counts
 * toward `STABLE_MS`: on a busy page, one call of `read` can take longer than that.
 */
async function readUntilStable<Result extends { isChanging: boolean; isCounting?: boolean }>(
  read: () => Promise<Result>,
  getText: (result: Result) => string,
  signal: AbortSignal,
): Promise<Result> {
  let result = await read();
  const startTime = performance.now();
  let changeTime = startTime;
  let readStartTime = startTime;
  while (result.isChanging && readStartTime - changeTime < STABLE_MS && changeTime - startTime < CHANGING_TIMEOUT_MS) {
    await sleep(POLL_MS, undefined, { signal });
    readStartTime = performance.now();
    const next = await read();
    if (next.isCounting || getText(next) !== getText(result)) changeTime = performance.now();
    result = next;
  }
  return result;
}

async function collectFromFrames<Item>(
  tab: Tab,
  signal: AbortSignal,
  list: (frame: Frame) => Promise<Item[]>,
): Promise<Item[]> {
  const inFrames = tab.childFrames.map((frame) => orElse(list(frame), CHILD_FRAME_MS, []));
  return (await Promise.all([tab.read(list, signal), ...inFrames])).flat();
}

/** Reads values, tables and the state of their data from the active tab. */
export class ValueReader {
  constructor(
    private readonly parts: Parts,
    private readonly call: Call,
  ) {}

  listDataRequests(): DataRequest[] {
    return this.parts.tabs.active.dataRequests.listRequests();
  }

  get hasSilentStream(): boolean {
    return this.parts.tabs.active.dataRequests.hasSilentStream;
  }

  /** The timers and animations that the page starts from now on still count as the last action's. */
  extendAction(): void {
    for (const frame of this.parts.tabs.active.frames.values()) frame.call('extendAction').catch(ignore);
  }

  /** Waits for a placeholder to resolve and for the text to be stable. Text that is not of the type is `target_missing`. */
  readValue(
    descriptor: ElementDescriptor,
    as: ScalarType,
    signal: AbortSignal,
  ): Promise<{ raw: string; value: OutputValue; isRounded?: boolean }> {
    const work = async (tab: Tab, deadline: AbortSignal): Promise<Reading> => {
      const read = (): Promise<Reading> =>
        search<Reading>(tab, descriptor, (frame) => frame.call('readValue', descriptor, as), deadline);
      return readUntilStable(read, ({ raw }) => raw, deadline);
    };
    return this.call('Reading the value', signal, work, READ_TIMEOUT_MS).then((reading) => {
      const { raw } = reading;
      const parsed = parseReading(reading, as, descriptor.suffix);
      if (parsed) return { raw, ...parsed };
      const problem = /\d/.test(raw) && as !== 'boolean' ? `is not a ${as} with only one reading` : `is not a ${as}`;
      throw new BrowserError('target_missing', `"${raw}", read${describeSource(descriptor)}, ${problem}.`);
    });
  }

  /** Scrolls to a value that is out of view, since pages fill in some only then. Resolves with whether it did. */
  revealValue(descriptor: ElementDescriptor, as: ScalarType, signal: AbortSignal): Promise<boolean> {
    return this.call('Finding the value', signal, async (tab, deadline) => {
      const results = await collectFromFrames(tab, deadline, async (frame) => [
        await frame.call('scrollToValue', descriptor, as),
      ]);
      if (results.includes(true)) await this.#settleAfterScroll(deadline);
      return results.includes(true);
    });
  }

  /** Whether the value, or without `descriptor` the top document, has not changed since the last input and still may. */
  isRedrawPending(descriptor: ElementDescriptor | null, as: OutputType, signal: AbortSignal): Promise<boolean> {
    return this.call('Reading the page', signal, async (tab, deadline) => {
      const check = async (frame: Frame): Promise<boolean[]> => [
        await frame.call('isRedrawPending', descriptor, as, tab.dataRequests.hasSilentStream),
      ];
      return (await (descriptor?.frame ? collectFromFrames(tab, deadline, check) : tab.read(check, deadline))).includes(
        true,
      );
    });
  }

  /** Reads the drawn rows, with the pointer off the table: rows under it show more than their data. */
  async readCollectionPage(
    descriptor: ElementDescriptor,
    pageNumber: number,
    signal: AbortSignal,
    neededRowCount = Infinity,
  ): Promise<CollectionPage> {
    // The arguments are sent as JSON, which has no Infinity.
    const rowCount = Math.min(neededRowCount, MAX_TABLE_ROWS + 1);
    const work = async (tab: Tab, deadline: AbortSignal): Promise<CollectionPage | OversizedPage> => {
      if (!tab.devices.isPointerAt(OFF_PAGE)) await tab.devices.move(OFF_PAGE);
      const read = (): Promise<CollectionPage | OversizedPage> =>
        search<CollectionPage | OversizedPage>(
          tab,
          descriptor,
          (frame) => frame.call('readCollectionPage', descriptor, pageNumber, rowCount),
          deadline,
        );
      return readUntilStable(read, (page) => ('rows' in page ? page.rows.map(({ key }) => key).join() : ''), deadline);
    };
    const page = await this.call('Reading the table', signal, work, READ_TIMEOUT_MS);
    if ('isOversized' in page) throw new OversizedTableError();
    return page;
  }

  scrollCollection(descriptor: ElementDescriptor, to: 'start' | 'forward' | 'end', signal: AbortSignal): Promise<void> {
    return this.call('Scrolling the table', signal, async (tab, deadline) => {
      tab.dataRequests.recordInput();
      tab.traffic.beginAction();
      tab.setAgentActing(true);
      await search(tab, descriptor, (frame) => frame.call('scrollCollection', descriptor, to), deadline);
      // Intersection observers run one frame after the scroll.
      await tab.read((main) => main.call('nextFrame'), deadline);
    });
  }

  /** Returns what a control holds, or null if the page has no such control now. */
  readControl(descriptor: ElementDescriptor, signal: AbortSignal): Promise<string | null> {
    return this.call('Reading a field', signal, async (tab, deadline) => {
      const values = await collectFromFrames(tab, deadline, async (frame) =>
        (await frame.call('frameName')) === (descriptor.frame ?? null)
          ? [await frame.call('readControl', descriptor)]
          : [],
      );
      return values.length === 1 ? (values[0] ?? null) : null;
    });
  }

  /** Makes the focused field report its change. */
  blurFocusedField(signal: AbortSignal): Promise<void> {
    return this.call('Leaving the field', signal, async (tab, deadline) => {
      await collectFromFrames(tab, deadline, (frame) => frame.call('blurFocusedField').then(() => []));
    });
  }

  /** Returns the text of all frames, without what their fields hold. */
  readVisibleText(signal: AbortSignal): Promise<string> {
    return this.call('Reading the page', signal, async (tab, deadline) =>
      (await collectFromFrames(tab, deadline, async (frame) => [await frame.call('readVisibleText')])).join('\n'),
    );
  }

  /** Returns the figures that CSS draws in the top document. */
  readGeneratedText(signal: AbortSignal): Promise<string> {
    return this.call('Reading the page', signal, (tab, deadline) =>
      tab.read((main) => main.call('readGeneratedText'), deadline),
    );
  }

  readFacts(signal: AbortSignal): Promise<PageFacts> {
    return this.call('Reading the page', signal, async (tab, deadline) => (await readPage(tab, [], deadline)).facts);
  }

  /** Resolves when no figure on the page is counting up. */
  waitForStableFigures(signal: AbortSignal): Promise<void> {
    return this.call('Reading the page', signal, async (tab, deadline) => {
      while (await tab.read((main) => main.call('hasCountingFigure'), deadline))
        await sleep(POLL_MS, undefined, { signal: deadline });
    });
  }

  /** The likely sites of the outputs, before it is known what their values are. */
  listValueCandidates(schema: OutputSchema, goal: string, signal: AbortSignal): Promise<ValueCandidate[]> {
    return this.call('Finding the values', signal, (tab, deadline) =>
      collectFromFrames(tab, deadline, (frame) => frame.call('listValueCandidates', schema, goal)),
    );
  }

  listCandidatesShowing(
    raw: string,
    as: OutputType,
    name: string,
    goal: string,
    signal: AbortSignal,
  ): Promise<ValueCandidate[]> {
    return this.call('Finding the value', signal, (tab, deadline) =>
      collectFromFrames(tab, deadline, (frame) => frame.call('listCandidatesShowing', raw, as, name, goal)),
    );
  }

  listCollectionCandidates(sample: ReportedRow | null, signal: AbortSignal): Promise<CollectionCandidate[]> {
    return this.call('Finding the table', signal, (tab, deadline) =>
      collectFromFrames(tab, deadline, (frame) => frame.call('listCollectionCandidates', sample)),
    );
  }

  /** Null when no text is at `point`, or when it cannot be found again in the way that `options` asks for. */
  pointAt(
    point: Point,
    as: OutputType | 'identity',
    signal: AbortSignal,
    options: AnchorOptions = {},
  ): Promise<Pointed | null> {
    const work = async (tab: Tab, deadline: AbortSignal): Promise<Pointed | null> => {
      checkInside(tab, point);
      const { frame, token, placement } = await reach(tab, point, deadline);
      // An identity's selector is read in the top document only.
      if (as === 'identity' && frame.id !== tab.id) return null;
      const pointed = await frame.call('pointAt', token, as, options);
      return pointed && { ...pointed, box: boxInViewport(pointed.box, placement) };
    };
    return this.call('Finding the value', signal, work, CALL_MS);
  }

  async #settleAfterScroll(signal: AbortSignal): Promise<void> {
    this.extendAction();
    await this.parts.tabs.active.read((main) => main.call('nextFrame'), signal);
    await settle(this.parts, signal);
  }
}
