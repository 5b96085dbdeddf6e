const OPEN_DATABASE = `const database = await new Promise((resolve) => {
  const request = indexedDB.open('auth');
  request.onupgradeneeded = () => request.result.createObjectStore('tokens');
  request.onsuccess = () => resolve(request.result);
});`;

/** Stores the local storage and IndexedDB tokens that `TOKEN_ROUTES` reads on shop.test. */
export const STORE_TOKENS_SCRIPT = `<script type="module">${OPEN_DATABASE}
  localStorage.token = 'local-storage-token';
  database.transaction('tokens', 'readwrite').objectStore('tokens').put('indexed-db-token', 'refresh');
</script>`;

/**
 * Routes for `startShop` that read one token from each kind of storage. `shop.test/read` passes its tokens on to
 * `id.test/read`, which adds its own and requests `shop.test/report`. No route stores a token.
 */
export const TOKEN_ROUTES = {
  'shop.test/read': () => `<script type="module">${OPEN_DATABASE}
    const request = database.transaction('tokens').objectStore('tokens').get('refresh');
    request.onsuccess = () => location.replace('http://id.test/read?' +
      new URLSearchParams({ localStorage: localStorage.token ?? '', indexedDb: request.result ?? '' }));
  </script>`,
  'id.test/read': () => `<script>
    location.replace('http://shop.test/report' + location.search + '&secondOrigin=' + (localStorage.token ?? ''));
  </script>`,
};

/** Returns the cookies and tokens in the last request for `/report`, or undefined if there was none. */
export function getReportedTokens(shop) {
  const report = shop.requests.findLast(({ path }) => path === '/report');
  if (!report) return undefined;
  const cookies = new URLSearchParams(report.headers.cookie?.replaceAll('; ', '&'));
  return {
    sessionCookie: cookies.get('sid') ?? '',
    persistentCookie: cookies.get('remember') ?? '',
    ...Object.fromEntries(new URLSearchParams(report.query)),
  };
}
