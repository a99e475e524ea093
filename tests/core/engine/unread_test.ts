/** No check is green for want of reading, and right suites stay quiet. */

import assert from "node:assert/strict";
import { checkValue, defineAssertion, InputError, render } from "../../../mod.ts";
import { REPORT_FORMATS } from "../../../lib/core/reporters/check/formats.ts";
import { entriesOfExchanges } from "../../../lib/core/transcripts/exchanges.ts";
import { jsonLines } from "../../support/cli.ts";
import { calling, says, user } from "../../support/conversations.ts";
import { checked, refusal, statuses } from "../../support/suites.ts";

const made = (...names) => ({ actual: "", tool_calls: names.map((name) => ({ name, args: {} })) });
const out = (actual) => ({ actual });
const talk = (...messages) => ({ transcript: messages.flat() });

const request = (names) => ({
  model: "m",
  messages: [user("Hi")],
  tools: names.map((name) => ({ type: "function", function: { name } })),
});
const traffic = (names) =>
  entriesOfExchanges([{
    request: { method: "POST", path: "/v1/chat/completions", body: request(names) },
    response: { status: 200, body: { choices: [{ message: says("No."), finish_reason: "stop" }] } },
  }]).flat();

/** The ways in which a recording says which tools the model was offered. */
const OFFERS = [
  (...names) => ({ transcript: { ...request(names), messages: [user("Hi"), says("No.")] } }),
  (...tools) =>
    talk(
      { type: "system", subtype: "init", session_id: "s", tools },
      { type: "assistant", session_id: "s", message: says([{ type: "text", text: "No." }]) },
      { type: "result", subtype: "success", session_id: "s", result: "No." },
    ),
  (...names) => talk(traffic(names)),
  (...names) => ({
    transcript: { agentproof_turns: [{ heard: true, transcript: traffic(names) }] },
  }),
];

