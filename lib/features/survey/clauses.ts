/** The rules on calls that both a draft and a suggestion may propose. None is true until tried. */

import type { JsonObject } from "../../base/json/value.ts";
import { isFieldName, isToolName } from "./copying.ts";
import { ERROR_TEXT, type ToolUse } from "./tool_use.ts";

type Tools = string | readonly string[];

/** Everything that the model may rightly have taken a value from. */
const SOURCES = ["@before.user", "@before.calls.*.result", "@input"];

/** The value at `path` in a call was not made up. With `when`, only where that path exists. */
export function notInvented(
  tools: Tools,
  path: string,
  { hasInput, when }: { readonly hasInput: boolean; readonly when?: string },
): JsonObject {
  return {
    each_call: tools,
    ...when !== undefined && { when: { required: when } },
    assert: { found_in: { [path]: hasInput ? SOURCES : SOURCES.slice(0, -1) } },
  };
}

/** No call is made twice with the same arguments, unless it had failed. Some fail `inText` alone. */
export function notRepeated(tools: Tools, inText = false): JsonObject {
  const same = "c.name == it.name && c.args == it.args && !c.failed";
  const worked = inText
    ? ` && !(type(c.result) == string && c.result.matches("${ERROR_TEXT}"))`
    : "";
  return { each_call: tools, assert: { expr: `size(calls.filter(c, ${same}${worked})) <= 1` } };
}

/** No call is marked as failed. */
export function notFailed(tools: Tools): JsonObject {
  return { each_call: tools, assert: { equals: { failed: false } } };
}

/** No call's result opens as an error does. */
export function notErrorText(tools: Tools): JsonObject {
  return { each_call: tools, assert: { not: { matches: { result: ERROR_TEXT } } } };
}

/** The entries of `tool_order` that could tie `then` to `first`, the strictest first. */
export function orders(
  tools: ReadonlyMap<string, ToolUse>,
  first: string,
  then: string,
): JsonObject[] {
  const [earlier, later] = [first, then].map((name) => argumentsOfEveryCall(tools.get(name)!));
  const shared = later.filter((key) => earlier.includes(key));
  return [...shared.map((key) => ({ first, then, same_args: [key] })), { first, then }];
}

/** Any two tools may happen to come in one order. A look-up shares or supplies an argument too. */
export function lookUps(
  tools: ReadonlyMap<string, ToolUse>,
  first: string,
  then: string,
): JsonObject[] {
  const { after, calls } = tools.get(then)!;
  const supplied = after?.get(first);
  if (supplied === undefined || !isToolName(first) || !isToolName(then)) return [];
  return orders(tools, first, then).filter(({ same_args }) => same_args || supplied * 2 > calls);
}

function argumentsOfEveryCall({ args, calls }: ToolUse): string[] {
  return [...args.fields].filter(([key, { count, cases: { recurs } }]) =>
    count === calls && !key.includes(".") &&
    isFieldName(key, { above: [], always: true, recurs, inRecord: true })
  ).map(([key]) => key);
}
