/** Gemini's Interactions API: bodies and their steps. */

import { argumentsOf, idOf, nameOf, resultOf } from "../_call.ts";
import type { Conversation } from "../_conversation.ts";
import { readContent, readParts, readPrompt } from "../_message.ts";
import type { Node } from "../_node.ts";
import type { Reader } from "../_reader.ts";
import { stopOf } from "../_stop.ts";
import { tierOf } from "../_tokens.ts";
import { refuseCallFields, refuseCallsBeside } from "../_unread.ts";
import { billedSearches } from "./gemini.ts";

const TOOL_STEP =
  /^(function|mcp_server_tool|code_execution|file_search|google_maps|google_search|processing|retrieval|url_context)_(call|result)$/;

/** Reads an interaction or one of its steps. */
export const geminiInteractions: Reader = {
  recognises: (entry) => isBody(entry) || (isStep(entry) && !isOpenaiItem(entry)),

  read(entry, conversation) {
    if (isBody(entry)) readBody(entry, conversation);
    else if (isToModel(entry)) readStep(entry, conversation);
    else conversation.accountFor(entry, () => readStep(entry, conversation));
  },
};

function isBody(entry: Node): boolean {
  if (entry.get("object").value === "interaction") return true;
  return entry.type === "" && !entry.has("role") &&
    entry.get("steps", "outputs").some((step) => isStep(step) || step.type === "text");
}

function isStep({ type }: Node): boolean {
  return ["user_input", "model_output", "thought"].includes(type) || TOOL_STEP.test(type);
}

function isToModel({ type }: Node): boolean {
  return type === "user_input" || type === "function_result";
}

/** Both vendors have these two types. OpenAI's reader takes either form of `function_call`. */
function isOpenaiItem(step: Node): boolean {
  return step.type === "function_call" || (step.type === "file_search_call" && step.has("status"));
}

function readBody(body: Node, conversation: Conversation): void {
  refuseCallFields(body);
  refuseCallsBeside(body, ["steps", "outputs"], conversation);
  conversation.follows(body.get("id").value, body.get("previous_interaction_id").value);
  conversation.beginTurn();
  // Before `steps` there was `outputs`, which held text parts directly.
  const steps = body.get("steps", "outputs");
  const written = steps.items().filter((step) => !isToModel(step)).map(({ value = null }) => value);
  conversation.accountFor(steps.decoded(written), () => {
    const text = readParts(steps.items(), conversation, readStep);
    if (text !== "") conversation.reply(text);
  });
  conversation.endTurn();
  conversation.stopped(stopOf(body.get("status")));
  if (body.get("status").value === "failed") {
    conversation.fail("the response failed", body.get("errors").item(0));
  }
  const usage = body.get("usage");
  const count = (kind: string) => usage.get(`total_${kind}_tokens`).count() ?? 0;
  const countOf = (side: string, modality: string) =>
    usage.get(`${side}_tokens_by_modality`).items().find((each) =>
      each.get("modality").value === modality
    )?.get("tokens").count();
  if (!usage.has("total_input_tokens")) return conversation.used({});
  const queries = steps.items().filter(({ type }) => type === "google_search_call")
    .flatMap((step) => step.get("arguments").get("queries").items());
  conversation.used({
    model: body.get("model").string,
    input: count("input") + count("tool_use"),
    output: count("output") + count("thought"),
    cacheRead: count("cached"),
    audioInput: countOf("input", "audio"),
    audioOutput: countOf("output", "audio"),
    imageOutput: countOf("output", "image"),
    searches: billedSearches(body.get("model").string, queries.length),
    tier: tierOf(body.get("service_tier")),
  });
}

function readStep(step: Node, conversation: Conversation): boolean {
  if (!isStep(step)) return false;
  const [, tool, kind] = TOOL_STEP.exec(step.type) ?? [];
  if (isToModel(step)) conversation.endTurn();
  else conversation.continueTurn();

  if (step.type === "user_input") readPrompt(step, "content", conversation);
  else if (step.type === "model_output") {
    conversation.reply(readContent(step.get("content"), conversation));
    if (step.has("error")) conversation.fail("the response failed", step.get("error"));
  } else if (kind === "call") {
    conversation.call({
      id: idOf(step.get("id")),
      name: tool === "function" || tool === "mcp_server_tool" ? nameOf(step.get("name")) : tool,
      ...argumentsOf(step.get("arguments"), {}),
      hosted: tool !== "function",
    });
  } else if (kind === "result") {
    conversation.answer(step, {
      id: idOf(step.get("call_id")),
      name: step.get("name").string,
      result: resultOf(step.get("result")),
      failed: step.get("is_error").value === true,
    });
  }
  return true;
}
