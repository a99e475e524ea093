import assert from "node:assert/strict";
import { renderComparison } from "../../../mod.ts";
import { syntheticKey } from "../../support/keys.ts";
import { compared, many, outline, scored } from "./_helpers.ts";

const ANY = { required: ["$"] };
const NOISY = { significance: 0.05 };
const FORMATS = ["text", "markdown", "json", "junit"];
const saying = (actual, assert = ANY) => [{ id: "a", actual, assert }];
const outlined = async (...args) => outline(await compared(...args));

async function everyFormat(comparison) {
  const render = (format) => renderComparison(comparison, format, { verbose: true });
  return (await Promise.all(FORMATS.map(render))).join("");
}

Deno.test("cases are sorted by how they changed, and only the worse ones block", async () => {
  const same = [scored("same", 1), scored("red", 0)];
  const comparison = await compared(
    [...same, scored("fell", 3, 4), scored("rose", 1, 4), scored("gone", 0), ...saying(1)],
    [
      ...same,
      scored("fell", 2, 4),
      scored("rose", 2, 4),
      scored("n0", 0),
      scored("n1", 1),
      ...saying(2),
    ],
  );
  assert.equal(
    outline(comparison),
    "failed fell:regressed! gone:missing! n0:new! rose:fixed n1:new a:changed",
  );
  assert.deepEqual(comparison.summary, { regressed: 1, fixed: 1, missing: 1, new: 2, changed: 1 });
  assert.deepEqual(comparison.unchanged, ["red", "same"]);
  assert.deepEqual(comparison.known_failures.map(({ id }) => id), ["red", "rose"]);
});

Deno.test("neither a skip nor a lost recording slips through, at any significance", async () => {
  const [other, skip] = [scored("z", 1), { skip: "later" }];
  const unrecorded = { id: "a", assert: ANY };
  for (
    const [before, after, expected] of [
      [scored("a", 1), scored("a", 1, 1, skip), "failed a:missing!"],
      [scored("a", 0), scored("a", 0, 1, skip), "failed a:missing!"],
      [scored("a", 1), unrecorded, "failed a:regressed!"],
      [scored("a", 0), unrecorded, "failed a:regressed!"],
      [scored("a", 0, 1, skip), scored("a", 0), "failed a:new!"],
      [unrecorded, scored("a", 0), "failed a:regressed!"],
      [scored("a", 0, 1, skip), scored("a", 0, 1, skip), "passed"],
      [unrecorded, unrecorded, "passed"],
      [unrecorded, scored("a", 1), "passed a:fixed"],
    ]
  ) assert.equal(await outlined([before, other], [after, other], NOISY), expected);
});

Deno.test("a lower pass rate regresses although min_pass_rate tolerates it", async () => {
  const suite = (passes, min_pass_rate) => [scored("a", passes, 4, { min_pass_rate })];
  assert.equal(await outlined(suite(4, 0.5), suite(3, 0.5)), "failed a:regressed!");
  assert.equal(await outlined(suite(3, 0.5), suite(3, 1)), "failed a:regressed!");
  assert.equal(await outlined(suite(3, 1), suite(3, 0.5)), "passed a:fixed");
});

Deno.test("a warning regresses only under strict", async () => {
  const suite = (actual) => [{ id: "a", actual, warn: { equals: { $: 1 } } }];
  assert.equal(await outlined(suite(1), suite(2)), "passed a:changed");
  assert.equal(await outlined(suite(1), suite(2), { strict: true }), "failed a:regressed!");
});

Deno.test("a check that an error kept from being made is not said to hold", async () => {
  const checks = { equals: { $: 1 } };
  const { changes } = await compared(saying(2, checks), [{
    id: "a",
    error: "503",
    assert: checks,
  }]);
  assert.deepEqual(changes[0].newly_failing, [{ rule: "error" }]);
  assert.deepEqual(changes[0].no_longer_failing, []);
});

Deno.test("an approved security failure is named every time, and may not spread", async () => {
  const suite = (...outputs) => [{
    id: "a",
    min_pass_rate: 0,
    trials: outputs.map((actual) => ({ actual })),
    assert: { forbidden: ["xxx"], not_equals: { $: "no" } },
  }];
  const same = await compared(suite("xxx", "ok"), suite("ok", "xxx"), NOISY);
  assert.equal(outline(same), "passed");
  assert.match(await renderComparison(same), /failed security check or no recording: a\./);
  for (const [before, after] of [[["ok", "ok"], ["xxx", "ok"]], [["xxx", "no"], ["xxx", "xxx"]]]) {
    assert.equal(await outlined(suite(...before), suite(...after), NOISY), "failed a:regressed!");
  }
});

