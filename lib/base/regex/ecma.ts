/** ECMA-262 patterns under the `u` flag, as JSON Schema uses them, with the same bound on work. */

import { Pattern } from "./pattern.ts";
import { boundary, EMPTY, MAX_NESTING, oneOrMany, PatternError, sequence } from "./tree.ts";
import type { Node } from "./tree.ts";

/** Compiles an ECMA-262 pattern, or throws a `PatternError`. */
export function ecmaPattern(source: string): Pattern {
  try {
    new RegExp(source, "u");
  } catch (error) {
    // The runtime's message repeats the pattern before the reason.
    throw new PatternError((error as Error).message.split(": ").at(-1)!.toLowerCase());
  }
  return new Pattern(source, new EcmaParser(source).parse());
}

/** The cure for a pattern that `ecmaPattern` refused, where it has another dialect's habits. */
export function ecmaHelp(source: string): string {
  // Most engines let any punctuation be escaped. The `u` flag allows only what needs it.
  for (const [token] of source.matchAll(/\[(?:\\[^]|[^\\\]])*\]?|\\[^]|\(\?P/gu)) {
    if (token === "(?P") {
      return "write (?<name>...) for a named group, and \\k<name> to refer to it";
    }
    for (const [escape, character] of token.matchAll(/\\([^])/gu)) {
      if (/[AZz]/.test(character)) return `write ${character === "A" ? "^" : "$"} for ${escape}`;
      const needed = /[a-zA-Z\d^$\\.*+?()[\]{}|/]/.test(character) ||
        (character === "-" && token.startsWith("["));
      if (!needed) return `remove the backslash from ${escape}, which needs none`;
    }
  }
  return "patterns in a schema are ECMA-262, as JavaScript reads them with the u flag";
}

const WORD: Node = { type: "character", source: "\\w" };
const CHARACTER =
  /\[(?:\\[^]|[^\\\]])*\]|\\(?:[pPu]\{[^}]*\}|u[dD][89abAB]..\\u[dD][c-fC-F]..|u....|x..|c.|[^])|[^]/uy;
const CLASS_ESCAPE_OR_CAPTURE = /\[(?:\\[^]|[^\\\]])*\]|\\[^]|(\((?!\?)|\(\?<(?![=!])([^>]*)>)/g;

/** Finds the structure of a pattern that the runtime has already found valid. */
class EcmaParser {
  #offset = 0;
  #opened = 0;
  /** The groups that enclose the current place. */
  readonly #unclosed = new Set<number>();
  /** The nearest enclosing look is a look-behind, which is matched from right to left. */
  #backwards = false;
  /** The name of each group by its number. A reference may come before its group. */
  readonly #names: (string | undefined)[] = [undefined];

  constructor(readonly source: string) {
    for (const [, capture, name] of source.matchAll(CLASS_ESCAPE_OR_CAPTURE)) {
      if (capture) this.#names.push(name && decodeName(name));
    }
  }

  parse(depth = 0): Node {
    if (depth > MAX_NESTING) throw new PatternError(`groups nest over ${MAX_NESTING} deep`);
    const branches: Node[][] = [[]];
    while (this.#offset < this.source.length && !this.#take(/\)/y)) {
      if (this.#take(/\|/y)) branches.push([]);
      else branches.at(-1)!.push(this.#term(depth));
    }
    return oneOrMany("choice", branches.map((items) => oneOrMany("sequence", items)));
  }

  #take(token: RegExp): RegExpExecArray | null {
    token.lastIndex = this.#offset;
    const match = token.exec(this.source);
    if (match) this.#offset = token.lastIndex;
    return match;
  }

  #term(depth: number): Node {
    const openedBefore = this.#opened;
    const atom = this.#atom(depth);
    const count = this.#take(/(?:([*+?])|\{(\d+)(?:,(\d*))?\})(\??)/y);
    if (!count) return atom;
    const [, sign, low, high = low, lazy] = count;
    const min = sign ? Number(sign === "+") : Number(low);
    const max = sign === "?" ? 1 : sign || high === "" ? Infinity : Number(high);
    // Unlike Python, each round starts with the groups inside it unset.
    const forgotten = Array.from(
      { length: this.#opened - openedBefore },
      (_, index): Node => ({ type: "forget", group: openedBefore + index + 1 }),
    );
    const body = this.#backwards ? sequence(atom, ...forgotten) : sequence(...forgotten, atom);
    return { type: "repeat", body, min, max, lazy: lazy === "?", refusesEmpty: true };
  }

  #atom(depth: number): Node {
    if (this.#take(/\^/y)) return { type: "start" };
    if (this.#take(/\$/y)) return { type: "end" };
    const edge = this.#take(/\\([bB])/y);
    if (edge) return boundary(WORD, edge[1] === "B");
    const reference = this.#take(/\\(?:([1-9]\d*)|k<([^>]*)>)/y);
    if (reference) {
      if (reference[1]) return this.#reference(Number(reference[1]));
      // Groups in different branches may share a name, and at most one of them is set.
      const name = decodeName(reference[2]);
      return sequence(
        ...this.#names.flatMap((other, group) => other === name ? [this.#reference(group)] : []),
      );
    }
    if (this.#take(/\(\?:/y)) return this.parse(depth + 1);
    const look = this.#take(/\(\?(<?)([=!])/y);
    if (look) {
      const [outer, behind] = [this.#backwards, look[1] === "<"];
      this.#backwards = behind;
      const body = this.parse(depth + 1);
      this.#backwards = outer;
      return { type: "look", body, behind, negated: look[2] === "!" };
    }
    if (this.#take(/\((?!\?)|\(\?<[^>]*>/y)) {
      const group = ++this.#opened;
      this.#unclosed.add(group);
      const body = this.parse(depth + 1);
      this.#unclosed.delete(group);
      return { type: "capture", group, body };
    }
    if (this.#take(/\(/y)) throw new PatternError("flags inside a pattern are not supported");
    return { type: "character", source: this.#take(CHARACTER)![0] };
  }

  /** A reference to an unset group matches the empty text, and a group is unset inside itself. */
  #reference(group: number): Node {
    if (this.#unclosed.has(group)) return EMPTY;
    return { type: "conditional", group, yes: { type: "reference", group }, no: EMPTY };
  }
}

/** A group's name may be spelt with `\u` escapes. */
function decodeName(name: string): string {
  return name.replace(
    /\\u(?:\{(\w+)\}|(\w{4}))/g,
    (_, long, short) => String.fromCodePoint(parseInt(long ?? short, 16)),
  );
}
