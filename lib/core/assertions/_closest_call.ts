/** Explains an expected call that found no partner, by the call that came closest. */

import { type Difference, differences } from "../../base/json/differences.ts";
import { nearest } from "../../base/text/spelling.ts";
import { listed } from "../../base/text/wording.ts";
import type { ToolCall } from "../results/trial.ts";
import type { CallIndex } from "./_call_index.ts";
import { unreadableArguments } from "./_calls.ts";
import type { ExpectedCall } from "./_expected_calls.ts";
import type { Violation } from "./assertion.ts";

/** A call with its index among all the trial's calls. */
export type NumberedCall = ToolCall & { readonly index: number };

/** The closest of the `rivals` is taken out of `spare`, so that it is not also reported as extra. */
export function explainUnpaired(
  { name, args }: ExpectedCall,
  rivals: readonly NumberedCall[],
  known: CallIndex,
  spare: Set<NumberedCall>,
  mode: "subset" | "exact",
): Violation {
  const { text } = name;
  const candidates = rivals.map((call) => ({
    call,
    faults: args === undefined ? [] : [...differences(args, call.args, mode)],
  }));
  if (candidates.length === 0) {
    const wasCalled = known.of(name).length > 0;
    const similar = wasCalled ? undefined : nearest(text, known.tools);
    return {
      code: "call_missing",
      message: `${text} was ${wasCalled ? "called less often than expected" : "not called"}`,
      expected: args,
      note: similar && `there is a call of ${similar}`,
      calls: true,
    };
  }
  const { call, faults } = candidates.reduce((a, b) => b.faults.length < a.faults.length ? b : a);
  spare.delete(call);
  const marked = { index: call.index, remark: "closest match" };
  if (faults.length === 0) {
    return {
      code: "call_failed",
      message: `${call.name} was called, but the call failed`,
      calls: marked,
    };
  }
  // Arguments that cannot be read might be the expected ones.
  const unread = rivals.find((rival) => rival.args === undefined);
  if (unread) {
    const calls = { ...marked, index: unread.index };
    return { ...unreadableArguments(unread, unread.index), calls };
  }
  const [{ pointer, expected, actual }, ...others] = faults;
  const rest = others.map(({ pointer }) => pointer.join("."));
  return {
    code: "wrong_arguments",
    message: `${call.name} was called ${describe(faults[0])}`,
    at: ["args", ...pointer],
    within: ["args", ...pointer],
    expected,
    actual,
    note: rest.length > 0 ? `it also differs in ${listed(rest, "and", 5)}` : undefined,
    calls: marked,
  };
}

function describe({ pointer, expected, actual }: Difference): string {
  const argument = pointer.join(".") || "arguments";
  if (actual === undefined) return `without ${argument}`;
  return expected === undefined ? `with an unexpected ${argument}` : `with the wrong ${argument}`;
}
