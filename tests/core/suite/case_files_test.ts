import assert from "node:assert/strict";
import { check, loadSuite } from "../../../mod.ts";
import { CORPUS, jsonLines, project } from "../../support/cli.ts";
import { checked, refusal, statuses } from "../../support/suites.ts";

const ROWS = [
  { text: "Refund me", gold: "billing", pred: "billing", topic: "money" },
  { text: "It crashes", gold: "bug", pred: "billing", topic: "app" },
];
const CSV = "text,gold,pred,topic\nRefund me,billing,billing,money\nIt crashes,bug,billing,app\n";
const MAP = { input: "text", expected: "gold", actual: "pred", tags: "topic" };
const defaults = { assert: { equals: { $: { $from: "@expected" } } } };
const suite = (files, map = MAP, more = {}) => ({ cases: { files, map }, defaults, ...more });

Deno.test("cases and recordings read the same rows from every format, numbered from 1", async () => {
  const files = {
    "a.csv": CSV,
    "a.tsv": CSV.replaceAll(",", "\t"),
    "a.jsonl": jsonLines(ROWS),
    "a.json": ROWS,
  };
  for (const name of Object.keys(files)) {
    for (const key of ["cases", "recordings"]) {
      const all = { "s.json": { [key]: { files: name, map: MAP }, defaults }, ...files };
      assert.deepEqual(statuses(await checked(all)), { 1: "passed", 2: "failed" });
      assert.deepEqual(statuses(await checked(all, { tags: ["app"] })), { 2: "failed" });
      assert.deepEqual(statuses(await checked(all, { cases: ["1"] })), { 1: "passed" });
    }
  }
});

Deno.test("a row's tags and meta count only when they are mapped", async () => {
  const rows = jsonLines([{ actual: 1, tags: ["x", 7], meta: { n: 1 } }]);
  const terms = { defaults: { assert: { equals: { "@meta.n": 1 } } } };
  const plain = await checked({
    "s.json": { cases: { files: "a.jsonl" }, ...terms },
    "a.jsonl": rows,
  });
  assert.deepEqual([plain.status, plain.report.suites[0].tags], ["failed", []]);
  const mapped = await checked({
    "s.json": suite("a.jsonl", { tags: "tags", meta: "meta" }, terms),
    "a.jsonl": rows,
  });
  assert.equal(mapped.status, "passed");
  assert.deepEqual(mapped.report.suites[0].tags.map(({ tag }) => tag), ["7", "x"]);
});

Deno.test("cases from a file are joined with recordings by id, and never by position", async () => {
  const recordings = { files: "out.csv", map: { actual: "answer", tags: "kind" } };
  const files = { "s.json": suite("a.csv", { expected: "gold" }, { recordings }), "a.csv": CSV };
  const joined = await checked({ ...files, "out.csv": "id,answer,kind\n2,bug,new\n" });
  assert.deepEqual(statuses(joined), { 1: "errored", 2: "passed" });
  assert.match(joined.report.suites[0].warnings[0].message, /a tag that its case lacks/);
  const [mistake] = await refusal({ ...files, "out.csv": "answer,kind\nbilling,\nbug,\n" });
  assert.match(mistake, /^2:1 a record has no "id"/);
});

