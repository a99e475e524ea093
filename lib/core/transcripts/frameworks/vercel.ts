/**
 * The Vercel AI SDK: model messages, UI messages, and the results of `generateText` and
 * `generateObject`.
 */

import { stringify } from "../../../base/json/stringify.ts";
import { argumentsOf, type CallResult, idOf, nameOf, resultOf } from "../_call.ts";
import type { Conversation } from "../_conversation.ts";
import {
  isFromModel,
  readContent,
  readMessage,
  readParts,
  readPrompt,
  readTurn,
} from "../_message.ts";
import type { Node } from "../_node.ts";
import type { Reader } from "../_reader.ts";
import { stopOf } from "../_stop.ts";
import { billedIn, tierOf } from "../_tokens.ts";
import { refuseCallsBeside } from "../_unread.ts";
import { anthropicTier, hourWrites } from "../providers/anthropic.ts";

/** A step lists its calls several times over, and repeats earlier steps' in its `response`. */
const STEP_KEYS = [
  "content",
  "object",
  "toolCalls",
  "toolResults",
  "request",
  "response",
  "providerMetadata",
];

const NOT_THE_MODELS = [
  "request",
  "response",
  "providerMetadata",
  "warnings",
  "runtimeContext",
  "toolsContext",
];

/** Whether each type of a result's `output` marks a failure. */
const OUTPUT_TYPES = new Map([
  ["text", false],
  ["json", false],
  ["content", false],
  ["error-text", true],
  ["error-json", true],
  ["execution-denied", true],
]);

/** Reads an AI SDK message, step or result. */
export const vercel: Reader = {
  recognises: (entry) =>
    entry.has("role")
      ? isUiMessage(entry) || entry.get("content").some(({ type }) => type.startsWith("tool-"))
      : isStep(entry) || entry.get("steps").some(isStep),

  read(entry, conversation) {
    if (!entry.has("role")) {
      const steps = entry.get("steps").items();
      if (steps.length === 0) noteEarlierSteps(entry, conversation);
      for (const step of steps.length > 0 ? steps : [entry]) readStep(step, conversation);
    } else if (isUiMessage(entry)) readUiMessage(entry, conversation);
    else readMessage(entry, "content", conversation, readModelPart);
  },
};

function isUiMessage(message: Node): boolean {
  return message.get("parts").some(({ type }) => type !== "") || message.has("toolInvocations");
}

function isStep(entry: Node): boolean {
  return entry.has("finishReason") && entry.has("content", "text", "toolCalls", "object") &&
    !entry.type.startsWith("finish");
}

/** A result's own fields are those of its last step. Only `totalUsage` tells of the others. */
function noteEarlierSteps(result: Node, conversation: Conversation): void {
  const tokens = (key: string) => result.get(key).get("totalTokens").count() ?? NaN;
  const reason = 'the result was saved without its "steps"';
  if (tokens("totalUsage") > tokens("usage")) conversation.lacks({ calls: reason, usage: reason });
}

function readStep(step: Node, conversation: Conversation): void {
  if (!isStep(step)) throw step.error('this step has no "finishReason" or no "content"');
  readTurn(step, STEP_KEYS, conversation, () => {
    const before = conversation.callCount;
    const text = readContent(step.get("content", "text"), conversation, readModelPart);
    const { value: object } = step.get("object");
    conversation.reply(text || (object === undefined ? "" : stringify(object)));
    if (conversation.callCount > before) return;
    for (const call of step.get("toolCalls").items()) readCall(call, conversation);
    for (const result of step.get("toolResults").items()) readResult(result, conversation);
  }, NOT_THE_MODELS);
  // Saved without its `steps`, a result has the earlier steps' calls only here.
  refuseCallsBeside(step.get("response"), ["body"], conversation);
  const reason = step.get("finishReason");
  conversation.stopped(stopOf(reason.has("unified") ? reason.get("unified") : reason));
  if (reason.value === "error") conversation.fail("the response failed");
  const usage = step.get("usage");
  const details = usage.get("inputTokenDetails");
  conversation.used({
    model: step.get("response").get("modelId").string ?? step.get("model").get("modelId").string,
    input: usage.get("inputTokens", "promptTokens").count(),
    output: usage.get("outputTokens", "completionTokens").count(),
    total: usage.get("totalTokens").count(),
    cacheRead: details.get("cacheReadTokens").count() ?? usage.get("cachedInputTokens").count(),
    cacheWrite: details.get("cacheWriteTokens").count(),
    cacheWrite1h: hourWrites(usage.get("raw")),
    tier: tierOf(step.get("providerMetadata").get("openai").get("serviceTier")) ??
      anthropicTier(usage.get("raw")),
    billed: billedIn(usage.get("raw")),
  });
}

