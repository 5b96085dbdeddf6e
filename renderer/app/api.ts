import type { Bridge } from '#shared/api/bridge';
import { createApiClient, type Api } from '#shared/api/client';

declare global {
  interface Window {
    belay: Bridge;
  }
}

const client = createApiClient((message) => window.belay.send(message));
window.belay.receive((message) => client.receive(message));

export const api: Api = client;
