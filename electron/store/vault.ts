import { createHmac, randomBytes } from 'node:crypto';
import type { RecoveryKeyState, VaultState } from '#shared/api/app';
import { BelayError } from '#shared/errors';
import type { Database } from './database';
import {
  createKeychainSlot,
  createPassphraseSlot,
  createPendingRecoverySlot,
  createRecoverySlot,
  getPendingKey,
  getWrappingKey,
  openPassphraseSlot,
  readSlots,
  replaceSlots,
  type KeySlot,
} from './key-slots';
import { keyFromPassphrase } from './passphrase';
import { assertStrongPassphrase } from './passphrase-strength';
import { generateRecoveryKey, getRecoveryPublicKey, unwrapByRecoveryKey } from './recovery-key';
import { seal, unseal } from './sealing';

/** The operating system's keychain. There is none where it would store the key in the clear. */
export interface Keychain {
  wrap(key: Buffer): Promise<Buffer>;
  /** `outdated` when the keychain has moved on to a newer key of its own. */
  unwrap(wrapped: Buffer): Promise<{ key: Buffer; outdated: boolean }>;
}

const KEY_BYTES = 32;
const SALT_BYTES = 16;

/** Named secrets under one random key, which the keychain, a passphrase and a recovery key each wrap. */
export class Vault {
  readonly #database: Database;
  readonly #openListeners = new Set<() => void>();
  #keychain: Keychain | undefined;
  #key: Buffer | undefined;
  /** The key derived from the passphrase at unlock. A slot migrated from format 3 does not store it. */
  #wrappingKey: Buffer | undefined;
  #isKeychainWorking = false;
  #passphraseRevision = 0;

  constructor(database: Database) {
    this.#database = database;
  }

