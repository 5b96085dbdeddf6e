import { randomBytes } from 'node:crypto';

/** Short enough to type, like `run_3f9a1c07d2be`. */
export function newId(kind: string): string {
  return `${kind}_${randomBytes(6).toString('hex')}`;
}
