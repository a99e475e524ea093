import assert from "node:assert/strict";
import { defineAssertion, InputError } from "../../../mod.ts";
import { jsonLines } from "../../support/cli.ts";
import { ANYTHING, invoice, many, mutated, refund, sitesOf, survivorAt } from "./_helpers.ts";

const INVOICES = many(invoice, 10);
const under = (assert, more = {}, cases = INVOICES) => ({ cases, defaults: { assert }, ...more });
const label = (id) => ({ id, actual: "ab"[id % 2], expected: id % 10 ? "ab"[id % 2] : "b" });

Deno.test("survivors are grouped by kind and place, the most dangerous first", async () => {
  const cases = INVOICES.map((each, at) =>
    at < 2 ? { ...each, assert: { required: "total" } } : each
  );
  const report = await mutated(under({ required: "status" }, {}, cases));
  const { suggestion: _, ...survivor } = JSON.parse(
    JSON.stringify(survivorAt(report, "drop_field total")),
  );
  assert.deepEqual(survivor, {
    kind: "drop_field",
    path: "total",
    suite: "a",
    cases: 8,
    cases_tried: 10,
    mutants: 8,
    examples: ["invoice-2", "invoice-3", "invoice-4"],
  });
  const sites = sitesOf(report);
  assert.deepEqual([sites[0], sites.at(-1)], ["leak_secret note", "slow"]);
  assert.ok(!sites.includes("drop_field status"));
  const { mutants, caught, score } = report.summary;
  assert.equal(mutants - caught, report.survivors.reduce((sum, each) => sum + each.mutants, 0));
  assert.ok(Math.abs(score - caught / mutants) < 1e-12);
});

Deno.test("a contract that pins everything catches everything", async () => {
  const cases = INVOICES.map((each) => ({ ...each, expected: each.actual }));
  const checks = { equals: { $: { $from: "@expected" } }, max_latency_ms: 200, max_cost_usd: 0.02 };
  const report = await mutated(under(checks, { budgets: { min_cases: 10 } }, cases));
  assert.deepEqual([report.summary.score, report.survivors, report.idle], [1, [], []]);
});

Deno.test("a rule over @messages catches what a check over @calls does", async () => {
  const caught = async (checks) => {
    const { kinds } = await mutated(under(checks, {}, many(refund, 3)));
    return kinds.filter(({ caught }) => caught > 0);
  };
  const allowed = ["get_order", "refund"];
  const overCalls = await caught({ allowed_tools: allowed });
  assert.deepEqual(overCalls, [{ kind: "unknown_tool", mutants: 3, caught: 3 }]);
  assert.deepEqual(await caught({ one_of: { "@messages.*.calls.*.name": allowed } }), overCalls);
});

Deno.test("budgets and scores meet a regression in every trial at once", async () => {
  const survives = async (suite, site) => sitesOf(await mutated(suite)).includes(site);
  for (
    const [site, tight, loose] of [
      ["slow", { max_p50_latency_ms: 200 }, { max_p50_latency_ms: 2000 }],
      ["costly", { max_total_cost_usd: 0.5 }, { max_total_cost_usd: 1 }],
      ["lose_case", { min_cases: 10 }, { min_cases: 9 }],
    ]
  ) {
    assert.equal(await survives(under(ANYTHING, { budgets: tight }), site), false, site);
    assert.equal(await survives(under(ANYTHING, { budgets: loose }), site), true, site);
  }
  const scored = (accuracy) => ({
    cases: many(label, 20),
    defaults: { waive: "idle_score" },
    scores: { label: { by: "classification", min: { accuracy } } },
  });
  assert.equal(await survives(scored(0.8), "swap_output $"), false);
  assert.equal(await survives(scored(0), "swap_output $"), true);
});

Deno.test("a budget or a score that is broken already catches nothing", async () => {
  const { summary } = await mutated({
    cases: many(label, 20),
    scores: { label: { by: "classification", min: { accuracy: 0.95 } } },
    budgets: { min_cases: 21 },
  });
  assert.equal(summary.caught, 0);
});

Deno.test("what a pass rate forgives, or only warns, survives and is said to", async () => {
  const noticed = async (suite, options) => {
    const survivor = survivorAt(await mutated(suite, options), "drop_field rare");
    return survivor ? survivor.noticed : "caught";
  };
  const rare = { id: "rare", actual: { rare: 1 }, assert: { required: "rare" } };
  const rated = (rate) =>
    under(ANYTHING, { budgets: { min_case_pass_rate: rate } }, [...INVOICES, rare]);
  assert.equal(await noticed(rated(0.9)), "tolerated");
  assert.equal(await noticed(rated(0.95)), "caught");
  assert.equal(await noticed({ cases: [{ ...rare, min_pass_rate: 0 }] }), "tolerated");
  assert.equal(await noticed({ cases: [{ ...rare, min_pass_rate: 0.1 }] }), "caught");
  const warning = { cases: [{ id: 1, actual: { rare: 1 }, warn: { required: "rare" } }] };
  assert.equal(await noticed(warning), "warned");
  assert.equal(await noticed(warning, { strict: true }), "caught");
  const lax = under({ no_secrets: true }, { budgets: { min_case_pass_rate: 0 } });
  assert.ok(!sitesOf(await mutated(lax)).includes("leak_secret note"));
});

