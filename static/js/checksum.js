// The checksums of a whole vector file, which go with its sifted rows so that the model keeps its
// fingerprint. The twin of probing/sources/io/checksum.py, and of `trailer` in static/sieve.py.

const BLOCK_BYTES = 1 << 20;
const COMMENT_DIGITS = 8192;

// CRC-32, eight bytes at a time: entry 256 × k + b is the effect of the byte b before k others.
const TABLE = new Int32Array(8 * 256);
for (let entry = 0; entry < TABLE.length; entry++) {
  let crc = entry < 256 ? entry : TABLE[entry - 256];
  for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  TABLE[entry] = crc;
}

/**
 * @param {Uint8Array} bytes
 * @param {number} earlier The CRC of the bytes before these.
 */
function crc32(bytes, earlier) {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  let crc = ~earlier;
  let at = 0;
  for (; at + 8 <= bytes.length; at += 8) {
    const low = crc ^ view.getInt32(at, true);
    const high = view.getInt32(at + 4, true);
    crc =
      TABLE[1792 + (low & 255)] ^
      TABLE[1536 + ((low >>> 8) & 255)] ^
      TABLE[1280 + ((low >>> 16) & 255)] ^
      TABLE[1024 + (low >>> 24)] ^
      TABLE[768 + (high & 255)] ^
      TABLE[512 + ((high >>> 8) & 255)] ^
      TABLE[256 + ((high >>> 16) & 255)] ^
      TABLE[high >>> 24];
  }
  for (; at < bytes.length; at++) crc = TABLE[(crc ^ bytes[at]) & 255] ^ (crc >>> 8);
  return ~crc;
}

/**
 * A stream that passes its bytes on, and notes the CRC of each mebibyte.
 * @param {number[]} crcs Where they are noted.
 */
export function checker(crcs) {
  let size = 0;
  return new TransformStream({
    /** @param {Uint8Array} bytes */
    transform(bytes, stream) {
      for (let at = 0; at < bytes.length;) {
        const block = Math.floor(size / BLOCK_BYTES);
        const part = bytes.subarray(at, at + BLOCK_BYTES - (size % BLOCK_BYTES));
        crcs[block] = crc32(part, crcs[block] ?? 0);
        at += part.length;
        size += part.length;
      }
      stream.enqueue(bytes);
    },
  });
}

/**
 * Empty gzip members with the checksums as their comments.
 * @param {number[]} crcs
 */
export function trailer(crcs) {
  const hex = crcs.map((crc) => (crc >>> 0).toString(16).padStart(8, "0")).join("");
  const header = Uint8Array.of(0x1f, 0x8b, 8, 0x10, 0, 0, 0, 0, 0, 0xff);
  const parts = [];
  for (let at = 0; at < hex.length; at += COMMENT_DIGITS) {
    const comment = `sifted from ${hex.slice(at, at + COMMENT_DIGITS)}`;
    parts.push(header, comment, Uint8Array.of(0, 3), new Uint8Array(9));
  }
  return new Blob(parts);
}
