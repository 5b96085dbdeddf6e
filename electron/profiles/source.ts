import { readFile, stat } from 'node:fs/promises';
import type { Source } from '#shared/api/imports';
import { BelayError } from '#shared/errors';
import { withPath } from './files';

const MAX_MEGABYTES = 32;

function assertSizeLimit(byteCount: number): void {
  if (byteCount > MAX_MEGABYTES * 2 ** 20)
    throw new BelayError('bad_input', `That is more than ${MAX_MEGABYTES} MB. Split it into several files.`);
}

export async function readSource(source: Source): Promise<Buffer> {
  if ('text' in source) {
    assertSizeLimit(source.text.length);
    return Buffer.from(source.text);
  }
  return withPath(source.path, async () => {
    const info = await stat(source.path);
    if (!info.isFile()) throw new BelayError('bad_input', `${source.path} is not a file.`);
    assertSizeLimit(info.size);
    return readFile(source.path);
  });
}

/** Decodes `bytes` in the encoding of `source`, with every line ending as `\n`. */
export async function decodeSource(bytes: Buffer, source: Source): Promise<string> {
  const encoding = ('path' in source && source.encoding) || 'utf-8';
  // Loaded on demand: the module holds the multi-byte encodings' tables.
  const { legacyHookDecode } = await import('@exodus/bytes/encoding.js');
  const text = legacyHookDecode(bytes, encoding);
  const invalidIndex = text.search(/[\0\ufffd]/);
  if (invalidIndex >= 0)
    throw new BelayError(
      'bad_input',
      `The file is not ${encoding.toUpperCase()} text: line ${getLineNumber(text, invalidIndex)} has an invalid character. ` +
        'Choose its encoding (on the command line, for example, --encoding windows-1252), or save it as "CSV UTF-8" or .xlsx.',
    );
  return text.replace(/\r+\n?/g, '\n');
}

/** The line, counted from 1, of the character at `index`. */
export function getLineNumber(text: string, index: number): number {
  let lineNumber = 1;
  for (let end = text.indexOf('\n'); end >= 0 && end < index; end = text.indexOf('\n', end + 1)) lineNumber++;
  return lineNumber;
}

/** The trimmed, non-empty lines of `text`. Throws `bad_input` before it splits off more than `maxLineCount`. */
export function splitLines(text: string, maxLineCount: number): { row: number; text: string }[] {
  const lines = text.split('\n', maxLineCount + 1);
  if (lines.length > maxLineCount)
    throw new BelayError('bad_input', `That is more than ${maxLineCount.toLocaleString('en')} lines. Split the file.`);
  return lines.map((line, index) => ({ row: index + 1, text: line.trim() })).filter((line) => line.text);
}
