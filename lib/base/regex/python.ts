/** Parses patterns as CPython 3.11's `re` does, refusing what it refuses. */

import { characterClass, lowerAscii, lowerUnicode } from "./_python_characters.ts";
import { PythonScanner } from "./_python_scanner.ts";
import {
  ahead,
  ANY,
  behind,
  boundary,
  choice,
  EMPTY,
  MAX_NESTING,
  type Node,
  oneOrMany,
  sequence,
  type Width,
  widthOf,
} from "./tree.ts";

const START: Node = { type: "start" };
const END: Node = { type: "end" };
const NEWLINE: Node = { type: "character", source: "\\n" };
const NOT_NEWLINE: Node = { type: "character", source: "[^\\n]" };

/** The tree of a Python pattern. Throws a `PatternError` if Python would. */
export function parsePython(source: string): Node {
  return new PythonParser(source).parse();
}

class PythonParser {
  readonly #scanner: PythonScanner;
  /** The letters of the flags in force. */
  #flags = "";
  #depth = 0;
  /** Each group's width by its number; `undefined` while the group is open. */
  readonly #groups: (Width | undefined)[] = [undefined];
  readonly #names = new Map<string, number>();
  #firstGroupOfLookBehind = Infinity;
  #highestCondition = 0;

  constructor(source: string) {
    this.#scanner = new PythonScanner(source);
  }

  parse(): Node {
    this.#globalFlags();
    const tree = this.#choice();
    if (!this.#scanner.done) throw this.#scanner.error("a ) closes nothing");
    if (this.#highestCondition >= this.#groups.length) {
      throw this.#scanner.error(`there is no group ${this.#highestCondition}`);
    }
    return tree;
  }

  #globalFlags(): void {
    while (true) {
      this.#skipComments();
      const flags = this.#scanner.take(/\(\?([aiLmstux]+)\)/y);
      if (!flags) return;
      this.#flags = this.#validFlags(this.#flags + flags[1]);
    }
  }

