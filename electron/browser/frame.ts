import type { CDPSession } from 'playwright-core';
import { isProgrammingError, PageScriptError } from '../logging/programming-error';
import { abortable } from './deadline';
import type { PageApi } from './page/entry';
import { BrowserError } from './profile-browser';

/** An advertisement that hogs its own process must not hold up the page. */
export const CHILD_FRAME_MS = 3000;

type Method = keyof PageApi;

/** One document, reached through Belay's isolated world in it. A navigation makes a new one. */
export class Frame {
  constructor(
    readonly id: string,
    readonly session: CDPSession,
    readonly context: { id: number; uniqueId: string },
    /** Chromium never answers a call that a crash cut off. */
    private readonly crash: AbortSignal,
  ) {}

  async call<Name extends Method>(
    method: Name,
    ...parameters: Parameters<PageApi[Name]>
  ): Promise<Awaited<ReturnType<PageApi[Name]>>> {
    // One string crosses the protocol far faster than a structured value.
    const expression = `(async () => JSON.stringify([await belay.${method}(...${JSON.stringify(parameters)})]))()`;
    const { value } = await this.#evaluate(expression);
    return (JSON.parse(String(value)) as [Awaited<ReturnType<PageApi[Name]>>])[0];
  }

  /** The id of the frame inside an element that the page script remembered. */
  async frameIdOf(token: number): Promise<string | undefined> {
    const { objectId } = await this.#evaluate(`belay.recall(${token})`);
    if (!objectId) return undefined;
    const { node } = await this.session.send('DOM.describeNode', { objectId });
    await this.session.send('Runtime.releaseObject', { objectId });
    return node.frameId;
  }

  /** Makes the page script remember the element that holds a child frame. */
  async ownerOf(frameId: string): Promise<number> {
    const { backendNodeId } = await this.session.send('DOM.getFrameOwner', { frameId });
    const { object } = await this.session.send('DOM.resolveNode', {
      backendNodeId,
      executionContextId: this.context.id,
      objectGroup: 'owner',
    });
    const { result } = await this.session.send('Runtime.callFunctionOn', {
      objectId: object.objectId,
      functionDeclaration: 'function () { return belay.remember(this); }',
    });
    await this.session.send('Runtime.releaseObjectGroup', { objectGroup: 'owner' });
    return Number(result.value);
  }

  async #evaluate(expression: string): Promise<{ value?: unknown; objectId?: string }> {
    const { result, exceptionDetails } = await abortable(
      this.session.send('Runtime.evaluate', { expression, uniqueContextId: this.context.uniqueId, awaitPromise: true }),
      this.crash,
    );
    if (!exceptionDetails) return result;
    const { className, description = exceptionDetails.text } = exceptionDetails.exception ?? {};
    const error = new PageScriptError(description);
    // A DOMException is the browser's refusal, such as of storage access in a sandboxed document.
    if (className === 'DOMException')
      throw new BrowserError('bad_action', `The page could not be read: ${error.message}`);
    throw error;
  }
}

/** Whether a call failed because its document, frame or tab went away under it. */
export function isDocumentGone(error: unknown): boolean {
  return (
    !(error instanceof BrowserError) &&
    !isProgrammingError(error) &&
    /context|navigated|closed|detached|not found|no frame|not attached|active page/i.test(
      String(error).split('\n')[0] ?? '',
    )
  );
}
