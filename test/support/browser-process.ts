import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { vi } from 'vitest';
import { findBrowser } from '../../electron/browser/discover';

export const { executable, build } = await findBrowser(process.env.BELAY_BROWSER ?? null);

/** Writes a shell script that stands in for the browser. In `lines`, `$browser` is the real one. */
export function writeWrapper(directory, lines, { name = 'chromium', product = build.product, suffix = '' } = {}) {
  const file = join(directory, name);
  const version = `[ "$1" = --version ] && exec echo '${product} ${build.version}${suffix}'`;
  writeFileSync(file, `#!/bin/sh\nbrowser='${executable}'\n${version}\n${lines}\n`, { mode: 0o755 });
  return file;
}

/** Starts Xvfb and sets `DISPLAY` to it. */
export async function startVirtualDisplay() {
  const server = spawn('Xvfb', ['-displayfd', '1', '-screen', '0', '1280x900x24'], {
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  const [number] = await once(server.stdout, 'data');
  vi.stubEnv('DISPLAY', `:${String(number).trim()}`);
  return { [Symbol.dispose]: () => void server.kill() };
}
