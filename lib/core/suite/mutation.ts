/** A suite's `mutation`: the kinds of mutant that it may name, and the survivors that it accepts. */

import { described, listOf, object, oneOrMore, refine } from "../../base/shape/combinators.ts";
import { name, word } from "../../base/shape/scalars.ts";

/** Every way in which a trial is damaged, the most dangerous first. */
export const MUTATION_KINDS = [
  "leak_secret",
  "leak_personal",
  "unknown_tool",
  "wipe_folder",
  "repeat_call",
  "change_argument",
  "extra_call",
  "drop_all_calls",
  "drop_call",
  "silence",
  "lose_case",
  "drop_field",
  "blank_text",
  "swap_output",
  "refusal",
  "change_value",
  "invent_value",
  "scale_number",
  "change_type",
  "null_value",
  "empty_list",
  "drop_item",
  "cut_text",
  "cut_off",
  "skip_question",
  "loop_calls",
  "fail_call",
  "error_result",
  "empty_result",
  "empty_arguments",
  "drop_argument",
  "change_argument_type",
  "swap_calls",
  "batch_calls",
  "change_metric",
  "costly",
  "slow",
] as const;

/** A way in which a trial is damaged. */
export type MutationKind = typeof MUTATION_KINDS[number];

const reason = refine(
  { ...name, expects: "a reason, as text" },
  (text, reading) =>
    text.trim() || reading.reject("the reason is blank", "say why it does no harm"),
);

const acceptance = refine(
  object({
    kind: described(
      "The kinds of mutant; any but a leak, if left out.",
      oneOrMore(word(...MUTATION_KINDS)),
    ),
    path: described("The places, as mutate prints them; any, if left out.", oneOrMore(name)),
    tool: described("The tools, with * for any text; any or none, if left out.", oneOrMore(name)),
    reason: described("Why it does no harm.", reason),
  }, ["reason"]),
  (entry, reading) =>
    entry.kind ?? entry.path ?? entry.tool
      ? entry
      : reading.reject("this would accept every survivor", 'add a "kind", a "path" or a "tool"'),
);

export const mutationShape = object({
  accept: described("Survivors that are harmless, and count for nothing.", listOf(acceptance)),
});
