import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';

/** Stands in for the OS keychain, which a test machine does not have. */
export const keychain = {
  wrap: async (key) => Buffer.from(key.toReversed()),
  unwrap: async (wrapped) => ({ key: Buffer.from(wrapped.toReversed()), outdated: false }),
};

export function createTempDirectory() {
  const folder = mkdtempSync(join(tmpdir(), 'belay-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  return folder;
}
