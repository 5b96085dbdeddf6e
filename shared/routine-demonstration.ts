import type { ElementDescriptor } from './descriptor';
import type { ControlState } from './model/expectation';
import type { ElementFacts } from './page';

/** What an operator's input reached: the element under the pointer, or the one with focus. */
export interface Touched {
  element: ElementDescriptor;
  facts: ElementFacts;
  field?: TouchedField;
  /** As it was before the input. */
  control?: ControlState;
  /** The element under the pointer when the page added this one. */
  revealedBy?: ElementDescriptor;
}

/** A field as it is after the input. What a sign-in field holds never leaves the page. */
export type TouchedField =
  | { kind: 'text'; value: string; multiline: boolean }
  | { kind: 'select'; value: string; changed: boolean }
  | { kind: 'username' | 'password' | 'totp' | 'card' };
