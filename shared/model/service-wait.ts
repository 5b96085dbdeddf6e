import { z } from 'zod';

/** A run's wait for a model service or remote host. `until` is the time of the next attempt, in epoch milliseconds. */
export const ServiceWait = z.object({ detail: z.string(), until: z.number() });
export type ServiceWait = z.infer<typeof ServiceWait>;

/** Formats `wait` with the local time of the next attempt first, since a table cell cuts off the end. */
export function formatServiceWait({ detail, until }: ServiceWait): string {
  return `Next attempt at ${new Date(until).toTimeString().slice(0, 8)}. ${detail}`;
}
