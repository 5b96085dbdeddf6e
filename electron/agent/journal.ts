import { CheckName } from '#shared/checks';
import type { Actor, Caller, NewEvent } from '#shared/events';
import type { ServiceWait } from '#shared/model/service-wait';
import { isWorking, type Run } from '#shared/run';
import type { Store } from '../store/store';
import { createRedactor, type Redactor } from '../trust/redactor';

/** Belay's own words and ids. A password such as "click" must not turn them into something else. */
const STRUCTURE =
  /^(type|kind|outcome|effect|trigger|part_of|step_key|permission|actor|choice|state|occasion|status|holder|decision|as|what|button|method|id|\w+_id|binding|screenshot|fingerprint|cause|sha256)$/;
/** Under these keys everything comes from a page or a model. */
const FOREIGN = /^(raw|output|value|evidence)$/;

/** A run's way into the log. Everything passes the redactor once, here, before it is stored or sent anywhere. */
export class Journal {
  redactor: Redactor;
  readonly #recordedTypes = new Set<NewEvent['type']>();

  constructor(
    private readonly store: Store,
    public run: Run,
    private readonly caller: Caller,
    private secrets: string[] = [],
  ) {
    this.redactor = createRedactor(secrets);
  }

  /** How long the run has worked by now, in milliseconds. Waiting for a person or a service is no work. */
  get worked(): number {
    const { milliseconds, updated_at } = this.run;
    return milliseconds + (isWorking(this.run) ? Date.now() - updated_at : 0);
  }

  keepSecret(...secrets: string[]): void {
    this.secrets = [...this.secrets, ...secrets];
    this.redactor = createRedactor(this.secrets);
  }

  #redact(value: unknown, key: string): unknown {
    if (FOREIGN.test(key)) return this.redactor.value(value);
    if (typeof value === 'string') {
      const own =
        STRUCTURE.test(key) ||
        (key === 'name' && CheckName.safeParse(value).success) ||
        (key === 'reason' && /^\w+$/.test(value));
      return own ? value : this.redactor.text(value);
    }
    if (Array.isArray(value)) return value.map((member) => this.#redact(member, key));
    if (typeof value !== 'object' || value === null) return value;
    return Object.fromEntries(Object.entries(value).map(([name, member]) => [name, this.#redact(member, name)]));
  }

  redact<Value extends object>(value: Value): Value {
    return this.#redact(value, '') as Value;
  }

  record(event: NewEvent, actor: Actor = 'belay', caller: Caller = this.caller): void {
    this.run = this.store.log.append(this.run.id, { actor, caller }, this.redact(event));
    this.#recordedTypes.add(event.type);
  }

  /** Whether this instance has recorded an event of `type`. */
  hasRecorded(type: NewEvent['type']): boolean {
    return this.#recordedTypes.has(type);
  }

  /** Records that the run waits for a service or, given null, that a wait that it recorded has ended. */
  recordWait(wait: ServiceWait | null): void {
    if (wait) this.record({ type: 'wait_started', ...wait });
    else if (this.run.wait) this.record({ type: 'wait_ended' });
  }

  note(text: string, raw?: unknown): void {
    this.record({ type: 'noted', text, raw });
  }
}
