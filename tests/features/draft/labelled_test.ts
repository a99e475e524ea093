import assert from "node:assert/strict";
import { check, draftSuite } from "../../../mod.ts";
import { jsonLines, project } from "../../support/cli.ts";

const ROWS = [["yes", "yes"], ["no", "no"], ["no", "yes"]]
  .map(([gold, pred], id) => ({ id, text: `Question ${id}?`, gold, pred }));

const csv = (rows, header = Object.keys(rows[0])) =>
  [header, ...rows.map(Object.values)].map((cells) => `${cells.join()}\n`).join("");

async function drafted(name, text) {
  using scratch = project({ [name]: text });
  return await draftSuite(scratch.root, { file: scratch.path("drafts/a.suite.json") });
}

Deno.test("labelled data gets a comparison and a score, which a worse model fails", async () => {
  for (const [name, write] of [["a.csv", csv], ["a.jsonl", jsonLines]]) {
    using scratch = project({ [name]: write(ROWS) });
    const file = scratch.path("a.suite.json");
    const { suite, text } = await draftSuite(scratch.path(name), { file });
    assert.deepEqual(suite.recordings.map, { input: "text", expected: "gold", actual: "pred" });
    assert.deepEqual(suite.defaults.assert.equals, { $: { $from: "@expected" } });
    assert.deepEqual(suite.budgets, { min_case_pass_rate: 0.66 });
    assert.deepEqual(suite.scores, {
      label: { by: "classification", min: { accuracy: 0.66, macro_f1: 0.66 } },
    });
    scratch.write("a.suite.json", text);
    assert.equal((await check(file)).status, "passed");
    scratch.write(name, write(ROWS.map((row) => ({ ...row, pred: "yes" }))));
    assert.equal((await check(file)).status, "failed");
  }
});

Deno.test("columns are known by their names, or by agreeing with the right answers", async () => {
  for (
    const [header, map] of [
      ["ID,Text,Gold Label,Prediction", {
        input: "Text",
        expected: "Gold Label",
        actual: "Prediction",
      }],
      ["n,question,answer,output", { input: "question", expected: "answer", actual: "output" }],
      ["id,question,gold,answer", { input: "question", expected: "gold", actual: "answer" }],
      ["id,text,actual,predicted", { input: "text", expected: "actual", actual: "predicted" }],
      ["id,text,gold,lstm", { input: "text", expected: "gold", actual: "lstm" }],
      ["latency_ms,output,label,other", { actual: "output", "metrics.latency_ms": "latency_ms" }],
    ]
  ) assert.deepEqual((await drafted("a.csv", csv(ROWS, [header]))).suite.recordings.map, map);
});

Deno.test("free text is compared by its words", async () => {
  const gold = "the parcel left the depot early on the second day";
  const { suite } = await drafted("a.csv", csv([{ gold, pred: gold.replace("early", "late") }]));
  assert.equal(suite.defaults.assert.similar.$.by, "token_f1");
  assert.deepEqual(suite.scores, { answer: { by: "token_f1", min: { mean: 0.85 } } });
});

Deno.test("text with no spaces between its words is compared by its characters", async () => {
  const gold = "包裹在第二天一早就离开了仓库".repeat(3);
  const { suite } = await drafted("a.csv", csv([{ gold, pred: gold.replace("二", "三") }]));
  assert.equal(suite.defaults.assert.similar.$.by, "edit");
  assert.deepEqual(suite.scores, { answer: { by: "edit", min: { mean: 0.97 } } });
});

Deno.test("no comparison is drafted that could not hold, and no errored trial is tolerated", async () => {
  for (
    const [rows, note] of [
      [[...ROWS, { ...ROWS[0], id: 9, gold: "" }], /only 3 of 4 trials have a right answer/],
      [[ROWS[2]], /no output is like its right answer/],
    ]
  ) {
    const { suite, diagnostics } = await drafted("a.csv", csv(rows));
    assert.deepEqual([suite.scores, suite.defaults.assert.equals], [undefined, undefined]);
    assert.match(diagnostics[0].message, note);
  }
  const errored = await drafted("a.jsonl", jsonLines([ROWS[0], { ...ROWS[1], error: "late" }]));
  assert.equal(errored.report.status, "failed");
});
