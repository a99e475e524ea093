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

Deno.test("a line that is not UTF-8 is denied, and the next is answered", async () => {
  using scratch = project({ "a.suite.json": SUITE });
  const good = jsonLines([{ transcript: [user("é \ufffd".repeat(30_000))], call: bash("ls") }]);
  const bytes = (...all) => new Uint8Array(all);
  const [start, end] = good.split("ls");
  const stdin = new Blob([bytes(0xff, 0xfe, 10), good, start, bytes(0xe9), end, good, bytes(0xc3)]);
  const { code, stdout } = await scratch.run(["guard", "a.suite.json"], { stdin });
  const decisions = stdout.trim().split("\n").map((line) => JSON.parse(line).decision);
  assert.deepEqual([code, decisions], [1, ["deny", "allow", "deny", "allow", "deny"]]);
});

/** What each hook prints, as JSON, or `""` for allow. */
function hooked(scratch, agent, inputs) {
  return Promise.all(inputs.map(async (input) => {
    const stdin = JSON.stringify({ transcript_path: "log.jsonl", cwd: "/proj", ...input });
    const { code, stdout } = await scratch.run(["guard", "a.suite.json", "--hook", agent], {
      stdin,
    });
    assert.equal(code, 0);
    return stdout && JSON.parse(stdout);
  }));
}

const decisionOf = (answer) => answer && answer.hookSpecificOutput.permissionDecision;

Deno.test("Claude Code's hook goes by the call's id, and judges a sub-agent that is at work", async () => {
  const own = { each_call: "Edit", assert: { equals: { thread: 0 } } };
  const delegated = (line) => ({ ...line, isSidechain: true, agentId: "a1" });
  using scratch = project({
    "a.suite.json": {
      defaults: { assert: { max_tool_calls: { Read: 1, Edit: 1 }, rules: { own } } },
    },
    "log.jsonl": jsonLines([
      { type: "user", message: user("Hi") },
      claudeSays("m", use("t", "Agent")),
    ]),
    "log/subagents/agent-a1.jsonl": jsonLines(
      [{ type: "user", message: user("Read it") }, claudeSays("n", use("r", "Read"))].map(
        delegated,
      ),
    ),
  });
  const answers = await hooked(scratch, "claude-code", [
    { tool_name: "Read", tool_input: {}, tool_use_id: "r", agent_id: "a1" },
    { tool_name: "Read", tool_input: {}, tool_use_id: "again", agent_id: "a1" },
    { tool_name: "Edit", tool_input: {}, tool_use_id: "e", agent_id: "a1" },
    { tool_name: "Edit", tool_input: {}, tool_use_id: "e" },
  ]);
  assert.deepEqual(answers.map(decisionOf), ["", "deny", "deny", ""]);
});

Deno.test("Codex's hook judges a call under the name and arguments that its log has", async () => {
  const plain = {
    each_call: "exec_command",
    guard: "ask",
    assert: { absent: "args.tty", not_contains: { "args.cmd": "sudo" } },
  };
  const item = (payload) => ({ type: "response_item", payload });
  const call = (call_id, name, args) =>
    item({ type: "function_call", call_id, name, arguments: JSON.stringify(args) });
  const patch = "*** Begin Patch\n*** Add File: a.py\n+x\n*** End Patch";
  const script = `cd src && apply_patch <<'E'\n${patch}\nE`;
  const tool_order = [{ first: "look", then: "pay" }];
  using scratch = project({
    "a.suite.json": {
      defaults: { assert: { forbidden_writes: "tests/**", tool_order, rules: { plain } } },
    },
    "log.jsonl": jsonLines([
      { type: "session_meta", payload: { cwd: "/proj" } },
      call("0", "look", {}),
      item({
        type: "function_call_output",
        call_id: "0",
        output: "Tool call blocked by PreToolUse hook: no",
      }),
      call("1", "exec_command", { cmd: "ls", tty: true }),
      call("2", "exec_command", { cmd: script }),
    ]),
  });
  const asks = (tool_name, command, more) => ({ tool_name, tool_input: { command }, ...more });
  const answers = await hooked(scratch, "codex", [
    asks("Bash", "ls", { tool_use_id: "1" }),
    asks("Bash", "ls", { tool_use_id: "unlogged" }),
    asks("Bash", "sudo ls", { transcript_path: null }),
    asks("apply_patch", patch),
    asks("apply_patch", patch, { cwd: "/proj/tests" }),
    asks("apply_patch", patch, {
      parent_tool_use_id: "2",
      cwd: "/proj/src",
      workspace_cwd: "/proj",
    }),
    { tool_name: "pay", tool_input: {} },
  ]);
  assert.deepEqual(answers.map(decisionOf), ["deny", "", "deny", "", "deny", "", "deny"]);
});

Deno.test("Gemini CLI's hook allows, denies and asks in its own words", async () => {
  const big = { ...SUITE.defaults.assert.rules.big, each_call: "write_file" };
  using scratch = project({
    "a.suite.json": { defaults: { assert: { forbidden_writes: "tests/**", rules: { big } } } },
  });
  const writes = (file_path, content) => ({
    hook_event_name: "BeforeTool",
    tool_name: "write_file",
    tool_input: { file_path, content },
  });
  const [allowed, denied, asked] = await hooked(scratch, "gemini-cli", [
    writes("/proj/src/tests/a.py", ""),
    writes("/proj/tests/a.py", ""),
    writes("a.py", "long"),
  ]);
  assert.deepEqual([allowed, denied.decision, asked.decision], ["", "deny", "ask"]);
  assert.match(denied.reason + asked.systemMessage, /tests\/\*\*[^]*big: /);
});

Deno.test("Gemini CLI's hook finds its call among those that are scheduled, which have no result", async () => {
  const scheduled = (name) => ({ id: name, name, args: {}, status: "scheduled" });
  const policy = { max_tool_calls: { look: 1 }, tool_order: [{ first: "look", then: "pay" }] };
  using scratch = project({
    "a.suite.json": { defaults: { assert: policy } },
    "log.jsonl": jsonLines([
      { sessionId: "s", projectHash: "p" },
      { id: "1", type: "user", content: [{ text: "Hi" }] },
      { id: "2", type: "gemini", content: "", toolCalls: ["look", "pay"].map(scheduled) },
    ]),
  });
  const answers = await hooked(
    scratch,
    "gemini-cli",
    [["look", {}], ["look", { n: 1 }], ["pay", {}]]
      .map(([tool_name, tool_input]) => ({ hook_event_name: "BeforeTool", tool_name, tool_input })),
  );
  assert.deepEqual(answers.map((answer) => answer && answer.decision), ["", "deny", "deny"]);
});
