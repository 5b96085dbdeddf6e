import { z } from 'zod';

/** Why an attachment cannot be shown. Only `removed`, by retention or a purge, is intended. */
export const AttachmentGap = z.enum(['removed', 'missing', 'damaged']);
export type AttachmentGap = z.infer<typeof AttachmentGap>;

const PREDICATES: Record<AttachmentGap, string> = {
  removed: 'is no longer kept',
  missing: 'is missing from the data directory',
  damaged: 'is damaged and cannot be read',
};

export function describeAttachmentGap(subject: string, gap: AttachmentGap): string {
  return `${subject} ${PREDICATES[gap]}.`;
}
