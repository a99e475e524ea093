/** The codes that `waive` takes: gaps in a recording that are accepted, and slips that are meant. */

import { described, listOf, oneOrMore } from "../../base/shape/combinators.ts";
import { SLASHES, word } from "../../base/shape/scalars.ts";
import type { Reading, Shape } from "../../base/shape/shape.ts";
import { GAP_WAIVERS } from "./gaps.ts";

export const WAIVERS: readonly string[] = [
  ...GAP_WAIVERS,
  "blank",
  "doubtful_path",
  "doubtful_pattern",
  "doubtful_tag",
  "doubtful_tool",
  "empty_schema",
  "idle_budget",
  "idle_path",
  "idle_rule",
  "idle_score",
  "ignored_keyword",
  "list_as_value",
  "no_traffic",
  "other_input",
  "path_as_text",
  "pattern_as_text",
  "unread",
  "untyped_schema",
];

const waiver: Shape<string> = word(...WAIVERS);

/** The key `waive`, where there are no default checks to name. */
export const waivers: Shape<string[]> = described(
  "Gaps in a recording that are accepted, such as partial_calls, and slips that are meant.",
  oneOrMore(waiver, listOf(waiver)),
);

/** The cure for a slip, and then how to say that it is meant. */
export function orWaive(help: string | undefined, code: string | undefined, where = ""): string {
  const lead = help === undefined ? "if" : help.endsWith("?") ? `${help} If` : `${help}; if`;
  return `${lead} it is meant, waive ${code}${where}`;
}

/** With a slip in a pattern of `tool_errors`, every failed call would count as one that worked. */
export function refuseSlipsInToolErrors(reading: Reading, waived: readonly string[] = []): void {
  for (const note of reading.notes) {
    const slip = note.kind === "slashed" ? SLASHES : note.kind === "slip" && note;
    if (!slip || note.at[0] !== "tool_errors" || waived.includes(slip.code)) continue;
    reading.reject(slip.message, orWaive(slip.help, slip.code), note.at);
  }
}
