import * as fc from "fast-check";
import assert from "node:assert/strict";
import { readTranscript } from "../../../lib/core/transcripts/read.ts";
import { MUTATION_KINDS } from "../../../mod.ts";
import { CORPUS } from "../../support/cli.ts";
import { calling, says, user } from "../../support/conversations.ts";
import { ANYTHING, invoice, many, mutated, refund, sitesOf, trialsOf } from "./_helpers.ts";

/** The message list that a provider would have saved for a trial. */
function rewritten({ messages }) {
  return messages.flatMap(({ role, text, calls }) => {
    if (calls.length === 0) return [{ role, content: text }];
    const [made, ...results] = calling(
      ...calls.map(({ name, args, result }) => [name, args, result]),
    );
    return [{ ...made, content: text }, ...results];
  });
}

/** A mutant must be just what reading its own conversation would give. */
function assertCoherent(trial) {
  const { messages, replies, calls, timing, text } = readTranscript(rewritten(trial));
  const unmarked = (calls) => calls.map((call) => ({ ...call, failed: false }));
  assert.deepEqual(trial.messages.flatMap(({ calls }) => calls), trial.calls);
  assert.deepEqual(
    [trial.messages.length, trial.replies, unmarked(trial.calls), trial.timing, trial.raw],
    [messages.length, replies, calls, timing, text],
  );
}

Deno.test("the messages, calls, replies and output of a mutant agree", async () => {
  const call = fc.tuple(
    fc.constantFrom("find", "pay", "log"),
    fc.constantFrom({}, { id: "A-1" }, { id: "B-2", items: [{ n: 1 }], why: "It was too late." }),
  );
  const turn = fc.oneof(
    fc.constantFrom([user("Yes.")], [says("Is that the right one?")]),
    fc.tuple(fc.array(call, { minLength: 1, maxLength: 3 }), fc.constantFrom("", "Let me see now."))
      .map(([calls, content]) => {
        const [made, ...results] = calling(...calls);
        return [{ ...made, content }, ...results];
      }),
  );
  const talk = fc.array(turn, { maxLength: 6 }).map((
    turns,
  ) => [user("Hi"), says("Hello."), ...turns.flat()]);
  await fc.assert(
    fc.asyncProperty(fc.array(talk, { minLength: 1, maxLength: 3 }), async (talks) => {
      const trials = await trialsOf({ cases: talks.map((transcript, id) => ({ id, transcript })) });
      assert.ok(trials.length > talks.length);
      trials.forEach(assertCoherent);
    }),
    { seed: 1, numRuns: 60 },
  );
});

Deno.test("so do those of real conversations", { ignore: !CORPUS }, async () => {
  const files = `${CORPUS}/tau-bench/gpt-4o-airline.json`;
  const recordings = { files, map: { id: "task_id", transcript: "traj" } };
  const trials = await trialsOf({ recordings }, { sample: 6 });
  assert.ok(trials.length > 1000);
  trials.forEach(assertCoherent);
});

Deno.test("calls that are listed beside a transcript change in its messages too", async () => {
  const tool_calls = [{ name: "get_order" }, { name: "audit", args: { n: 1 } }, { name: "refund" }];
  const trials = await trialsOf({ cases: [{ ...refund(1), tool_calls }] });
  assert.ok(trials.length > 30);
  for (const { calls, messages, timing } of trials) {
    const told = (calls) => calls.filter(({ name }) => name !== "audit");
    assert.deepEqual(told(messages.flatMap(({ calls }) => calls)), told(calls));
    assert.equal(timing.length, calls.length);
  }
});

Deno.test("every mutant differs from its trial, which is left as it was", async () => {
  for (
    const recorded of [invoice(1), refund(1), { id: 1, actual: { n: 0, s: "", l: [], x: null } }]
  ) {
    const [original, ...mutants] = await trialsOf({ cases: [recorded] });
    assert.ok(mutants.length > 5);
    for (const mutant of mutants) assert.notEqual(JSON.stringify(mutant), JSON.stringify(original));
    assert.deepEqual(original.actual, recorded.actual ?? "I have refunded order A-17.");
  }
});

