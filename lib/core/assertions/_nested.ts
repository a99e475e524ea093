/** A contract within a check, as `any_of`, `not` and rules hold them. */

import { isObject, type Json } from "../../base/json/value.ts";
import { refine } from "../../base/shape/combinators.ts";
import type { Reading, Shape } from "../../base/shape/shape.ts";
import { scoped, type Trial } from "../results/trial.ts";
import { allOf } from "./_paths.ts";
import { mapParts } from "./_references.ts";
import type { Fact, Judge, Nested, Resources } from "./assertion.ts";
import type { Compiled } from "./check.ts";
import { Path } from "./path.ts";
import { named, under } from "./violation.ts";

/** A contract that is read when its check is compiled, since only then are the plugins known. */
export const unreadContract: Shape<Json> = {
  expects: "an object of checks",
  schema: { allOf: [{ $ref: "#/definitions/checks" }] },
  fits: isObject,
  read: (value) => value,
};

export function nestedShape(checks: Shape<Compiled[]>): Shape<Nested> {
  return refine(checks, (checks, reading) => {
    if (checks.length === 0) return reading.reject(`${reading.subject} has no checks`, "add one");
    for (const note of checks.flatMap(({ notes }) => notes)) {
      if (note.kind === "root") Object.assign(note, { surely: true });
    }
    const onEveryCall = checks.filter(({ judge, source }) =>
      judge.looksBack && !judge.keepsToScope && source!.assertion.reads?.includes("@calls")
    );
    return {
      judge: judgeOf(checks),
      parts: onEveryCall.length === 0 ? undefined : {
        everyCall: judgeOf(onEveryCall),
        rest: judgeOf(checks.filter((check) => !onEveryCall.includes(check))),
      },
      values: (trial) => checks.flatMap((check) => valuesOf(check, scoped(trial))),
      security: checks.some(({ security }) => security),
    };
  });
}

function judgeOf(checks: readonly Compiled[]): Judge {
  const judge = allOf(checks.map(judgeWithin));
  return (trial) => judge(scoped(trial));
}

function judgeWithin({ name, judge, source }: Compiled): Judge {
  const { at, assertion } = source!;
  return (trial) => {
    const violations = judge(trial);
    return violations.length === 0 ? violations : violations.map((violation) => ({
      ...violation,
      at: [...at, ...violation.at ?? []],
      identities: under([named(name)], violation),
      security: violation.security ?? assertion.security,
    }));
  };
}

function valuesOf({ judge, config, source }: Compiled, trial: Trial): Fact[] {
  if (judge.values || source!.assertion.discreet) return judge.values?.(trial) ?? [];
  const facts: Fact[] = [];
  const visit = (part: unknown): void => {
    if (!(part instanceof Path)) return void mapParts(part, visit);
    const values = part.follow(trial).flatMap(({ value }) => value === undefined ? [] : [value]);
    facts.push({
      label: "read",
      text: `${part.text} is`,
      value: values.length === 1 ? values[0] : values,
    });
  };
  visit(config);
  return facts;
}

/** The readings that are under a `not` or a `when`. */
export const withinCondition = new WeakSet<Reading>();

/**
 * Reads a contract whose failure does not simply fail the case. A leak would then be forgiven, or
 * even asked for, so it may hold no security check.
 */
export function readCondition(
  written: Json,
  holder: string,
  reading: Reading,
  resources: Resources,
  step?: string | number,
): Nested | undefined {
  const { contract } = resources;
  const earlier = reading.notes.length;
  const isOuter = holder !== "any_of" && !withinCondition.has(reading);
  if (isOuter) withinCondition.add(reading);
  const nested = step === undefined
    ? reading.read(contract, written)
    : reading.child(step, contract, written);
  if (isOuter) withinCondition.delete(reading);
  // A tool that is misspelt breaks the contract, which here lets the trial pass.
  for (const note of holder === "any_of" ? [] : reading.notes.slice(earlier)) {
    if (note.kind === "tool") Object.assign(note, { silent: true });
  }
  if (!nested?.security) return nested;
  const help = 'put it beside the other checks, or in the "assert" of a rule';
  const { at } = reading.notes.findLast(({ kind }) => kind === "security")!;
  return reading.reject(
    `a security check cannot stand under "${holder}"`,
    help,
    at.slice(reading.pointer.length),
  );
}
