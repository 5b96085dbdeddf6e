import { setTimeout as delay } from 'node:timers/promises';
import type { WritePermission } from '#shared/permissions';
import { getCoverageKey, type RequestTrigger } from '#shared/request-rule';
import type { HeldRequest } from './held-request';
import type { OperatorPrompter } from './operator-prompter';
import type { RunContext } from './run-context';

/** Requests that start within this time of the first form one question. */
const GATHER_MS = 250;
const MAX_REQUESTS_PER_QUESTION = 20;

interface UnknownRequest {
  held: HeldRequest;
  /** The class that it gets if it is a write. */
  permission: WritePermission;
  /** False once an answer, in this run or another, has classified it. */
  isUnknown: () => boolean;
}

function describeTrigger({ origin, attribution }: HeldRequest): string {
  const step = attribution?.action.description;
  if (origin === 'timer') return 'by itself, on a timer';
  if (origin === 'entry') return 'by itself, as it opened';
  if (!step) return 'after the controls were handed back';
  if (origin === 'load') return `by itself, as it opened after this step: ${step}`;
  return attribution.inProgress ? `for this step: ${step}` : `some time after this step: ${step}`;
}

/** Asks what unknown requests do. Those of one step, with the same kind of trigger, form one question. */
export class RequestPrompter {
  readonly #gathering = new Map<RequestTrigger, { requests: UnknownRequest[]; answered: Promise<void> }>();
  #previous: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly context: RunContext,
    private readonly prompter: OperatorPrompter,
  ) {}

  /** Resolves once the site has a rule for `request`. Throws the `write_blocked` stop if nobody answers. */
  ask(request: UnknownRequest): Promise<void> {
    const trigger = request.held.origin === 'input' ? 'input' : 'page';
    const open = this.#gathering.get(trigger);
    if (open && open.requests.length < MAX_REQUESTS_PER_QUESTION) {
      open.requests.push(request);
      return open.answered;
    }
    const requests = [request];
    const answered = Promise.all([this.#previous, delay(GATHER_MS)]).then(() => {
      if (this.#gathering.get(trigger)?.requests === requests) this.#gathering.delete(trigger);
      return this.#askNow(
        requests.filter(({ isUnknown }) => isUnknown()),
        trigger,
      );
    });
    this.#gathering.set(trigger, { requests, answered });
    this.#previous = answered;
    return answered;
  }

  async #askNow(unknown: UnknownRequest[], trigger: RequestTrigger): Promise<void> {
    const byKey = new Map(unknown.map((request) => [getCoverageKey(request.held.signature), request]));
    const [first] = byKey.values();
    if (!first) return;
    const { siteId } = this.context;
    const requests = [...byKey.values()].map(({ held: { signature, description }, permission }) => ({
      description,
      rule: { match: signature.match, signature: signature.signature },
      permission,
    }));
    const [subject, verb] = requests.length > 1 ? ['them', 'they change'] : ['it', 'it changes'];
    const typed = unknown.some(({ held }) => held.signature.hasTypedText) ? ', with text that was typed' : '';
    await this.prompter.ask(
      {
        kind: 'request_class',
        title: requests.map(({ description }) => description).join('; '),
        detail: `The page sent ${subject} ${describeTrigger(first.held)}${typed}. Belay cannot tell whether ${verb} anything, and will remember the answer for this site.`,
        binding: JSON.stringify([siteId, ...[...byKey.keys()].toSorted()]),
        trigger,
        requests,
        rule: requests[0]?.rule,
        site_id: siteId,
      },
      'write_blocked',
    );
  }
}
