/** Finds the JSON object or list in an answer that has prose around it. */

import { valueEnd } from "./locate.ts";
import { tryParseJson } from "./parse.ts";
import type { Json } from "./value.ts";

/**
 * A fence opens at the end of a line and closes at the start or the end of one, which it cannot do
 * within a JSON string. One that is never closed runs on, as it does in an answer that was cut off.
 */
const FENCED =
  /(?<![`~])(?:`{3,}|~{3,})(?![`~])[ \t]*(?:([\w+#-]+)[ \t]*)?\r?\n([^]*?)(?:^[ \t]*[`~]{3,}|(?<![`~])[`~]{3,}(?![`~])[ \t]*$|(?![^]))/gm;

/** `[see above]` and `{name}` are prose. `{'a': 1}` and `[None]` are failed attempts at JSON. */
const OPENING =
  /\{\s*(?:["'}#]|\w+\s*:|\/[/*]|\.\.\.)|\[\s*(?:[-\d"'{[\]]|\/[/*]|\.\.\.|true|false|null|True|False|None|NaN)/g;

/** The last fenced value, or else the only one; or why there is none. */
export function jsonInProse(text: string): { readonly value: Json } | { readonly fault: string } {
  const fenced = Array.from(text.matchAll(FENCED)).findLast(([, language, body]) =>
    language ? /^json[c5]?$/i.test(language) && /[[{]/.test(body) : /^\s*[[{]/.test(body)
  );
  const candidates = fenced ? [fenced[2]] : bracketed(text);
  const values = candidates.map(tryParseJson);
  // A broken value may hold a sound one, which is not the answer.
  if (values.includes(undefined)) return { fault: "holds JSON that is broken or cut off" };
  if (values.length === 1) return { value: values[0]! };
  return {
    fault: values.length === 0
      ? "holds no JSON object or list"
      : `holds ${values.length} JSON values, and none in a code fence`,
  };
}

/** The outermost stretches that are meant as JSON, or the last that is fenced within a line. */
function bracketed(text: string): string[] {
  const found: string[] = [];
  let fenced: string | undefined;
  OPENING.lastIndex = 0;
  for (let opening; (opening = OPENING.exec(text));) {
    OPENING.lastIndex = valueEnd(text, opening.index);
    const candidate = text.slice(opening.index, OPENING.lastIndex);
    // Such as `[1 of 3]` or `[2026-01-31]`.
    const isAside = /^\[[^"'{[]*\]$/.test(candidate) && tryParseJson(candidate) === undefined;
    if (isAside) continue;
    found.push(candidate);
    const before = text.slice(Math.max(0, opening.index - 12), opening.index);
    const after = text.slice(OPENING.lastIndex, OPENING.lastIndex + 12);
    if (/```(json[c5]?)? *$/i.test(before) && /^\s*(```|$)/.test(after)) fenced = candidate;
  }
  return fenced === undefined ? found : [fenced];
}
