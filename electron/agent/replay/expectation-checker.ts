import { setTimeout as delay } from 'node:timers/promises';
import { extname } from 'node:path';
import type { ExpectedWrite, ReadBack, StepExpectation } from '#shared/model/expectation';
import { holdsText } from '#shared/util/field-text';
import type { PageView } from '../../browser/profile-browser';
import type { DataReadiness } from '../../sessions/data-readiness';
import { halt } from '../../sessions/halt';
import { contentProblem } from '../../trust/file-content';
import type { RequestSignature } from '../../trust/requests/signature';
import { ALERT_NOTICE, findNewAlert, hasNewDialog } from '../../trust/results/page-changes';
import { showsEnteredText } from '../../trust/results/read-back';
import { getUrlPattern, isExpectedWrite, isSimilarPath } from '../../trust/results/request-match';
import type { Files } from '../files';
import type { HeldRequest } from '../held-request';
import type { RunContext } from '../run-context';

const EFFECT_TIMEOUT_MS = 10_000;
const DOWNLOAD_TIMEOUT_MS = 60_000;
const READ_BACK_TIMEOUT_MS = 5000;
const POLL_MS = 25;

interface SentWrite {
  signature: RequestSignature;
  pageUrl: string;
}

/** One step of a replay, from just before its input. */
export interface StepAttempt {
  expect: StepExpectation;
  before: PageView;
  startTime: number;
  fileCount: number;
  /** The link that the step clicks. */
  href: string | null;
  /** The control already held the value, so nothing that a change causes is required. */
  isUnchanged: boolean;
  /** The text that the step enters, if it does. */
  text: string | undefined;
}

/** Waits for what a routine's step caused when it was recorded, and says what is different this time. */
export class ExpectationChecker {
  /** The writes that have been sent, and that no step has been credited with. */
  readonly #unclaimedWrites: SentWrite[] = [];

  constructor(
    private readonly context: RunContext,
    private readonly readiness: DataReadiness,
    private readonly files: Files,
  ) {}

  /** Throws unless the routine recorded this write. It may have been at another step: a page's timing varies. */
  admitWrite(
    { signature, description, signatureContext: { pageUrl = '' } }: HeldRequest,
    isStepRecorded: boolean,
  ): void {
    const recorded = this.context.routine?.steps.flatMap(({ expect }) => expect?.writes ?? []) ?? [];
    if (isStepRecorded && !recorded.some((write) => isExpectedWrite(write, signature, pageUrl)))
      throw halt('routine_drift', `The page was about to send ${description}, which the recording did not send.`);
    this.#unclaimedWrites.push({ signature, pageUrl });
  }

