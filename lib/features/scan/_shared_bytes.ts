/** Counts how far two runs of bytes stay alike. Most of a long history passes through here. */

import { Buffer } from "node:buffer";

// The platform compares four times as fast as a loop, but a call costs as much as a kilobyte.
const BLOCK = 4096;
const WORD = 8;

/** How many bytes are alike from `aFrom` and `bFrom` on. */
export function sharedAfter(a: DataView, aFrom: number, b: DataView, bFrom: number): number {
  const most = Math.min(a.byteLength - aFrom, b.byteLength - bFrom);
  let length = 0;
  while (length + BLOCK <= most && isSameBlock(a, aFrom + length, b, bFrom + length)) {
    length += BLOCK;
  }
  while (length + WORD <= most && isSameWord(a, aFrom + length, b, bFrom + length)) length += WORD;
  while (length < most && a.getUint8(aFrom + length) === b.getUint8(bFrom + length)) length++;
  return length;
}

/** How many bytes are alike just before `aTo` and `bTo`, up to a `limit`. */
export function sharedBefore(
  a: DataView,
  aTo: number,
  b: DataView,
  bTo: number,
  limit: number,
): number {
  const [earliest, shift] = [aTo - Math.min(limit, bTo), bTo - aTo];
  let at = aTo;
  while (at - BLOCK >= earliest && isSameBlock(a, at - BLOCK, b, at - BLOCK + shift)) at -= BLOCK;
  while (at - WORD >= earliest && isSameWord(a, at - WORD, b, at - WORD + shift)) at -= WORD;
  while (at > earliest && a.getUint8(at - 1) === b.getUint8(at - 1 + shift)) at--;
  return aTo - at;
}

function isSameBlock(a: DataView, aFrom: number, b: DataView, bFrom: number): boolean {
  return isSameWord(a, aFrom, b, bFrom) &&
    isSameWord(a, aFrom + BLOCK - WORD, b, bFrom + BLOCK - WORD) &&
    Buffer.compare(blockAt(a, aFrom), blockAt(b, bFrom)) === 0;
}

function blockAt(view: DataView, from: number): Uint8Array {
  return new Uint8Array(view.buffer, view.byteOffset + from, BLOCK);
}

function isSameWord(a: DataView, aFrom: number, b: DataView, bFrom: number): boolean {
  return a.getBigInt64(aFrom, true) === b.getBigInt64(bFrom, true);
}
