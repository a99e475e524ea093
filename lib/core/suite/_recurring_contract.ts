/**
 * Generated suites repeat one contract in every case, where it is most of the text. These parsers
 * swap it for a marker, parse the rest, and put one parsed copy back. Whenever a marker turns up
 * anywhere but as a case's `assert`, they start again in the ordinary way.
 */

import { offsetsIn, textAt } from "../../base/json/locate.ts";
import { tryParseJson } from "../../base/json/parse.ts";
import { field, isList, isObject, type Json } from "../../base/json/value.ts";
import { JsonSource, type Origin, parseSource, type Source } from "../records/source.ts";

// No file can know it.
const MARKER = Math.random().toString(36).slice(2, 12);
const QUOTED_MARKER = `"${MARKER}"`;

/** Below this, looking for the contract costs more than it could save. */
const LARGE_DOCUMENT = 100_000;

/** Puts the contract back if the marker is this case's `assert`, and tells whether it was. */
function restore(written: Json | undefined, contract: Json): boolean {
  const holder = written as { assert?: Json } | null | undefined;
  if (holder?.assert !== MARKER) return false;
  holder.assert = contract;
  return true;
}

/** Parses a JSON suite, guessing that its last contract is the one that recurs. */
export function parseSuiteDocument(text: string, origin: Origin): Source | undefined {
  const key = text.length < LARGE_DOCUMENT ? -1 : text.lastIndexOf('"assert"');
  if (key === -1) return parseSource(text, origin);
  const written = textAt(text, text.indexOf("{", key));
  const contract = tryParseJson(written);
  const pieces = isObject(contract) ? text.split(written) : [];
  if (pieces.length > 2) {
    const value = tryParseJson(pieces.join(QUOTED_MARKER));
    const cases = field(value, "cases");
    const restored = isList(cases) ? cases.filter((each) => restore(each, contract!)).length : 0;
    if (restored === pieces.length - 1) return new JsonSource(origin.file, text, 1, value);
  }
  return parseSource(text, origin);
}

/** Parses the lines of a JSON Lines suite, guessing that each has the contract of the one before. */
export class CaseLineParser {
  #known?: { readonly written: string; readonly contract: Json; readonly fromEnd: number };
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
    this.#known = undefined;
    if (isDue && isObject(contract) && origin.mistakes.count === mistakesBefore) {
      const start = offsetsIn(text)(["assert"]).value;
      this.#known = { written: textAt(text, start), contract, fromEnd: text.length - start };
    }
    return source;
  };

  #withKnownContract(text: string): Json | undefined {
    if (!this.#known) return undefined;
    const { written, contract, fromEnd } = this.#known;
    // It usually ends the line, and comparing there is quicker than searching.
    const usual = Math.max(0, text.length - fromEnd);
    const start = text.slice(usual, usual + written.length) === written
      ? usual
      : text.indexOf(written);
    if (start === -1) return undefined;
    const value = tryParseJson(
      text.slice(0, start) + QUOTED_MARKER + text.slice(start + written.length),
    );
    return restore(value, contract) ? value : undefined;
  }
}
