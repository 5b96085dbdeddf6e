/** How files of each kind begin, in hexadecimal. */
const SIGNATURES: [extensions: RegExp, start: RegExp][] = [
  [/\.pdf$/, /^(?:..){0,1024}?255044462d/],
  [/\.png$/, /^89504e47/],
  [/\.jpe?g$/, /^ffd8ff/],
  [/\.gif$/, /^47494638/],
  [/\.webp$/, /^52494646/],
  [/\.(zip|xlsx|docx|pptx|od[tsp])$/, /^504b/],
  [/\.t?gz$/, /^1f8b/],
];

/** Why a file is not what its name says, or null. A site that has signed out answers a download with a web page. */
export function contentProblem(name: string, head: Uint8Array): string | null {
  if (head.length === 0) return `${name} is empty.`;
  const lowerName = name.toLowerCase();
  const start = head.subarray(0, 1030);
  // Many sites export a table as HTML under an `.xls` name, and spreadsheets open it.
  const text = new TextDecoder().decode(start);
  const webPage =
    /^\s*(<\?xml[^>]*>\s*)?<(!doctype html|html|head|body|script|meta|!--|(br|b|p|div|h\d|pre|table)[\s/>])/i.test(
      text,
    );
  if (webPage && !/\.(x?html?|xls|xml|svg|md)$/.test(lowerName))
    return `${name} is a web page, not the file that its name says.`;
  if (/\.(csv|tsv|xls)$/.test(lowerName) && /^\s*\{\s*"[^"]*"\s*:/.test(text))
    return `${name} is JSON, not the table that its name says.`;
  const signature = SIGNATURES.find(([extensions]) => extensions.test(lowerName))?.[1];
  const hex = Array.from(start, (byte) => byte.toString(16).padStart(2, '0')).join('');
  return !signature || signature.test(hex) ? null : `${name} does not begin as a file of that kind does.`;
}
