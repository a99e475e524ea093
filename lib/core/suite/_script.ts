/** The keys that make a conversation of a case: `messages`, `follow_ups` and `tool_results`. */

import {
  described,
  entriesOf,
  nonEmptyListOf,
  object,
  oneOrMore,
  refine,
} from "../../base/shape/combinators.ts";
import { anything, boolean, name, text, word } from "../../base/shape/scalars.ts";
import type { Shape } from "../../base/shape/shape.ts";
import type { Script, ToolResult } from "../engine/case.ts";
import { anyObject } from "./target.ts";

const message = object({ role: word("system", "user", "assistant"), content: text }, [
  "role",
  "content",
]);

const results = oneOrMore(
  object({
    args: described("The arguments that a call must have, among any others.", anyObject),
    result: described("What the tool answers: any JSON value.", anything),
    failed: described("The tool answers with an error.", boolean),
  }, ["result"]),
);

/** The key that a case shares with `defaults`. */
export const TOOL_RESULTS: Shape<ToolResult[]> = described(
  "For run: how a model's tool calls are answered, by the tool's name.",
  refine(
    entriesOf(name, results),
    (tools) => tools.flatMap(([tool, results]) => results.map((each) => ({ tool, ...each }))),
  ),
);

export const SCRIPT_FIELDS = {
  messages: described(
    "For run: the conversation so far, in place of a first user message.",
    nonEmptyListOf(message),
  ),
  follow_ups: described(
    "For run: further user messages, each sent once the agent has answered the last.",
    oneOrMore(name),
  ),
};

/** A case's own results are tried before those of the defaults. */
export function scriptOf(own: Script, defaults: Script): Script | undefined {
  const { messages, follow_ups } = own;
  if (!(messages ?? follow_ups ?? own.tool_results)) {
    return defaults.tool_results && { tool_results: defaults.tool_results };
  }
  const tool_results = own.tool_results?.concat(defaults.tool_results ?? []) ??
    defaults.tool_results;
  return { messages, follow_ups, tool_results };
}
