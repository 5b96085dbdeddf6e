import type { RequestFacts, ResponseFacts } from '#shared/request';

const MAX_BODY_BYTES = 2_000_000;
/** Text that ends. Reading a stream to its end would keep it from the page. */
const READABLE_TYPE = /^(text\/(html|plain|xml|javascript)|application\/([\w.-]+\+)?(json|xml))\s*(;|$)/i;

/** The evidence that a response gives of a write's effect. `readBody` is called only for a script's text response. */
export async function buildResponseFacts(
  request: Pick<RequestFacts, 'url' | 'resourceType'>,
  status: number,
  headers: readonly { name: string; value: string }[],
  readBody: () => Promise<string>,
): Promise<ResponseFacts> {
  const getHeader = (expected: string): string | undefined =>
    headers.find(({ name }) => name.toLowerCase() === expected)?.value;
  const location = getHeader('location');
  if (status >= 300 && status < 400 && location) return { status, location: URL.parse(location, request.url)?.href };
  const isReadable =
    request.resourceType !== 'Document' &&
    READABLE_TYPE.test(getHeader('content-type') ?? 'text/plain') &&
    Number(getHeader('content-length') ?? 0) <= MAX_BODY_BYTES;
  // A page that leaves takes the body with it, and the status is then all the evidence.
  const body = isReadable ? await readBody().catch(() => '') : '';
  return body ? { status, body: body.slice(0, MAX_BODY_BYTES) } : { status };
}
