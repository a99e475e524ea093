import assert from "node:assert/strict";
import { claudeHears, claudeSays, use } from "../core/transcripts/_agent_samples.ts";
import { jsonLines, project, spawn } from "../support/cli.ts";
import { user } from "../support/conversations.ts";

const SUITE = {
  defaults: {
    assert: {
      contains: { $: "x" },
      forbidden_commands: "git push --force*",
      tool_order: [{ first: "Read", then: "Edit" }],
      rules: {
        big: {
          each_call: "Write",
          guard: "ask",
          assert: { length: { "args.content": { max: 3 } } },
        },
      },
    },
  },
};
const bash = (command) => ({ name: "Bash", args: { command } });

Deno.test("guard answers each line, a bad one with deny, and names what it leaves out once", async () => {
  using scratch = project({ "a.suite.json": SUITE });
  const good = jsonLines([{ transcript: [user("Hi")], call: bash("ls") }]);
  const bad = jsonLines([{ transcript: [], call: bash("git push --force") }]);
  const { code, stdout, stderr } = await scratch.run(["guard", "a.suite.json"], {
    stdin: `${good}\n${bad}\n{oops\n${good}`,
  });
  const decisions = stdout.trim().split("\n").map((line) => JSON.parse(line).decision);
  assert.deepEqual([code, decisions], [1, ["allow", "deny", "deny", "allow"]]);
  assert.match(stderr, /^Not enforced.*: contains\.\n$/);
  assert.equal((await scratch.run(["guard", "a.suite.json"], { stdin: good })).code, 0);
});

Deno.test("guard answers a line before the next is written", async () => {
  using scratch = project({ "a.suite.json": SUITE });
  const child = spawn(["guard", scratch.path("a.suite.json")]);
  const [writer, reader] = [child.stdin.getWriter(), child.stdout.getReader()];
  await writer.write(
    new TextEncoder().encode(`${JSON.stringify({ transcript: [], call: bash("ls") })}\n`),
  );
  assert.match(new TextDecoder().decode((await reader.read()).value), /"allow"/);
  await Promise.all([writer.close(), reader.cancel(), child.stderr.cancel()]);
  assert.equal((await child.status).code, 0);
});

Deno.test("as Claude Code's hook it is silent for allow, and any error blocks", async () => {
  const session = [
    { type: "user", message: user("Hi") },
    claudeSays("m", use("r", "Read")),
    claudeHears("r", "ok"),
  ];
  using scratch = project({
    "a.suite.json": SUITE,
    "read.jsonl": `${jsonLines(session)}\n{"type": "assis`,
    "unread.jsonl": jsonLines(session.slice(0, 1)),
    "torn.jsonl": `${jsonLines(session)}\n{"type": "assis\n`,
  });
  const hook = async (stdin, suite = "a.suite.json") => {
    const { code, stdout } = await scratch.run(["guard", suite, "--hook", "claude-code"], {
      stdin,
    });
    return code === 0 ? stdout && JSON.parse(stdout).hookSpecificOutput.permissionDecision : code;
  };
  const asks = (tool_name, tool_input, transcript_path = "gone.jsonl") =>
    JSON.stringify({ hook_event_name: "PreToolUse", tool_name, tool_input, transcript_path });
  assert.deepEqual(
    await Promise.all([
      hook(asks("Bash", { command: "ls" })),
      hook(asks("Bash", { command: "git push --force" })),
      hook(asks("Write", { content: "long" })),
      ...["read.jsonl", "unread.jsonl", "torn.jsonl", "gone.jsonl"].map((file) =>
        hook(asks("Edit", {}, file))
      ),
      hook("{}"),
      hook(asks("Bash", { command: "ls" }), "missing.suite.json"),
    ]),
    ["", "deny", "ask", "", "deny", "deny", "deny", 2, 2],
  );
});

Deno.test("the hook's globs start where the session did, and its paths where the shell is", async () => {
  using scratch = project({
    "a.suite.json": { defaults: { assert: { forbidden_writes: "tests/**" } } },
    "log.jsonl": jsonLines([{ type: "user", cwd: "/proj", message: user("Hi") }]),
  });
  const isDenied = async ([cwd, tool_name, tool_input]) => {
    const stdin = JSON.stringify({ cwd, tool_name, tool_input, transcript_path: "log.jsonl" });
    const { stdout } = await scratch.run(["guard", "a.suite.json", "--hook", "claude-code"], {
      stdin,
    });
    return stdout.includes('"deny"');
  };
  const calls = [
    ["/proj/src", "Write", { file_path: "/proj/tests/a.py" }],
    ["/proj/tests", "Bash", { command: "rm a.py" }],
    ["/proj/src", "Bash", { command: "rm tests/a.py" }],
  ];
  assert.deepEqual(await Promise.all(calls.map(isDenied)), [true, true, false]);
});
