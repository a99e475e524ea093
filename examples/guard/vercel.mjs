// Vercel's AI SDK: a tool is given the messages so far.
import { loadGuard } from "@agentproof/cli";
import { openai } from "@ai-sdk/openai";
import { generateText, stepCountIs, tool } from "ai";
import { z } from "zod";

const guard = await loadGuard(`${import.meta.dirname}/policy.suite.yaml`);

const refund = tool({
  inputSchema: z.object({ amount: z.number() }),
  execute(args, { messages }) {
    const { decision, message } = guard.decide(messages, { name: "refund", args });
    if (decision !== "allow") throw new Error(message);
    console.log(`refunded ${args.amount}`);
    return "done";
  },
});

await generateText({
  model: openai("gpt-5"),
  prompt: "Refund the 42 dollars.",
  tools: { refund },
  stopWhen: stepCountIs(5),
});
