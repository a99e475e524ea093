/** Finds the calls whose results say that they failed. Most formats have no mark for that. */

import { wasThrown } from "../../base/json/from_js.ts";
import { tryParseJson } from "../../base/json/parse.ts";
import { stringify } from "../../base/json/stringify.ts";
import { field, isEmpty, isList, type Json } from "../../base/json/value.ts";
import type { Pattern } from "../../base/regex/pattern.ts";
import { type ToolCall, type Trial, withEditedCalls } from "../results/trial.ts";

/** The OpenAI Agents SDKs have no other mark. */
const AGENTS_SDK =
  /An error occurred while (?:running the tool|parsing tool arguments)\.|Tool execution was not approved\.$|Tool '[^']+' timed out after \S+ seconds\.$/;

/** How a result opens or ends where a framework has put it in place of the tool's own. */
const OPENING = new RegExp(
  `^\\s*(?:${
    [
      /"?(?:[A-Z]\w*)?Error:|Traceback \(most recent call last\):/,
      AGENTS_SDK,
      // MCP's SDKs, LangChain, Claude Code and the AI SDK
      /MCP error -?\d+:|Error (?:executing|calling|invoking) tool\b|<tool_use_error>/,
      /Invalid input for tool |Model tried to call unavailable tool |Tool (?:call )?execution denied/,
      // An error object as Python prints it
      /\{'error': (?!None|False|''|\[\]|\{\})/,
    ].map(({ source }) => source).join("|")
  })`,
);
const ENDINGS = [
  "Please fix your mistakes.",
  "Fix the errors and try again.",
  "isError=True",
  "isError=True)",
];

/** Nearly every result is JSON in text, and has none of these keys. */
const TELLING_KEY = /"(?:error|isError|is_error|type":\s*"text)"/;

const byResult = new WeakSet<ToolCall>();

/** Whether the recording marks a call as failed, apart from what the tool's own result says. */
export function isMarked(call: ToolCall): boolean {
  const { failed, result } = call;
  return failed &&
    (!byResult.has(call) || wasThrown(result) ||
      (typeof result === "string" && AGENTS_SDK.test(result)));
}

/** The calls and messages, with `failed` set from the results. `wordings` replace the usual ones. */
export function withFailures(
  { calls, messages }: Pick<Trial, "calls" | "messages">,
  wordings?: readonly Pattern[],
): Pick<Trial, "calls" | "messages"> {
  const marked = calls?.map((call) => {
    if (call.failed || !isFailure(call.result, wordings)) return call;
    const failed = { ...call, failed: true };
    byResult.add(failed);
    return failed;
  });
  return marked ? withEditedCalls({ calls, messages }, marked) : { messages };
}

function isFailure(result: Json | undefined, wordings?: readonly Pattern[]): boolean {
  if (result === undefined) return false;
  const mayTell = typeof result === "string" && /^\s*[[{]/.test(result) && TELLING_KEY.test(result);
  const value = mayTell ? tryParseJson(result) ?? result : result;
  if ((field(value, "isError") ?? field(value, "is_error")) === true || wasThrown(value)) {
    return true;
  }
  if (!wordings) return readsAsError(value);
  const text = typeof result === "string" ? result : stringify(result);
  return wordings.some((pattern) => pattern.test(text));
}

function readsAsError(value: Json | undefined): boolean {
  if (typeof value === "string") {
    return OPENING.test(value) || ENDINGS.some((ending) => value.endsWith(ending));
  }
  const block = isList(value) && value.length === 1 ? value[0] : value;
  if (field(block, "type") === "text") return readsAsError(field(block, "text"));
  const error = field(value, "error") ?? false;
  return error !== false && error !== 0 && !isEmpty(error);
}
