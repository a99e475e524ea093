import assert from "node:assert/strict";
import { COMMANDS } from "../../lib/cli/commands.ts";
import { VERSION } from "../../lib/version.ts";
import {
  agentproof,
  COMMAND,
  EXECUTABLE,
  jsonLines,
  project,
  ROOT,
  spawn,
} from "../support/cli.ts";

const EXAMPLE = `${ROOT}examples/support-triage.suite.json`;
const TWO_LINES = "AgentProof support-triage-v1 · PASS · 1/1 cases passed\nPASS  billing-refund\n";
const failing = { cases: [{ id: "a", actual: 1, assert: { equals: { $: 2 } } }] };
const decode = (bytes) => new TextDecoder().decode(bytes);
const onLinux = { ignore: Deno.build.os !== "linux" };

Deno.test("the first example prints exactly two lines", async () => {
  assert.deepEqual(await agentproof(["check", EXAMPLE]), {
    code: 0,
    stdout: TWO_LINES,
    stderr: "",
  });
});

Deno.test("every command has help with examples, and there is a version", async () => {
  const overview = await agentproof(["--help"]);
  for (const name of Object.keys(COMMANDS)) {
    assert.match(overview.stdout, new RegExp(`^  ${name} `, "m"));
    const { code, stdout } = await agentproof([name, "--help"]);
    assert.equal(code, 0);
    assert.match(
      stdout,
      new RegExp(`^Usage: agentproof ${name}.*Examples:.*agentproof ${name}`, "s"),
    );
  }
  assert.deepEqual(await agentproof([]), { code: 2, stdout: "", stderr: overview.stdout });
  assert.equal((await agentproof(["--version"])).stdout, `agentproof ${VERSION}\n`);
});

Deno.test("one run writes several formats, and a refused one writes none", async () => {
  using scratch = project({ "a.suite.json": failing, "bad.json": "{" });
  const reports = ["--report", "junit=out/junit.xml", "--report", "sarif=out/a.sarif"];
  const { code, stdout } = await scratch.run(["check", "a.suite.json", ...reports]);
  assert.deepEqual([code, stdout.split("\n")[1]], [1, "FAIL  a"]);
  assert.match(scratch.read("out/junit.xml"), /<failure /);
  const [{ locations }] = JSON.parse(scratch.read("out/a.sarif")).runs[0].results;
  assert.equal(locations[0].physicalLocation.artifactLocation.uri, "a.suite.json");

  assert.deepEqual(await scratch.run(["check", "a.suite.json", "-o", "out.txt"]), {
    code: 1,
    stdout: "",
    stderr: "",
  });
  assert.equal((await scratch.run(["check", "bad.json", "-o", "out.txt"])).code, 2);
  assert.equal(scratch.read("out.txt"), stdout);
});

