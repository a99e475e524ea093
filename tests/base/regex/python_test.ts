import assert from "node:assert/strict";
import * as fc from "fast-check";
import { toNative } from "../../../lib/base/regex/_native.ts";
import { Matcher } from "../../../lib/base/regex/_matcher.ts";
import { Program } from "../../../lib/base/regex/_program.ts";
import { PatternError, pythonPattern, UndecidedPattern } from "../../../lib/base/regex/pattern.ts";
import { parsePython } from "../../../lib/base/regex/python.ts";
import { holds } from "../../support/property.ts";

const countingMatcher = (source, text) =>
  !new Matcher(new Program(parsePython(source)), text, 1e6).matches().next().done;

Deno.test("both matchers give CPython 3.11's verdict on the recorded vectors", () => {
  const vectors = Deno.readTextFileSync(
    new URL("../../fixtures/python-regex.jsonl", import.meta.url),
  )
    .trim().split("\n").map((line) => JSON.parse(line));
  assert.equal(vectors.length, 409);
  for (const { pattern, text, expect } of vectors) {
    if (pattern.includes("\\N{")) {
      assert.throws(() => pythonPattern(pattern), /\\N\{\.\.\.\} is not supported/);
    } else if (expect === "error") {
      assert.throws(() => pythonPattern(pattern), PatternError, pattern);
    } else {
      assert.equal(pythonPattern(pattern).test(text), expect, pattern);
      assert.equal(countingMatcher(pattern, text), expect, pattern);
    }
  }
});

Deno.test("any text parses or is refused, and the two matchers agree on what parses", async () => {
  const token = fc.constantFrom(
    ..."aab😀.()|*+?^$[]-\\",
    "(?:",
    "(?=",
    "(?<!",
    "{2}",
    "{0,2}",
    "\\b",
    "\\B",
    "\\W",
  );
  const text = fc.array(fc.constantFrom(..."aab 😀\n"), { maxLength: 6 }).map((parts) =>
    parts.join("")
  );
  await holds(
    fc.array(fc.array(token, { maxLength: 7 }), { minLength: 10 }),
    text,
    (patterns, text) => {
      for (const source of patterns.map((tokens) => tokens.join(""))) {
        try {
          assert.equal(pythonPattern(source).test(text), countingMatcher(source, text), source);
        } catch (error) {
          if (!(error instanceof PatternError)) throw error;
        }
      }
    },
  );
});

Deno.test("patterns that make a backtracker run away get their verdict", () => {
  const run = "a".repeat(50_000);
  const megabyte = "a".repeat(1_000_000);
  for (
    const [source, text, expected] of [
      ["(a+)+$", `${run}!`, false],
      ["(a+)+$", run, true],
      ["(?ims)(A+)+$", `${run}!`, false],
      ["(a|aa|a?)*b", run, false],
      ["((a*)*)*b", run, false],
      ["(?=(a+)+b)", run, false],
      ["(?=.*a$)(?=.*\\d)", run, false],
      ["(?>a+)+b", run, false],
      ["(a++)+b", run, false],
      ["(.*a){20}b", run, false],
      ["((a+){1,100}){1,100}$", `${run}!`, false],
      ["(a{1,1000}){1,1000}b", run, false],
      ["^(\\w+\\s?){1,50}$", "word ".repeat(60), false],
      ["(?:ab){20000}", "ab".repeat(20_000), true],
      ["\\w+@\\w+", megabyte, false],
      ["\\w+@\\w+", `${megabyte}@b`, true],
      ["a.{0,5000}b", megabyte, false],
    ]
  ) assert.equal(pythonPattern(source).test(text), expected, source);
});

Deno.test("a back-reference that cannot be decided is an error, never no match", () => {
  assert.throws(() => pythonPattern("(a+)+\\1b").test("a".repeat(100)), UndecidedPattern);
});

Deno.test("spans are in code units, and follow Python's preferences", () => {
  const found = (source, text) =>
    pythonPattern(source).spans(text).map(({ start, end }) => text.slice(start, end));
  assert.deepEqual(found("k\\d+?|😀.", "😀é k12 k3"), ["😀é", "k1", "k3"]);
  assert.deepEqual(found("(?<=key: )\\w+", "key: one, key: two"), ["one", "two"]);
});

Deno.test("spans stop at the number asked for, and an empty round ends a repeat as in Python", () => {
  for (const source of ["a", "(?>a)"]) {
    assert.deepEqual(pythonPattern(source).spans("a-a-a", 2).map(({ start }) => start), [0, 2]);
  }
  assert.deepEqual(pythonPattern("b(?:|a)*").spans("baa"), [{ start: 0, end: 1 }]);
});

Deno.test("a long list of words is left to the runtime, however long the text", () => {
  const words = Array.from({ length: 2000 }, (_, index) => `word${index}`).join("|");
  assert.ok(toNative(parsePython(`(?i)\\b(?:${words})\\b`))!.longestText > 256 * 2 ** 20);
  assert.ok((toNative(parsePython(`(?:${words})|(a+)+$`))?.longestText ?? 0) < 20);
});

Deno.test("a count in the hundreds is decided on a long text, and an absurd one is refused", () => {
  const text = `${"aa".repeat(499)}b`.repeat(100);
  assert.equal(pythonPattern("(?:a{2}){500}b").test(text), false);
  assert.throws(() => pythonPattern("(?:a|bb?){90000}c").test(`${text}c`), /512 MB of memory/);
});
