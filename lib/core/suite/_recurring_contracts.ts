/**
 * Generated suites repeat a few contracts in every case, where they are most of the text. This parser
 * swaps each for a marker, parses the rest, and puts one parsed copy back. Whenever a marker turns up
 * anywhere but as an `assert` of a case or of the defaults, it starts again in the ordinary way.
 */

import { textAt } from "../../base/json/locate.ts";
import { tryParseJson } from "../../base/json/parse.ts";
import type { Json, JsonObject } from "../../base/json/value.ts";
import { Memo } from "../../base/memo.ts";
import { JsonSource, type Origin, parseSource, type Source } from "../records/source.ts";

// It is random, so that a suite cannot hold it.
const MARKER = Math.random().toString(36).slice(2, 10);
const KEY = '"assert":';
const MOST_CONTRACTS = 1000;

const MOST_ENDINGS = 6;

/** A case, or the defaults. */
type Holder = { assert?: Json } | null | undefined;

export class SuiteParser {
  /** The contracts by their text. */
  readonly #known = new Memo<string, Json | undefined>(MOST_CONTRACTS);
  /** The first few, each with the brace that closes its case. */
  readonly #endings: [string, Json][] = [];

  /** Parses a JSON suite, or one line of a JSON Lines suite. */
  readonly parse = (text: string, origin: Origin, line = 1): Source | undefined => {
    const value = this.#withKnownEnding(text) ??
      (this.#known.isWorthAsking() ? this.#withKnownContracts(text) : undefined);
    return value === undefined
      ? parseSource(text, origin, line)
      : new JsonSource(origin.file, text, line, value);
  };

  #learn(written: string): Json | undefined {
    // A slice would keep the whole of the file's text alive.
    const [text, contract] = [structuredClone(written), tryParseJson(written)];
    if (contract && this.#endings.length < MOST_ENDINGS) this.#endings.push([`${text}}`, contract]);
    return this.#known.keep(text, contract);
  }

  /** A contract usually ends its line, and is then found with no search. */
  #withKnownEnding(text: string): Json | undefined {
    for (const [ending, contract] of this.#endings) {
      const start = text.length - ending.length;
      if (text.slice(start) !== ending) continue;
      const value = tryParseJson(`${text.slice(0, start)}0}`) as Holder;
      const isOwn = value?.assert === 0 && text.startsWith(KEY, start - KEY.length) &&
        text[start - KEY.length - 1] !== "\\";
      if (isOwn) value.assert = contract;
      return isOwn ? value : undefined;
    }
  }

  #withKnownContracts(text: string): Json | undefined {
    const contracts: Json[] = [];
    let [marked, done] = ["", 0];
    for (
      let start = 0;
      (start = text.indexOf(KEY, Math.max(start, done)) + KEY.length) >= KEY.length;
    ) {
      const written = textAt(text, start);
      const contract = this.#known.get(written) ?? this.#learn(written);
      if (contract === undefined) return undefined;
      contracts.push(contract);
      marked += `${text.slice(done, start)}"${MARKER}"`;
      done = start + written.length;
    }
    if (contracts.length === 0) return undefined;
    const value = tryParseJson(marked + text.slice(done));
    const holders = (value as JsonObject | undefined)?.cases === undefined
      ? [value]
      : Object.entries(value!).flatMap(([key, part]) =>
        key === "cases" || key === "defaults" ? part : []
      );
    let restored = 0;
    for (const holder of holders as Holder[]) {
      if (holder?.assert === MARKER) holder.assert = contracts[restored++];
    }
    return restored === contracts.length ? value : undefined;
  }
}