Deno.test("files of cases that could pass unchecked are refused", async () => {
  const plain = { cases: { files: "a.*" }, defaults };
  for (
    const [files, expected] of [
      [{}, /no file matches a\.\*/],
      [{ "a.csv": "id,actual\n1,a\n,b\n" }, /^3:1 a record has no "id", though others have/],
      [{ "a.csv": "id,actual\n,a\n2,b\n" }, /^2:1 a record has no "id", though others have/],
      [{ "a.csv": "id,actual\n1,a\n1,b\n" }, /^3:1 the id "1" is repeated \(it is also on line 2;/],
      [{ "a.csv": "actual\na\n", "a.jsonl": "" }, /the file is empty/],
      [{ "a.jsonl": '{"actual": 1, "assert": {}}' }, /^1:15 only a case has "assert"/],
      [{ "s.json": { cases: plain.cases }, "a.csv": "actual\na\nb\n" }, /there are no checks/],
      [{ "s.json": suite("-") }, /ordinary files/],
      [{ "s.json": { ...plain, cases: {} } }, /"files" is missing/],
      [
        { "s.json": suite("a.jsonl", { expected: "glod" }), "a.jsonl": jsonLines(ROWS) },
        /no record has "glod".*did you mean "gold"/,
      ],
    ]
  ) {
    const mistakes = await refusal({ "s.json": plain, ...files });
    assert.equal(mistakes.length, 1, mistakes.join("\n"));
    assert.match(mistakes[0], expected);
  }
});

Deno.test("loadSuite lists the rows, and no input holds the right answer", async () => {
  using scratch = project({ "a.jsonl": jsonLines([{ turns: ["Hi", "Hello"], expected: 1 }]) });
  for (
    const [map, input] of [
      [{ input: "$" }, { turns: ["Hi", "Hello"] }],
      [{ input: "turns", expected: "turns.-1" }, ["Hi"]],
      [{ "input.all": "$", "expected.turns": "turns" }, { all: {} }],
    ]
  ) {
    const loaded = await loadSuite(suite(scratch.path("a.jsonl"), map));
    assert.deepEqual(loaded.cases, [{ id: "1", tags: [], input }]);
    assert.equal((await check(loaded)).summary.errored, 1);
  }
});

Deno.test("run sends each row's input and nothing else, and check replays it", async () => {
  const seen = [];
  await using server = Deno.serve(
    { hostname: "127.0.0.1", port: 0, onListen() {} },
    async (request) => {
      seen.push(await request.text());
      return new Response("billing");
    },
  );
  const target = { provider: "http", url: `http://127.0.0.1:${server.addr.port}` };
  using scratch = project({
    "s.json": suite("a.jsonl", { input: "text", expected: "gold" }, { target }),
    "a.jsonl": jsonLines(ROWS),
  });
  const live = await scratch.run(["run", "s.json", "--record", "out.jsonl"]);
  assert.match(live.stdout, /1\/2 cases passed/);
  assert.match(seen.sort().join(), /Refund me.*It crashes/);
  assert.doesNotMatch(seen.join(), /billing|bug/);
  const replayed = await scratch.run(["check", "s.json", "--recordings", "out.jsonl"]);
  assert.match(replayed.stdout, /1\/2 cases passed/);
  for (const args of [["run", "--record"], ["check", "--output"]]) {
    assert.equal((await scratch.run([args[0], "s.json", args[1], "a.jsonl"])).code, 2);
    assert.equal(scratch.read("a.jsonl"), jsonLines(ROWS));
  }
});

Deno.test("compare sees a row change, and a row go", async () => {
  const right = CSV.replace("bug,billing", "bug,bug");
  using scratch = project({ "s.json": suite("a.csv"), "a.csv": right });
  assert.equal((await scratch.run(["approve", "s.json"])).code, 0);
  assert.equal((await scratch.run(["compare", "s.json"])).code, 0);
  for (const changed of [CSV, right.replace(/It crashes.*\n/, "")]) {
    scratch.write("a.csv", changed);
    assert.equal((await scratch.run(["compare", "s.json"])).code, 1);
  }
});

Deno.test("SST-2 gives scikit-learn's figures", { ignore: !CORPUS }, async () => {
  const verdicts = [];
  for (const [actual, right, f1] of [["lstm", 1603, "0.880270"], ["cnn", 1561, "0.857174"]]) {
    const result = await checked(
      suite(`${CORPUS}/labelled/sst2.csv`, { expected: "gold", actual }, {
        scores: { label: { by: "classification" } },
      }),
    );
    assert.deepEqual([result.summary.passed, result.summary.cases], [right, 1821]);
    assert.equal(result.report.suites[0].scores[0].values.macro_f1.toFixed(6), f1);
    verdicts.push(statuses(result));
  }
  const [before, after] = verdicts;
  const moved = (from) =>
    Object.keys(before).filter((id) => before[id] === from && after[id] !== from);
  assert.deepEqual([moved("passed").length, moved("failed").length], [101, 59]);
});
