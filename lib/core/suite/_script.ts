/** The keys that make a conversation of a case: its messages, and the answers that it gives. */

import {
  described,
  either,
  entriesOf,
  nonEmptyListOf,
  object,
  oneOrMore,
  refine,
} from "../../base/shape/combinators.ts";
import {
  anything,
  boolean,
  name,
  number,
  numberFrom,
  text,
  word,
} from "../../base/shape/scalars.ts";
import type { Shape } from "../../base/shape/shape.ts";
import type { HttpResult, Script, ToolResult } from "../engine/case.ts";
import { anyObject, headerName } from "./target.ts";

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

const toolResults: Shape<ToolResult[]> = described(
  "For run: how tool calls are answered, by the tool's name.",
  refine(
    entriesOf(name, results),
    (tools) => tools.flatMap(([tool, results]) => results.map((each) => ({ tool, ...each }))),
  ),
);

const requestPattern = refine(
  text,
  (written, reading) =>
    /^(([A-Z]+|\*) )?(https?:\/\/|\*)\S*$/.test(written) ? written : reading.reject(
      '"request" must be an address, after a method if you like',
      'write "POST https://pay.example.com/refunds*"',
    ),
);

const headers = refine(
  entriesOf(headerName, either(text, refine(number, String))),
  (pairs) => Object.fromEntries(pairs.map(([name, value]) => [name.toLowerCase(), value])),
);

const httpResults: Shape<HttpResult[]> = described(
  "For run: answers that the agent gets in place of a server's.",
  oneOrMore(object({
    request: described("A method and an address, in which * is any text.", requestPattern),
    status: described("200 by default.", numberFrom(200, 599, true)),
    headers: described("The response's headers.", headers),
    body: described("Text, or any JSON value.", anything),
  }, ["request"])),
);

/** The keys that a case shares with `defaults`. */
export const RESULT_FIELDS = { tool_results: toolResults, http_results: httpResults };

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
  const tool_results = own.tool_results?.concat(defaults.tool_results ?? []) ??
    defaults.tool_results;
  const http_results = own.http_results?.concat(defaults.http_results ?? []) ??
    defaults.http_results;
  return (messages ?? follow_ups ?? tool_results ?? http_results) &&
    { messages, follow_ups, tool_results, http_results };
}
