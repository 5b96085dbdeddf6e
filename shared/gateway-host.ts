/** The gateway answers plain HTTP requests for this host itself, so a response proves that the browser uses the gateway. */
export const GATEWAY_HOST = 'belay.localhost';

/** The response header in which a gateway states its own URL. */
export const GATEWAY_HEADER = 'belay-gateway';