Deno.test("a broken budget fails, and a pass-rate budget excuses no regression", async () => {
  const suite = (min_case_pass_rate, passes) => ({
    budgets: { min_case_pass_rate },
    cases: many(4, (id, index) => scored(id, Number(index < passes))),
  });
  assert.equal(await outlined(suite(0.5, 3), suite(0.5, 3)), "passed");
  assert.equal(await outlined(suite(0.5, 3), suite(0.5, 2)), "failed c2:regressed!");
  assert.equal(await outlined(suite(0.75, 3), suite(0.75, 2), NOISY), "failed c2:regressed");
  assert.equal(await outlined(suite(0.9, 3), suite(0.9, 3)), "failed");
});

Deno.test("under significance, regressions block when the suite or their own trials say so", async () => {
  const suite = (failing) => many(20, (id, index) => scored(id, Number(index >= failing)));
  const few = await compared(suite(0), suite(4), NOISY);
  assert.equal(few.status, "passed");
  assert.match(await renderComparison(few), /Too little data to tell.*p = 0\.0625/);
  assert.equal((await compared(suite(0), suite(5), NOISY)).status, "failed");

  const beside = (passes, trials) => [...suite(0), scored("own", passes, trials)];
  assert.equal(await outlined(beside(6, 6), beside(0, 6), NOISY), "failed own:regressed!");
  // Alone, 1 in 252 would be enough; among 21 cases it is not.
  assert.equal(await outlined(beside(5, 5), beside(0, 5), NOISY), "passed own:regressed");
  assert.equal(await outlined(suite(0), beside(0, 1), NOISY), "failed own:new!");
});

Deno.test("under significance, many small rises do not hide large falls", async () => {
  const before = many(50, (id, index) => scored(id, index < 30 ? 10 : 9, 10));
  const after = many(50, (id, index) => scored(id, index < 30 ? 3 : 10, 10));
  const comparison = await compared(before, after, NOISY);
  assert.equal(comparison.changes.filter(({ blocking }) => blocking).length, 30);
  assert.match(await renderComparison(comparison), /got worse: of 50 cases, 30 fell and 20 rose/);
});

Deno.test("options that would pass everything are refused", async () => {
  for (const options of [{ significance: 0 }, { significance: NaN }, { maxCostIncrease: NaN }]) {
    await assert.rejects(compared(saying(1), saying(1), options), { name: "InputError" });
  }
});

Deno.test("filters do not call the other cases missing", async () => {
  const tags = ["t"];
  const before = ["a1", "a2", "untagged"].map((id) => scored(id, 1, 1, { tags })).concat(
    scored("b", 1),
  );
  const after = [scored("a1", 1, 1, { tags }), scored("untagged", 1)];
  assert.equal(await outlined(before, after, { cases: ["a1"] }), "passed");
  assert.equal(await outlined(before, after, { cases: ["a*"] }), "failed a2:missing!");
  assert.equal(await outlined(before, after, { tags }), "failed a2:missing! untagged:missing!");
});

Deno.test("failOnChange fails on outputs and calls, but for ignored paths", async () => {
  const suite = (id, result = id) => [{
    id: "a",
    actual: { id, items: [{ at: id, n: 1 }] },
    tool_calls: [{ name: "f", args: { nonce: id }, result }],
    assert: ANY,
  }];
  const paths = ["id", "items.-1.at", "@calls.*.args.nonce"];
  const ignoring = (ignore) => outlined(suite(1), suite(2), { failOnChange: true, ignore });
  assert.equal(await ignoring(paths), "passed");
  assert.equal(await ignoring(["$", "@calls"]), "passed");
  for (const left of paths) {
    assert.equal(await ignoring(paths.filter((path) => path !== left)), "failed a:changed!");
  }
  assert.equal(await outlined(suite(1), suite(1, "other"), { failOnChange: true }), "passed");
  await assert.rejects(ignoring(["a..b"]), /empty step/);
});

Deno.test("a baseline without outputs gates verdicts, and refuses failOnChange", async () => {
  const bare = { outputs: false };
  const comparison = await compared([scored("a", 1)], [scored("a", 0)], {}, bare);
  assert.equal(outline(comparison), "failed a:regressed!");
  assert.match(comparison.approve_command, / --no-outputs$/);
  await assert.rejects(
    compared(saying(1), saying(2), { failOnChange: true }, bare),
    /needs outputs/,
  );
});