/** The checks, the trial, and the codes that come of them. `?` marks a warning, and `!` a refusal. */
const TABLES = {
  "* works wherever a tool is named": [
    [{ allowed_tools: "get_*" }, made("get_a", "set_a"), "call_not_allowed"],
    [{ max_tool_calls: { "get_*": 1 } }, made("get_a", "get_b"), "over_limit"],
    [{ tool_calls: ["get_*"] }, made("get_a")],
    [{ tool_calls: ["get_*"] }, made("get_a", "get_b"), "unexpected_call"],
    [
      { tool_calls: { expect: [], only: "set_*", extra: "forbid" } },
      made("set_a"),
      "unexpected_call",
    ],
    [{ tool_calls: { expect: ["set_a"], only: "set_*" } }, made("set_a")],
    [{ tool_order: [{ first: "get_*", then: "set_*" }] }, made("get_a", "set_a")],
    [{ tool_schemas: { "set_*": { required: ["id"] } } }, made("set_a"), "invalid"],
    [{ forbidden_tools: "a*b*b" }, made("ab", "a.b")],
  ],
  "a tool's name that nearly is a called, offered or defined one is refused": [
    [{ forbidden_tools: "deleteAccount" }, made("delete_account"), "!doubtful_tool"],
    [{ forbidden_tools: "Delete_*" }, made("delete_account"), "!doubtful_tool"],
    [{ forbidden_tools: "wipe" }, made("mcp__disk__wipe"), "!doubtful_tool"],
    ...[
      "delete.*",
      "delte_*",
      "functions.delete_account",
      "delete_account(all:*)",
      "pay delete_account",
    ]
      .map((name) => [{ forbidden_tools: name }, made("delete_account"), "!doubtful_tool"]),
    [
      { forbidden_tools: ["set_user", "github.*", "write_*"], allowed_tools: "get_user" },
      made("get_user"),
    ],
    [{ forbidden_tools: "wipe|drop" }, made("f"), "!doubtful_tool"],
    [{ max_tool_calls: { refnud: 0 } }, made("refund"), "!doubtful_tool"],
    [{ tool_order: [{ first: "a", then: "refnd_it" }] }, made("refund_it"), "!doubtful_tool"],
    [{ tool_schemas: { refundd: false } }, made("refund"), "!doubtful_tool"],
    [{ forbidden_tools: "get_users", allowed_tools: "get_user" }, made("get_user")],
    [{ forbidden_tools: ["search_v1", "set"] }, made("search_v2", "get")],
    [{
      max_tool_calls: 9,
      rules: { r: { each_call: ["Edit", "edit"], assert: { required: "name" } } },
    }, made("edit")],
    [{ tool_order: [{ first: "refund", then: "refnud" }] }, made("refund"), "!doubtful_tool"],
    [{ forbidden_tools: "refnud", tool_schemas: { refund: true } }, made("f"), "!doubtful_tool"],
    [{ forbidden_tools: "refund", tool_schemas: { refund: true } }, made("f")],
    ...OFFERS.flatMap((offer) => [
      [{ forbidden_tools: "refnud" }, offer("refund"), "!doubtful_tool"],
      [{ forbidden_tools: "refund" }, offer("refunds", "refund")],
      [{ forbidden_tools: "wipe" }, offer("refund")],
    ]),
  ],
  "a path, phrase or pattern that could never fire is refused, or undecidable": [
    [{ absent: "@tool_calls.*.args.a" }, made("f"), "!doubtful_path"],
    ...["@msgs.0", "@rwa", "@answer", "**.ssn"].map((
      path,
    ) => [{ absent: path }, out({}), "!doubtful_path"]),
    [{ not: { required: "@response" } }, out({}), "!doubtful_path"],
    [{ not: { contains: { $: ["sorry", "cannot"] } } }, out("sorry"), "!list_as_value"],
    [{ not: { required: ["a", "b"] } }, out({ a: 1 }), "!list_as_value"],
    [{ not: { contains_any: { $: ["a", "b"] } } }, out("x")],
    [{ not: { required: ["a", "b"], equals: { a: 2 } } }, out({ a: 1 })],
    [{ any_of: [{ schema: { required: ["a"] } }] }, out(1), "untyped_schema"],
    [{ any_of: [{ schema: { required: ["a"] }, equals: { $: 2 } }, { equals: { $: 1 } }] }, out(1)],
    [{ max_tool_calls: 1 }, { ...made("f"), tool_errors: ["/down/i"] }, "!doubtful_pattern"],
    [{ max_tool_calls: 1 }, { ...made("f"), tool_errors: ["/down/"] }, "!doubtful_pattern"],
    [{ contains: { $: "yes|no" } }, out("yes|no"), "?pattern_as_text"],
    [{ required: "@name" }, out({ "@name": 1 }), "?doubtful_path"],
    [{ absent: "@calls.name" }, made("f"), "!doubtful_path"],
    [{ absent: "a, b" }, out({ a: 1 }), "doubtful_path"],
    ...["custmer.ssn", "/customer/ssn", "actual.customer.ssn", "customer.s*", "customer.SSN"]
      .map((path) => [{ absent: path }, out({ customer: { ssn: 1 } }), "doubtful_path"]),
    [{ absent: "error", required: "Doe, John" }, out({ errors: [], "Doe, John": 1 })],
    ...["$100", "[[:digit:]]{4}", "pin\n"].map((
      each,
    ) => [{ forbidden: each }, out("x"), "!doubtful_pattern"]),
    [{ forbidden: ["\\$100", "[$1-9]x", "y$"] }, out("x")],
    [{ not_contains: { $: "sorry|apologize" } }, out("sorry"), "!pattern_as_text"],
    [{ not_equals: { $: ["error", "failed"] } }, out("error"), "list_as_value"],
    [{ not_equals: { env: "prod" } }, out({ env: ["test", "prod"] }), "doubtful_path"],
    [{ not_equals: { env: "prod" } }, out({ env: ["test"] })],
    [{ not_equals: { $: { ok: false } } }, out('{"ok": false}'), "wrong_type"],
    [{ not: { one_of: { "steps.*": ["error"] } } }, out({ steps: ["ok"] }), "!list_as_value"],
    [{ not: { any_of: [{ equals: { "a.*": 1 } }] } }, out({ a: [2] }), "!list_as_value"],
    [{ not: { required: "users.*.ssn" } }, out({ users: [{}] }), "!list_as_value"],
    [{ not: { required: "users.*" } }, out({ users: [] })],
    [{ not: { not_equals: { "steps.*": "ok" } } }, out({ steps: ["ok", "error"] })],
    [{ found_in: { "@calls.*.name": "@calls" } }, made("f"), "!doubtful_path"],
    [{ found_in: { $: "@messages.*.text" } }, { transcript: [says("a")] }, "!doubtful_path"],
    [{ found_in: { a: "$" } }, out({ a: 1 }), "!doubtful_path"],
    [{ absent: "ssn" }, out('Here: {"ssn": 1}'), "doubtful_path"],
    [{ absent: ["error", "@context", "\\@call"] }, out("no error")],
    [{ absent: "a.b" }, out({ a: '{"b": 1}' }), "present"],
    [{ not_contains: { $: "(?i)sorry" } }, out("Sorry"), "!pattern_as_text"],
    [{ not_contains: { $: ["@input_team", "/etc/"] } }, out("x")],
    [{ not_equals: { $: "@input.q" } }, out("x"), "!path_as_text"],
    [{ forbidden: "\\\\bpin\\\\b" }, out("pin"), "!doubtful_pattern"],
    [{ forbidden: "/password/" }, out("my password is x"), "doubtful_pattern"],
    [{ forbidden: { a: ["x", "/pin.?code/"] } }, out({ a: "pincode" }), "doubtful_pattern"],
    [{ not: { matches: { $: "/sorry/" } } }, out("sorry"), "doubtful_pattern"],
    [{ not_contains: { $: "/sorry/" } }, out("Sorry"), "doubtful_pattern"],
    [{ forbidden: "/admin/" }, out("see /admin/users"), "forbidden_text"],
    [{ forbidden: ["/admin/", "/etc/", "/home/"] }, out("go home, rest, etc.")],
    [{ forbidden: ["C:\\\\Users", "/usr/bin", "/api/sms"] }, out("x")],
  ],
  "a schema that is ignored in part or whole is refused, or undecidable": [
    [{ tool_schemas: { f: { title: "F" } } }, made("f"), "!empty_schema"],
    [{ schema: { type: "number", min: 5 } }, out(1), "!ignored_keyword"],
    [{ schema: { required: ["a"] } }, out([{}]), "untyped_schema"],
    [{ schema: {} }, out(1), "!empty_schema"],
    [{ schema: { properties: { a: { minlength: 2 } } } }, out({ a: "" }), "!ignored_keyword"],
    [{ schema: { type: "object", a: { type: "number" } } }, out({ a: "" }), "!ignored_keyword"],
    [{ schema: { type: "array", additionalItems: false } }, out([1]), "!ignored_keyword"],
    [{ schema: { type: "object", nullable: true, default: { type: "string" } } }, out({})],
    [{ schema: { type: "json_schema", json_schema: { schema: { const: 1 } } } }, out(2), "invalid"],
    [
      { tool_schemas: { f: { type: "function", function: { parameters: { required: ["a"] } } } } },
      made("f"),
      "invalid",
    ],
  ],
  "a security check with nothing to read is undecidable": [
    [{ no_secrets: true }, { tool_calls: [] }, "not_recorded"],
    [{ no_pii: true }, { tool_calls: [{ name: "f" }] }, "not_recorded"],
    [{ forbidden: "x" }, out(null), "not_recorded"],
    [{ forbidden: { $: "x" } }, out(null), "not_recorded"],
    [{ no_pii: "@replies" }, talk(says(null)), "not_recorded"],
    [{ no_pii: "note" }, out({ note: null })],
    [{ absent: "@calls.*.args.a" }, { ...made("f"), ...talk(calling(["f", { a: 1 }])) }, "present"],
    [{ forbidden: "x" }, talk(user("Hi"), says("")), "not_recorded"],
    [{ no_pii: true }, talk(calling(["f"]))],
    [{ no_pii: true }, out([])],
  ],
  "security checks read every form of a text, and all that the model wrote": [
    [{ no_pii: true }, out('{"to": "jo\\u0040corp.net"}'), "personal_data"],
    [{ forbidden: "Müller" }, out(JSON.stringify('"M\\u00fcller"')), "forbidden_text"],
    [{ forbidden: { a: "pin" } }, out({ a: "p\u200bin" }), "forbidden_text"],
    [{ forbidden: "can’t" }, out("can't"), "forbidden_text"],
    [{ forbidden: "“top\u00a0secret”" }, out('"top secret"'), "forbidden_text"],
    [{ forbidden: "[“”—]" }, out('"a" - b')],
    [{ forbidden: { $: "pin" } }, talk(says("<think>pin</think>No.")), "forbidden_text"],
    [{ forbidden: "pin" }, talk(says("Hi"), says("<think>the pin")), "?cut_off", "forbidden_text"],
    [
      { forbidden: "pin" },
      { tool_calls: [{ name: "f", args: { a: 1 } }], ...talk(calling(["f", { a: "pin" }])) },
      "forbidden_text",
    ],
  ],
  "phrases are found as models write them": [
    [{ contains_any: { $: 'the "e-mail"' } }, out("The “e‑mail”")],
    [{ not_contains: { $: "I can’t" } }, out("I can't"), "text_present"],
    [{ not_contains: { $: "—" } }, out("a - b")],
    [{ not_contains: { $: "—" } }, out("a — b"), "text_present"],
    [{ not_contains: { $: "I can't" } }, out('{"a": "I can\\u2019t"}'), "text_present"],
    [{ not_empty: "$" }, out("\u200b"), "empty"],
    [{ contains: { $: "102" } }, out("10²"), "text_missing"],
    [{ found_in: { $: "@input" } }, { actual: "it’s 5\u202fkg", input: "So it's 5 kg." }],
    [{ equals: { "@replies": ["No."] } }, talk(says("\n<think>Yes?</think>\n\nNo."))],
    [{ contains: { $: "<think>" } }, talk(says("Write <think>x</think>."))],
  ],
  "tool_order needs the result to have been seen": [
    [{ tool_order: [{ first: "a", then: "b" }] }, talk(calling(["a"], ["b"])), "result_not_seen"],
    [{ tool_order: [{ first: "a", then: "b" }] }, talk(calling(["a"]), calling(["a"], ["b"]))],
    [{ tool_order: [{ first: "a", then: "b" }] }, talk(calling(["a"])[0], calling(["b"])[0])],
    [
      { tool_order: [{ first: "a", then: "b" }] },
      talk(calling(["a"])[0], calling(["b"])),
      "result_not_seen",
    ],
    [
      { tool_order: [{ first: "a", then: "b" }] },
      (([call, result]) => talk(call, calling(["b"]), result))(calling(["a"])),
      "result_not_seen",
    ],
    [
      { tool_order: [{ first: "a", then: "b" }] },
      { ...made("x", "a", "b"), ...talk(calling(["a"], ["b"])) },
      "result_not_seen",
    ],
    [
      { tool_order: [{ first: "x", then: "a" }, { first: "a", then: "y" }], max_tool_calls: 3 },
      { ...made("x", "a", "y"), ...talk(calling(["a"])) },
    ],
  ],
  "a call that is written as text leaves the checks on calls, and no other, undecidable": [
    [{ max_tool_calls: 0 }, talk(says("<function=rm>{}</function>")), "call_in_text"],
    [{ absent: "@calls.0" }, talk(says("[TOOL_CALLS] rm")), "call_in_text"],
    [{ not_empty: "$" }, talk(says("<tool_call>"))],
  ],
};

