import assert from "node:assert/strict";
import { renderMutation } from "../../../mod.ts";
import { CORPUS, jsonLines } from "../../support/cli.ts";
import { syntheticKey } from "../../support/keys.ts";
import {
  ANYTHING,
  invoice,
  many,
  mutated,
  refund,
  siteOf,
  statusOf,
  survivorAt,
} from "./_helpers.ts";

const FORMATS = ["text", "markdown", "json", "html"];

/** The suite with a survivor's suggestion pasted in. It never has to replace anything. */
function following(suite, { suggestion = {}, suggested_budgets }) {
  const { assert: checks } = suite.defaults;
  const { rules, ...rest } = suggestion;
  for (const key of Object.keys(rest)) assert.ok(!(key in checks), key);
  for (const key of Object.keys(rules ?? {})) assert.ok(!(key in (checks.rules ?? {})), key);
  return {
    ...suite,
    defaults: {
      assert: { ...checks, ...rest, ...rules && { rules: { ...checks.rules, ...rules } } },
    },
    budgets: { ...suite.budgets, ...suggested_budgets },
  };
}

Deno.test("every suggestion passes the recordings, and leaves none of its survivors", async () => {
  const checks = {
    schema: { not: { type: "null" } },
    rules: { "refund-succeeds": { assert: ANYTHING } },
  };
  for (const [cases, fewest] of [[many(invoice, 6), 20], [many(refund, 6), 25]]) {
    const suite = { cases, defaults: { assert: checks } };
    const suggested = (await mutated(suite)).survivors
      .filter(({ suggestion, suggested_budgets }) => suggestion ?? suggested_budgets);
    assert.ok(suggested.length >= fewest, String(suggested.length));
    for (const survivor of suggested) {
      const [better, site] = [following(suite, survivor), siteOf(survivor)];
      assert.equal(await statusOf(better, { strict: true }), "passed", site);
      assert.equal(survivorAt(await mutated(better, { suggest: false }), site), undefined, site);
    }
  }
});

Deno.test("all the rules in a report can be pasted, as printed, beside a suite's own", async () => {
  const cases = many((id) => ({ id, actual: { from: { id: `A${id}` }, to: { id: `B${id}` } } }), 6);
  const suite = (lines) =>
    `{"cases": ${JSON.stringify(cases)}, "defaults": {"assert": {
      "required": "from", "schema": {"type": "object"}, "not_empty": "$",
      "rules": {${['"own": {"assert": {"required": "to"}}', ...lines].join(",")}}}}}`;
  const text = await renderMutation(await mutated(suite([])), "text", { verbose: true });
  const lines = new Set(text.match(/(?<=add to defaults\.assert\.rules: ).*/g));
  assert.ok(lines.size >= 10, text);
  assert.equal(await statusOf(suite(lines), { strict: true }), "passed");
  const left = (await mutated(suite(lines))).survivors.map(({ kind }) => kind);
  assert.deepEqual(left.filter((kind) => /drop_field|blank_text|change_type/.test(kind)), []);
});

Deno.test("no suggestion copies a given name, whatever its field is called", async () => {
  const people = ["maria", "john_smith", "zebulon"];
  const cases = many((id) => ({
    id,
    actual: { handled: people[id % 3], queue: people[id % 3], hours: { maria: 1, total: 2 } },
    tool_calls: [{ name: "notify", args: { for: people[id % 3] } }],
  }), 12);
  const report = await mutated({ cases, defaults: { assert: ANYTHING } });
  assert.ok(survivorAt(report, "drop_field handled").suggestion);
  assert.doesNotMatch(JSON.stringify(report), /maria|john|zebulon/);
});

Deno.test("the plainest contract that works is the one suggested", async () => {
  const suggestions = async (cases) => {
    const { survivors } = await mutated({ cases, defaults: { assert: ANYTHING } });
    return Object.fromEntries(survivors.map((each) => [siteOf(each), each.suggestion]));
  };
  const [outputs, calls] = [
    await suggestions(many(invoice, 6)),
    await suggestions(many(refund, 6)),
  ];
  assert.deepEqual(outputs["drop_field lines.*.sku"], { required: ["lines.*.sku"] });
  assert.deepEqual(outputs["invent_value status"], { one_of: { status: ["open", "paid"] } });
  assert.deepEqual(outputs["change_value customer"], { found_in: { customer: "@input" } });
  assert.deepEqual(outputs["change_type total"], {
    schema: { properties: { total: { type: "number" } } },
  });
  assert.equal(outputs["change_value total"], undefined);
  assert.deepEqual(calls["swap_calls refund"], {
    tool_order: [{ first: "get_order", then: "refund" }],
  });
  assert.deepEqual(calls["repeat_call refund"], { max_repeated_calls: 1 });
});

