// The OpenAI Agents SDK: a tool guardrail refuses the call, and tells the model why.
import { loadGuard } from "@agentproof/cli";
import { Agent, run, tool } from "@openai/agents";
import { z } from "zod";

const guard = await loadGuard(`${import.meta.dirname}/policy.suite.yaml`);
let history = [];

const policy = {
  name: "policy",
  run({ toolCall: { name, arguments: args } }) {
    const { decision, message } = guard.decide(history, { name, args });
    return {
      behavior: decision === "allow" ? { type: "allow" } : { type: "rejectContent", message },
    };
  },
};
const refund = tool({
  name: "refund",
  description: "Refunds an order.",
  parameters: z.object({ amount: z.number() }),
  inputGuardrails: [policy],
  execute: ({ amount }) => console.log(`refunded ${amount}`) ?? "done",
});

await run(new Agent({ name: "shop", tools: [refund] }), "Refund the 42 dollars.", {
  callModelInputFilter: ({ modelData }) => (history = modelData.input, modelData),
});
