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

const MOST_USUAL = 6;

interface Known {
  readonly text: string;
  readonly contract: JsonObject;
}

/** A case, or the defaults. */
type Holder = { assert?: Json } | null | undefined;

export class SuiteParser {
  /** The contracts by their text. */
  readonly #known = new Memo<string, Known>(MOST_CONTRACTS);
  /** The first few. Comparing with each is quicker than finding where a contract ends. */
  readonly #usual: Known[] = [];

  /** Parses a JSON suite, or one line of a JSON Lines suite. */
  readonly parse = (text: string, origin: Origin, line = 1): Source | undefined => {
    const value = this.#withKnownEnding(text) ??
      (this.#known.isWorthAsking() ? this.#withKnownContracts(text) : undefined);
    return value === undefined
      ? parseSource(text, origin, line)
      : new JsonSource(origin.file, text, line, value);
  };

  /** A contract usually ends its line, and is then found with no search. */
  #withKnownEnding(text: string): Json | undefined {
    for (const known of this.#usual) {
      const start = text.length - 1 - known.text.length;
      if (text.slice(start, -1) !== known.text) continue;
      const value = tryParseJson(`${text.slice(0, start)}0${text.at(-1)}`) as Holder;
      const isOwn = value?.assert === 0 && text.slice(start - KEY.length, start) === KEY &&
        text[start - KEY.length - 1] !== "\\";
      if (isOwn) value.assert = known.contract;
      return isOwn ? value : undefined;
    }
  }

  #contractAt(text: string, start: number): Known | undefined {
    for (const known of this.#usual) {
      if (text.slice(start, start + known.text.length) === known.text) return known;
    }
    const written = textAt(text, start);
    return this.#known.get(written) ?? this.#learn(written);
  }

  #learn(written: string): Known | undefined {
    const contract = tryParseJson(written);
    if (!isObject(contract)) return undefined;
    // A slice would keep the whole of the file's text alive.
    const known = { text: structuredClone(written), contract };
    if (this.#usual.length < MOST_USUAL) this.#usual.push(known);
    return this.#known.keep(known.text, known);
  }

  #withKnownContracts(text: string): Json | undefined {
    const contracts: Json[] = [];
    let [marked, done] = ["", 0];
    for (let key; (key = text.indexOf(KEY, done)) !== -1;) {
      const start = key + KEY.length;
      const known = this.#contractAt(text, start);
      if (!known) return undefined;
      contracts.push(known.contract);
      marked += `${text.slice(done, start)}"${MARKER}"`;
      done = start + known.text.length;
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
