/** Comparing and counting text by character, not by UTF-16 code unit. */

const BEYOND_ASCII = /[^\0-\x7f]/;

/** Full Unicode case folding: `straße` and `STRASSE` fold alike. */
export function foldCase(text: string): string {
  const lower = text.toLowerCase();
  if (!BEYOND_ASCII.test(lower)) return lower;
  // A round trip through capitals expands ß and ligatures. Dotless ı must sit it out, or it would
  // come back as i, and the word-final sigma that lowering picks by context is undone.
  return lower.replace(/[^ı]+/g, (run) => run.toUpperCase().toLowerCase()).replaceAll("ς", "σ");
}

/** The number of code points, which is what Python's `len` and JSON Schema count. */
export function countCharacters(text: string): number {
  let count = 0;
  for (let index = 0; index < text.length; index++, count++) {
    if (text.codePointAt(index)! > 0xffff) index++;
  }
  return count;
}
