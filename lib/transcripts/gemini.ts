/** Gemini's `generateContent`: bodies and contents, in REST's camelCase or Python's snake_case. */

import { isObject } from "../json/value.ts";
import { argumentsOf, type Conversation, idOf, nameOf } from "./_conversation.ts";
import { readContent, readMessage, readPrompt, readTurn } from "./_message.ts";
import type { Node } from "./_node.ts";
import type { Reader } from "./_reader.ts";
import { stopOf } from "./_stop.ts";
import { refuseCallsBeside, streamError } from "./_unread.ts";

/** Reads a Gemini body or content. */
export const gemini: Reader = {
  recognises: (entry) =>
    entry.has("parts", "candidates") || get(get(entry, "promptFeedback"), "blockReason").exists,

  read(entry, conversation, readEntry) {
    if (entry.has("role")) return readMessage(entry, "parts", conversation, readPart);
    // A content with no role is the user's.
    if (entry.has("parts")) return readPrompt(entry, "parts", conversation, readPart);
    // Python's SDK runs functions by itself, and keeps those turns beside the final answer.
    const history = get(entry, "automaticFunctionCallingHistory").items();
    for (const content of history) readEntry(content, conversation);
    readBody(entry, conversation);
  },
};

function get(node: Node, camelCase: string): Node {
  return node.get(camelCase, camelCase.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`));
}

function readBody(body: Node, conversation: Conversation): void {
  refuseCallsBeside(body, ["candidates", "parsed"], conversation);
  const [candidate] = body.get("candidates").items();
  if (candidate !== undefined) {
    // Chunks have the shape of a body, but only the last one says why it ended.
    const unfinished = !get(candidate, "finishReason").exists;
    if (unfinished && body.next.has("candidates")) throw streamError(body);
    if (unfinished && !candidate.has("content")) {
      throw candidate.get("content").expected("an object");
    }
    readCandidate(candidate, conversation);
  } else if (get(get(body, "promptFeedback"), "blockReason").exists) {
    conversation.beginTurn();
    conversation.stopped("refused");
  } else throw body.error("the response has no candidates");

  // Counts of zero are left out, and thoughts are billed as output but counted apart.
  const usage = get(body, "usageMetadata");
  const count = (key: string) => get(usage, `${key}TokenCount`).count() ?? 0;
  if (!get(usage, "promptTokenCount").exists) return;
  conversation.used({
    model: get(body, "modelVersion").string,
    input: count("prompt") + count("toolUsePrompt"),
    output: count("candidates") + count("thoughts"),
    cacheRead: count("cachedContent"),
  });
}

function readCandidate(candidate: Node, conversation: Conversation): void {
  const content = candidate.get("content");
  if (content.exists && !isObject(content.value)) throw content.expected("an object");
  readTurn(content, ["parts"], conversation, () => {
    const parts = content.get("parts");
    // Unless the request asks for them as parts, built-in tools show only in the metadata.
    if (!parts.some((part) => get(part, "toolCall").exists)) readGrounding(candidate, conversation);
    conversation.reply(readContent(parts, conversation, readPart));
  });
  conversation.stopped(stopOf(get(candidate, "finishReason")));
}

function readGrounding(candidate: Node, conversation: Conversation): void {
  const queries = get(get(candidate, "groundingMetadata"), "webSearchQueries").items()
    .map((query) => query.text());
  const urls = get(get(candidate, "urlContextMetadata"), "urlMetadata").items()
    .map((page) => get(page, "retrievedUrl").value ?? null);
  const ran = { hosted: true, outcome: {} };
  if (queries.length > 0) conversation.call({ name: "google_search", args: { queries }, ...ran });
  if (urls.length > 0) conversation.call({ name: "url_context", args: { urls }, ...ran });
}

type ReadField = (value: Node, conversation: Conversation) => void;

const PART_FIELDS = Object.entries<ReadField>({
  functionCall(call, conversation) {
    if (get(call, "partialArgs").exists || get(call, "willContinue").value) throw streamError(call);
    const name = nameOf(call.get("name"));
    conversation.call({ id: idOf(call.get("id")), name, ...argumentsOf(call.get("args")) });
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
    const name = nameOf(get(call, "toolType")).toLowerCase();
    const args = argumentsOf(call.get("args"));
    conversation.call({ id: idOf(call.get("id")), name, ...args, hosted: true });
  },
  toolResponse(answer, conversation) {
    const name = get(answer, "toolType").string?.toLowerCase();
    conversation.settle({ id: idOf(answer.get("id")), name, result: answer.get("response").value });
  },
});

function readPart(part: Node, conversation: Conversation): boolean {
  const present = PART_FIELDS.filter(([key]) => get(part, key).exists);
  for (const [key, read] of present) read(get(part, key), conversation);
  return present.length > 0 || part.get("thought").value === true;
}
