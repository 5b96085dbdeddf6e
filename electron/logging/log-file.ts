import { appendFileSync, existsSync, mkdirSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import type ElectronLog from 'electron-log/node';
import { parseEntryTimes } from './log-entry';

const MAX_FILE_BYTES = 2 * 1024 * 1024;
const FILE_MODE = 0o600;

type Logger = ReturnType<typeof ElectronLog.create>;

const loggers = new Map<string, Logger>();

export function getLogFilePath(dataDirectory: string): string {
  return join(dataDirectory, 'logs', 'belay.log');
}

/** Creates the log file and its directory if they are missing, both private to the user. */
export function ensureLogFile(filePath: string): void {
  mkdirSync(dirname(filePath), { recursive: true, mode: 0o700 });
  appendFileSync(filePath, '', { mode: FILE_MODE });
}

/** The library is loaded at the first error, which keeps it out of the start-up time. */
function createLogger(filePath: string): Logger {
  const require = createRequire(import.meta.url);
  const logger = (require('electron-log/node') as typeof ElectronLog).create({ logId: filePath });
  logger.transports.console.level = false;
  // Otherwise the library searches for a package.json from the working directory, and writes nothing if there is none.
  logger.transports.file.setAppName('Belay');
  Object.assign(logger.transports.file, {
    resolvePathFn: () => filePath,
    maxSize: MAX_FILE_BYTES,
    transforms: [({ data }: { data: string[] }) => data.join('')],
    writeOptions: { flag: 'a', mode: FILE_MODE, encoding: 'utf8' },
  });
  return logger;
}

/** Appends `entry` synchronously, so that it survives an exit. Past `MAX_FILE_BYTES` the file becomes belay.old.log. */
export function appendToLogFile(filePath: string, entry: string): void {
  // electron-log never retries a file that it once failed to create, so that failure must happen here.
  ensureLogFile(filePath);
  const logger = loggers.get(filePath) ?? createLogger(filePath);
  loggers.set(filePath, logger);
  logger.error(entry);
}

/** Counts the entries written at or after `sinceMs`, in the current and the rotated file. */
export async function countLogEntries(filePath: string, sinceMs: number): Promise<number> {
  const filePaths = [filePath, filePath.replace(/\.log$/, '.old.log')].filter((path) => existsSync(path));
  const texts = await Promise.all(filePaths.map((path) => readFile(path, 'utf8')));
  return texts.flatMap(parseEntryTimes).filter((time) => time >= sinceMs).length;
}
