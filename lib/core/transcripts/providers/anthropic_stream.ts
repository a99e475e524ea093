/** The events of a streamed Anthropic message. */

import { tryParseJson } from "../../../base/json/parse.ts";
import { isObject, type Json } from "../../../base/json/value.ts";
import { append, type Draft, overwrite } from "../_merge.ts";
import type { Node } from "../_node.ts";
import type { Assembler, Assembly } from "../_reader.ts";
import { skip, streamError } from "../_unread.ts";
import { BROKEN_OFF } from "../transcript.ts";

export const anthropicStream: Assembler = (event) =>
  event.type === "message_start" ? new StreamedMessage() : undefined;

class StreamedMessage implements Assembly {
  readonly #message: Draft = { type: "message", role: "assistant" };
  readonly #usage: Draft = {};
  readonly #blocks = new Map<Json | undefined, Draft>();
  #state: "new" | "open" | "stopped" = "new";

  add(event: Node): boolean {
    const { type } = event;
    if (this.#state === "new") this.#start(event.get("message"));
    else if (this.#state === "stopped" || event.has("role")) return false;
    else if (type === "" || type === "error" || type === "message_start") return false;
    else if (type === "message_stop") this.#state = "stopped";
    else if (type === "message_delta") {
      overwrite(this.#message, event.get("delta").object);
      overwrite(this.#usage, event.get("usage").object);
    } else if (type === "content_block_start") this.#startBlock(event);
    else if (type === "content_block_delta") this.#addDelta(event);
    else if (type !== "content_block_stop") skip(event);
    return true;
  }

  #start(message: Node): void {
    this.#state = "open";
    overwrite(this.#message, message.object);
    overwrite(this.#usage, message.get("usage").object);
    for (const [index, block] of message.get("content").items().entries()) {
      this.#blocks.set(`given ${index}`, { ...block.object });
    }
  }

  #startBlock(event: Node): void {
    const [index, block] = [event.get("index").value, event.get("content_block")];
    if (this.#blocks.has(index) || !isObject(block.value)) throw streamError(event);
    this.#blocks.set(index, { ...block.value });
    if (block.type === "fallback") overwrite(this.#message, block.get("to").object);
  }

  #addDelta(event: Node): void {
    const block = this.#blocks.get(event.get("index").value);
    if (block === undefined) throw streamError(event);
    const { type: _type, citation, ...pieces } = event.get("delta").object;
    if (citation) block.citations = [block.citations ?? [], citation].flat();
    // Only text is sent in pieces.
    for (const [key, piece] of Object.entries(pieces)) {
      (typeof piece === "string" ? append : overwrite)(block, { [key]: piece });
    }
  }

  body(): Json {
    const content = [...this.#blocks.values()].map(({ partial_json: input, ...block }) =>
      typeof input === "string" && input !== ""
        ? { ...block, input: tryParseJson(input) ?? input }
        : block
    );
    // The first event's count of output tokens is only a placeholder.
    return this.#state === "stopped"
      ? { ...this.#message, content, usage: this.#usage }
      : { ...this.#message, content, stop_reason: "max_tokens", usage: null, [BROKEN_OFF]: true };
  }
}
