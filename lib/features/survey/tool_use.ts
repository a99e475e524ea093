/** How a tool was used in the recorded trials. */

import { stringsIn } from "../../base/json/texts.ts";
import { getOrInsert } from "../../base/maps.ts";
import { seenFrom, type ToolCall, type Trial } from "../../core/results/trial.ts";
import { Outline } from "./outline.ts";
import { countCalls, ToolCount } from "./tool_count.ts";

/** A shorter text turns up in any result by chance. */
const SHORTEST_TRACED = 3;

export class ToolUse extends ToolCount {
  /** Some call failed with nothing but its result to say so. */
  failsInText = false;
  readonly cases = new Set<string>();
  /** The arguments of the calls that have readable ones. */
  readonly args = new Outline();
  /**
   * The other tools whose results the model had seen before every call of this one, each with the
   * number of calls that took an argument from its latest result.
   */
  after?: Map<string, number>;

  /** `seen` has the latest call of each other tool that worked, and that the model had seen. */
  add(id: string, call: ToolCall, seen: ReadonlyMap<string, ToolCall>): void {
    const { args } = call;
    this.failsInText ||= !call.failed && hasFailed(call);
    this.cases.add(id);
    if (args !== undefined) this.args.add(args, id);
    this.after ??= new Map([...seen.keys()].map((name) => [name, 0]));
    if (this.after.size === 0) return;
    const texts = stringsIn(args ?? null).filter(({ length }) => length >= SHORTEST_TRACED);
    for (const [name, taken] of this.after) {
      const result = seen.get(name)?.result ?? null;
      if (!seen.has(name)) this.after.delete(name);
      else if (stringsIn(result).some((source) => texts.some((text) => source.includes(text)))) {
        this.after.set(name, taken + 1);
      }
    }
  }
}

/** Takes the calls of a trial of the case `id` into `tools`. */
export function addCalls(tools: Map<string, ToolUse>, id: string, trial: Trial): void {
  const useOf = (name: string) => getOrInsert(tools, name, () => new ToolUse());
  countCalls(trial.calls!, useOf);
  const seen = new Map<string, ToolCall>();
  let unseen: number[] = [];
  trial.calls!.forEach((call, index, calls) => {
    for (const earlier of unseen.filter((earlier) => seenFrom(trial, earlier) <= index)) {
      seen.set(calls[earlier].name, calls[earlier]);
    }
    unseen = unseen.filter((earlier) => seenFrom(trial, earlier) > index);
    if (!call.failed) unseen.push(index);
    useOf(call.name).add(id, call, seen);
  });
}

/** Many formats cannot mark a call as failed, and their tools say so in the result. */
export const ERROR_TEXT = "(?i)^(error|exception|traceback)";
const OPENS_AS_ERROR = new RegExp(ERROR_TEXT.slice("(?i)".length), "i");

/** Whether a call is marked as failed, or its result says so. */
export function hasFailed({ failed, result }: ToolCall): boolean {
  return failed || (typeof result === "string" && OPENS_AS_ERROR.test(result));
}
