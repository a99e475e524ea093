/** What a rejection is of. An export must fail that, and nothing that a mended agent would keep. */

import type { Fault } from "../journal/decision.ts";
import type { ReviewItem } from "./results.ts";
import type { ReviewStep } from "./step.ts";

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
  if (item.failed_on_calls) return isCorrected ? "both" : "calls";
  const hasFailed = item.validations.some((one) => !one.passed && one.severity === "error");
  return isCorrected || hasFailed || calls === 0 ? "output" : "calls";
}

export function draftedFault({ item, draft }: ReviewStep): Fault {
  return draft.wrong ?? faultOf(item, draft.corrected !== "");
}