  get state(): VaultState {
    if (this.#key) return 'open';
    return this.#database.get('SELECT 1 FROM key_slots') ? 'locked' : 'new';
  }

  /** `keychain` if the keychain opens the vault in this process, or if no passphrase does. */
  get protection(): 'keychain' | 'passphrase' {
    return this.#isKeychainWorking || (this.#getSlot('keychain') && !this.hasPassphrase) ? 'keychain' : 'passphrase';
  }

  get hasPassphrase(): boolean {
    return this.#getSlot('passphrase') !== undefined;
  }

  /** Counts the times that this process has replaced the passphrase. */
  get passphraseRevision(): number {
    return this.#passphraseRevision;
  }

  get recoveryKeyState(): RecoveryKeyState {
    const slots = readSlots(this.#database, 'recovery');
    if (slots.length === 0) return 'none';
    return slots.every((slot) => slot.pending_key) ? 'pending' : 'saved';
  }

  #getSlot(kind: KeySlot['kind']): KeySlot | undefined {
    return readSlots(this.#database, kind)[0];
  }

  /**
   * Calls `listener` whenever the vault becomes open or takes another key, and at once if it is open. The call is
   * synchronous, so `listener` must not throw. Only a restore replaces the key; changing a passphrase does not.
   */
  onOpen(listener: () => void): Disposable {
    this.#openListeners.add(listener);
    if (this.#key) listener();
    return { [Symbol.dispose]: () => void this.#openListeners.delete(listener) };
  }

  #setKey(key: Buffer): void {
    if (this.#key?.equals(key)) return;
    this.#key = key;
    for (const listener of this.#openListeners) listener();
  }

  #create(key: Buffer, slot: KeySlot): void {
    replaceSlots(this.#database, { [slot.kind]: [slot], recovery: [createPendingRecoverySlot(key)] });
    this.#setKey(key);
  }

  /** Call it before anything else uses the vault. A new vault becomes the keychain's; a passphrase-only one stays so. */
  async unlockBy(keychain: Keychain): Promise<void> {
    const slot = this.#getSlot('keychain');
    if (!slot && this.state !== 'new') return;
    this.#keychain = keychain;
    try {
      if (slot) {
        const { key, outdated } = await keychain.unwrap(Buffer.from(slot.wrapped));
        // Keychain ciphertext is not always authenticated, so a reset keychain can return garbage.
        if (key.length !== KEY_BYTES) return;
        this.#setKey(key);
        if (outdated) await this.#enrollKeychain(key);
      } else {
        const key = randomBytes(KEY_BYTES);
        this.#create(key, createKeychainSlot(await keychain.wrap(key)));
      }
      this.#isKeychainWorking = true;
    } catch {
      // A keychain that refuses leaves the vault locked, and what is stored stays as it is.
    }
  }

  /** Replaces the keychain slot, if there is one and the keychain accepts `key`. */
  async #enrollKeychain(key: Buffer): Promise<void> {
    if (!this.#keychain || !this.#getSlot('keychain')) return;
    try {
      replaceSlots(this.#database, { keychain: [createKeychainSlot(await this.#keychain.wrap(key))] });
      this.#isKeychainWorking = true;
    } catch {
      // The old slot stays, and the next unlock retries.
    }
  }

  async #deriveSlot(key: Buffer, passphrase: string, allowWeak: boolean = false): Promise<KeySlot> {
    const salt = randomBytes(SALT_BYTES);
    const [wrappingKey] = await Promise.all([
      keyFromPassphrase(passphrase, salt),
      allowWeak ? undefined : assertStrongPassphrase(passphrase),
    ]);
    return createPassphraseSlot(key, salt, wrappingKey);
  }

  async #unwrapByPassphrase(passphrase: string): Promise<{ key: Buffer; wrappingKey: Buffer } | undefined> {
    const slot = this.#getSlot('passphrase');
    if (!slot?.salt) return undefined;
    const wrappingKey = await keyFromPassphrase(passphrase, slot.salt);
    const key = openPassphraseSlot(slot, wrappingKey);
    return key && { key, wrappingKey };
  }

  async matchesPassphrase(passphrase: string): Promise<boolean> {
    return (await this.#unwrapByPassphrase(passphrase)) !== undefined;
  }

  /** The first passphrase given to a new vault becomes its passphrase, and must be strong unless `allowWeak`. */
  async unlock(passphrase: string, { allowWeak = false }: { allowWeak?: boolean } = {}): Promise<void> {
    if (this.state === 'new') {
      const key = randomBytes(KEY_BYTES);
      const slot = await this.#deriveSlot(key, passphrase, allowWeak);
      if (this.state === 'new') return this.#create(key, slot);
    }
    if (this.#key) return;
    if (!this.hasPassphrase) throw this.#createLockedError();
    const unwrapped = await this.#unwrapByPassphrase(passphrase);
    if (this.#key) return;
    if (!unwrapped) throw new BelayError('vault_locked', 'That is not the passphrase of this vault.');
    this.#wrappingKey = unwrapped.wrappingKey;
    this.#setKey(unwrapped.key);
    await this.#enrollKeychain(unwrapped.key);
  }

  /** Opens the vault by its recovery key, which stays valid, and replaces the passphrase with `newPassphrase`. */
  async recover(recoveryKey: string, newPassphrase: string): Promise<void> {
    const wrappedKeys = readSlots(this.#database, 'recovery').map((slot) => slot.wrapped);
    if (wrappedKeys.length === 0)
      throw new BelayError('vault_locked', 'This vault has no recovery key. Restore a backup into a new workspace.');
    const key = unwrapByRecoveryKey(recoveryKey, wrappedKeys);
    if (!key) throw new BelayError('vault_locked', 'That is not the recovery key of this vault.');
    await this.#writePassphrase(key, newPassphrase);
    this.#setKey(key);
    await this.#enrollKeychain(key);
  }

  /** Sets the passphrase. `currentPassphrase` is required unless the keychain opens the vault. */
  async setPassphrase(newPassphrase: string, currentPassphrase?: string): Promise<void> {
    const key = this.requireOpen();
    if (!this.#isKeychainWorking && !(currentPassphrase && (await this.matchesPassphrase(currentPassphrase))))
      throw new BelayError('bad_input', 'That is not the current passphrase of this vault.');
    await this.#writePassphrase(key, newPassphrase);
  }

  async #writePassphrase(key: Buffer, passphrase: string): Promise<void> {
    const slot = await this.#deriveSlot(key, passphrase);
    if (this.#key && !this.#key.equals(key))
      throw new BelayError('conflict', 'A restore replaced the vault meanwhile. Try again.');
    replaceSlots(this.#database, { passphrase: [slot] });
    this.#passphraseRevision++;
  }

  removePassphrase(): void {
    this.requireOpen();
    if (!this.#isKeychainWorking)
      throw new BelayError('conflict', 'No keychain opens this vault, so its passphrase cannot be removed.');
    replaceSlots(this.#database, { passphrase: [] });
  }

  /** Returns the pending recovery key, or else a new one that takes effect only with `saveRecoveryKey`. */
  proposeRecoveryKey(): string {
    const key = this.requireOpen();
    const slot = this.recoveryKeyState === 'pending' ? this.#getSlot('recovery') : undefined;
    return (slot && getPendingKey(key, slot)) ?? generateRecoveryKey();
  }

  /** Makes `recoveryKey` the only recovery key. It cannot be read back afterwards. */
  saveRecoveryKey(recoveryKey: string): void {
    const slot = createRecoverySlot(this.requireOpen(), getRecoveryPublicKey(recoveryKey));
    replaceSlots(this.#database, { recovery: [slot] });
  }

  getRecoveryPublicKeys(): Buffer[] {
    return readSlots(this.#database, 'recovery').flatMap((slot) => getWrappingKey(this.requireOpen(), slot) ?? []);
  }

  /**
   * Readies `next`, a database about to replace this one, whose secrets are under `key`: protects that key as the
   * present one is protected, and carries this vault's secrets over. `next` keeps its recovery keys, and its passphrase
   * if this vault has none. Call the result once `next` has taken over.
   */
  async adopt(key: Buffer, next: Database): Promise<() => void> {
    const wrappedByKeychain = this.#isKeychainWorking ? await this.#keychain?.wrap(key) : undefined;
    const currentKey = this.requireOpen();
    for (const { name } of this.#database.all<{ name: string }>('SELECT name FROM secrets')) {
      const sealed = seal(key, name, Buffer.from(this.get(name) ?? ''));
      next.run('INSERT OR REPLACE INTO secrets VALUES (?, ?)', name, sealed);
    }
    const slot = this.#getSlot('passphrase');
    const wrappingKey = slot && (getWrappingKey(currentKey, slot) ?? this.#wrappingKey);
    const ownRecoverySlots = readSlots(this.#database, 'recovery').flatMap((recoverySlot) => {
      const publicKey = getWrappingKey(currentKey, recoverySlot);
      return publicKey ? createRecoverySlot(key, publicKey, getPendingKey(currentKey, recoverySlot)) : [];
    });
    replaceSlots(next, {
      keychain: wrappedByKeychain ? [createKeychainSlot(wrappedByKeychain)] : [],
      ...(wrappingKey && { passphrase: [createPassphraseSlot(key, slot.salt, wrappingKey)] }),
      recovery: [...readSlots(next, 'recovery'), ...ownRecoverySlots],
    });
    return () => this.#setKey(key);
  }

  #createLockedError(): BelayError {
    const createError = (message: string): BelayError => new BelayError('vault_locked', message);
    if (this.state === 'new')
      return createError(
        'This machine has no keychain, so the vault needs a passphrase. Choose one in the console, or set BELAY_PASSPHRASE.',
      );
    if (this.hasPassphrase)
      return createError('The vault is locked. Enter its passphrase in the console, or set BELAY_PASSPHRASE.');
    const fallback =
      this.recoveryKeyState === 'none'
        ? 'restore a backup with "belay restore --new-workspace"'
        : 'use the recovery key with "belay vault recover"';
    return createError(
      `The vault's key is in a system keychain that is locked, reset or not available to this process. Unlock the keychain and start Belay again, or ${fallback}. For MCP and cron, add a passphrase with "belay vault passphrase" in a desktop session. Nothing was changed.`,
    );
  }

  /** Throws `vault_locked`, saying how to open it. */
  requireOpen(): Buffer {
    if (this.#key) return this.#key;
    throw this.#createLockedError();
  }

  /** Forgets the key, unless the keychain opens the vault. */
  lock(): void {
    if (!this.#isKeychainWorking) this.#key = this.#wrappingKey = undefined;
  }

  has(name: string): boolean {
    return this.#database.number('SELECT count(*) FROM secrets WHERE name = ?', name) > 0;
  }

  get(name: string): string | undefined {
    const row = this.#database.get<{ sealed: Uint8Array }>('SELECT sealed FROM secrets WHERE name = ?', name);
    return row && unseal(this.requireOpen(), name, row.sealed).toString();
  }

  /** The values whose names end so. */
  endingIn(suffix: string): string[] {
    return this.#database
      .all<{ name: string; sealed: Uint8Array }>('SELECT name, sealed FROM secrets WHERE name GLOB ?', `*${suffix}`)
      .map(({ name, sealed }) => unseal(this.requireOpen(), name, sealed).toString());
  }

  set(name: string, value: string): void {
    this.#database.run(
      'INSERT OR REPLACE INTO secrets VALUES (?, ?)',
      name,
      seal(this.requireOpen(), name, Buffer.from(value)),
    );
  }

  delete(name: string): void {
    this.#database.run('DELETE FROM secrets WHERE name = ?', name);
  }

  /** A hash that nobody without the key can test guesses against. */
  keyedHash(text: string): string {
    const hashKey = createHmac('sha256', this.requireOpen()).update('keyed hash').digest();
    return createHmac('sha256', hashKey).update(text).digest('hex');
  }
}
