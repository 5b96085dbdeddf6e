import { createHmac } from 'node:crypto';
import type { Account } from './accounts';

/** Fixed and public on purpose: sign-ins have to outlive the server, and these accounts guard nothing. */
const KEY = 'belay practice site';

export const SESSION_COOKIE = 'larkspur_session';

type Purpose = 'session' | 'two-step' | 'form';

function signature(purpose: Purpose, claim: string): string {
  return createHmac('sha256', KEY).update(`${purpose} ${claim}`).digest('base64url');
}

export function issueToken(purpose: Purpose, { username, generation }: Account): string {
  const claim = Buffer.from(`${username} ${generation}`).toString('base64url');
  return `${claim}.${signature(purpose, claim)}`;
}

/** The account that a token was issued to, unless it is forged or has expired. */
export function redeemToken(
  purpose: Purpose,
  token: string | null | undefined,
  accountOf: (username: string) => Account | undefined,
): Account | undefined {
  const [claim = '', signed] = token?.split('.') ?? [];
  if (signed !== signature(purpose, claim)) return undefined;
  const [username = '', generation] = Buffer.from(claim, 'base64url').toString().split(' ');
  const account = accountOf(username);
  return account && Number(generation) >= account.generation ? account : undefined;
}
