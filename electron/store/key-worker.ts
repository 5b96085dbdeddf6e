import { parentPort, workerData } from 'node:worker_threads';
// The package's main file would bring every algorithm along.
import { scrypt } from 'hash-wasm/dist/scrypt.umd.min.js';

const COST = { costFactor: 2 ** 17, blockSize: 8, parallelism: 1 };

const { password, salt } = workerData as Record<'password' | 'salt', Uint8Array>;
void scrypt({ password, salt, ...COST, hashLength: 32, outputType: 'binary' }).then((key) =>
  parentPort?.postMessage(key, []),
);