function readModelPart(part: Node, conversation: Conversation): boolean {
  if (part.type === "tool-call") readCall(part, conversation);
  else if (part.type === "tool-result" || part.type === "tool-error") {
    readResult(part, conversation);
  } else return part.type === "tool-approval-request" || part.type === "tool-approval-response";
  return true;
}

function readCall(
  part: Node,
  conversation: Conversation,
  name?: string,
  outcome?: CallResult,
): void {
  conversation.call({
    id: idOf(part.get("toolCallId")),
    name: name || nameOf(part.get("toolName")),
    ...argumentsOf(part.get("input", "args", "rawInput")),
    hosted: part.get("providerExecuted").value === true,
    outcome,
  });
}

function readResult(part: Node, conversation: Conversation): void {
  const output = part.get("output", "result", "error");
  // Messages wrap an output as `{type, value}`. Steps, which repeat the input, hold it bare.
  const failed = part.has("input") ? undefined : OUTPUT_TYPES.get(output.type);
  conversation.answer(part, {
    id: idOf(part.get("toolCallId")),
    name: part.get("toolName").string,
    result: resultOf(failed === undefined ? output : output.get("value", "reason")),
    failed: failed || part.type === "tool-error" || part.get("isError").value === true,
  });
}

/** A UI message holds a whole run. Each of its steps is read as the message that the model sent. */
function readUiMessage(message: Node, conversation: Conversation): void {
  if (!isFromModel(message)) {
    return readPrompt(message, message.has("parts") ? "parts" : "content", conversation);
  }
  readTurn(message, ["parts", "content", "toolInvocations"], conversation, () => {
    const before = conversation.callCount;
    const steps: Node[][] = [[]];
    for (const part of message.get("parts").items()) {
      if (part.type === "step-start") steps.push([]);
      else steps[steps.length - 1].push(part);
    }
    for (const parts of steps.filter((parts) => parts.length > 0)) {
      conversation.beginTurn();
      conversation.reply(readParts(parts, conversation, readUiPart));
      const state = parts.findLast((part) => part.has("state"))?.get("state").value;
      if (state === "streaming" || state === "input-streaming") conversation.stopped("cut_off");
    }
    if (!message.has("parts")) {
      conversation.reply(readContent(message.get("content"), conversation));
    }
    if (conversation.callCount > before) return;
    for (const call of message.get("toolInvocations").items()) readUiCall(call, conversation);
  });
}

function readUiPart(part: Node, conversation: Conversation): boolean {
  if (part.has("toolInvocation")) readUiCall(part.get("toolInvocation"), conversation);
  else if (part.type === "dynamic-tool") readUiCall(part, conversation);
  else if (part.type.startsWith("tool-") && part.has("state")) {
    readUiCall(part, conversation, part.type.slice("tool-".length));
  } else return part.type.startsWith("data-");
  return true;
}

function readUiCall(part: Node, conversation: Conversation, name?: string): void {
  const state = part.get("state").value;
  const result = resultOf(part.get("output", "result", "errorText"));
  const failed = state === "output-error" || state === "output-denied" ||
    part.get("approval").get("approved").value === false;
  const waits = !failed && /^(input-|approval-|(partial-)?call$)/.test(String(state));
  readCall(part, conversation, name, waits ? undefined : { result, failed });
}
