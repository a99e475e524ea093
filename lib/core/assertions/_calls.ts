/** What the checks on tool calls share. */

import { listOf, oneOrMore, refine } from "../../base/shape/combinators.ts";
import { name } from "../../base/shape/scalars.ts";
import type { Shape } from "../../base/shape/shape.ts";
import { wildcard } from "../../base/text/wildcard.ts";
import type { ToolCall, Trial } from "../results/trial.ts";
import { referable } from "./_references.ts";
import { slipInToolName } from "./_slips.ts";
import type { IdentityPart, Judge, TellingJudge, Violation } from "./assertion.ts";
import { identity, notRecorded } from "./violation.ts";

/** A tool's name as a suite writes it, in which `*` stands for any text. */
export interface ToolName {
  readonly text: string;
  readonly test: (name: string) => boolean;
}

function toolShape(silent: boolean): Shape<ToolName> {
  return refine(name, (text, reading) => {
    if (text.includes(",")) {
      const help = "write several names as a list; if the name has a comma, put * in its place";
      return reading.reject(`"${text}" is not the name of one tool`, help);
    }
    reading.doubt(slipInToolName(text));
    reading.note({ kind: "tool", name: text, silent });
    return { text, test: wildcard(text) };
  });
}

/** A name that chooses which calls are checked, so that with a typo in it none would be. */
export const watchedTool: Shape<ToolName> = toolShape(true);

/** A name that a call must have, so that a typo in it fails the check. */
export const wantedTool: Shape<ToolName> = toolShape(false);

/** One name or a list, which may be empty or come from the trial. */
export function toolList(tool: Shape<ToolName>): Shape<ToolName[]> {
  const item = referable(tool);
  return referable(oneOrMore(tool, listOf(item)));
}

export function isAmong(names: readonly ToolName[], tool: string): boolean {
  return names.some(({ test }) => test(tool));
}

/** The tool of a call, as a part of an identity. */
export function toolOf({ name }: ToolCall): IdentityPart {
  return { recorded: [name] };
}

/** A trial that recorded no calls is undecidable, because that is not the same as making none. */
export function judgeCalls(
  judge: (calls: readonly ToolCall[], trial: Trial) => readonly Violation[],
  identities?: Violation["identities"],
): Judge {
  return (trial) => trial.calls ? judge(trial.calls, trial) : [{ ...noCalls(), identities }];
}

/** The calls whose faults count, with their indexes: all, or the one that is about to be made. */
export function callsInFocus({ calls = [], focus, refused }: Trial): [number, ToolCall][] {
  if (focus !== undefined) return [[focus, calls[focus]]];
  return refused ? [...calls.entries()].filter(([at]) => !refused.has(at)) : [...calls.entries()];
}

/** Within a rule on each call, the judge keeps to that call. */
export function onCallInScope(judge: Judge): TellingJudge {
  const inScope: Judge = (trial) => {
    const [root, index] = trial.scope?.pointer ?? [];
    return judge(root === "@calls" ? { ...trial, focus: Number(index) } : trial);
  };
  return Object.assign(inScope, { keepsToScope: true });
}

/** Marks a judge that keeps to the call in focus. */
export function guarding(
  judge: Judge,
  looksBack: (tool: string) => boolean = () => false,
): TellingJudge {
  return Object.assign(judge, { looksBack });
}

export function noCalls(): Violation {
  return notRecorded("no tool calls were recorded", {
    note: 'give the trial a "transcript" or "tool_calls"; an empty list means that none were made',
  });
}

/** A violation for the first call of each tool that `isBarred`. */
export function barredCalls(
  trial: Trial,
  isBarred: (name: string) => boolean,
  describe: (name: string, index: number) => Violation,
): Violation[] {
  const reported = new Set<string>();
  return callsInFocus(trial).flatMap(([index, call]) =>
    isBarred(call.name) && !reported.has(call.name) && reported.add(call.name)
      ? [{ ...describe(call.name, index), identities: identity(toolOf(call)) }]
      : []
  );
}

export function unreadableArguments({ name, raw_args }: ToolCall, index: number): Violation {
  const fault = raw_args === undefined ? "were not recorded" : "are not valid JSON";
  return {
    code: "unreadable_arguments",
    message: `${name} was called with arguments that ${fault}`,
    calls: { index, remark: "" },
    undecidable: true,
  };
}
