import type { RowError } from '#shared/api/imports';
import { BelayError } from '#shared/errors';

/** Notes what is wrong with one row, so that the others are still checked. A locked vault is no row's fault. */
export function noteRowError(errors: RowError[], row: number, work: () => void): void {
  try {
    work();
  } catch (error) {
    if (!(error instanceof BelayError) || error.code === 'vault_locked') throw error;
    errors.push({ row, message: error.message });
  }
}