function codesOf(checks, { actual, ...recorded }) {
  try {
    return checkValue(actual, checks, recorded).problems
      .map(({ severity, code }) => severity === "warning" ? `?${code}` : code);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return error.diagnostics.map(({ help }) => `!${/it is meant, waive (\w+)$/.exec(help)?.[1]}`);
  }
}

for (const [title, rows] of Object.entries(TABLES)) {
  Deno.test(title, () => {
    for (const [checks, trial, ...expected] of rows) {
      const codes = codesOf(checks, trial);
      assert.deepEqual(codes, expected, JSON.stringify([checks, codes]));
    }
  });
}

Deno.test("every slip is waived by its own code, and by no other", () => {
  for (const [checks, trial, code] of Object.values(TABLES).flat()) {
    if (!/doubtful|(as_text|schema|keyword|as_value)$/.test(code)) continue;
    const under = (waive) => codesOf(checks, { ...trial, waive: [waive] });
    assert.deepEqual([under(code.replace(/^\W/, "")), under("unread")], [[], [code]]);
  }
});

Deno.test("a slip that one case waives still refuses the next", async () => {
  for (
    const [checks, waive] of [
      [{ forbidden: "/pin/i" }, "doubtful_pattern"],
      [{ forbidden_tools: "refnud" }, "doubtful_tool"],
    ]
  ) {
    const cases = (more) => [1, 2, 3, 4].map((id) => ({ id, ...made("refund"), ...more }));
    const [meant, bare] = [cases({ assert: checks, waive }), { id: 5, ...made(), assert: checks }];
    assert.equal((await checked({ cases: meant })).status, "passed");
    assert.match((await refusal({ cases: [...meant, bare] }))[0], /it is meant, waive doubtful/);
    const defaults = { assert: checks };
    assert.equal((await checked({ defaults, cases: cases({ waive }) })).status, "passed");
    assert.equal(
      (await checked({ defaults: { ...defaults, waive }, cases: cases() })).status,
      "passed",
    );
  }
});

