import { BelayError } from '#shared/errors';
import { HostConfig, type HostKind, type HostRow, type ServerCheck } from '#shared/hosts';
import { validate } from '#shared/validate';
import { type HostTransport, providersOf } from '../browser/hosts/providers';
import type { ServiceNetwork } from '../network/service-route';
import type { Store } from '../store/store';
import type { BrowserHost } from './host';
import { createHostTransport, type HostCaller, RemoteHost } from './host-remote';

interface Stored {
  name: string;
  kind: HostKind;
  servers: string;
  capacity: number;
}

const secretName = (name: string): string => `host ${name}`;

/** The remote hosts that the operator has added, and the browsers rented from them. */
export class Hosts {
  readonly #opened = new Map<string, RemoteHost>();
  /** Rentals that this process is using or giving back. Any other one was left behind. */
  readonly #inHand = new Set<string>();
  /** The network of each host's latest caller, through which its rentals are given back. */
  readonly #networks = new Map<string, ServiceNetwork>();
  readonly #closing = new AbortController();

  constructor(private readonly store: Store) {
    // The key to give a browser back with may be behind a passphrase.
    store.changes.listen((areas) => areas.includes('app') && void this.#sweep(), this.#closing.signal);
    void this.#sweep();
  }

  list(): HostRow[] {
    return this.store.database.all<Stored>('SELECT * FROM hosts ORDER BY name').map((stored) => ({
      ...stored,
      servers: JSON.parse(stored.servers) as string[],
      in_use: this.#opened.get(stored.name)?.load ?? 0,
    }));
  }

  /** Throws `not_found`, naming the hosts that there are. */
  row(name: string): HostRow {
    const rows = this.list();
    const row = rows.find((other) => other.name === name);
    if (row) return row;
    const known = rows.length > 0 ? `There is: ${rows.map((other) => other.name).join(', ')}.` : 'Add it in Settings.';
    throw new BelayError('not_found', `There is no host "${name}". ${known}`);
  }

  /** How many runs may be active on a host. A run on one that was removed starts, and says so. */
  capacity(name: string): number {
    const sql = 'SELECT capacity * json_array_length(servers) FROM hosts WHERE name = ?';
    return this.#opened.get(name)?.capacity ?? (this.store.database.number(sql, name) || 1);
  }

  get(name: string, caller: HostCaller = { environment: {} }): BrowserHost {
    const host = this.#getRemoteHost(name);
    return {
      open: (request, signal) => {
        const transport = this.#createTransport(name, {
          environment: caller.environment,
          certificates: request.certificates,
        });
        return host.open(request, transport, caller.onWait, signal);
      },
    };
  }

  /** Also gives back what is left rented, which may have been unreachable without this `network`. */
  #createTransport(name: string, network: ServiceNetwork): HostTransport {
    const isFirstUse = !this.#networks.has(name);
    this.#networks.set(name, network);
    if (isFirstUse) void this.#sweep();
    return createHostTransport(network);
  }

  #getRemoteHost(name: string): RemoteHost {
    const host =
      this.#opened.get(name) ??
      new RemoteHost(this.#config(name), {
        taken: (id) => {
          const { database } = this.store;
          this.#inHand.add(id);
          database.durably(() => database.run('INSERT OR REPLACE INTO host_rentals VALUES (?, ?)', id, name));
        },
        giveBack: (id) => this.#giveBack(id, name),
      });
    this.#opened.set(name, host);
    return host;
  }

  #config(name: string): HostConfig {
    this.row(name);
    return validate(HostConfig, JSON.parse(this.store.vault.get(secretName(name)) ?? '{}'));
  }

  save(config: HostConfig): HostRow {
    const { database, vault, changes } = this.store;
    const { name, kind, capacity } = config;
    this.#letGo(name);
    const servers = JSON.stringify(providersOf(config).map(({ label }) => label));
    database.transaction(() => {
      vault.set(secretName(name), JSON.stringify(config));
      database.run('INSERT OR REPLACE INTO hosts VALUES (?, ?, ?, ?)', name, kind, servers, capacity);
    });
    changes.touch('app');
    return this.row(name);
  }

  async remove(name: string): Promise<void> {
    const { database, vault, changes } = this.store;
    this.row(name);
    await this.#sweep();
    this.#letGo(name);
    database.transaction(() => {
      vault.delete(secretName(name));
      database.run('DELETE FROM hosts WHERE name = ?', name);
      database.run('DELETE FROM host_rentals WHERE host = ?', name);
    });
    changes.touch('app');
  }

  check(name: string, network: ServiceNetwork, signal: AbortSignal): Promise<ServerCheck[]> {
    return this.#getRemoteHost(name).check(this.#createTransport(name, network), signal);
  }

  #letGo(name: string): void {
    if (this.#opened.get(name)?.load)
      throw new BelayError('conflict', `${name} is running a browser. Wait for its runs to end, or stop them.`);
    this.#opened.delete(name);
  }

  async #giveBack(id: string, host: string): Promise<void> {
    this.#inHand.add(id);
    try {
      const transport = createHostTransport(this.#networks.get(host) ?? { environment: {}, certificates: [] });
      await providersOf(this.#config(host))[0]?.giveBack?.(id, transport);
      this.store.database.run('DELETE FROM host_rentals WHERE id = ?', id);
    } catch {
      // It stays on the list, for the next sweep.
    } finally {
      this.#inHand.delete(id);
    }
  }

  /** Gives back what a crash, or a vendor that did not answer, left rented. */
  async #sweep(): Promise<void> {
    if (this.store.vault.state !== 'open') return;
    const rentals = this.store.database.all<{ id: string; host: string }>('SELECT id, host FROM host_rentals');
    const left = rentals.filter(({ id }) => !this.#inHand.has(id));
    await Promise.all(left.map(({ id, host }) => this.#giveBack(id, host)));
  }

  close(): void {
    this.#closing.abort();
  }
}
