/** The chunks of a streamed chat completion, from OpenAI and the servers that copy it. */

import { tryParseJson } from "../../../base/json/parse.ts";
import { field, isObject, type Json } from "../../../base/json/value.ts";
import { append, type Draft, overwrite } from "../_merge.ts";
import type { Node } from "../_node.ts";
import type { Assembler, Assembly } from "../_reader.ts";
import { BROKEN_OFF } from "../transcript.ts";

export const openaiChatStream: Assembler = (event) =>
  isChatChunk(event) ? new StreamedCompletion() : undefined;

export function isChatChunk(event: Node): boolean {
  const [kind, choices] = [event.get("object").value, event.get("choices")];
  if (kind === "chat.completion.chunk") return true;
  if (kind === "chat.completion" && choices.item(0).has("message")) return false;
  // Azure opens with a chunk that has only the verdict of its filters.
  return choices.some((choice) => choice.has("delta")) ||
    (event.has("prompt_filter_results") && !choices.item(0).exists);
}

class StreamedCompletion implements Assembly {
  readonly #body: Draft = {};
  /** What the choice has beside its deltas. Some servers send a whole `message` there. */
  readonly #choice: Draft = {};
  readonly #message: Draft = {};
  readonly #calls: Draft[] = [];
  readonly #latestCalls = new Map<Json | undefined, Draft>();
  readonly #further = new Map<Json | undefined, StreamedCompletion>();
  #reason?: Json;
  /** Some servers give every chunk an id of its own, so that a new one means nothing. */
  #keepsId = false;

  add(chunk: Node): boolean {
    const choices = chunk.get("choices");
    const isTrailer = choices.exists && !choices.item(0).has("message");
    if (!isChatChunk(chunk) && !isTrailer) return false;
    const choice = choices.items().find((choice) => (choice.get("index").value ?? 0) === 0);
    if (choice && this.#opensAnother(chunk, choice)) return false;
    this.#keepsId ||= chunk.has("id") && chunk.get("id").value === this.#body.id;
    overwrite(this.#body, chunk.object);
    overwrite(this.#body, { usage: chunk.get("x_groq").get("usage").value ?? null });
    if (choice) this.#addChoice(choice);
    for (const further of choices.items().filter((each) => each.get("index").value)) {
      const index = further.get("index").value;
      if (!this.#further.has(index)) this.#further.set(index, new StreamedCompletion());
      this.#further.get(index)!.#addChoice(further);
    }
    return true;
  }

  #opensAnother(chunk: Node, choice: Node): boolean {
    const [id, delta] = [chunk.get("id").value, choice.get("delta")];
    const hasEnded = this.#reason !== undefined;
    if (id && this.#body.id && id !== this.#body.id) {
      return (hasEnded || this.#keepsId) && delta.has("role", "content", "tool_calls");
    }
    return hasEnded && delta.has("role") && !chunk.has("usage") && !choice.has("finish_reason");
  }

  #addChoice(choice: Node): void {
    const { tool_calls: _calls, ...delta } = choice.get("delta").object;
    append(this.#message, delta);
    for (const piece of choice.get("delta").get("tool_calls").items()) this.#addCall(piece);
    this.#reason = choice.get("finish_reason", "finishReason").value || this.#reason;
    const { delta: _delta, usage, ...beside } = choice.object;
    if (usage) this.#body.usage = usage;
    overwrite(this.#choice, beside);
  }

  #addCall(piece: Node): void {
    const { index, ...fields } = piece.object;
    let call = this.#latestCalls.get(index);
    if (call === undefined || isAnotherCall(piece, call)) {
      this.#calls.push(call = {});
      this.#latestCalls.set(index, call);
    }
    append(call, fields);
  }

  #wholeChoice(index: Json = 0): Json {
    const { message: whole, ...beside } = this.#choice;
    const message: Draft = { content: this.#message.content ?? null, ...isObject(whole) && whole };
    overwrite(message, { ...this.#message, role: "assistant" });
    if (this.#calls.length > 0) message.tool_calls = this.#calls;
    return { ...beside, index, message, finish_reason: this.#reason ?? "length" };
  }

  body(): Json {
    const further = Array.from(this.#further, ([index, each]) => each.#wholeChoice(index));
    return {
      ...this.#body,
      object: "chat.completion",
      choices: [this.#wholeChoice(), ...further],
      // A count that comes before the end is a running one.
      ...(this.#reason === undefined && { usage: null, [BROKEN_OFF]: true }),
    };
  }
}

/** Gemini's compatible endpoint gives all calls one index, and sometimes no id. */
function isAnotherCall(piece: Node, call: Draft): boolean {
  if (!piece.get("function", "custom").get("name").value) return false;
  const id = piece.get("id").value;
  if (id && call.id) return id !== call.id;
  const args = field(call.function, "arguments");
  return typeof args === "string" && args.endsWith("}") && tryParseJson(args) !== undefined;
}
