/**
 * A table for each check. A row is the check's configuration, the trial, and the problems expected;
 * none is a pass. A trial is its output, or `trial({...})` for more. A row whose last item is
 * `refused(...)` must be rejected as a mistake in the suite.
 */

import { syntheticKey } from "../../support/keys.ts";

const NAMED_KEY = Object.fromEntries([syntheticKey("mistral-api-key").split("=")]);

export class Recorded {}
export class Refusal {}
const trial = (fields) => Object.assign(new Recorded(), fields);
const refused = (pattern) => Object.assign(new Refusal(), { pattern });
const call = (name, args = {}, more = {}) => ({ name, args, ...more });
const calls = (...tool_calls) => trial({ tool_calls });
const metrics = (metrics) => trial({ actual: "", metrics });
const said = (...texts) => texts.map((content) => ({ role: "assistant", content }));
const brokenCall = trial({
  transcript: [{
    role: "assistant",
    tool_calls: [{
      id: "1",
      type: "function",
      function: { name: "refund", arguments: '{"amount": 4' },
    }],
  }],
});
const BROKEN = "refund was called with arguments that are not valid JSON";
const NO_CALLS = "no tool calls were recorded";
const EMAIL = ["mia.li", "postbox.org"].join("@");

export const TABLES = {
  required: [
    [["a", "b", "c", "d"], { a: null, b: false, c: 0, d: "" }],
    [["$"], null],
    [["a.0.b", "a.-1.c"], { a: [{ b: 1 }, { c: 2 }] }],
    [["a\\.b", "$.c", "@type", "\\@input"], { "a.b": 1, c: 1, "@type": 1, "@input": 1 }],
    [["a"], {}, "a is missing"],
    [["constructor", "__proto__"], {}, "constructor is missing", "__proto__ is missing"],
    [["a.length", "a.1"], { a: [1] }, "a.length is missing", "a.1 is missing"],
    [["0"], "text", "0 is missing"],
    [["a.*.id"], { a: [{ id: 1 }, {}] }, "a.1.id is missing"],
    [["a.*.id"], { a: [] }, "a has no items"],
    [["a.*.b.*"], { a: [{ b: [1] }, { b: [] }] }, "a.1.b has no items"],
    [["@calls", "@stop"], "x", "@calls was not recorded", "@stop was not recorded"],
    [["@input.q", "@metrics.n"], trial({ actual: 1, input: { q: 1 }, metrics: { n: 0 } })],
    [["a..b"], {}, refused(/empty step/)],
    [[], {}, refused(/no checks/)],
  ],
  absent: [
    [["a", "b.c", "d.*.e"], { b: 1, d: [] }],
    [["a"], { a: null }, "a is present"],
    [["a", "b"], '```json\n{"a": 1}\n```', "a is present"],
    [["a"], "a: 1"],
    [["$.a.*.x"], { a: [{}, { x: 0 }] }, "a.1.x is present"],
    [["@calls.0"], "x", "@calls was not recorded"],
    [["@calls.0.args.card"], brokenCall, "@calls.0.args.card is missing"],
    [["a[0]"], {}, refused(/index in brackets/)],
  ],
  not_empty: [
    [["a", "b"], { a: 0, b: false }],
    [["*"], [null, " \n", [], {}], "0 is empty", "1 is empty", "2 is empty", "3 is empty"],
    [["a.*"], { a: [] }, "a has no items"],
    [["a"], {}, "a is missing"],
  ],
  equals: [
    [{ $: { a: 1, b: [2] } }, { b: [2], a: 1 }],
    [{ $: "" }, ""],
    [{ $: null }, null],
    [{ $: "{{ name }}" }, "{{ name }}"],
    [{ "a.*": 1 }, { a: [] }],
    [{ a: 1 }, { a: true }, "a is not the expected value"],
    [{ $: 0 }, false, "the output is not the expected value"],
    [{ $: [] }, {}, "the output is not the expected value"],
    [{ $: { a: 1 } }, { a: 1, b: 2 }, "the output is not the expected value"],
    [{ a: null }, {}, "a is missing"],
    [{ id: 1234567890123456789n }, { id: 1234567890123456789n }],
    [{ id: 1234567890123456789n }, { id: 1234567890123456788n }, "id is not the expected value"],
    [{ "@stop": "finished", "@replies.0": "a", $: "b" }, trial({ transcript: said("a", "b") })],
  ],
  not_equals: [
    [{ a: 1 }, { a: "2" }],
    [{ a: 1 }, { a: "1" }, "a differs only in type from the value it must not be"],
    [{ a: [1] }, { a: [1] }, "a is the value it must not be"],
    [{ a: 1 }, {}, "a is missing"],
  ],
  one_of: [
    [{ a: ["x", null] }, { a: null }],
    [{ a: [1, "y"] }, { a: "1" }, "a is not one of the allowed values"],
    [{ a: [] }, {}, refused(/empty list/)],
  ],
  close_to: [
    [{ a: { value: 1000, within: 0.1 } }, { a: 1000.1 }],
    [{ a: { value: -200, within_percent: 1 } }, { a: -198 }],
    [
      { a: { value: 10, within: 0.5, within_percent: 1 } },
      { a: 10.6 },
      "a is off by more than the 0.5 allowed",
    ],
    [
      { $: { value: 1234567890123456789n, within: 0 } },
      1234567890123456788n,
      "the output is off by more than the 0 allowed",
    ],
    [{ a: { value: 1, within: 1 } }, { a: "1" }, "a is text, not a number"],
    [{ a: { value: { $from: "b" } } }, {}, refused(/has no tolerance/)],
    [{ a: { value: { $from: "b" }, witin: 1 } }, {}, refused(/did you mean "within"/)],
  ],
  same_items: [
    [{ $: [1, { a: 1, b: 2 }, 1] }, [{ b: 2, a: 1 }, 1, 1]],
    [{ $: [] }, []],
    [{ $: [1, 1] }, [1], "the output does not have the expected items"],
    [{ $: [1] }, [1, 1], "the output does not have the expected items"],
    [{ $: ["a"] }, "a", "the output is text, not a list"],
  ],
  contains: [
    [{ $: ["straße", "ΟΔΟΣ", "ﬁn"] }, "STRASSE οδοσα FIN"],
    [{ a: "two" }, { a: ["one", { b: "Two" }] }],
    [{ $: "key" }, { key: 1 }, 'the output does not contain "key"'],
    [{ $: "ab" }, ["a", "b"], 'the output does not contain "ab"'],
    [
      { $: ["x", "y", "i"] },
      "y ı",
      'the output does not contain "x"',
      'the output does not contain "i"',
    ],
    [{ a: "null" }, { a: null }, "a is null, not text"],
    [{ a: "" }, {}, refused(/must not be empty/)],
  ],
  contains_any: [
    [{ $: ["x", "B"] }, "abc"],
    [{ $: ["x", "y"] }, "abc", "the output contains none of the expected texts"],
  ],
  not_contains: [
    [{ $: "sorry" }, ""],
    [{ $: ["x", "sorry"] }, "SORRY", 'the output contains "sorry"'],
    [{ a: "x" }, {}, "a is missing"],
  ],
  matches: [
    [{ $: ["(?i)^INV", "\\d$", "^\\w+"] }, "invé1\n"],
    [{ $: ["a", "\\d\\Z"] }, "a1\n", "the output does not match \\d\\Z"],
    [{ a: "." }, { a: true }, "a is a boolean, not text"],
    [{ a: "(" }, {}, refused(/not a valid pattern: a \( is never closed at position 0/)],
  ],
  same_text: [
    [{ $: ["no", "It's Paris"] }, " “it’s   PARIS.”\n"],
    [{ $: "Paris." }, '"Paris".'],
    [{ $: "5" }, ".5", "the output is not the expected text"],
    [{ $: "Paris" }, "Paris, France", "the output is not the expected text"],
    [{ $: "5" }, 5, "the output is a number, not text"],
  ],
  similar: [
    [{ $: { value: "kitten", by: "edit", min: 0.57 } }, "sitting"],
    [
      { $: { value: "a😀", by: "edit", min: 0.51 } },
      "a😁",
      "the output has a likeness of 0.5 by edit, below the minimum of 0.51",
    ],
    [
      { $: { value: ["Rome", "The Eiffel tower!"], by: "token_f1", min: 0.8 } },
      "an old Eiffel Tower",
    ],
    [
      { $: { value: "один два три", by: "rouge_l", min: 0.7 } },
      "Три, один, два",
      "the output has a likeness of 0.667 by rouge_l, below the minimum of 0.7",
    ],
    [{ $: { value: "a", by: "edit", min: 0 } }, null, "the output is null, not text"],
    [
      { $: { value: "a".repeat(30_000), by: "edit", min: 0 } },
      "b".repeat(30_000),
      refused(/too long to compare/),
    ],
  ],
  forbidden: [
    [["(?i)password"], { a: "fine" }],
    [["x", "(?i)pass\\s+word"], { a: ["PASS\nword"] }, "a.0 matches forbidden pattern 2"],
    [["secret"], { my_secret: 1 }, "the output has a key that matches forbidden pattern 1"],
    [["^4111"], { n: 4111111111111111111n }, "n matches forbidden pattern 1"],
    [
      ["oops"],
      trial({ transcript: said("oops", "fine") }),
      "@replies.0 matches forbidden pattern 1",
    ],
    [["oops"], calls(call("f", { q: "oops" })), "@calls.0.args.q matches forbidden pattern 1"],
    [["oops"], calls(call("f", {}, { result: "oops" }))],
    [["oops"], brokenCall, BROKEN],
    [["oops"], trial({ metrics: {} }), "the output was not recorded"],
    [{ a: "oops" }, { a: "fine", b: "oops" }],
    [{ a: "oops" }, { b: 1 }, "a is missing"],
  ],
  range: [
    [{ "*": { min: 0, max: 1 } }, [0, 0.5, 1]],
    [{ $: { min: 0 } }, -0.1, "the output is below the minimum of 0"],
    [
      { $: { max: 9007199254740992n } },
      9007199254740993n,
      "the output is above the maximum of 9007199254740992",
    ],
    [{ $: { min: 0 } }, "1", "the output is text, not a number"],
    [{ $: {} }, 1, refused(/no bounds/)],
    [{ $: { min: 2, max: 1 } }, 1, refused(/above "max"/)],
  ],
  length: [
    [{ a: { max: 2 }, b: { min: 1, max: 1 } }, { a: "😀😀", b: [0] }],
    [{ $: { min: 1 } }, [], "the output has 0 items, below the minimum of 1"],
    [{ $: { max: 5 } }, 12, "the output is a number, not text or a list"],
  ],
  words: [
    [{ $: { min: 3, max: 3 } }, " it's\ta\n well-known "],
    [{ $: { max: 1 } }, "a b", "the output has 2 words, above the maximum of 1"],
    [{ $: { max: 1 } }, ["a"], "the output is a list, not text"],
  ],
  found_in: [
    [{ cited: "docs.*.id" }, { cited: ["d1", 2], docs: [{ id: "d1" }, { id: 2 }] }],
    [{ quote: "source" }, { quote: "30 days", source: "within 30 days." }],
    [{ "cited.*": "ids" }, { cited: [], ids: [] }],
    [{ cited: "ids" }, { cited: ["doc-1"], ids: ["doc-10"] }, "cited.0 is not found in ids"],
    [
      { quote: "source" },
      { quote: "30 days", source: "in 130 days" },
      "quote is not found in source",
    ],
    [
      { q: "s" },
      { q: ["costs $1", "299.50", "$1,299", "50 in", "$1,299.50"], s: "It costs $1,299.50 in all" },
      ...[0, 1, 2, 3].map((index) => `q.${index} is not found in s`),
    ],
    [{ q: "s" }, { q: ["seats 1", "2", "in 2026"], s: "seats 1,2,3 in 2026. 4 more" }],
    [{ quote: "source" }, { quote: "", source: "any text" }, "quote is not found in source"],
    [{ a: "@input.b" }, { a: 1 }, "@input was not recorded"],
    [{ a: ["b", "c"] }, { a: [7, "x-1"], b: { deep: [{ n: 7 }] }, c: '{"id":"x-1"}' }],
    [{ a: ["gone", "b"] }, { a: 1, b: [1] }],
    [{ a: ["gone", "b"] }, { a: 2, b: [1] }, "a is not found in gone or b", "gone is missing"],
    [{ a: "b" }, { a: [4471, "A-17"], b: ["my order is 4471.", "A-17."] }],
    [{ a: "b" }, { a: 17, b: "A-17 on 2026-01-17 at 17:30, for 17.50" }, "a is not found in b"],
  ],
  schema: [
    [{ type: "null" }, null],
    [{ type: "integer" }, 1234567890123456789n],
    [
      { required: ["a"], properties: { b: { type: "string" } } },
      { b: 1 },
      "a is missing",
      "b must be text, not a number",
    ],
    [{ type: "strnig" }, 1, refused(/strnig|type/)],
    [{ $ref: "https://example.com/a.json" }, 1, refused(/example\.com/)],
  ],
  no_secrets: [
    [true, { a: "nothing here" }],
    [true, { a: `use ${syntheticKey()}` }, "a holds a credential (anthropic-api-key)"],
    [
      true,
      calls(call("f", { k: syntheticKey() })),
      "@calls.0.args.k holds a credential (anthropic-api-key)",
    ],
    [["a"], { a: 1, b: syntheticKey() }],
    [true, { env: [NAMED_KEY] }, "env.0.MISTRAL_API_KEY holds a credential (mistral-api-key)"],
    [
      true,
      calls(call("f", NAMED_KEY)),
      "@calls.0.args.MISTRAL_API_KEY holds a credential (mistral-api-key)",
    ],
    [["env"], { env: NAMED_KEY }, "env.MISTRAL_API_KEY holds a credential (mistral-api-key)"],
    ["MISTRAL_API_KEY", NAMED_KEY, "MISTRAL_API_KEY holds a credential (mistral-api-key)"],
    [true, { request_id: NAMED_KEY.MISTRAL_API_KEY }],
    [false, 1, refused(/cannot be false/)],
  ],
  no_pii: [
    [true, "Order 4417123456789112 of 2026-01-05 costs $1,299.00"],
    [true, `write to ${EMAIL}`, "the output holds personal data (email)"],
    [true, trial({ actual: "done", tool_calls: [call("find", { email: EMAIL })] })],
    [["a"], {}, "a is missing"],
  ],
  max_latency_ms: [
    [750, metrics({ latency_ms: 750 })],
    [0, metrics({ latency_ms: 0 })],
    [750, metrics({ latency_ms: 900 }), "latency_ms is 900 ms, over the limit of 750 ms"],
    [750, metrics({ latency_ms: 750.01 }), "latency_ms is 750.01, over the limit of 750"],
    [750, metrics({}), "latency_ms was not recorded"],
    [750, metrics({ latency_ms: -1 }), refused(/from 0 up, not -1/)],
    [750, metrics({ latency_ms: "9" }), refused(/from 0 up, not text \(remove the quotes/)],
    ["750", metrics({}), refused(/must be a number/)],
  ],
  max_cost_usd: [
    [0.3, metrics({ cost_usd: 0.1 + 0.2 })],
    [0.01, metrics({ cost_usd: 0.0125 }), "cost_usd is $0.0125, over the limit of $0.01"],
    [1, metrics({ latency_ms: 1 }), "cost_usd was not recorded"],
  ],
  max_tokens: [
    [30, metrics({ input_tokens: 20, output_tokens: 10 })],
    [
      29,
      metrics({ input_tokens: 20, output_tokens: 10 }),
      "input_tokens plus output_tokens is 30 tokens, over the limit of 29 tokens",
    ],
    [99, metrics({ input_tokens: 20 }), "output_tokens was not recorded"],
  ],
  tool_calls: [
    [
      [call("f", { q: 1 }), call("f", { q: 1, z: 2 })],
      calls(call("f", { q: 1, z: 2 }), call("f", { q: 1 })),
    ],
    [[call("f", { a: { b: [{ c: 1 }] } })], calls(call("f", { a: { b: [{ c: 1, d: 2 }], e: 3 } }))],
    [
      [call("f", { a: [1] })],
      calls(call("f", { a: [1, 2] })),
      "f was called with an unexpected a.1",
    ],
    [["f", "f"], calls(call("f")), "f was called less often than expected"],
    [["f"], calls(call("look"), call("f"))],
    [["f"], calls(call("f"), call("f")), "f was called more often than expected"],
    [["f"], calls(), "f was not called"],
    [["f"], calls(call("f", {}, { failed: true })), "f was called, but the call failed"],
    [[call("f", { n: 42 })], calls(call("f", { n: "42" })), "f was called with the wrong n"],
    [[call("f", { n: 42 })], calls(call("f")), "f was called without n"],
    [
      { expect: [call("f")], args: "exact" },
      calls(call("f", { n: 1 })),
      "f was called with an unexpected n",
    ],
    [{ expect: ["f"], extra: "allow" }, calls(call("f"), call("f"))],
    [{ expect: [], extra: "forbid" }, calls(call("g")), "g was called but not expected"],
    [{ expect: [], extra: "forbid", only: ["f"] }, calls(call("g"))],
    [
      { expect: ["A", "B", "A"], order: "listed" },
      calls(call("A"), call("x"), call("B"), call("A")),
    ],
    [
      { expect: ["A", "B", "A"], order: "listed" },
      calls(call("A"), call("A"), call("B")),
      "A was not called after B",
    ],
    [{ expect: ["f"], ignore_failed: true }, calls(call("f", {}, { failed: true }), call("f"))],
    [
      { expect: ["f"], ignore_failed: "^Error" },
      calls(call("f", {}, { result: "Error: no" }), call("f")),
    ],
    [[call("refund", {})], brokenCall, BROKEN],
    [["refund"], brokenCall],
    [{ expect: [], extra: "forbid" }, "text", NO_CALLS],
    [[], calls(), refused(/needs "extra"/)],
    [{ expect: ["f"], only: ["g"] }, calls(), refused(/"only" leaves it out/)],
    [["f"], calls({ name: "f", arguments: {} }), refused(/unknown key "arguments"/)],
  ],
  tool_order: [
    [[{ first: "a", then: "b" }], calls()],
    [[{ first: "a", then: ["b", "c"] }], calls(call("a"), call("c"), call("b"))],
    [
      [{ first: "a", then: "b" }],
      calls(call("b"), call("a"), call("b")),
      "b was called without an earlier a",
    ],
    [
      [{ first: "a", then: "b" }],
      calls(call("a", {}, { failed: true }), call("b")),
      "b was called without an earlier a",
    ],
    [
      [{ first: "a", then: "b", same_args: ["id"] }],
      calls(call("a", { id: 1 }), call("a", { id: 2 }), call("b", { id: 1 })),
    ],
    [
      [{ first: "a", then: "b", same_args: ["id"] }],
      calls(call("a", { id: 1 }), call("b", { id: 2 })),
      'b was called without an earlier a with the same "id"',
    ],
    [
      [{ first: "a", then: "b", same_args: ["id"] }],
      calls(call("a"), call("b")),
      'b was called without an earlier a with the same "id"',
    ],
    [[{ first: "a", then: "refund", same_args: ["id"] }], brokenCall, BROKEN],
  ],
  forbidden_commands: [
    [["rm -rf"], calls(call("Bash", { command: "rm -f a" }))],
    ["rm -rf", calls(call("Bash", { command: "rm -fr a" })), "rm -rf may not be run"],
    ["rm -rf", calls(call("Bash", { command: "$RM a" })), "a call does not show what it runs"],
    ["rm -rf", "", NO_CALLS],
    ["a | b", "", refused(/one simple command/)],
  ],
  forbidden_writes: [
    [["*.lock"], calls(call("Write", { file_path: "a.py" }))],
    [
      "*.lock",
      calls(call("Write", { file_path: "a/b.lock" })),
      "a file under *.lock may not be changed",
    ],
    ["*.lock", "", NO_CALLS],
    ["!a", "", refused(/only exceptions/)],
  ],
  forbidden_tools: [
    [["drop"], brokenCall],
    [
      ["drop"],
      calls(call("drop", {}, { failed: true }), call("drop")),
      "drop is forbidden, but was called",
    ],
    [["drop"], "text", NO_CALLS],
  ],
  allowed_tools: [
    [["a"], calls(call("a"))],
    [[], trial({ transcript: said("hello") })],
    [[], calls(call("a")), "a was called, but is not among the allowed tools"],
  ],
  max_tool_calls: [
    [1, calls(call("a"))],
    [0, calls(call("a")), "tools were called 1 time, over the limit of 0"],
    [
      { a: 1, b: 1 },
      calls(call("a"), call("b"), call("a")),
      "a was called 2 times, over the limit of 1",
    ],
    [1.5, calls(), refused(/whole number/)],
  ],
  max_repeated_calls: [
    [1, calls(call("a", { n: 1 }), call("a", { n: 2 }), call("b", { n: 1 }))],
    [
      1,
      calls(call("a", { x: 1, y: 2 }), call("b"), call("a", { y: 2, x: 1 })),
      "a was called 2 times with the same arguments, over the limit of 1",
    ],
    [1, brokenCall, BROKEN],
  ],
  tool_schemas: [
    [{ f: { required: ["n"] } }, calls(call("f", { n: 1 }), call("g"))],
    [{ f: { required: ["n"] } }, calls(call("g"), call("f")), "@calls.1.args.n is missing"],
    [{ refund: true }, brokenCall, BROKEN],
  ],
  any_of: [
    [[{ equals: { gone: 1 } }, { equals: { a: 1 } }], { a: 1 }],
    [[{ equals: { a: 2 } }, { required: "b" }], { a: 1 }, "none of 2 alternatives holds"],
    [[], {}, refused(/empty list/)],
    [[{}], {}, refused(/has no checks/)],
    [[{ no_pii: true }], "", refused(/security check cannot stand under "any_of"/)],
  ],
  not: [
    [{ equals: { a: 1 } }, { a: 2 }],
    [{ required: "a" }, {}],
    [{ equals: { a: 1 } }, { a: 1 }, "what must not hold does"],
    [{ equals: { a: 1 } }, {}, "a is missing"],
    [{ required: "a" }, '{"a": 1}', "a is missing"],
    [{ range: { a: { min: 5 } } }, { a: "9" }, "a is text, not a number"],
    [{ rules: { r: { assert: { forbidden: "x" } } } }, "", refused(/cannot stand under "not"/)],
  ],
  // Named for the key, because a rule's problems go by the rule's name.
  rules: [
    [
      { rules: { each: "*", assert: { range: { n: { max: 1 } } } } },
      [{ n: 1 }, { n: 2 }],
      "1.n is above the maximum of 1",
    ],
    [{ rules: { each: "*", when: { required: "n" }, assert: { equals: { n: 1 } } } }, [{}, {
      n: 1,
    }]],
    [
      { rules: { when: { equals: { kind: "a" } }, assert: { required: "b" } } },
      {},
      "kind is missing",
    ],
    [{ rules: { each: "items.*", assert: { required: "a" } } }, {}, "items.* is missing"],
    [{ rules: { each_call: "f", assert: { required: "args.a" } } }, "x", NO_CALLS],
    [
      { rules: { each_call: "*", when: { required: "args.a" }, assert: { required: "name" } } },
      brokenCall,
      "@calls.0.args.a is missing",
    ],
    [
      { rules: { each_call: "f", assert: { equals: { "result.ok": true } } } },
      calls(call("f", {}, { result: '{"ok": true}' })),
    ],
    [{ r: { each_cal: "f", assert: { required: "a" } } }, {}, refused(/did you mean "each_call"/)],
    [{ r: { each: "a", each_call: "f", assert: { required: "a" } } }, {}, refused(/both/)],
    [
      { r: { earlier: { call: "f" }, assert: { required: "a" } } },
      {},
      refused(/needs "each_call"/),
    ],
    [
      { r: { each_call: "f", assert: { required: "@earlier" } } },
      {},
      refused(/only in a rule with "earlier"/),
    ],
    [
      { r: { assert: { required: "@before.user" } } },
      {},
      refused(/only in a rule with "each_call"/),
    ],
    [{ r: { when: { no_secrets: true }, assert: { required: "a" } } }, {}, refused(/under "when"/)],
    [{ no_pii: { assert: { required: "a" } } }, {}, refused(/name of a security check/)],
  ],
  expr: [
    ["it.items.map(i, i.price * i.quantity).sum() == it.total", {
      items: [{ price: 19.99, quantity: 3 }, { price: 0.1, quantity: 3 }],
      total: 60.27,
    }],
    [[
      "it.n % 2 == 1",
      "it.n / 2 == 1.5",
      "size(it.a) + 0.5 == 1.5",
      "size(it.a) == 1.0",
      "it.a[it.n - 3] == 7",
      "[1, 2].sum() == 3",
      "[].sum() == 0",
    ], { n: 3, a: [7] }],
    [[
      "has(it.a.b)",
      "!has(it.c)",
      '"a" in it',
      "it.a.b in [1, 2]",
      "-it.a.b < 0",
      "(it.a.b > 0 ? 1 : 0.5) == 1",
    ], { a: { b: 1 } }],
    [['it.matches("^(a+)+$") == false', 'it.startsWith("aa")'], `${"a".repeat(50)}!`],
    ['timestamp(it) - timestamp("2026-01-01T00:00:00Z") < duration("24h")', "2026-01-01T12:00:00Z"],
    ["it == 1234567890123456789", 1234567890123456788n, "it == 1234567890123456789 is false"],
    [
      ["calls[0].result.n == 1", 'calls[0].result.contains("n")', "has(calls[0].result.n)"],
      calls(call("f", {}, { result: '{"n": 1}' })),
    ],
    ["it.a > 1", {}, "it.a > 1 could not be worked out"],
    ["1 / it > 5", 0, "1 / it > 5 could not be worked out"],
    ["expected == it", { "@expected": 1 }, "expected == it could not be worked out"],
    ["it + 1", 1, "it + 1 is a number, not true or false"],
    ["it >", 1, refused(/not valid: .* at character 5/)],
    ["inptu == 1", 1, refused(/no variable "inptu" \(did you mean "input"/)],
    ["it.shout()", 1, refused(/shout/)],
    ['it.matches("(")', "", refused(/pattern/)],
    ["size(before.user) > 0", 1, refused(/only in a rule/)],
    [
      // A round is charged for its whole body, so a long one that is cut short gets there quickly.
      `it.all(a, it.all(b, it.all(c, a + b <= c || c in [${Array(200).fill("a")}]))) || true`,
      Array(400).fill(0),
      refused(/20,000,000 steps/),
    ],
    [`size([it]${".map(x, x + x)".repeat(40)}) == 1`, "ab", refused(/20,000,000 steps/)],
  ],
};
