/** Unpacks gzip and zlib, and as much as can be read of a stream that is cut or damaged. */

/** What could be unpacked, and why there is no more. */
export interface Inflated {
  readonly bytes: Uint8Array;
  readonly ending: "whole" | "broken" | "too_large";
}

/** `packed` has one character a byte. */
export function inflate(packed: string, maxOutputLength: number): Inflated {
  // Masking cannot wait for an import, and a static one would slow every command's start.
  const { constants, unzipSync } = globalThis.process.getBuiltinModule("node:zlib");
  const input = Uint8Array.from(packed, (byte) => byte.charCodeAt(0));
  let ending: Inflated["ending"];
  try {
    return { bytes: unzipSync(input, { maxOutputLength }), ending: "whole" };
  } catch (error) {
    ending = (error as { code?: string }).code === "ERR_BUFFER_TOO_LARGE" ? "too_large" : "broken";
  }
  // zlib gives nothing of a damaged stream, so look for the longest beginning that it reads.
  const options = { maxOutputLength, finishFlush: constants.Z_SYNC_FLUSH };
  let bytes: Uint8Array = new Uint8Array();
  for (let [good, tried, bad] = [0, input.length, input.length]; tried > good;) {
    try {
      [bytes, good] = [unzipSync(input.subarray(0, tried), options), tried];
    } catch {
      bad = tried;
    }
    tried = (good + bad) >> 1;
  }
  return { bytes, ending };
}
