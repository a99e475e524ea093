/** The forms in which the same words may be written: with JSON escapes, or with typography. */

import type { Span } from "./span.ts";
import { foldCase } from "./unicode.ts";

/** A text rewritten, and the way back from a span of it to a span of the original. */
export interface Form {
  readonly text: string;
  original(span: Span): Span;
  /** It has more layers of escapes than are undone, so anything may be in it. */
  readonly isTooDeep?: boolean;
}

// With the letter before it, which an accent in the run may belong to.
const BEYOND_ASCII = /[A-Za-z]?[^\0-\x7f]+/g;
const ESCAPE = /\\(?:u[\da-fA-F]{4}|["\\/bfnrt])/g;
/** A backslash, or anything but ASCII and the common letters that are plain already, such as `é`. */
const HAS_OTHER_FORMS = /[^\0-[\]-\x7f\xc0-\u0131\u0400-\u0482\u4e00-\u9fff]/;

/** JSON in a tool's result in a transcript that was saved as text is three deep. */
const MOST_ENCODINGS = 16;

/** Text without typographic quotes and dashes, odd or invisible spaces, or decomposed letters. */
export function plainForm(text: string): string {
  return text.replace(BEYOND_ASCII, plainRun);
}

/** Plain text in one letter case and with single spaces, without quotes or a full stop around it. */
export function gistOf(text: string): string {
  const plain = foldCase(plainForm(text)).trim().replace(/\s+/g, " ");
  const bare = (text: string) => text.replace(/(?<=[^.])[.。]$/, "").trim();
  return bare(bare(plain).replace(/^(["'`])(.*)\1$/, "$2").trim());
}

function plainRun(run: string): string {
  return run.replace(/\p{Default_Ignorable_Code_Point}/gu, "")
    .replace(/[‘’‚‛ʼ′´]/g, "'")
    .replace(/[“”„‟″«»]/g, '"')
    .replace(/[\p{Pd}−]/gu, "-")
    .replace(/\p{Zs}/gu, " ")
    // Powers and fractions stay, or 10² would read as 102.
    .replace(/\P{No}+/gu, (letters) => letters.normalize("NFKC"));
}

/** Whether {@linkcode formsOf} could give more than the text itself. For most texts it cannot. */
export function hasOtherForms(text: string): boolean {
  if (text.length > 16) return HAS_OTHER_FORMS.test(text);
  // Most texts are keys, and for those a loop is quicker than starting a search.
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code > 0x7f || code === 0x5c) return HAS_OTHER_FORMS.test(text);
  }
  return false;
}

export function asWritten(text: string): Form {
  return { text, original: (span) => span };
}

/** A text as it is written, with each layer of JSON escapes undone, and then plain. */
export function formsOf(text: string): Form[] {
  const forms: Form[] = [asWritten(text)];
  while (!forms.at(-1)!.isTooDeep) {
    const decoded = rewritten(forms.at(-1)!, ESCAPE, (escape) => JSON.parse(`"${escape}"`));
    if (!decoded) break;
    forms.push({ ...decoded, isTooDeep: forms.length > MOST_ENCODINGS });
  }
  return forms.concat(forms.flatMap((form) => rewritten(form, BEYOND_ASCII, plainRun) ?? []));
}

/** It is `undefined` if nothing changes. A span within a changed piece leads back to all of it. */
export function rewritten(
  form: Form,
  pieces: RegExp,
  rewrite: (piece: string) => string,
): Form | undefined {
  const changes: { readonly from: Span; readonly to: Span }[] = [];
  let shift = 0;
  const text = form.text.replace(pieces, (piece, start: number) => {
    const result = rewrite(piece);
    if (result === piece) return piece;
    const to = { start: start + shift, end: start + shift + result.length };
    changes.push({ from: { start, end: start + piece.length }, to });
    shift += result.length - piece.length;
    return result;
  });
  if (changes.length === 0) return undefined;

  /** Where the character at `offset` came from. */
  const source = (offset: number): Span => {
    let [low, high] = [0, changes.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (changes[middle].to.start <= offset) low = middle + 1;
      else high = middle;
    }
    const change = changes[low - 1];
    if (change && offset < change.to.end) return change.from;
    const start = change ? offset - change.to.end + change.from.end : offset;
    return { start, end: start + 1 };
  };
  return {
    text,
    original: ({ start, end }) =>
      form.original({ start: source(start).start, end: source(end - 1).end }),
  };
}
