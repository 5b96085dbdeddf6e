// The built command without its set-up, so that a source file edited during a test run starts no rebuild.
import { fileURLToPath } from 'node:url';
import { runCli } from '../../out/cli/cli.js';

const resolvePath = (path) => fileURLToPath(new URL(path, import.meta.url));
const args = ['-r', resolvePath('keychain-entry.mjs'), resolvePath('../..')];
const app = { program: process.env.BELAY_TEST_ELECTRON, args };
process.exitCode = await runCli(process.argv.slice(2), async () => app);
