/**
 * Finds what is new in a revision of a file, so that a line is not searched again in each of the
 * thousand revisions that keep it. Bytes are compared; hashes only suggest where to look.
 *
 * A file is cut into units, which the detector judges by themselves and their nearest neighbours. A
 * unit is a line, or several lines where base64 may be wrapped across them.
 */

import { MOST_LINES_APART } from "../../core/secrets/credentials.ts";
import { sharedAfter, sharedBefore } from "./_shared_bytes.ts";

type Stretch = [start: number, end: number];

const LINE_FEED = 0x0a;
const NARROWEST_WRAP = 60;
const MAY_BE_BASE64 = Uint8Array.from(
  { length: 256 },
  (_, byte) => Number(/[\w+/\\\r",-]/.test(String.fromCharCode(byte))),
);

// The old revision is indexed at one unit in so many bytes, by a hash of the bytes that follow.
const INDEX_STEP = 1024;
const HASHED_BYTES = 64;

/**
 * The units of `revision` that were not found in `known` or have other neighbours there, in
 * stretches. They may hold some more.
 */
export function newUnits(revision: Uint8Array, known: Uint8Array): Uint8Array[] {
  const fresh: Stretch[] = [];
  for (let [start, end] of gapsBetweenShared(revision, known)) {
    const last = fresh.at(-1);
    for (let count = 0; count < MOST_LINES_APART; count++) {
      if (start > (last?.[1] ?? 0)) start = unitStart(revision, start - 1);
      end = unitEnd(revision, end);
    }
    if (last && start <= last[1]) last[1] = Math.max(last[1], end);
    else fresh.push([start, end]);
  }
  return fresh.map(([start, end]) => revision.subarray(start, end));
}

/**
 * What lies between the stretches of whole units that `revision` shares with `known`. An empty gap
 * counts too, since the units on its two sides may not have been neighbours before.
 */
function gapsBetweenShared(revision: Uint8Array, known: Uint8Array): Stretch[] {
  const [ours, theirs] = [viewOf(revision), viewOf(known)];
  const endOfShared = (at: number, candidate: number) =>
    unitStart(revision, at + sharedAfter(ours, at, theirs, candidate), at);
  const startOfShared = (at: number, candidate: number, earliest: number) => {
    let start = at - sharedBefore(ours, at, theirs, candidate, at - earliest);
    while (start < at && !(endsUnit(revision, start) && endsUnit(known, start + candidate - at))) {
      start = unitEnd(revision, start);
    }
    return start;
  };

  // Most edits are in one place, which is found from the two ends with no index.
  let from = endOfShared(0, 0);
  const to = startOfShared(revision.length, known.length, from);
  const gaps: Stretch[] = [];
  if (to - from > INDEX_STEP) {
    const index = indexUnits(known, theirs, from, to + known.length - revision.length);
    for (let at = from; at < to;) {
      const candidate = index[hashAt(ours, at) & index.length - 1];
      const end = candidate === 0 ? at : endOfShared(at, candidate);
      if (end === at) at = unitEnd(revision, at);
      else {
        // Few units are indexed, so what is shared may have begun well before this one.
        gaps.push([from, startOfShared(at, candidate, from)]);
        from = at = Math.min(end, to);
      }
    }
  }
  return [...gaps, [from, to]];
}

function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}

/** Whether a line ends just before `offset`, and is no full line of wrapped base64. */
function endsUnit(bytes: Uint8Array, offset: number): boolean {
  if (bytes[offset - 1] !== LINE_FEED) return false;
  for (let at = offset - 2; at >= offset - 1 - NARROWEST_WRAP; at--) {
    if (at < 0 || MAY_BE_BASE64[bytes[at]] === 0) return true;
  }
  return false;
}

function unitStart(bytes: Uint8Array, within: number, earliest = 0): number {
  while (within > earliest && !endsUnit(bytes, within)) within--;
  return within;
}

function unitEnd(bytes: Uint8Array, from: number): number {
  for (let at = from; (at = bytes.indexOf(LINE_FEED, at) + 1) > 0;) {
    if (endsUnit(bytes, at)) return at;
  }
  return bytes.length;
}

/** A hash table of some offsets at which units begin, between two. An empty slot holds 0. */
function indexUnits(bytes: Uint8Array, view: DataView, from: number, to: number): Int32Array {
  const index = new Int32Array(1 << 34 - Math.clz32(Math.max(0, to - from) / INDEX_STEP));
  for (let at = from; (at = unitEnd(bytes, at + INDEX_STEP)) < to;) {
    index[hashAt(view, at) & index.length - 1] = at;
  }
  return index;
}

function hashAt(view: DataView, offset: number): number {
  let hash = 0;
  const last = Math.min(offset + HASHED_BYTES, view.byteLength) - 4;
  for (let at = offset; at <= last; at += 4) {
    hash = Math.imul(hash ^ view.getInt32(at, true), 0x9e3779b1);
    hash ^= hash >>> 15;
  }
  return hash;
}
