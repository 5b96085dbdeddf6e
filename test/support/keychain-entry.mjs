// Loaded into Electron before Belay, so that tests get a passphrase vault on every system and leave the real keychain alone.
import { safeStorage } from 'electron';

safeStorage.isAsyncEncryptionAvailable = async () => false;
