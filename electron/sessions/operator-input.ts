import type { LiveInput } from '#shared/live';
import type { Account } from '#shared/profile';
import type { RequestFacts } from '#shared/request';
import type { SignatureContext } from '../trust/requests/signature';
import { SignatureContextTracker } from '../trust/requests/signature-context';

/** Bit values of Alt, Control and Meta in the `modifiers` of an input. */
const COMMAND_MODIFIERS = 0b111;

/** What an operator has typed, and whether the open page has had any input from them. */
export class OperatorInputTracker {
  readonly #signatureContext: SignatureContextTracker;
  /** The text typed since the focus last moved. */
  #currentText = '';
  #hasInput = false;

  constructor(account: Account | null) {
    this.#signatureContext = new SignatureContextTracker(account);
  }

  get hasInput(): boolean {
    return this.#hasInput;
  }

  recordInput(input: LiveInput, pageUrl: string): void {
    if (input.kind === 'wheel' || input.kind === 'text' || ('phase' in input && input.phase === 'down'))
      this.#signatureContext.recordInput(pageUrl);
    if (input.kind === 'text') return this.#type(this.#currentText + input.text);
    if (input.kind === 'wheel') this.#hasInput = true;
    if ((input.kind !== 'key' && input.kind !== 'mouse') || input.phase !== 'down') return;
    this.#hasInput = true;
    const key = input.kind === 'key' && (input.modifiers & COMMAND_MODIFIERS) === 0 ? input.key : '';
    if (key === 'Backspace') this.#type(this.#currentText.slice(0, -1));
    else if (/^.$/u.test(key)) this.#type(this.#currentText + key);
    else if (key !== 'Shift') this.#currentText = '';
  }

  /** Returns the context for the signature of `request`. */
  recordRequest(request: RequestFacts, pageUrl: string): SignatureContext {
    if (request.topLevel && !request.probe) this.#hasInput = false;
    return this.#signatureContext.recordRequest(request, pageUrl, this.#currentText);
  }

  #type(text: string): void {
    this.#hasInput = true;
    this.#signatureContext.recordTypedText(text, this.#currentText !== '');
    this.#currentText = text;
  }
}
