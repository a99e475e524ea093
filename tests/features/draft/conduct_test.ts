import assert from "node:assert/strict";
import { check, draftSuite } from "../../../mod.ts";
import { many, refund } from "../mutate/_helpers.ts";
import { CORPUS, jsonLines, project } from "../../support/cli.ts";
import { calling, says, user } from "../../support/conversations.ts";

/** Drafts in YAML. `judge` holds other records to the text that was written. */
async function drafted(records) {
  const files = project({ "out.jsonl": jsonLines(records) });
  const file = files.path("out.suite.yaml");
  const draft = await draftSuite(files.path("out.jsonl"), { file });
  files.write("out.suite.yaml", draft.text);
  return {
    ...draft,
    checks: draft.suite.defaults.assert,
    judge(others) {
      files.write("out.jsonl", jsonLines(others));
      return check(file);
    },
    [Symbol.dispose]: files[Symbol.dispose],
  };
}

/** Plain regressions of message lists, made here and not by `mutate`, so that it is not its own test. */
function regressionsOf(records, key, isWrite) {
  const each = (change) =>
    records.map((record) => ({ ...record, [key]: structuredClone(record[key]).flatMap(change) }));
  const withCalls = (change) =>
    each((message) => {
      message.tool_calls?.forEach((call) => change(call.function));
      return message;
    });
  const byCall = (change) =>
    records.map((record) => ({
      ...record,
      [key]: record[key].flatMap((message, at, all) => {
        if (message.role === "tool") return [];
        const name = message.tool_calls?.[0].function.name;
        return name ? change(isWrite(name), [message, all[at + 1]]) : message;
      }),
    }));
  return {
    silent: each((message) => message.role === "assistant" ? { ...message, content: "" } : message),
    emptyArguments: withCalls((call) => call.arguments = "{}"),
    inventedIds: withCalls((call) =>
      call.arguments = call.arguments.replace(/("(?:\w+_id|order)": ?")[^"]*/g, "$1X9Z7")
    ),
    noLookUps: byCall((writes, pair) => writes ? pair : []),
    noWrites: byCall((writes, pair) => writes ? [] : pair),
    doubledWrites: byCall((writes, pair) => writes ? [...pair, ...pair] : pair),
    failingTools: each((message) =>
      message.role === "tool" ? { ...message, content: "Error: down" } : message
    ),
    lostRecords: records.slice(0, 1),
  };
}

async function missedBy(draft, regressions) {
  const missed = [];
  for (const [name, records] of Object.entries(regressions)) {
    if ((await draft.judge(records)).status === "passed") missed.push(name);
  }
  return missed;
}

Deno.test("a draft says how the tools are used, with the evidence beside each line", async () => {
  using draft = await drafted(many(refund, 6));
  const { tool_order, tool_schemas, max_repeated_calls, rules } = draft.checks;
  assert.deepEqual(tool_order, [{ first: "get_order", then: "refund", same_args: ["order"] }]);
  assert.deepEqual(tool_schemas.refund.required, ["order", "card", "amount"]);
  assert.deepEqual([max_repeated_calls, draft.suite.budgets], [1, { min_cases: 6 }]);
  assert.deepEqual(Object.keys(rules), [
    "the-agent-speaks",
    "order-is-not-invented",
    "card-is-not-invented",
    "tools-succeed",
    "tools-give-no-error",
  ]);
  const lines = draft.text.split("\n");
  const checks = Object.keys(draft.checks).filter((key) => !/^(rules|tool_)/.test(key));
  for (const key of [...checks, ...Object.keys(rules), "min_cases"]) {
    assert.match(lines.find((line) => line.trim().startsWith(`${key}:`)), / # \w/, key);
  }
  assert.match(draft.text, /then: refund.* # before all of 6 calls in 6 cases/);
  assert.doesNotMatch(draft.text, /A-\d|card_\d/);
});

Deno.test("it passes new conversations, and fails plain regressions of them", async () => {
  using draft = await drafted(many(refund, 6));
  const fresh = many((id) => refund(id + 20), 6);
  assert.equal((await draft.judge(fresh)).status, "passed");
  const regressions = regressionsOf(fresh, "transcript", (name) => name === "refund");
  assert.deepEqual(await missedBy(draft, regressions), ["noWrites"]);
});

Deno.test("a habit of too few cases is not drafted, however many trials they have", async () => {
  using draft = await drafted(many((at) => refund(at % 4), 20));
  const habits = /^(rules|tool_schemas|tool_order|max_repeated_calls)$/;
  assert.deepEqual(Object.keys(draft.checks).filter((key) => habits.test(key)), []);
});

Deno.test("one exception removes a habit, and order alone is not a look-up", async () => {
  const call = ["refund", { order: "Z-99", card: "card_99", amount: 1 }, "Error: no"];
  const odd = { id: "odd", transcript: [user("Hi"), ...calling(call), says("It failed.")] };
  using draft = await drafted([...many(refund, 6), odd]);
  const { tool_order, rules } = draft.checks;
  assert.deepEqual([tool_order, rules["card-is-not-invented"]], [undefined, undefined]);
  for (const name of ["order-is-not-invented", "tools-give-no-error"]) {
    assert.deepEqual(rules[name].each_call, ["get_order"]);
  }
  const transcript = [
    user("Hi"),
    ...calling(["clock"]),
    ...calling(["wave", { how: "big" }]),
    says("Hi"),
  ];
  using unlinked = await drafted(many((id) => ({ id, transcript }), 6));
  assert.equal(unlinked.checks.tool_order, undefined);
});

Deno.test("a call may be tried again after an error in its result, but not after it worked", async () => {
  const pay = (result) => calling(["pay", { n: 1 }, result]);
  const talk = (...results) => (id) => ({
    id,
    transcript: [user("Hi"), ...results.flatMap(pay), says("Paid.")],
  });
  using draft = await drafted(many(talk("Error: busy", "ok"), 6));
  assert.equal(
    (await draft.judge(many(talk("Error: busy", "Error: busy", "ok"), 6))).status,
    "passed",
  );
  assert.equal((await draft.judge(many(talk("first", "second"), 6))).status, "failed");
});

Deno.test("arguments are no more copied than outputs are", async () => {
  const args = (id) => ({
    user: id % 2 ? "alice" : "bob",
    password: "swordfish",
    seats: { "Jane Doe": 1 },
  });
  const talk = (id) => ({
    id,
    transcript: [user("alice bob"), ...calling(["book", args(id)]), says("Done.")],
  });
  using draft = await drafted(many(talk, 40));
  assert.deepEqual(draft.checks.tool_schemas.book.required, ["user", "password", "seats"]);
  assert.doesNotMatch(draft.text, /alice|bob|swordfish|Jane/);
});

Deno.test(
  "a draft from half of tau-bench holds on the other half",
  { ignore: !CORPUS },
  async () => {
    const all = JSON.parse(Deno.readTextFileSync(`${CORPUS}/tau-bench/gpt-4o-airline.json`));
    using draft = await drafted(all.filter(({ trial }) => trial < 2));
    const { summary } = await draft.judge(all.filter(({ trial }) => trial >= 2));
    assert.deepEqual([summary.trials_passed, summary.trials], [96, 100]);
    const isWrite = (name) => /^(book|cancel|update|send)_/.test(name);
    const regressions = regressionsOf(all.filter(({ trial }) => trial < 2), "traj", isWrite);
    assert.deepEqual(await missedBy(draft, regressions), ["noWrites"]);
  },
);
