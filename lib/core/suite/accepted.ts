/** A suite's `mutation`: the survivors that it accepts, each with a reason. */

import { described, listOf, object, oneOrMore, refine } from "../../base/shape/combinators.ts";
import { name, word } from "../../base/shape/scalars.ts";
import type { Infer } from "../../base/shape/shape.ts";
import { MUTATION_KINDS } from "../../features/mutate/results.ts";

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

/** One entry of `mutation.accept`. */
export type Acceptance = Infer<typeof acceptance>;

export const mutationShape = object({
  accept: described("Survivors that are harmless, and count for nothing.", listOf(acceptance)),
});
