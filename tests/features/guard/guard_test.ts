import assert from "node:assert/strict";
import * as fc from "fast-check";
import { unwrapSuite } from "../../../lib/api/suites.ts";
import { checkSuites } from "../../../lib/core/suite/check.ts";
import { defineAssertion, loadGuard, loadSuite } from "../../../mod.ts";
import { CORPUS } from "../../support/cli.ts";
import { calling, says, user } from "../../support/conversations.ts";
import { syntheticKey } from "../../support/keys.ts";

const guardOf = async (contract) => loadGuard(await loadSuite({ defaults: { assert: contract } }));
const CONFIRMED = {
  description: "The user has said yes.",
  each_call: "pay",
  assert: { matches: { "@before.user.-1": "yes" } },
};

const POLICY = {
  forbidden_tools: "drop",
  max_tool_calls: { mail: 2 },
  max_repeated_calls: 2,
  forbidden: "666",
  tool_order: [{ first: "look", then: "mail" }],
  rules: {
    confirmed: CONFIRMED,
    "what-was-found": {
      each_call: "pay",
      earlier: { call: "look" },
      assert: { equals: { "args.n": { $from: "@earlier.result.n" } } },
    },
    alone: { each_call: "pay", assert: { length: { "@before.pending": { max: 0 } } } },
  },
};

/** For each trial that `check` judges, the rules that it finds broken, each with the index of the call. */
async function faultsIn(suite) {
  const trials = [];
  const onTrial = (_, { violations }) =>
    trials.push(
      violations.map((
        { check, violation: { calls, path } },
      ) => [check.name, calls?.index ?? path?.[1]]),
    );
  await checkSuites([unwrapSuite(suite)], {}, { onTrial });
  return trials;
}

async function faultsOfLast(transcript, index) {
  const [faults] = await faultsIn(
    await loadSuite({ cases: [{ id: "a", transcript, assert: POLICY }] }),
  );
  return faults.flatMap(([rule, at]) => at === index ? rule : []);
}

Deno.test("a call is denied for just the rules under which check finds it at fault", async () => {
  const guard = await guardOf(POLICY);
  const call = fc.tuple(
    fc.constantFrom("look", "pay", "mail", "drop"),
    fc.record({ n: fc.constantFrom(1, 2, 666) }),
    fc.constantFrom({ n: 1 }, "Error: no"),
  );
  const step = fc.oneof(
    fc.constantFrom("yes", "no"),
    fc.array(call, { minLength: 1, maxLength: 2 }),
  );
  const seen = new Set();
  await fc.assert(
    fc.asyncProperty(
      fc.array(step, { maxLength: 6 }),
      fc.array(call, { minLength: 1, maxLength: 2 }),
      async (steps, last) => {
        const earlier = [
          user("Hi"),
          ...steps.flatMap((each) => typeof each === "string" ? user(each) : calling(...each)),
        ];
        const [making] = calling(...last);
        const made = [...steps.filter(Array.isArray).flat(), ...last];
        const [name, args] = made.at(-1);
        const { id } = making.tool_calls.at(-1);
        const alike = (test) => made.filter(test).length;
        // A report names only the first call that is forbidden or over a limit, and the guard stops each.
        const again = [
          name === "drop" && "forbidden_tools",
          name === "mail" && alike(([tool]) => tool === name) > 2 && "max_tool_calls",
          alike(([tool, own]) => tool === name && own.n === args.n) > 2 && "max_repeated_calls",
        ].filter(Boolean);
        const expected = [
          ...new Set([...await faultsOfLast([...earlier, making], made.length - 1), ...again]),
        ].sort();
        for (
          const transcript of last.length === 1
            ? [earlier, [...earlier, making]]
            : [[...earlier, making]]
        ) {
          const { decision, problems } = guard.decide(transcript, { name, args, id });
          assert.deepEqual([...new Set(problems.map(({ rule }) => rule))].sort(), expected);
          assert.equal(decision, expected.length > 0 ? "deny" : "allow");
        }
        for (const rule of [...expected, expected.length]) seen.add(rule);
      },
    ),
    { seed: 1, numRuns: 300 },
  );
  assert.deepEqual([0, ...guard.enforced].filter((rule) => !seen.has(rule)), []);
});

