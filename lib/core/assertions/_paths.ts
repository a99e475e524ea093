/** Judging whatever a path leads to. Where it leads nowhere, the check is undecidable. */

import { EVERY, type Reached } from "../../base/json/path.ts";
import { describeType, isList, isObject, type Json, type Pointer } from "../../base/json/value.ts";
import { nearest } from "../../base/text/spelling.ts";
import { plural } from "../../base/text/wording.ts";
import type { Trial } from "../results/trial.ts";
import { HOLDS, type Judge, type Violation } from "./assertion.ts";
import { NO_EARLIER_CALL, openedResult, Path } from "./path.ts";
import { identity, named, notRecorded, under } from "./violation.ts";

/** What is wrong with one value; `at` is relative to its entry in the configuration. */
export type Violations = readonly Violation[];

/** What to make of a place where a path leads nowhere. */
export type DeadEnd<T> = (reached: Reached, config: T, trial: Trial) => Violation;

/** Tests every value that a path leads to. `entry` is the path's place in the configuration. */
function testPath<T>(
  trial: Trial,
  path: Path,
  entry: string | number,
  test: (value: Json, config: T, trial: Trial, reached: Pointer) => Violations,
  config: T,
  deadEnd: DeadEnd<T>,
): Violations {
  const value = path.single(trial);
  if (value !== undefined) {
    const faults = test(value, config, trial, path.steps as Pointer);
    return faults.length === 0 ? HOLDS : placed(faults, path, path.pointer, entry);
  }
  return path.follow(trial).flatMap((reached) => {
    const { value } = reached;
    const faults = value === undefined
      ? [deadEnd(reached, config, trial)]
      : test(value, config, trial, reached.pointer);
    return faults.length === 0 ? HOLDS : placed(faults, path, path.pointerTo(reached), entry);
  });
}

/** Faults found at `pointer`, which `path` led to. A failure goes by the path as it is written. */
export function placed(
  faults: Violations,
  path: Path,
  pointer: Pointer,
  entry: string | number,
): Violations {
  return faults.map((fault) => ({
    ...fault,
    path: [...pointer, ...fault.path ?? []],
    at: [entry, ...fault.at ?? []],
    identities: under([named(path.text)], fault),
  }));
}

/** Judges one path of a list, or one entry of `{P: config}`. */
export function judgePath(
  path: Path,
  entry: string | number,
  test: (value: Json, config: undefined, trial: Trial, reached: Pointer) => Violations,
  deadEnd: DeadEnd<unknown> = missing,
): Judge {
  return (trial) => testPath(trial, path, entry, test, undefined, deadEnd);
}

/** Judges the form `{P: config}`. */
export function judgeEntries<T>(
  entries: readonly (readonly [Path, T])[],
  test: (value: Json, config: T) => Violations,
  deadEnd: DeadEnd<T> = missing,
): Judge {
  return allOf(
    entries.map(([path, config]) => (trial) =>
      testPath(trial, path, path.text, test, config, deadEnd)
    ),
  );
}

/** For a search of whole calls: what was not recorded of them might have had what it looks for. */
export function demandingWholeCalls(path: Path, entry: string | number, judge: Judge): Judge {
  const unknown = notRecorded("has a call whose arguments or result were not recorded");
  return (trial) => {
    const found = judge(trial);
    if (found.length > 0 || !trial.calls || !(path.origin.length > 0 || trial.scope)) return found;
    return path.follow(trial).flatMap((reached) =>
      path.hasUnknown(reached.value ?? null, reached.pointer, trial)
        ? placed([unknown], path, path.pointerTo(reached), entry)
        : []
    );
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
    step === EVERY ? [new Path(path.text, [...path.origin, ...path.steps.slice(0, depth)])] : []
  );
  if (lists.length === 0) return judge;
  const hasNone = ({ value, pointer }: Reached, trial: Trial) => {
    const isText = typeof value === "string" && pointer.at(-1) === "result";
    const items = isText ? openedResult(trial, value) : value;
    return (isList(items) || isObject(items)) && Object.keys(items).length === 0;
  };
  const noItems: Judge = (trial) =>
    lists.flatMap((list) => list.follow(trial))
      .filter((reached) => hasNone(reached, trial))
      .map((reached) => ({
        code: "empty",
        message: "has no items",
        path: path.pointerTo(reached),
        at: [entry],
        identities: identity(named(path.text)),
      }));
  return allOf([noItems, judge]);
}

/** The fault of a dead end, with a guess at its cause. */
export function missing(reached: Reached): Violation {
  if (reached === NO_EARLIER_CALL) {
    return notRecorded("has no value: there is no such earlier call");
  }
  const { pointer, parent, depth = 0 } = reached;
  if (parent === undefined) return notRecorded("was not recorded");
  const note = whyMissing(parent, String(pointer[depth]), depth);
  return { code: "missing", message: "is missing", note, undecidable: true };
}

function whyMissing(parent: Json, step: string, depth: number): string | undefined {
  if (/\[(\d+|\*)\]$/.test(step)) return "write an index as a step of its own, as in items.0.id";
  if (isList(parent)) return `the list there has ${plural(parent.length, "item")}`;
  if (isObject(parent)) {
    if (step === "args" && "raw_args" in parent) return "the call's arguments are not valid JSON";
    if (/^(args|result)$/.test(step) && "thread" in parent) return "the recording does not have it";
    const similar = nearest(step, Object.keys(parent));
    return similar === undefined ? undefined : `there is a key "${similar}"`;
  }
  if (depth === 0 && typeof parent === "string" && /^\s*(```|[[{])/.test(parent)) {
    return 'the value is text; if it is the output and holds JSON, add "parse": "json"';
  }
  return `the path runs into ${describeType(parent)}`;
}
