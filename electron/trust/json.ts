export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Undefined when the text is not JSON. Whole numbers too long for a double stay text, so that two ids stay two. */
export function parseJson(text: string): unknown {
  const keepDigits = (_key: string, value: unknown, context?: { source?: string }): unknown =>
    typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER ? (context?.source ?? value) : value;
  try {
    return JSON.parse(text, /\d{16}/.test(text) ? keepDigits : undefined);
  } catch {
    return undefined;
  }
}