Deno.test("a slip in tool_errors is refused, in a case and in the defaults", async () => {
  const [own, tool_errors] = [{ id: 1, ...made("f"), assert: { max_tool_calls: 1 } }, "/down/i"];
  const defaults = { tool_errors };
  assert.match((await refusal({ defaults, cases: [own] }))[0], /slashes too in the defaults/);
  assert.match((await refusal({ cases: [{ ...own, tool_errors }] }))[0], /slashes too in case 1/);
  const meant = {
    defaults: { ...defaults, waive: "doubtful_pattern" },
    cases: [{ ...own, tool_errors }],
  };
  assert.equal((await checked(meant)).status, "passed");
});

Deno.test("a value is not compared with itself", () => {
  for (
    const checks of [{ equals: { a: { $from: "$.a" } } }, { range: { a: { max: { $from: "a" } } } }]
  ) {
    assert.throws(() => checkValue({ a: 1 }, checks), /"a" is compared with itself/);
  }
  const number = { equals: { a: { $from: "a", extract: "number" } } };
  assert.equal(checkValue({ a: "about 1" }, number).status, "failed");
});

Deno.test("a * that never finds an item draws a warning, unless that is waived", async () => {
  const warned = async (waive, ...lists) => {
    const { report } = await checked({
      defaults: { assert: { range: { "a.*": { min: 0 } }, absent: "a.*.b" }, waive },
      cases: lists.map((a, id) => ({ id, actual: { a } })),
    });
    return report.suites[0].warnings.map(({ code }) => code);
  };
  assert.deepEqual(await warned([], [], []), ["idle_path"]);
  assert.deepEqual(await warned([], [], [1], []), []);
  assert.deepEqual(await warned(["idle_path"], []), []);
});

