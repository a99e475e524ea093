/** The tokens of a Python pattern: characters, escapes, classes and counts. */

import type { Members, Range } from "./_python_characters.ts";
import { PatternError } from "./tree.ts";

const CONTROL_ESCAPES: Record<string, number> = { a: 7, b: 8, f: 12, n: 10, r: 13, t: 9, v: 11 };
const HEX_DIGITS: Record<string, number> = { x: 2, u: 4, U: 8 };
const CATEGORY = /\\([dDsSwW])/y;
const MAX_COUNT = 2 ** 32 - 1;

export class PythonScanner {
  offset = 0;

  constructor(readonly source: string) {}

  get done(): boolean {
    return this.offset >= this.source.length;
  }

  sees(text: string): boolean {
    return this.source.startsWith(text, this.offset);
  }

  /** Moves past `text` if it comes next. */
  skip(text: string): boolean {
    const seen = this.sees(text);
    if (seen) this.offset += text.length;
    return seen;
  }

  /** Moves past a match of the sticky `token` if one comes next. */
  take(token: RegExp): RegExpExecArray | null {
    token.lastIndex = this.offset;
    const match = token.exec(this.source);
    if (match) this.offset = token.lastIndex;
    return match;
  }

  error(reason: string, offset: number = this.offset): PatternError {
    return new PatternError(`${reason} at position ${offset}`);
  }

  /** The bounds of `*`, `+`, `?` or `{m,n}`. Any other brace is an ordinary character. */
  count(): readonly [min: number, max: number] | undefined {
    if (this.skip("*")) return [0, Infinity];
    if (this.skip("+")) return [1, Infinity];
    if (this.skip("?")) return [0, 1];
    const braces = this.take(/\{(?!\})(\d*)(?:,(\d*))?\}/y);
    if (!braces) return undefined;
    const [, low, high = low] = braces;
    const [min, max] = [Number(low), high === "" ? Infinity : Number(high)];
    if (Math.max(min, Number(high)) >= MAX_COUNT) throw this.error("a count is too large");
    if (max < min) throw this.error("the least count is above the greatest", braces.index);
    return [min, max];
  }

  /** One character, category or `[...]` class. */
  members(): Members {
    if (this.sees("[")) return this.#class();
    const member = this.#member();
    if (typeof member === "string") return { ranges: [], categories: [member] };
    return { ranges: [[member, member]] };
  }

  #class(): Members {
    const start = this.offset++;
    const negated = this.skip("^");
    const ranges: Range[] = [];
    const categories: string[] = [];
    do {
      if (this.done) throw this.error("a [ is never closed", start);
      const first = this.#member();
      if (this.take(/-(?=[^\]])/y)) {
        const last = this.#member();
        if (typeof first === "string" || typeof last === "string" || last < first) {
          throw this.error("a character range is not valid");
        }
        ranges.push([first, last]);
      } else if (typeof first === "string") categories.push(first);
      else ranges.push([first, first]);
    } while (!this.skip("]"));
    return { ranges, categories, negated };
  }

  /** A code point, or the letter of a category. */
  #member(): number | string {
    return this.take(CATEGORY)?.[1] ?? (this.skip("\\") ? this.#escape() : this.#codePoint());
  }

  #codePoint(): number {
    return this.take(/[^]/uy)![0].codePointAt(0)!;
  }

  #escape(): number {
    const start = this.offset - 1;
    if (this.done) throw this.error("the pattern ends in a backslash", start);
    const octal = this.take(/[0-7]{1,3}/y);
    if (octal) {
      const code = parseInt(octal[0], 8);
      if (code > 0o377) throw this.error("an octal escape is above \\377", start);
      return code;
    }
    const letter = this.take(/[A-Za-z89]/y)?.[0];
    if (letter === undefined) return this.#codePoint();
    if (letter in CONTROL_ESCAPES) return CONTROL_ESCAPES[letter];
    if (letter === "N") {
      throw this.error("\\N{...} is not supported (write the character, or \\uXXXX)", start);
    }
    if (!(letter in HEX_DIGITS)) throw this.error(`Python has no escape \\${letter}`, start);
    const digits = this.take(new RegExp(`[0-9a-fA-F]{${HEX_DIGITS[letter]}}`, "y"));
    const code = digits ? parseInt(digits[0], 16) : Infinity;
    if (code > 0x10ffff) throw this.error(`the escape \\${letter} is not complete or valid`, start);
    return code;
  }
}
