/** Providers' reasons for stopping. One table serves all, since frameworks pass them on as they are. */

import { type Stop, whyUnfinished } from "../results/trial.ts";
import type { Node } from "./_node.ts";

const REASONS: readonly (readonly [Stop, readonly string[]])[] = [
  ["finished", ["stop", "end_turn", "stop_sequence", "completed", "eos", "eos_token"]],
  ["tool_call", ["tool_calls", "tool_call", "tool_use", "function_call", "requires_action"]],
  ["cut_off", [
    "length",
    "model_length",
    "max_tokens",
    "max_output_tokens",
    "model_context_window_exceeded",
    "incomplete",
    "budget_exceeded",
  ]],
  ["refused", [
    "refusal",
    "content_filter",
    "content_filtered",
    "guardrail_intervened",
    "safety",
    "recitation",
    "blocklist",
    "prohibited_content",
    "spii",
    "model_armor",
    "image_safety",
    "image_recitation",
    "image_prohibited_content",
  ]],
  ["other", ["error", "failed", "aborted", "cancelled", "in_progress"]],
];

const STOPS = new Map(REASONS.flatMap(([stop, reasons]) => reasons.map((word) => [word, stop])));

/** The names under which APIs, SDKs and loggers keep the reason. */
export const REASON_KEYS = [
  "finish_reason",
  "stop_reason",
  "finishReason",
  "stopReason",
  "done_reason",
];

const METADATA_KEYS = ["response_metadata", "metadata", "meta"];

/** What a recorded reason means, if one was recorded. An unknown reason is never `finished`. */
export function stopOf(reason: Node): Stop | undefined {
  if (!reason.exists || reason.value === "") return undefined;
  return knownStop(reason) ?? "other";
}

/** Google's Python clients may write a reason as its number. Others number theirs differently. */
export function candidateStop(candidate: Node): Stop | undefined {
  const reason = candidate.spelt("finishReason");
  const { value } = reason;
  const named = typeof value === "number" && ["stop", "max_tokens", "safety"][value - 1];
  return stopOf(named ? reason.decoded(named) : reason);
}

function knownStop({ string: word }: Node): Stop | undefined {
  if (word === undefined) return undefined;
  return STOPS.get(word) ?? STOPS.get(
    // LangChain joins a reason that a stream sent twice, as in "lengthlength".
    word.replace(/^(.{3,20})\1+$/, "$1").replace(/-|(?<=[a-z])(?=[A-Z])/g, "_").toLowerCase(),
  );
}

/**
 * The stop of an unfinished answer, if a program noted one on a message or beside a list of them.
 * Programs have words of their own, so an unknown one says nothing here. Only a message's
 * `status` is about the answer: elsewhere it may be that of an order or a payment.
 */
export function notedStop(holder: Node, isMessage = false): Stop | undefined {
  // A message has fewer keys than there are names to look for.
  for (const key in holder.object) {
    let stop: Stop | undefined;
    if (METADATA_KEYS.includes(key)) stop = notedStop(holder.get(key));
    else if (REASON_KEYS.includes(key) || (isMessage && key === "status")) {
      stop = knownStop(holder.get(key));
    }
    if (whyUnfinished(stop)) return stop;
  }
}
