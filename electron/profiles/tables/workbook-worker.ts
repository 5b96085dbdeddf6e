import { parentPort, workerData } from 'node:worker_threads';
import writeXlsxFile from 'write-excel-file/node';
import type { Sheet } from './write-table';

void writeXlsxFile((workerData as Sheet[]).map(({ name, grid }) => ({ sheet: name, data: grid, stickyRowsCount: 1 })))
  .toBuffer()
  .then((bytes) => parentPort?.postMessage(bytes, []));