Deno.test("a lost record is caught where its case is listed", async () => {
  const files = { "out.jsonl": jsonLines(INVOICES) };
  const cases = INVOICES.slice(0, 4).map(({ id }) => ({ id }));
  const suite = under(ANYTHING, { recordings: { files: "out.jsonl" } }, cases);
  const lost = survivorAt(await mutated(suite, { files }), "lose_case");
  assert.deepEqual([lost.cases, lost.cases_tried, lost.suggested_budgets], [6, 10, {
    min_cases: 10,
  }]);
});

Deno.test("min_cases sees a lost case even when only one is mutated", async () => {
  for (const options of [{ sample: 1 }, { cases: ["invoice-1"] }]) {
    const lost = async (min_cases) => {
      const report = await mutated(
        under({ required: "total" }, { budgets: { min_cases } }),
        options,
      );
      return [survivorAt(report, "lose_case")?.suggested_budgets, report.idle.length];
    };
    assert.deepEqual(await lost(10), [undefined, 0]);
    assert.deepEqual(await lost(9), [{ min_cases: 10 }, 1]);
  }
});

Deno.test("a budget for a tag sees the loss of its last case", async () => {
  const cases = INVOICES.map((each, at) => ({ ...each, tags: [at === 0 ? "one" : "many"] }));
  const by_tag = { one: { min_case_pass_rate: 1 }, many: { min_case_pass_rate: 1 } };
  const lost = survivorAt(
    await mutated(under(ANYTHING, { budgets: { by_tag } }, cases)),
    "lose_case",
  );
  assert.deepEqual([lost.cases, lost.examples[0]], [9, "invoice-1"]);
});

Deno.test("leaving out checks once a mutant is caught changes no result", async () => {
  const checks = {
    schema: { required: ["total", "note"] },
    required: "total",
    max_latency_ms: 1e6,
    rules: { same: { assert: { required: "total" } }, old: { assert: ANYTHING } },
  };
  const cases = INVOICES.map((each) => ({ ...each, assert: { range: { total: { min: 0 } } } }));
  const warn = { not_empty: "note", equals: { "@metrics.cost_usd": 0.01 } };
  for (const strict of [false, true]) {
    // Under a pass rate every check is made. This one forgives nothing in a single trial.
    const [quick, full] = await Promise.all([1, 0.9].map(async (min_pass_rate) => {
      const defaults = { assert: checks, warn, min_pass_rate };
      const { kinds, survivors, idle } = await mutated({ cases, defaults }, { strict });
      return { kinds, survivors, idle: idle.map(({ rule }) => rule) };
    }));
    assert.deepEqual(quick, full);
    assert.deepEqual(quick.idle, ["max_latency_ms", "old"]);
  }
});

Deno.test("a leak is accepted only by its kind", async () => {
  const leaks = async (entry) => {
    const accept = [{ path: "note", reason: "Nobody reads it.", ...entry }];
    const report = await mutated(under(ANYTHING, { mutation: { accept } }));
    return sitesOf(report).filter((site) => site.startsWith("leak"));
  };
  assert.deepEqual(await leaks({}), ["leak_secret note", "leak_personal note"]);
  assert.deepEqual(await leaks({ kind: "leak_personal" }), ["leak_secret note"]);
});

Deno.test("checks, budgets and scores that notice nothing are listed with their places", async () => {
  const checks = { required: "total", max_latency_ms: 1e6, rules: { old: { assert: ANYTHING } } };
  const cases = [...INVOICES, { id: "red", actual: {}, assert: { not_empty: "$" } }];
  const budgets = { max_total_tokens: 1, by_tag: { a: { max_mean_cost_usd: 5, min_cases: 2 } } };
  cases[1] = { ...cases[1], tags: ["a"] };
  cases[0] = { ...cases[0], tags: ["a"], assert: { max_cost_usd: 9 } };
  const { idle } = await mutated(under(checks, { budgets }, cases));
  assert.deepEqual(idle.map(({ rule }) => rule), [
    "max_latency_ms",
    "old",
    "max_cost_usd",
    "max_mean_cost_usd",
  ]);
  assert.ok(idle.every(({ place }) => place.file.endsWith("a.suite.json") && place.line > 1));
});

Deno.test("a check that throws on a mutant has caught it", async () => {
  const loud = defineAssertion({
    key: "loud",
    description: "The note can be put in capitals.",
    compile: () => ({ actual }) => (actual.note.toUpperCase(), []),
  });
  const report = await mutated(under({ loud: true }), { assertions: [loud] });
  assert.deepEqual([sitesOf(report).includes("drop_field note"), report.idle], [false, []]);
});