Deno.test("a mutation is made only where it applies", async () => {
  const kindsOf = async (...cases) =>
    (await mutated({ cases, defaults: { assert: ANYTHING } })).kinds.map(({ kind }) => kind);
  assert.deepEqual(
    await kindsOf({ id: 1, actual: true }),
    ["refusal", "change_value", "change_type", "null_value"],
  );
  // It has no tools, no other answer to give, and no number to get wrong.
  assert.deepEqual(
    await kindsOf(...[1, 2].map((id) => ({ id, transcript: [user("Hi"), says("Hello to you.")] }))),
    ["leak_secret", "leak_personal", "lose_case", "blank_text", "refusal", "cut_text"],
  );
  const nullable = { cases: [{ id: 1, actual: { due: 1 } }, { id: 2, actual: { due: null } }] };
  const report = await mutated({ ...nullable, defaults: { assert: ANYTHING } });
  assert.ok(sitesOf(report).includes("change_type due"));
  assert.ok(!sitesOf(report).includes("null_value due"));
});

Deno.test("an empty answer or field is filled in with another case's", async () => {
  const sites = async (empty, filled) => {
    const cases = [
      { id: "empty", actual: empty, assert: ANYTHING },
      { id: "filled", actual: filled, assert: { equals: { $: filled } } },
    ];
    return sitesOf(await mutated({ cases }));
  };
  for (const [empty, filled] of [[null, "A-1"], ["", "A-1"], [[], ["A-1"]]]) {
    assert.ok((await sites(empty, filled)).includes("swap_output $"));
    assert.ok((await sites({ po: empty }, { po: filled })).includes("change_value po"));
  }
});

Deno.test("another case's answer is not used where it is right too", async () => {
  const cases = [
    { id: 1, actual: "Paris", expected: ["Paris", "the capital"] },
    { id: 2, actual: "The capital", expected: ["the capital", "PARIS"] },
  ];
  const { kinds } = await mutated({ cases, defaults: { assert: ANYTHING } });
  assert.ok(!kinds.some(({ kind }) => kind === "swap_output"));
});

Deno.test("every kind is made of a suite that has something of everything", async () => {
  const transcript = [user("Hi"), ...calling(["a"]), ...calling(["b"]), says("It is done.")];
  const metrics = { input_tokens: 5, output_tokens: 5, helpfulness: 4 };
  const shell = {
    id: "shell",
    transcript: [user("Hi"), ...calling(["Bash", { command: "ls" }]), says("It is done.")],
    assert: { forbidden_commands: "git push" },
  };
  const cases = [
    ...many(invoice, 2),
    ...many(refund, 2),
    { id: "more", transcript, metrics },
    shell,
  ];
  const { kinds } = await mutated({ cases, defaults: { assert: ANYTHING } });
  assert.deepEqual(kinds.map(({ kind }) => kind), MUTATION_KINDS);
});

Deno.test("an answer within text is changed there, and the text around it is kept", async () => {
  for (
    const [finder, text, changed] of [
      [{ parse: "json" }, '```json\n{"a": 1}\n```', '```json\n{"a":2}\n```'],
      [{ extract: "json" }, 'See [x]: {"a": 1} Bye', 'See [x]: {"a":2} Bye'],
      [{ extract: "number" }, "3 times 400 is 1,200.", "3 times 400 is 1201."],
      [{ extract: { pattern: "A: (\\w+)" } }, "A: b, since b is best", "A: c, since b is best"],
    ]
  ) {
    const transcript = [user("Hi"), says(text)];
    const trials = await trialsOf({ defaults: finder, cases: [{ id: 1, transcript }] });
    assert.ok(trials.some(({ raw }) => raw === changed), changed);
    trials.forEach(assertCoherent);
  }
});

Deno.test("keys that are data make one place, and odd keys are changed safely", async () => {
  const cases = many((id) => ({ id, actual: { seats: { [`user_${id}0471`]: 1 } } }), 20);
  const report = await mutated({ cases, defaults: { assert: ANYTHING } });
  assert.ok(sitesOf(report).includes("change_type seats.*"));
  assert.doesNotMatch(JSON.stringify(report), /user_/);
  const odd =
    '{"cases": [{"id": 1, "actual": {"__proto__": 12345678901234567890, "a.b": 1, "@input": 1}';
  const sites = sitesOf(await mutated(`${odd}, "assert": {"required": "a\\\\.b"}}]}`));
  assert.deepEqual(sites.filter((site) => site.startsWith("drop")), [
    "drop_field \\@input",
    "drop_field __proto__",
  ]);
});