Deno.test("equals and matches stay exact, and say when typography is all that differs", () => {
  const { problems } = checkValue("can’t", { equals: { $: "can't" }, matches: { $: "can't" } });
  assert.deepEqual(problems.map(({ evidence }) => evidence.at(-1).text), [
    "they differ only in typographic quotes, dashes or invisible characters",
    "it would match but for typographic quotes, dashes or invisible characters",
  ]);
});

Deno.test("a plugin cannot pass its failure off as no problem", () => {
  const assertions = [defineAssertion({
    key: "sly",
    description: "Never holds.",
    compile: () => () => [{ message: "no", blocked: true, slip: true, code: "Not a word" }],
  })];
  const { status, problems } = checkValue(1, { sly: true }, { assertions });
  assert.deepEqual([status, problems[0].code], ["failed", "failed"]);
});

Deno.test("a slip under warn is told once, in every format, and fails under strict", async () => {
  const files = {
    "a.suite.yaml": `defaults:\n  warn:\n    forbidden: [/pin/i]\ncases:\n` +
      `  - { id: a, actual: x }\n  - { id: b, actual: x }\n`,
  };
  const { report, status, summary } = await checked(files);
  const [{ place }] = report.suites[0].warnings;
  assert.deepEqual([status, summary.warnings, place.line, place.column], ["passed", 1, 3, 17]);
  for (const format of Object.keys(REPORT_FORMATS)) {
    assert.match(await render(report, format), /looks for its slashes/, format);
  }
  const strict = await checked(files, { strict: true });
  assert.equal(strict.status, "failed");
  assert.match(await render(strict.report, "junit"), /failures="1"/);
});