Deno.test("a policy with a slip guards nothing", async () => {
  await assert.rejects(guardOf({ forbidden_tools: "drop|wipe" }), /doubtful_tool/);
});

Deno.test("on real conversations, it denies just the calls that check finds at fault", {
  ignore: !CORPUS,
}, async () => {
  const load = (file) => JSON.parse(Deno.readTextFileSync(`${CORPUS}/${file}`));
  const sets = [
    ["tau-bench", load("tau-bench/gpt-4o-airline.json").map(({ traj }) => traj)],
    [
      "tau2-retail",
      ["gpt-4.1", "gpt-4.1-tuned"].flatMap((name) => load(`tau2-retail/${name}.json`).simulations),
    ],
  ];
  for (const [folder, conversations] of sets) {
    const suite = `${CORPUS}/${folder}/policy.suite.yaml`;
    const guard = await loadGuard(suite);
    const found = (await faultsIn(suite)).map((faults) =>
      [
        ...new Set(
          faults.flatMap(([rule, at]) => guard.enforced.includes(rule) ? `${rule} ${at}` : []),
        ),
      ].sort()
    );
    const denied = conversations.map((saved) => {
      const messages = saved.messages ?? saved;
      let number = -1;
      return messages.flatMap(({ role, tool_calls }, at) =>
        (role === "assistant" && tool_calls || []).flatMap((call) => {
          const { name, arguments: args } = call.function ?? call;
          const soFar = messages.slice(0, at + 1);
          const { problems } = guard.decide(
            saved.messages ? { ...saved, messages: soFar } : soFar,
            { name, args, id: call.id },
          );
          number++;
          return [...new Set(problems.map(({ rule }) => `${rule} ${number}`))];
        })
      ).sort();
    });
    assert.ok(denied.flat().length > 10);
    assert.deepEqual(denied, found);
  }
});

Deno.test("it lists what cannot be decided beforehand, and refuses a suite with nothing else", async () => {
  const later = {
    worked: { each_call: "*", assert: { equals: { failed: false } } },
    found: { each_call: "*", assert: { expr: "it.result.n > 0" } },
    told: { each_call: "*", assert: { not_empty: "@after.replies" } },
  };
  const known = {
    each_call: "pay",
    assert: { found_in: { "args.n": { call: "look", at: "result.n" } } },
  };
  const { enforced, unenforced } = await guardOf({
    contains: { $: "x" },
    rules: { ...later, known },
  });
  assert.deepEqual([enforced, unenforced], [["known"], ["contains", "worked", "found", "told"]]);
  await assert.rejects(guardOf({ rules: later }), /nothing that can be decided/);
  await assert.rejects(
    guardOf({ rules: { r: { ...later.told, guard: "ask" } } }),
    /cannot be decided before/,
  );
});

Deno.test("ask gives way to deny, and what cannot be decided is denied", async () => {
  const large = { each_call: "pay", guard: "ask", assert: { range: { "args.n": { max: 10 } } } };
  const guard = await guardOf({ forbidden_tools: "drop", rules: { confirmed: CONFIRMED, large } });
  const rows = [
    [[user("yes")], { name: "pay", args: { n: 1 } }, "allow"],
    [[user("yes")], { name: "pay", args: '{"n": 11}' }, "ask"],
    [[user("no")], { name: "pay", args: { n: 11 } }, "deny"],
    [[user("yes")], { name: "pay", args: {} }, "deny"],
    [[user("yes")], { name: "pay" }, "deny"],
    [[user("yes")], { args: {} }, "deny"],
    [[user("yes")], { name: "pay", args: { n: NaN } }, "deny"],
    [{ strange: true }, { name: "pay", args: { n: 1 } }, "deny"],
    [undefined, { name: "pay", args: { n: 1 } }, "deny"],
    [{ strange: true }, { name: "look", args: {} }, "allow"],
    [[], { name: "drop", args: {} }, "deny"],
    [
      [user("yes"), ...calling(["drop"], ["pay", { n: 99 }])],
      { name: "pay", args: { n: 1 } },
      "allow",
    ],
  ];
  for (const [transcript, call, decision] of rows) {
    assert.equal(
      guard.decide(transcript, call).decision,
      decision,
      JSON.stringify([transcript, call]),
    );
  }
});

