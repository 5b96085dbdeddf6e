import { once } from 'node:events';
import http from 'node:http';

/**
 * Routes for `startShop`. `/enter` refuses a browser under automation, and otherwise signs itself in as `account`, with a
 * session cookie, local storage and IndexedDB. `/inspect` sends what the browser has to `/state`.
 */
export function createStrictSignIn(account, stunPort?) {
  return {
    '/enter': () => `<script type="module">
      if (navigator.webdriver) {
        document.cookie = 'device=known';
        document.cookie = 'stale=1; max-age=9999';
        Object.assign(localStorage, { token: 'old', nonce: 'unused' });
        fetch('/refused');
      } else {
        const peer = new RTCPeerConnection({ iceServers: ${JSON.stringify(stunPort ? [{ urls: `stun:127.0.0.1:${stunPort}` }] : [])} });
        peer.createDataChannel('');
        await peer.setLocalDescription();
        const timezone = Intl.DateTimeFormat().resolvedOptions().timeZone;
        await fetch('/login', { method: 'POST', body: JSON.stringify({ timezone, ...localStorage }) });
        localStorage.token = 'new';
        localStorage.removeItem('nonce');
        indexedDB.open('keys').onsuccess = () => fetch('/done').then(() => opener?.postMessage('done', '*'));
      }</script>`,
    '/login': (_, response) =>
      void response.setHeader('set-cookie', [`sid=${account}; HttpOnly; Path=/`, 'stale=; Max-Age=0']).end(),
    '/inspect': () => `<script type="module">
      const databases = (await indexedDB.databases()).map(({ name }) => name);
      const body = JSON.stringify({ token: localStorage.token, nonce: localStorage.getItem('nonce'), databases });
      fetch('/state', { method: 'POST', body })</script>`,
  };
}

export async function requestThroughProxy(proxyUrl, url, { body, cookie = '' } = {}) {
  const request = http.request(proxyUrl, { path: url, method: body ? 'POST' : 'GET', headers: { cookie } }).end(body);
  const [response] = await once(request, 'response');
  return response;
}
