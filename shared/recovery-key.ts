/** Crockford's base 32, which omits the letters that are mistaken for digits. */
export const RECOVERY_KEY_ALPHABET = '0123456789ABCDEFGHJKMNPQRSTVWXYZ';
/** 160 bits. */
export const RECOVERY_KEY_LENGTH = 32;

const PREFIX = 'BELAY';
const PATTERN = new RegExp(`^[${RECOVERY_KEY_ALPHABET}]{${RECOVERY_KEY_LENGTH}}$`);

export function formatRecoveryKey(symbols: string): string {
  return PREFIX + symbols.replace(/.{4}/g, '-$&');
}

/** Returns the canonical spelling, or undefined if `text` is not a recovery key. Ignores case and separators. */
export function parseRecoveryKey(text: string): string | undefined {
  const compact = text
    .normalize('NFKC')
    .toUpperCase()
    .replace(/[^\p{L}\p{N}]/gu, '');
  const symbols = compact.slice(PREFIX.length).replaceAll('O', '0').replace(/[IL]/g, '1');
  return compact.startsWith(PREFIX) && PATTERN.test(symbols) ? formatRecoveryKey(symbols) : undefined;
}