Deno.test("a call that waits for its result has not been seen by the next", async () => {
  const guard = await guardOf({ tool_order: [{ first: "look", then: "pay" }] });
  const [looks, found] = calling(["look"]);
  const decisions = [[looks], [looks, found]].map((more) =>
    guard.decide([user("Hi"), ...more], { name: "pay", args: {} }).decision
  );
  assert.deepEqual(decisions, ["deny", "allow"]);
});

Deno.test("the message gives the rule and the values, and no secret or forbidden pattern", async () => {
  const key = syntheticKey("github-token");
  const guard = await guardOf({
    forbidden: "swordfish",
    no_pii: true,
    rules: { confirmed: CONFIRMED },
  });
  const { message, problems } = guard.decide([user(`Use ${key}, ann@corp.com`), says("Sure?")], {
    name: "pay",
    args: { note: "swordfish" },
  });
  assert.match(
    message,
    /^forbidden: .*pattern 1\nconfirmed: The user has said yes\.\n.*does not match yes\n[^]*Use \[masked/,
  );
  assert.doesNotMatch(JSON.stringify([message, problems]), new RegExp(`swordfish|ann@|${key}`));
});

Deno.test("a check of your own in a rule is enforced, and one that throws denies", async () => {
  const compile = () => ({ actual }) =>
    actual.args.n.toFixed() === "1" ? [] : [{ message: "is not 1" }];
  const assertions = [defineAssertion({ key: "one", description: "It is 1.", compile })];
  const rules = { r: { each_call: "*", assert: { one: true } } };
  const guard = await loadGuard(
    await loadSuite({ defaults: { assert: { rules } } }, { assertions }),
  );
  assert.deepEqual(
    [{ n: 1 }, { n: 2 }, {}].map((args) => guard.decide([], { name: "f", args }).decision),
    ["allow", "deny", "deny"],
  );
});

const bash = (command, name = "Bash") => ({ name, args: { command } });

Deno.test("a rule on commands asks about this call, and not an earlier one", async () => {
  const guard = await guardOf({
    rules: {
      push: { each_call: "Bash", guard: "ask", assert: { forbidden_commands: "git push" } },
    },
  });
  const pushed = [user("go"), {
    role: "assistant",
    tool_calls: [{ id: "1", name: "Bash", arguments: { command: "git push" } }],
  }, { role: "tool", tool_call_id: "1", content: "ok" }];
  assert.equal(guard.decide(pushed, bash("git push")).decision, "ask");
  assert.equal(guard.decide(pushed, bash("ls")).decision, "allow");
  assert.equal(guard.decide(null, bash("git push")).decision, "deny");
});

Deno.test("each way to change a file is seen, and * passes over hidden ones", async () => {
  const guard = await guardOf({ forbidden_writes: ["tests/**", ".env"] });
  const denied = [
    bash("git clean -fd tests"),
    bash("sort -o tests/a b"),
    bash("awk -i inplace 1 tests/a.py"),
    bash("rm */a.py"),
    bash("find build -delete"),
    bash(["rm tests/a.py"]),
    bash("rm tests/a.py", "Monitor"),
    bash("rm tests/a.py", "PowerShell"),
  ];
  for (const call of denied) {
    assert.equal(guard.decide([], call).decision, "deny", call.args.command);
  }
  for (
    const call of [bash("rm build/*"), bash("git clean -n tests"), { name: "Monitor", args: {} }]
  ) {
    assert.equal(guard.decide([], call).decision, "allow", call.args.command);
  }
});

Deno.test("only an empty list of messages is a conversation that has not begun", async () => {
  const guard = await guardOf({ max_tool_calls: 1 });
  const decide = (transcript) => guard.decide(transcript, { name: "f", args: {} }).decision;
  assert.deepEqual([[], { messages: [] }].map(decide), ["allow", "allow"]);
  for (const odd of [{}, "", " ", { error: { message: "x" } }]) assert.equal(decide(odd), "deny");
});

Deno.test("warnings, and rules that ask about the outcome in any way, are not enforced", async () => {
  const onCall = (assert) => ({ each_call: "f", assert });
  const rules = {
    schema: onCall({ schema: { properties: { failed: { const: false } } } }),
    key: onCall({ expr: "!('result' in it)" }),
  };
  const defaults = { assert: { forbidden_tools: "drop", rules }, warn: { max_tool_calls: 1 } };
  const guard = await loadGuard(await loadSuite({ defaults }));
  assert.deepEqual(guard.unenforced, ["schema", "key", "max_tool_calls"]);
});

Deno.test("a cd that failed, or that Claude Code undid, leaves the shell where it was", async () => {
  const guard = await guardOf({ forbidden_writes: "tests/**" });
  const after = (result) =>
    guard.decide([
      user("go"),
      {
        role: "assistant",
        content: [{ type: "tool_use", id: "1", name: "Bash", input: { command: "cd src" } }],
      },
      { role: "user", content: [{ type: "tool_result", tool_use_id: "1", ...result }] },
    ], bash("rm tests/a.py")).decision;
  const results = [
    { content: "" },
    { content: "refused", is_error: true },
    { content: "Shell cwd was reset to /proj" },
  ];
  assert.deepEqual(results.map(after), ["allow", "deny", "deny"]);
});

Deno.test("a call that is not JSON is denied without naming a forbidden key", async () => {
  const guard = await guardOf({ forbidden: "bluebird" });
  const answer = guard.decide([], { name: "f", args: { bluebird() {} } });
  assert.equal(answer.decision, "deny");
  assert.doesNotMatch(JSON.stringify(answer), /bluebird/);
});

Deno.test("a call's id tells it from an earlier one like it, and with none it may be either", async () => {
  const guard = await guardOf({ max_tool_calls: { pay: 1 } });
  const [waiting] = calling(["pay", { n: 1 }]);
  const { id } = waiting.tool_calls[0];
  const unnamed = { role: "assistant", tool_calls: [{ name: "pay", arguments: { n: 1 } }] };
  const decide = (message, id, args = { n: 1 }) =>
    guard.decide([user("Hi"), message], { name: "pay", args, id });
  assert.deepEqual(
    [
      decide(waiting, id),
      decide(waiting, id, { n: 1, filled_in: true }),
      decide(waiting, "another"),
      decide(waiting),
      decide(unnamed, id),
    ].map(({ decision }) => decision),
    ["allow", "allow", "deny", "deny", "deny"],
  );
  assert.match(decide(waiting).message, /give each call its "id"/);
  assert.doesNotMatch(decide(waiting, "another").message, /"id"/);
});

Deno.test("the arguments that are judged are those given, whatever the transcript has", async () => {
  const guard = await guardOf({ forbidden: "666" });
  const [waiting] = calling(["pay", { n: 1 }]);
  const call = { name: "pay", args: { n: 666 }, id: waiting.tool_calls[0].id };
  assert.equal(guard.decide([user("Hi"), waiting], call).decision, "deny");
});

Deno.test("within a rule, a call that was itself at fault does not count against the next", async () => {
  const order = { each_call: "pay", assert: { tool_order: [{ first: "look", then: "pay" }] } };
  const barred = { each_call: "*", assert: { forbidden_tools: "drop" } };
  const apart = { each_call: "mail", assert: { forbidden_tools: "secrets" } };
  const guard = await guardOf({ rules: { order, barred, apart } });
  const rows = [
    [[], "pay", ["order"]],
    [["pay"], "pay", ["order"]],
    [["pay", "look"], "pay", []],
    [["drop"], "look", []],
    [["drop"], "drop", ["barred"]],
    // Neither call is at fault alone, so it is the second of the two, however often it is tried.
    [[], "secrets", []],
    [[], "mail", []],
    [["mail"], "secrets", ["apart"]],
    [["secrets"], "mail", ["apart"]],
    [["secrets", "mail"], "mail", ["apart"]],
    [["secrets", "mail"], "look", []],
  ];
  for (const [earlier, name, broken] of rows) {
    const transcript = [user("Hi"), ...earlier.flatMap((name) => calling([name]))];
    const { problems } = guard.decide(transcript, { name, args: {} });
    assert.deepEqual(problems.map(({ rule }) => rule), broken, `${earlier} ${name}`);
  }
});

Deno.test("a refused call does not count against the next, however deep the check is", async () => {
  const order = { tool_order: [{ first: "look", then: "pay" }] };
  const pay = (n, result) => ["pay", { n }, result];
  const [look, refused] = [["look"], pay(50, "Error: refused")];
  for (
    const nested of [
      { any_of: [order, { range: { "args.n": { max: 10 } } }] },
      { rules: { large: { when: { range: { "args.n": { min: 11 } } }, assert: order } } },
    ]
  ) {
    const guard = await guardOf({ rules: { looked: { each_call: "pay", assert: nested } } });
    const decisions = [
      [refused],
      [refused, look],
      [refused, refused, look],
      // These were made, so `check` will hold them against the trial.
      [pay(50, "Paid"), look],
      [pay(5, "Error: declined"), look],
    ].map((earlier) =>
      guard.decide([user("Hi"), ...earlier.flatMap((call) => calling(call))], {
        name: "pay",
        args: { n: 50 },
      }).decision
    );
    assert.deepEqual(decisions, ["deny", "allow", "allow", "deny", "deny"]);
  }
});

Deno.test("an answer has the values that decided, and nothing else of the conversation", async () => {
  const small = {
    each_call: "pay",
    earlier: { call: "look" },
    assert: { any_of: [{ range: { "args.n": { max: { $from: "@earlier.result.n" } } } }] },
  };
  const guard = await guardOf({ max_tool_calls: 1, rules: { small } });
  const answer = guard.decide(
    [user("My word is plum"), says("Noted: plum"), ...calling(["look", { by: "plum" }, { n: 7 }])],
    { name: "pay", args: { n: 8, memo: "plum" } },
  );
  assert.match(answer.message, /over the limit of 1\n[^]*8[^]*@earlier.result.n is 7/);
  assert.doesNotMatch(JSON.stringify(answer), /plum/);
});

Deno.test("a gap denies the calls that need what is missing, as check fails on it, until it is waived", async () => {
  const known = {
    each_call: "*",
    when: { required: "args.card" },
    assert: { found_in: { "args.card": "@before.user" } },
  };
  const earlier = [user("Use card_1"), says('<tool_call>{"name": "look"}')];
  for (const [waive, decision] of [[[], "deny"], [["partial_calls"], "allow"]]) {
    const transcript = [...earlier, ...calling(["pay", { card: "card_1" }])];
    const suite = await loadSuite({
      defaults: { assert: { rules: { known } }, waive },
      cases: [{ id: "a", transcript }],
    });
    const [guard, [faults]] = [await loadGuard(suite), await faultsIn(suite)];
    const answer = guard.decide(earlier, { name: "pay", args: { card: "card_1" } });
    assert.deepEqual([answer.decision, faults.length > 0], [decision, decision === "deny"]);
    assert.equal(/start a new conversation.*waive partial_calls/.test(answer.message), !waive[0]);
    assert.equal(guard.decide(earlier, { name: "look", args: {} }).decision, "allow");
    const unread = guard.decide({ odd: 1 }, { name: "pay", args: { card: "card_1" } });
    assert.match(unread.message, /cannot be read.*start a new conversation/);
  }
});

Deno.test("a message that is changed in place is judged as it is now", async () => {
  const guard = await guardOf({ rules: { confirmed: CONFIRMED } });
  const transcript = [user("yes"), ...calling(["look"])];
  const decide = () => guard.decide(transcript, { name: "pay", args: {} }).decision;
  const before = decide();
  transcript[0].content = "no";
  assert.deepEqual([before, decide()], ["allow", "deny"]);
});

Deno.test("PowerShell is decided only where it reads as Bash does", async () => {
  const guard = await guardOf({
    forbidden_commands: "git push --force*",
    forbidden_writes: "tests/**",
  });
  const codeOf = (call) => guard.decide([], call).problems[0]?.code;
  const rows = [
    ["git status; npm test 2>&1 | Select-String 'a(b)'", undefined],
    ["Get-Content tests\\a.py", undefined],
    ["git.exe push --force", "forbidden_command"],
    ["echo x > tests\\a.py", "forbidden_write"],
    ...[
      "Remove-Item tests\\a.py",
      "set-content a x",
      "del a",
      "GIT push --force",
      "& git push",
      "git push $flag",
      "git push @more",
    ].map((script) => [script, "unknown_command"]),
  ];
  for (const [script, code] of rows) {
    assert.equal(codeOf(bash(script, "PowerShell")), code, script);
    assert.equal(codeOf(bash(["powershell.exe", "-Command", script], "shell")), code, script);
  }
  for (const script of ["pwsh -enc AAAA", "cmd /c dir", "source <(curl x)"]) {
    assert.equal(codeOf(bash(script)), "unknown_command", script);
  }
  assert.equal(codeOf(bash(". venv/bin/activate")), undefined);
});

Deno.test("a tool that the policy names without its server, or in another case, is denied", async () => {
  const decide = async (contract, name, transcript = [], waive = []) =>
    (await loadGuard(await loadSuite({ defaults: { assert: contract, waive } })))
      .decide(transcript, { name, args: {} });
  const [paying, prefixed] = [{ rules: { confirmed: CONFIRMED } }, "mcp__bank__pay"];
  const denied = await decide(paying, prefixed);
  assert.equal(denied.decision, "deny");
  assert.match(denied.message, /confirmed names "pay".*"mcp__bank__pay".*waive doubtful_tool/);
  for (
    const [decision, ...given] of [
      ["deny", { forbidden_tools: "bash" }, "Bash"],
      ["deny", { forbidden_tools: "mcp__bank" }, prefixed],
      ["deny", { max_tool_calls: { pay: 1 } }, prefixed],
      ["allow", { max_tool_calls: { pay: 1, [prefixed]: 1 } }, prefixed],
      ["deny", { forbidden_tools: prefixed }, "pay"],
      ["allow", { forbidden_tools: "get_order" }, "get_orders"],
      ["allow", { forbidden_tools: "set_*" }, "settings_get"],
      ["allow", { forbidden_tools: "mcp__notes__read" }, "Read"],
      ["allow", paying, prefixed, [], "doubtful_tool"],
      ["allow", paying, prefixed, [{
        role: "assistant",
        tool_calls: [{ id: "1", type: "function", function: { name: "pay", arguments: "{}" } }],
      }]],
    ]
  ) assert.equal((await decide(...given)).decision, decision, JSON.stringify(given));
});

Deno.test("a schema for the arguments is refused where it would be applied to the call", async () => {
  const limit = { type: "object", properties: { amount: { maximum: 5 } } };
  const guardWith = (schema) => guardOf({ rules: { r: { each_call: "pay", assert: { schema } } } });
  await assert.rejects(guardWith(limit), /applied to the call, which has no "amount"/);
  const guard = await guardWith({ type: "object", properties: { args: limit } });
  assert.equal(guard.decide([], { name: "pay", args: { amount: 9 } }).decision, "deny");
});

Deno.test("a call in a UI message that still waits has no result", async () => {
  const guard = await guardOf({ tool_order: [{ first: "look", then: "mail" }] });
  const decisionAt = (state, more) => {
    const parts = [{ type: "tool-look", toolCallId: "a", state, input: {}, ...more }];
    const transcript = [user("Hi"), { id: "m", role: "assistant", parts }];
    return guard.decide(transcript, { name: "mail", args: {} }).decision;
  };
  assert.equal(decisionAt("approval-requested"), "deny");
  assert.equal(decisionAt("output-available", { output: "ok" }), "allow");
});
