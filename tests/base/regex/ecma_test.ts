import assert from "node:assert/strict";
import * as fc from "fast-check";
import { ecmaHelp, ecmaPattern } from "../../../lib/base/regex/ecma.ts";
import { PatternError } from "../../../lib/base/regex/pattern.ts";

function nativeSpans(source, text) {
  return [...text.matchAll(new RegExp(source, "gu"))]
    .map((match) => ({ start: match.index, end: match.index + match[0].length }));
}

const character = fc.constantFrom("a", "a", "b", "b", ".", "[ab]", "[^a]", "\\w", "\\s", "\\x61");
const count = fc.constantFrom("*", "+", "?", "*?", "+?", "??", "{2}", "{0,2}", "{1,}", "{1,2}?");
const opening = fc.constantFrom("(", "(", "(", "(?:", "(?=", "(?!", "(?<=", "(?<!");

/** Random patterns. Without `emptyRounds`, each round of a repeated group takes a character. */
function patterns({ references, emptyRounds }) {
  const edge = fc.constantFrom("^", "$", "\\b", "\\B", ...references ? ["\\1", "\\1", "\\2"] : []);
  const joined = (...parts) => fc.tuple(...parts).map((texts) => texts.join(""));
  const [close, padding] = [fc.constant(")"), emptyRounds ? fc.constant("") : character];
  const body = (depth) => {
    const terms = [character, joined(character, count), edge];
    if (depth > 0) {
      const inner = body(depth - 1);
      const group = joined(fc.constantFrom("(", "(?:"), inner, close);
      terms.push(
        joined(opening, inner, close),
        joined(fc.constant("(?:"), group, padding, close, count),
      );
    }
    const branch = fc.array(fc.oneof(...terms), { maxLength: 3 }).map((parts) => parts.join(""));
    return fc.array(branch, { minLength: 1, maxLength: 2 }).map((parts) => parts.join("|"));
  };
  // Two more groups make every reference valid.
  return body(3).map((source) => references ? `${source}()()` : source);
}

const texts = fc.array(fc.string({ unit: fc.constantFrom("a", "a", "b", " "), maxLength: 6 }), {
  minLength: 4,
  maxLength: 4,
});

async function agrees(kind) {
  const property = fc.property(patterns(kind), texts, (source, texts) => {
    const pattern = ecmaPattern(source);
    for (const text of texts) assert.deepEqual(pattern.spans(text), nativeSpans(source, text));
  });
  await fc.assert(property, { seed: 262, numRuns: 1500 });
}

Deno.test("spans are the runtime's, with look-behind and back-references", async () => {
  for (const references of [false, true]) {
    for (const emptyRounds of [false, true]) await agrees({ references, emptyRounds });
  }
});

Deno.test("groups, names and escapes read as the runtime reads them", () => {
  const cases = [
    ["(?<=(a)+)b\\1", "aba ab"],
    ["(?<=\\1(a)+)b", "ab aab"],
    ["(?<=(?=(a)+\\1)..)b", "aab abb"],
    ["(?<=(?:(a\\1)b)+)c", "ababc"],
    ["^(?:(a)|b)+\\1$", "ab"],
    ["\\k<x>(?<x>a)\\k<x>", "aaa"],
    ["(?<\\u0078>a)\\k<x>(?<y>b)\\k<\\u{79}>", "aabb ab"],
    ["(?:(?<x>a)|(?<x>b))\\k<x>", "aa bb ba b"],
    ["[(](a)\\(\\1", "(a(a"],
    ["\\ud83d\\ude00+|\\u{1F601}|😂.", "😀😀 😁 😂😂"],
    ["\\p{Lu}\\P{L}\\cJ\\0[]?[^]", "É1\n\0\n"],
    ["^(a|)*\\1$", "a"],
    ["(|a)*", "aa"],
    ["a$", "a\n"],
  ];
  for (const [source, text] of cases) {
    assert.deepEqual(ecmaPattern(source).spans(text), nativeSpans(source, text), source);
  }
});

Deno.test("a runaway pattern gets its verdict", () => {
  assert.equal(ecmaPattern("^(a+)+$").test(`${"a".repeat(50_000)}!`), false);
});

Deno.test("another dialect's habits are refused with their cure", () => {
  const cures = {
    "^a\\-b$": "remove the backslash from \\-, which needs none",
    "[a\\-z]\\@": "remove the backslash from \\@, which needs none",
    "[\\_a]": "remove the backslash from \\_, which needs none",
    "\\Aa": "write ^ for \\A",
    "a\\Z": "write $ for \\Z",
    "(?P<n>a)": "write (?<name>...) for a named group, and \\k<name> to refer to it",
    "\\\\-(": "patterns in a schema are ECMA-262, as JavaScript reads them with the u flag",
  };
  for (const [source, cure] of Object.entries(cures)) {
    assert.throws(() => ecmaPattern(source), PatternError);
    assert.equal(ecmaHelp(source), cure);
  }
});
