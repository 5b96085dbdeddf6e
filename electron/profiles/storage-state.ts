import { z } from 'zod';
import { BelayError } from '#shared/errors';

type StorageByOrigin = Record<string, Record<string, string>>;

/** Playwright writes a list of pairs; a script that saves `sessionStorage` writes an object. */
const StorageEntries = z.union([
  z
    .array(z.object({ name: z.string(), value: z.string() }))
    .transform((pairs) => Object.fromEntries(pairs.map(({ name, value }) => [name, value]))),
  z.record(z.string(), z.string()),
]);

const IndexedDatabase = z.looseObject({
  name: z.string(),
  version: z.int().min(1),
  stores: z.array(z.looseObject({ name: z.string(), records: z.array(z.looseObject({})) })),
});

const OriginState = z.object({
  origin: z.url({ protocol: /^https?$/ }).transform((url) => new URL(url).origin),
  localStorage: StorageEntries.nullish(),
  sessionStorage: StorageEntries.nullish(),
  indexedDB: z.array(IndexedDatabase).nullish(),
});

export interface OriginStorage {
  storage: StorageByOrigin;
  sessionStorage: StorageByOrigin;
  indexedDb: Record<string, z.infer<typeof IndexedDatabase>[]>;
}

/** Reads the `origins` of Playwright's storage state. Throws `bad_input`: part of a sign-in is of no use. */
export function parseOriginStorage(origins: unknown): OriginStorage {
  const { data, error } = z.array(OriginState).safeParse(origins ?? []);
  if (!data) {
    // Deeper parts of the path may be storage keys, which can be secret.
    const path = ['origins', ...(error?.issues[0]?.path.slice(0, 2) ?? [])].join('.');
    throw new BelayError('bad_input', `The storage state's "${path}" is missing or not valid. Save it again.`);
  }
  const result: OriginStorage = { storage: {}, sessionStorage: {}, indexedDb: {} };
  for (const { origin, localStorage, sessionStorage, indexedDB } of data) {
    if (Object.keys(localStorage ?? {}).length > 0)
      result.storage[origin] = { ...result.storage[origin], ...localStorage };
    if (Object.keys(sessionStorage ?? {}).length > 0)
      result.sessionStorage[origin] = { ...result.sessionStorage[origin], ...sessionStorage };
    if (indexedDB?.length) result.indexedDb[origin] = indexedDB;
  }
  return result;
}

export function listOrigins({ storage, sessionStorage, indexedDb }: OriginStorage): string[] {
  return Object.keys({ ...storage, ...sessionStorage, ...indexedDb });
}
