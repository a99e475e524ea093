/** A path into a trial, and its shape in a suite. */

import { EVERY, follow, parseSteps, valueAt } from "../../base/json/path.ts";
import type { Reached, Step } from "../../base/json/path.ts";
import { field, type Json, type Pointer } from "../../base/json/value.ts";
import { Memo } from "../../base/memo.ts";
import { entriesOf, listOf, oneOrMore, refine } from "../../base/shape/combinators.ts";
import { text } from "../../base/shape/scalars.ts";
import type { Reading, Shape, Slip } from "../../base/shape/shape.ts";
import { ROOTS, type Trial } from "../results/trial.ts";
import { valueInResult } from "./_result_values.ts";
import { slipInCall, slipInPath, slipInStop } from "./_slips.ts";
import { readActions } from "./acting.ts";
import { YAML } from "./packages.ts";

/** Where the calls are, below each `@` name that has any. */
const CALLS =
  /^@(?:(?:calls|before\.(?:calls|pending)|after\.calls|messages\.[^.]+\.calls)\.[^.]+|earlier)$/;

/** Those calls, and the lists and messages above them. */
const HOLDS_CALLS =
  /^@(?:earlier|calls(?:\.[^.]+)?|(?:before|after|messages(?:\.[^.]+)?)(?:\.calls(?:\.[^.]+)?)?)$/;

function isResult(pointer: Pointer): boolean {
  return pointer.at(-1) === "result" && CALLS.test(pointer.slice(0, -1).join("."));
}

/** The dead end of a path from `@earlier`, when the rule found no call for it. */
export const NO_EARLIER_CALL: Reached = { pointer: [] };

export class Path {
  /** `["@calls"]` or the like; empty for a path into the output. */
  readonly origin: readonly string[];
  readonly steps: readonly Step[];
  readonly root: (trial: Trial) => Json | undefined;
  readonly slip?: Slip;
  readonly #plainSteps?: readonly string[];

  constructor(readonly text: string, steps: readonly Step[]) {
    const [first] = text.split(".");
    const beside = ROOTS.get(first);
    this.origin = beside ? [first] : [];
    this.steps = steps.slice(this.origin.length);
    this.root = beside ?? ((trial) => trial.actual);
    this.slip = slipInPath(text, this.steps);
    if (!steps.includes(EVERY)) this.#plainSteps = this.steps as string[];
  }

  /** The value, if the path has no `*` and leads to one. This is the quick and usual case. */
  single(trial: Trial): Json | undefined {
    return this.#plainSteps && valueAt(this.root(trial), this.#plainSteps);
  }

