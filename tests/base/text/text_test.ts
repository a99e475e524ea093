import assert from "node:assert/strict";
import { formsOf, hasOtherForms } from "../../../lib/base/text/forms.ts";
import * as fc from "fast-check";
import { diffLines } from "../../../lib/base/text/diff.ts";
import { printable } from "../../../lib/base/text/printable.ts";
import { nearest } from "../../../lib/base/text/spelling.ts";
import { formatCount, formatPercent, formatUsd, truncate } from "../../../lib/base/text/wording.ts";
import { awkwardText, holds } from "../../support/property.ts";

Deno.test("printable text has no control character and no runner command", async () => {
  await holds(awkwardText, (text) => {
    const shown = printable(text);
    assert.doesNotMatch(shown, /[\p{Cc}\p{Cs}\u2028\u202e\ufffe]|^\s*::|##\[/u);
    assert.equal(printable(shown), shown);
    assert.equal(JSON.parse(printable(JSON.stringify(text))), text);
  });
  assert.equal(printable("naïve 👩‍💻 a::b"), "naïve 👩‍💻 a::b");
});

Deno.test("the nearest name is offered only when it is near", () => {
  const names = ["max_latency_ms", "max_cost_usd", "equals", "required", "id"];
  const typed = [
    "max_latancy_ms",
    "maxCostUsd",
    "euqals",
    "require",
    "max_latency",
    "ID",
    "banana",
  ];
  assert.deepEqual(typed.map((name) => nearest(name, names)), [
    ...["max_latency_ms", "max_cost_usd", "equals", "required", "max_latency_ms", "id"],
    undefined,
  ]);
});

Deno.test("numbers are spelled without hiding anything", () => {
  assert.deepEqual([1234567, 1234.5678].map(formatCount), ["1,234,567", "1,234.5678"]);
  assert.deepEqual([1, 0.99999, 0.00001, 0].map(formatPercent), ["100%", ">99.9%", "<0.1%", "0%"]);
  assert.deepEqual([2, 0.5, 0.0000125].map(formatUsd), ["$2.00", "$0.50", "$0.0000125"]);
  assert.equal(truncate("a😀b", 3), "a…");
});

Deno.test("a diff keeps two lines of context and shows where a long line changes", () => {
  const lines = Array.from({ length: 20 }, (_, n) => `line ${n}`);
  assert.deepEqual(diffLines(lines.join("\n"), lines.with(9, "changed").join("\n")), [
    ...["  …", "  line 7", "  line 8", "- line 9", "+ changed", "  line 10", "  line 11", "  …"],
  ]);
  const [removed, added] = diffLines(`${"x".repeat(500)}old`, `${"x".repeat(500)}new`);
  assert.match(removed, /^- …x+old$/);
  assert.match(added, /^\+ …x+new$/);
});

Deno.test("a short diff names exactly the lines that were added and removed", async () => {
  const text = fc.array(fc.constantFrom("a", "b", "c"), { minLength: 1, maxLength: 8 });
  await holds(text, text, (before, after) => {
    const diff = diffLines(before.join("\n"), after.join("\n"));
    const marked = (mark) => diff.filter((line) => line[0] === mark).map((line) => line.slice(2));
    assert.deepEqual([...before, ...marked("+")].sort(), [...after, ...marked("-")].sort());
    assert.equal(marked("+").length + marked("-").length === 0, before.join() === after.join());
  });
});

Deno.test("a text that is said to have no other forms has none", () => {
  const plain = Array.from({ length: 0x10000 }, (_, code) => `a${String.fromCharCode(code)}`)
    .filter((text) => !hasOtherForms(text));
  assert.ok(plain.includes("aé"));
  assert.equal(formsOf(plain.join("")).length, 1);
});
