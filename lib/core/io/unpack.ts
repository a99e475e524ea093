/** Compressed text, as HTTP bodies and ZIP archives hold it. */

import zlib from "node:zlib";
import { MAX_DOCUMENT_LENGTH } from "./text.ts";

/** By the name that HTTP gives each, and `raw` for a ZIP archive's. */
const METHODS = new Map([
  ["gzip", "gunzipSync"],
  ["deflate", "inflateSync"],
  ["raw", "inflateRawSync"],
  ["br", "brotliDecompressSync"],
  ["zstd", "zstdDecompressSync"],
]);

type Unpack = (bytes: Uint8Array, options: { maxOutputLength: number }) => Uint8Array;

/** Throws an error whose message continues from the name of what was packed. */
export function unpackedText(bytes: Uint8Array, method: string): string {
  const unpack = (zlib as unknown as Record<string, Unpack>)[METHODS.get(method) ?? ""];
  // Browsers unpack a body and keep its header, and some recorders do the reverse.
  const isPlain = method !== "raw" && /^(\{\s*"|\[\s*\{|data:|event:)/.test(opening(bytes));
  const chosen = isPlain ? undefined : bytes[0] === 0x1f && !unpack ? zlib.gunzipSync : unpack;
  try {
    const unpacked = chosen?.(bytes, { maxOutputLength: MAX_DOCUMENT_LENGTH }) ?? bytes;
    return new TextDecoder("utf-8", { fatal: true }).decode(unpacked);
  } catch (error) {
    throw new Error(
      (error as { code?: string }).code === "ERR_BUFFER_TOO_LARGE"
        ? "unpacks to more than the limit of 256 MiB"
        : "is damaged, or is not UTF-8 text",
    );
  }
}

function opening(bytes: Uint8Array): string {
  return String.fromCharCode(...bytes.subarray(0, 16));
}
