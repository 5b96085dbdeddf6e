import { z } from 'zod';

export type NextStep =
  'sign_in' | 'teach' | 'take_over' | 'classify' | 'approve' | 'settle' | 'accept' | 'resume' | 'unlock' | 'close';

interface StopText {
  title: string;
  happened: string;
  advice: string;
  next: NextStep;
}

const stop = (title: string, happened: string, advice: string, next: NextStep): StopText => ({
  title,
  happened,
  advice,
  next,
});

/** Every reason a run can need review for, with the words that each interface shows. */
export const STOPS = {
  login_prompt: stop('Signed out', 'The site asks to sign in.', 'Sign in on this profile, then resume.', 'sign_in'),
  captcha: stop(
    'CAPTCHA',
    'The site shows a challenge meant for a person.',
    'Take over, complete it, then resume.',
    'take_over',
  ),
  verification_prompt: stop(
    'Verification asked',
    'The site asks for a code or another proof of identity.',
    'Take over, complete it, then resume.',
    'take_over',
  ),
  account_risk_warning: stop(
    'Account warning',
    'The site warns that the account is restricted or at risk.',
    'Take over and read the warning before anything else runs on this account.',
    'take_over',
  ),
  permission_screen: stop(
    'Permission screen',
    'The site asks to grant access, or says that this account lacks it.',
    'Take over and decide yourself, then resume.',
    'take_over',
  ),
  unexpected_account: stop(
    'Wrong account',
    'The profile is signed in as another account.',
    'Take over and switch to the right account, then resume.',
    'take_over',
  ),
  account_unverified: stop(
    'Account not verified',
    'Belay could not read which account is signed in.',
    'Teach the site where it shows the account name, then resume.',
    'teach',
  ),
  profile_mismatch: stop(
    'Profile mismatch',
    'The browser or its folder is not the one this profile was made with.',
    'Restore the browser or folder named in the check, then resume.',
    'resume',
  ),
  storage_mismatch: stop(
    'Sign-in data missing',
    'Cookies or site storage that were saved for this profile are gone.',
    'Take over, check the sign-in, then resume.',
    'take_over',
  ),
  proxy_region_mismatch: stop(
    'Wrong region',
    'The proxy leaves from another country or address than expected.',
    'Fix the proxy or the expected region, then resume.',
    'resume',
  ),
  proxy_unverified: stop(
    'Proxy down',
    'The proxy did not answer, so its exit could not be checked.',
    'Bring the proxy back or replace it, then resume.',
    'resume',
  ),
  domain_blocked: stop(
    'Domain blocked',
    'A page outside the allowed domains was about to open.',
    'Resume to try another way, or run the task again with that domain allowed.',
    'resume',
  ),
  sensitive_page: stop(
    'Sensitive page',
    'The run reached a password, payment, settings or account-deletion page.',
    'Resume to try another way, or run the task again with that kind in readable_pages.',
    'resume',
  ),
  action_blocked: stop(
    'Action blocked',
    'The next action is one that the contract does not allow. Nothing was sent.',
    'Close the run, or run the task again with that action allowed.',
    'close',
  ),
  write_blocked: stop(
    'Unknown request',
    'The page wanted to send a request that may be a write. It was not sent.',
    'Say whether it is a read, background traffic, noise or a write, then resume.',
    'classify',
  ),
  approval_required: stop(
    'Approval needed',
    'An action needs approval and nobody answered. Nothing was sent.',
    'Approve or deny it, then resume.',
    'approve',
  ),
  approval_declined: stop(
    'Approval declined',
    'A person declined the action. Nothing was sent.',
    'Close the run, or resume to try another way.',
    'close',
  ),
  invariant_broken: stop(
    'Watched value changed',
    'A value that the contract fixes has changed on the page.',
    'Take over and check it. Resuming accepts the value as it then stands.',
    'take_over',
  ),
  state_changing_action_uncertain: stop(
    'Write outcome unknown',
    'A write was sent, and the site did not confirm it.',
    'Look at the site, say whether it happened, then resume.',
    'settle',
  ),
  write_rejected: stop(
    'Write rejected',
    'The site refused a write. No later write was sent.',
    'Read what the site said and remove the cause. Resuming sends the write again.',
    'take_over',
  ),
  model_safety_stop: stop(
    'Model safety stop',
    'The model service blocked the turn or saw instructions planted in the page.',
    'Look at the page before you resume.',
    'take_over',
  ),
  model_error: stop(
    'Model error',
    'The model service could not be used.',
    'Fix the key, quota or model in Settings, then resume.',
    'resume',
  ),
  needs_help: stop(
    'Needs help',
    'The agent cannot go on by itself.',
    'Take over and do that part, then resume.',
    'take_over',
  ),
  no_progress: stop(
    'No progress',
    'The agent is going round in circles.',
    'Take over and get past the spot, or reword the goal.',
    'take_over',
  ),
  limit_reached: stop(
    'Limit reached',
    'The run used up one of its limits.',
    'Resume to grant the same allowance again, or close the run.',
    'resume',
  ),
  recovery_exhausted: stop(
    'Recovery spent',
    'The page or browser kept failing, and no further retry is safe or allowed.',
    'Check the site, then resume.',
    'resume',
  ),
  result_unconfirmed: stop(
    'Result unconfirmed',
    'The agent finished, but Belay could not confirm its result on the page.',
    'Check the data and accept it, or resume.',
    'accept',
  ),
  routine_drift: stop(
    'Routine drifted',
    'The page no longer matches a recorded step.',
    'Accept a proposed repair, or edit the routine or record it again, then resume.',
    'take_over',
  ),
  vault_locked: stop(
    'Vault locked',
    'The vault is locked, so proxy logins and sign-ins cannot be read.',
    'Unlock the vault, then resume.',
    'unlock',
  ),
  internal_error: stop(
    'Internal error',
    'Belay met an unexpected exception. The site and the model are not the cause.',
    'Resume it. If it happens again, report it with the application log that "belay doctor" names.',
    'resume',
  ),
  superseded: stop(
    'Out of date',
    'A scheduled task that was due later has already run on this account, and this run might undo it.',
    'Close the run, or resume it to run it anyway.',
    'close',
  ),
  interrupted: stop(
    'Interrupted',
    'Belay, or the command that started the run, ended before the run did.',
    'Resume it. Finished writes are not sent again.',
    'resume',
  ),
} satisfies Record<string, StopText>;

export type StopReason = keyof typeof STOPS;
export const StopReason = z.enum(Object.keys(STOPS) as [StopReason, ...StopReason[]]);

export interface Stop {
  reason: StopReason;
  /** One sentence on this particular case. */
  detail: string;
}
