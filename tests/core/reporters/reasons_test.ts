import assert from "node:assert/strict";
import { check, loadSuite, render, renderComparison } from "../../../mod.ts";
import { compared, many, scored } from "../../features/baseline/_helpers.ts";
import { checked } from "../../support/suites.ts";

const RIGHT = { category: "billing", priority: "high", team: "money" };
const wrongField = (at) => at < 50 ? "team" : at < 200 ? "category" : at < 300 ? "priority" : "";
const tickets = (count, assert, isRight = false) => ({
  defaults: { assert },
  cases: many(count, (id, at) => ({
    id,
    actual: isRight || !wrongField(at) ? RIGHT : { ...RIGHT, [wrongField(at)]: "other" },
  })),
});
const outline = ({ reasons }) => reasons.map(({ cases, rule, path }) => `${cases} ${rule} ${path}`);
const reasonsOf = async (suite, options) =>
  outline((await checked(suite, options)).report.suites[0]);

Deno.test("different fields of one equals are different reasons, however it is written", async () => {
  for (const equals of [RIGHT, { $: RIGHT }]) {
    const { report } = await checked(tickets(10_000, { equals }));
    const reason = (path, cases, first) => (
      {
        rule: "equals",
        code: "not_equal",
        path,
        cases,
        examples: [0, 1, 2].map((at) => `c${first + at}`),
      }
    );
    assert.deepEqual(JSON.parse(await render(report, "json")).suites[0].reasons, [
      reason("category", 150, 50),
      reason("priority", 100, 200),
      reason("team", 50, 0),
    ]);
    const lines = (await render(report, "text")).trimEnd().split("\n");
    assert.deepEqual(lines.slice(-6), [
      "Why 300 cases did not pass:",
      "  150  equals · category is not the expected value (c50, c51, c52, …)",
      "  100  equals · priority is not the expected value (c200, c201, c202, …)",
      "   50  equals · team is not the expected value (c0, c1, c2, …)",
      "",
      "AgentProof a · FAIL · 9700/10000 cases passed",
    ]);
    assert.equal(lines.filter((line) => line.startsWith("FAIL")).length, 9);
    assert.match(await render(report, "markdown"), /\| 150 \| equals \| category is [^]*### FAIL/);
  }
});

Deno.test("a case counts once for a reason, and only if it failed for it", async () => {
  const items = (...prices) => ({ items: prices.map((price) => ({ price })) });
  const suite = {
    defaults: { assert: { range: { "items.*.price": { min: 0 } } }, warn: { required: ["note"] } },
    cases: [
      { id: "twice", trials: [{ actual: items(-1, 1, -2) }, { actual: items(1, -3) }] },
      { id: "once", actual: items(1, 1, 1, -1) },
      { id: "forgiven", min_pass_rate: 0.5, trials: [{ actual: items(-1) }, { actual: items(1) }] },
      { id: "warned", actual: items(1) },
      { id: "lost" },
    ],
  };
  assert.deepEqual(await reasonsOf(suite), ["2 range items.*.price", "1 recording undefined"]);
  assert.ok((await reasonsOf(suite, { strict: true })).includes("1 required note"));
});

Deno.test("a small suite has no closing summary, and a few failures are all spelled out", async () => {
  const text = async (count, failing) => {
    const cases = many(count, (id, at) => ({ id, actual: at >= failing }));
    return await render(
      (await checked({ defaults: { assert: { equals: { $: true } } }, cases })).report,
    );
  };
  const [small, few] = [await text(20, 20), await text(21, 10)];
  assert.equal(small.match(/^FAIL /gm).length, 20);
  assert.doesNotMatch(small, /Why/);
  assert.equal(few.match(/^(PASS|FAIL) /gm).length, 21);
  assert.match(few, /\n {2}10 {2}equals · the output is not .*\n\nAgentProof a · FAIL .*\n$/);
});

Deno.test("a reason that first appears after 10,000 failures has its evidence and its trial", async () => {
  const cases = many(
    10_100,
    (id, at) => ({ id, actual: at < 10_099 ? { a: 0, b: 1 } : { a: 1, b: "rare" } }),
  );
  const suite = { defaults: { assert: { equals: { a: 1, b: 1 } } }, cases };
  const { report } = await checked(suite, { samples: true });
  assert.match(await render(report), /FAIL {2}c10099\n[^]*actual: "rare"/);
  const page = await render(report, "html");
  assert.match(page, /<b>c10099<\/b>.*Output.*rare/);
  assert.match(page, /99 more cases counted but not listed, 99 of them failing/);
});

Deno.test("reasons are bounded, lose no case, and never bury a leak", async () => {
  const cases = many(1500, (id) => ({ id, actual: { [id]: -1 } }));
  const { report } = await checked({
    defaults: { assert: { range: { "*": { min: 0 } }, forbidden: ["hunter2"] } },
    cases: [...cases, { id: "leaky", actual: { hunter2: 1 } }],
  });
  const { reasons } = report.suites[0];
  assert.equal(reasons.length, 1002);
  assert.equal(reasons.reduce((sum, { cases }) => sum + cases, 0), 1501);
  assert.match(await render(report), /1 {2}forbidden · .*\(leaky\)\n981 rarer reasons not listed/);
});

Deno.test("a leak that is found later is masked in the reasons of every format", async () => {
  const { report } = await checked({
    cases: [
      ...many(30, (id) => ({ id, actual: { hunter22: 1 }, assert: { equals: { $: {} } } })),
      { id: "leaky", actual: "code hunter22", assert: { forbidden: ["hunter\\d+"] } },
    ],
  }, { samples: true });
  assert.equal(outline(report.suites[0])[0], "30 equals [masked:forbidden]");
  for (const format of ["text", "markdown", "json", "html"]) {
    assert.doesNotMatch(await render(report, format), /hunter22/, format);
  }
});

Deno.test("a long comparison ends with what newly fails, after examples", async () => {
  const check = { equals: RIGHT };
  const comparison = await compared(tickets(400, check, true), tickets(400, check));
  assert.deepEqual(outline(comparison), [
    "150 equals category",
    "100 equals priority",
    "50 equals team",
  ]);
  const text = await renderComparison(comparison, "text");
  assert.equal(text.match(/^REGRESSED/gm).length, 9);
  assert.match(text, /291 more changes not listed, 291 of them failing/);
  assert.match(
    text,
    /\nWhat newly fails:\n {2}150 .*\n.*\n.*\n\nAgentProof s · FAIL · 300 regr.*\n$/,
  );
  assert.match(await renderComparison(comparison, "markdown"), /\| 150 \| equals \| category/);
  assert.equal((await renderComparison(comparison, "html")).match(/class="filter"/g).length, 3);
});

Deno.test("the end of a long report names the suite whose limit failed", async () => {
  const suites = await Promise.all([99, 1].map((min_cases) =>
    loadSuite({
      suite: `needs-${min_cases}`,
      budgets: { min_cases },
      defaults: { assert: { not_empty: ["$"] } },
      cases: Array.from({ length: 15 }, (_, at) => ({ id: `c${at}`, actual: "a" })),
    })
  ));
  assert.match(
    await render(await check(suites), "text"),
    /\n\nFAIL {2}needs-99 · budget min_cases\n\nAgentProof 2 suites · FAIL · 30\/30 cases passed\n$/,
  );
});

Deno.test("a reason leads with its rule's description, if its cases agree on that", async () => {
  const rule = (description) => ({
    rules: { r: { description, assert: { equals: { team: "money" } } } },
  });
  const suite = tickets(400, rule("Billing goes to the money team."));
  const { report } = await checked(suite);
  assert.match(
    await render(report, "text"),
    /^ +50 {2}Billing goes to the money team. · r · team is/m,
  );
  assert.match(
    await render(report, "markdown"),
    /^\| 50 \| Billing goes to the money team. · r \|/m,
  );
  assert.match(await render(report, "html"), /<button class="filter"[^>]*>Billing goes to the/);

  const cases = ["One.", "Another."].map((id) => ({ id, actual: { team: "" }, assert: rule(id) }));
  assert.equal((await checked({ cases })).report.suites[0].reasons[0].description, undefined);
});

Deno.test("a comparison counts every case that fails on both sides", async () => {
  const side = (...passes) => passes.map((each, at) => scored(`c${at}`, each, 4));
  const text = await renderComparison(await compared(side(2, 2, 2, 4), side(2, 3, 1, 0)), "text");
  assert.match(text, /^3 cases fail in the baseline too, and 1 of them got worse\.$/m);
});
