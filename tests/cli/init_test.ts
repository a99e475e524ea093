import assert from "node:assert/strict";
import { jsonLines, project } from "../support/cli.ts";
import { syntheticKey } from "../support/keys.ts";

const record = (id, actual = { total: 5 }) => jsonLines([{ id, actual }]);

Deno.test("init writes a suite that passes, and that fails once an output is changed", async () => {
  using files = project();
  const { code, stdout } = await files.run(["init"]);
  assert.equal(code, 0);
  assert.match(stdout, /agentproof check example\.suite\.json/);
  assert.equal((await files.run(["check", "example.suite.json"])).code, 0);
  files.write(
    "example.suite.json",
    files.read("example.suite.json").replace("will refund", "deny"),
  );
  assert.equal((await files.run(["check", "example.suite.json"])).code, 1);
});

Deno.test("no file is overwritten without --force, and recordings not even with it", async () => {
  using files = project({
    "example.suite.json": "mine",
    "out.suite.json": "mine",
    "out.json": record(1),
  });
  for (const [args, file] of [[[], "example.suite.json"], [["out.json"], "out.suite.json"]]) {
    const { code, stderr } = await files.run(["init", ...args]);
    assert.deepEqual([code, files.read(file)], [2, "mine"]);
    assert.match(stderr, /exists\n.*--force/);
    assert.equal((await files.run(["init", ...args, "--force"])).code, 0);
    assert.notEqual(files.read(file), "mine");
  }
  assert.equal((await files.run(["init", "out.json", "-o", "./out.json", "--force"])).code, 2);
  assert.equal(files.read("out.json"), record(1));
});

Deno.test("a draft names its recordings from its own folder, and keeps a glob", async () => {
  using files = project({ "runs/a.jsonl": record(1), "more/b.json": record(2) });
  const suite = "evals/new one/sums.suite.yaml";
  const { code, stdout } = await files.run([
    "init",
    "runs/*.jsonl",
    files.path("more"),
    "-o",
    suite,
  ]);
  assert.equal(code, 0);
  assert.match(stdout, /2\/2 cases passed[^]*check 'evals\/new one\/sums\.suite\.yaml'/);
  assert.match(files.read(suite), /- \.\.\/\.\.\/runs\/\*\.jsonl\n +- \.\.\/\.\.\/more\/\*/);
  assert.equal((await files.run(["check", suite])).code, 0);
  files.write("runs/c.jsonl", record(3, { sum: 5 }));
  assert.equal((await files.run(["check", suite])).code, 1);
});

Deno.test("a draft is not among its own recordings, and finds them through a link", async () => {
  using files = project({ "a.json": record(1), "deep/er/.keep": "" });
  assert.equal((await files.run(["init", "*.json"])).code, 0);
  assert.equal((await files.run(["check", "draft.suite.json"])).code, 0);
  Deno.symlinkSync(files.path("deep/er"), files.path("link"));
  assert.equal((await files.run(["init", "a.json", "-o", "link/a.suite.json"])).code, 0);
  assert.equal((await files.run(["check", "link/a.suite.json", "deep/er/a.suite.json"])).code, 0);
});

Deno.test("--output - prints the draft alone, and --map corrects the guess", async () => {
  using files = project({ "out.jsonl": jsonLines([{ id: 1, result: { total: 5 }, text: "a" }]) });
  const { stdout } = await files.run(["init", "out.jsonl", "-o", "-", "--map", "actual=text"]);
  assert.deepEqual(JSON.parse(stdout).recordings, {
    files: ["out.jsonl"],
    map: { actual: "text" },
  });
  assert.equal([...Deno.readDirSync(files.root)].length, 1);
});

Deno.test("a credential in the recordings is reported with exit 1, and never shown", async () => {
  const key = syntheticKey();
  using files = project({ "out.jsonl": record(1) + record(key, { total: 5, note: key }) });
  const { code, stdout, stderr } = await files.run(["init", "out.jsonl"]);
  assert.equal(code, 1);
  assert.match(stdout, /1\/2 cases passed/);
  assert.match(stderr, /a credential is in 1 trial[^]*agentproof sanitize/);
  assert.ok(!(stdout + stderr + files.read("out.suite.json")).includes(key.slice(20, 40)));
});

Deno.test("bad input is exit 2, and nothing is written", async () => {
  const given = {
    "out.jsonl": record(1),
    "torn.jsonl": `${record(1)}{"id": 2, "act`,
    "jane@example.com.jsonl": record(1),
  };
  using files = project(given);
  for (
    const [args, message] of [
      [["missing.jsonl"], /no file matches/],
      [["torn.jsonl"], /not valid JSON[^]*torn\.jsonl:2/],
      [["-"], /cannot come from a pipe/],
      [["jane@example.com.jsonl"], /path of a recording holds/],
      [["out.jsonl", "--map", "id"], /needs a key and a path/],
      [["out.jsonl", "-o", "suite.jsonl"], /holds only cases/],
      [["-o", "."], /is a folder/],
      [["--map", "id=a"], /needs recordings/],
    ]
  ) {
    const { code, stderr } = await files.run(["init", ...args]);
    assert.equal(code, 2, stderr);
    assert.match(stderr, message);
  }
  assert.equal([...Deno.readDirSync(files.root)].length, Object.keys(given).length);
});
