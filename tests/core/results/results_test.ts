import assert from "node:assert/strict";
import * as fc from "fast-check";
import { CaseList } from "../../../lib/core/results/case_list.ts";
import { contrast } from "../../../lib/core/results/evidence.ts";
import { percentile, Sum } from "../../../lib/core/results/statistics.ts";
import { chargeFor, usageMetrics } from "../../../lib/core/results/usage.ts";
import { awkwardText, holds } from "../../support/property.ts";

Deno.test("packed results unpack to what went in, across pages and however often", async () => {
  const place = fc.record({ file: fc.constant("a.json"), line: fc.nat(), column: fc.nat() });
  const evidence = fc.array(fc.record({ label: awkwardText, text: awkwardText }));
  const result = fc.record({
    id: fc.oneof(awkwardText, fc.constant("x".repeat(9000))),
    status: fc.constantFrom("passed", "failed", "errored", "skipped"),
    trials: fc.nat(),
    trials_passed: fc.nat(),
    trials_required: fc.nat(),
    unforgivable: fc.boolean(),
    metrics: fc.record({
      latency_ms: fc.maxSafeNat(),
      cost_usd: fc.double({ min: 1e-9, max: 9, noNaN: true }),
    }, { requiredKeys: [] }),
    problems: fc.array(fc.record({ rule: awkwardText, message: awkwardText, place, evidence }), {
      maxLength: 2,
    }),
  });
  const results = JSON.parse(JSON.stringify(await fc.sample(result, { seed: 1, numRuns: 200 })));
  const list = new CaseList();
  for (const result of results) list.add(result);
  assert.deepEqual([...list], results);
  assert.deepEqual([...list], results);
});

Deno.test("two values are contrasted so that the difference is plain", () => {
  const lines = (expected, actual) =>
    contrast(expected, actual).flatMap(({ text, lines }) => lines ?? text);
  assert.deepEqual(lines(42, "4200"), ["42      (number)", '"4200"  (string)']);
  assert.equal(
    lines("billing", "Billing ")[2],
    "they differ only in letter case and a trailing space",
  );
  assert.equal(lines("é", "e\u0301")[2], "they differ only in Unicode normalisation");
  assert.equal(
    lines(`${"a".repeat(999)}b`, `${"a".repeat(999)}c`)[2],
    "they first differ at character 1,000",
  );
  const filler = "x".repeat(100);
  assert.deepEqual(lines({ filler, a: [1], b: 1 }, { filler, a: [2], c: 1 }), [
    "- a.0: 1",
    "+ a.0: 2",
    "- b: 1",
    "+ c: 1",
  ]);
});

Deno.test("a percentile is the value at the nearest rank", () => {
  const hundred = Array.from({ length: 100 }, (_, n) => n + 1);
  assert.deepEqual([50, 95, 99].map((percent) => percentile(hundred, percent)), [50, 95, 99]);
  assert.deepEqual([50, 95].map((percent) => percentile([10, 20, 30, 40], percent)), [20, 40]);
});

Deno.test("a sum of decimal costs is the decimal sum", async () => {
  await holds(fc.array(fc.nat(99_999), { maxLength: 200, size: "max" }), (microdollars) => {
    const sum = new Sum();
    for (const amount of microdollars) sum.add(amount / 1e6);
    assert.equal(sum.value, microdollars.reduce((a, b) => a + b, 0) / 1e6);
  });
});

const metricsAt = (calls, prices) => usageMetrics(calls.map((call) => chargeFor(call, { prices })));

Deno.test("writes to the one-hour cache have a price of their own, or no cost is known", () => {
  const price = { input: 1, output: 1, cache_write: 1.25 };
  const call = { model: "m", input: 1000, output: 0, cacheWrite: 1000, cacheWrite1h: 600 };
  const cost = (more) => metricsAt([call], new Map([["m", { ...price, ...more }]])).cost_usd;
  assert.deepEqual([cost({ cache_write_1h: 2 }), cost({})], [0.0017, undefined]);
});

Deno.test("cost counts cached tokens at their own price, and needs a price for every model", () => {
  const prices = new Map([["m", { input: 2, output: 10, cache_read: 0.2 }]]);
  const call = { model: "m-20260101", input: 1000, output: 100, cacheRead: 500, cacheWrite: 100 };
  assert.deepEqual(metricsAt([call], prices), {
    input_tokens: 1000,
    output_tokens: 100,
    cost_usd: 0.0021,
  });
  assert.deepEqual(metricsAt([call, { model: "m-mini", input: 1, output: 1 }], prices), {
    input_tokens: 1001,
    output_tokens: 101,
  });
});
