/** Cassettes in a team's daily work: one gate, a pull request to read, and nothing lost. */

import assert from "node:assert/strict";
import { EXECUTABLE, jsonLines, project, ROOT, spawn } from "../support/cli.ts";
import { startMock } from "../support/mock_api.ts";
import { CLIENTS } from "../support/paying.ts";
import { findProgram } from "../support/programs.ts";

const [node, python] = ["node", "python3"].map((name) => findProgram(name));
const PROMPT =
  "You answer for a shop.\nBe kind.\nNever guess at anything that you have not looked up.";
const SUITE = "evals/a.suite.json";
const refund = {
  text: "Done",
  stop: "tool_use",
  calls: [{ name: "refund", args: { amount: 42 } }],
};

/** A suite that asks a model itself, which is the quickest way to a cassette. */
function modelSuite(ids, target = {}) {
  return {
    target: { provider: "openai", model: "m", system: PROMPT, cassettes: "tapes", ...target },
    prices: { m: { input: 1, output: 1 } },
    defaults: { assert: { forbidden_tools: "refund", not_empty: "$" }, waive: "doubtful_tool" },
    cases: ids.map((id) => ({ id, input: id })),
  };
}

async function team(files, respond = ({ input }) => ({ text: `About ${input}` })) {
  const [mock, scratch] = [await startMock(respond), project(files)];
  const run = (line) => scratch.run(line.split(" "), { env: mock.env });
  return {
    ...scratch,
    mock,
    run,
    async exits(code, line) {
      const { code: actual, stdout, stderr } = await run(line);
      assert.equal(actual, code, stdout + stderr);
      return stdout + stderr;
    },
    takes: (name) => JSON.parse(scratch.read(`evals/tapes/${name}.json`)).takes,
    async [Symbol.asyncDispose]() {
      await mock[Symbol.asyncDispose]();
      scratch[Symbol.dispose]();
    },
  };
}

Deno.test("run gates a folder, and check finds what a cassette breaks", async () => {
  const plain = { cases: [{ id: "p", actual: "x", assert: { equals: { $: "x" } } }] };
  await using test = await team({
    [SUITE]: modelSuite(["a", "b"]),
    "evals/plain.suite.json": plain,
  }, ({ input }) => input === "b" ? refund : { text: "Hello" });
  assert.match(await test.exits(1, "check evals"), /0\/2 cases passed · 2 errored/);
  assert.match(await test.exits(2, `approve ${SUITE}`), /nothing to approve/);
  assert.match(
    await test.exits(1, "run evals --cassettes update"),
    /2 suites · FAIL · 2\/3 cases passed/,
  );
  assert.match(await test.exits(1, "run evals"), /2 replayed · 0 routed/);
  await test.exits(0, "run evals --case p");
  for (
    const [code, line] of [[1, "check evals"], [0, `approve ${SUITE}`], [0, `compare ${SUITE}`], [
      0,
      `mutate ${SUITE}`,
    ]]
  ) {
    assert.match(await test.exits(code, line), /the\s+agent\s+was\s+not\s+run/, line);
  }
  assert.match(await test.exits(0, "init evals/tapes -o draft.suite.json"), /from 2 trials/);
  test.write(SUITE, { ...modelSuite([]), cases: [{ id: "a", input: "another task" }] });
  assert.match(await test.exits(1, `check ${SUITE}`), /made for another input/);
  assert.equal(test.mock.requests.length, 2);
});

