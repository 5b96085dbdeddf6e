import { InvalidArgumentError, Option } from 'commander';
import { ENCODING_NAMES } from '#shared/import-options';

export const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export function number(value: string): number {
  if (!/^\d+(\.\d+)?$/.test(value)) throw new InvalidArgumentError('It must be a number, like 20 or 1.5.');
  return Number(value);
}

export function collectPair(pair: string, earlier: Record<string, string> = {}): Record<string, string> {
  const split = pair.indexOf('=');
  if (split < 1) throw new InvalidArgumentError('It must look like NAME=VALUE.');
  return { ...earlier, [pair.slice(0, split)]: pair.slice(split + 1) };
}

export function createEncodingOption(description: string): Option {
  const names = Object.keys(ENCODING_NAMES);
  return new Option('--encoding <name>', `${description}, if not UTF-8, such as windows-1252`).argParser((name) => {
    if (names.includes(name.toLowerCase())) return name.toLowerCase();
    throw new InvalidArgumentError(`It must be one of ${names.join(', ')}.`);
  });
}

/** The most rows that the API gives at once. */
export const ALL_ROWS = 100_000;
