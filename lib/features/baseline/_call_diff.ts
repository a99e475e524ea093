/** How two lists of tool calls differ. Every changed line names its tool. */

import { canonical, inline } from "../../base/json/stringify.ts";
import type { Json } from "../../base/json/value.ts";
import { commonPrefix, editsBetween, excerpt, nearChanges } from "../../base/text/diff.ts";
import type { Edit } from "../../base/text/diff.ts";
import { truncate } from "../../base/text/wording.ts";
import { diffFields } from "../../core/results/evidence.ts";
import type { StoredCall } from "./snapshot.ts";

const NAME_WIDTH = 60;

type Calls = readonly StoredCall[];

/** A line that stands for a whole call also has that call, and its number on its side. */
interface CallEdit extends Edit {
  readonly call?: StoredCall;
  readonly number?: number;
}

/** Whole calls that came or went, and the fields that differ in a call that is on both sides. */
export function diffCalls(before?: Calls, after?: Calls): string[] {
  const edits = [
    ...withoutCalls("-", before, after),
    ...callEdits(before ?? [], after ?? []),
    ...withoutCalls("+", after, before),
  ];
  if (edits.every(({ mark }) => mark === " ")) return [];
  return nearChanges(edits, (edit) => cutLine(edit, edits));
}

/** A line for each call, with nothing cut. */
export function wholeCalls(calls: Calls): string {
  return calls.map((call) => callLine(call)).join("\n");
}

/** A whole call is cut where it parts from the call of its tool, under another mark, that it is most like. */
function cutLine({ mark, line, call, number }: CallEdit, edits: readonly CallEdit[]): string {
  if (!call) return line;
  const rivals = edits.filter((other) => other.mark !== mark && other.call?.name === call.name);
  // A call that has moved would read the same on both sides.
  if (mark !== " " && rivals.some((other) => other.mark !== " " && other.line === line)) {
    const place = `${mark === "-" ? "was" : "now"} call ${number}`;
    return `${callLine(call, (given) => excerpt(given, 0))} (${place})`;
  }
  const shared = rivals.filter((other) => other.line !== line)
    .reduce((most, other) => Math.max(most, commonPrefix(line, other.line)), 0);
  return callLine(call, (given) => excerpt(given, shared - nameOf(call).length - 1));
}

/** What stands for a side that has no calls, unless the other side is just the same. */
function withoutCalls(mark: Edit["mark"], own?: Calls, other?: Calls): Edit[] {
  if (own?.length || own?.length === other?.length) return [];
  return [{ mark, line: own ? "(no calls)" : "(not recorded)" }];
}

function callEdits(before: Calls, after: Calls): CallEdit[] {
  let [old, today] = [0, 0];
  return aligned(before, after).flatMap((mark) => {
    if (mark === "-") return [callEdit(mark, before[old], ++old)];
    if (mark === "+") return [callEdit(mark, after[today], ++today)];
    return fieldEdits(before[old++], after[today], today++);
  });
}

function callEdit(mark: Edit["mark"], call: StoredCall, number: number): CallEdit {
  return { mark, line: callLine(call), call, number };
}

/** Equal calls are paired first, and then those of one tool that lie between the same pairs. */
function aligned(before: Calls, after: Calls): Edit["mark"][] {
  const [old, today] = [before, after].map((calls) => calls.map(({ name = "" }) => name));
  const whole = (call: StoredCall) => canonical(defined(call));
  const marks = editsBetween(before.map(whole), after.map(whole)).map(({ mark }) => mark);
  return (marks.join("").match(/ |[-+]+/g) ?? []).flatMap((stretch) => {
    const removed = old.splice(0, stretch.replaceAll("+", "").length);
    const added = today.splice(0, stretch.replaceAll("-", "").length);
    return editsBetween(removed, added).map(({ mark }) => mark);
  });
}

/** The paths are those that `--ignore` takes. */
function fieldEdits(before: StoredCall, after: StoredCall, index: number): CallEdit[] {
  const lines = diffFields(defined(before), defined(after), ["@calls", index]);
  if (lines.length === 0) return [callEdit(" ", after, index + 1)];
  return lines.map((line) => ({
    mark: line[0] as Edit["mark"],
    line: `${nameOf(after)} ${line.slice(2)}`,
  }));
}

function callLine(call: StoredCall, cut: (given: string) => string = String): string {
  const given = cut(inline(call.raw_args ?? call.args ?? null));
  return `${nameOf(call)} ${given}${call.failed ? " (failed)" : ""}`;
}

function nameOf({ name = "" }: StoredCall): string {
  return truncate(name, NAME_WIDTH);
}

function defined(call: StoredCall): Json {
  return Object.fromEntries(Object.entries(call).filter(([, value]) => value !== undefined));
}
