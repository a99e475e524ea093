import assert from "node:assert/strict";
import { compare, loadSuite, renderComparison } from "../../../mod.ts";
import { CORPUS, jsonLines, project } from "../../support/cli.ts";
import { syntheticKey } from "../../support/keys.ts";
import { outline } from "./_helpers.ts";

const records = (answers) =>
  jsonLines(Object.entries(answers).map(([id, actual]) => ({ id, actual })));

const SUITE = {
  recordings: { files: ["new.jsonl"] },
  defaults: { assert: { equals: { $: "yes" } } },
};

function sides(before, after, suite = SUITE) {
  return project({
    "s.suite.json": suite,
    "old.jsonl": records(before),
    "new.jsonl": records(after),
  });
}

const against = (scratch, options) =>
  compare(scratch.path("s.suite.json"), { base: [scratch.path("old.jsonl")], ...options });

Deno.test("the sides are named by their files, and no format speaks of a baseline", async () => {
  using scratch = sides({ a: "yes", b: "no", c: "no" }, { a: "no", b: "yes", c: "no" });
  for (const format of ["text", "markdown", "html", "junit"]) {
    const args = ["compare", "s.suite.json", "--base", "old.jsonl", "--format", format];
    const { code, stdout } = await scratch.run(args);
    assert.equal(code, 1);
    assert.match(stdout, /old\.jsonl → new\.jsonl/);
    assert.match(stdout, /\(- old\.jsonl, \+ new\.jsonl\)/);
    assert.match(stdout, /Too few cases moved .* 1 case fell and 1 rose/);
    assert.doesNotMatch(stdout.replace(/<style>.*/, ""), /baseline|today|approve/i, format);
  }
});

Deno.test("a pass rate that fell by errors alone is not called the same", async () => {
  using scratch = sides({ a: "yes", b: "yes" }, {});
  scratch.write(
    "new.jsonl",
    jsonLines([{ id: "a", error: "timeout" }, { id: "b", actual: "yes" }]),
  );
  const text = await renderComparison(await against(scratch));
  assert.match(text, /100% → 50%[^]*The pass rate of answered trials is the same in every case/);
});

