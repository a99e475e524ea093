/** Keeps recorded text from acting on a terminal or a CI runner. */

// Controls, line separators, direction overrides, invisible spaces, non-characters and lone
// surrogates. Joiners are left alone: emoji and several scripts need them.
const UNSEEN =
  // deno-lint-ignore no-control-regex
  /[\0-\x1f\x7f-\x9f\xad\u061c\u200b\u200e\u200f\u2028-\u202e\u2060-\u2069\ud800-\udfff\ufeff\ufffe\uffff]/gu;

// GitHub's runner obeys `::` after leading white space and `##[` anywhere; Azure's obeys `##vso[`.
const RUNNER_COMMAND = /(?<=^\s*):(?=:)|#(?=#(?:vso)?\[)/gi;
const SURELY_PLAIN = /^[ !"$-9;-~]*$/;

const SHORT_ESCAPES: Record<string, string> = { "\n": "\\n", "\r": "\\r", "\t": "\\t" };

function escaped(character: string): string {
  return SHORT_ESCAPES[character] ??
    `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
}

/**
 * One line that shows every character of `text` and does nothing else. The escapes are JSON's, so
 * a line of JSON keeps its meaning.
 */
export function printable(text: string): string {
  if (SURELY_PLAIN.test(text)) return text;
  const visible = text.replace(UNSEEN, escaped);
  const suspect = visible.includes("##") || visible.trimStart().startsWith("::");
  return suspect ? visible.replace(RUNNER_COMMAND, escaped) : visible;
}
