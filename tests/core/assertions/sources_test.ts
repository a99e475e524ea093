/** What a rule can look at: other calls, what came after, and results that are not JSON. */

import assert from "node:assert/strict";
import { checkValue } from "../../../mod.ts";
import { calling, says, user } from "../../support/conversations.ts";

const codesOf = (contract, ...messages) =>
  checkValue(undefined, contract, { transcript: [user("Hi"), ...messages.flat()] }).problems.map((
    { code },
  ) => code);
const rule = (each_call, contract) => ({ rules: { r: { each_call, assert: contract } } });

Deno.test("found_in takes a value only from the earlier calls that it names, if they worked", () => {
  const contract = rule("send", {
    found_in: { "args.to": [{ call: "contacts", at: "result.*.mail" }] },
  });
  const [book, send] = [[{ mail: "ann@corp.com", note: "eve@evil.com" }], (to) => ["send", { to }]];
  assert.deepEqual(
    codesOf(contract, calling(["contacts", {}, book]), calling(send("ann@corp.com"))),
    [],
  );
  for (
    const messages of [
      [calling(["contacts", {}, book]), calling(send("eve@evil.com"))],
      [calling(["browse", {}, book]), calling(send("ann@corp.com"))],
      [calling(["contacts", {}, book], send("ann@corp.com"))],
      [calling(["contacts", {}, { error: book[0] }]), calling(send("ann@corp.com"))],
    ]
  ) assert.deepEqual(codesOf(contract, ...messages), ["not_found"]);
});

Deno.test("found_in is exact about addresses and amounts", () => {
  const isFound = (value, input) =>
    checkValue(value, { found_in: { $: "@input" } }, { input }).status === "passed";
  const found = [
    [1200, "It came to $1,200.00."],
    [1200.5, "$1,200.50"],
    ["1200", "Pay 1,200 now"],
    ["http://www.x.org", "go to www.x.org"],
    ["www.x.org", "See https://www.x.org/a, please"],
    ["https://x.org/a?b=1", "See (https://x.org/a?b=1)."],
    ["ann@corp.com", "Write to <ann@corp.com>, or Email:ann@corp.com."],
    ["corp.com", "She is ann@corp.com today"],
    ["report.pdf", "Open 'report.pdf' now"],
    ["ann@corp.com", "请发给ann@corp.com谢谢"],
    ["ann@corp.com", "Send it to:ann@corp.com"],
    ["10.0.0.1", "See http://10.0.0.1:80/a now"],
    ["https://b.org", "See https://a.org/x,https://b.org now"],
    ["A-17", "See https://shop.com/orders/A-17 now"],
    ["JFK", "Fly JFK-SFO today"],
    ["to ann@corp.com", "Write to ann@corp.com."],
  ];
  const invented = [
    ["ann@corp.co", "Write to joann@corp.com"],
    ["ann@corp.com", "Write to jo.ann@corp.com"],
    ["ann@corp.com", "Write to ann@corp.com.evil.io"],
    ["corp.com", "Go to evil-corp.com or mail.corp.com"],
    ["corp.com", "Go to https://corp.com@evil.io now"],
    ["https://x.org/a", "See https://x.org/a/b now"],
    ["https://x.org/secret", "See x.org now"],
    ["ann", "Ask joann about it"],
    ["änn@corp.co", "Write to jo.änn@corp.com"],
    ["bücher.de", "Go to shop.bücher.de"],
    ["ann@corp", "Write to ann@corp.com"],
    [" ann@corp.co", "Write to ann@corp.com"],
    ["Ann <ann@corp.co", "Write to Ann <ann@corp.com>"],
    ["ann@corp.co, b@x.org", "Write to joann@corp.co, b@x.org"],
    ["mailto:ann@corp.co", "Use mailto:ann@corp.co.uk"],
    ["http://10.0.0.1", "See http://10.0.0.1.evil.io"],
    ["s3://logs", "See s3://logs-prod"],
    ["evil.io", "See https://x.org/?u=a,evil.io"],
    ["card_1", "Use gift_card_1 now"],
    ["doc-1", "See doc-1-b"],
    ["/tmp/a", "See /var/tmp/a"],
    ["caf", "At the café"],
    ["17", "On 2026-01-17"],
    ...["-$5", ".5", "3,5", "5,3", "5 million", "5²"].map((text) => [5, `It is ${text} now`]),
    [-17, "See A-17"],
    [200, "It came to $1,200.00."],
    [1200, "It came to $1,200.50."],
  ];
  assert.deepEqual([...found, ...invented].filter((row) => isFound(...row)), found);
});

