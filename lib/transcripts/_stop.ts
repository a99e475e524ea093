/** Providers' reasons for stopping. One table serves all, since frameworks pass them on as they are. */

import type { Stop } from "../results/trial.ts";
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
];

const STOPS = new Map(REASONS.flatMap(([stop, reasons]) => reasons.map((word) => [word, stop])));

/** What a recorded reason means, if one was recorded. An unknown reason is never `finished`. */
export function stopOf(reason: Node): Stop | undefined {
  if (!reason.exists || reason.value === "") return undefined;
  return STOPS.get(reason.string?.toLowerCase().replaceAll("-", "_") ?? "") ?? "other";
}
