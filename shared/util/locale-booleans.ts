const YES = /^(true|yes|on|enabled|ja|oui|sí|sim|sì|tak|evet|да|はい|예|是)$/i;
const NO = /^(false|no|off|disabled|nein|non|não|nee|nie|hayır|нет|いいえ|아니요|否)$/i;

/** Parses a yes or a no in any supported language. Returns null for any other text. */
export function parseBoolean(text: string): boolean | null {
  return YES.test(text) || (NO.test(text) ? false : null);
}
