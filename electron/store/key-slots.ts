import type { Database } from './database';
import { generateRecoveryKey, getRecoveryPublicKey, wrapForRecovery } from './recovery-key';
import { seal, unseal } from './sealing';

/** The vault key, wrapped by one means of unlocking. A vault has at most one keychain and one passphrase slot. */
export interface KeySlot {
  kind: 'keychain' | 'passphrase' | 'recovery';
  salt: Uint8Array | null;
  wrapped: Uint8Array;
  /** Sealed under the vault key: the passphrase's derived key, or the recovery key's public half. */
  wrapping_key: Uint8Array | null;
  /** Sealed under the vault key: the recovery key, until the operator has saved it. */
  pending_key: Uint8Array | null;
}

const VAULT_KEY_LABEL = 'vault key';
const WRAPPING_KEY_LABEL = 'wrapping key';
const PENDING_KEY_LABEL = 'pending recovery key';

export function readSlots(database: Database, kind: KeySlot['kind']): KeySlot[] {
  return database.all<KeySlot>('SELECT * FROM key_slots WHERE kind = ? ORDER BY rowid', kind);
}

/** Replaces the slots of each given kind in one durable transaction, and erases the old ones from the files. */
export function replaceSlots(database: Database, slotsByKind: Partial<Record<KeySlot['kind'], KeySlot[]>>): void {
  database.writeAndErase(() => {
    for (const [kind, slots] of Object.entries(slotsByKind)) {
      database.run('DELETE FROM key_slots WHERE kind = ?', kind);
      for (const { salt, wrapped, wrapping_key, pending_key } of slots)
        database.run('INSERT INTO key_slots VALUES (?, ?, ?, ?, ?)', kind, salt, wrapped, wrapping_key, pending_key);
    }
  });
}

export function createKeychainSlot(wrapped: Uint8Array): KeySlot {
  return { kind: 'keychain', salt: null, wrapped, wrapping_key: null, pending_key: null };
}

export function createPassphraseSlot(vaultKey: Buffer, salt: Uint8Array | null, wrappingKey: Buffer): KeySlot {
  return {
    kind: 'passphrase',
    salt,
    wrapped: seal(wrappingKey, VAULT_KEY_LABEL, vaultKey),
    wrapping_key: seal(vaultKey, WRAPPING_KEY_LABEL, wrappingKey),
    pending_key: null,
  };
}

/** Returns the vault key, or undefined if `wrappingKey` was derived from another passphrase. */
export function openPassphraseSlot(slot: KeySlot, wrappingKey: Buffer): Buffer | undefined {
  try {
    return unseal(wrappingKey, VAULT_KEY_LABEL, slot.wrapped);
  } catch {
    return undefined;
  }
}

export function createRecoverySlot(vaultKey: Buffer, publicKey: Buffer, pendingKey?: string): KeySlot {
  return {
    kind: 'recovery',
    salt: null,
    wrapped: wrapForRecovery(publicKey, vaultKey),
    wrapping_key: seal(vaultKey, WRAPPING_KEY_LABEL, publicKey),
    pending_key: pendingKey ? seal(vaultKey, PENDING_KEY_LABEL, Buffer.from(pendingKey)) : null,
  };
}

export function createPendingRecoverySlot(vaultKey: Buffer): KeySlot {
  const recoveryKey = generateRecoveryKey();
  return createRecoverySlot(vaultKey, getRecoveryPublicKey(recoveryKey), recoveryKey);
}

export function getWrappingKey(vaultKey: Buffer, { wrapping_key }: KeySlot): Buffer | undefined {
  return wrapping_key ? unseal(vaultKey, WRAPPING_KEY_LABEL, wrapping_key) : undefined;
}

export function getPendingKey(vaultKey: Buffer, { pending_key }: KeySlot): string | undefined {
  return pending_key ? unseal(vaultKey, PENDING_KEY_LABEL, pending_key).toString() : undefined;
}
