/**
 * The chunks of a streamed Gemini response. Each has the shape of a body; only the last says why it
 * ended.
 */

import type { Json } from "../../../base/json/value.ts";
import { type Draft, overwrite } from "../_merge.ts";
import type { Node } from "../_node.ts";
import type { Assembler, Assembly } from "../_reader.ts";
import { BROKEN_OFF } from "../transcript.ts";
import { GeminiParts } from "./_gemini_parts.ts";

export const geminiStream: Assembler = (event) =>
  event.get("candidates").item(0).exists ? new StreamedResponse() : undefined;

/** After streaming, a chat's history has each chunk as a content of its own. */
export const geminiHistory: Assembler = (first) => {
  const isModelContent = (entry: Node) => entry.get("role").value === "model" && entry.has("parts");
  if (!isModelContent(first) || !isModelContent(first.next)) return undefined;
  const [content, parts]: [Draft, GeminiParts] = [{}, new GeminiParts()];
  return {
    add(entry) {
      if (!isModelContent(entry)) return false;
      overwrite(content, entry.object);
      parts.add(entry.get("parts"));
      return true;
    },
    body: () => ({ ...content, parts: parts.all }),
  };
};

class StreamedResponse implements Assembly {
  readonly #chunks: Node[] = [];
  #hasEnded = false;

  add(chunk: Node): boolean {
    const hasCandidates = chunk.get("candidates").item(0).exists;
    if (!hasCandidates && !chunk.spelt("usageMetadata").exists) return false;
    if (this.#chunks.length > 0 && !this.#isContinuedBy(chunk)) return false;
    this.#chunks.push(chunk);
    const reason = firstCandidate(chunk)?.spelt("finishReason").value;
    this.#hasEnded ||= Boolean(reason) && reason !== "FINISH_REASON_UNSPECIFIED";
    return true;
  }

  #isContinuedBy(chunk: Node): boolean {
    if (chunk.spelt("promptFeedback").spelt("blockReason").exists) return false;
    const [id, own] = [chunk, this.#chunks[0]].map((each) => each.spelt("responseId").value);
    if (id && own) return id === own;
    return !this.#hasEnded || firstCandidate(chunk) === undefined;
  }

  body(): Json {
    if (this.#hasEnded && this.#chunks.length === 1) return this.#chunks[0].object;
    const [body, candidate, content]: Draft[] = [{}, {}, {}];
    const parts = new GeminiParts();
    for (const chunk of this.#chunks) {
      overwrite(body, chunk.object);
      const first = firstCandidate(chunk);
      if (first === undefined) continue;
      overwrite(candidate, first.object);
      overwrite(content, first.get("content").object);
      parts.add(first.get("content").get("parts"));
    }
    if (!this.#hasEnded) {
      [candidate.finishReason, body[BROKEN_OFF]] = ["MAX_TOKENS", true];
      // A count that comes before the end is a running one.
      delete body.usageMetadata;
      delete body.usage_metadata;
    }
    const first = { ...candidate, content: { ...content, parts: parts.all } };
    return { ...body, candidates: [first, ...this.#furtherCandidates()] };
  }

  #furtherCandidates(): Json[] {
    const all = this.#chunks.flatMap((chunk) => chunk.get("candidates").items());
    return [...Map.groupBy(all, (each) => each.get("index").value ?? 0)].flatMap(
      ([index, pieces]) => {
        const parts = new GeminiParts();
        for (const piece of pieces) parts.add(piece.get("content").get("parts"));
        return index === 0 ? [] : { index, content: { parts: parts.all } };
      },
    );
  }
}

function firstCandidate(chunk: Node): Node | undefined {
  return chunk.get("candidates").items().find((each) => (each.get("index").value ?? 0) === 0);
}