Deno.test("under --format github, the comparison goes into the job's summary", async () => {
  using scratch = sides({ a: "yes" }, { a: "no" });
  const env = { GITHUB_STEP_SUMMARY: scratch.path("summary.md") };
  const args = ["compare", "s.suite.json", "--base", "old.jsonl", "--format", "github"];
  const { code, stdout } = await scratch.run(args, { env });
  assert.equal(code, 1);
  assert.match(stdout, /^::error file=.*s.suite.json,line=/m);
  assert.match(scratch.read("summary.md"), /^## AgentProof s · FAIL · 1 regressed/);
});

Deno.test("a case that the base has no record of is new, and a filter may select it", async () => {
  const suite = { ...SUITE, cases: [{ id: "a" }, { id: "b" }] };
  using scratch = sides({ a: "yes", z: "yes" }, { a: "yes", b: "no" }, suite);
  assert.equal(outline(await against(scratch)), "failed z:missing! b:new!");
  assert.equal(outline(await against(scratch, { cases: ["a", "b"] })), "failed b:new!");
});

Deno.test("a leak in the base excuses none today, and is not shown", async () => {
  const key = syntheticKey("github-token");
  const suite = { ...SUITE, defaults: { assert: { no_secrets: true } } };
  using scratch = sides({ a: key, b: key }, { a: key, b: "fine" }, suite);
  const comparison = await against(scratch, { significance: 0.05 });
  assert.equal(outline(comparison), "failed a:regressed! b:fixed");
  assert.ok(!JSON.stringify(comparison).includes(key.slice(-20)));
});

Deno.test("a base that gives nothing to compare with is exit 2", async () => {
  using scratch = sides({ z: "yes" }, { a: "yes" });
  scratch.write("empty.jsonl", "");
  scratch.write("errors.jsonl", jsonLines([{ id: "a", error: "timeout" }]));
  const refusals = [
    [["--base", "old.jsonl"], /no case is in both old.jsonl and new.jsonl[^]*same ids/],
    [["--base", "lost.jsonl"], /no file matches lost.jsonl[^]*correct the path/],
    [["--base", "empty.jsonl"], /empty/],
    [["--base", "errors.jsonl"], /every trial in errors.jsonl errored[^]*record the base again/],
    [["--base", "old.jsonl", "--baseline", "b.json"], /both name the other side[^]*keep --base/],
    [["--base", "-", "--recordings", "-"], /read only once/],
    [["--base", "old.jsonl", "--output", "old.jsonl"], /old.jsonl/],
  ];
  await Promise.all(refusals.map(async ([flags, message]) => {
    const { code, stdout, stderr } = await scratch.run(["compare", "s.suite.json", ...flags]);
    assert.deepEqual([code, stdout], [2, ""], flags.join(" "));
    assert.match(stderr, message);
  }));
  assert.equal(scratch.read("old.jsonl"), records({ z: "yes" }));
});

Deno.test("a file on both sides is a warning", async () => {
  using scratch = sides({ a: "yes" }, { b: "yes" }, {
    ...SUITE,
    recordings: { files: ["*.jsonl"] },
  });
  assert.match((await against(scratch)).warnings[0].message, /^both sides read .*old\.jsonl$/);
  assert.equal((await against(scratch, { strict: true })).status, "failed");
});

Deno.test("the base takes the place of the files of cases, where those hold the answers", async () => {
  using scratch = project({
    "evals/s.suite.json": {
      cases: { files: ["new.csv"], map: { actual: "said" } },
      defaults: SUITE.defaults,
    },
    "evals/new.csv": "id,said\na,no\nb,yes\n",
    "old-1.csv": "id,said\na,yes\n",
    "old-2.csv": "id,said\nb,no\n",
  });
  const flags = ["--base", "old-1.csv", "--base", "old-2.csv"];
  assert.match(
    (await scratch.run(["compare", "evals/s.suite.json", ...flags])).stdout,
    /FAIL · 1 regressed · 1 fixed\nold-1.csv and old-2.csv → evals.new.csv\n/,
  );
  const loaded = await loadSuite(scratch.path("evals/s.suite.json"));
  const comparison = await compare(loaded, { base: [scratch.path("old-*.csv")] });
  assert.equal(outline(comparison), "failed a:regressed! b:fixed");
  await assert.rejects(compare(loaded, { base: ["lost.csv"] }), /no file matches lost.csv/);
});

Deno.test("on SST-2, from the LSTM to the CNN", { ignore: !CORPUS }, async () => {
  const rows = Deno.readTextFileSync(`${CORPUS}/labelled/sst2.csv`).trim().split(/\r?\n/).slice(1)
    .map((line) => line.split(","));
  const file = (at) =>
    `id,gold,said\n${rows.map((row) => `${row[0]},${row[1]},${row[at]}\n`).join("")}`;
  const scored = {
    cases: { files: ["cnn.csv"], map: { expected: "gold", actual: "said" } },
    scores: { mood: { by: "classification", min: { accuracy: 0.8 } } },
  };
  const defaults = { assert: { equals: { $: { $from: "@expected" } } } };
  using scratch = project({
    "s.suite.json": { ...scored, defaults },
    "lstm.csv": file(2),
    "cnn.csv": file(3),
  });
  const base = [scratch.path("lstm.csv")];
  const { summary, chance, score_movements: [{ before, after }] } = await against(scratch, {
    base,
  });
  assert.deepEqual([summary.regressed, summary.fixed, chance.verdict], [101, 59, "worse"]);
  assert.deepEqual([before, after].map((side) => side.macro_f1.toFixed(6)), [
    "0.880270",
    "0.857174",
  ]);

  scratch.write("s.suite.json", scored);
  assert.match(
    await renderComparison(await against(scratch, { base })),
    /The fall in the accuracy of mood is more than chance: 101 cases fell and 59 rose \(p = 0.00112,/,
  );
});

Deno.test("a case that had checks of its own, and is gone, is missing", async () => {
  const suite = { ...SUITE, defaults: {}, cases: [{ id: "a", assert: { not_empty: "$" } }] };
  using scratch = sides({ a: "yes", b: "yes" }, { a: "yes" }, suite);
  assert.equal(outline(await against(scratch)), "failed b:missing!");
});