Deno.test("github annotates paths from the repository's root, and adds to the step summary", async () => {
  using scratch = project({
    ".git/HEAD": "",
    "evals/a,b.suite.json": failing,
    "summary.md": "earlier\n",
  });
  const env = { GITHUB_STEP_SUMMARY: scratch.path("summary.md") };
  const { code, stdout } = await scratch.run(["check", ".", "--format", "github"], {
    cwd: scratch.path("evals"),
    env,
  });
  assert.equal(code, 1);
  assert.match(
    stdout,
    /^::error file=evals\/a%2Cb\.suite\.json,line=8,col=16,title=AgentProof equals::a: .*%0A/m,
  );
  assert.match(scratch.read("summary.md"), /^earlier\n## AgentProof a,b · FAIL/);
});

Deno.test("recordings come from standard input", async () => {
  using scratch = project({ "a.suite.json": failing });
  const stdin = jsonLines([{ id: "a", actual: 2 }]);
  assert.equal(
    (await scratch.run(["check", "a.suite.json", "--recordings", "-"], { stdin })).code,
    0,
  );
  assert.equal((await scratch.run(["check", "a.suite.json", "--recordings", "-"])).code, 2);
});

Deno.test("a 20 MB output is judged, and its failure stays short", async () => {
  const actual = `${"lorem ipsum ".repeat(1_700_000)}password`;
  const contract = {
    forbidden: ["(?i)password", "sk-\\w{12,}"],
    equals: { $: "lorem" },
    contains: { $: "IPSUM" },
  };
  using scratch = project({ "a.suite.json": { cases: [{ id: "big", actual, assert: contract }] } });
  const { code, stdout } = await scratch.run(["check", "a.suite.json"]);
  assert.deepEqual([code, stdout.match(/^error\[\w+/gm)], [1, ["error[forbidden", "error[equals"]]);
  assert.ok(stdout.length < 1000);
});

Deno.test("a closed pipe keeps the verdict's exit code", async () => {
  for (const [actual, expected] of [[2, 0], [1, 1]]) {
    const cases = Array.from({ length: 3000 }, (_, id) => ({ ...failing.cases[0], id, actual }));
    using scratch = project({ "a.suite.jsonl": jsonLines(cases) });
    const child = spawn(["check", "a.suite.jsonl", "--format", "json"], { cwd: scratch.root });
    await Promise.all([child.stdout.cancel(), child.stdin.close()]);
    assert.equal(await new Response(child.stderr).text(), "");
    assert.equal((await child.status).code, expected);
  }
});

Deno.test("a full disk is exit 2", onLinux, async () => {
  const { code, stderr } = await new Deno.Command("sh", {
    args: ["-c", '"$@" >/dev/full', "sh", ...COMMAND, "check", EXAMPLE],
  }).output();
  assert.equal(code, 2);
  assert.match(decode(stderr), /cannot write standard output: no space left/);
});

Deno.test("colour is for a terminal only, and not under NO_COLOR", onLinux, async () => {
  const onTerminal = async (setting) => {
    const command = ["env", ...setting, ...COMMAND, "check", EXAMPLE].map((word) => `'${word}'`)
      .join(" ");
    return decode(
      (await new Deno.Command("script", { args: ["-qec", command, "/dev/null"] }).output()).stdout,
    );
  };
  assert.match(await onTerminal(["-u", "NO_COLOR"]), /\[32mPASS/);
  assert.equal((await onTerminal(["NO_COLOR=1"])).replaceAll("\r", ""), TWO_LINES);
});

Deno.test("reading is the only permission that check needs, through either entry", {
  ignore: !!EXECUTABLE,
}, async () => {
  for (const entry of ["cli.ts", "mod.ts"]) {
    const run = (...args) =>
      new Deno.Command(Deno.execPath(), {
        args: ["run", "-q", "--allow-read", "--no-prompt", entry, "check", ...args],
        cwd: ROOT,
      }).output();
    assert.equal(decode((await run(EXAMPLE)).stdout), TWO_LINES);
    assert.equal((await run("examples/extraction.suite.yaml", "--format", "github")).code, 0);
    const denied = await run(EXAMPLE, "--output", "dist/never.txt");
    assert.equal(denied.code, 2);
    assert.match(decode(denied.stderr), /--allow-write/);
  }
});

Deno.test("a plugin adds its check, and runs without network, subprocesses or writing", async () => {
  const example = ["check", "examples/plugin/replies.yaml"];
  assert.equal(
    (await agentproof([...example, "--plugin", "examples/plugin/max_sentences.js"])).code,
    0,
  );
  assert.match((await agentproof(example)).stderr, /unknown check "max_sentences"/);
  using scratch = project({
    "a.suite.json": { cases: [{ id: "a", actual: 1, assert: { powers: true } }] },
    "powers.js": `const held = ["read", "net", "run", "write", "ffi"]
        .filter((name) => Deno.permissions.querySync({ name }).state === "granted");
      export default { key: "powers", description: "", compile: () => () => [{ message: "holds " + held }] };`,
  });
  assert.match(
    (await scratch.run(["check", "a.suite.json", "--plugin", "powers.js"])).stdout,
    /: holds read\n/,
  );
});

Deno.test("a plugin that cannot load, or a crash, is exit 2 with a short message", async () => {
  using scratch = project({
    "a.suite.json": failing,
    "broken.js": "export default {",
    "empty.js": "export const x = 1;",
    "late.js":
      "Promise.reject(new Error('near \"hunter2\"')); await new Promise((go) => setTimeout(go, 5000));",
  });
  for (
    const [plugin, expected] of [["broken.js", /could not be loaded/], [
      "empty.js",
      /no default export/,
    ], ["late.js", /stopped unexpectedly: Error: near …\n/]]
  ) {
    const { code, stdout, stderr } = await scratch.run([
      "check",
      "a.suite.json",
      "--plugin",
      plugin,
    ]);
    assert.deepEqual([code, stdout], [2, ""]);
    assert.match(stderr, expected);
    assert.ok(stderr.split("\n").length < 6);
  }
});

Deno.test("a file named in two ways is read once", async () => {
  using scratch = project({
    "a.suite.json": { defaults: { assert: { equals: { $: 1 } } } },
    "out.json": { id: "a", actual: 1 },
  });
  const both = (name, ...flag) => [...flag, name, ...flag, scratch.path(name)];
  const { stdout } = await scratch.run([
    "check",
    ...both("a.suite.json"),
    ...both("out.json", "-r"),
  ]);
  assert.equal(stdout, "AgentProof a · PASS · 1/1 cases passed\nPASS  a\n");
});

Deno.test("a report replaces no plugin, and makes no file named -", async () => {
  const plugin = "export default [];";
  using scratch = project({ "a.suite.json": failing, "mine.js": plugin });
  const over = await scratch.run(["check", "a.suite.json", "--plugin", "mine.js", "-o", "mine.js"]);
  assert.deepEqual([over.code, scratch.read("mine.js")], [2, plugin]);
  const dash = await scratch.run(["check", "a.suite.json", "--report", "json=-"]);
  assert.equal(dash.code, 2);
  assert.match(dash.stderr, /write --format json/);
});

Deno.test("a special file that Deno keeps closed is refused with a cure that works", {
  ignore: Deno.build.os !== "linux" || EXECUTABLE !== undefined,
}, async () => {
  using scratch = project({ "a.suite.json": failing });
  const { code, stderr } = await scratch.run(["check", "a.suite.json", "-o", "/dev/stdout"]);
  assert.equal(code, 2);
  assert.match(stderr, /or - for stdin or stdout/);
});

Deno.test("JUnit names a test's file only on GitLab, since Jenkins would refuse it", async () => {
  const args = ["check", "examples/support-triage.suite.json", "--format", "junit"];
  assert.doesNotMatch((await agentproof(args)).stdout, /<testcase [^>]*file=/);
  assert.match(
    (await agentproof(args, { env: { GITLAB_CI: "true" } })).stdout,
    /<testcase [^>]*file="examples\/support-triage.suite.json"/,
  );
});

Deno.test("a slip in a file of tools, a link to nowhere and a report that cannot be written are exit 2", async () => {
  const tool = (
    amount,
  ) => [{ name: "pay", parameters: { type: "object", properties: { amount } } }];
  using scratch = project({
    "a.suite.json": {
      recordings: { files: ["out/*.jsonl"] },
      defaults: { assert: { tool_schemas: "tools.json" } },
    },
    "tools.json": tool({ maximun: 1 }),
    "out/a.jsonl": '{"id": "a", "tool_calls": [{"name": "pay", "args": {"amount": 1}}]}',
    "j.xml": "earlier",
  });
  const refusal = async (...flags) => {
    const { code, stderr } = await scratch.run(["check", "a.suite.json", ...flags]);
    assert.equal(code, 2);
    return stderr;
  };
  assert.match(await refusal(), /tools\.json, tool pay: .*maximun/);
  scratch.write("tools.json", tool({ maximum: 1 }));
  assert.match(await refusal("--report", "junit=j.xml", "--report", "json=out"), /is a folder/);
  assert.equal(scratch.read("j.xml"), "earlier");
  Deno.symlinkSync("gone.jsonl", scratch.path("out/b.jsonl"));
  assert.match(await refusal(), /out\/b\.jsonl/);
});

Deno.test("a warning that fails a case under --strict is an error in the annotations", async () => {
  using scratch = project({
    "a.suite.json": { cases: [{ id: "a", actual: "", warn: { not_empty: "$" } }] },
  });
  const { code, stdout } = await scratch.run(["check", "--strict", "--format", "github"]);
  assert.deepEqual([code, stdout.match(/^::(error|warning)/gm)], [1, ["::error"]]);
});