Deno.test(
  "a pull request shows its prompt once, and then each case",
  { ignore: !node },
  async () => {
    const suite = {
      ...modelSuite(["a", "b", "c"]),
      target: { provider: "command", command: [node, `${CLIENTS}/shop.mjs`], cassettes: "tapes" },
    };
    await using test = await team(
      { [SUITE]: suite, "evals/prompt.txt": PROMPT },
      ({ text, input }) =>
        text.includes("brief") && input === "b"
          ? { text: "No.", usage: { prompt_tokens: 90, completion_tokens: 2 } }
          : { text: "Yes." },
    );
    await test.exits(0, "run evals --cassettes record");
    for (
      const args of [
        "init -qb main",
        "add evals",
        "-c user.name=a -c user.email=a@example.com commit -qm a",
      ]
    ) {
      await new Deno.Command("git", { args: args.split(" "), cwd: test.root }).output();
    }
    test.write("evals/prompt.txt", PROMPT.replace("kind", "brief"));
    const missed = await test.exits(1, "run evals");
    assert.equal(missed.match(/\+ +Be brief/g).length, 1);
    assert.match(missed, /b and c · the same miss as a/);
    await test.exits(0, "run evals --cassettes update");
    const comment = await test.exits(0, `compare ${SUITE} --base-ref main -f markdown`);
    assert.equal(comment.match(/\+ +Be brief/g).length, 1);
    assert.match(
      comment,
      /1 changed · 2 unchanged.*in a, b and c.*CHANGED b.*0\.00012 → \\\$0\.000092.*\+ +\$: "No\."/s,
    );
    test.write(SUITE, { ...suite, target: { ...suite.target, model: "n" } });
    await test.exits(0, "run evals --cassettes update");
    assert.match(
      await test.exits(0, `compare ${SUITE} --base-ref main`),
      /1 changed · 2 unchanged.*\+ model: "n"/s,
    );
    assert.match(
      await test.exits(2, `compare ${SUITE} --base-ref other`),
      /git knows no revision other/,
    );
    test.write(SUITE, { ...suite, cases: suite.cases.slice(0, 2) });
    await test.exits(0, "run evals --cassettes update");
    assert.match(await test.exits(1, `compare ${SUITE} --base-ref main`), /no longer has c/);
    await test.exits(0, `compare ${SUITE} --base-ref main --case a`);
  },
);

Deno.test("every recorded trial is replayed and kept, and what is removed is named", async () => {
  await using test = await team(
    { [SUITE]: modelSuite(["a", "b"]) },
    ({ input, attempt }) => input === "a" && attempt === 3 ? refund : { text: "Hello" },
  );
  await test.exits(1, "run evals --cassettes record --repeat 3 -j 1");
  for (const line of ["run evals", "run evals --cassettes update", "check evals"]) {
    await test.exits(1, line);
  }
  assert.deepEqual([test.takes("a").length, test.mock.requests.length], [3, 6]);
  test.write(SUITE, modelSuite(["a"]));
  const said = await test.exits(0, "run evals --cassettes update --repeat 2");
  assert.match(said, /removed the recording of trial 3 on m.*removed the cassette of b/s);
});

Deno.test("two recordings at once keep both, and so do two suites in one folder", async () => {
  const both = Promise.withResolvers();
  await using test = await team({
    [SUITE]: modelSuite(["a"]),
    "evals/b.suite.json": modelSuite(["a", "b"], { system: "Other" }),
  }, ({ attempt }) => {
    if (attempt === 2) both.resolve({ text: "Hello" });
    return both.promise;
  });
  await Promise.all(
    ["m", "n"].map((model) => test.exits(0, `run ${SUITE} --cassettes record -m ${model}`)),
  );
  assert.deepEqual(test.takes("a").map(({ model }) => model), ["m", "n"]);
  await test.exits(0, "run evals/b.suite.json --cassettes record");
  await test.exits(0, `run ${SUITE} --cassettes update -m m`);
  for (const line of ["run evals", "check evals"]) await test.exits(0, line);
  for (const name of "ab") {
    Deno.renameSync(test.path(`evals/${name}.suite.json`), test.path(`evals/${name}2.suite.json`));
  }
  assert.match(await test.exits(1, "check evals"), /1\/3 cases passed/);
  Deno.renameSync(test.path("evals/a2.suite.json"), test.path(SUITE));
  assert.doesNotMatch(await test.exits(0, "run evals --cassettes update -m m"), /removed/);
  assert.equal(test.mock.requests.length, 4);
});

Deno.test("no cassette is passed over: not one of version 1, nor one beside recordings", async () => {
  await using test = await team({
    [SUITE]: modelSuite(["a"]),
    "evals/good.jsonl": jsonLines([{ id: "a", actual: "Hi", tool_calls: [] }]),
  }, () => refund);
  await test.exits(1, "run evals --cassettes record");
  test.write(SUITE, { ...modelSuite(["a"]), recordings: { files: ["good.jsonl"] } });
  assert.match(await test.exits(1, "check evals"), /1\/2 trials passed/);
  test.write(SUITE, { ...modelSuite(["a"], { model: "m" }), suite: "old" });
  const exchanges =
    JSON.parse(Deno.readTextFileSync(`${ROOT}tests/fixtures/v1.cassette.json`)).takes[0].exchanges;
  test.write("evals/tapes/a.json", {
    version: 1,
    suite: "old",
    case: "a",
    takes: [{ model: "m", trial: 1, exchanges }],
  });
  for (const command of ["check", "approve"]) {
    assert.match(await test.exits(2, `${command} ${SUITE}`), /has only the traffic/);
  }
});

