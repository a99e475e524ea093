import assert from "node:assert/strict";
import { agentproof, project } from "../support/cli.ts";

const defaults = { assert: { equals: { $: "yes" } } };
const target = { provider: "command", command: ["agent"] };
const recorded = { defaults, cases: [{ id: "a", actual: "yes" }] };
const live = {
  target,
  defaults,
  budgets: { by_tag: { smoke: { min_cases: 1 } } },
  cases: [{ id: "b", input: "b", tags: ["smoke"] }, { id: "c", input: "c" }],
};

Deno.test("with no argument, check takes the current folder and skips what awaits a run", async () => {
  using scratch = project({ "a.suite.json": recorded, "evals/live.suite.json": live });
  const reports = ["json", "junit", "markdown", "html"].flatMap((
    to,
  ) => ["--report", `${to}=${to}`]);
  const { code, stdout } = await scratch.run(["check", "--strict", ...reports]);
  assert.equal(code, 0);
  assert.match(stdout, /live · SKIP · 2 skipped\nevals\/live.suite.json: it has a target and noth/);
  assert.match(stdout, /2 suites · PASS · 1\/1 cases passed · 2 skipped\n$/);
  const { suites } = JSON.parse(scratch.read("json"));
  assert.deepEqual(suites.map(({ status }) => status), ["passed", "skipped"]);
  assert.equal(scratch.read("junit").match(/<skipped message="it has a target/g).length, 2);
  for (const format of ["markdown", "html"]) assert.match(scratch.read(format), /nothing recorded/);
  assert.equal((await agentproof(["check", "examples"])).code, 0);
});

Deno.test("a skipped suite never makes a pass of nothing, nor hides a loss", async (test) => {
  const both = (changes) => ({ "a.suite.json": recorded, "b.suite.json": { ...live, ...changes } });
  const partly = [{ id: "b", actual: "yes", tags: ["smoke"] }, { id: "c", input: "c" }];
  for (
    const [name, files, args, code, message] of [
      ["an empty folder", {}, [], 2, /no suite was found in the current folder/],
      ["nothing else", { "b.suite.json": live }, [], 2, /agentproof run b.suite.json/],
      ["nothing else selected", both(), ["--case", "b"], 2, /no case is selected/],
      ["a mistake in it", both({ cases: [{ id: "b", asert: 1 }] }), [], 2, /asert/],
      ["no cases in it", both({ cases: [] }), [], 2, /has no cases/],
      ["lost recordings", both({ recordings: { files: ["x.jsonl"] } }), [], 2, /no file matches/],
      ["named too", both(), [".", "./b.suite.json"], 1, /no recorded output/],
      ["named by a glob", both(), ["*.suite.json"], 1, /no recorded output/],
      ["no target", both({ target: undefined }), [], 1, /no recorded output/],
      ["partly recorded", both({ cases: partly }), ["--case", "c"], 1, /no recorded output/],
      [
        "given recordings",
        { "b.suite.json": live, "x.jsonl": "" },
        ["-r", "x.jsonl"],
        2,
        /is empty/,
      ],
    ]
  ) {
    await test.step(name, async () => {
      using scratch = project(files);
      const result = await scratch.run(["check", ...args]);
      assert.match(result.stdout + result.stderr, message);
      assert.equal(result.code, code);
    });
  }
});
