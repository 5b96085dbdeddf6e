import { BelayError } from '#shared/errors';
import { secretName } from '../profiles/draft';
import type { Vault } from '../store/vault';
import { createRedactor } from '../trust/redactor';
import type { Assignment } from './targets';

/** A short or plain password may be an ordinary word of the task, which is no reason to refuse it. */
const isDistinctive = (secret: string): boolean => secret.length >= 8 && /\P{L}/u.test(secret);

/** People do paste a password into a goal or an input. */
export function withoutSecrets(secrets: string[], text: string): string {
  const present = secrets.filter((secret) => text.includes(secret));
  return present.length > 0 ? createRedactor(present).text(text) : text;
}

function refuseSecretIn(parts: object, secrets: string[], whose: string): void {
  const spellings = secrets
    .filter(isDistinctive)
    .flatMap((secret) => [JSON.stringify(secret).slice(1, -1), encodeURIComponent(secret.toWellFormed())]);
  if (spellings.length === 0) return;
  for (const [key, value] of Object.entries(parts)) {
    const text = JSON.stringify(value ?? null);
    if (spellings.some((spelling) => text.includes(spelling)))
      throw new BelayError(
        'bad_input',
        `${key} holds a stored secret of ${whose}, which would be kept outside the vault. Take it out: with sign_in allowed, Belay signs in from the vault.`,
      );
  }
}

/** Outside its goal a task is carried out to the letter, so a secret there could not be left out of the run's record. */
export function refusePastedSecret(secrets: string[], { contract, profile }: Assignment): void {
  refuseSecretIn({ ...contract, task_goal: null }, secrets, profile.id);
}

/** What is saved for later is kept as it was written, and may run on any account. */
export function refuseSavedSecret(vault: Vault, parts: object): void {
  if (vault.state !== 'open') return;
  const secrets = (['password', 'totp'] as const).flatMap((kind) => vault.endingIn(secretName('', kind)));
  refuseSecretIn(parts, secrets, 'an account or proxy');
}
