import { BelayError } from '#shared/errors';

export type FailureKind = 'proxy_down' | 'proxy_login' | 'site';

/** Says whose fault a failed connection is. The message is a plain sentence, and never holds a login. */
export class NetworkFailure extends BelayError {
  override name = 'NetworkFailure';
  readonly kind: FailureKind;

  constructor(kind: FailureKind, message: string) {
    super('failed', message);
    this.kind = kind;
  }
}

const CAUSES: Record<string, string> = {
  ECONNREFUSED: 'the connection was refused',
  ECONNRESET: 'the connection was closed',
  EPIPE: 'the connection was closed',
  ENOTFOUND: 'its name was not found',
  EAI_AGAIN: 'its name could not be looked up',
  EHOSTUNREACH: 'there is no route to it',
  ENETUNREACH: 'the network is down',
  ETIMEDOUT: 'it did not answer in time',
  ABORT_ERR: 'it did not answer in time',
};

export function causeOf(error: unknown): string {
  const code = error instanceof Error && 'code' in error ? String(error.code) : '';
  if (code.includes('CERT') || code.includes('SIGNATURE')) return `its certificate is not trusted (${code})`;
  if (/^(HPE|ERR_SSL|EPROTO)/.test(code)) return 'it answered in another protocol';
  return CAUSES[code] ?? (code || 'it did not answer as expected');
}

export function loginRejected(): NetworkFailure {
  return new NetworkFailure('proxy_login', 'The proxy rejected the credentials');
}

export function proxyDown(proxy: { host: string; port: number }, cause: string): NetworkFailure {
  return new NetworkFailure('proxy_down', `The proxy at ${proxy.host}:${proxy.port} is down: ${cause}`);
}

export function beyondProxy(host: string, detail: string): NetworkFailure {
  return new NetworkFailure('site', `The proxy could not reach ${host} (${detail})`);
}

export function siteFailure(host: string, error: unknown): NetworkFailure {
  if (error instanceof NetworkFailure) return error;
  return new NetworkFailure('site', `No answer from ${host}: ${causeOf(error)}`);
}
