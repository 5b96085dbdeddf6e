import { z } from 'zod';

export const Cookie = z.object({
  name: z.string(),
  value: z.string(),
  /** With a leading dot it covers subdomains; without, the cookie is host-only. */
  domain: z.string(),
  path: z.string(),
  /** Seconds since 1970, or -1 for a session cookie. */
  expires: z.number(),
  httpOnly: z.boolean(),
  secure: z.boolean(),
  sameSite: z.enum(['Strict', 'Lax', 'None']).optional(),
  partitionKey: z.object({ topLevelSite: z.string(), hasCrossSiteAncestor: z.boolean() }).optional(),
  priority: z.enum(['Low', 'Medium', 'High']).optional(),
  /** The scheme and port of the URL that set the cookie. */
  sourceScheme: z.enum(['Unset', 'NonSecure', 'Secure']).optional(),
  sourcePort: z.int().optional(),
});
export type Cookie = z.infer<typeof Cookie>;

export type StorageKind = 'local' | 'session';
export type StorageItems = Record<string, string>;

/**
 * Items by storage key. A storage key is an origin or, for a frame inside another site, `ORIGIN/^0TOP_LEVEL_SITE`,
 * which is how Chromium partitions storage.
 */
export type WebStorage = Record<string, StorageItems>;

/** One storage area, as a page has it now. */
export interface StorageSnapshot {
  kind: StorageKind;
  storageKey: string;
  items: StorageItems;
}

export type StorageChange = Pick<StorageSnapshot, 'kind' | 'storageKey'> &
  (
    | { type: 'set'; name: string; value: string; oldValue?: string }
    | { type: 'remove'; name: string }
    | { type: 'clear' }
    | { type: 'snapshot'; items: StorageItems }
  );

/** What keeps a profile signed in, apart from the site storage in its directory. It is stored in the vault. */
export interface SignInState {
  cookies: Cookie[];
  /** Local storage. */
  storage: WebStorage;
  sessionStorage?: WebStorage;
  /** Imported databases by origin, in the form of Playwright's storage state, until a local browser has them. */
  indexedDb?: Record<string, unknown[]>;
}

export const isPartitionedKey = (storageKey: string): boolean => storageKey.includes('^');
