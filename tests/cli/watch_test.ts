import assert from "node:assert/strict";
import { EXECUTABLE, jsonLines, project, spawn } from "../support/cli.ts";

const READY = "Watching for changes.";
const yes = { equals: { $: "yes" } };
const suiteOf = (actual) => ({ cases: [{ id: "a", actual, assert: yes }] });
const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** A command under `--watch`. `next` waits for one more run, and gives what it printed. */
function watching(scratch, args) {
  const child = spawn([...args, "--watch"], { cwd: scratch.root });
  let [printed, runs] = ["", 0];
  const streams = Promise.all([child.stdout, child.stderr].map(async (stream) => {
    for await (const text of stream.pipeThrough(new TextDecoderStream())) printed += text;
  }));
  return {
    runs: () => printed.split(READY).length - 1,
    async next() {
      for (let waited = 0; this.runs() === runs; waited += 20) {
        assert.ok(waited < 60_000, `it did not run again after:\n${printed}`);
        await sleep(20);
      }
      // The two streams arrive apart.
      await sleep(100);
      runs++;
      const fresh = printed.slice(this.read ?? 0);
      this.read = printed.length;
      return fresh;
    },
    async after(name, content) {
      if (content === undefined) Deno.removeSync(scratch.path(name));
      else scratch.write(name, content);
      return await this.next();
    },
    async [Symbol.asyncDispose]() {
      child.kill("SIGINT");
      const [{ code }] = await Promise.all([child.status, streams, child.stdin.close()]);
      assert.ok(code > 2, "an interrupt is no verdict");
    },
  };
}

Deno.test("a watched folder is checked again as its suites change, come and go", async () => {
  using scratch = project({ "a.suite.json": suiteOf("yes") });
  await using watch = watching(scratch, ["check"]);
  assert.match(await watch.next(), /AgentProof a · PASS/);
  const failed = await watch.after("a.suite.json", suiteOf("no"));
  assert.match(failed, /Changed: a.suite.json\n/);
  assert.match(failed, /AgentProof a · FAIL/);
  assert.match(await watch.after("a.suite.json", '{"cases": [{"id'), /No cases were checked/);
  assert.match(await watch.after("a.suite.json"), /no suite was found in the current folder/);
  assert.match(await watch.after("deep/b.suite.json", suiteOf("yes")), /AgentProof b · PASS/);
});

Deno.test("datasets, recordings and schemas are watched, even before they exist", async () => {
  using scratch = project({
    "a.suite.json": {
      cases: { files: ["gold.csv"] },
      recordings: { files: ["out/*.jsonl"] },
      defaults: { assert: { schema: "answer.json" } },
    },
    "gold.csv": "id,input\n1,a\n",
  });
  await using watch = watching(scratch, ["check", "a.suite.json"]);
  assert.match(await watch.next(), /answer.json/);
  assert.match(await watch.after("answer.json", { type: "string" }), /no file matches out/);
  assert.match(await watch.after("out/1.jsonl", jsonLines([{ id: 1, actual: "a" }])), /1\/1 cases/);
  assert.match(await watch.after("gold.csv", "id,input\n1,a\n2,b\n"), /1\/2 cases/);
  assert.match(await watch.after("out/2.jsonl", jsonLines([{ id: 2, actual: "b" }])), /2\/2 cases/);
  assert.match(await watch.after("answer.json", { type: "number" }), /0\/2 cases/);
  assert.match(await watch.after("answer.json", { $ref: "text.json" }), /No cases were checked/);
  assert.match(await watch.after("text.json", { type: "string" }), /2\/2 cases/);
});

const plugin = (opening) =>
  `${opening}
  let calls = 0;
  export default ({ defineAssertion, shapes }) => defineAssertion({
    key: "own", description: "A check.", config: shapes.count,
    compile: () => () => [{ message: "said " + word + " in call " + ++calls }],
  });`;
const owned = { cases: [{ id: "a", actual: "a", assert: { own: 1 } }] };

Deno.test("a plugin is loaded anew for every run", async () => {
  using scratch = project({ "a.suite.json": owned, "p.js": plugin('const word = "one";') });
  await using watch = watching(scratch, ["check", "--plugin", "p.js"]);
  assert.match(await watch.next(), /said one in call 1/);
  assert.match(await watch.after("p.js", "export default ("), /could not be loaded/);
  assert.match(await watch.after("p.js", plugin('const word = "two";')), /said two in call 1/);
  assert.match(await watch.after("a.suite.json", owned), /said two in call 1/);
});

Deno.test("so are the files that it imports", { ignore: Boolean(EXECUTABLE) }, async () => {
  using scratch = project({
    "a.suite.json": owned,
    "p.js": plugin('import { word } from "./my lib/near.ts";'),
    "my lib/near.ts": 'export { word } from "./far.ts";',
  });
  await using watch = watching(scratch, ["check", "--plugin", "p.js"]);
  assert.match(await watch.next(), /could not be loaded/);
  assert.match(await watch.after("my lib/far.ts", 'export const word = "one";'), /said one/);
  assert.match(await watch.after("my lib/far.ts", 'export const word = "two";'), /said two/);
  assert.match(await watch.after("my lib/far.ts", "export const word ="), /could not be loaded/);
  assert.match(await watch.after("my lib/far.ts", 'export const word = "six";'), /said six/);
});

Deno.test("its own reports and other files start no run, even where a glob matches", async () => {
  using scratch = project({
    "a.suite.json": { defaults: { assert: yes }, recordings: { files: ["out/**/*.json"] } },
    "out/1.json": [{ id: "a", actual: "yes" }],
  });
  const reports = ["--report", "json=out/new/report.json", "--report", "html=report.html"];
  await using watch = watching(scratch, ["check", ...reports]);
  assert.match(await watch.next(), /PASS/);
  scratch.write("out/notes.txt", "unrelated");
  assert.equal(JSON.parse(scratch.read("out/new/report.json")).status, "passed");
  // Had any of them counted, it would be named here, or have had a run before this one.
  const next = await watch.after("out/1.json", [{ id: "a", actual: "no" }]);
  assert.deepEqual(next.match(/Changed: .*/g), ["Changed: out/1.json"]);
  assert.equal(watch.runs(), 2);
});

Deno.test("compare waits for a baseline, and follows it", async () => {
  using scratch = project({ "a.suite.json": suiteOf("yes") });
  await using watch = watching(scratch, ["compare", "a.suite.json", "--report", "json=a.json"]);
  assert.match(await watch.next(), /there is no baseline/);
  await scratch.run(["approve", "a.suite.json"]);
  assert.match(await watch.next(), /1 unchanged/);
  assert.match(await watch.after("a.suite.json", suiteOf("no")), /1 regressed/);
  assert.equal(JSON.parse(scratch.read("a.json")).status, "failed");
});

Deno.test("what no change to a file could mend ends the watch at once", async () => {
  using scratch = project({ "a.suite.json": suiteOf("yes") });
  for (
    const [args, message] of [
      [["check", "-"], /cannot read standard input again/],
      [["check", "-r", "-"], /cannot read standard input again/],
      [["compare", "a.suite.json", "--base", "-"], /cannot read standard input again/],
      [["check", "--report", "jsno=a"], /has no format "jsno"/],
    ]
  ) {
    const { code, stderr } = await scratch.run([...args, "--watch"]);
    assert.equal(code, 2);
    assert.match(stderr, message);
  }
});