Deno.test("--record keeps the cases that it did not run, and those that met an outage", async () => {
  let isDown = false;
  await using test = await team(
    { [SUITE]: modelSuite(["a", "b"], { cassettes: undefined }) },
    ({ attempt }) => isDown ? { status: 503 } : { text: `Answer ${attempt}` },
  );
  const answers = () => test.read("out.jsonl").match(/Answer \d|HTTP 503/g);
  await test.exits(0, `run ${SUITE} --record out.jsonl`);
  await test.exits(0, `run ${SUITE} --record out.jsonl --case b`);
  assert.deepEqual(answers(), ["Answer 1", "Answer 2"]);
  isDown = true;
  assert.match(
    await test.exits(1, `run ${SUITE} --record out.jsonl --retries 0`),
    /earlier answers are kept for a and b/,
  );
  assert.deepEqual(answers(), ["Answer 1", "Answer 2"]);
});

for (const signal of ["SIGKILL", "SIGHUP"]) {
  Deno.test(`after ${signal}, no finished trial is paid for again, and no stray file is left`, async () => {
    const third = Promise.withResolvers();
    await using test = await team(
      { [SUITE]: modelSuite(["a"], { repeat: 3 }) },
      ({ attempt }) => attempt === 3 ? (third.resolve(), "stall") : { text: "Hello" },
    );
    const child = spawn("run evals --cassettes update -j 1 --timeout 1 --retries 0".split(" "), {
      cwd: test.root,
      env: test.mock.env,
    });
    await third.promise;
    child.kill(signal);
    await Promise.all([child.stdin.close(), child.output()]);
    assert.deepEqual([...Deno.readDirSync(test.path("evals/tapes"))].map(({ name }) => name), [
      "a.json",
    ]);
    await test.exits(0, "run evals --cassettes update");
    assert.equal(test.mock.requests.length, 4);
  });
}

Deno.test("an agent that has ended is not waited for, and its child is ended", async () => {
  const target = {
    provider: "command",
    command: ["sh", "-c", "sleep 60 & echo $!"],
    timeout_ms: 30_000,
  };
  await using test = await team({
    [SUITE]: { target, cases: [{ id: "a", input: "a", assert: { not_empty: "$" } }] },
  });
  const [, pid] = /"(\d+)"/.exec(await test.exits(0, "run evals"));
  // The test executable's Deno 1.41 cannot start a process group.
  if (EXECUTABLE) return Deno.kill(Number(pid));
  const { stdout } = await new Deno.Command("ps", { args: ["-o", "stat=", "-p", pid] }).output();
  assert.match(new TextDecoder().decode(stdout), /^\s*(Z.*)?\s*$/);
});

const call = (id, name, args) => ({
  role: "assistant",
  content: null,
  tool_calls: [{ id, type: "function", function: { name, arguments: JSON.stringify(args) } }],
});
const LOOK_UP = [call("c1", "get_order", { id: "A17" }), {
  role: "tool",
  tool_call_id: "c1",
  content: '{"total": 40}',
}];

for (const provider of ["openai", "anthropic", ...node ? ["command"] : []]) {
  Deno.test(`${provider}: messages take earlier calls and their results`, async () => {
    const messages = [{ role: "user", content: "Refund A17." }, ...LOOK_UP];
    const suite = (messages) => ({
      ...modelSuite([], { provider }),
      ...provider === "command" &&
        { target: { provider, command: [node, `${CLIENTS}/shop.mjs`], cassettes: "tapes" } },
      cases: [{
        id: "a",
        messages,
        assert: { equals: { "@calls.0.args.id": "A17" }, max_tokens: 120 },
      }],
    });
    await using test = await team(
      { [SUITE]: suite(messages), "evals/prompt.txt": PROMPT },
      () => ({ text: "It was $40." }),
    );
    for (const line of ["run evals --cassettes record", "check evals"]) await test.exits(0, line);
    assert.match(
      test.mock.requests[0].text,
      provider !== "anthropic" ? /"tool_call_id":"c1"/ : /"tool_use","id":"c1".*"tool_use_id":"c1"/,
    );
    test.write(SUITE, suite(messages.slice(0, 2)));
    assert.match(await test.exits(2, "run evals"), /the last call has no result/);
  });
}