  /** Everywhere the path leads, dead ends included. It goes on into a result that is JSON in text. */
  follow(trial: Trial): Reached[] {
    const root = this.root(trial);
    if (root === undefined) {
      return [this.origin[0] === "@earlier" ? NO_EARLIER_CALL : { pointer: [] }];
    }
    const reached = follow(root, this.steps);
    if (!reached.some(({ parent }) => typeof parent === "string")) return reached;
    return reached.flatMap((each) => {
      const { pointer, parent, depth = 0 } = each;
      const taken = pointer.slice(0, depth);
      const inner = typeof parent === "string" && isResult(this.#whole(trial, taken))
        ? openedResult(trial, parent)
        : undefined;
      return inner === undefined ? each : follow(inner, this.steps, taken);
    });
  }

  /** Whether a dead end is at what a call had but the record lacks: its arguments, or its result. */
  isUnknown({ pointer, depth = 0 }: Reached, trial: Trial): boolean {
    return (pointer[depth] === "args" || pointer[depth] === "result") &&
      CALLS.test(this.#whole(trial, pointer.slice(0, depth)).join("."));
  }

  /** Whether a value that the path `reached` is or has calls that were not recorded whole. */
  hasUnknown(value: Json, reached: Pointer, trial: Trial): boolean {
    if (!HOLDS_CALLS.test(this.#whole(trial, reached).join("."))) return false;
    return [value].flat().flatMap((each) => field(each, "calls") ?? each).some((call) =>
      field(call, "name") !== undefined &&
      (field(call, "args") === undefined || field(call, "result") === undefined)
    );
  }

  get isInOutput(): boolean {
    return (this.origin[0] ?? "@output") === "@output";
  }

  /** Whether it is an answer that the path's `@` name has nothing, as it is for a missing key. */
  get isOptional(): boolean {
    const [root] = this.origin;
    return root === "@expected" || root === "@meta" ||
      (root === "@earlier" && this.steps.length === 0);
  }

  #whole({ scope }: Trial, pointer: Pointer): Pointer {
    return [...this.origin.length > 0 ? this.origin : scope?.pointer ?? [], ...pointer];
  }

  /** A place that this path reached, as a violation names it. */
  pointerTo({ pointer }: Reached): Pointer {
    return [...this.origin, ...pointer];
  }

  /** The path as it was written, as a violation names it. */
  get pointer(): Pointer {
    return [...this.origin, ...this.steps.map((step) => step === EVERY ? "*" : step)];
  }
}

const opened = new WeakMap<object, Map<string, Json | undefined>>();

/** The value in a tool's result. Every later call may look back at it, so it is parsed only once. */
export function openedResult({ calls = [] }: Trial, text: string): Json | undefined {
  let known = opened.get(calls);
  if (!known) opened.set(calls, known = new Map());
  if (!known.has(text)) known.set(text, valueInResult(text));
  return known.get(text);
}

/** What a rule is noted to read if it needs the result of the call in scope. */
export const OUTCOME = "the outcome";

/** What a check is noted to read if it needs the cost, and so perhaps the list of prices. */
export const COST = "the cost";

export const startsAtCall = new WeakMap<Reading, boolean>();

/** Reads the contracts of a rule whose plain paths start at a call, or at some other value. */
export function readInScope<T>(reading: Reading, isCall: boolean, read: () => T): T {
  const outer = startsAtCall.get(reading) ?? false;
  startsAtCall.set(reading, isCall);
  const result = read();
  startsAtCall.set(reading, outer);
  return result;
}

/** Asks for the code behind those fields of a call that a path or an expression names. */
export function noteCallFields(written: string, reading: Reading): void {
  if (/(?<!\bargs)(^|[."'])(commands|writes)\b/.test(written)) readActions(reading);
  if (/\bresult["']?\]?[.[](?!\w+\()|\.results\(/.test(written)) YAML.want();
}

const parsed = new Memo<string, Path>(10_000);

export const path: Shape<Path> = refine({ ...text, expects: "a path" }, (written, reading) => {
  let path = parsed.get(written);
  if (!path) {
    const steps = parseSteps(written);
    if (!steps) {
      const help = 'write "$" for the whole output, and "\\." for a dot within a key';
      return reading.reject(`the path "${written}" has an empty step`, help);
    }
    path = parsed.keep(written, new Path(written, steps));
  }
  if (path.origin.length > 0) reading.note({ kind: "root", name: path.origin[0] });
  else if (startsAtCall.get(reading)) {
    const slip = slipInCall(path.steps[0]);
    if (slip) return reading.reject(slip.message, slip.help);
  }
  if (path.origin.length > 0 ? path.origin[0] !== "@input" : startsAtCall.get(reading)) {
    noteCallFields(written, reading);
  }
  if (
    path.origin.length === 0 && startsAtCall.get(reading) &&
    /^(result|failed|\*)$/.test(written.split(".")[0])
  ) {
    reading.note({ kind: "root", name: OUTCOME });
  }
  if (/^@metrics($|.*(cost_usd|\*))/.test(written)) reading.note({ kind: "root", name: COST });
  reading.doubt(path.slip);
  return path;
});

export const paths: Shape<Path[]> = oneOrMore(path, listOf(path));

/** The shape `{P: value}`. */
export function byPath<T>(value: Shape<T>): Shape<[Path, T][]> {
  return entriesOf(path, value);
}

/** The same for values that are compared with what is there, which may be a tool's name. */
export function comparedByPath<T>(value: Shape<T>): Shape<[Path, T][]> {
  return refine(byPath(value), (entries, reading) => {
    for (const [{ text }, wanted] of entries) {
      const isName = text === "name"
        ? startsAtCall.get(reading)
        : text.endsWith(".name") && CALLS.test(text.slice(0, -".name".length));
      for (const name of [wanted].flat()) {
        if (typeof name !== "string") continue;
        if (isName) reading.note({ kind: "tool", name, silent: true }, [text]);
        if (text === "@stop") reading.doubt(slipInStop(name), [text]);
      }
    }
    return entries;
  });
}