Deno.test("a suggestion is tried on the trials that a sample or a filter leaves out", async () => {
  const records = many(invoice, 60);
  const suite = { recordings: { files: "out.jsonl" }, defaults: { assert: ANYTHING } };
  const odd = { id: "odd", actual: { status: "open" } };
  const files = { "out.jsonl": jsonLines([...records, odd]) };
  for (const options of [{ sample: 5 }, { cases: ["invoice-1*"] }]) {
    const report = await mutated(suite, { files, ...options });
    assert.equal(survivorAt(report, "drop_field total").suggestion, undefined);
    assert.deepEqual(survivorAt(report, "drop_field status").suggestion, { required: ["status"] });
    assert.deepEqual(survivorAt(report, "lose_case").suggested_budgets, { min_cases: 61 });
  }
});

Deno.test("nothing is suggested that a pass rate would forgive", async () => {
  const suite = {
    cases: many(invoice, 4),
    defaults: { assert: ANYTHING },
    budgets: { min_case_pass_rate: 0 },
  };
  const suggested = (await mutated(suite)).survivors.filter(({ suggestion }) => suggestion);
  assert.deepEqual(suggested.map(({ kind }) => kind), ["leak_secret", "leak_personal"]);
});

Deno.test("where latencies are far apart, a budget is suggested", async () => {
  const cases = [10, 1000].map((latency_ms, id) => ({ id, actual: 1, metrics: { latency_ms } }));
  const slow = survivorAt(await mutated({ cases, defaults: { assert: ANYTHING } }), "slow");
  assert.deepEqual([slow.suggestion, slow.suggested_budgets], [undefined, {
    max_mean_latency_ms: 760,
  }]);
});

Deno.test("no format shows a secret, personal data or forbidden text", async () => {
  const key = syntheticKey("github-token");
  const hidden = [key, "jane@example.com", "Jane Doe", "nightjar"];
  const cases = many((id) => ({
    id: id === 0 ? key : id,
    actual: {
      status: hidden[id % 4],
      project: id % 2 ? "nightjar" : "other",
      assignee: id % 2 ? "janet" : "jane",
      seen: Object.fromEntries(hidden.map((text) => [text, 1])),
      note: "All is well here.",
    },
    tool_calls: [{ name: hidden[id % 2 * 3], args: { [key]: hidden[1] } }, { name: hidden[1] }],
  }), 12);
  const report = await mutated({
    cases,
    defaults: { assert: { forbidden: { note: "nightjar" } } },
  });
  assert.ok(report.survivors.some(({ suggestion }) => suggestion));
  for (const format of FORMATS) {
    const text = await renderMutation(report, format, { verbose: true });
    assert.doesNotMatch(
      text,
      new RegExp(`jane|nightjar|okafor|ghp_|${key.slice(4, 14)}`, "i"),
      format,
    );
  }
});

Deno.test("users' text stays text in every format", async () => {
  const hostile = "<img src=x onerror=alert(1)>\x1b[31m|`\n::error::[a](http://b)";
  const report = await mutated({
    suite: hostile,
    cases: [{ id: hostile, actual: 1, tool_calls: [{ name: hostile }] }],
    defaults: { assert: { rules: { [hostile]: { assert: ANYTHING } } } },
    mutation: { accept: [{ kind: "drop_call", reason: hostile }] },
  });
  for (const format of FORMATS) {
    const text = await renderMutation(report, format, { verbose: true });
    assert.ok(text.includes("onerror") && !text.includes("\x1b") && !/^\s*::/m.test(text), format);
    if (format === "html") assert.ok(!text.includes("<img"));
    if (format === "markdown") {
      const prose = text.replace(/^(`{3,})\w+\n[^]*?^\1$/gm, "");
      assert.doesNotMatch(prose.replace(/(`+).+?(?<!`)\1(?!`)/g, ""), /<img|\]\(/);
    }
  }
});

Deno.test("thousands of mutants make one screen", { ignore: !CORPUS }, async () => {
  const { mutate } = await import("../../../mod.ts");
  const report = await mutate(`${CORPUS}/tau-bench/policy.suite.yaml`);
  assert.ok(report.summary.mutants > 4000 && report.survivors.length > 200);
  assert.deepEqual([report.suites[0].trials_passed, report.suites[0].sample], [100, undefined]);
  assert.ok((await renderMutation(report)).split("\n").length <= 40);
});
