import { createECDH, hash, hkdfSync, randomInt, type ECDH } from 'node:crypto';
import { BelayError } from '#shared/errors';
import { formatRecoveryKey, parseRecoveryKey, RECOVERY_KEY_ALPHABET, RECOVERY_KEY_LENGTH } from '#shared/recovery-key';
import { seal, unseal } from './sealing';

// A recovery key is the seed of an ECDH key pair. The vault stores only the public half, so it can wrap the key of each
// backup for recovery while holding nothing that opens one.
const CURVE = 'prime256v1';
const PUBLIC_KEY_BYTES = 65;
const LABEL = 'belay recovery';

/** The size of a wrapped 32-byte key: an ephemeral public key, a nonce, the ciphertext and a tag. */
export const RECOVERY_WRAP_BYTES = PUBLIC_KEY_BYTES + 12 + 32 + 16;

export function generateRecoveryKey(): string {
  const getSymbol = (): string => RECOVERY_KEY_ALPHABET.charAt(randomInt(RECOVERY_KEY_ALPHABET.length));
  return formatRecoveryKey(Array.from({ length: RECOVERY_KEY_LENGTH }, getSymbol).join(''));
}

function deriveKeyPair(recoveryKey: string): ECDH {
  const canonicalKey = parseRecoveryKey(recoveryKey);
  if (!canonicalKey)
    throw new BelayError('bad_input', 'That is not a recovery key. Expected BELAY and 8 groups of 4 characters.');
  const keyPair = createECDH(CURVE);
  keyPair.setPrivateKey(hash('sha256', canonicalKey, 'buffer'));
  return keyPair;
}

function deriveSharedKey(keyPair: ECDH, publicKey: Uint8Array): Buffer {
  return Buffer.from(hkdfSync('sha256', keyPair.computeSecret(publicKey), '', LABEL, 32));
}

export function getRecoveryPublicKey(recoveryKey: string): Buffer {
  return deriveKeyPair(recoveryKey).getPublicKey();
}

export function wrapForRecovery(publicKey: Uint8Array, key: Uint8Array): Buffer {
  const ephemeralPair = createECDH(CURVE);
  return Buffer.concat([ephemeralPair.generateKeys(), seal(deriveSharedKey(ephemeralPair, publicKey), LABEL, key)]);
}

/** Returns the key in the first of `wrappedKeys` that `recoveryKey` opens, or undefined. */
export function unwrapByRecoveryKey(recoveryKey: string, wrappedKeys: Uint8Array[]): Buffer | undefined {
  const keyPair = deriveKeyPair(recoveryKey);
  for (const wrapped of wrappedKeys) {
    try {
      const sharedKey = deriveSharedKey(keyPair, wrapped.subarray(0, PUBLIC_KEY_BYTES));
      return unseal(sharedKey, LABEL, wrapped.subarray(PUBLIC_KEY_BYTES));
    } catch {
      // Wrapped for another recovery key.
    }
  }
  return undefined;
}
