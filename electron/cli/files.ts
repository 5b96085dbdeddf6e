import { homedir } from 'node:os';
import { dirname, parse, resolve } from 'node:path';
import { Contract } from '#shared/contract';
import { Site } from '#shared/site';
import { validate } from '#shared/validate';
import { readJsonFile } from './json-file';

/** Paths in a task file count from the file's own folder, and a task without a name is called after the file. */
export function readTaskFile(file: string): Contract & { name: string } {
  const contract = validate(Contract, readJsonFile(file), file);
  const absolute = (path: string): string => resolve(dirname(file), path.replace(/^~(?=$|[\\/])/, homedir));
  return {
    ...contract,
    name: contract.name ?? parse(file).name.slice(0, 200),
    save_to: contract.save_to && absolute(contract.save_to),
    upload_paths: contract.upload_paths.map(absolute),
  };
}

export const readSiteFile = (file: string): Site => validate(Site, readJsonFile(file), file);
