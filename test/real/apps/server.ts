import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import net from 'node:net';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { vi } from 'vitest';

/** With no attempts allowed, glibc's resolver sends no query. */
const ENVIRONMENT = { PATH: '/usr/sbin:/usr/bin:/sbin:/bin', RES_OPTIONS: 'attempts:0' };
/** Terminates the process group when stdin closes, which also happens when the tests are interrupted. */
const SUPERVISOR_ARGUMENTS = ['-c', '"$@" & read _; kill 0', 'sh'];

export async function findFreePort(host) {
  const server = net.createServer().listen(0, host);
  await once(server, 'listening');
  const { port } = server.address();
  await server[Symbol.asyncDispose]();
  return port;
}

/** Creates a temporary directory for servers to run in. `close` terminates them and removes the directory. */
export function createServerDirectory(name) {
  const resources = new AsyncDisposableStack();
  const path = mkdtempSync(join(tmpdir(), `belay-${name}-`));
  resources.defer(() => rmSync(path, { recursive: true, force: true, maxRetries: 5 }));
  const directory = {
    path,
    close: () => resources.disposeAsync(),
    writeFiles(files) {
      for (const [file, text] of Object.entries(files)) {
        mkdirSync(dirname(join(path, file)), { recursive: true });
        writeFileSync(join(path, file), text);
      }
    },
    /** Resolves once the program accepts connections at `address`. */
    async startServer(command, address, environment = {}) {
      const child = spawn('sh', [...SUPERVISOR_ARGUMENTS, ...command], {
        cwd: path,
        detached: true,
        env: { ...ENVIRONMENT, ...environment },
      });
      let output = '';
      for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => (output += chunk));
      const closed = once(child, 'close');
      resources.defer(async () => {
        child.stdin.end();
        await closed;
      });
      const probeConnection = async () => {
        const socket = net.connect(address);
        await once(socket, 'connect');
        socket.destroy();
      };
      await vi.waitFor(probeConnection, { timeout: 60_000, interval: 100 }).catch(async () => {
        await directory.close();
        throw new Error(`${command[0]} did not start:\n${output}`);
      });
    },
    /** Starts PHP's built-in web server, with sessions and temporary files in this directory. Returns its origin. */
    async startPhpServer(host, root, settings = {}) {
      const port = await findFreePort(host);
      const iniSettings = { 'session.save_path': join(path, 'sessions'), sys_temp_dir: path, ...settings };
      mkdirSync(iniSettings['session.save_path']);
      const defines = Object.entries(iniSettings).flatMap(([key, value]) => ['-d', `${key}=${value}`]);
      const command = ['php', ...defines, '-S', `${host}:${port}`, '-t', root];
      await directory.startServer(command, { host, port }, { PHP_CLI_SERVER_WORKERS: '4' });
      return `http://${host}:${port}`;
    },
    deletePhpSessions() {
      rmSync(join(path, 'sessions'), { recursive: true });
      mkdirSync(join(path, 'sessions'));
    },
  };
  return directory;
}
