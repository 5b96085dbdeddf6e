export const ERROR_CODES = [
  'bad_input',
  'not_found',
  'conflict',
  'forbidden',
  'vault_locked',
  'cancelled',
  'failed',
] as const;
export type ErrorCode = (typeof ERROR_CODES)[number];

/** An error whose message is written for the operator: it names the cause and, where there is one, the fix. */
export class BelayError extends Error {
  override name = 'BelayError';
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

/** Turns down bad input. */
export function refuse(message: string): never {
  throw new BelayError('bad_input', message);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
