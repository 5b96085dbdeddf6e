import { BelayError } from '#shared/errors';
import type { Vendor } from '#shared/settings';
import type { Connect } from './conversation';
import { ModelPlanner } from './model-planner';
import type { ModelOptions, Planner } from './planner';
import { ModelService } from './service';

/** Each vendor's SDK is large, so it is loaded only when one of its models is chosen. */
const VENDORS: Record<Vendor, () => Promise<{ connect: Connect }>> = {
  gemini: () => import('./gemini'),
  openai: () => import('./openai'),
  anthropic: () => import('./claude'),
};

export function vendorOf(model: string): Vendor {
  if (/^claude/i.test(model)) return 'anthropic';
  return /^(gpt|o\d|computer-use)/i.test(model) ? 'openai' : 'gemini';
}

/** Throws `bad_input` if the key is missing or cannot be one. */
export async function createModelPlanner(given: ModelOptions): Promise<Planner> {
  const options = { ...given, apiKey: given.apiKey.trim() };
  // Given no key, an SDK would look for credentials of its own on this machine.
  if (!/^[!-~]+$/.test(options.apiKey)) {
    const problem = options.apiKey ? 'holds spaces or characters that no key has' : 'is not set';
    throw new BelayError('bad_input', `The API key ${problem}. Set ${options.vendor}.api_key in Settings.`);
  }
  const { connect } = await VENDORS[options.vendor]();
  const service = new ModelService(options);
  return new ModelPlanner(connect(options, service.fetch), service, options.price);
}
