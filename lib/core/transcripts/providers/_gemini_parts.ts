/**
 * Joins the parts of Gemini's chunks: runs of text, and calls whose arguments Vertex AI streams.
 */

import { field, isList, isObject, MAX_DEPTH, setField } from "../../../base/json/value.ts";
import type { Json } from "../../../base/json/value.ts";
import { type Draft, overwrite } from "../_merge.ts";
import type { Node } from "../_node.ts";
import { streamError } from "../_unread.ts";

/** One step of a path such as `$.stops[0]['full name']`. */
const STEP = /\.([^.[]+)|\[(\d+)\]|\[['"]([^\]]*)['"]\]/g;

export class GeminiParts {
  readonly all: Json[] = [];
  /** The last part, if it is text. */
  #text?: Draft;
  /** The arguments of the call that is still arriving. */
  #args?: Draft;

  add(parts: Node): void {
    for (const part of parts.items()) {
      const call = part.spelt("functionCall");
      if (isText(part)) {
        this.#addText(part);
        continue;
      }
      this.#text = undefined;
      if (call.exists) this.#addCall(part, call);
      else this.all.push(part.value ?? null);
    }
  }

  #addText(part: Node): void {
    const { text, thought } = part.object;
    if (this.#text && Boolean(this.#text.thought) === Boolean(thought)) {
      overwrite(this.#text, { ...part.object, text: `${this.#text.text}${text}` });
    } else this.all.push(this.#text = { ...part.object });
  }

  #addCall(part: Node, call: Node): void {
    const pieces = call.spelt("partialArgs").items();
    const continues = call.spelt("willContinue").value === true;
    if (call.has("name") || this.#args === undefined) {
      this.#args = undefined;
      if (!continues && pieces.length === 0) {
        this.all.push(part.object);
        return;
      }
      const { functionCall: _camel, function_call: _snake, ...beside } = part.object;
      const { id = null, name = null } = call.object;
      this.#args = structuredClone(call.get("args").object);
      this.all.push({ ...beside, functionCall: { id, name, args: this.#args } });
    }
    for (const piece of pieces) setArgument(this.#args, piece);
    if (!continues) this.#args = undefined;
  }
}

function isText(part: Node): boolean {
  return part.get("text").string !== undefined &&
    part.fields().every(([key, { exists }]) => !exists || /^(text$|thought)/.test(key));
}

function setArgument(args: Draft, piece: Node): void {
  const steps = [...piece.spelt("jsonPath").text().matchAll(STEP)]
    .map(([, key, index, quoted]) => key ?? quoted ?? Number(index));
  if (steps.length === 0 || steps.length > MAX_DEPTH) throw streamError(piece);
  const value = piece.spelt("stringValue").value ?? piece.spelt("numberValue").value ??
    piece.spelt("boolValue").value ?? null;
  let holder: Json = args;
  for (const [depth, step] of steps.entries()) {
    const fits = typeof step === "number"
      ? isList(holder) && step <= holder.length
      : isObject(holder);
    if (!fits) throw streamError(piece);
    const held: Json | undefined = isList(holder) ? holder[Number(step)] : field(holder, `${step}`);
    const next: Json = depth < steps.length - 1
      ? held ?? (typeof steps[depth + 1] === "number" ? [] : {})
      : typeof held === "string"
      ? held + (value ?? "")
      : value;
    setField(holder as Draft, `${step}`, next);
    holder = next;
  }
}
