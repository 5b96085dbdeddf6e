import { once } from 'node:events';
import type { AddressInfo, Server, Socket } from 'node:net';

export const LOOPBACK = '127.0.0.1';

/** A server on the loopback interface that can be stopped, connections and all, and started again on the same port. */
export interface Listener {
  readonly port: number;
  stop(): Promise<void>;
  start(): Promise<void>;
}

export async function listenOnLoopback(server: Server): Promise<Listener> {
  const sockets = new Set<Socket>();
  server.on('connection', (socket) => {
    sockets.add(socket);
    socket.setNoDelay().on('close', () => sockets.delete(socket));
    socket.on('error', () => socket.destroy());
  });
  await once(server.listen(0, LOOPBACK), 'listening');
  const { port } = server.address() as AddressInfo;
  return {
    port,
    async stop() {
      const closed = new Promise((resolve) => server.close(resolve));
      for (const socket of sockets) socket.destroy();
      await closed;
    },
    async start() {
      if (!server.listening) await once(server.listen(port, LOOPBACK), 'listening');
    },
  };
}
