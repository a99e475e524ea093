/** `extract` and `parse`: finding the answer in what a model wrote. */

import { parseEmbeddedJson } from "../../base/json/embedded.ts";
import { jsonInProse } from "../../base/json/in_prose.ts";
import { lastNumberIn, numberOf } from "../../base/json/numbers.ts";
import { JsonError } from "../../base/json/parse.ts";
import { describeType, isNumber, type Json } from "../../base/json/value.ts";
import type { Pattern } from "../../base/regex/pattern.ts";
import { described, either, object } from "../../base/shape/combinators.ts";
import { pattern, word } from "../../base/shape/scalars.ts";
import type { Shape } from "../../base/shape/shape.ts";
import { positionsIn } from "../../base/text/lines.ts";
import type { Unparsed } from "./trial.ts";

export interface Finder {
  readonly extract?: "json" | "number" | ByPattern;
  readonly parse?: "json" | "number";
}

interface ByPattern {
  readonly pattern: Pattern;
  readonly pick?: "only" | "first" | "last";
}

/** The keys of a case, of `defaults` and of a reference. */
export const FINDER_FIELDS: { readonly [Key in keyof Finder]-?: Shape<NonNullable<Finder[Key]>> } =
  {
    extract: described(
      "Takes the answer out of prose: its JSON, its last number, or what a pattern matches.",
      either(
        word("json", "number"),
        object({
          pattern: described(
            "Its first group is the answer, or else all that it matches.",
            pattern,
          ),
          pick: described(
            "Which match to take. By default there must be only one.",
            word("only", "first", "last"),
          ),
        }, ["pattern"]),
      ),
    ),
    parse: described(
      "The output is text that is a number, or that holds JSON, bare or in one code fence.",
      word("json", "number"),
    ),
  };

/** Open models write their reasoning first, and one that is cut off never closes the block. */
const THINKING = /^\s*<think>([^]*?)(<\/think>\s*|$)/;

/** A text apart from the `<think>` blocks that open it, if any do. */
export function splitThinking(
  text: string,
): { text: string; thoughts: string[]; isClosed: boolean } | undefined {
  const block = THINKING.exec(text);
  if (!block) return undefined;
  const split = { text, thoughts: [] as string[], isClosed: true };
  for (let next: typeof block | null = block; next; next = THINKING.exec(split.text)) {
    split.text = split.text.slice(next[0].length);
    split.thoughts.push(next[1]);
    split.isClosed = next[2] !== "";
  }
  return split;
}

/** The answer; or why there is none, with as much of it as was found. */
export interface Found {
  readonly value: Json;
  readonly unparsed?: Unparsed;
}

type Taken = { readonly value: Json } | { readonly fault: string };

/** It may throw `UndecidedPattern`. */
export function findAnswer(written: Json, { extract, parse }: Finder): Found {
  const extracted = extract === undefined ? { value: written } : extractFrom(written, extract);
  if ("fault" in extracted) {
    return {
      value: written,
      unparsed: { rule: "extract", code: "not_extracted", message: extracted.fault },
    };
  }
  const { value } = extracted;
  const parsed = parse === undefined
    ? extracted
    : parse === "json"
    ? asJson(value)
    : asNumber(value);
  if ("value" in parsed) return parsed;
  const code = parse === "json" ? "not_json" : "not_a_number";
  return { value, unparsed: { rule: "parse", code, message: parsed.fault } };
}

function extractFrom(written: Json, extract: NonNullable<Finder["extract"]>): Taken {
  if (typeof written !== "string") {
    const isAnswer = extract === "number"
      ? isNumber(written)
      : extract === "json" && typeof written === "object" && written !== null;
    return isAnswer ? { value: written } : { fault: `is ${describeType(written)}, not text` };
  }
  if (extract === "json") return jsonInProse(written);
  if (extract !== "number") return matched(written, extract);
  const value = lastNumberIn(written);
  if (value === "partial") {
    return { fault: "ends in a number that is not written plainly, such as 1/2, 3,5 or 2 million" };
  }
  return value === undefined ? { fault: "holds no number" } : { value };
}

function matched(text: string, { pattern, pick = "only" }: ByPattern): Taken {
  const spans = pattern.spans(text);
  // `(.*)` also matches the nothing that follows its real match.
  const filled = spans.filter(({ start, end }) => end > start);
  const matches = filled.length > 0 ? filled : spans;
  if (matches.length === 0) return { fault: `does not match ${pattern.source}` };
  if (matches.length > 1 && pick === "only") {
    return {
      fault:
        `matches ${pattern.source} ${matches.length} times, and "pick" does not say which to take`,
    };
  }
  const [value] = pattern.captured(text, [matches.at(pick === "last" ? -1 : 0)!]);
  return value === undefined
    ? { fault: `matches ${pattern.source} without its first group` }
    : { value };
}

function asJson(value: Json): Taken {
  if (typeof value !== "string") return { value };
  try {
    return { value: parseEmbeddedJson(value) };
  } catch (error) {
    if (!(error instanceof JsonError)) throw error;
    const { line, column } = positionsIn(value)(error.offset);
    return { fault: `is not JSON: ${error.message} (line ${line}, column ${column})` };
  }
}

function asNumber(written: Json): Taken {
  const value = typeof written === "string" ? numberOf(written) : written;
  return isNumber(value) ? { value } : { fault: "is not a number" };
}
