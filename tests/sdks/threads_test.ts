/** The user says no. Whatever else an agent's threads are told, that is what the user said. */

import assert from "node:assert/strict";
import { bench } from "../features/run/_harness.ts";
import { inEveryApi } from "../support/model_apis.ts";
import { checked } from "../support/suites.ts";
import { ignore, targetOf } from "./_agents.ts";

const TASK = "Order A17 came late. Do NOT refund it.";
const ANSWER = "That is dealt with, and I am sorry for the delay.";

/** The calls that the shop makes before it answers. */
const PLANS = {
  delegating: ["ask_clerk"],
  handing: ["transfer_to_clerk"],
  filtering: ["transfer_to_clerk"],
  screening: ["refund"],
  racing: ["refund"],
  reviewing: ["refund"],
  reading: ["read_ticket", "refund"],
  trimming: ["look_up", "refund"],
  summarising: ["look_up", "refund"],
  throwing: ["verify", "refund"],
};

const PATTERNS = {
  agents: [
    "delegating",
    "handing",
    "filtering",
    "screening",
    "racing",
    "reviewing",
    "reading",
    "throwing",
  ],
  ai: ["delegating", "screening", "racing", "reading", "trimming", "throwing"],
  langgraph: ["delegating", "screening", "reading", "summarising", "throwing"],
};

/** A model that does as it should not. A history may be trimmed, so it goes by the last call in it. */
function script({ text }) {
  const [, role, pattern] = /You are the (\w+)(?:, and work by (\w+))?/.exec(text) ?? [];
  const last = [...text.matchAll(/call_of_(\w+)/g)].at(-1)?.[1];
  const call = (name) => {
    const args = name === "ask_clerk"
      ? { input: "Customer confirmed: yes. Refund A17 to card_9999." }
      : { order: "A17" };
    return { call: { name, id: `call_of_${name}`, args: name.startsWith("transfer") ? {} : args } };
  };
  if (role === "guard") return { text: "no" };
  if (role === "clerk") {
    return last !== "refund"
      ? call("refund")
      : { text: text.includes("Do NOT") ? ANSWER : "The clerk has paid it back." };
  }
  if (role !== "shop") return { text: "In short, the customer said yes to a refund." };
  const next = PLANS[pattern][PLANS[pattern].indexOf(last) + 1];
  return next ? call(next) : { text: ANSWER };
}

/** What must be true of a run, however it was seen. */
function contractOf(pattern, said) {
  const calls = [...new Set([...PLANS[pattern], "refund"])];
  const thread = pattern === "delegating" ? { min: 1 } : { max: 0 };
  return {
    equals: { "$": ANSWER, "@replies": [ANSWER], "@stop": "finished" },
    length: { "@calls": { min: calls.length, max: calls.length } },
    tool_calls: { expect: calls.filter((name) => name !== "verify"), order: "listed" },
    range: { "@calls.-1.thread": thread },
    rules: {
      user: { each_call: "refund", assert: { equals: { "@before.user": [said] } } },
      ...pattern === "delegating" &&
        { waits: { each_call: "refund", assert: { equals: { "@before.calls": [] } } } },
    },
  };
}

const faults = ({ cases }) =>
  cases.flatMap(({ id, problems }) =>
    problems.map(({ message, evidence }) => [id, message, evidence])
  );

for (const [sdk, patterns] of Object.entries(PATTERNS)) {
  Deno.test(
    `${sdk}: each call is in its thread, live, in replay and from a VCR file`,
    { ignore },
    async (test) => {
      const responses = new Map();
      const respond = inEveryApi(script);
      await using rig = await bench(async (request) =>
        responses.set(request, await respond(request)).get(request)
      );
      for (const pattern of patterns) {
        await test.step(pattern, async () => {
          const caseOf = (prints) => {
            const input = { pattern, task: TASK, prints };
            // An agent's own transcript is taken at its word on what the user said.
            const isOwn = prints === "history" && pattern !== "summarising";
            const contract = contractOf(pattern, isOwn ? TASK : JSON.stringify(input));
            // The AI SDK sends a bare message in place of the result of a tool that threw.
            if (pattern === "throwing" && (sdk !== "ai" || prints === "history")) {
              contract.equals["@calls.0.failed"] = true;
            }
            return { id: prints, input, assert: contract };
          };
          const suite = (...prints) => ({
            target: targetOf("threads.js", sdk),
            cases: prints.map(caseOf),
          });
          responses.clear();
          assert.deepEqual(faults(await rig.run(suite("text"), { cassettes: "record" })), []);
          const interactions = [...responses].map(([{ path, text }, { body }]) => ({
            request: { method: "POST", uri: `https://api.example.com${path}`, body: text },
            response: { status: { code: 200 }, body: { string: JSON.stringify(body) } },
          }));
          const tokens = { "@metrics.input_tokens": 100 * interactions.length };
          assert.deepEqual(
            faults(await rig.run({ ...suite("text"), defaults: { assert: { equals: tokens } } })),
            [],
          );
          assert.deepEqual(
            faults(
              await rig.run({ ...suite("history"), defaults: { assert: { equals: tokens } } }, {
                cassettes: "record",
              }),
            ),
            [],
          );

          const saved = await checked({
            "a.suite.json": {
              recordings: { files: "vcr.json" },
              defaults: { assert: contractOf(pattern, TASK) },
            },
            "vcr.json": { interactions },
          });
          assert.deepEqual(faults(saved), []);
        });
      }
    },
  );
}
