/** Patterns that give the right verdict in bounded work, or say that they could not. */

import { Memo } from "../memo.ts";
import type { Span } from "../text/span.ts";
import { Matcher, OverLimit } from "./_matcher.ts";
import { type NativePattern, toNative } from "./_native.ts";
import { Program } from "./_program.ts";
import { parsePython } from "./python.ts";
import { hasGroup, type Node, readsGroups, type Repeat, someNode, widthOf } from "./tree.ts";

export { PatternError } from "./tree.ts";

// About a second of work, and room besides for a long text that is merely read through.
const STEPS_PER_TEXT = 50_000_000;
const STEPS_PER_CHARACTER = 100;
// A counted group is linear too, but takes its steps again for each round that it counts.
const STEPS_PER_CHARACTER_IF_COUNTED = 5000;

/** A search passed its step limit, so whether the pattern matches is not known. */
export class UndecidedPattern extends Error {
  override name = "UndecidedPattern";

  constructor(readonly source: string, limit: string) {
    super(`could not be decided within ${limit}`);
  }
}

/** A compiled pattern. Searching may throw {@linkcode UndecidedPattern}. */
export class Pattern {
  /** The pattern as it was written. */
  readonly source: string;
  readonly #tree: Node;
  readonly #native?: NativePattern;
  readonly #shortestMatch: number;
  /** The runtime ends each match where we would. The two differ only over empty matches and rounds. */
  readonly #endsAsNative: boolean;
  #program?: Program;

  /** Use `pythonPattern` or `ecmaPattern`. */
  constructor(source: string, tree: Node) {
    this.source = source;
    this.#tree = tree;
    this.#native = toNative(tree);
    this.#shortestMatch = widthOf(tree)[0];
    this.#endsAsNative = this.#shortestMatch > 0 &&
      !someNode(tree, (node) => node.type === "repeat" && widthOf(node.body)[0] === 0);
  }

  /** Whether the pattern matches anywhere in `text`. */
  test(text: string): boolean {
    if (text.length < this.#shortestMatch) return false;
    const native = this.#native;
    if (native && text.length <= native.longestText) {
      try {
        native.regexp.lastIndex = 0;
        if (!native.regexp.test(text)) return false;
        if (!splitsPair(text, text.search(native.regexp))) return true;
      } catch {
        // The runtime found the pattern too large, or ran out of stack.
      }
    }
    return !this.#search(text).next().done;
  }

  /** Where the pattern matches in `text`, from left to right, up to `most` times. */
  spans(text: string, most = Infinity): Span[] {
    if (text.length < this.#shortestMatch) return [];
    const native = this.#native;
    if (native && text.length <= native.longestText) {
      if (!this.test(text)) return [];
      try {
        if (this.#endsAsNative) return firstOf(nativeSpans(native.regexp, text), most);
      } catch {
        // As above.
      }
    }
    return firstOf(this.#search(text), most);
  }

  /** The first group of each of some {@linkcode spans}, or all of it if the pattern has no group. */
  captured(text: string, matches: readonly Span[]): (string | undefined)[] {
    if (!hasGroup(this.#tree)) return matches.map(({ start, end }) => text.slice(start, end));
    try {
      const steps = STEPS_PER_TEXT + STEPS_PER_CHARACTER * text.length;
      return new Matcher(new Program(this.#tree, true), text, steps).firstGroups(matches)
        .map((group) => group && text.slice(group.start, group.end));
    } catch (error) {
      throw error instanceof OverLimit ? new UndecidedPattern(this.source, error.message) : error;
    }
  }

  *#search(text: string): Generator<Span> {
    const tree = this.#tree;
    const counted = someNode(tree, isCounted);
    const linear = !readsGroups(tree);
    const perCharacter = linear ? STEPS_PER_CHARACTER_IF_COUNTED : STEPS_PER_CHARACTER;
    const steps = linear && !counted ? Infinity : STEPS_PER_TEXT + perCharacter * text.length;
    try {
      // Counts multiply the states. If not even the pattern without them matches, that settles it.
      if (counted && text.length > 1000 && linear) {
        const loose = new Matcher(new Program(withoutCounts(tree)), text, steps);
        if (loose.matches().next().done) return;
      }
      // Unrolling counts against the limits, so a program that unrolls must start afresh to give the
      // same verdict whatever was searched before.
      const program = counted ? new Program(tree) : this.#program ??= new Program(tree);
      yield* new Matcher(program, text, steps).matches();
    } catch (error) {
      throw error instanceof OverLimit ? new UndecidedPattern(this.source, error.message) : error;
    }
  }
}

function* nativeSpans(regexp: RegExp, text: string): Generator<Span> {
  regexp.lastIndex = 0;
  for (let match; (match = regexp.exec(text));) yield { start: match.index, end: regexp.lastIndex };
}

function firstOf(spans: Iterable<Span>, most: number): Span[] {
  const first: Span[] = [];
  for (const span of spans) if (first.push(span) >= most) break;
  return first;
}

/** V8 lets a match begin between the halves of one character; Python has no such place. */
function splitsPair(text: string, offset: number): boolean {
  return offset > 0 && text.codePointAt(offset - 1)! > 0xffff;
}

function isCounted(node: Node): node is Repeat {
  return node.type === "repeat" && node.body.type !== "character" &&
    (node.min > 1 || (node.max > 1 && node.max < Infinity));
}

/** A tree that matches at least as much. Looks and atomic groups stay, for they could match less. */
function withoutCounts(node: Node): Node {
  if ("items" in node) return { ...node, items: node.items.map(withoutCounts) };
  if (node.type === "capture") return withoutCounts(node.body);
  if (node.type !== "repeat") return node;
  const bounds = isCounted(node) ? { min: Math.min(node.min, 1), max: Infinity } : {};
  return { ...node, ...bounds, body: withoutCounts(node.body) };
}

const compiled = new Memo<string, Pattern>(2000);

/** Compiles a Python `re` pattern, once however often it is asked for. Throws a `PatternError`. */
export function pythonPattern(source: string): Pattern {
  return compiled.get(source) ?? compiled.keep(source, new Pattern(source, parsePython(source)));
}
