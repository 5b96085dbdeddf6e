import { readdirSync, readFileSync, lstatSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { POLL_OPTIONS } from './cli';

/** Page code that defines `stores`: a `get` and a `set` for each kind of storage that a script can use. */
export const STORES_SCRIPT = `
const waitFor = (target, type) => new Promise((resolve) => target.addEventListener(type, () => resolve(target.result)));
async function openStore(mode) {
  const request = indexedDB.open('auth');
  request.onupgradeneeded = () => request.result.createObjectStore('tokens');
  return (await waitFor(request, 'success')).transaction('tokens', mode).objectStore('tokens');
}
const getFile = async () => (await navigator.storage.getDirectory()).getFileHandle('token', { create: true });
const stores = {
  scriptCookie: {
    get: () => /script=(\\w+)/.exec(document.cookie)?.[1],
    set: (token) => (document.cookie = 'script=' + token + '; path=/'),
  },
  localStorage: { get: () => localStorage.token, set: (token) => (localStorage.token = token) },
  sessionStorage: { get: () => sessionStorage.token, set: (token) => (sessionStorage.token = token) },
  indexedDb: {
    get: async () => waitFor((await openStore('readonly')).get('token'), 'success'),
    set: async (token) => waitFor((await openStore('readwrite')).put(token, 'token').transaction, 'complete'),
  },
  cacheStorage: {
    get: async () => (await caches.match('/token'))?.text(),
    set: async (token) => (await caches.open('auth')).put('/token', new Response(token)),
  },
  file: {
    get: async () => (await (await getFile()).getFile()).text(),
    set: async (token) => {
      const stream = await (await getFile()).createWritable();
      await stream.write(token);
      await stream.close();
    },
  },
};`;

/** Opens `url` in `p1` as an operator, and returns the next request for `path`. The profile stays open. */
export async function visitPage(api, shop, url, path = '/report') {
  const startIndex = shop.requests.length;
  const isOpen = (await api.call('live.list', {})).length > 0;
  if (isOpen) await api.call('live.input', { profile_id: 'p1', input: { kind: 'navigate', url } });
  else await api.call('live.open', { profile_id: 'p1', url });
  const findRequest = () => shop.requests.slice(startIndex).find((request) => request.path === path);
  await expect.poll(findRequest, POLL_OPTIONS).toBeDefined();
  return findRequest();
}

export function listFiles(directory) {
  return readdirSync(directory, { recursive: true }).filter((name) => lstatSync(join(directory, name)).isFile());
}

/** Returns the files under `directory` that hold `text` as UTF-8, UTF-16, hexadecimal or Base64. */
export function findFilesWithText(directory, text) {
  const bytes = Buffer.from(text);
  const base64Forms = [0, 1, 2].map((start) => bytes.subarray(start).toString('base64').slice(0, -4));
  const forms = [text, bytes.toString('hex'), ...base64Forms].flatMap((form) => [
    Buffer.from(form),
    Buffer.from(form, 'utf16le').subarray(0, -1),
  ]);
  return listFiles(directory).filter((name) => {
    const content = readFileSync(join(directory, name));
    return forms.some((form) => content.includes(form));
  });
}
