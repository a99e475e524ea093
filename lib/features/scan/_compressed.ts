/** Knows compressed data that a scan does not open, so that it can say so. */

import { Buffer } from "node:buffer";

// gzip, ZIP, bzip2, xz, Zstandard, 7z, RAR, LZ4, Parquet and PDF.
const SIGNATURE =
  /^(?:1f8b08|504b0304|425a683.314159|fd377a585a00|28b52ffd|377abcaf271c|526172211a07|04224d18|5041523115|255044462d)/;
const SIGNATURE_BYTES = 7;
const FIRST_BYTES = [0x1f, 0x50, 0x42, 0xfd, 0x28, 0x37, 0x52, 0x04, 0x25];

/** Whether a file that opens with these bytes is an archive, or keeps its text compressed. */
export function isCompressedFile(opening: Uint8Array): boolean {
  return FIRST_BYTES.includes(opening[0]) &&
    SIGNATURE.test(Buffer.from(opening.subarray(0, SIGNATURE_BYTES)).toString("hex"));
}

const BROTLI_HEADER = /-[eE]ncoding(?<=[cC]ontent-.ncoding)\W{1,40}(?:value\W{1,8})?br\b/;
const ENCODED_BODY = /!binary\b|"?base64_string"?:|"encoding": ?"base64"|"_isBinary": ?true/;

/** Brotli has no signature, so only a recorded header tells of it. */
export function namesBrotli(text: string): boolean {
  return text.includes("br") && BROTLI_HEADER.test(text);
}

/** Whether a cassette keeps some body as bytes. */
export function hasEncodedBody(text: string): boolean {
  return ENCODED_BODY.test(text);
}
