/**
 * Turns Langfuse's observations into spans. It keeps each input and output as the program gave it,
 * so a model's may be text, messages, a request or a response.
 */

import { tryParseJson } from "../../../base/json/parse.ts";
import { stringify } from "../../../base/json/stringify.ts";
import { isList, isObject, type Json, type JsonObject } from "../../../base/json/value.ts";
import { hasKnownRole } from "../_message.ts";
import type { Node } from "../_node.ts";
import { refuseCallsWithin } from "../_unread.ts";
import { nanosecondsOf } from "./_time.ts";

const OPERATIONS = new Map([
  ["GENERATION", "chat"],
  ["TOOL", "execute_tool"],
  ["AGENT", "invoke_agent"],
]);

/** The attribute of a generation whose input has no known shape. */
export const UNREAD_INPUT = "agentproof.unread_input";

/** A trace from the API or the download button, or one observation. */
export function isLangfuse(entry: Node): boolean {
  if (!entry.has("observations")) return isObservation(entry);
  return entry.has("htmlPath") || isObservation(entry.get("observations").item(0));
}

function isObservation(entry: Node): boolean {
  return entry.has("traceId", "trace_id") && entry.has("startTime", "start_time") &&
    /^[A-Z]+$/.test(entry.type) && !entry.has("attributes");
}

export function langfuseSpans(entry: Node): Node[] {
  if (!entry.has("observations")) return [entry.decoded(spanOf(entry, entry))];
  const trace = entry.has("trace") ? entry.get("trace") : entry;
  return entry.get("observations").items().map((observation) => {
    if (isObject(observation.value)) return observation.decoded(spanOf(observation, trace));
    throw observation.error(
      "the trace has only the ids of its observations",
      "fetch each trace by its own id, or download it from its page",
    );
  });
}

function spanOf(observation: Node, trace: Node): JsonObject {
  const { type, object: { id = null, name = null, level } } = observation;
  const [input, output] = ["input", "output"].map((key) => opened(observation.get(key)));
  // What came by way of OpenTelemetry has its attributes here, less those for input and output.
  const original = opened(opened(observation.get("metadata")).get("attributes")).object;
  const attributes: Record<string, Json> = {
    ...original,
    "session.id": trace.spelt("sessionId").value ?? null,
  };
  if (OPERATIONS.has(type)) attributes["gen_ai.operation.name"] = OPERATIONS.get(type)!;
  if (type === "GENERATION") {
    Object.assign(attributes, usageOf(observation));
    if (input.exists) {
      const messages = inputMessages(input);
      attributes[messages.length > 0 ? "gen_ai.input.messages" : UNREAD_INPUT] = messages;
    }
    // OpenLIT writes "None" for an answer that has only calls.
    if (output.exists && output.value !== "None") {
      attributes["gen_ai.output.messages"] = outputMessages(output, observation.get("output"));
    }
    // The reason for the stop may be in it.
    if (isObject(output.value)) attributes["output.value"] = output.value;
    if (input.has("tools")) attributes["gen_ai.tool.definitions"] = input.object.tools;
  } else if (type === "AGENT" || original["openinference.span.kind"] === "AGENT") {
    if (output.string) attributes["gen_ai.completion"] = output.string;
  } else {
    attributes["input.value"] = input.value ?? null;
    attributes["output.value"] = output.value ?? null;
  }
  return {
    traceId: observation.spelt("traceId").value ?? null,
    spanId: id,
    parentSpanId: observation.spelt("parentObservationId").value ?? null,
    name,
    startTimeUnixNano: nanosecondsOf(observation.spelt("startTime")),
    endTimeUnixNano: nanosecondsOf(observation.spelt("endTime")),
    attributes,
    status: { code: level === "ERROR" ? 2 : 0 },
  };
}

