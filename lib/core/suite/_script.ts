/** The keys that make a conversation of a case: its messages, and the answers that it gives. */

import { textOf } from "../../base/json/stringify.ts";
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
import type { HttpResult, Script, ScriptMessage, ToolResult } from "../engine/case.ts";
import { anyObject, headerName } from "./target.ts";

const toolCall = refine(
  object({
    id: name,
    type: word("function"),
    function: object({ name, arguments: either(text, anyObject) }, ["name"]),
  }, ["id", "function"]),
  ({ id, function: { name, arguments: args = {} } }) => (
    { id, type: "function" as const, function: { name, arguments: textOf(args) } }
  ),
);

const message: Shape<ScriptMessage> = refine(
  object({
    role: word("system", "user", "assistant", "tool"),
    content: anything,
    tool_calls: nonEmptyListOf(toolCall),
    tool_call_id: name,
  }, ["role"]),
  ({ content, ...rest }, reading) => {
    if (rest.tool_calls && rest.role !== "assistant") {
      return reading.rejectKey("tool_calls", "only the assistant makes calls");
    }
    if (rest.role === "tool" && content !== undefined) return { ...rest, content: textOf(content) };
    const said = content ?? (rest.tool_calls && "");
    if (typeof said === "string") {
      return {
        role: rest.role,
        content: said,
        ...rest.tool_calls && { tool_calls: rest.tool_calls },
      };
    }
    return reading.reject('a message needs a "content" that is text');
  },
);

/** An API refuses a call with no result, and a result of no call. */
const messages = refine(nonEmptyListOf(message), (all, reading) => {
  const awaited = new Set<string | undefined>();
  for (const [at, { role, tool_calls = [], tool_call_id }] of all.entries()) {
    if (role === "tool" ? !awaited.delete(tool_call_id) : awaited.size > 0) {
      const help = 'follow each call with {"role": "tool", "tool_call_id": ..., "content": ...}';
      return reading.reject("the calls and their results do not pair up", help, [at]);
    }
    for (const { id } of tool_calls) awaited.add(id);
  }
  return awaited.size === 0 ? all : reading.reject("the last call has no result");
});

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
    messages,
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