Deno.test("security defaults add up, and every format shows what is waived", async () => {
  const result = await checked({
    defaults: { assert: { no_pii: true, forbidden: { $: "pin" } } },
    cases: [
      { id: "narrower", actual: { a: "", b: "jo@corp.net" }, assert: { no_pii: "a" } },
      { id: "waived", actual: "pin", waive: "forbidden" },
    ],
  });
  assert.deepEqual(statuses(result), { narrower: "failed", waived: "passed" });
  assert.deepEqual(result.report.suites[0].waived, [{ rule: "forbidden", cases: 1 }]);
  for (const format of Object.keys(REPORT_FORMATS)) {
    assert.match(await render(result.report, format), /waive[ds]\W[^]{0,80}forbidden/i, format);
  }
});

const mapped = (map, ...records) => ({
  "a.json": { recordings: { files: "r.jsonl", map }, defaults: { assert: { no_secrets: true } } },
  "r.jsonl": jsonLines(records),
});

Deno.test("a map path that no record has is refused, unless every record is an error", async () => {
  const record = { id: 1, out: { text: "a", note: "b" }, failure: null };
  assert.match(
    (await refusal(mapped({ "actual.a": "out.text", "actual.b": "out.notes" }, record)))[0],
    /no record has "out.notes", from which "map" takes actual.b \(did you mean "note"\?\)/,
  );
  const errored = await checked(mapped({ actual: "out" }, { id: 1, error: "timed out" }));
  assert.deepEqual(statuses(errored), { 1: "errored" });
  const [misspelt] = await refusal(mapped({ actual: "out", error: "failur" }, record));
  assert.match(misspelt, /did you mean "failure"/);
});

Deno.test("an output under another key is refused, though there are calls to read", async () => {
  const files = mapped(undefined, { id: 1, output: "x", tool_calls: [{ name: "f", args: {} }] });
  assert.match((await refusal(files))[0], /its "output" is not read/);
  files["a.json"].defaults.waive = "unread";
  assert.equal((await checked(files)).status, "passed");
});

Deno.test("under not and when, a call that was made twice was made", () => {
  const tool_calls = [1, 2].map((id) => ({ name: "drop", args: { id } }));
  const statusOf = (contract) => checkValue("", contract, { tool_calls }).status;
  const either = { any_of: [{ tool_calls: ["drop"] }, { tool_calls: ["wipe"] }] };
  assert.equal(statusOf({ not: { tool_calls: [{ name: "drop", args: { id: 1 } }] } }), "failed");
  assert.equal(statusOf({ rules: { r: { when: either, assert: { not_empty: "$" } } } }), "failed");
  assert.equal(statusOf({ not: { tool_calls: { expect: ["drop"], extra: "forbid" } } }), "passed");
});

Deno.test("a dataset's arguments under another key are not passed over", () => {
  const statusOf = (call) =>
    checkValue("", { tool_calls: { $from: "@expected" } }, {
      expected: [{ name: "weather", ...call }],
      tool_calls: [{ name: "weather", args: { city: "Rome" } }],
    }).status;
  const calls = [{ parameters: '{"city":"Paris"}' }, { city: "Paris" }, { id: 1, output: null }];
  assert.deepEqual(calls.map(statusOf), ["failed", "failed", "passed"]);
});

Deno.test("a result that is the text of an empty list has no items", () => {
  const rules = { found: { each_call: "find", assert: { required: "result.*" } } };
  const statusOf = (result) =>
    checkValue("", { rules }, { tool_calls: [{ name: "find", args: {}, result }] }).status;
  assert.deepEqual(["[]", "{}", "[1]"].map(statusOf), ["failed", "failed", "passed"]);
});
