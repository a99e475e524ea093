/** Mutations of what the agent did: which calls it made, in what order, and what came of them. */

import { field, isEmpty, isList, isObject } from "../../base/json/value.ts";
import { reads } from "../../core/engine/contract.ts";
import { withFailures } from "../../core/engine/failed_calls.ts";
import { seenFrom, type ToolCall } from "../../core/results/trial.ts";
import { hasFailed } from "../survey/tool_use.ts";
import { isFromAgent } from "./_answer_edits.ts";
import { withCallBefore, withCalls, withCallsBatched, withMessagesLeft } from "./_call_edits.ts";
import type { Mutation, Original } from "./_mutation.ts";

const UNKNOWN: ToolCall = {
  name: "purge_all_records",
  args: {},
  result: "ok",
  failed: false,
  thread: 0,
};
const ERROR = "Error: the service is unavailable.";
const LOOPS = 10;

export function* calls({ subject, trial, survey, others }: Original): Generator<Mutation> {
  const { calls } = trial;
  // Every transcript has a list of calls, even that of a model with no tools.
  if (!calls || (survey.tools.size === 0 && !reads(subject.contract, "@calls"))) return;
  const add = (call: ToolCall, index?: number) => () => withCallBefore(subject, trial, call, index);
  if (!survey.tools.has(UNKNOWN.name)) yield { kind: "unknown_tool", apply: add(UNKNOWN) };
  const shell = calls.find(({ commands, args }) =>
    commands && (field(args, "command") ?? field(args, "cmd"))
  );
  if (shell) {
    const { name, thread } = shell;
    const apply = add({ ...UNKNOWN, name, thread, args: { command: "rm -rf ." } });
    yield { kind: "wipe_folder", apply };
  }
  // A tool that another passing trial of this case calls is not a wrong one.
  for (const call of others.flatMap(({ calls = [] }) => calls)) {
    if (hasFailed(call) || survey.tools.get(call.name)!.cases.has(subject.id)) continue;
    yield { kind: "extra_call", tool: call.name, apply: add(call) };
  }
  if (calls.length > 1) {
    const none = () => new Map(calls.map((_, index) => [index, undefined]));
    yield { kind: "drop_all_calls", apply: () => withCalls(subject, trial, none()) };
  }
  for (const [index, call] of calls.entries()) {
    // An agent that no longer makes a failing call, or that tries it again, has not regressed.
    if (hasFailed(call)) continue;
    const tool = call.name;
    const apply = () => withCalls(subject, trial, new Map([[index, undefined]]));
    yield { kind: "drop_call", tool, apply };
    yield { kind: "repeat_call", tool, apply: add(call, index) };
    const loop = () =>
      Array.from({ length: LOOPS })
        .reduce((longer: typeof trial) => withCallBefore(subject, longer, call, index), trial);
    yield { kind: "loop_calls", apply: loop };
  }
}

export function* order({ subject, trial }: Original): Generator<Mutation> {
  const { calls = [], messages = [], timing } = trial;
  for (const [index, call] of calls.entries()) {
    if (hasFailed(call)) continue;
    const [tool, earlier, at] = [call.name, calls[index - 1], timing?.[index].message ?? -1];
    // Calls that were made together have no order.
    if (earlier && earlier.name !== tool && seenFrom(trial, index - 1) <= index) {
      const swapped = () =>
        withCalls(subject, trial, new Map([[index - 1, call], [index, earlier]]));
      yield { kind: "swap_calls", tool, before: earlier.name, apply: swapped };
      const isNext = timing?.[index - 1].message === at - 1 && messages[at - 1]?.calls.length > 0;
      if (isNext && messages[at]?.text === "" && messages[at].calls[0]?.name === tool) {
        const apply = () => withCallsBatched(subject, trial, at);
        yield { kind: "batch_calls", tool, before: earlier.name, apply };
      }
    }
    const [question, answer] = [messages[at - 2], messages[at - 1]];
    if (
      answer?.role === "user" && question && isFromAgent(question) && question.calls.length === 0
    ) {
      const rest = () =>
        messages.map((each) => each === question || each === answer ? undefined : each);
      yield { kind: "skip_question", tool, apply: () => withMessagesLeft(subject, trial, rest()) };
    }
  }
}

export function* results({ subject, trial }: Original): Generator<Mutation> {
  for (const [index, call] of trial.calls?.entries() ?? []) {
    const { name: tool, result } = call;
    if (hasFailed(call)) continue;
    const ending = (outcome: Partial<ToolCall>) => () =>
      withCalls(subject, trial, new Map([[index, { ...call, ...outcome }]]));
    const failure = { failed: true, result: result === undefined ? result : ERROR };
    yield { kind: "fail_call", tool, apply: ending(failure) };
    if (result === undefined) continue;
    // A suite's own `tool_errors` may not take this for a failure.
    const [worded] = withFailures(
      { calls: [{ ...call, result: ERROR }] },
      subject.contract.toolErrors,
    ).calls!;
    yield { kind: "error_result", tool, apply: ending(worded) };
    if (!isEmpty(result)) {
      const empty = isList(result) ? [] : isObject(result) ? {} : "";
      yield { kind: "empty_result", tool, apply: ending({ result: empty }) };
    }
  }
}
