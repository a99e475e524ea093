/** The slow, exact JSON parser, which knows where it is. */

import { formatCount } from "../text/wording.ts";
import { type Json, MAX_DEPTH, type Pointer, setField } from "./value.ts";

/** A text is not JSON. The message never quotes it. */
export class JsonError extends Error {
  override name = "JsonError";

  constructor(message: string, readonly offset: number, readonly help?: string) {
    super(message);
  }
}

/** Told of each key that its object already has: the pointer ends in that key. */
export type RepeatedKeyHandler = (pointer: Pointer, offset: number) => void;

const NUMBER = /-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?/y;
// deno-lint-ignore no-control-regex
const STRING_STOP = /["\\\0-\x1f]/g;
const ESCAPE = /\\(?:["\\/bfnrt]|u[0-9a-fA-F]{4})/y;
const WORDS = [["true", true], ["false", false], ["null", null]] as const;

/** What people type that JSON does not allow, and the cure. */
const HABITS: readonly (readonly [RegExp, string])[] = [
  [/^['“”‘’]/, "JSON needs straight double quotes"],
  [/^(\/[/*]|#)/, "JSON has no comments; remove it"],
  [/^(NaN|-?Infinity)/, "JSON has no NaN or Infinity; write null or a number"],
  [/^(True|False|None)/, "write true, false and null in lower case, as json.dumps does"],
  [/^```/, "remove the Markdown fence"],
  [/^(<{7}|={7})/, "resolve the merge conflict"],
  [/^\s/, "replace the unusual space character with a plain space"],
];

/** The number that a literal spells, as a `bigint` if it is an integer that a double would round. */
export function exactNumber(literal: string): number | bigint {
  const value = Number(literal);
  if (Math.abs(value) <= Number.MAX_SAFE_INTEGER) return value;
  const integer = /^([-+]?\d+)(?:\.0*)?$/.exec(literal);
  return integer ? BigInt(integer[1]) : value;
}

export class ExactParser {
  #offset = 0;
  readonly #pointer: (string | number)[] = [];

  constructor(readonly text: string, readonly onRepeatedKey?: RepeatedKeyHandler) {}

  parse(): Json {
    const value = this.#value();
    if (this.#next() !== undefined) {
      throw this.#unexpected("the end of the JSON value", "put one value a line in a .jsonl file");
    }
    return value;
  }

  #value(): Json {
    const first = this.#next();
    if (first === '"') return this.#string();
    if (first === "{") return this.#object();
    if (first === "[") return this.#list();
    for (const [word, value] of WORDS) {
      if (!this.text.startsWith(word, this.#offset)) continue;
      this.#offset += word.length;
      return value;
    }
    return this.#number();
  }

  #object(): Json {
    const object: Record<string, Json> = {};
    this.#members("}", () => {
      if (this.#next() !== '"') throw this.#unexpected("a key in double quotes");
      const start = this.#offset;
      const key = this.#string();
      if (Object.hasOwn(object, key)) {
        if (!this.onRepeatedKey) throw new JsonError("a key is repeated", start, "keep only one");
        this.onRepeatedKey([...this.#pointer, key], start);
      }
      if (this.#next() !== ":") throw this.#unexpected("a colon after the key");
      this.#offset++;
      setField(object, key, this.#child(key));
    });
    return object;
  }

  #list(): Json {
    const list: Json[] = [];
    this.#members("]", () => list.push(this.#child(list.length)));
    return list;
  }

  #child(step: string | number): Json {
    this.#pointer.push(step);
    const value = this.#value();
    this.#pointer.pop();
    return value;
  }

  #members(closer: string, readMember: () => void): void {
    if (this.#pointer.length >= MAX_DEPTH) {
      const message = `values are nested more than ${formatCount(MAX_DEPTH)} levels deep`;
      throw new JsonError(message, this.#offset, "flatten the value, or record it as text");
    }
    this.#offset++;
    while (this.#next() !== closer) {
      readMember();
      if (this.#next() === closer) break;
      if (this.#next() !== ",") throw this.#unexpected(`a comma or ${closer}`);
      const comma = this.#offset++;
      if (this.#next() === closer) {
        throw new JsonError(`a comma comes just before ${closer}`, comma, "remove the comma");
      }
    }
    this.#offset++;
  }

  #string(): string {
    const start = this.#offset;
    STRING_STOP.lastIndex = start + 1;
    while (STRING_STOP.test(this.text)) {
      const stop = STRING_STOP.lastIndex - 1;
      if (this.text[stop] === '"') {
        this.#offset = stop + 1;
        return JSON.parse(this.text.slice(start, this.#offset));
      }
      if (this.text[stop] !== "\\") {
        const help = "close the string, or write the character as an escape such as \\n";
        throw new JsonError("a string holds a line break or control character", stop, help);
      }
      ESCAPE.lastIndex = stop;
      if (!ESCAPE.test(this.text)) {
        const help = "write a backslash twice, as in \\\\d";
        throw new JsonError("a string holds an escape that JSON does not have", stop, help);
      }
      STRING_STOP.lastIndex = ESCAPE.lastIndex;
    }
    throw new JsonError("a string is never closed", start, "see whether the text was cut short");
  }

  #number(): Json {
    NUMBER.lastIndex = this.#offset;
    const literal = NUMBER.exec(this.text)?.[0];
    if (literal === undefined) throw this.#unexpected("a value");
    const value = exactNumber(literal);
    if (value === Infinity || value === -Infinity) {
      throw new JsonError("a number is too large to hold", this.#offset, "write it as text");
    }
    this.#offset += literal.length;
    return value;
  }

  /** Skips white space and shows the character after it. */
  #next(): string | undefined {
    for (;; this.#offset++) {
      const next = this.text[this.#offset];
      if (next !== " " && next !== "\n" && next !== "\r" && next !== "\t") return next;
    }
  }

  #unexpected(expected: string, otherwise?: string): JsonError {
    const ahead = this.text.slice(this.#offset, this.#offset + 10);
    if (ahead === "") {
      const message = `expected ${expected}, but the text ends`;
      return new JsonError(message, this.#offset, "see whether the text was cut short");
    }
    const help = HABITS.find(([habit]) => habit.test(ahead))?.[1] ?? otherwise;
    return new JsonError(`expected ${expected}`, this.#offset, help);
  }
}
