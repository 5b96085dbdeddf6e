// The format of exported history. The command line reads it without an owner, so nothing here loads a schema.

export type Sha256 = (text: string) => string;

/** The chains that are no run's: the ledger's entries, and the file's own first and last record. */
export const LEDGER_CHAIN = 'ledger';
export const EXPORT_CHAIN = 'export';
export const EXPORT_VERSION = 1;

/** One link of a chain. Its hash is the SHA-256 of the hash before it followed by `body`. */
export interface Link {
  chain: string;
  hash: string;
  body: string;
}

/** The last record, whose hash therefore covers the whole file. */
export interface Seal {
  type: 'export_sealed';
  seq: 2;
  chains: { chain: string; length: number; hash: string }[];
  /** Every line before this one, chained in the same way. */
  content: string;
}

const LINK = /^\{"chain":"([\w-]+)","hash":"([0-9a-f]{64})","event":(\{.*\})\}$/s;
const ROW = /^<(?:li|tr|header) data-shown="([0-9a-f]{16})"( data-record='([^']*)'.*)$/s;
const FOOTER = /^<footer data-record='([^']*)'/;

const escape = (text: string): string => text.replace(/[&<>']/g, (character) => `&#${character.charCodeAt(0)};`);
const unescape = (text: string): string => text.replace(/&#(\d\d);/g, (_, code) => String.fromCharCode(Number(code)));

export function jsonLine({ chain, hash, body }: Link): string {
  return `{"chain":"${chain}","hash":"${hash}","event":${body}}`;
}

/** One line of a page: a record, what is shown for it, and a digest by which an edit to that can be located. */
export function pageLine(link: Link, tag: 'li' | 'tr' | 'header', shown: string, sha256: Sha256): string {
  const content = shown.replace(/[\r\n]/g, (character) => `&#${character.charCodeAt(0)};`);
  const rest = ` data-record='${escape(jsonLine(link))}'>${content}</${tag}>`;
  return `<${tag} data-shown="${sha256(rest).slice(0, 16)}"${rest}`;
}

/** A page's last line. It shows the hash that covers the rest, so it can hold nothing but this. */
export function footerLine(seal: Link): string {
  return `<footer data-record='${escape(jsonLine(seal))}'><b>Chain hash</b><code>${seal.hash}</code><p>To see that nothing here was changed, run <code>belay audit check FILE --hash HASH</code> with the hash that the sender gave you.</p></footer></main></body></html>`;
}

function parseLink(text: string): Link | undefined {
  const [, chain, hash, body] = LINK.exec(text) ?? [];
  return chain && hash && body ? { chain, hash, body } : undefined;
}

/** The record on a line of either kind of file, and whether what the line shows is as it was written. */
export function readLine(line: string, sha256: Sha256): { link: Link; shownIntact: boolean } | undefined {
  const [, digest, rest = '', inRow] = ROW.exec(line) ?? [];
  const inFooter = FOOTER.exec(line)?.[1];
  const embedded = inRow ?? inFooter;
  const link = parseLink(embedded === undefined ? line : unescape(embedded));
  if (!link) return undefined;
  if (digest) return { link, shownIntact: sha256(rest).startsWith(digest) };
  return { link, shownIntact: inFooter === undefined || line === footerLine(link) };
}
