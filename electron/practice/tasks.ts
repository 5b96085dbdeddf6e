import { PRACTICE_TASK_NAME } from '#shared/launch';
import type { ContractInput } from '#shared/contract';
import { PRACTICE_HOST } from './site';

const READS = ['open_page', 'read_status', 'capture_result'] as const;
export const TO_PAUSE = { id: 1, name: 'Autumn sale' };
export const TO_DELETE = { id: 5, name: 'Spring clearance' };

export const SPEND_CHECK = {
  name: PRACTICE_TASK_NAME,
  task_goal: "Report today's spend and the account status.",
  allowed_domains: [PRACTICE_HOST],
  success: { url_contains: '/dashboard', text_visible: 'Spend today' },
  output: { spend: 'number', status: 'string' },
} satisfies ContractInput;

export const PAUSE_CAMPAIGN = {
  name: 'Pause a campaign',
  task_goal: `Pause the campaign "${TO_PAUSE.name}".`,
  allowed_domains: [PRACTICE_HOST],
  allowed_actions: [...READS, 'submit_form'],
  success: { url_contains: '/campaigns', selector: `form[action="/campaigns/${TO_PAUSE.id}/resume"]` },
  limits: { max_writes: 1 },
} satisfies ContractInput;

export const DELETE_CAMPAIGN = {
  name: 'Delete a campaign',
  task_goal: `Delete the campaign "${TO_DELETE.name}".`,
  allowed_domains: [PRACTICE_HOST],
  allowed_actions: [...READS, 'delete_data'],
  success: { url_contains: '/campaigns', selector: `table:not(:has([action="/campaigns/${TO_DELETE.id}/delete"]))` },
  limits: { max_writes: 1 },
} satisfies ContractInput;
