import { EventEmitter, once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Environment } from '#shared/environment';
import type { HostConfig, ServerCheck } from '#shared/hosts';
import type { ServiceWait } from '#shared/model/service-wait';
import { addJitter, getBackoffDelayMs, SERVICE_BACKOFF } from '#shared/util/backoff';
import { HostFailure, hostFailure, HostRateLimit } from '../browser/hosts/failure';
import { type HostTransport, type Provider, providersOf } from '../browser/hosts/providers';
import { attachRemote, type Rentals, type Sealed, takeSealed } from '../browser/hosts/remote';
import { BrowserError } from '../browser/profile-browser';
import { courierThrough } from '../network/courier';
import { createServiceFetch } from '../network/service-fetch';
import type { ServiceNetwork } from '../network/service-route';
import { connectServiceWebSocket } from '../network/service-websocket';
import type { Hosted, HostRequest } from './host';

/** A server that failed is the last choice for this long. */
const SHUNNED_MS = 60_000;

/** The client that a remote browser is opened for. */
export interface HostCaller {
  environment: Environment;
  /** Receives each wait for a rate limit, and null once there is a result. */
  onWait?: (wait: ServiceWait | null) => void;
}

export function createHostTransport(network: ServiceNetwork): HostTransport {
  return {
    fetch: createServiceFetch(network),
    connectWebSocket: (url, connect) => connectServiceWebSocket(url, network, connect),
  };
}

interface Server {
  provider: Provider;
  load: number;
  /** Falls to one when the server turns out to give every client the same browser. */
  capacity: number;
  shunnedUntil: number;
}

/** The servers of one host. A profile gets the least loaded one that works, and waits while all of those are full. */
export class RemoteHost {
  readonly #servers: Server[];
  readonly #seats = new EventEmitter<{ freed: [] }>().setMaxListeners(0);

  constructor(
    private readonly config: HostConfig,
    private readonly rentals: Rentals,
  ) {
    const { capacity } = config;
    this.#servers = providersOf(config).map((provider) => ({ provider, load: 0, capacity, shunnedUntil: 0 }));
  }

  get load(): number {
    return this.#servers.reduce((sum, { load }) => sum + load, 0);
  }

  /** How many browsers the servers that work can hold. With none working, one run at a time finds out. */
  get capacity(): number {
    const working = this.#servers.filter(({ shunnedUntil }) => shunnedUntil < Date.now());
    return working.reduce((sum, { capacity }) => sum + capacity, 0) || 1;
  }

  /** While the only answer is a rate limit, waits and asks again until the backoff's timeout. */
  async open(
    request: HostRequest,
    transport: HostTransport,
    onWait: HostCaller['onWait'],
    signal: AbortSignal,
  ): Promise<Hosted> {
    let deadline: number | undefined;
    try {
      for (let failureCount = 1; ; failureCount++) {
        const result = await this.#openOnAnyServer(request, transport, signal);
        if (!(result instanceof Map)) return result;
        const causes = [...result].map(([{ provider }, { message }]) => `${provider.label}: ${message}`);
        const detail = `The host ${this.config.name} gave no browser. ${causes.join(' ')}`;
        const delays = [...result.values()]
          .filter((failure) => failure instanceof HostRateLimit)
          .map(({ retryAfterMs }) => getBackoffDelayMs(SERVICE_BACKOFF, failureCount, retryAfterMs));
        const delayMs = addJitter(Math.min(...delays));
        deadline ??= performance.now() + SERVICE_BACKOFF.timeoutMs;
        if (performance.now() + delayMs > deadline) throw new BrowserError('browser_died', detail);
        onWait?.({ detail, until: Date.now() + delayMs });
        await sleep(delayMs, undefined, { signal }).catch(() => signal.throwIfAborted());
      }
    } finally {
      if (!signal.aborted) onWait?.(null);
    }
  }

  /** Returns the browser, or the failure of every server. */
  async #openOnAnyServer(
    { profile, proxyUrl, certificates, cookies, hooks }: HostRequest,
    transport: HostTransport,
    signal: AbortSignal,
  ): Promise<Hosted | Map<Server, HostFailure>> {
    const { name } = this.config;
    const failures = new Map<Server, HostFailure>();
    while (failures.size < this.#servers.length) {
      const server = this.#leastLoaded(failures);
      if (!server) {
        await once(this.#seats, 'freed', { signal }).catch(() => signal.throwIfAborted());
        continue;
      }
      const { provider, capacity } = server;
      try {
        const sealed = await this.#take(server, transport, profile, signal);
        const options = { ...profile, cookies, hooks };
        const browser = await attachRemote(sealed, options, courierThrough(proxyUrl, certificates), signal);
        const replay = sealed.replayUrl ? ` Replay: ${sealed.replayUrl}` : '';
        const notes = [`Chromium ${sealed.build.version} runs on ${name}, at ${provider.label}.${replay}`];
        return { browser, storageState: 'new', notes };
      } catch (error) {
        if (!(error instanceof HostFailure)) throw error;
        if (error.taken && capacity > 1) {
          server.capacity = 1;
          continue;
        }
        if (!(error instanceof HostRateLimit)) server.shunnedUntil = Date.now() + SHUNNED_MS;
        failures.set(server, error);
      }
    }
    return failures;
  }

  #leastLoaded(failed: Map<Server, HostFailure>): Server | undefined {
    const shunned = ({ shunnedUntil }: Server): number => Number(shunnedUntil > Date.now());
    return this.#servers
      .filter((server) => !failed.has(server) && server.load < server.capacity)
      .toSorted((one, other) => shunned(one) - shunned(other) || one.load - other.load)[0];
  }

  async #take(
    server: Server,
    transport: HostTransport,
    pinned: Parameters<typeof takeSealed>[3],
    signal: AbortSignal,
  ): Promise<Sealed> {
    const free = (): void => {
      server.load--;
      this.#seats.emit('freed');
    };
    server.load++;
    try {
      const sealed = await takeSealed(server.provider, transport, this.rentals, pinned, signal);
      server.shunnedUntil = 0;
      let ending: Promise<void> | undefined;
      return { ...sealed, end: () => (ending ??= sealed.end().then(free)) };
    } catch (error) {
      free();
      throw error;
    }
  }

  check(transport: HostTransport, signal: AbortSignal): Promise<ServerCheck[]> {
    const checkOne = async (server: Server): Promise<Omit<ServerCheck, 'server'>> => {
      if (server.load > 0) return { ok: true, detail: 'It is running a profile now.' };
      try {
        const sealed = await this.#take(server, transport, {}, signal);
        await sealed.end();
        return { ok: true, detail: `Chromium ${sealed.build.version}, unshared and cut off from the network.` };
      } catch (error) {
        signal.throwIfAborted();
        return { ok: false, detail: hostFailure(error).message };
      }
    };
    return Promise.all(
      this.#servers.map(async (server) => ({ server: server.provider.label, ...(await checkOne(server)) })),
    );
  }
}
