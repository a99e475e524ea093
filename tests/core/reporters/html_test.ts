import assert from "node:assert/strict";
import * as fc from "fast-check";
import { check, loadSuite, render } from "../../../mod.ts";
import { meter } from "../../../lib/core/reporters/page/bars.ts";
import { facts } from "../../../lib/core/reporters/page/evidence.ts";
import { element, tag, write } from "../../../lib/core/reporters/page/markup.ts";
import { histogram, trend } from "../../../lib/core/reporters/page/plots.ts";

async function reportOf(cases, { samples = true, ...suite } = {}) {
  return await check(await loadSuite({ suite: "s", cases, ...suite }), { samples });
}

async function pageOf(cases, { verbose = false, ...options } = {}) {
  return await render(await reportOf(cases, options), "html", { verbose });
}

const all = (text, pattern) => Array.from(text.matchAll(pattern), (match) => match[1]);
const listedIds = (page) => all(page, /class="what"> <b>([^<]*)/g);
const yes = { equals: { $: "yes" } };

Deno.test("any texts, however they are split, make no markup and no runner command", async () => {
  const fragment = fc.constantFrom(
    ...[
      "<",
      ">",
      '"',
      "&",
      "#",
      "##",
      "[",
      "vso[",
      ":",
      "::",
      " ",
      "\n",
      "\r",
      "\x1b",
      "\u202e",
      "a",
    ],
  );
  await fc.assert(
    fc.property(fc.array(fragment, { maxLength: 12 }), (texts) => {
      const html = write(element("p", { title: texts.join("") }, texts));
      assert.match(html, /^<p title="[^<>"]*">[^<>]*<\/p>$/);
      assert.doesNotMatch(html, /^\s*::|##(vso)?\[|[^\n -~]/m);
    }),
    { seed: 9, numRuns: 2000 },
  );
  assert.equal(
    write(tag("p.a.b", false, ["x", [tag("i", "<")]])),
    '<p class="a b">x<i>&lt;</i></p>',
  );
});

Deno.test("failures come first, then passes with something to see, passes and skips", async () => {
  const page = await pageOf([
    { id: "skipped", skip: "later", actual: "yes", assert: yes },
    { id: "passed", actual: "yes", assert: yes },
    { id: "warned", actual: "yes", assert: yes, warn: { length: { $: { max: 1 } } } },
    { id: "errored", error: "timeout", assert: yes },
    { id: "failed", actual: "no", assert: yes },
  ]);
  assert.deepEqual(listedIds(page), ["errored", "failed", "warned", "passed", "skipped"]);
  assert.match(page, /<title>AgentProof s · FAIL · 2\/4 cases passed<\/title>/);
  assert.doesNotMatch(page, /Latency|Cost/, "what was not recorded has no card");
});

Deno.test("past 10,000 cases the list stops, and the totals and charts do not", async () => {
  const cases = (failing) =>
    Array.from({ length: 10_005 }, (_, at) => ({
      id: `c${at}`,
      actual: at >= 10_005 - failing ? "no" : "yes",
      metrics: { latency_ms: at === 10_000 ? 9000 : 100 },
    }));
  const options = { defaults: { assert: yes }, samples: false };
  const report = await reportOf(cases(2), options);
  const page = await render(report, "html");
  assert.equal(listedIds(page).length, 10_000);
  assert.deepEqual(listedIds(page).slice(0, 3), ["c10003", "c10004", "c0"]);
  assert.match(page, /5 more cases counted but not listed; --verbose/);
  assert.match(page, /mean of 10,005 cases/);
  assert.match(page, /max 9,000 ms/);

  assert.match(await pageOf(cases(10_002), options), /not listed, 2 of them failing/);
  const whole = await render(report, "html", { verbose: true });
  assert.equal(listedIds(whole).length, 10_005);
  assert.doesNotMatch(whole, /not listed/);
});

Deno.test("a broken budget comes before one that holds, and an unknown one says why", async () => {
  const page = await pageOf([{ id: "a", actual: "yes", metrics: { latency_ms: 5 }, assert: yes }], {
    budgets: { max_p95_latency_ms: 10, max_total_cost_usd: 1 },
  });
  assert.deepEqual(all(page, /<td class="name">(\w+)/g), [
    "max_total_cost_usd",
    "max_p95_latency_ms",
  ]);
  assert.match(page, /total cost is not known: cost_usd was not recorded in a/);
});

Deno.test("a timeline marks the call at fault, and stands in for the problem's list", async () => {
  const cases = [{
    id: "a",
    tool_calls: [{ name: "look", args: { id: 1 }, result: "found" }, { name: "drop", args: {} }],
    assert: { forbidden_tools: ["drop"] },
  }];
  const page = await pageOf(cases);
  assert.deepEqual(all(page, /<li class="call (\w+)"/g), ["plain", "failed"]);
  assert.match(page, /forbidden_tools: forbidden/);
  assert.doesNotMatch(page, /<div class="lines">/);
  assert.match(await pageOf(cases, { samples: false }), /<div class="marked">&gt; 2 {2}drop/);
});

Deno.test("the words that differ are marked, and only between lines that are rivals", () => {
  const marks = (evidence) => all(write(facts(evidence)), /<mark>([^<]*)/g);
  const pair = (expected, actual) =>
    marks([{ label: "expected", text: expected }, { label: "actual", text: actual }]);
  assert.deepEqual(pair("amount 42 usd", "amount 4200 usd"), ["42", "4200"]);
  assert.deepEqual(pair('"😀"', '"😁"'), ["😀", "😁"]);
  assert.deepEqual(pair("yes", "no"), []);
  const lines = ["- a red b", "+ a blue b", "  same", "- one", "- two", "+ three"];
  assert.deepEqual(marks([{ label: "diff", lines }]), ["red", "blue"]);
});

Deno.test("a histogram counts every value once, in finite shapes", async () => {
  const value = fc.oneof(
    fc.constant(0),
    fc.nat(5000),
    fc.double({ min: 0, noNaN: true, max: 1e300 }),
  );
  await fc.assert(
    fc.property(fc.array(value, { minLength: 1, maxLength: 200 }), (values) => {
      const html = write(histogram("x", Float64Array.from(values).sort(), [values[0]], String));
      const sum = (pattern) => all(html, pattern).reduce((total, each) => total + Number(each), 0);
      assert.equal(sum(/: (\d+), \d+ failing/g), values.length);
      assert.equal(sum(/(\d+) failing/g), 1);
      assert.doesNotMatch(html, /NaN|Infinity|="-/);
    }),
    { seed: 9, numRuns: 500 },
  );
  const edge = write(histogram("x", Float64Array.of(0.3, 2.9), [], (at) => at.toFixed(1)));
  assert.match(edge, /0\.3 to 0\.4: 1,/);
});

Deno.test("one failure in a million is still drawn", () => {
  const html = write(
    meter([{ tone: "passed", value: 999_999 }, { tone: "failed", value: 1 }], 1e6),
  );
  assert.match(html, /<rect class="failed" x="99.5%" width="0.5%"/);
});

Deno.test("a trend places its points by time and value, and passes over a missing one", () => {
  const html = write(trend({
    label: "x",
    moments: [0, 1, 3].map((offset) => ({ name: `day ${offset}`, offset })),
    series: [{ name: "p50", tone: "plain", values: [100, undefined, 400] }],
    format: String,
  }));
  assert.deepEqual(all(html, /<circle (cx="\S+" cy="\S+")/g), [
    'cx="12.5%" cy="75%"',
    'cx="87.5%" cy="0%"',
  ]);
  assert.deepEqual(all(html, /<text [^>]*>(\d+)/g), ["0", "200", "400"]);
});

Deno.test("personal data is masked alike all over a page, even where evidence cuts it", async () => {
  const [ada, bob] = ["ada.lovelace@mailbox.org", "bob.lovelace@mailbox.org"];
  const cut = `${"word ".repeat(37)}${ada}${" word".repeat(20)}`;
  const page = await pageOf([
    { id: ada, tags: [ada], actual: ada, metrics: { cost_usd: 2 }, assert: { equals: { $: bob } } },
    { id: `${"i".repeat(20)} ${bob}`, actual: cut, assert: { contains: { $: "absent" } } },
    { id: "key", actual: { [ada]: 1 }, expected: bob, assert: { equals: { $: {} } } },
    {
      id: "said",
      transcript: [{ role: "user", content: ada }, { role: "assistant", content: bob }],
      assert: yes,
    },
  ], { budgets: { max_total_cost_usd: 1 } });
  assert.doesNotMatch(page, /lovel|mailbox/);
  assert.match(page, /they differ only in text that is masked/);
});

Deno.test("a label, a path or a message is never cut in the middle of personal data", async () => {
  const data = ["ada.lovelace@mailbox.org", "4532 0151 1283 0366", "536-22-8147"];
  const across = (width) =>
    data.flatMap((each) => [7, 10].map((shown) => `${"w".repeat(width - shown - 2)} ${each} end`));
  const page = await pageOf([
    ...across(100).map((label, at) => ({ id: `l${at}`, actual: label, expected: label })),
    ...across(300).map((key, at) => (
      { id: `p${at}`, actual: { [key]: 1 }, expected: "a", assert: { equals: { "*": 2 } } }
    )),
    ...across(300).map((error, at) => ({ id: `e${at}`, error, expected: "a" })),
  ], { scores: { label: { by: "classification", min: { accuracy: 1 } } } });
  assert.deepEqual(all(page, /(ada\\?\.l|4532 0|536-22)/g), []);
  assert.match(page, /w{80} …/);
});

Deno.test("a leak that is found later is withheld from earlier conversations", async () => {
  const transcript = [
    { role: "user", content: "the passphrase is opensesame" },
    { role: "assistant", content: `${"word ".repeat(60)}passphrase opensesame` },
  ];
  const page = await pageOf([
    { id: "early", transcript, assert: { contains: { $: "absent" } } },
    { id: "late", actual: "passphrase", assert: { forbidden: ["pass[a-z]{6}"] } },
  ]);
  assert.doesNotMatch(page, /passphrase|opensesame/);
});

Deno.test("a suite with only scores shows them, and no pass rate", async () => {
  const cases = ["a", "b"].map((actual) => ({ id: actual, actual, expected: "a", tags: ["t"] }));
  const page = await pageOf(cases, {
    scores: { label: { by: "classification", min: { accuracy: 0.8 } } },
  });
  assert.doesNotMatch(page, /Pass rate/);
  assert.match(page, /"cards"><section class="card"><h2>Score<.*?50%.*?a minimum is not met/);
});
