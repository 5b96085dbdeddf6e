import { z } from 'zod';
import { Settings, Vendor } from '../settings';
import { Done, method, WITH_MCP } from './method';

/** `new` and `locked` both wait for a passphrase: one to be chosen, or the one that was. */
export const VaultState = z.enum(['new', 'locked', 'open']);
export type VaultState = z.infer<typeof VaultState>;

/** `pending` was made with the vault and has not been saved yet. `none` is a vault from before format 4. */
export const RecoveryKeyState = z.enum(['none', 'pending', 'saved']);
export type RecoveryKeyState = z.infer<typeof RecoveryKeyState>;

export const Status = z.object({
  version: z.string(),
  pid: z.int(),
  data_dir: z.string(),
  /** `on_demand` was started by a command, and exits when idle. */
  mode: z.enum(['console', 'serve', 'on_demand']),
  practice: z.boolean(),
  vault: VaultState,
  vault_key: z.enum(['keychain', 'passphrase']),
  has_passphrase: z.boolean(),
  recovery_key: RecoveryKeyState,
  /** Why the database cannot be opened. Only a restore is possible then. */
  database_problem: z.string().optional(),
  /** Vendors whose API key is in the vault or in the caller's environment. */
  keys: z.array(Vendor),
  profiles: z.int(),
  runs: z.object({ queued: z.int(), active: z.int(), needs_review: z.int() }),
  questions: z.int(),
  /** Things to tell the operator once, such as a restored settings file. */
  notices: z.array(z.string()),
});
export type Status = z.infer<typeof Status>;

export const Diagnosis = z.object({
  name: z.enum(['browser', 'key', 'vault', 'proxy_echo', 'log', 'runtime']),
  ok: z.boolean(),
  detail: z.string(),
  /** Only on the `log` check. `recent_error_count` covers the last 24 hours. */
  log: z.object({ path: z.string(), recent_error_count: z.int() }).optional(),
});
export type Diagnosis = z.infer<typeof Diagnosis>;

export const Area = z.enum([
  'app',
  'profiles',
  'sites',
  'tasks',
  'runs',
  'questions',
  'live',
  'schedules',
  'recording',
  'teaching',
]);
export type Area = z.infer<typeof Area>;

export const appMethods = {
  'app.status': method({}, Status, WITH_MCP),
  'app.doctor': method({ only: z.array(Diagnosis.shape.name).optional() }, z.array(Diagnosis)),
  /** With `if_idle_on_demand`, the console asks a command's owner to give way once its runs are over. */
  'app.quit': method({ if_idle_on_demand: z.boolean().default(false) }, Done),
  'settings.get': method({}, Settings),
  /** Also takes the API keys. Null restores the default, or removes a key. */
  'settings.set': method({ key: z.string(), value: z.json() }, Settings),
};

export const appTopics = {
  /** Which areas changed since the last message. Clients fetch what they show again. */
  changes: method({}, z.array(Area), WITH_MCP),
};
