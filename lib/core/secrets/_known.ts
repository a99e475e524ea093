/** Exact texts to hide. Finding them takes about as long for a million as for one. */

import {
  decodeBase64Runs,
  type Decoded,
  decodePercents,
  type Layers,
  withoutEscapes,
} from "./_encodings.ts";
import type { Match } from "./match.ts";

/** A shorter text would blot out parts of every word. */
export const SHORTEST_KNOWN = 3;

/** How much of a text must stand beside a cut to be known for a part of it. */
const FRAGMENT = 4;
const FRAGMENT_SLOTS = 2 ** 20;

export class KnownTexts {
  /** The name that stands in for each text. */
  readonly rules = new Map<string, string>();
  /** The lengths of the texts, by a hash of their openings. */
  readonly #lengths = new Map<number, Set<number>>();
  /** Marks the hash of every fragment of every text. A collision only hides a little more. */
  #fragments?: Uint8Array;

  readonly #fold: (text: string) => string;
  readonly #anyEncoding: boolean;

  /** With `anyCase`, a text is found in any letter case; with `anyEncoding`, in base64 and URLs. */
  constructor({ anyCase = false, anyEncoding = false } = {}) {
    this.#anyEncoding = anyEncoding;
    // Lowering İ would lengthen the text, and so move every match after it.
    this.#fold = anyCase
      ? (text) => text.replace(/[^İ]+/g, (run) => run.toLowerCase())
      : (text) => text;
  }

  add(written: string, rule: string): void {
    const text = this.#fold(written);
    if (text.length < SHORTEST_KNOWN || this.rules.has(text)) return;
    this.rules.set(text, rule);
    const opening = hash(text, 0, SHORTEST_KNOWN);
    this.#lengths.set(opening, (this.#lengths.get(opening) ?? new Set()).add(text.length));
    this.#fragments = undefined;
  }

  /** Text that was never parsed may have stray backslashes, which throw a JSON decoder out of step. */
  find(written: string): Match[] {
    if (this.rules.size === 0) return [];
    const unescaped = withoutEscapes(written);
    if (!unescaped) return this.#findEncoded(written);
    const { text, original } = unescaped;
    const escaped = this.#findEncoded(text).map((match) => ({ ...match, ...original(match) }));
    return [...this.#findAsWritten(written), ...escaped];
  }

  #findEncoded(text: string, outer: Layers = []): Match[] {
    const matches = this.#findAsWritten(text);
    if (!this.#anyEncoding) return matches;
    const addWithin = ({ text, layers, original }: Decoded) => {
      for (const match of this.#findEncoded(text, layers)) {
        matches.push({ ...match, ...original(match) });
      }
    };
    decodeBase64Runs(text, 0, text.length, outer, addWithin);
    decodePercents(text, "", outer, addWithin);
    return matches;
  }

  #findAsWritten(written: string): Match[] {
    const matches: Match[] = [];
    const text = this.#fold(written);
    for (let start = 0; start + SHORTEST_KNOWN <= text.length; start++) {
      for (const length of this.#lengths.get(hash(text, start, SHORTEST_KNOWN)) ?? []) {
        const end = start + length;
        if (end > text.length || end <= (matches.at(-1)?.end ?? 0)) continue;
        const rule = this.rules.get(text.slice(start, end));
        if (rule !== undefined) matches.push({ start, end, rule });
      }
    }
    return matches;
  }

  /** What is left of the texts on either side of an ellipsis, in a text that was cut to size. */
  findCut(written: string, rule: string): Match[] {
    if (this.rules.size === 0 || !written.includes("…")) return [];
    const text = this.#fold(written);
    const fragments = this.#fragments ??= this.#markFragments();
    const isKnown = (at: number) =>
      at >= 0 && at + FRAGMENT <= text.length && fragments[hash(text, at, FRAGMENT)] === 1;
    return [...text.matchAll(/…/g)].flatMap(({ index: cut }) => {
      let [start, last] = [cut - FRAGMENT + 1, cut];
      while (isKnown(start - 1)) start--;
      while (isKnown(last + 1)) last++;
      return [{ start, end: cut, rule }, { start: cut + 1, end: last + FRAGMENT, rule }]
        .filter(({ start, end }) => end - start >= FRAGMENT);
    });
  }

  #markFragments(): Uint8Array {
    const fragments = new Uint8Array(FRAGMENT_SLOTS);
    for (const text of this.rules.keys()) {
      for (let at = 0; at + FRAGMENT <= text.length; at++) fragments[hash(text, at, FRAGMENT)] = 1;
    }
    return fragments;
  }
}

function hash(text: string, start: number, length: number): number {
  let hash = 0;
  for (let at = start; at < start + length; at++) {
    hash = Math.imul(hash ^ text.charCodeAt(at), 0x9e3779b1);
  }
  return (hash >>> 8) % FRAGMENT_SLOTS;
}
