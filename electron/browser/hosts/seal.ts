import type { CDPSession, Page } from 'playwright-core';
import { CALL_MS, orElse } from '../deadline';
import { HostFailure } from './failure';

/** Nothing can listen on port 0, so a context behind this proxy reaches nothing, with or without Belay. */
export const DEAD_PROXY = { server: 'http://127.0.0.1:0', bypass: '<-loopback>' };

/** Throws unless a connection fails at the dead proxy. A socket is used because no request gate can answer for it. */
export async function proveSealed(page: Page): Promise<void> {
  const ending = new Promise<string>((resolve) => {
    page.once('websocket', (socket) => {
      socket.on('socketerror', resolve).on('close', () => resolve(''));
    });
  });
  await page.evaluate("{ const socket = new WebSocket('ws://belay.invalid/'); socket.onopen = () => socket.close(); }");
  if (!(await ending).includes('ERR_PROXY_CONNECTION_FAILED')) {
    throw new HostFailure(
      'Its browser keeps a network of its own, so a held write could leave when the connection drops. Belay runs nothing there.',
    );
  }
}

/** A server that keeps its browser also keeps the gate of a client that it lost, which then holds every request. */
export async function proveUnblocked(page: Page): Promise<void> {
  const ended = page.evaluate("fetch('http://belay.invalid/', { mode: 'no-cors' }).catch(() => {}).then(() => true)");
  if (!(await orElse(ended, CALL_MS, false)))
    throw new HostFailure('Its browser holds every request, as it does after losing a client. Restart that server.');
}

/** WebRTC goes around any proxy, and the switch that stops it cannot be set from afar. */
export const WITHOUT_WEBRTC = 'delete globalThis.RTCPeerConnection; delete globalThis.webkitRTCPeerConnection;';

interface Target {
  targetId: string;
  type: string;
  url: string;
  browserContextId?: string;
}

/**
 * The gate sees the requests of a whole browser, so a profile must have one to itself. Throws if it does not,
 * and calls `intruded` as soon as another client opens or loads a page.
 */
export async function keepAlone(session: CDPSession, intruded: () => void): Promise<void> {
  const [{ browserContextIds }, { targetInfos }] = await Promise.all([
    session.send('Target.getBrowserContexts'),
    session.send('Target.getTargets'),
  ]);
  const [own, ...others] = browserContextIds;
  const foreign = ({ browserContextId }: Target): boolean => browserContextId !== own;
  const browsing = (target: Target): boolean => foreign(target) && /^https?:/.test(target.url);
  if (others.length > 0 || targetInfos.some(browsing))
    throw new HostFailure('Its browser is in use by another client, and Belay never shares one.', true);
  const idle = new Set(targetInfos.filter(foreign).map(({ targetId }) => targetId));
  session.on('Target.targetCreated', ({ targetInfo }) => {
    const opened = targetInfo.type === 'page' && foreign(targetInfo) && !idle.has(targetInfo.targetId);
    if (opened || browsing(targetInfo)) intruded();
  });
  session.on('Fetch.requestPaused', ({ frameId }) => idle.has(frameId) && intruded());
}
