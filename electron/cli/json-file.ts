import { readFileSync, statSync } from 'node:fs';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { BelayError, messageOf } from '#shared/errors';
import { parseJsonText } from '#shared/util/json-text';

const MAX_MEGABYTES = 10;

function readText(file: string): string {
  try {
    if (statSync(file).size > MAX_MEGABYTES * 1024 * 1024) throw new Error(`It is larger than ${MAX_MEGABYTES} MB.`);
    return legacyHookDecode(readFileSync(file), 'utf-8');
  } catch (error) {
    const isMissing = (error as NodeJS.ErrnoException).code === 'ENOENT';
    throw new BelayError(
      'bad_input',
      isMissing ? `There is no file ${file}.` : `${file} cannot be read. ${messageOf(error)}`,
    );
  }
}

export function readJsonFile(file: string): unknown {
  return parseJsonText(readText(file), file);
}