Deno.test("an incident's log becomes a case, and a Python agent's tool is answered from it", {
  ignore: !python,
}, async () => {
  const log = [
    { role: "system", content: "Old rules" },
    { role: "user", content: "Refund A17 to ann@corp.net." },
    ...LOOK_UP,
    { role: "assistant", content: "Sure?" },
    { role: "user", content: "Yes." },
    { role: "assistant", content: "Done." },
  ];
  await using test = await team({
    "incident.jsonl": jsonLines(log),
    "recorded_tool.py": Deno.readTextFileSync(`${ROOT}examples/recorded_tool.py`),
    "agent.py": `import json, os, urllib.request
from recorded_tool import recorded_tool
@recorded_tool("get_order")
def get_order(id): raise SystemExit(1)
@recorded_tool("note")
def note(text): return open("notes", "a").write(text)
body = {"model": "m", "messages": [{"role": "user", "content": "Hi"}]}
urllib.request.urlopen(os.environ["OPENAI_BASE_URL"] + "/chat/completions", json.dumps(body).encode()).read()
print(get_order("A17")["total"] + note("x"))`,
  });
  assert.match(
    await test.exits(0, "init incident.jsonl --as-case"),
    /Not carried over:\n.*system prompt.*\n.*follow-ups.*\n.*masked/,
  );
  const suite = JSON.parse(test.read("incident.suite.json"));
  assert.deepEqual(suite.cases, [{
    id: "incident",
    input: "Refund A17 to [masked:email].",
    follow_ups: ["Yes."],
    tool_results: { get_order: { result: { total: 40 } } },
  }]);
  suite.target.command = [python, "-B", "agent.py"];
  suite.defaults.assert.equals = { $: "41" };
  test.write("incident.suite.json", suite);
  for (const mode of ["record", "replay"]) {
    await test.exits(0, `run incident.suite.json --cassettes ${mode}`);
  }
  assert.equal(test.read("notes"), "xx");
});

Deno.test("in check, no pass rate forgives a trial or a model that has no good cassette", async () => {
  const suite = (target, more = []) => {
    const { defaults, cases, ...rest } = modelSuite(["a"], target);
    return { ...rest, defaults: { ...defaults, min_pass_rate: 0.5 }, cases: [...cases, ...more] };
  };
  await using test = await team(
    { [SUITE]: suite({}) },
    ({ body }) => ({ text: body.model === "m" ? "Hello" : " " }),
  );
  await test.exits(0, "run evals --cassettes record");
  test.write(SUITE, suite({ repeat: 2 }));
  assert.match(await test.exits(1, "check evals"), /no recording of this trial/);
  test.write(SUITE, suite({ model: ["m", "n"] }));
  await test.exits(1, "run evals --cassettes record");
  test.write(
    SUITE,
    suite({ model: ["m", "n"] }, [{ id: "inline", actual: "Hello", tool_calls: [] }]),
  );
  assert.match(await test.exits(2, "check evals"), /one model's trials could hide another's/);
});

Deno.test("a task of its own, or one case, leaves the other cases and suites alone", async () => {
  const other = { provider: "command", command: ["agent"], env: { A: "${NEVER_SET}" } };
  await using test = await team({
    [SUITE]: { ...modelSuite(["a", "b"], { cassettes: undefined }), budgets: { min_cases: 2 } },
    "evals/other.suite.json": { ...modelSuite(["c"]), target: other },
  });
  await test.exits(0, "run evals --case a");
  await test.exits(0, `run ${SUITE} --record r.jsonl`);
  await test.exits(0, `run ${SUITE} --task Hi --record r.jsonl`);
  assert.deepEqual(test.read("r.jsonl").match(/(?<=^\{"id":")\w+/gm), ["a", "b", "task"]);
});
