import { createHash } from 'node:crypto';

/** Every name of this form is an account, so that a test can have as many as it likes. */
export const USERNAME = /\bads-[a-z]{2}-\d{1,6}\b/;

/** Every account's password until it is changed. */
export const PASSWORD = 'larkspur-Tr41ning-key';
/** The one account that is also asked for a code. */
export const TWO_STEP = { username: 'ads-us-04', secret: 'KRUGS4ZANFZSA4DSMFRXI2LDMUQG63TM' };

const CAMPAIGN_NAMES = [
  'Autumn sale',
  'Brand search',
  'Returning visitors',
  'New arrivals',
  'Spring clearance',
] as const;

export interface Campaign {
  id: number;
  name: string;
  channel: string;
  running: boolean;
  budget: number;
  spend: number;
  clicks: number;
}

export interface Account {
  username: string;
  password: string;
  language: string;
  /** Cookies issued before the latest expiry carry a lower number. */
  generation: number;
  status: 'Active' | 'Limited';
  spend: number;
  clicks: number;
  conversions: number;
  /** Spend on each of the last fourteen days, today last. */
  history: number[];
  campaigns: Campaign[];
}

const CHANNELS = ['Shopping', 'Search', 'Display', 'Video', 'Shopping'];
const cents = (amount: number): number => Math.round(amount * 100) / 100;
const total = (amounts: number[]): number => cents(amounts.reduce((sum, amount) => sum + amount, 0));

export function isUsername(text: string): boolean {
  return USERNAME.exec(text)?.[0] === text;
}

/** The same name always gives the same figures. */
export function createAccount(username: string): Account {
  const between = (what: string, low: number, high: number): number =>
    low + (createHash('sha256').update(`${username} ${what}`).digest().readUInt32BE() / 2 ** 32) * (high - low);
  const campaigns = CAMPAIGN_NAMES.map((name, index): Campaign => {
    const running = index < CAMPAIGN_NAMES.length - 1;
    const budget = Math.round(between(`${name} budget`, 8, 16)) * 50;
    const spend = running ? cents(budget * between(`${name} spend`, 0.65, 0.95)) : 0;
    const clicks = Math.round(spend / between(`${name} price`, 0.5, 1.4));
    return { id: index + 1, name, channel: CHANNELS[index] ?? '', running, budget, spend, clicks };
  });
  const spend = total(campaigns.map((campaign) => campaign.spend));
  const clicks = total(campaigns.map((campaign) => campaign.clicks));
  const earlier = Array.from({ length: 13 }, (_, day) => cents(spend * (between(`day ${day}`, 0.55, 0.85) + day / 60)));
  return {
    username,
    password: PASSWORD,
    language: username.startsWith('ads-de-') ? 'en-DE' : 'en-US',
    generation: 0,
    status: between('status', 0, 1) < 0.9 ? 'Active' : 'Limited',
    spend,
    clicks,
    conversions: Math.round(clicks * between('conversions', 0.03, 0.06)),
    history: [...earlier, spend],
    campaigns,
  };
}

const GERMAN = {
  money: new Intl.NumberFormat('de-DE', { style: 'currency', currency: 'EUR' }),
  count: new Intl.NumberFormat('de-DE'),
};
const AMERICAN = {
  money: new Intl.NumberFormat('en-US', { style: 'currency', currency: 'USD' }),
  count: new Intl.NumberFormat('en-US'),
};
const formatsOf = (account: Account): typeof GERMAN => (account.language === 'en-DE' ? GERMAN : AMERICAN);

export const money = (account: Account, amount: number): string => formatsOf(account).money.format(amount);
export const count = (account: Account, amount: number): string => formatsOf(account).count.format(amount);

export interface Invoice {
  number: string;
  month: string;
  amount: number;
}

export function invoicesOf(account: Account): Invoice[] {
  return ['October', 'September', 'August'].map((month, age) => ({
    number: `LA-${1010 - age}`,
    month,
    amount: cents(total(account.history) * (2.2 - age / 7)),
  }));
}
