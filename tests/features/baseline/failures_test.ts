/** A case that is already red regresses on a new failure, and only on a new one. */

import assert from "node:assert/strict";
import { defineAssertion } from "../../../mod.ts";
import { compared, outline } from "./_helpers.ts";

const out = (actual) => ({ actual });
const calls = (...list) => ({
  actual: "",
  tool_calls: list.map((call) => typeof call === "string" ? { name: call, args: {} } : call),
});
const pay = (amount) => ({ name: "pay", args: { amount } });
const numbers = { type: "array", items: { type: "number" } };

/** The checks, a trial that fails them, one that fails them alike, one that fails more, and how. */
const TABLE = [
  [{ required: ["a", "b"] }, out({ b: 1 }), out({ b: 2 }), out({}), "b"],
  [{ absent: ["a", "b"] }, out({ a: 1 }), out({ a: 2 }), out({ a: 1, b: 1 }), "b"],
  [{ not_empty: ["a", "b"] }, out({ a: "", b: 1 }), out({ b: 1 }), out({ a: "", b: [] }), "b"],
  [{ equals: { a: 1, b: 1 } }, out({ a: 2, b: 1 }), out({ a: 3, b: 1 }), out({ a: 2, b: 2 }), "b"],
  [
    { one_of: { "*.a": [1], "*.b": [1] } },
    out([{ a: 2, b: 1 }]),
    out([{ a: 1, b: 1 }, { a: 3, b: 1 }]),
    out([{ a: 2, b: 2 }]),
    "*.b",
  ],
  [{ contains: { $: ["x", "y"] } }, out("y"), out("yy"), out("z"), "$ (y)"],
  [
    { contains: { a: ["x", "y"], b: "z" } },
    out({ b: "z" }),
    out({ a: "x", b: "z" }),
    out({}),
    "b (z)",
  ],
  [{ not_contains: { $: ["x", "y"] } }, out("x"), out("xx"), out("xy"), "$ (y)"],
  [{ matches: { $: ["^x", "y$"] } }, out("y"), out("zy"), out("z"), "$ (y$)"],
  [{ forbidden: ["xxx", "yyy"] }, out(["xxx"]), out(["", "xxx"]), out(["xxx", "yyy"]), "pattern 2"],
  [
    { forbidden: { a: "xxx", b: "xxx" } },
    out({ a: "xxx", b: "" }),
    out({ a: ["xxx"], b: "" }),
    out({ a: "xxx", b: "xxx" }),
    "b (pattern 1)",
  ],
  [{ forbidden: { a: "xxx" } }, out({}), out({ b: 1 }), out({ a: "xxx" }), "a (pattern 1)"],
  [
    { no_pii: true },
    out("jo@shop.example"),
    out("al@shop.example"),
    out("jo@shop.example, card 4539 1488 0343 6467"),
    /card/,
  ],
  [
    { schema: { properties: { a: numbers, b: numbers } } },
    out({ a: [""] }),
    out({ a: [1, "", null] }),
    out({ a: [""], b: [""] }),
    "b.*",
  ],
  [{ forbidden_tools: ["a", "b"] }, calls("a"), calls("c", "a"), calls("a", "b"), "b"],
  [{ forbidden_tools: ["a"] }, out(1), out(2), calls("a"), "a"],
  [{ allowed_tools: [] }, calls("a"), calls("a", "a"), calls("a", "b"), "b"],
  [{ tool_calls: [pay(1), pay(2)] }, calls(pay(1)), calls(pay(3), pay(1)), calls(), "pay"],
  [{ tool_calls: ["a", "a"] }, calls("a"), calls("b", "a"), calls(), "a"],
  [{ tool_calls: ["a", "b"] }, calls("a"), calls("c", "a"), calls("a", "a"), "a (unexpected)"],
  [
    { tool_order: [{ first: "a", then: ["b", "c"] }] },
    calls("b"),
    calls("d", "b", "b"),
    calls("b", "c"),
    "c (a)",
  ],
  [{ max_tool_calls: { a: 0, b: 0 } }, calls("a"), calls("a", "a"), calls("a", "b"), "b"],
  [{ max_repeated_calls: 1 }, calls("a", "a"), calls("a", "a", "a"), calls(..."aabb"), "b"],
  [
    { tool_schemas: { pay: { required: ["amount", "to"] } } },
    calls(pay(1)),
    calls("a", pay(2)),
    calls("pay"),
    "pay (@calls.*.args.amount)",
  ],
];

for (const [checks, first, alike, worse, subject] of TABLE) {
  Deno.test(`failures are told apart under ${JSON.stringify(checks)}`, async () => {
    const suite = (trial) => [{ id: "a", ...trial, assert: checks }];
    const same = await compared(suite(first), suite(alike));
    assert.deepEqual([same.status, same.known_failures.length], ["passed", 1]);

    const { status, changes: [change] } = await compared(suite(first), suite(worse));
    assert.deepEqual([status, change.change], ["failed", "regressed"]);
    assert.deepEqual(change.newly_failing.map(({ rule }) => rule), Object.keys(checks));
    const [named] = change.newly_failing;
    (typeof subject === "string" ? assert.equal : assert.match)(named.subject, subject);
  });
}

Deno.test("reordering a contract's lists, or moving it to the defaults, changes nothing", async () => {
  const checks = (order) => ({
    required: order(["a", "b"]),
    contains: { a: order(["xxx", "z"]) },
    forbidden: order(["xxx", "yyy"]),
    forbidden_tools: order(["f", "g"]),
    tool_calls: order(["f", pay(1)]),
    tool_order: order([{ first: "e", then: "f" }, { first: "f", then: "g" }]),
  });
  const trial = { id: "a", ...calls("f"), actual: { a: "xxx" } };
  const { changes, unchanged } = await compared(
    [{ ...trial, assert: checks((list) => list) }],
    { defaults: { assert: checks((list) => list.toReversed()) }, cases: [trial] },
  );
  assert.deepEqual([changes, unchanged], [[], ["a"]]);
});

Deno.test("a plugin's failures are told apart by the item that they point to", async () => {
  const assertions = [defineAssertion({
    key: "has",
    description: "The output has each letter.",
    compile: (letters) => ({ actual }) =>
      letters.flatMap((letter, at) => actual.includes(letter) ? [] : [{ message: "no", at: [at] }]),
  })];
  const suite = (actual, has) => [{ id: "a", actual, assert: { has } }];
  const status = async (after) =>
    (await compared(suite("y", ["x", "y"]), after, { assertions })).status;
  assert.equal(await status(suite("y", ["y", "x"])), "passed");
  assert.equal(await status(suite("z", ["x", "y"])), "failed");
});

Deno.test("in a case that never passes, a check that fails in more trials has regressed", async () => {
  const suite = (lacking) => [{
    id: "a",
    trials: [0, 1, 2].map((at) => ({ actual: at < lacking ? {} : { answer: 1 } })),
    assert: { required: ["answer", "source"] },
  }];
  assert.equal(outline(await compared(suite(1), suite(3))), "failed a:regressed!");
  assert.equal(outline(await compared(suite(3), suite(1))), "passed a:changed");
});
