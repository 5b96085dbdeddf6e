import { z } from 'zod';
import { WebUrl } from './domains';

export const Vendor = z.enum(['gemini', 'openai', 'anthropic']);
export type Vendor = z.infer<typeof Vendor>;

/** US dollars per million tokens. */
export const Price = z.strictObject({ input: z.number().min(0), output: z.number().min(0), cached: z.number().min(0) });
export type Price = z.infer<typeof Price>;

const price = (input: number, output: number, cached: number): Price => ({ input, output, cached });

export const Settings = z.strictObject({
  'model.id': z.string().min(1).default('gemini-4-hydrogen'),
  'model.api_version': z
    .string()
    .regex(/^v\d\w*$/, 'must look like v1 or v1beta')
    .default('v1beta'),
  'model.injection_detection': z.boolean().default(true),
  /** Off sends Gemini the whole conversation each turn, so that Google need not keep it. */
  'model.store': z.boolean().default(true),
  'model.prices': z.record(z.string(), Price).default({
    'gemini-4-hydrogen': price(1.5, 7.5, 0.075),
    'gemini-4-argon': price(4, 20, 0.2),
    'gemini-4-neon': price(3, 15, 0.15),
    'gemini-3.8-flash': price(1.5, 7.5, 0.15),
    'gemini-3.5-flash-lite': price(0.3, 2.5, 0.03),
    // A model without a price is counted high, so that cost limits still bite.
    '*': price(5, 25, 0.5),
  }),
  'gemini.base_url': WebUrl.nullable().default(null),
  'openai.base_url': WebUrl.nullable().default(null),
  'anthropic.base_url': WebUrl.nullable().default(null),
  'egress.url': WebUrl.nullable().default(null),
  concurrency: z.int().min(1).max(64).default(4),
  'cost.daily_usd': z.number().min(0).default(25),
  'browser.path': z.string().nullable().default(null),
  /** A PEM file of extra certificates to trust, for sites and proxies under a private authority. */
  'tls.certificates': z.string().nullable().default(null),
  /** Both limit attachments: screenshots and page detail. */
  'retention.days': z.int().min(1).default(90),
  'retention.gigabytes': z.number().positive().default(10),
  /** How long ended runs and their events are kept. 0 keeps them for good. */
  'retention.run_days': z.int().min(0).default(0),
  theme: z.enum(['system', 'light', 'dark']).default('system'),
  notifications: z.boolean().default(true),
});
export type Settings = z.infer<typeof Settings>;

export interface SettingsStore {
  read(): Settings;
  write(settings: Settings): void;
}

/** Set like settings, but kept in the vault and never read back. */
export const API_KEY_SETTINGS = ['gemini.api_key', 'openai.api_key', 'anthropic.api_key'] as const;
