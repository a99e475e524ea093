import assert from "node:assert/strict";
import { ANYTHING, invoice, many } from "../features/mutate/_helpers.ts";
import { jsonLines, project } from "../support/cli.ts";

const RECORDS = jsonLines(many(invoice, 8));
const SUITE = { recordings: { files: "out.jsonl" }, defaults: { assert: { required: "status" } } };
const FILES = { "a.suite.json": SUITE, "out.jsonl": RECORDS };

Deno.test("mutate says what is missed, the same on every run, and fails only under --min-score", async () => {
  using files = project(FILES);
  const first = await files.run(["mutate", "a.suite.json", "-v"]);
  assert.deepEqual([first.code, first.stderr], [0, ""]);
  assert.match(first.stdout, /nothing notices when `total` is missing, in 8 of 8 cases/);
  assert.match(
    first.stdout,
    /add to defaults\.assert: "not_empty": \["note"\][^]*A survivor may be harmless/,
  );
  assert.deepEqual(await files.run(["mutate", "-v"]), first);
  const { summary } = JSON.parse((await files.run(["mutate", "-f", "json"])).stdout);
  const met = await files.run(["mutate", "--min-score", String(summary.score)]);
  const missed = await files.run(["mutate", "--min-score", String(summary.score + 0.001)]);
  assert.deepEqual([met.code, missed.code], [0, 1]);
  assert.match(
    missed.stdout,
    /^AgentProof a · FAIL · mutation score [\d.]+%, under the minimum of/,
  );
});

Deno.test("it writes every format, and says in each that it took a sample", async () => {
  using files = project(FILES);
  const reports = ["markdown", "json", "html"].flatMap((
    form,
  ) => ["--report", `${form}=out.${form}`]);
  const { stdout } = await files.run(["mutate", "a.suite.json", "--sample", "3", ...reports]);
  for (const text of [stdout, files.read("out.markdown"), files.read("out.html")]) {
    assert.match(text, /Sampled 3 of 8 cases/);
  }
  assert.deepEqual(JSON.parse(files.read("out.json")).suites[0].sample, { cases: 3, trials: 3 });
});

Deno.test("several suites make one score, and each survivor names its own", async () => {
  const other = { cases: [{ id: 1, actual: { n: 1 }, assert: ANYTHING }] };
  const live = {
    target: { provider: "command", command: ["true"] },
    cases: [{ id: 1, input: 1, assert: ANYTHING }],
  };
  using files = project({ "0.suite.json": live, ...FILES, "b.suite.json": other });
  const { stdout } = await files.run(["mutate", ".", "-v"]);
  assert.match(stdout, /^AgentProof 2 suites[^]*`n` is missing, in 1 of 1 case of `b`/);
});

Deno.test("a sample of piped recordings has no suggestions, since they cannot be tried", async () => {
  using files = project(FILES);
  const piped = (...more) =>
    files.run(["mutate", "a.suite.json", "-r", "-", ...more], { stdin: RECORDS });
  assert.match((await piped()).stdout, /set in budgets: "min_cases": 8/);
  const { stdout } = await piped("--sample", "2");
  assert.match(stdout, /nothing is suggested/);
  assert.doesNotMatch(stdout, /add to|set in/);
});

Deno.test("bad input is exit 2", async () => {
  const red = {
    cases: [{ id: 1, actual: 1, assert: { equals: { $: 2 } } }, { id: 2, skip: "Later." }],
  };
  const unrecorded = {
    target: { provider: "command", command: ["./agent"] },
    cases: [{ id: 1, input: "Hi", assert: { equals: { $: 2 } } }],
  };
  using files = project({ ...FILES, "red.json": red, "unrecorded.json": unrecorded });
  for (
    const [args, message] of [
      [["unrecorded.json"], /run --record FILE/],
      [["red.json"], /no trial in the suite passes/],
      [["red.json", "--case", "2"], /skipped/],
      [["--min-score", "80"], /--min-score must be/],
      [["--sample", "0"], /--sample must be/],
      [["--format", "junit"], /--format/],
      [["-o", "out.jsonl"], /out\.jsonl/],
      [["-r", "-", "--watch"], /cannot read standard input again/],
    ]
  ) {
    const { code, stdout, stderr } = await files.run(["mutate", ...args]);
    assert.deepEqual([code, stdout], [2, ""], stderr);
    assert.match(stderr, message);
  }
  assert.equal(files.read("out.jsonl"), RECORDS);
});

Deno.test("init ends with the score that mutate gives its draft", async () => {
  using files = project({ "out.jsonl": RECORDS });
  const [, score] = /\nMutation (score .*)\n$/.exec(
    (await files.run(["init", "out.jsonl"])).stdout,
  );
  assert.ok((await files.run(["mutate", "out.suite.json"])).stdout.includes(score));
  assert.equal((await files.run(["init", "out.jsonl", "-o", "-"])).stderr, `Mutation ${score}\n`);
});