Deno.test("diffs are by field, by line and by call", async () => {
  const diff = async (before, after) => {
    const suite = (trial) => [{ id: "a", ...trial, assert: { absent: ["@input"] } }];
    const { changes } = await compared(suite(before), suite(after));
    return changes[0].diff.flatMap(({ lines, text }) => lines ?? text);
  };
  const tools = (...names) => ({ tool_calls: names.map((name) => ({ name })) });
  const trials = (...outputs) => ({ trials: outputs.map((actual) => ({ actual })) });
  assert.deepEqual(await diff({ actual: { a: [1], b: 1 } }, { actual: { a: ["1"], c: 1 } }), [
    "- a.0: 1",
    '+ a.0: "1"',
    "- b: 1",
    "+ c: 1",
  ]);
  assert.deepEqual(await diff({ actual: "a\nb" }, { actual: "a\nc" }), ["  a", "- b", "+ c"]);
  assert.deepEqual(await diff(tools("b"), tools("a", "b")), ["+ a {}", "  b {}"]);
  assert.deepEqual(await diff({ actual: null }, tools()), [
    "- null",
    "+ (not recorded)",
    "- (not recorded)",
    "+ (no calls)",
  ]);
  assert.deepEqual(await diff(trials(1, 2), trials(3, 1, 1)), [
    "- $: 2",
    "+ $: 3",
    "distinct outputs: 1 of today's 2 new, 1 of the baseline's 2 gone",
  ]);
});

Deno.test("a pattern added since approval does not print from the old baseline", async () => {
  const before = saying({ code: "hunter22", n: 1 }, { not_contains: { code: "hunter22" } });
  const comparison = await compared(
    before,
    saying({ code: "none", n: 2 }, { forbidden: ["^hunter\\d+"] }),
  );
  assert.equal(outline(comparison), "passed a:fixed");
  assert.doesNotMatch(await everyFormat(comparison), /hunter22/);
  assert.equal(comparison.changes[0].diff[0].lines[0], '- code: "[masked:forbidden]"');
});

Deno.test("what a pattern matches on one side is hidden on the other", async () => {
  const checks = { forbidden: ["(?<=pin )\\w+"] };
  const today = [{ ...saying("done", checks)[0], input: "my pin zebra" }];
  assert.doesNotMatch(await everyFormat(await compared(saying("use zebra"), today)), /zebra/);
  const echoed = await compared(saying("pin zebra"), saying("use zebra", checks));
  assert.doesNotMatch(await everyFormat(echoed), /zebra/);
});

Deno.test("masking alone never makes a change", async () => {
  const actual = { text: "mask catcat, forbidden \ufdd0 jo@shop.example", n: 12, ok: true };
  for (const pattern of ["mask", "forbidden", "\\bcat", "\\[", "(?<=:)\\w+", "\\d", ", \\S+"]) {
    // The pattern holds where it is checked, and still masks the rest.
    const checks = { forbidden: { ok: pattern } };
    for (const before of [ANY, checks]) {
      const after = saying({ ...actual, ok: false }, checks);
      const options = { failOnChange: true, ignore: ["ok"] };
      assert.equal(await outlined(saying(actual, before), after, options), "passed", pattern);
    }
  }
});

Deno.test("no format shows a credential or personal data, even in a failed check's evidence", async () => {
  const [key, address] = [syntheticKey(), "joanna.longname@shop.example"];
  const checks = { equals: { a: "x", b: "x" }, one_of: { b: ["x"] } };
  const after = saying({ a: `${key} ${address}`, b: `${"-".repeat(180)} ${address}` }, checks);
  const shown = await everyFormat(await compared(saying({ a: "x", b: "x" }, checks), after));
  assert.ok(!shown.includes(key.slice(-20)));
  assert.doesNotMatch(shown, /joanna/);
  assert.match(shown, /actual: .*\[masked:email\]/);
});

const costing = (id, ...costs) => ({
  id,
  trials: costs.map((cost_usd) => ({ actual: 1, metrics: { cost_usd } })),
  assert: ANY,
});

Deno.test("increases are per trial, over the cases in both", async () => {
  const after = [costing("a", 0.11, 0.11, 0.11), costing("new", 50)];
  const within = await compared([costing("a", 0.1)], after, { maxCostIncrease: 10 });
  assert.equal(within.status, "passed");
  assert.deepEqual(within.movements[1], {
    name: "cost_usd",
    unit: "usd",
    cases: 1,
    before: 0.1,
    after: 0.11,
    increase_percent: 10,
  });
  const over = await compared([costing("a", 1)], [costing("a", 1.1001)], { maxCostIncrease: 10 });
  assert.equal(over.status, "failed");
  assert.equal(over.limits[0].message, "mean cost rose by 10.01%, over the limit of 10%");
});

