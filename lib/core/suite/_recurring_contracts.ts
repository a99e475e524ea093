/**
 * Generated suites repeat a few contracts in every case, where they are most of the text. This parser
 * swaps each for a marker, parses the rest, and puts one parsed copy back. Whenever a marker turns up
 * anywhere but as an `assert` of a case or of the defaults, it starts again in the ordinary way.
 */

import { textAt } from "../../base/json/locate.ts";
import { tryParseJson } from "../../base/json/parse.ts";
import { isObject, type Json, type JsonObject } from "../../base/json/value.ts";
import { Memo } from "../../base/memo.ts";
import { JsonSource, type Origin, parseSource, type Source } from "../records/source.ts";

// It is random, so that a suite cannot hold it.
const MARKER = Math.random().toString(36).slice(2, 10);
const KEY = '"assert":';
const MOST_CONTRACTS = 1000;

const MOST_COMPARED = 6;

type Known = readonly [written: string, contract: Json | undefined];

/** A case, or the defaults. */
type Holder = { assert?: Json } | null | undefined;

export class SuiteParser {
  /** The contracts by their text. */
  readonly #known = new Memo<string, Known>(MOST_CONTRACTS);
  readonly #first: Known[] = [];

  /** Parses a JSON suite, or one line of a JSON Lines suite. */
  readonly parse = (text: string, origin: Origin, line = 1): Source | undefined => {
    const value = this.#known.isWorthAsking() ? this.#withKnownContracts(text) : undefined;
    return value === undefined
      ? parseSource(text, origin, line)
      : new JsonSource(origin.file, text, line, value);
  };

  #contractAt(text: string, start: number): Known {
    // Comparing with a few is quicker than finding its end and looking it up.
    for (const known of this.#first) {
      if (text.slice(start, start + known[0].length) === known[0]) return this.#known.hit(known);
    }
    // A slice would keep the whole of the file's text alive.
    const written = textAt(text, start);
    return this.#known.get(written) ?? this.#learn(structuredClone(written));
  }

  #learn(written: string): Known {
    const known: Known = [written, tryParseJson(written)];
    if (this.#first.length < MOST_COMPARED && isObject(known[1])) this.#first.push(known);
    return this.#known.keep(written, known);
  }

  #withKnownContracts(text: string): Json | undefined {
    const contracts: Json[] = [];
    let [marked, done] = ["", 0];
    for (
      let start = 0;
      (start = text.indexOf(KEY, Math.max(start, done)) + KEY.length) >= KEY.length;
    ) {
      const [written, contract] = this.#contractAt(text, start);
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
