/** What a rejection is of. An export must fail that, and nothing that a mended agent would keep. */

import type { Fault } from "../journal/decision.ts";
import type { ReviewItem } from "./results.ts";
import type { ReviewStep } from "./step.ts";

/** The checks on calls say so in their names, and the others in their paths. */
const OF_CALLS = /tool|\bcall|_calls|@requests|^forbidden_(commands|writes)/;

/** How many calls and requests an item has, if either was recorded. */
export function countCalls({ tool_calls, requests }: ReviewItem): number | undefined {
  return (tool_calls ?? requests) && (tool_calls?.length ?? 0) + (requests?.length ?? 0);
}

/** What a rejection of an item is of: what the one that stands says, or else the likeliest. */
export function faultOf(item: ReviewItem, bringsCorrection = false): Fault {
  const { wrong, corrected } = item.decisions.at(-1) ?? {};
  if (wrong) return wrong;
  const calls = countCalls(item);
  if (calls === undefined || item.status === "errored") return "output";
  const isCorrected = bringsCorrection || corrected !== undefined;
  const failures = item.validations.filter((one) => !one.passed && one.severity === "error");
  if (failures.some(({ rule, message }) => OF_CALLS.test(`${rule}: ${message}`))) {
    return isCorrected ? "both" : "calls";
  }
  return isCorrected || failures.length > 0 || calls === 0 ? "output" : "calls";
}

export function draftedFault({ item, draft }: ReviewStep): Fault {
  return draft.wrong ?? faultOf(item, draft.corrected !== "");
}
