import { basename, resolve } from 'node:path';
import type { Api } from '#shared/api/client';
import { clientEnvironment } from '#shared/environment';
import { BelayError, messageOf } from '#shared/errors';
import type { Hello } from '#shared/socket';
import { connect, type Connection } from './connection';
import { dataFolder } from './data-folder';
import type { App } from './launch';
import { isAttended, note, printable, showStatus } from './terminal';

export const EXIT = { ok: 0, failure: 1, badInput: 2, personNeeded: 3 } as const;

export function helloFrom(caller: Hello['caller'], attended = false): Hello {
  const environment = clientEnvironment(process.env);
  const browser = environment.BELAY_BROWSER;
  if (browser && basename(browser) !== browser) environment.BELAY_BROWSER = resolve(browser);
  return { caller, attended, environment, passphrase: process.env.BELAY_PASSPHRASE || undefined };
}

/** One command: its way to the owner, its output and its exit status. */
export class Session {
  readonly folder = dataFolder();
  readonly findApp: () => Promise<App>;
  json = false;
  status: number = EXIT.ok;
  #connection: Connection | undefined;

  constructor(findApp: () => Promise<App>) {
    this.findApp = findApp;
  }

  /** Reaches the owner, starting one if there is none. The caller closes the connection. */
  async open(hello: Hello, mode: 'on_demand' | 'restore' = 'on_demand'): Promise<Connection> {
    const running = await connect(this.folder, hello);
    if (running) return running;
    const { startInBackground } = await import('./launch');
    return startInBackground(await this.findApp(), mode, this.folder, hello);
  }

  /** With `asksQuestions`, a person at the terminal counts as being there to answer. */
  async api({ asksQuestions = false } = {}): Promise<Api> {
    if (this.#connection) return this.#connection.api;
    const hello = helloFrom('cli', asksQuestions && isAttended());
    this.#connection = await this.open(hello);
    const { api } = this.#connection;
    const isNewVault = hello.passphrase !== undefined && (await api.call('app.status', {})).vault === 'new';
    await unlockFromEnvironment(api, hello);
    if (isAttended()) {
      const { askToUnlock, showPendingRecoveryKey } = await import('./vault');
      if (hello.attended) await askToUnlock(api);
      await showPendingRecoveryKey(api);
    } else if (isNewVault) note('Created the vault. Run "belay vault recovery-key" and store the key that it prints.');
    return api;
  }

  /** Shows the call's progress on a terminal, and asks there for the passphrase if the call turns out to need it. */
  readonly call: Api['call'] = async (name, input) => {
    const api = await this.api();
    const attempt = () => api.call(name, input, { onProgress: ({ done, total }) => showStatus(`${done} of ${total}`) });
    try {
      return await attempt();
    } catch (error) {
      const mayAsk = error instanceof BelayError && error.code === 'vault_locked' && isAttended();
      if (mayAsk && (await (await import('./vault')).askToUnlock(api))) return attempt();
      throw error;
    }
  };

  print(value: unknown, text: string | (() => string)): void {
    showStatus('');
    const shown = this.json ? JSON.stringify(value, null, 2) : typeof text === 'string' ? text : text();
    if (shown) process.stdout.write(`${printable(shown)}\n`);
  }

  close(): void {
    this.#connection?.close();
  }
}

export async function unlockFromEnvironment(api: Api, { passphrase }: Hello): Promise<void> {
  if (!passphrase) return;
  await api.call('vault.unlock', { passphrase }).catch((error: unknown) => {
    if (error instanceof BelayError && error.code === 'failed') throw error;
    if (error instanceof BelayError && error.code === 'bad_input')
      throw new BelayError('bad_input', `BELAY_PASSPHRASE was not accepted. ${error.message}`);
    throw new BelayError('vault_locked', `BELAY_PASSPHRASE did not open the vault. ${messageOf(error)}`);
  });
}

/** Opens the vault by BELAY_PASSPHRASE or, failing that, by asking at the terminal. */
export async function unlockVault(api: Api): Promise<void> {
  await unlockFromEnvironment(api, helloFrom('cli'));
  if (isAttended()) await (await import('./vault')).askToUnlock(api);
}
