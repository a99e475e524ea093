/**
 * The events of a streamed OpenAI response. The last holds it whole; the others serve if it is
 * lost.
 */

import { isList, type Json } from "../../../base/json/value.ts";
import { append, type Draft } from "../_merge.ts";
import type { Node } from "../_node.ts";
import type { Assembler, Assembly } from "../_reader.ts";
import { streamError } from "../_unread.ts";
import { BROKEN_OFF } from "../transcript.ts";

const ENDS = ["response.completed", "response.incomplete", "response.failed"];

/** The field of its item that each kind of delta adds to. */
const DELTA_FIELDS = new Map([
  ["response.output_text.delta", "output_text"],
  ["response.refusal.delta", "refusal"],
  ["response.function_call_arguments.delta", "arguments"],
  ["response.mcp_call_arguments.delta", "arguments"],
  ["response.custom_tool_call_input.delta", "input"],
  ["response.code_interpreter_call_code.delta", "code"],
]);

export const openaiResponsesStream: Assembler = (event) =>
  event.type.startsWith("response.") && event.has("response") ? new StreamedResponse() : undefined;

class StreamedResponse implements Assembly {
  #response?: Node;
  readonly #items = new Map<Json | undefined, Draft>();
  #error?: Json;
  #hasEnded = false;

  add(event: Node): boolean {
    const { type } = event;
    if (this.#hasEnded || (type === "response.created" && this.#response)) return false;
    if (type === "error") this.#error = event.get("error").value ?? event.object;
    else if (!type.startsWith("response.")) return type === "keepalive" || type === "ping";
    if (event.has("response")) this.#response = event.get("response");
    this.#hasEnded = ENDS.includes(type);
    const index = event.get("output_index").value;
    if (event.has("item")) {
      const item = event.get("item");
      this.#items.set(index ?? item.get("id").value, { ...item.object });
    } else if (DELTA_FIELDS.has(type)) this.#addDelta(event, index ?? event.get("item_id").value);
    return true;
  }

  #addDelta(event: Node, key: Json | undefined): void {
    const field = DELTA_FIELDS.get(event.type)!;
    if (!this.#items.has(key)) {
      if (field !== "output_text") throw streamError(event);
      this.#items.set(key, { type: "message", role: "assistant" });
    }
    append(this.#items.get(key)!, { [field]: event.get("delta").text() });
  }

  body(): Json {
    const response = this.#response!.object;
    // Some servers leave the output out of the last event.
    const isWhole = this.#hasEnded && isList(response.output) && response.output.length > 0;
    return {
      ...response,
      object: "response",
      output: isWhole ? response.output : [...this.#items.values()].map(withContent),
      ...(!this.#hasEnded &&
        { status: "incomplete", usage: null, error: this.#error ?? null, [BROKEN_OFF]: true }),
    };
  }
}

/** A message that was never finished has its text only from the deltas. */
function withContent({ output_text: text, refusal, ...item }: Draft): Json {
  const content: Json[] = [];
  if (text) content.push({ type: "output_text", text });
  if (refusal) content.push({ type: "refusal", refusal });
  return content.length > 0 ? { ...item, content } : item;
}
