import { z } from 'zod';
import { Check } from '../checks';
import { LiveFrame, LiveInput, LiveState } from '../live';
import { Selection } from '../profile';
import { StopReason } from '../stops';
import { Done, Id, method, WITH_MCP } from './method';

export const OpenProfile = z.object({
  profile_id: z.string(),
  holder: z.enum(['run', 'operator', 'check', 'sign_in_window']),
  /** Also set while an operator has taken that run over. */
  run_id: z.string().nullable(),
  /** The run in review that the operator opened the profile for. */
  stopped_run_id: z.string().optional(),
  account_id: z.string().nullable(),
  account_label: z.string().nullable(),
  headed: z.boolean(),
});
export type OpenProfile = z.infer<typeof OpenProfile>;

export const Verification = z.object({
  profile_id: z.string(),
  account_id: z.string().nullable(),
  account_label: z.string().nullable(),
  checks: z.array(Check),
  /** Null when every check is verified. */
  reason: StopReason.nullable(),
  detail: z.string(),
});
export type Verification = z.infer<typeof Verification>;

const profile = { profile_id: Id };

export const liveMethods = {
  'profiles.verify': method({ selection: Selection }, z.array(Verification)),
  'live.list': method({}, z.array(OpenProfile)),
  /** Gives the operator the profile, at `url` or the account's start. `headed` opens a real window on the same gateway. */
  'live.open': method(
    {
      ...profile,
      account_id: Id.optional(),
      /** A stopped run that is being taken over: the browser opens on its host, unless it is to have a window. */
      stopped_run_id: Id.optional(),
      url: z.string().optional(),
      headed: z.boolean().default(false),
    },
    Done,
  ),
  'live.close': method(profile, Done),
  'live.input': method({ ...profile, input: LiveInput }, Done),
  /** The page's selected text. */
  'live.copy': method(profile, z.string()),
  /** Fills the site's sign-in form from the vault, in a profile that the operator holds, and verifies the account. */
  'live.sign_in': method(profile, Verification),
  /** Verifies the account of a profile that the operator holds, without touching their tab. */
  'live.verify': method(profile, Verification),
  /** Opens a window with no debugger attached, for a person to sign in. Writes made in it are not recorded. */
  'sign_in_window.open': method({ ...profile, account_id: Id.optional(), url: z.string().optional() }, Done),
  /** Waits for the profile's latest sign-in window to end, or with `close` ends it, and verifies its account. */
  'sign_in_window.wait': method({ ...profile, close: z.boolean().default(false) }, Verification),
  /** Verifies the account, then shows one page of its site under a read-only contract. `data` is base64. */
  'pages.capture': method(
    { account: Id, url: z.string().optional(), what: z.enum(['info', 'viewport', 'full_page', 'pdf']) },
    z.object({ run_id: z.string(), url: z.string(), title: z.string(), text: z.string(), data: z.string().nullable() }),
    WITH_MCP,
  ),
};

export const liveTopics = {
  /** Lossy. Both follow the profile across browser restarts, and are silent while it is closed. */
  'live.frames': method({ ...profile, size: z.enum(['full', 'thumbnail']) }, LiveFrame),
  'live.state': method(profile, LiveState),
};
