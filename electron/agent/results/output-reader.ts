import { type Action, getTargetElement } from '#shared/action';
import type { ElementDescriptor } from '#shared/descriptor';
import { convertColumns } from '#shared/model/collection';
import type { OutputEvidence, OutputValue } from '#shared/output';
import { describeSource } from '#shared/routine-text';
import { BrowserError } from '../../browser/profile-browser';
import type { DataReadiness, WaitOptions } from '../../sessions/data-readiness';
import { TransientError } from '../errors';
import type { Files } from '../files';
import type { RunContext } from '../run-context';
import { type TableDriver, TableReader } from './table-reader';

type ReadAction = Extract<Action, { kind: 'read' }>;

/** Takes a routine's `read` steps, once the page has the data for them. */
export class OutputReader {
  /** Where each value came from. */
  readonly evidence: OutputEvidence = {};

  constructor(
    private readonly context: RunContext,
    private readonly driver: TableDriver & { requireData(options: WaitOptions): Promise<void> },
    private readonly readiness: DataReadiness,
    private readonly files: Files,
  ) {}

  /** With `followsInput`, the page's last input was a step that changed something, so a value may be redrawn after it. */
  async read(
    action: ReadAction,
    stepIndex: number | undefined,
    followsInput: boolean,
  ): Promise<OutputValue | undefined> {
    const { journal, routine, scope, session, signal } = this.context;
    if (action.as === 'file') return this.files.saved.at(-1);
    const element = getTargetElement(action);
    if (!element) throw new BrowserError('bad_action', 'A value is read from an element, never from a point.');
    const steps = routine?.steps ?? [];
    const waitOptions = {
      scope: 'all',
      isStrict: steps[stepIndex ?? -1]?.expect !== undefined,
      toleratesLoadFailures: element.redrawn === false,
    } as const;
    await this.driver.requireData(waitOptions);
    if (element.redrawn && followsInput) {
      const isPending = (): Promise<boolean> => session.browser.values.isRedrawPending(element, action.as, signal);
      const problem = await this.readiness.waitForRedraw(isPending, waitOptions, signal);
      if (problem) throw new TransientError(problem);
    }
    const location = { url: journal.run.url ?? '', step: journal.run.steps };
    if (action.as !== 'table') {
      const { raw, value } = await this.#readScalar(element, action.as, waitOptions);
      this.evidence[action.name] = { raw, ...location };
      return value;
    }
    const isPageNeeded = (stepIndex ?? 0) < steps.length - 1 || scope.contract.success !== undefined;
    const { rows, context } = await new TableReader(this.context, this.driver, element, action.max_rows).read(
      isPageNeeded,
    );
    const lines = [Object.keys(element.columns ?? {}), ...rows.slice(0, 200).map((row) => Object.values(row))];
    this.evidence[action.name] = { raw: lines.map((cells) => cells.join('\t')).join('\n'), ...location };
    return convertColumns(rows, context);
  }

  async #readScalar(
    element: ElementDescriptor,
    as: Exclude<ReadAction['as'], 'table' | 'file'>,
    waitOptions: WaitOptions,
  ): Promise<{ raw: string; value: OutputValue }> {
    const { session, signal } = this.context;
    const { values } = session.browser;
    if (await values.revealValue(element, as, signal)) await this.driver.requireData(waitOptions);
    const reading = await values.readValue(element, as, signal);
    if (reading.isRounded && !element.rounded)
      throw new BrowserError(
        'target_missing',
        `"${reading.raw}", read${describeSource(element)}, is rounded. In the recording the figure was exact.`,
      );
    return reading;
  }
}
