/** The events of a streamed interaction, from Gemini's Interactions API. */

import type { Json } from "../../../base/json/value.ts";
import { append, type Draft, overwrite } from "../_merge.ts";
import type { Node } from "../_node.ts";
import type { Assembler, Assembly } from "../_reader.ts";
import { BROKEN_OFF } from "../transcript.ts";

export const geminiInteractionsStream: Assembler = (event) =>
  event.get("event_type").value === "interaction.created" ? new StreamedInteraction() : undefined;

class StreamedInteraction implements Assembly {
  readonly #body: Draft = {};
  readonly #steps = new Map<Json | undefined, { readonly step: Draft; written: string }>();
  #state: "new" | "open" | "ended" = "new";

  add(event: Node): boolean {
    const [type, index] = [event.get("event_type").string ?? "", event.get("index").value];
    const isAnother = type === "interaction.created" && this.#state !== "new";
    if (isAnother || !/^(interaction\.|step\.|error$)/.test(type)) return false;
    if (this.#state !== "ended") this.#state = type === "interaction.completed" ? "ended" : "open";
    if (event.has("interaction")) overwrite(this.#body, event.get("interaction").object);
    if (type === "error") {
      overwrite(this.#body, { status: "failed", errors: [event.get("error").value ?? {}] });
    } else if (type === "step.start") {
      this.#steps.set(index, { step: { ...event.get("step").object }, written: "" });
    } else if (type === "step.delta") this.#addDelta(index, event.get("delta"));
    return true;
  }

  #addDelta(index: Json | undefined, delta: Node): void {
    const open = this.#steps.get(index);
    if (!open) throw delta.error("the stream adds to a step that has not started");
    const { type, ...fields } = delta.object;
    if (type === "arguments_delta") open.written += delta.get("arguments").string ?? "";
    else if (type === "text") open.written += delta.get("text").string ?? "";
    else if (type === "thought_summary") append(open.step, { summary: [fields.content ?? {}] });
    else if (open.step.type !== "model_output") append(open.step, fields);
  }

  body(): Json {
    const steps = Array.from(this.#steps.values(), ({ step, written }): Json => {
      if (written === "") return step;
      if (step.type === "function_call") return { ...step, arguments: written };
      return { ...step, content: [step.content ?? [], { type: "text", text: written }].flat() };
    });
    const isCut = this.#state !== "ended" && this.#body.status !== "failed";
    return {
      ...this.#body,
      object: "interaction",
      ...steps.length > 0 && { steps },
      ...isCut && { status: "incomplete", usage: null, [BROKEN_OFF]: true },
    };
  }
}
