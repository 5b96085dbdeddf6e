const RECORD = { changeCipher: 0x14, alert: 0x15, handshake: 0x16, encrypted: 0x17 };
const HEADER_BYTES = 5;

/** The types of the TLS records in a chunk, or null unless it is whole records. */
function recordTypes(chunk: Buffer): number[] | null {
  const types: number[] = [];
  let offset = 0;
  while (offset + HEADER_BYTES <= chunk.length) {
    types.push(chunk.readUInt8(offset));
    offset += HEADER_BYTES + chunk.readUInt16BE(offset + 3);
  }
  return offset === chunk.length ? types : null;
}

/**
 * Fed each chunk that a browser sends into a tunnel, says whether it is certainly still the TLS handshake.
 * A tunnel that ends there, as on a certificate error, has carried no request.
 */
export function handshakeWatcher(): (chunk: Buffer) => boolean {
  let shaking = true;
  let greeted = false;
  // In TLS 1.3 the record after the cipher change looks like data, but is the handshake's last message or an alert.
  // Not so when the change comes with the greeting: early data follows that.
  let lastMessageDue = false;
  return (chunk) => {
    const types = shaking ? recordTypes(chunk) : null;
    shaking = !!types?.every((type) => {
      const due = lastMessageDue;
      lastMessageDue = greeted && type === RECORD.changeCipher;
      return type === RECORD.encrypted ? due : Object.values(RECORD).includes(type);
    });
    greeted = true;
    return shaking;
  };
}
