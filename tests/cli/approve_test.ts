import assert from "node:assert/strict";
import { jsonLines, project } from "../support/cli.ts";

const SUITE = { suite: "sums", defaults: { assert: { equals: { $: 2 }, forbidden: ["666"] } } };
const stdin = jsonLines([{ id: "a", actual: 2 }, { id: "b", actual: 3 }, { id: "c", actual: 666 }]);

Deno.test("approve writes the baseline beside the suite, and exits 0 on failing cases", async () => {
  using scratch = project({ "evals/x.suite.json": SUITE });
  const args = ["approve", "evals/x.suite.json", "--recordings", "-"];
  assert.deepEqual(await scratch.run(args, { stdin }), {
    code: 0,
    stdout: "AgentProof sums · approved 3 cases · 2 failing\n" +
      "Wrote evals/x.baseline.json\n" +
      "Approved with a failed security check or no recording: c.\n",
    stderr: "",
  });
  const first = scratch.read("evals/x.baseline.json");
  const again = await scratch.run([...args, "--case", "a"], { stdin });
  assert.equal(
    again.stdout,
    "AgentProof sums · approved 1 case · 0 failing · 2 kept\nevals/x.baseline.json is up to date\n",
  );
  assert.equal(scratch.read("evals/x.baseline.json"), first);
});

Deno.test("approve takes --baseline and --no-outputs, and warns of a broken budget", async () => {
  using scratch = project({ "x.suite.json": { ...SUITE, budgets: { min_case_pass_rate: 0.5 } } });
  const args = ["approve", "x.suite.json", "-r", "-", "--baseline", "new/b.json", "--no-outputs"];
  const { code, stdout } = await scratch.run(args, { stdin });
  assert.equal(code, 0);
  assert.match(stdout, /no outputs\n[^]*min_case_pass_rate is broken, and still fails compare/);
  assert.doesNotMatch(scratch.read("new/b.json"), /actual/);
});

Deno.test("approve refuses what it cannot do, and loses nothing", async () => {
  using scratch = project({ "x.suite.json": SUITE, "r.jsonl": stdin });
  const suite = scratch.read("x.suite.json");
  for (
    const [args, message] of [
      [["x.suite.json", "--baseline", "x.suite.json"], /not a baseline/],
      [["x.suite.json", "--baseline", "r.jsonl"], /not a baseline/],
      [["x.suite.json", "--baseline", "."], /is not a file/],
      [["x.suite.json", "--case", "d"], /no case has the id/],
      [["."], /not one suite file/],
      [["-"], /standard input/],
    ]
  ) {
    const { code, stderr } = await scratch.run(["approve", ...args, "-r", "r.jsonl"]);
    assert.equal(code, 2);
    assert.match(stderr, message);
  }
  assert.deepEqual([scratch.read("x.suite.json"), scratch.read("r.jsonl")], [suite, stdin]);
  assert.equal([...Deno.readDirSync(scratch.root)].length, 2);
});