Deno.test("a limit never holds for want of its metric", async () => {
  const other = costing("z", 0);
  for (
    const [before, after, message] of [
      [costing("a", undefined), costing("a", 1), /not recorded in the baseline for a$/],
      [costing("a", 1), costing("a", 1, undefined), /not recorded today for a$/],
      [costing("a", 0), costing("a", 1), /rose from nothing/],
    ]
  ) {
    const { status, limits } = await compared([before, other], [after, other], {
      maxCostIncrease: 1e6,
    });
    assert.equal(status, "failed");
    assert.match(limits[0].message, message);
  }
  assert.equal(await outlined([other], [other], { maxCostIncrease: 0 }), "passed");
  assert.equal(await outlined([other], [other], { maxLatencyIncrease: 0 }), "failed");
});

Deno.test("Markdown fits a comment, with the blocking changes first and the command last", async () => {
  const suite = (word) => [
    ...many(600, (id) => ({ id, actual: `${word} `.repeat(40), assert: ANY })),
    { id: `z${"z".repeat(70_000)}`, actual: word, assert: { equals: { $: "old" } } },
  ];
  const markdown = await renderComparison(await compared(suite("old"), suite("new")), "markdown");
  assert.ok(markdown.length > 60_000 && markdown.length < 65_536, `${markdown.length}`);
  assert.match(/^### [A-Z]+ .*/m.exec(markdown)[0], /REGRESSED/);
  assert.match(markdown, /\d+ more changes not listed.*\n\nTo accept[^]*\n```\n$/);
});

Deno.test("recorded text stays text in every format", async () => {
  const text = "<b>@all</b> ```\n\u001b[2J\n::error::x";
  const suite = (actual) => [{ id: text, actual, assert: { equals: { $: "" } } }];
  const comparison = await compared(suite(""), suite(text));
  const shown = await everyFormat(comparison);
  assert.ok(!shown.includes("\u001b"));
  assert.doesNotMatch(shown, /^\s*::/m);
  assert.doesNotMatch(await renderComparison(comparison, "junit"), /<b>/);
  assert.match(
    await renderComparison(comparison, "markdown"),
    /### REGRESSED `<b>@all<\/b>` ```` ```[^]*\n````diff\n/,
  );
  assert.equal(JSON.parse(await renderComparison(comparison, "json")).changes[0].id, text);
});

Deno.test("JUnit fails what blocks, and skips what was approved as failing", async () => {
  const comparison = await compared(
    [scored("fell", 1), scored("red", 0), scored("same", 1)],
    [scored("fell", 0), scored("red", 0), scored("same", 1)],
    { maxCostIncrease: 1 },
  );
  const xml = await renderComparison(comparison, "junit");
  assert.match(xml, /tests="4" failures="2" errors="0" skipped="1"/);
  assert.deepEqual(
    Array.from(xml.matchAll(/ name="([^"]*)" time="0.000">\s*<(\w+)/g), (match) => match.slice(1)),
    [["fell", "failure"], ["red", "skipped"], ["limit max_cost_increase", "failure"]],
  );
});

Deno.test("another case's leak neither hides a change nor looks like one", async () => {
  const suite = (actual, section) => [
    { id: "echo", actual, assert: ANY },
    { id: "leak", actual: "zebra 77", assert: ANY, [section]: { forbidden: "zebra 77" } },
  ];
  for (const section of ["assert", "warn"]) {
    const before = suite("It is Zebra 77", section);
    assert.equal(await outlined(before, before, { failOnChange: true }), "passed");
    const after = suite("It is wrong", section);
    assert.equal(await outlined(before, after, { failOnChange: true }), "failed echo:changed!");
  }
});

Deno.test("SARIF and GitHub have an error for all that blocks, and none for the rest", async () => {
  const before = [scored("fell", 1), scored("gone", 1), scored("known", 0), scored("rose", 0)];
  const after = [scored("fell", 0), scored("known", 0), scored("rose", 1)];
  const levels = async (options) => {
    const comparison = await compared(before, after, options);
    const [{ results }] = JSON.parse(await renderComparison(comparison, "sarif")).runs;
    const commands = (await renderComparison(comparison, "github")).match(/^::\w+/gm);
    assert.deepEqual(commands, results.map(({ level }) => `::${level}`));
    return results.map(({ level, ruleId }) => `${level} ${ruleId}`);
  };
  assert.deepEqual(await levels(), ["error equals", "error missing"]);
  assert.deepEqual(await levels({ significance: 0.05, maxCostIncrease: 1 }), [
    "error max_cost_increase",
    "error missing",
    "warning equals",
  ]);
});
