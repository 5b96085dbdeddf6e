import { Contract } from '#shared/contract';
import type { RequestFacts } from '#shared/request';
import { Site } from '#shared/site';

/** A request written as `POST /path`. A text body is sent as a form, and any other as JSON. */
export function request(line: string, body?: unknown, more: Partial<RequestFacts> = {}): RequestFacts {
  const [method = '', address = ''] = line.split(' ');
  const isText = typeof body === 'string';
  return {
    id: '1',
    redirectedFrom: null,
    method,
    url: new URL(address, 'https://shop.test').href,
    headers:
      body === undefined ? {} : { 'content-type': isText ? 'application/x-www-form-urlencoded' : 'application/json' },
    body: body === undefined ? null : new TextEncoder().encode(isText ? body : JSON.stringify(body)),
    resourceType: method === 'SEND' ? 'WebSocketMessage' : 'XHR',
    topLevel: false,
    probe: false,
    ...more,
  };
}

/** Each part is its `Content-Disposition` parameters and its content. */
export function multipart(boundary: string, ...parts: [string, string][]): RequestFacts {
  const body = parts.map(
    ([names, content]) => `--${boundary}\r\nContent-Disposition: form-data; ${names}\r\n\r\n${content}\r\n`,
  );
  return request('POST /items', `${body.join('')}--${boundary}--\r\n`, {
    headers: { 'content-type': `multipart/form-data; boundary=${boundary}` },
  });
}

export function scopeWith(contract = {}, site = {}) {
  return {
    contract: Contract.parse({ task_goal: 'Look', allowed_domains: ['shop.test'], ...contract }),
    site: Site.parse({
      id: 'shop',
      domains: ['shop.test'],
      home: 'https://shop.test/',
      auth: { origins: ['https://sso.test'] },
      ...site,
    }),
  };
}
