import { trustedCertificates } from '../profiles/echo';
import type { Core } from './core';
import type { Handlers } from './dispatcher';

export function hostHandlers({ services }: Core): Handlers {
  const { hosts } = services.pool;
  return {
    'hosts.list': () => hosts.list(),
    'hosts.save': ({ host }) => hosts.save(host),
    'hosts.check': async ({ name }, { client: { environment }, signal }) =>
      hosts.check(name, { environment, certificates: await trustedCertificates(services.settings.read()) }, signal),
    'hosts.remove': ({ name }) => hosts.remove(name),
  };
}