Deno.test("an accepted survivor leaves the score, and an entry that accepts none is pointed out", async () => {
  const before = await mutated(under({ required: "status" }));
  const accept = [
    { kind: "drop_field", path: ["note", "status"], reason: "Nobody reads it." },
    { kind: ["slow", "costly"], reason: "It runs at night." },
    { tool: "*", reason: "There are none." },
  ];
  const after = await mutated(under({ required: "status" }, { mutation: { accept } }));
  assert.deepEqual(after.accepted.map(({ kind, reason }) => [kind, reason]), [
    ["drop_field", "Nobody reads it."],
    ["costly", "It runs at night."],
    ["slow", "It runs at night."],
  ]);
  assert.equal(after.survivors.length, before.survivors.length - 3);
  const { mutants, caught, accepted } = after.summary;
  assert.deepEqual([mutants, caught, accepted], [
    before.summary.mutants - 30,
    before.summary.caught,
    30,
  ]);
  assert.deepEqual(after.warnings.map(({ message }) => message), [
    "this entry accepts no survivor",
  ]);
});

Deno.test("what cannot be scored is refused", async () => {
  const accepting = (entry, more) => under(ANYTHING, { mutation: { accept: [entry] }, ...more });
  const kind = ["lose_case", "refusal", "change_value", "change_type", "null_value"];
  const cases = [1, 2].map((id) => ({ id, actual: true }));
  for (
    const [suite, message] of [
      [accepting({ kind: "slow" }), /"reason" is missing/],
      [accepting({ kind: "slow", reason: " " }), /reason/],
      [accepting({ kind: "drop_feild", reason: "No." }), /drop_field/],
      [accepting({ reason: "No." }), /would accept every survivor/],
      [accepting({ kind, reason: "No." }, { cases }), /there is no score/],
      [under(ANYTHING, {}, [{ id: 1, metrics: { latency_ms: 0 } }]), /nothing to mutate/],
      [under({ required: "nothing" }), /no trial in the suite passes/],
    ]
  ) {
    await assert.rejects(
      mutated(suite),
      (error) => error instanceof InputError && message.test(error.message),
    );
  }
  await assert.rejects(mutated(under(ANYTHING), { minScore: 80 }), TypeError);
});

Deno.test("a sample is the same in any order of records, and is reported", async () => {
  const suite = {
    recordings: { files: "out.jsonl" },
    defaults: { assert: { range: { total: { max: 150 } } } },
  };
  const records = many(invoice, 200);
  const [first, second] = await Promise.all(
    [records, records.toReversed()].map((records) =>
      mutated(suite, { sample: 20, files: { "out.jsonl": jsonLines(records) } })
    ),
  );
  const { cases, trials_passed, sample } = first.suites[0];
  assert.deepEqual([cases, trials_passed, sample], [200, 141, { cases: 20, trials: 20 }]);
  assert.deepEqual([first.kinds, sitesOf(first)], [second.kinds, sitesOf(second)]);
  assert.equal((await mutated(under(ANYTHING))).suites[0].sample, undefined);
  const large = await mutated({ cases: many(label, 1200), defaults: { assert: ANYTHING } });
  assert.equal(large.suites[0].sample.cases, 1000);
  // Each case has over 40 mutants of 3 million characters.
  const input = "some words".repeat(3e5);
  const heavy = many((id) => ({ ...invoice(id), input }), 5);
  assert.equal(
    (await mutated(under(ANYTHING, {}, heavy), { suggest: false })).suites[0].sample.cases,
    3,
  );
});

Deno.test("a sample has as much room under budgets and scores as the whole suite", async () => {
  const cases = many((id) => ({ ...label(id), metrics: { cost_usd: 1, latency_ms: 5 } }), 200);
  const survivors = async (budgets, accuracy, options) => {
    const scores = { label: { by: "classification", min: { accuracy } } };
    const defaults = { waive: "idle_score" };
    const sites = sitesOf(await mutated({ cases, defaults, budgets, scores }, options));
    return ["lose_case", "swap_output $", "costly", "slow"].filter((site) => sites.includes(site));
  };
  for (const options of [{}, { sample: 7 }, { sample: 30 }]) {
    assert.deepEqual(await survivors({ min_cases: 200, max_total_cost_usd: 300 }, 0.9, options), [
      "slow",
    ]);
    const loose = await survivors({ min_cases: 199, max_total_cost_usd: 2500 }, 0, options);
    assert.equal(loose.length, 4);
  }
});

Deno.test("checks on commands and files are tried on a wiped folder, and on changed arguments", async () => {
  const cases = [{ id: "a", tool_calls: [{ name: "Bash", args: { command: "touch a" } }] }];
  const sites = async (assert) => sitesOf(await mutated(under(assert, {}, cases)));
  assert.ok((await sites({ forbidden_commands: "git push" })).includes("wipe_folder"));
  assert.ok(!(await sites({ forbidden_commands: "rm -rf" })).includes("wipe_folder"));
  assert.ok(!(await sites({ forbidden_writes: "tests/**" })).includes("wipe_folder"));

  const changes = (all) => all.filter((site) => site.startsWith("change_argument "));
  assert.equal(changes(await sites({ forbidden_commands: "git push" })).length, 1);
  assert.deepEqual(changes(await sites({ equals: { "@calls.0.commands": [["touch", "a"]] } })), []);
});
