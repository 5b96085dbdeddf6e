import type { SafeStorage } from 'electron';
import type { Keychain } from '../store/vault';

/** On Linux, Chromium's mark on what it encrypts with a key that everyone knows. */
const PUBLIC_KEY_MARK = 'v10';

/** Linux falls back to that key without a word when its keyring is absent or stays locked, so only a trial tells. */
async function keepsSecrets(storage: SafeStorage, platform: NodeJS.Platform): Promise<boolean> {
  // The Electron that a closed network falls back on has no such method.
  if (!(await storage.isAsyncEncryptionAvailable?.())) return false;
  return platform !== 'linux' || !String(await storage.encryptStringAsync('trial')).startsWith(PUBLIC_KEY_MARK);
}

export async function systemKeychain(storage: SafeStorage, platform = process.platform): Promise<Keychain | null> {
  if (!(await keepsSecrets(storage, platform).catch(() => false))) return null;
  return {
    wrap: (key) => storage.encryptStringAsync(key.toString('base64')),
    async unwrap(wrapped) {
      const { result, shouldReEncrypt } = await storage.decryptStringAsync(wrapped);
      return { key: Buffer.from(result, 'base64'), outdated: shouldReEncrypt };
    },
  };
}