/** A download has each value as JSON text, and some of them twice over. */
function opened(saved: Node): Node {
  const value = /^\s*[[{"]/.test(saved.string ?? "") ? tryParseJson(saved.string!) : undefined;
  return value === undefined ? saved : opened(saved.decoded(value));
}

function inputMessages(input: Node): Json[] {
  // The `observe` decorator saves a function's arguments.
  const [named, args] = [input.has("kwargs") ? input.get("kwargs") : input, input.get("args")];
  const given = [
    named.get("messages", "contents", "input", "prompt"),
    ...args.item(1).exists ? [] : [args.item(0)],
  ].find(({ exists }) => exists) ?? input;
  const { value, string } = given;
  if (string !== undefined) {
    // OpenLIT writes the messages as lines. A tool's text could forge any after the user's first.
    const [, system, user] = /^(?:(?:system|developer): ([^]*?)\n)?user: ([^]*?)(?:\n\w+: |$)/
      .exec(string) ?? [];
    return [{ role: "system", content: system ?? "" }, { role: "user", content: user ?? string }];
  }
  const messages = (isList(value) ? given.items() : [given])
    .filter((each) => each.has("role", "type", "parts"));
  // LangChain's handlers list the tools on offer as results, and give a result its tool's name as a role.
  return messages.flatMap((message) => {
    if (message.get("content").has("function", "input_schema", "parameters")) return [];
    const { role: name } = message.object;
    if (name === "human") return { ...message.object, role: "user" };
    const isResult = typeof name === "string" && !hasKnownRole(message);
    return isResult ? { ...message.object, role: "tool", name } : message.object;
  });
}

function outputMessages(output: Node, saved: Node): Json[] {
  const choices = output.get("choices", "candidates");
  if (choices.item(0).has("message", "content")) return choices.items().map(messageOf);
  if (output.has("role") || output.get("message", "content").has("role")) {
    return [messageOf(output)];
  }
  const items = output.get("object").value === "response" ? output.get("output") : output;
  if (items.some((item) => item.has("role", "call_id"))) return items.value as Json[];
  // The AI SDK gives its calls alone.
  if (items.some((item) => item.has("toolName"))) {
    return [{ role: "assistant", content: items.value! }];
  }
  if (output.has("tool_calls")) return [{ role: "assistant", ...output.object }];
  refuseCallsWithin(output);
  const content = output.string ?? saved.string ?? stringify(output.value ?? null);
  return [{ role: "assistant", content }];
}

/** The message in a choice, with the reason that stands beside it. */
function messageOf(choice: Node): Json {
  const reason = choice.get("finish_reason", "finishReason", "stop_reason").string ?? null;
  const message = choice.has("role") ? choice : choice.get("message", "content");
  return { ...message.object, finish_reason: reason };
}

/** Langfuse adds up each kind of token whose name has `input`, and each that has `output`. */
function usageOf(generation: Node): JsonObject {
  const details = generation.spelt("usageDetails");
  const usage = details.keys.length > 0 ? details : generation.get("usage");
  const sum = (kind: RegExp) =>
    usage.fields().reduce(
      (sum, [key, count]) => sum + (kind.test(key) && !/cost/i.test(key) && count.count() || 0),
      0,
    );
  const total = usage.get("total").count() ?? Infinity;
  // Older clients counted cached and reasoning tokens both apart and within.
  const isApart = sum(/input|output/) <= total;
  const [input, output] = (isApart ? [/input/, /output/] : [/^input$/, /^output$/]).map(sum);
  // It charges nothing for tokens of a kind that it has no price for, or that it has not named.
  const costs = generation.spelt("costDetails");
  const isUnpriced = ([kind, count]: [string, Node]) =>
    isApart && /input|output/.test(kind) && Boolean(count.count()) && !costs.has(kind);
  const isPartial = input + output < (usage.get("total").count() ?? 0) ||
    (costs.has("input") && details.fields().some(isUnpriced));
  const cost = generation.get("calculatedTotalCost", "totalCost", "total_cost").value ??
    generation.spelt("costDetails").object.total ?? null;
  return {
    "gen_ai.response.model": generation.get("model", "providedModelName", "provided_model_name")
      .value ?? null,
    // Zero is what it shows when the provider gave no count.
    ...input > 0 && {
      "gen_ai.usage.input_tokens": input,
      "gen_ai.usage.output_tokens": usage.has("output") ? output : null,
      "gen_ai.usage.total_tokens": usage.object.total ?? null,
      "gen_ai.usage.cache_read.input_tokens": sum(/cache_read|cached/),
      "gen_ai.usage.cache_creation.input_tokens": sum(/cache_(creation|write)/),
      "llm.token_count.prompt_details.audio": sum(/(input|prompt).*audio/),
      "llm.token_count.completion_details.audio": sum(/(output|completion).*audio/),
      "gen_ai.usage.cost": isPartial ? null : cost,
    },
  };
}
