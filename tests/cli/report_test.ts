import assert from "node:assert/strict";
import { doubtful, runLog, withLogs } from "../features/journal/_logs.ts";
import { agentproof, project } from "../support/cli.ts";

Deno.test("the report of the version 1 fixture", async () => {
  const { code, stdout } = await agentproof(["report", "--logs", "tests/fixtures/journal-v1"]);
  assert.equal(code, 0);
  assert.equal(
    stdout.split("\n\n").filter((part) => !/^(Rule|Model)/.test(part)).join("\n\n"),
    `AgentProof report · 3 runs · 66.7% passed · 66.7% routed to a human

Runs     2026-01-05 09:00 UTC to 2026-01-07 10:30 UTC
Passed   2 (66.7%)
Failed   1 (33.3%), 1 with no answer
Routed   2 (66.7%)
Review   2 items · 1 pending · 0 approved · 1 rejected (1 correction)
Latency  mean 20,433.3 ms · p50 900 ms · p95 60,000 ms · p99 60,000 ms · max 60,000 ms
Tokens   160 in · 40 out
Cost     $0.30 for the 2 runs with a cost

Case      Runs  Failed  Pass rate  Routed        p50        p95   Cost
forecast     1       1         0%       1  60,000 ms  60,000 ms      -
capital      1       0       100%       1     900 ms     900 ms  $0.20
sum          1       0       100%       0     400 ms     400 ms  $0.10

Day         Runs  Failed  Pass rate  Routed        p50        p95   Cost
2026-01-05     2       0       100%       1     400 ms     900 ms  $0.30
2026-01-07     1       1         0%       1  60,000 ms  60,000 ms      -
`,
  );
});

Deno.test("a damaged log is named and counted in every format, and is not fatal", async () => {
  using scratch = withLogs([runLog(), doubtful(), runLog({ actual: "?" })], {
    "logs/cut.json": "{",
  });
  const { code, stdout } = await scratch.run([
    "report",
    "--report",
    "json=a",
    "--report",
    "markdown=b",
  ]);
  assert.equal(code, 0);
  for (const text of [stdout, scratch.read("b")]) {
    assert.match(text, /1 damaged file\n[^]*logs\/cut\.json/);
  }
  const { version, summary: { runs, passed, failed, routed_to_human }, damaged } = JSON.parse(
    scratch.read("a"),
  );
  assert.deepEqual([version, runs, passed, failed, routed_to_human], [1, 3, 2, 1, 2]);
  assert.deepEqual(damaged.map(({ place }) => place.file), ["logs/cut.json"]);
});

Deno.test("--since takes an age", async () => {
  const aged = (days) =>
    runLog({ started_at: new Date(Date.now() - days * 86_400_000).toISOString() });
  using scratch = withLogs([aged(8), aged(6)]);
  assert.match(
    (await scratch.run(["report", "--since", "7d"])).stdout,
    /^AgentProof report · 1 run ·/,
  );
});

Deno.test("with nothing to report on, it says why and is exit 2", async () => {
  using scratch = project({ "empty/.gitignore": "*", "broken/a.json": "{" });
  for (
    const [args, fault] of [
      [[], /there are no run logs: logs does not exist[^]*agentproof run SUITE/],
      [["--logs", "empty"], /there are no run logs in empty/],
      [["--logs", "broken"], /broken\/a\.json[^]*no readable run logs/],
      [["--since", "last week"], /neither a date nor an age/],
    ]
  ) {
    const { code, stdout, stderr } = await scratch.run(["report", ...args]);
    assert.deepEqual([code, stdout], [2, ""]);
    assert.match(stderr, fault);
  }
});
