/**
 * Searches streamed text whole, since a secret may be split over events. The placeholder goes into
 * the event where the secret began, and the rest of it is taken out of the later ones.
 */

import { offsetsIn } from "../../base/json/locate.ts";
import { parseJson } from "../../base/json/parse.ts";
import type { Pointer } from "../../base/json/value.ts";
import { MAX_DOCUMENT_LENGTH } from "../../core/io/text.ts";
import { inputError } from "../../core/results/diagnostic.ts";
import { withoutLogprobs } from "../../core/secrets/logprobs.ts";
import { type HeldPiece, StreamedTexts } from "../../core/traffic/joining.ts";
import { SIGN_OF_PIECES } from "../../core/traffic/pieces.ts";
import type { Part } from "./_part.ts";
import { type Edit, edited, inLiteral } from "./_splice.ts";

type EditText = (text: string) => Edit[];

/** A part that waits for the end of a response, and the edits of its strings so far. */
interface Held {
  readonly part: Part;
  readonly strings: { at: Pointer; edits: Edit[] }[];
}

/** The parts again, with all that is sensitive in their streamed texts replaced. */
export function* withPiecesEdited(
  parts: Iterable<Part>,
  editText: EditText,
): Generator<Part> {
  const responses = new StreamedTexts<Held>((whole, pieces) => spread(editText(whole), pieces));
  const held: Held[] = [];
  let length = 0;
  for (const part of parts) {
    const isJson = (part.kind === "document" || part.kind === "item") && /\S/.test(part.text);
    const isRead = isJson && (responses.isOpen || SIGN_OF_PIECES.test(part.text));
    if (!isRead && held.length === 0) {
      yield part;
      continue;
    }
    const holder: Held = { part, strings: [] };
    held.push(holder);
    if (isRead) responses.read(parseJson(part.text, () => {}), holder);
    length = responses.isOpen ? length + part.text.length : 0;
    if (length > MAX_DOCUMENT_LENGTH) {
      throw inputError("file", "a streamed response has no end within 256 MiB", {
        help: "give each stream a file or a record of its own",
      });
    }
    if (!responses.isOpen) yield* withEdits(held.splice(0));
  }
  responses.endAll();
  yield* withEdits(held);
}

/** The event that ends a response may list all of its tokens. */
function withEdits(held: readonly Held[]): Part[] {
  const first = held.findIndex(({ strings }) => strings.length > 0);
  return held.map(({ part, strings }, index) => {
    if (first === -1 || index < first) return part;
    const offsetsOf = offsetsIn(part.text);
    const all = strings.flatMap(({ at, edits }) =>
      inLiteral(part.text, offsetsOf(at).value, edits)
    );
    return {
      ...part,
      text: withoutLogprobs(edited(part.text, all.sort((a, b) => a.start - b.start))),
    };
  });
}

/** Gives each piece its share of the edits of the whole text. */
function spread(all: readonly Edit[], pieces: readonly HeldPiece<Held>[]): void {
  let [from, next] = [0, 0];
  for (const { holder, at, text } of pieces) {
    const to = from + text.length;
    const edits: Edit[] = [];
    for (; next < all.length && all[next].start < to; next++) {
      const { start, end, replacement } = all[next];
      edits.push({
        start: Math.max(start, from) - from,
        end: Math.min(end, to) - from,
        replacement: start < from ? "" : replacement,
      });
      if (end > to) break;
    }
    if (edits.length > 0) holder.strings.push({ at, edits });
    from = to;
  }
}
