/** Paths into a trial, and judging whatever they lead to. A path that leads nowhere fails. */

import { EVERY, follow, parseSteps, type Reached, type Step, valueAt } from "../json/path.ts";
import { describeType, isList, isObject, type Json, type Pointer } from "../json/value.ts";
import type { Trial } from "../results/trial.ts";
import { entriesOf, listOf, oneOrMore, refine } from "../shape/combinators.ts";
import { text } from "../shape/scalars.ts";
import type { Shape } from "../shape/shape.ts";
import { nearest } from "../text/spelling.ts";
import { plural } from "../text/wording.ts";
import { HOLDS, type Judge, type Violation } from "./assertion.ts";

const BESIDE_THE_OUTPUT = new Map<string, (trial: Trial) => Json | undefined>([
  ["@input", (trial) => trial.input],
  ["@metrics", (trial) => trial.metrics],
  ["@replies", (trial) => trial.replies],
  ["@calls", (trial) => trial.calls],
  ["@stop", (trial) => trial.stop],
]);

export class Path {
  /** `["@calls"]` or the like; empty for a path into the output. */
  readonly origin: Pointer;
  readonly steps: readonly Step[];
  readonly root: (trial: Trial) => Json | undefined;
  readonly #plainSteps?: readonly string[];

  constructor(readonly text: string, steps: readonly Step[]) {
    const [first] = text.split(".");
    const beside = BESIDE_THE_OUTPUT.get(first);
    this.origin = beside ? [first] : [];
    this.steps = steps.slice(this.origin.length);
    this.root = beside ?? ((trial) => trial.actual);
    if (!steps.includes(EVERY)) this.#plainSteps = this.steps as string[];
  }

  /** The value, if the path has no `*` and leads to one. This is the quick and usual case. */
  single(trial: Trial): Json | undefined {
    return this.#plainSteps && valueAt(this.root(trial), this.#plainSteps);
  }

  /** Everywhere the path leads, dead ends included. */
  follow(trial: Trial): Reached[] {
    const root = this.root(trial);
    if (root === undefined) return [{ pointer: [] }];
    return follow(root, this.steps);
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

const parsed = new Map<string, Path>();
const MOST_REMEMBERED = 10_000;

export const path: Shape<Path> = refine({ ...text, expects: "a path" }, (written, reading) => {
  if (parsed.has(written)) return parsed.get(written);
  const steps = parseSteps(written);
  if (!steps) {
    const help = 'write "$" for the whole output, and "\\." for a dot within a key';
    return reading.reject(`the path "${written}" has an empty step`, help);
  }
  if (parsed.size >= MOST_REMEMBERED) parsed.clear();
  return parsed.set(written, new Path(written, steps)).get(written);
});

export const paths: Shape<Path[]> = oneOrMore(path, listOf(path));

/** The shape `{P: value}`. */
export function byPath<T>(value: Shape<T>): Shape<[Path, T][]> {
  return entriesOf(path, value);
}

/** What is wrong with one value; `at` is relative to its entry in the configuration. */
export type Faults = readonly Violation[];

/** Tests every value that a path leads to. `entry` is the path's place in the configuration. */
function testPath<T>(
  trial: Trial,
  path: Path,
  entry: string | number,
  test: (value: Json, config: T) => Faults,
  config: T,
): Faults {
  const value = path.single(trial);
  if (value !== undefined) {
    const faults = test(value, config);
    return faults.length === 0 ? HOLDS : placed(faults, path.pointer, entry);
  }
  const violations: Violation[] = [];
  for (const reached of path.follow(trial)) {
    const faults = reached.value === undefined ? [missing(reached)] : test(reached.value, config);
    if (faults.length === 0) continue;
    for (const violation of placed(faults, path.pointerTo(reached), entry)) {
      violations.push(violation);
    }
  }
  return violations;
}

function placed(faults: Faults, pointer: Pointer, entry: string | number): Faults {
  return faults.map((fault) => ({
    ...fault,
    path: [...pointer, ...fault.path ?? []],
    at: [entry, ...fault.at ?? []],
  }));
}

/** Judges one path of a list, or one entry of `{P: config}`. */
export function judgePath(
  path: Path,
  entry: string | number,
  test: (value: Json) => Faults,
): Judge {
  return (trial) => testPath(trial, path, entry, test, undefined);
}

/** Judges the form `{P: config}`. */
export function judgeEntries<T>(
  entries: readonly (readonly [Path, T])[],
  test: (value: Json, config: T) => Faults,
): Judge {
  return (trial) => {
    let violations = HOLDS;
    for (const [path, config] of entries) {
      const found = testPath(trial, path, path.text, test, config);
      if (found.length > 0) violations = violations.concat(found);
    }
    return violations;
  };
}

export function allOf(judges: readonly Judge[]): Judge {
  if (judges.length === 1) return judges[0];
  return (trial) => {
    let violations = HOLDS;
    for (const judge of judges) {
      const found = judge(trial);
      if (found.length > 0) violations = violations.concat(found);
    }
    return violations;
  };
}

/** Also fails where a `*` finds no items, for checks that promise that something is there. */
export function demandingItems(path: Path, entry: number, judge: Judge): Judge {
  const lists = path.steps.flatMap((step, depth) =>
    step === EVERY ? [path.steps.slice(0, depth)] : []
  );
  if (lists.length === 0) return judge;
  const noItems: Judge = (trial) =>
    lists.flatMap((steps) => follow(path.root(trial) ?? null, steps))
      .filter(({ value }) => (isList(value) || isObject(value)) && Object.keys(value).length === 0)
      .map((reached) => ({ path: path.pointerTo(reached), at: [entry], message: "has no items" }));
  return allOf([noItems, judge]);
}

/** The fault of a dead end, with a guess at its cause. */
export function missing({ pointer, parent, depth = 0 }: Reached): Violation {
  if (parent === undefined) return { message: "was not recorded", unrecorded: true };
  const note = whyMissing(parent, String(pointer[depth]), depth);
  return { message: "is missing", note, unrecorded: true };
}

function whyMissing(parent: Json, step: string, depth: number): string | undefined {
  if (/\[(\d+|\*)\]$/.test(step)) return "write an index as a step of its own, as in items.0.id";
  if (isList(parent)) return `the list there has ${plural(parent.length, "item")}`;
  if (isObject(parent)) {
    if (step === "args" && "raw_args" in parent) return "the call's arguments are not valid JSON";
    const similar = nearest(step, Object.keys(parent));
    return similar === undefined ? undefined : `there is a key "${similar}"`;
  }
  if (depth === 0 && typeof parent === "string" && /^\s*(```|[[{])/.test(parent)) {
    return 'the value is text; if it is the output and holds JSON, add "parse": "json"';
  }
  return `the path runs into ${describeType(parent)}`;
}

/** The fault of a value that a check cannot be applied to. */
export function wrongType(value: Json, wanted: string): Faults {
  return [{ message: `is ${describeType(value)}, not ${wanted}`, actual: value }];
}
