import { inflateSync } from 'node:zlib';

function paeth(left: number, up: number, corner: number) {
  const [a, b, c] = [left, up, corner].map((value) => Math.abs(left + up - corner - value)) as [number, number, number];
  return a <= b && a <= c ? left : b <= c ? up : corner;
}

/** Reads the 8-bit RGB and RGBA images that Chromium writes. */
export function decodePng(image: string | Uint8Array) {
  const file = typeof image === 'string' ? Buffer.from(image, 'base64') : Buffer.from(image);
  const [width, height, channels] = [file.readUInt32BE(16), file.readUInt32BE(20), file[25] === 6 ? 4 : 3];
  const chunks = [];
  for (let at = 8; at < file.length; at += file.readUInt32BE(at) + 12) {
    if (file.toString('latin1', at + 4, at + 8) === 'IDAT')
      chunks.push(file.subarray(at + 8, at + 8 + file.readUInt32BE(at)));
  }
  const data = inflateSync(Buffer.concat(chunks));
  const stride = width * channels + 1;
  let decodedRows = 0;

  function colourAt(x: number, y: number) {
    for (; decodedRows <= y; decodedRows++) {
      const start = decodedRows * stride;
      for (let at = start + 1; at < start + stride; at++) {
        const inside = at - channels > start;
        const left = inside ? data[at - channels]! : 0;
        const up = data[at - stride] ?? 0;
        const corner = inside ? (data[at - stride - channels] ?? 0) : 0;
        const filter = data[start];
        data[at]! +=
          filter === 1
            ? left
            : filter === 2
              ? up
              : filter === 3
                ? (left + up) >> 1
                : filter === 4
                  ? paeth(left, up, corner)
                  : 0;
      }
    }
    const at = y * stride + 1 + x * channels;
    return `#${data.toString('hex', at, at + 3)}`;
  }
  return { width, height, colourAt };
}
