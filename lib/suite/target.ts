/** The `target` key: the agent that `run` sends tasks to. */

import { described, entriesOf, nonEmptyListOf, object } from "../shape/combinators.ts";
import { name, text, word } from "../shape/scalars.ts";
import type { Infer, Shape } from "../shape/shape.ts";

const target = object({
  provider: described("The kind of agent.", word("anthropic", "openai", "http", "command")),
  model: described("The model's name.", name),
  url: described("Where an http target is posted to.", name),
  headers: described("Headers for an http target.", entriesOf(name, text)),
  command: described("A program and its arguments.", nonEmptyListOf(text)),
}, ["provider"]);

export type TargetConfig = Infer<typeof target>;
export const targetShape: Shape<TargetConfig> = target;
