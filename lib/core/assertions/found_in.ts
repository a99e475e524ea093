import { retyped } from "../../base/json/mistyped.ts";
import { gather } from "../../base/json/path.ts";
import { field, isList, type Json } from "../../base/json/value.ts";
import {
  described,
  either,
  nonEmptyListOf,
  object,
  oneOrMore,
  refine,
} from "../../base/shape/combinators.ts";
import type { Shape } from "../../base/shape/shape.ts";
import { listed } from "../../base/text/wording.ts";
import { scoped, type ToolCall, type Trial } from "../results/trial.ts";
import { isAmong, noCalls, type ToolName, wantedTool } from "./_calls.ts";
import { Haystack } from "./_haystack.ts";
import { allOf, judgePath, missing, placed } from "./_paths.ts";
import { seenAt } from "./_seen.ts";
import { type Assertion, defineAssertion, HOLDS, type Judge, type Violation } from "./assertion.ts";
import { byPath, OUTCOME, Path, path, readInScope, startsAtCall } from "./path.ts";

/** The values at a path in each call of some tools. */
interface InCalls {
  readonly call: readonly ToolName[];
  readonly at: Path;
}

const pathInCall: Shape<Path> = {
  ...path,
  read(value, reading) {
    const notes = reading.notes.length;
    const read = readInScope(reading, true, () => path.read(value, reading));
    // The result that it reads is another call's.
    reading.notes.push(
      ...reading.notes.splice(notes).filter((note) =>
        note.kind !== "root" || note.name !== OUTCOME
      ),
    );
    return read;
  },
};

const inCalls: Shape<InCalls> = refine(
  object({
    call: described(
      "The tools whose calls are searched, unless they failed.",
      oneOrMore(wantedTool),
    ),
    at: described("The path in each call, such as result.orders.*.", pathInCall),
  }, ["call", "at"]),
  (source, reading) => {
    reading.note({ kind: "root", name: "@calls" });
    return source.at.origin.length === 0
      ? source
      : reading.reject('"at" must start at the call', 'write "result" or "args" first', ["at"]);
  },
);

const source = either(path, inCalls);

/** The conversation has the output in it, and every call. */
const HOLDS_THE_SCOPE = /^(\$|@output|@messages(\.\*)?)$/;
const HOLDS_THE_OUTPUT = /^@messages\.\*\.text$/;
const HOLDS_EVERY_CALL = /^@(calls|messages)(\.\*)?$/;

export const foundIn: Assertion = defineAssertion({
  key: "found_in",
  description: "Each value occurs at another path, or at one of several: an id, or a quote.",
  config: byPath(either(path, inCalls, nonEmptyListOf(source))),
  compile: (entries, reading) =>
    allOf(entries.map(([from, sources]) => {
      const holdsItself = ({ text }: Path) =>
        text === from.text ||
        (from.origin.length > 0
          ? from.origin[0] === "@calls" && HOLDS_EVERY_CALL.test(text)
          : HOLDS_THE_SCOPE.test(text) ||
            (startsAtCall.get(reading) ? HOLDS_EVERY_CALL : HOLDS_THE_OUTPUT).test(text));
      if ([sources].flat().some((each) => each instanceof Path && holdsItself(each))) {
        const message = `"${from.text}" is within its own source, so it is always found`;
        reading.doubt({
          code: "doubtful_path",
          message,
          help: "name where it should have come from",
        }, [from.text]);
      }
      return judgeOccurrence(from, sources);
    })),
});

/** Of several sources, one that leads nowhere matters only if the value is at none of the others. */
function judgeOccurrence(from: Path, given: Path | InCalls | readonly (Path | InCalls)[]): Judge {
  const sources = [given].flat();
  const fault = {
    code: "not_found",
    message: `is not found in ${listed(sources.map(nameOf), "or")}`,
  };
  const seen = sources.map((source) => source instanceof Path ? seenAt(source) : undefined);
  return (trial) => {
    const values: Json[] = [];
    const indexes = seen.map((indexIn) => indexIn?.(trial));
    const deadEnds = sources.flatMap((source, at) => {
      if (indexes[at]) return [];
      if (!(source instanceof Path)) return gatherFromCalls(source, trial, values, from);
      const known = values.length;
      // Every call may look at all before it, where making a pointer to each would be most of the work.
      if (gather(source.root(trial), source.steps, values)) return [];
      values.length = known;
      const reached = source.follow(trial);
      for (const { value } of reached) if (value !== undefined) values.push(value);
      const end = reached.find(({ value }) => value === undefined);
      return end ? placed([missing(end)], from, source.pointerTo(end), from.text) : [];
    });
    if (deadEnds.length > 0 && given instanceof Path) return deadEnds;
    const haystack = new Haystack(values, trial, indexes.filter((index) => index !== undefined));
    const judgeOne = (actual: Json): readonly Violation[] => {
      if (haystack.holds(actual)) return HOLDS;
      const other = typeof actual === "boolean" ? String(actual) : retyped(actual);
      return [{ ...fault, actual, undecidable: other !== actual && haystack.holds(other) }];
    };
    const faults = judgePath(
      from,
      from.text,
      (value) =>
        isList(value)
          ? value.flatMap((item, index) =>
            judgeOne(item).map((each) => ({ ...each, path: [index] }))
          )
          : judgeOne(value),
    )(trial);
    return faults.length > 0 && deadEnds.length > 0
      ? [...faults.map((each) => ({ ...each, undecidable: true })), ...deadEnds]
      : faults;
  };
}

function nameOf(source: Path | InCalls): string {
  if (source instanceof Path) return source.text;
  return `${source.at.text} of ${listed(source.call.map(({ text }) => text), "or")}`;
}

/** Adds to `values`, and gives the faults of the calls in which it is not known what is there. */
function gatherFromCalls(
  { call: tools, at }: InCalls,
  outer: Trial,
  values: Json[],
  from: Path,
): Violation[] {
  const { calls, scope, ...trial } = scoped(outer);
  if (!calls) return [...placed([noCalls()], from, from.pointer, from.text)];
  const seen = new Set(field(scope!.before?.(), "calls") as ToolCall[] | undefined ?? calls);
  return calls.flatMap((call, index) => {
    if (call.failed || !isAmong(tools, call.name) || !seen.has(call)) return [];
    const pointer = ["@calls", index];
    const inCall = { ...trial, calls, actual: call, scope: { ...scope!, pointer } };
    return at.follow(inCall).flatMap((reached) => {
      if (reached.value !== undefined) values.push(reached.value);
      // A call that has no such key is known not to have the value there.
      const isKnown = reached.value !== undefined ||
        (typeof reached.parent === "object" && !at.isUnknown(reached, inCall));
      return isKnown
        ? []
        : placed([missing(reached)], from, [...pointer, ...reached.pointer], from.text);
    });
  });
}
