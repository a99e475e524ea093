/**
 * Tells failed checks apart by what the contract declares: a path, a text, a tool. Indexes, lines
 * and the values found play no part, so a failure stays the same one when a list is reordered.
 */

import type { Violation } from "../assertions/assertion.ts";
import type { Finding } from "../engine/judge.ts";
import { child, valueAt } from "../json/path.ts";
import { canonical } from "../json/stringify.ts";
import { field, isList, isObject, type Json, type Pointer } from "../json/value.ts";
import type { Trial } from "../results/trial.ts";
import type { Mask } from "../secrets/mask.ts";
import { fingerprint } from "./_masking.ts";
import type { Failure } from "./snapshot.ts";

/** One part of a failure's identity. Only its `label` is ever shown. */
interface Part {
  readonly label?: string;
  readonly identity: Json;
}

/** A violation, with the means to name its parts. */
interface Context {
  readonly violation: Violation;
  readonly at: Pointer;
  /** The check's configuration. */
  readonly written: Json;
  /** The tool of the call that is at fault. */
  readonly tool: Part[];
  /** The place in the trial that is at fault, with `*` for every index. */
  place(): Part[];
  /** A part for something that the suite says. */
  declared(value: Json | undefined): Part[];
}

/** The failures that a violation stands for, each as its parts. */
type Namer = (context: Context) => Part[][];

const remark = (label: string): Part => ({ label, identity: label });

/** An entry of a list for which a lone item may stand. */
function item(list: Json | undefined, index: string | number | undefined): Json | undefined {
  return index === undefined ? undefined : isList(list) ? child(list, String(index)) : list;
}

const byPath: Namer = ({ at, declared }) => [declared(at[0])];

const byListedPath: Namer = ({ at, written, declared }) => [declared(item(written, at[0]))];

const byText: Namer = ({ at: [path, index], written, declared }) => [
  [...declared(path), ...declared(item(field(written, String(path)), index))],
];

/** A value that is missing lacks every text, so delivering some of them later is no regression. */
const byWantedText: Namer = (context) => {
  const { at: [path, index], written, declared } = context;
  if (index !== undefined) return byText(context);
  return [field(written, String(path))].flat().map((
    text,
  ) => [...declared(path), ...declared(text)]);
};

/** A pattern goes by its number, because it may well spell out the very text it forbids. */
const byPattern: Namer = ({ at, written, declared }) => {
  const [path, index] = isObject(written) ? at : [undefined, at[0]];
  const identity = item(path === undefined ? written : field(written, String(path)), index);
  const pattern = identity === undefined ? [] : [{ label: `pattern ${+index! + 1}`, identity }];
  return [[...declared(path), ...pattern]];
};

/** Approving a leaked e-mail address must not let a card number through. */
const byKindOfLeak: Namer = (context) => {
  const [path] = byListedPath(context);
  const kinds = /holds [^(]*\((.+)\)$/.exec(context.violation.message)?.[1].split(", ");
  return kinds?.map((kind) => [...path, remark(kind)]) ?? [path];
};

const byTool: Namer = ({ tool }) => [tool];

const byExpectedCall: Namer = ({ at, written, tool, declared, violation }) => {
  const [expected, index] = isList(written) ? [written, at[0]] : [field(written, "expect"), at[1]];
  if (index === undefined) return [tool.length > 0 ? [...tool, remark("unexpected")] : []];
  const calls = (expected as readonly Json[]).slice(0, +index + 1)
    .map((call) => isObject(call) ? call : { name: call });
  const call = canonical(calls.at(-1)!);
  const repeats = calls.filter((other) => canonical(other) === call).length;
  const isEarly = typeof violation.calls === "object" && violation.calls.remark === "out of order";
  const name = declared(calls.at(-1)!.name);
  return [[...name, { identity: [call, repeats] }, ...isEarly ? [remark("out of order")] : []]];
};

const byOrderRule: Namer = ({ at, written, tool, declared }) => {
  const rule = item(written, at[0]);
  const sameArgs = [field(rule, "same_args") ?? []].flat().toSorted();
  return [[...tool, ...declared(field(rule, "first")), { identity: sameArgs }]];
};

/** A schema says what it says in too many ways to name, but each fault has its place. */
const byPlace: Namer = ({ tool, place }) => [[...tool, ...place()]];

/** For a plugin: all that its violation points to, an item of its configuration by its value. */
const byPointers: Namer = ({ at, written, tool, place }) => {
  const identity = at.map((step, depth) =>
    typeof step === "string" ? step : valueAt(written, at.slice(0, depth + 1).map(String)) ?? step
  );
  return [[...tool, ...place(), { identity }]];
};

const NAMERS = new Map<string, Namer>([
  ["required", byListedPath],
  ["absent", byListedPath],
  ["not_empty", byListedPath],
  ["equals", byPath],
  ["not_equals", byPath],
  ["one_of", byPath],
  ["contains", byWantedText],
  ["contains_any", byPath],
  ["not_contains", byText],
  ["matches", byWantedText],
  ["forbidden", byPattern],
  ["range", byPath],
  ["length", byPath],
  ["words", byPath],
  ["found_in", byPath],
  ["schema", byPlace],
  ["no_secrets", byKindOfLeak],
  ["no_pii", byKindOfLeak],
  ["tool_calls", byExpectedCall],
  ["tool_order", byOrderRule],
  ["forbidden_tools", byTool],
  ["allowed_tools", byTool],
  ["max_tool_calls", byPath],
  ["max_repeated_calls", byTool],
  ["tool_schemas", byPlace],
]);

/** The failures behind one finding of one trial. */
export function failuresOf(finding: Finding, trial: Trial, mask: Mask): Failure[] {
  const { rule, check } = finding;
  if (!check) return [failure(rule, [])];
  const named = (NAMERS.get(rule) ?? byPointers)(contextOf(finding, trial, mask));
  return named.map((parts) => failure(rule, parts, check.assertion.security));
}

/** The failure of a case that has no trials. */
export const NO_RECORDING: Failure = { ...failure("recording", []), trials: 0 };

function failure(rule: string, parts: readonly Part[], security?: boolean): Failure {
  const subject = parts.flatMap(({ label }) => label ?? []);
  return {
    rule,
    subject: subject.length > 0 ? subject : undefined,
    security: security || undefined,
    trials: 1,
    key: fingerprint(canonical([rule, ...parts.map(({ identity }) => identity)])),
  };
}

/** What came from the trial is masked before it is hashed, so a key cannot confirm a guess at it. */
function contextOf({ violation, check }: Finding, { calls }: Trial, mask: Mask): Context {
  const { at = [], path, calls: marked } = violation;
  const tool = typeof marked === "object" ? calls?.[marked.index]?.name : undefined;
  const anyIndex = (step: string | number) => typeof step === "number" ? "*" : mask.text(step);
  return {
    violation,
    at,
    written: check!.written,
    tool: tool === undefined ? [] : [remark(mask.text(tool))],
    place: () => path ? [remark(path.map(anyIndex).join(".") || "$")] : [],
    declared: (value) =>
      value === undefined ? [] : [{ label: mask.text(String(value)), identity: value }],
  };
}
