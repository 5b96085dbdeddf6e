/** File systems allow 255 bytes; the rest is room for a number that tells two files apart. */
const LONGEST_STEM_BYTES = 200;
const DEVICE_NAME = /^(con|prn|aux|nul|com[0-9¹²³]|lpt[0-9¹²³]|conin\$|conout\$) *(\.|$)/i;

/** A name from a page or a model as one visible file name that every system accepts. */
export function safeFileName(name: string): string {
  const cleaned = (name.toWellFormed().normalize('NFC').split(/[/\\]/).findLast(Boolean) ?? '')
    .slice(-2000)
    .replace(/\p{Cf}/gu, '')
    .replace(/[\p{Cc}<>:"|?*]/gu, '_')
    .replace(/[.\s]+$/, '');
  const extension = /\.[A-Za-z0-9]{1,10}$/.exec(cleaned)?.[0] ?? '';
  const stem = cleaned.slice(0, cleaned.length - extension.length).replace(/^[-.\s]+/, '');
  const { read } = new TextEncoder().encodeInto(stem, new Uint8Array(LONGEST_STEM_BYTES));
  const safe =
    (stem
      .slice(0, read)
      .toWellFormed()
      .replace(/[.\s]+$/, '') || 'download') + extension;
  return DEVICE_NAME.test(safe) ? `_${safe}` : safe;
}