  /** Waits for the expected requests to start, and for the write, the URL and the download. */
  async waitForEffects(step: StepAttempt, waitForData: () => Promise<void>): Promise<void> {
    const { expect, isUnchanged, text, before } = step;
    const { session, signal } = this.context;
    const { browser } = session;
    await waitForData();
    if (isUnchanged) return;
    // A field that saves on change does so only when it is left.
    const carriesText = ({ signature }: SentWrite): boolean =>
      signature.leaves.some(([, value]) => holdsText(value, text ?? ''));
    const isSaveDue =
      text !== undefined &&
      expect.writes?.some(({ optional }) => !optional) &&
      !this.#unclaimedWrites.some(carriesText);
    if (isSaveDue && !browser.dialog) {
      await browser.values.blurFocusedField(signal);
      await browser.settle(signal);
    }
    const hasLeftPage = (): boolean => browser.identity.getPageUrl() !== before.facts.url;
    const waits: [isDone: () => boolean, timeoutMs: number][] = [
      [() => this.#listUnseenDelays(step).length === 0, Math.max(0, ...this.#listUnseenDelays(step))],
      [() => this.#listMissingWrites(expect).length === 0, EFFECT_TIMEOUT_MS],
      [() => expect.url === undefined || hasLeftPage(), EFFECT_TIMEOUT_MS],
      [
        () =>
          expect.download === undefined ||
          this.files.saved.length > step.fileCount ||
          this.files.hasFailedDownload ||
          (expect.url === undefined && hasLeftPage()),
        DOWNLOAD_TIMEOUT_MS,
      ],
    ];
    for (const [isDone, timeoutMs] of waits) {
      if (isDone()) continue;
      const deadline = performance.now() + timeoutMs;
      while (!isDone() && !browser.dialog && performance.now() < deadline) {
        await delay(POLL_MS, null, { signal });
        if (expect.requests) browser.values.extendAction();
      }
      await browser.settle(signal);
      await waitForData();
    }
  }

  /** Returns how the step's effect differs from the recording, or null. */
  async findDrift(step: StepAttempt, after: PageView): Promise<string | null> {
    const { expect, before, isUnchanged } = step;
    const { dialog } = this.context.session.browser;
    const missingWrites = this.#listMissingWrites(expect);
    this.#claimWrites(expect);
    if (!expect.dialog && (dialog || hasNewDialog(before.facts, after.facts)))
      return `A dialog opened that the recording did not have${dialog ? `: "${dialog.message}"` : '.'}`;
    const alert =
      after.notices.map((notice) => ALERT_NOTICE.exec(notice)?.[1]).find(Boolean) ??
      findNewAlert(before.facts, after.facts);
    if (alert !== undefined && !expect.alert)
      return `The page showed an alert that the recording did not have: "${alert}"`;
    const otherChoice = expect.choice && !dialog && (await this.findMissingReadBack([expect.choice]));
    if (otherChoice) return `The list shows "${otherChoice.actual ?? ''}", not "${otherChoice.text}".`;
    if (isUnchanged) return null;
    if (missingWrites[0]) return `The page did not send ${missingWrites[0].match}, as it did in the recording.`;
    const url = getUrlPattern(after.facts.url, this.readiness.accountNames);
    if (
      expect.url !== undefined &&
      after.facts.url !== step.href &&
      !isSimilarPath(expect.url, url, () => after.facts.url !== before.facts.url)
    )
      return `It led to ${url}, and in the recording to ${expect.url}.`;
    const [request] = expect.requests?.filter(({ response }) => response !== 'failed') ?? [];
    const hasRequested = this.readiness.listRequests().some(({ startTime }) => startTime >= step.startTime);
    if (
      request &&
      step.text === undefined &&
      !hasRequested &&
      after.facts.text === before.facts.text &&
      after.facts.url === before.facts.url
    )
      return `The page did not change, and did not request ${request.match}, as it did in the recording.`;
    return expect.download === undefined ? null : this.#findDownloadProblem(step);
  }

  /** Whether the page has started to show each text that the step reads back. A field that still holds it proves nothing. */
  async showsWrittenText({ expect, before }: StepAttempt): Promise<boolean> {
    const { session, signal } = this.context;
    const texts = (expect.read_back ?? []).flatMap(({ text, element }) => (element ? [] : text));
    if (texts.length === 0 || session.browser.dialog) return false;
    const pageText = await session.browser.values.readVisibleText(signal);
    return texts.every((text) => showsEnteredText(pageText, text) && !showsEnteredText(before.facts.text, text));
  }

  /** Returns the first value that the page does not show, with what its control holds instead. */
  async findMissingReadBack(expected: readonly ReadBack[]): Promise<{ text: string; actual: string | null } | null> {
    const { session, signal } = this.context;
    const { values } = session.browser;
    const deadline = performance.now() + READ_BACK_TIMEOUT_MS;
    for (const { text, element } of expected) {
      for (;;) {
        const actual = element ? await values.readControl(element, signal) : null;
        if (
          element
            ? actual !== null && holdsText(actual, text)
            : showsEnteredText(await values.readVisibleText(signal), text)
        )
          break;
        if (performance.now() > deadline) return { text, actual };
        await delay(4 * POLL_MS, null, { signal });
      }
    }
    return null;
  }

  async #findDownloadProblem({ expect, fileCount }: StepAttempt): Promise<string | null> {
    await this.files.moving;
    const file = this.files.saved.length > fileCount ? (await this.files.heads()).at(-1) : undefined;
    if (!file)
      return this.files.hasFailedDownload
        ? 'Its download broke off.'
        : 'No file was downloaded, as one was in the recording.';
    const extension = extname(file.name).slice(1).toLowerCase();
    return (
      contentProblem(file.name, file.head) ??
      (extension === expect.download
        ? null
        : `It downloaded ${file.name}, and in the recording a .${expect.download} file.`)
    );
  }

  /** How long each expected request that has not started may still take. Other accounts need not send them all. */
  #listUnseenDelays({ expect, startTime }: StepAttempt): number[] {
    const started = this.readiness.listRequests().filter((request) => request.startTime >= startTime);
    const seen = new Set(started.map((request) => this.readiness.getKeys(request).match));
    return (expect.requests ?? [])
      .filter(
        ({ match, response, delay_ms }) =>
          response !== 'failed' && !seen.has(match) && (delay_ms !== undefined || seen.size === 0),
      )
      .map(({ delay_ms = 0 }) => 1.5 * delay_ms + 500);
  }

  #listMissingWrites({ writes = [] }: StepExpectation): ExpectedWrite[] {
    return writes.filter(
      (write) =>
        !write.optional &&
        !this.#unclaimedWrites.some(({ signature, pageUrl }) => isExpectedWrite(write, signature, pageUrl)),
    );
  }

  #claimWrites({ writes = [] }: StepExpectation): void {
    const others = this.#unclaimedWrites.filter(
      ({ signature, pageUrl }) => !writes.some((write) => isExpectedWrite(write, signature, pageUrl)),
    );
    this.#unclaimedWrites.splice(0, Infinity, ...others);
  }
}
