/**
 * `fixtures/released/` holds what version 0.1.0 shipped and stored: its example suites, a suite that
 * breaks every check, their baselines, a recording made by `run`, and the verdicts that it gave.
 */

import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { agentproof, project, ROOT } from "../support/cli.ts";

const cwd = join(ROOT, "tests/fixtures/released");
const suites = [...Deno.readDirSync(cwd)].map(({ name }) => name)
  .filter((name) => name.includes(".suite.")).sort();

Deno.test("released suites get the verdicts and messages that they got", async () => {
  const { stdout } = await agentproof(["check", ...suites, "--format", "json"], { cwd });
  const verdicts = JSON.parse(stdout).suites.flatMap(({ file, cases }) =>
    cases.map(({ id, status, problems }) => [file, id, status, problems.map((p) => p.message)])
  );
  const released = Deno.readTextFileSync(join(cwd, "verdicts.jsonl")).trim().split("\n");
  assert.deepEqual(verdicts, released.map((line) => JSON.parse(line)));
});

/** These were approved with no answer, so their comparison has nothing to pass on. */
const UNRECORDED = ["agent-pipeline.suite.json", "rule-agent.suite.json"];

for (const suite of suites) {
  Deno.test(`${suite} has not changed against its released baseline`, async () => {
    const { code, stdout } = await agentproof(["compare", suite, "--format", "json"], { cwd });
    const { changes, unchanged } = JSON.parse(stdout);
    assert.deepEqual([code, changes], [UNRECORDED.includes(suite) ? 1 : 0, []]);
    assert.notEqual(unchanged.length, 0);
  });
}

Deno.test("a released baseline still shows a regression", async () => {
  const worse = "regressions/support-agent.recordings.json";
  const { code, stdout } = await agentproof(["compare", "support-agent.suite.yaml", "-r", worse], {
    cwd,
  });
  assert.equal(code, 1);
  assert.match(stdout, /2 regressed · 1 unchanged/);
});

Deno.test("a released recording of a run is replayed", async () => {
  const args = ["check", "rule-agent.suite.json", "-r", "rule-agent.recordings.jsonl"];
  assert.match((await agentproof(args, { cwd })).stdout, /PASS · 3\/3 cases passed · 1 warning\n/);
});

/** `released-2/` holds what the release with cassettes and scores stored, and printed of its logs. */
function secondRelease() {
  const scratch = project();
  cpSync(join(ROOT, "tests/fixtures/released-2"), scratch.root, { recursive: true });
  return scratch;
}

Deno.test("released cassettes are replayed, streams too", async () => {
  using scratch = secondRelease();
  const env = { PATH: Deno.env.get("PATH") };
  for (const [suite, runs] of [["refund-agent", 2], ["streaming", 1]]) {
    const { code, stdout } = await scratch.run(["run", `${suite}.suite.yaml`], { env });
    assert.deepEqual([code, stdout.includes(` · ${runs} replayed · `)], [0, true], stdout);
  }
});

Deno.test("released baselines with scores and calls are as today's", async () => {
  using scratch = secondRelease();
  const compare = async (...args) =>
    JSON.parse((await scratch.run(["compare", ...args, "--fail-on-change", "-f", "json"])).stdout);
  const scored = await compare("tickets.suite.yaml");
  const [{ lacking, before, after }] = scored.score_movements;
  assert.deepEqual([scored.status, lacking, before], ["passed", 0, after]);
  const called = await compare("refund-agent.suite.yaml", "-r", "refund-agent.recordings.jsonl");
  assert.deepEqual([called.status, called.unchanged], ["passed", ["refund", "unknown-order"]]);
});

Deno.test("released logs and decisions are read whole", async () => {
  using scratch = secondRelease();
  const read = async (...args) =>
    JSON.parse((await scratch.run([...args, "--logs", "runs", "-f", "json"])).stdout);
  const item = JSON.parse(scratch.read("item.json"));
  assert.deepEqual(await read("review", "show", item.id), item);
  assert.deepEqual(await read("report"), JSON.parse(scratch.read("history.json")));
});

Deno.test("released recordings of conversations and of the harness are checked", async () => {
  using scratch = secondRelease();
  for (const suite of ["refund-agent.suite.yaml", "rule-agent.suite.json"]) {
    const recordings = suite.replace(/suite\.\w+$/, "recordings.jsonl");
    assert.match((await scratch.run(["check", suite, "-r", recordings])).stdout, / · PASS · /);
  }
});