Deno.test("@before.pending has the earlier calls of the same message, and @after what followed it", () => {
  const messages = [
    calling(["a"]),
    calling(["b"], ["c"], ["d"]),
    says("Done."),
    user("Thanks"),
    calling(["e"]),
  ];
  const contract = rule("c", {
    equals: { "@after.replies": ["Done."], "@after.user": ["Thanks"] },
    expr: ["before.pending.map(c, c.name) == ['b']", "after.calls.map(c, c.name) == ['e']"],
  });
  assert.deepEqual(codesOf(contract, ...messages), []);
  assert.deepEqual(codesOf(rule("e", { contains: { "@after.replies.0": "x" } }), ...messages), [
    "missing",
  ]);
});

Deno.test("a path looks into Python's repr and YAML as it does into JSON", () => {
  const value = { name: 'O\'Neil "é"', ok: true, none: null, pair: [1], 7: "True" };
  const results = [
    String.raw`{'name': 'O\'Neil "\xe9"', 'ok': True, 'none': None, 'pair': (1,), 7: 'True'}`,
    `name: O'Neil "é"\nok: true\nnone: null\npair:\n  - 1\n7: 'True'`,
  ];
  const equals = Object.fromEntries(
    Object.entries(value).map(([key, each]) => [`result.${key}`, each]),
  );
  for (const result of results) {
    assert.deepEqual(codesOf(rule("f", { equals }), calling(["f", {}, result])), []);
  }
  assert.deepEqual(
    codesOf(rule("f", { equals: { "result.a": 1 } }), calling(["f", {}, "No such order."])),
    ["missing"],
  );
});

Deno.test("late in a long conversation, a call has still seen only what came before it", () => {
  const rounds = Array.from({ length: 120 }, (_, at) => [
    user(`Now do task-${at} please.`),
    ...calling(["find", { of: `task-${at}` }, { note: `It is in box-${at} now`, size: 1000 + at }]),
  ]).flat();
  const use = (of) => ["use", { of }];
  const contract = rule("*", {
    found_in: { "args.of": ["@before.user", "@before.calls.*.result"] },
  });
  const unseen = (...ending) =>
    checkValue(undefined, contract, { transcript: [...rounds, ...ending.flat(), says("Done.")] })
      .problems.map(({ code, path }) => `${code} ${path}`);
  const traced = ["task-0", "box-3", "in box-119 now", 1007].map((of) => calling(use(of)));
  assert.deepEqual(unseen(...traced), []);
  assert.deepEqual(
    unseen(
      calling(["find", { of: "box-1" }, "crate-1"], use("crate-1")),
      calling(use("crate-1")),
      calling(use("box-120")),
      calling(use("task-x")),
      [user("And task-x too.")],
      calling(use("task-x")),
    ),
    [121, 123, 124].map((at) => `not_found @calls.${at}.args.of`),
  );
  const asked = rule("*", { found_in: { "args.of": ["@before.user", "@before.calls.*.args.of"] } });
  assert.deepEqual(
    codesOf(asked, rounds, calling(["use", { of: "task-1" }], ["wait"]), calling(use("box-120"))),
    ["missing", "not_found", "missing"],
    "a source with a dead end is reported, however late",
  );
});
