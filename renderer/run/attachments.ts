import { useEffect, useState } from 'react';
import type { AttachmentGap } from '#shared/model/attachment-gap';
import { api } from '../app/api';

interface Attachment {
  /** Base64, or null if it could not be read. */
  data: string | null;
  /** Why `data` is null. Absent if the call itself failed, as with a locked vault. */
  gap?: AttachmentGap;
}

const MAX_CACHED = 60;
const cache = new Map<string, Promise<Attachment>>();

async function readAttachment(hash: string): Promise<Attachment> {
  const data = await api.call('attachments.get', { hash });
  return data === null ? { data, gap: await api.call('attachments.gap', { hash }) } : { data };
}

async function fetchAttachment(hash: string): Promise<Attachment> {
  const reading = cache.get(hash) ?? readAttachment(hash).catch(() => ({ data: null }));
  cache.delete(hash);
  cache.set(hash, reading);
  for (const oldest of cache.keys().take(Math.max(0, cache.size - MAX_CACHED))) cache.delete(oldest);
  const attachment = await reading;
  // A later run may store the same content again.
  if (attachment.data === null) cache.delete(hash);
  return attachment;
}

/** The last attachment that arrived: it stays until the next one is there. */
export function useAttachment(hash: string | null | undefined): Partial<Attachment> & { hash?: string } {
  const [loaded, setLoaded] = useState({});
  useEffect(() => {
    let isCurrent = true;
    if (hash) void fetchAttachment(hash).then((attachment) => isCurrent && setLoaded({ hash, ...attachment }));
    return () => void (isCurrent = false);
  }, [hash]);
  return hash ? loaded : {};
}
