import type { Redact } from '../logging/log-entry';
import { secretName } from '../profiles/draft';
import { spellingsOfTotp } from '../profiles/values';
import type { Vault } from '../store/vault';
import { createRedactor } from '../trust/redactor';

const PUBLIC_HOST_FIELDS = new Set(['kind', 'name', 'capacity']);

function getHostSecrets(configJson: string): string[] {
  return Object.entries(JSON.parse(configJson) as Record<string, unknown>)
    .flatMap(([field, value]) => (PUBLIC_HOST_FIELDS.has(field) ? [] : value))
    .filter((value) => typeof value === 'string');
}

function readStoredSecrets(vault: Vault, hostNames: string[]): string[] {
  if (vault.state !== 'open') return [];
  return [
    ...vault.endingIn(secretName('', 'password')),
    ...vault.endingIn(secretName('', 'totp')).flatMap(spellingsOfTotp),
    ...vault.endingIn('.api_key'),
    ...hostNames.flatMap((name) => getHostSecrets(vault.get(`host ${name}`) ?? '{}')),
  ];
}

/** For each encoding that the redactor masks, the lower-case fragments of `secret` that no escaping changes. */
function getInvariantFragments(secret: string): string[][] {
  const bytes = Buffer.from(secret);
  const wholeBase64Groups = [0, 1, 2].map((start) => bytes.subarray(start).toString('base64').slice(0, -4));
  return [secret, bytes.toString('hex'), ...wholeBase64Groups].map((form) =>
    (form.match(/[A-Za-z0-9]+/g) ?? []).map((fragment) => fragment.toLowerCase()),
  );
}

/** Returns the redactor factory for `openLog`. It reads `vault` at each call. */
export function createLogRedactorFactory(
  vault: Vault,
  listHostNames: () => string[],
): (extraSecrets: string[]) => Redact {
  return (extraSecrets) => {
    const secrets = [...readStoredSecrets(vault, listHostNames()), ...extraSecrets].map((secret) => ({
      secret,
      encodings: getInvariantFragments(secret),
    }));
    // Compiling a pattern takes over 1 ms per secret, so only those that `text` may contain are compiled.
    return (text) => {
      const lowerCaseText = text.toLowerCase();
      const candidates = secrets.filter(({ encodings }) =>
        encodings.some((fragments) => fragments.every((fragment) => lowerCaseText.includes(fragment))),
      );
      return createRedactor(candidates.map(({ secret }) => secret)).text(text);
    };
  };
}