  #validFlags(flags: string): string {
    if (flags.includes("L")) throw this.#scanner.error("the L flag does not apply to text");
    if (flags.includes("a") && flags.includes("u")) {
      throw this.#scanner.error("the flags a and u exclude each other");
    }
    return flags;
  }

  #skipComments(): void {
    const comment = /\(\?#(?:\\[^]|[^\\)])*\)/y;
    const layout = /[ \t\n\r\v\f]+|#(?:\\[^]|[^\\\n])*/y;
    while (this.#scanner.take(comment) || (this.#has("x") && this.#scanner.take(layout)));
  }

  #has(flag: string): boolean {
    return this.#flags.includes(flag);
  }

  #choice(): Node {
    const branches = [this.#sequence()];
    while (this.#scanner.skip("|")) branches.push(this.#sequence());
    return oneOrMany("choice", branches);
  }

  #sequence(): Node {
    const scanner = this.#scanner;
    const items: Node[] = [];
    let repeatable = false;
    while (true) {
      this.#skipComments();
      if (scanner.done || scanner.sees("|") || scanner.sees(")")) {
        return oneOrMany("sequence", items);
      }
      const start = scanner.offset;
      const count = scanner.count();
      if (count) {
        if (!repeatable || this.#has("t")) throw scanner.error("there is nothing to repeat", start);
        items.push(this.#repeat(items.pop()!, ...count));
        repeatable = false;
      } else {
        const anchor = this.#anchor();
        items.push(anchor ?? this.#atom());
        repeatable = !anchor;
      }
    }
  }

  #repeat(body: Node, min: number, max: number): Node {
    if (!this.#scanner.skip("+")) {
      return { type: "repeat", body, min, max, lazy: this.#scanner.skip("?") };
    }
    // CPython never goes back into an earlier round of a possessive repeat.
    const round: Node = body.type === "character" ? body : { type: "atomic", body };
    return { type: "atomic", body: { type: "repeat", body: round, min, max, lazy: false } };
  }

  #anchor(): Node | undefined {
    const anchor = this.#scanner.take(/[$^]|\\[AZbB]/y)?.[0];
    if (anchor === undefined) return undefined;
    if (anchor === "\\A") return START;
    if (anchor === "\\Z") return END;
    if (anchor === "^") return this.#has("m") ? choice(START, behind(NEWLINE)) : START;
    if (anchor === "$") {
      return choice(END, ahead(this.#has("m") ? NEWLINE : sequence(NEWLINE, END)));
    }
    const word = characterClass({ ranges: [], categories: ["w"] }, this.#flags);
    if (anchor === "\\b") return boundary(word, false);
    // Python's \B does not match in an empty text.
    return sequence(boundary(word, true), ahead(sequence(START, END), true));
  }

  #atom(): Node {
    const scanner = this.#scanner;
    if (scanner.skip(".")) return this.#has("s") ? ANY : NOT_NEWLINE;
    // Three octal digits spell a character; one or two digits name a group.
    const reference = scanner.take(/\\(?![0-7]{3})([1-9]\d?)/y);
    if (reference) return this.#reference(Number(reference[1]));
    if (!scanner.sees("(")) return characterClass(scanner.members(), this.#flags);
    const start = scanner.offset++;
    if (++this.#depth > MAX_NESTING) throw scanner.error(`groups nest over ${MAX_NESTING} deep`);
    const group = this.#group();
    if (!scanner.skip(")")) throw scanner.error("a ( is never closed", start);
    this.#depth--;
    return group;
  }

  #group(): Node {
    const scanner = this.#scanner;
    if (!scanner.skip("?")) return this.#capture();
    if (scanner.skip("P<")) return this.#capture(this.#name(/([^>]*)>/y));
    if (scanner.skip("P=")) return this.#reference(this.#named(this.#name(/([^)]*)(?=\))/y)));
    if (scanner.skip(">")) return { type: "atomic", body: this.#choice() };
    if (scanner.skip("(")) return this.#conditional();
    const look = scanner.take(/(<?)([=!])/y);
    if (look) {
      return look[1] ? this.#lookBehind(look[2] === "!") : ahead(this.#choice(), look[2] === "!");
    }
    const scoped = scanner.take(/([aiLmsux]*)(?:-([imsx]+))?:/y);
    if (scoped) return this.#scoped(this.#validFlags(scoped[1]), scoped[2] ?? "");
    if (scanner.take(/[aiLmstux]+\)/y)) throw scanner.error("global flags must open the pattern");
    if (scanner.sees("<")) throw scanner.error("Python names a group with (?P<name>...)");
    throw scanner.error("Python has no such kind of group");
  }

  #scoped(added: string, removed: string): Node {
    if ([...removed].some((flag) => added.includes(flag))) {
      throw this.#scanner.error("a flag is turned both on and off");
    }
    const outer = this.#flags;
    const dropped = added.includes("u") ? `${removed}a` : removed;
    this.#flags = [...outer].filter((flag) => !dropped.includes(flag)).join("") + added;
    const body = this.#choice();
    this.#flags = outer;
    return body;
  }

  #capture(name?: string): Node {
    const group = this.#groups.push(undefined) - 1;
    if (name !== undefined) {
      if (this.#names.has(name)) throw this.#scanner.error(`two groups are named ${name}`);
      this.#names.set(name, group);
    }
    const body = this.#choice();
    this.#groups[group] = widthOf(body, this.#groups);
    return { type: "capture", group, body };
  }

  #lookBehind(negated: boolean): Node {
    const outer = this.#firstGroupOfLookBehind;
    this.#firstGroupOfLookBehind = Math.min(outer, this.#groups.length);
    const body = this.#choice();
    this.#firstGroupOfLookBehind = outer;
    const [width, max] = widthOf(body, this.#groups);
    if (width !== max) throw this.#scanner.error("a look-behind must have a fixed width");
    return { type: "look", body, behind: true, negated, width };
  }

  #conditional(): Node {
    const digits = this.#scanner.take(/(\d+)\)/y);
    const group = digits ? Number(digits[1]) : this.#named(this.#name(/([^)]*)\)/y));
    if (group === 0) throw this.#scanner.error("there is no group 0");
    if (this.#firstGroupOfLookBehind < Infinity) this.#requireClosed(group);
    this.#highestCondition = Math.max(this.#highestCondition, group);
    const yes = this.#sequence();
    const no = this.#scanner.skip("|") ? this.#sequence() : EMPTY;
    if (this.#scanner.sees("|")) throw this.#scanner.error("a conditional has over two branches");
    return { type: "conditional", group, yes, no };
  }

  #reference(group: number): Node {
    this.#requireClosed(group);
    const fold = this.#has("a") ? lowerAscii : lowerUnicode;
    return { type: "reference", group, fold: this.#has("i") ? fold : undefined };
  }

  #requireClosed(group: number): void {
    if (!this.#groups[group] || group >= this.#firstGroupOfLookBehind) {
      throw this.#scanner.error(`group ${group} cannot be referred to`);
    }
  }

  #name(token: RegExp): string {
    const name = this.#scanner.take(token)?.[1] ?? "";
    if (/^[\p{XID_Start}_]\p{XID_Continue}*$/u.test(name)) return name;
    throw this.#scanner.error("a group name is not valid");
  }

  #named(name: string): number {
    const group = this.#names.get(name);
    if (group === undefined) throw this.#scanner.error(`no group is named ${name}`);
    return group;
  }
}
