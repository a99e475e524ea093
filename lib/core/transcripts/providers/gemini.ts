/** Gemini's `generateContent`: bodies and contents, in REST's camelCase or Python's snake_case. */

import { isObject } from "../../../base/json/value.ts";
import { argumentsOf, idOf, nameOf } from "../_call.ts";
import type { Conversation } from "../_conversation.ts";
import { readContent, readFurtherChoices, readMessage, readPrompt, readTurn } from "../_message.ts";
import type { Node } from "../_node.ts";
import type { Reader } from "../_reader.ts";
import { candidateStop } from "../_stop.ts";
import { tierOf } from "../_tokens.ts";
import { refuseCallsBeside, streamError } from "../_unread.ts";

/** Reads a Gemini body or content. */
export const gemini: Reader = {
  recognises: (entry) =>
    entry.has("parts", "candidates") || entry.spelt("promptFeedback").spelt("blockReason").exists,

  read(entry, conversation, readEntry) {
    if (entry.has("role")) {
      // Version 4 of the AI SDK may save an empty list of parts beside the text.
      const key = entry.get("parts").item(0).exists || !entry.has("content") ? "parts" : "content";
      return readMessage(entry, key, conversation, readGeminiPart);
    }
    // A content with no role is the user's.
    if (entry.has("parts")) return readPrompt(entry, "parts", conversation, readGeminiPart);
    // Python's SDK runs functions by itself, and keeps those turns beside the final answer.
    const history = entry.spelt("automaticFunctionCallingHistory").items();
    const before = conversation.callCount;
    for (const content of history) readEntry(content, conversation);
    if (conversation.callCount > before) conversation.used({});
    readBody(entry, conversation);
  },
};

function readBody(body: Node, conversation: Conversation): void {
  refuseCallsBeside(body, ["candidates", "parsed"], conversation);
  const [candidate] = body.get("candidates").items();
  if (candidate !== undefined) {
    if (!candidate.spelt("finishReason").exists && !candidate.has("content")) {
      throw candidate.get("content").expected("an object");
    }
    readCandidate(candidate, conversation);
    readFurtherChoices(body.get("candidates").items(), conversation, readCandidate);
  } else if (body.spelt("promptFeedback").spelt("blockReason").exists) {
    conversation.beginTurn();
    conversation.stopped("refused");
  } else throw body.error("the response has no candidates");
  readGeminiUsage(body, conversation);
}

/** Counts of zero are left out, and thoughts are billed as output but counted apart. */
export function readGeminiUsage(body: Node, conversation: Conversation): void {
  const usage = body.spelt("usageMetadata");
  const count = (key: string) => usage.spelt(`${key}TokenCount`).count() ?? 0;
  const countOf = (key: string, modality: string) =>
    usage.spelt(`${key}TokensDetails`).items().find((each) =>
      each.get("modality").value === modality
    )?.spelt("tokenCount").count();
  if (!usage.spelt("promptTokenCount").exists) return conversation.used({});
  const model = body.spelt("modelVersion").string;
  const queries = [body, ...body.get("candidates").items()]
    .flatMap((each) => each.spelt("groundingMetadata").spelt("webSearchQueries").items());
  conversation.used({
    model,
    input: count("prompt") + count("toolUsePrompt"),
    output: count("candidates") + count("thoughts"),
    cacheRead: count("cachedContent"),
    audioInput: countOf("prompt", "AUDIO"),
    audioOutput: countOf("candidates", "AUDIO"),
    imageOutput: countOf("candidates", "IMAGE"),
    searches: billedSearches(model, queries.length),
    tier: tierOf(usage.spelt("serviceTier"), usage.spelt("trafficType")),
  });
}

/** Before Gemini 3, a response pays for one search however many queries it makes. */
export function billedSearches(model = "", queries: number): number {
  return /gemini-[12]\./.test(model) ? Math.min(queries, 1) : queries;
}

/** Reads what has a `content` and a `finishReason` as one turn. */
export function readCandidate(candidate: Node, conversation: Conversation): void {
  const content = candidate.get("content");
  if (content.exists && !isObject(content.value)) throw content.expected("an object");
  readTurn(content, ["parts"], conversation, () => {
    const parts = content.get("parts");
    // Unless the request asks for them as parts, built-in tools show only in the metadata.
    if (!parts.some((part) => part.spelt("toolCall").exists)) {
      readGrounding(candidate, conversation);
    }
    conversation.reply(readContent(parts, conversation, readGeminiPart));
  });
  conversation.stopped(candidateStop(candidate));
  if (candidate.spelt("finishReason").value === "CONTINUATION") conversation.goesOn();
}

/** Tools that show only by the kind of source that they found. The API gives no query for them. */
const GROUNDING_TOOLS = Object.entries({ retrievedContext: "file_search", maps: "google_maps" });

function readGrounding(candidate: Node, conversation: Conversation): void {
  const metadata = candidate.spelt("groundingMetadata");
  const queries = metadata.spelt("webSearchQueries").items().map((query) => query.text());
  const urls = candidate.spelt("urlContextMetadata").spelt("urlMetadata").items()
    .map((page) => page.spelt("retrievedUrl").value ?? null);
  const ran = { hosted: true, outcome: {} };
  if (queries.length > 0) conversation.call({ name: "google_search", args: { queries }, ...ran });
  if (urls.length > 0) conversation.call({ name: "url_context", args: { urls }, ...ran });
  if (!metadata.exists) return;
  for (const [key, name] of GROUNDING_TOOLS) {
    if (metadata.spelt("groundingChunks").some((chunk) => chunk.spelt(key).exists)) {
      conversation.call({ name, args: {}, ...ran });
    }
  }
}

type ReadField = (value: Node, conversation: Conversation) => void;

const PART_FIELDS = Object.entries<ReadField>({
  functionCall(call, conversation) {
    if (call.spelt("partialArgs").exists || call.spelt("willContinue").value) {
      throw streamError(call);
    }
    const name = nameOf(call.get("name"));
    conversation.call({ id: idOf(call.get("id")), name, ...argumentsOf(call.get("args"), {}) });
  },
  functionResponse(answer, conversation) {
    conversation.answer(answer, {
      id: idOf(answer.get("id")),
      name: answer.get("name").string,
      result: answer.get("response").value,
      failed: Boolean(answer.get("response").get("error").value),
    });
  },
  executableCode(code, conversation) {
    conversation.call({ name: "code_execution", ...argumentsOf(code), hosted: true });
  },
  codeExecutionResult(answer, conversation) {
    conversation.settle({
      name: "code_execution",
      result: answer.get("output").value,
      failed: (answer.get("outcome").value ?? "OUTCOME_OK") !== "OUTCOME_OK",
    });
  },
  toolCall(call, conversation) {
    const name = nameOf(call.spelt("toolType")).toLowerCase();
    const args = argumentsOf(call.get("args"), {});
    conversation.call({ id: idOf(call.get("id")), name, ...args, hosted: true });
  },
  toolResponse(answer, conversation) {
    const name = answer.spelt("toolType").string?.toLowerCase();
    conversation.settle({ id: idOf(answer.get("id")), name, result: answer.get("response").value });
  },
});

/** Reads a part, unless it is text for the user. */
export function readGeminiPart(part: Node, conversation: Conversation): boolean {
  const present = PART_FIELDS.filter(([key]) => part.spelt(key).exists);
  for (const [key, read] of present) read(part.spelt(key), conversation);
  return present.length > 0 || part.get("thought").value === true;
}
