import type { Environment } from '#shared/environment';
import { formatEntry, type Redact } from './log-entry';
import { appendToLogFile, getLogFilePath } from './log-file';

/** Returns a function that masks the stored secrets and `extraSecrets`. Throws if the stored secrets cannot be read. */
type RedactorFactory = (extraSecrets: string[]) => Redact;

/** The console has two open logs while it shows the practice workspace. */
const openLogs = new Set<{ filePath: string; createRedactor: RedactorFactory }>();
const extraSecrets = new Set<string>();

/** Makes `logError` write to the log file of `dataDirectory` until the result is disposed. Does no I/O itself. */
export function openLog(dataDirectory: string, createRedactor: RedactorFactory): Disposable {
  const log = { filePath: getLogFilePath(dataDirectory), createRedactor };
  openLogs.add(log);
  return { [Symbol.dispose]: () => void openLogs.delete(log) };
}

/** Registers the API keys and proxy logins in `environment` for redaction, since no vault holds them. */
export function registerEnvironmentSecrets(environment: Environment): void {
  for (const [name, value] of Object.entries(environment))
    if (value && (name.endsWith('_API_KEY') || (/_proxy$/i.test(name) && value.includes('@')))) extraSecrets.add(value);
}

/** Combines the redactors of all open logs. Returns null if one cannot read its secrets. */
function combineRedactors(): Redact | null {
  try {
    const redactors = [...openLogs].map((log) => log.createRedactor([...extraSecrets]));
    return (text) => redactors.reduce((redacted, redact) => redact(redacted), text);
  } catch {
    return null;
  }
}

/** Masks the secrets in `text` as in a log entry. Returns null if the stored secrets cannot be read. */
export function redactSecrets(text: string): string | null {
  return combineRedactors()?.(text) ?? null;
}

/** Writes `message` and `error`, with its stack and causes, to each open log, or else to standard error. Never throws. */
export function logError(message: string, error: unknown): void {
  try {
    const entry = formatEntry(new Date(), message, error, combineRedactors());
    // A background backend's standard error is a file that does not rotate.
    if (openLogs.size === 0 || process.stderr.isTTY) console.error(entry);
    for (const filePath of new Set([...openLogs].map((log) => log.filePath))) appendToLogFile(filePath, entry);
  } catch {
    // A failure to log, as on a full disk, must not replace the error that the caller is handling.
  }
}
