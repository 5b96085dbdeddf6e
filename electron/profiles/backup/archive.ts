import { randomBytes } from 'node:crypto';
import type { FileHandle } from 'node:fs/promises';
import { BelayError } from '#shared/errors';
import { parseRecoveryKey } from '#shared/recovery-key';
import { keyFromPassphrase } from '../../store/passphrase';
import { RECOVERY_WRAP_BYTES, unwrapByRecoveryKey, wrapForRecovery } from '../../store/recovery-key';
import { seal, unseal } from '../../store/sealing';

// A file is a magic line, a salt, a count byte and that many recovery wraps of the file's key, then frames: a length and
// a sealed `name\ncontent`. Each frame's number is authenticated and the last is named END, so that none can be dropped,
// moved or added unnoticed. Format 1 has neither the count nor the wraps.
const FORMAT = 2;
const getMagic = (format: number): Buffer => Buffer.from(`belay backup ${format}\n`);
const MAGIC_BYTES = getMagic(FORMAT).length;
const SALT_BYTES = 16;
const MAX_RECOVERY_WRAPS = 255;
const LENGTH_BYTES = 4;
const END = 'end';
const FRAME_BYTES = 1024 * 1024;
const LARGEST_FRAME = FRAME_BYTES + 1024;

/** A file, or a part of one. A file's parts follow each other. */
export interface Frame {
  name: string;
  content: Buffer;
}

export interface ArchiveKeys {
  /** From `createArchiveId`. It is also the salt of `passphrase`. */
  id: string;
  passphrase: string;
  recoveryPublicKeys: Buffer[];
}

export function createArchiveId(): string {
  return randomBytes(SALT_BYTES).toString('hex');
}

async function readAt(file: FileHandle, position: number, length: number): Promise<Buffer> {
  const { buffer, bytesRead } = await file.read(Buffer.alloc(length), 0, length, position);
  return buffer.subarray(0, bytesRead);
}

/** Needs no passphrase. Returns undefined if `file` is not a backup. */
export async function readArchiveHeader(file: FileHandle): Promise<{ format: number; id: string } | undefined> {
  const header = await readAt(file, 0, MAGIC_BYTES + SALT_BYTES);
  const format = /^belay backup (\d)\n/.exec(header.toString('latin1'))?.[1];
  return format ? { format: Number(format), id: header.toString('hex', MAGIC_BYTES) } : undefined;
}

/** Returns the size written. */
export async function writeArchive(file: FileHandle, keys: ArchiveKeys, frames: AsyncIterable<Frame>): Promise<number> {
  const salt = Buffer.from(keys.id, 'hex');
  const key = await keyFromPassphrase(keys.passphrase, salt);
  const wraps = keys.recoveryPublicKeys.slice(-MAX_RECOVERY_WRAPS).map((publicKey) => wrapForRecovery(publicKey, key));
  await file.appendFile(Buffer.concat([getMagic(FORMAT), salt, Buffer.of(wraps.length), ...wraps]));
  let number = 0;
  const append = (name: string, content: Buffer): Promise<void> => {
    const sealed = seal(key, `frame ${number++}`, Buffer.concat([Buffer.from(`${name}\n`), content]));
    const length = Buffer.alloc(LENGTH_BYTES);
    length.writeUInt32BE(sealed.length);
    return file.appendFile(Buffer.concat([length, sealed]));
  };
  for await (const { name, content } of frames)
    for (let start = 0; start < content.length; start += FRAME_BYTES)
      await append(name, content.subarray(start, start + FRAME_BYTES));
  await append(END, Buffer.alloc(0));
  return (await file.stat()).size;
}

function throwUnreadable(cause: string): never {
  throw new BelayError('bad_input', `${cause} Nothing was restored.`);
}

/**
 * Yields authentic frames, each with how far into the file it ends. Throws unless the file is whole. `secret` is the
 * backup's passphrase, or a recovery key that the vault had when the backup was made.
 */
export async function* readArchive(file: FileHandle, secret: string): AsyncGenerator<Frame & { position: number }> {
  const { format } = (await readArchiveHeader(file)) ?? throwUnreadable('That file is not a Belay backup.');
  if (format > FORMAT)
    throwUnreadable(`The backup has format ${format}, and this Belay reads up to ${FORMAT}. Update Belay.`);
  let position = MAGIC_BYTES;
  const take = async (length: number): Promise<Buffer> => {
    if (length > LARGEST_FRAME) throwUnreadable('The backup is damaged.');
    const bytes = await readAt(file, position, length);
    if (bytes.length < length) throwUnreadable('The backup is cut short. Copy the whole file again.');
    position += length;
    return bytes;
  };
  const salt = await take(SALT_BYTES);
  const wrapCount = format === 1 ? 0 : (await take(1)).readUInt8();
  const wraps: Buffer[] = [];
  while (wraps.length < wrapCount) wraps.push(await take(RECOVERY_WRAP_BYTES));

  const isRecoveryKey = parseRecoveryKey(secret) !== undefined;
  const recoveredKey = isRecoveryKey ? unwrapByRecoveryKey(secret, wraps) : undefined;
  const key = recoveredKey ?? (await keyFromPassphrase(secret, salt));
  const wrongSecretMessage = isRecoveryKey
    ? 'That is not a recovery key that the vault had when this backup was made.'
    : 'That is not the passphrase of this backup.';
  const open = (number: number, sealed: Buffer): Buffer => {
    try {
      return unseal(key, `frame ${number}`, sealed);
    } catch {
      return throwUnreadable(number === 0 && !recoveredKey ? wrongSecretMessage : 'The backup is damaged.');
    }
  };
  for (let number = 0; ; number++) {
    const plain = open(number, await take((await take(LENGTH_BYTES)).readUInt32BE()));
    const nameEnd = plain.indexOf('\n');
    const name = plain.toString('utf8', 0, nameEnd);
    if (name === END) return;
    yield { name, content: plain.subarray(nameEnd + 1), position };
  }
}
