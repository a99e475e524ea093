/** Merges two accounts of an agent's calls, so that neither hides a call or a failure of the other's. */

import { isSubset } from "../../base/json/differences.ts";
import type { CallTiming, Message, ToolCall } from "../results/trial.ts";
import type { Course } from "./transcript.ts";

/** A call, with what each account says of when its result was seen. */
interface Placed {
  call: ToolCall;
  /** The message of `base` that made it or, if it is only in the other account, that it precedes. */
  readonly message: number;
  readonly own?: number;
  other?: number;
}

/** Two calls are one if they are of one tool, and one's arguments hold all of the other's. */
export function withCalls(
  base: Course,
  other: Pick<Course, "calls"> & Partial<Pick<Course, "timing">>,
): Course {
  const own = base.calls.map((call, at): Placed => ({
    call,
    message: base.timing[at].message,
    own: at,
  }));
  const unpaired = Map.groupBy(own, ({ call }) => call.name);
  /** The calls that `base` lacks, by the index of the call that they come before. */
  const extras = Array.from({ length: own.length + 1 }, (): Placed[] => []);
  const asked = base.messages.findLastIndex(({ role }) => role === "user");
  let next = 0;
  const others = other.calls.map((call, at): Placed => {
    const rivals = unpaired.get(call.name) ?? [];
    const index = rivals.findIndex((rival) => agree(rival.call, call));
    if (index !== -1) {
      const [paired] = rivals.splice(index, 1);
      next = Math.max(next, paired.own! + 1);
      return Object.assign(paired, { call: completed(paired.call, call), other: at });
    }
    // A sub-agent works within the call before. Any other call was made by the time of the next.
    const after = (own[next - 1]?.message ?? -1) + 1;
    const latest = own[next]?.message ?? Math.max(after, asked + 1);
    // No call stands between two of one message.
    const slot = own.findIndex((each, at) => at >= next && each.message >= after);
    const placed = {
      call,
      message: call.thread > 0 && next > 0 ? after : Math.max(after, latest),
      other: at,
    };
    extras.at(slot)!.push(placed);
    return placed;
  });
  const all = extras.flatMap((before, at) => [...before, ...own.slice(at, at + 1)]);
  const positions = new Map(all.map((each, at) => [each, at]));
  const seenFrom = (
    account: readonly Placed[],
    timing: readonly CallTiming[] | undefined,
    at?: number,
  ) => at === undefined || !timing ? 0 : positions.get(account[timing[at].seenFrom - 1])! + 1;

  const messages: Message[] = [];
  const timing: CallTiming[] = [];
  const byMessage = Map.groupBy(all, ({ message }) => message);
  const add = (message: Message, made: readonly Placed[]) => {
    for (const each of made) {
      const seen = [
        seenFrom(own, base.timing, each.own),
        seenFrom(others, other.timing, each.other),
      ];
      timing.push({ message: messages.length, seenFrom: Math.max(timing.length + 1, ...seen) });
    }
    messages.push(
      made.length === 0 ? message : { ...message, calls: made.map(({ call }) => call) },
    );
  };
  for (let at = 0; at <= base.messages.length; at++) {
    const made = byMessage.get(at) ?? [];
    for (const extra of made.filter(({ own }) => own === undefined)) add(SILENT, [extra]);
    if (at < base.messages.length) {
      add(
        base.messages[at],
        made.filter(({ own }) => own !== undefined),
      );
    }
  }
  return { messages, calls: messages.flatMap(({ calls }) => calls), timing };
}

const SILENT: Message = { role: "assistant", text: "", calls: [] };

/** A framework fills in defaults, and a list may leave arguments out. */
function agree(a: ToolCall, b: ToolCall): boolean {
  const [left, right] = [a, b].map(({ args, raw_args }) => raw_args ?? args);
  return left === undefined || right === undefined || isSubset(left, right) ||
    isSubset(right, left);
}

function completed(own: ToolCall, other: ToolCall): ToolCall {
  const isFuller = other.args !== undefined &&
    (own.args === undefined || isSubset(own.args, other.args));
  const result = own.result ?? other.result;
  return {
    ...other,
    ...own,
    ...isFuller && { args: other.args },
    ...result !== undefined && { result },
    failed: own.failed || other.failed,
    thread: own.thread || other.thread,
  };
}
