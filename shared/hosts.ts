import { z } from 'zod';
import { isPrivateHost } from './addresses';
import { hostOf } from './domains';
import { type Permission, permits } from './permissions';

export const HostKind = z.enum(['playwright', 'cdp', 'browserbase', 'testmu']);
export type HostKind = z.infer<typeof HostKind>;

export const HOST_KINDS: Record<HostKind, string> = {
  playwright: 'Playwright servers',
  cdp: 'CDP endpoints',
  browserbase: 'Browserbase',
  testmu: 'TestMu AI',
};

export const USUAL_CAPACITY: Record<HostKind, number> = { playwright: 4, cdp: 1, browserbase: 3, testmu: 1 };

function address(protocol: RegExp, example: string) {
  return z
    .url({ protocol, error: `must be an address such as ${example}`, abort: true })
    .max(4000)
    .refine(
      (url) => /^(wss|https):/i.test(url) || isPrivateHost(hostOf(url)),
      'would carry sign-ins unencrypted. Use wss or https, a private IP address, or an .internal name',
    );
}

const text = z.string().trim().min(1).max(1000);
const endpoints = (one: z.ZodType<string>) => z.array(one).min(1).max(200);
const named = <Kind extends HostKind>(kind: Kind) => ({
  kind: z.literal(kind),
  name: z.string().regex(/^\w[\w.-]{0,99}$/, 'must be letters, digits, dots and dashes'),
  /** Browsers at once: on each server, or in the vendor's account. */
  capacity: z.int().min(1).max(1000).default(USUAL_CAPACITY[kind]),
});

/** A remote host as the operator gives it. Addresses may hold tokens, so all of it is kept in the vault. */
export const HostConfig = z.discriminatedUnion('kind', [
  z.strictObject({
    ...named('playwright'),
    endpoints: endpoints(address(/^wss?$/, 'ws://10.0.0.5:3000/')),
  }),
  z.strictObject({
    ...named('cdp'),
    endpoints: endpoints(address(/^(ws|http)s?$/, 'wss://browsers.example.com/?token=…')),
  }),
  z.strictObject({
    ...named('browserbase'),
    key: text,
    project: text.optional(),
    base_url: address(/^https?$/, 'https://api.browserbase.com').default('https://api.browserbase.com'),
  }),
  z.strictObject({
    ...named('testmu'),
    username: text,
    key: text,
    /** The name of a running tunnel, or true for the account's default one. */
    tunnel: z.union([z.boolean(), text]).default(false),
    base_url: address(/^wss?$/, 'wss://cdp.lambdatest.com').default('wss://cdp.lambdatest.com'),
  }),
]);
export type HostConfig = z.infer<typeof HostConfig>;

/** What a task may need and a remote browser cannot give, with the reason. */
export const REMOTE_LIMITS = {
  download_file: 'A download would land on the remote machine.',
  upload_file: 'A remote browser cannot read this machine’s files.',
  window: 'A remote browser has no window on this machine.',
} as const;

/** Why a remote host refuses this task, or null. */
export function remoteRefusal(
  task: { host?: string; allowed_actions: readonly Permission[]; blocked_actions: readonly Permission[] },
  headed: boolean,
): string | null {
  const need = headed ? 'window' : (['download_file', 'upload_file'] as const).find((file) => permits(task, file));
  if (!task.host || !need) return null;
  const what = need === 'window' ? 'a headed run' : `a task that allows ${need}`;
  return `The host ${task.host} refuses ${what}. ${REMOTE_LIMITS[need]} Run it on this machine.`;
}

export const HostRow = z.object({
  name: z.string(),
  kind: HostKind,
  /** Names and ports only. */
  servers: z.array(z.string()),
  /** On each server. */
  capacity: z.int(),
  in_use: z.int(),
});
export type HostRow = z.infer<typeof HostRow>;

export const ServerCheck = z.object({ server: z.string(), ok: z.boolean(), detail: z.string() });
export type ServerCheck = z.infer<typeof ServerCheck>;
