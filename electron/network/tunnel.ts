import type { Socket } from 'node:net';
import { Writable } from 'node:stream';
import { dial, type Endpoint } from './dial';
import { siteFailure } from './failure';
import type { Link } from './fence';
import { handshakeWatcher } from './handshake';
import type { Passage } from './passage';

export function refuseTunnel(client: Socket): void {
  if (client.writable) client.write('HTTP/1.1 502 Bad Gateway\r\nContent-Length: 0\r\n\r\n');
  client.destroySoon();
}

function splice(client: Socket, upstream: Socket, link: Link): void {
  const isHandshake = handshakeWatcher();
  const outward = new Writable({
    write(chunk: Buffer, _encoding, done) {
      link.whenClear(() => {
        if (!isHandshake(chunk)) link.sending();
        upstream.write(chunk, () => done());
      });
    },
  });
  // The browser still gets whatever arrived before the end: it may be the answer.
  const upstreamEnded = (): void => {
    link.ended(false);
    client.unpipe(outward).resume().destroySoon();
  };
  upstream.on('end', upstreamEnded).on('close', upstreamEnded);
  upstream.on('data', () => link.heard()).pipe(client, { end: false });
  client.pipe(outward);
}

/** Serves one CONNECT. */
export function tunnel(passage: Passage, client: Socket, target: Endpoint): void {
  const abandoned = new AbortController();
  let upstream: Socket | undefined;
  const drop = (): void => {
    link.ended(false);
    abandoned.abort();
    upstream?.destroy();
    client.destroy();
  };
  const link = passage.fence.link(target, { mayCarry: (write) => write.protocol !== 'http:', drop });
  client.on('end', drop).on('close', drop);

  async function connect(): Promise<void> {
    try {
      upstream = passage.adopt(await dial(passage, target, abandoned.signal));
    } catch (error) {
      if (!client.destroyed) passage.report(siteFailure(target.host, error));
      return refuseTunnel(client);
    }
    if (client.destroyed || upstream.destroyed) return drop();
    client.write('HTTP/1.1 200 Connection Established\r\n\r\n');
    splice(client, upstream, link);
  }
  link.whenClear(() => void connect());
}
