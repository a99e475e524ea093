/**
 * Parses the cases of a JSON Lines suite. Generated suites repeat one contract on every line, where
 * it is most of the text, so a contract that is written exactly like the last is not parsed again.
 */

import { textOf } from "../json/locate.ts";
import { tryParseJson } from "../json/parse.ts";
import { field, isObject, type Json } from "../json/value.ts";
import { JsonSource, type Origin, parseSource, type Source } from "./source.ts";

export class CaseLineParser {
  /** It stands in for the contract while the rest is parsed. No file can know it. */
  readonly #marker = Math.random().toString(36);
  readonly #quotedMarker = `"${this.#marker}"`;
  #known?: { readonly text: string; readonly value: Json };
  #misses = 0;

  readonly parse = (text: string, origin: Origin, line: number): Source | undefined => {
    const value = this.#withKnownContract(text);
    if (value !== undefined) {
      this.#misses = 0;
      return new JsonSource(origin.file, text, line, value);
    }
    const mistakesBefore = origin.mistakes.count;
    const source = parseSource(text, origin, line);
    const contract = field(source?.value, "assert");
    // Learning a contract costs more than parsing it, so try ever more seldom while none recurs.
    const isDue = (++this.#misses & (this.#misses - 1)) === 0;
    const learns = isDue && isObject(contract) && origin.mistakes.count === mistakesBefore;
    this.#known = learns ? { text: textOf(text, ["assert"]), value: contract } : undefined;
    return source;
  };

  #withKnownContract(text: string): Json | undefined {
    const known = this.#known;
    const start = known ? text.indexOf(known.text) : -1;
    if (!known || start === -1) return undefined;
    const rest = text.slice(0, start) + this.#quotedMarker + text.slice(start + known.text.length);
    const written = tryParseJson(rest) as { assert?: Json } | undefined;
    if (written?.assert !== this.#marker) return undefined;
    written.assert = known.value;
    return written;
  }
}
