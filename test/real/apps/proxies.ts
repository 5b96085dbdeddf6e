import { hash } from 'node:crypto';
import { once } from 'node:events';
import { chmodSync } from 'node:fs';
import http from 'node:http';
import { join } from 'node:path';
import { requirePackages } from './packages';
import { findFreePort, createServerDirectory } from './server';

const HOST = '127.0.0.1';
const USERNAME = 'exit';
const PASSWORD = 'proxy-Pass-77';

/** Each proxy leaves from a loopback address of its own, from which no packet can be routed off the machine. */
export const EXITS = { squid: '127.0.0.11', microsocks: '127.0.0.12' };

/** For `egress.url`. It reports the address that a request really came from. */
export async function startEcho() {
  const server = http.createServer((request, response) =>
    response
      .setHeader('content-type', 'application/json')
      .end(JSON.stringify({ ip: request.socket.remoteAddress, country: 'US' })),
  );
  await once(server.listen(0, HOST), 'listening');
  return {
    url: `http://${HOST}:${server.address().port}/`,
    close: () => new Promise((resolve) => server.close(resolve).closeAllConnections()),
  };
}

/** Squid with a Basic login. It forwards only to the servers at `urls`. */
export async function startSquid(urls) {
  requirePackages('squid');
  const directory = createServerDirectory('squid');
  const port = await findFreePort(HOST);
  const servers = urls.map((url) => new URL(url));
  // Started by root, Squid goes on as another user.
  chmodSync(directory.path, 0o755);
  directory.writeFiles({
    logins: `${USERNAME}:${hash('md5', PASSWORD)}\n`,
    'squid.conf': `http_port ${HOST}:${port}
tcp_outgoing_address ${EXITS.squid}
visible_hostname localhost
dns_nameservers ${HOST}
pinger_enable off
pid_filename none
netdb_filename none
cache_log /dev/null
access_log none
shutdown_lifetime 0 seconds
auth_param basic program /usr/lib/squid/basic_ncsa_auth ${join(directory.path, 'logins')}
acl signed_in proxy_auth REQUIRED
acl hosts dstdomain -n ${[...new Set(servers.map(({ hostname }) => hostname))].join(' ')}
acl ports port ${servers.map((server) => server.port).join(' ')}
http_access deny !signed_in
http_access allow hosts ports
http_access deny all
`,
  });
  await directory.startServer(['squid', '-N', '-d1', '-n', `belay${port}`, '-f', join(directory.path, 'squid.conf')], {
    host: HOST,
    port,
  });
  return { url: `http://${USERNAME}:${PASSWORD}@${HOST}:${port}`, close: directory.close };
}

/** microsocks with a login. It has no access rules, but it can neither look up a name nor leave loopback. */
export async function startMicrosocks() {
  requirePackages('microsocks');
  const directory = createServerDirectory('microsocks');
  const port = await findFreePort(HOST);
  const command = ['microsocks', '-i', HOST, '-p', `${port}`, '-u', USERNAME, '-P', PASSWORD, '-b', EXITS.microsocks];
  await directory.startServer(command, { host: HOST, port });
  return { url: `socks5://${USERNAME}:${PASSWORD}@${HOST}:${port}`, close: directory.close };
}
