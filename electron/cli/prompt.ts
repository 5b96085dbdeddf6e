import { createInterface } from 'node:readline/promises';
import { Writable } from 'node:stream';
import { BelayError } from '#shared/errors';
import { note, printable, showStatus } from './terminal';

interface AskOptions {
  signal?: AbortSignal;
  secret?: boolean;
}

/** Reads one line at the terminal. Throws `cancelled` on Ctrl-C, Ctrl-D or the signal. */
export async function ask(prompt: string, { signal, secret = false }: AskOptions = {}): Promise<string> {
  showStatus('');
  const output = secret ? new Writable({ write: (_chunk, _encoding, done) => done() }) : process.stderr;
  const reader = createInterface({ input: process.stdin, output, terminal: true, historySize: 0 });
  if (secret) process.stderr.write(printable(prompt));
  // While a line is being read, the terminal sends Ctrl-C as a key and not as a signal.
  reader.on('SIGINT', () => {
    reader.close();
    process.emit('SIGINT');
  });
  const closed = new Promise<undefined>((resolve) => reader.on('close', () => resolve(undefined)));
  const answer = await Promise.race([closed, reader.question(printable(prompt), { signal }).catch(() => undefined)]);
  reader.close();
  if (secret || answer === undefined) note('');
  if (answer === undefined) throw new BelayError('cancelled', 'Cancelled.');
  return answer;
}

export async function askNewPassphrase(prompt: string): Promise<string> {
  for (;;) {
    const passphrase = await ask(prompt, { secret: true });
    if (!passphrase) continue;
    if (passphrase === (await ask('Confirm passphrase: ', { secret: true }))) return passphrase;
    note('The two differ.');
  }
}
