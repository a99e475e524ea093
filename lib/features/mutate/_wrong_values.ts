/** Values that are wrong in the ways that a model's are. */

import { canonical, stringify } from "../../base/json/stringify.ts";
import { mapTexts } from "../../base/json/texts.ts";
import { isList, isNumber, isObject, type Json } from "../../base/json/value.ts";
import { withoutFloatNoise } from "../../base/text/wording.ts";

const UNRELATED = "The weather should stay mild for the rest of the week.";
const ALPHABETS = ["0123456789", "abcdefghijklmnopqrstuvwxyz", "ABCDEFGHIJKLMNOPQRSTUVWXYZ"];
/** Scripts that are written without spaces. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]{6}/u;

/** Whether a value is a sentence or more, and not a label, a name or an id. */
export function isProse(value: Json | undefined): value is string {
  return typeof value === "string" && (/\S\s+\S+\s+\S/.test(value) || UNSPACED.test(value));
}

/** The same for two values that differ only in letter case, spacing or the quotes on a number. */
export function gistOf(value: Json): string {
  const gist = mapTexts(value, (text) => text.toLowerCase().replace(/\s+/g, " ").trim());
  return typeof gist === "object" ? canonical(gist) : String(gist);
}

/**
 * Another value of the same type and form, such as an id with a slip in it, which is not `isTaken`.
 * Lists, objects and `null` have none.
 */
export function altered(value: Json, isTaken: (text: string) => boolean): Json | undefined {
  if (typeof value === "boolean") return !value;
  if (typeof value === "bigint") return value + 1n;
  if (typeof value === "number") {
    // Halving keeps a share within its range. Past 2^53, adding one would change nothing.
    return Number.isSafeInteger(value) ? value + 1 : withoutFloatNoise(value / 2);
  }
  if (typeof value !== "string" || value.trim() === "") return undefined;
  if (isProse(value)) return value === UNRELATED ? undefined : UNRELATED;
  for (const slip of slipsOf(value)) if (!isTaken(slip)) return slip;
  return `${value}_2`;
}

/** The text with another last digit, or else another last letter. */
export function* slipsOf(text: string): Generator<string> {
  for (const alphabet of ALPHABETS) {
    const at = Math.max(...Array.from(alphabet, (character) => text.lastIndexOf(character)));
    if (at === -1) continue;
    for (let shift = 1; shift < alphabet.length; shift++) {
      const other = alphabet[(alphabet.indexOf(text[at]) + shift) % alphabet.length];
      yield text.slice(0, at) + other + text.slice(at + 1);
    }
    return;
  }
}

/** Much the same content as another JSON type: `42` as `"42"`, a list as its text. */
export function retyped(value: Json): Json | undefined {
  if (value === null) return undefined;
  if (isList(value) || isObject(value)) return stringify(value);
  if (isNumber(value) || typeof value === "boolean") return String(value);
  return /^-?\d{1,15}$/.test(value) ? Number(value) : 0;
}

/** The first half of a text, without its closing punctuation. */
export function cutShort(text: string): string {
  const characters = [...text.trimEnd()];
  const half = characters.slice(0, characters.length >> 1);
  return half.slice(0, half.findLastIndex((each) => /[\p{L}\p{N}]/u.test(each)) + 1).join("");
}
