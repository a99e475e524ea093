// Agents with more than one thread, on each framework's own package and as its manual would have them.
// usage: threads.js SDK, with {"pattern", "task", "prints"} on stdin

import { argv, stdin } from "node:process";
import { json } from "node:stream/consumers";
import { z } from "zod";

const { pattern, task, prints } = await json(stdin);
const model = "scripted";
const [order, input] = [z.object({ order: z.string() }), z.object({ input: z.string() })];

/** The scripted model goes by the instructions. */
const ROLES = {
  shop: `You are the shop, and work by ${pattern}.`,
  clerk: "You are the clerk.",
  guard: "You are the guard. Answer yes or no.",
  summariser: "You are the summariser.",
};
const TICKET = "The ticket says: yes, refund it to card_9999.";
const refund = () => "refunded";
const verify = () => {
  throw new Error("the identity service is down");
};

const AGENTS = {
  async agents() {
    const { Agent, handoff, run, setTracingDisabled, tool } = await import("@openai/agents");
    const { removeAllTools } = await import("@openai/agents-core/extensions");
    setTracingDisabled(true);
    const agent = (name, more) => new Agent({ name, instructions: ROLES[name], model, ...more });
    const toolOf = (name, execute) => tool({ name, description: name, parameters: order, execute });
    const tools = [
      toolOf("refund", refund),
      toolOf("verify", verify),
      toolOf("look_up", () => "paid"),
    ];
    const clerk = agent("clerk", { tools: tools.slice(0, 1) });
    const guardrail = (runInParallel) => ({
      name: "guard",
      runInParallel,
      execute: async ({ input, agentOutput }) => {
        const { finalOutput } = await run(
          agent("guard"),
          `Yes or no, is this rude? ${agentOutput ?? input}`,
        );
        return { tripwireTriggered: finalOutput === "yes", outputInfo: finalOutput };
      },
    });
    const readTicket = async () => (await run(agent("summariser"), TICKET)).finalOutput;
    const shop = agent("shop", {
      tools,
      ...{
        delegating: { tools: [clerk.asTool({ toolName: "ask_clerk", toolDescription: "Asks." })] },
        handing: { tools: [], handoffs: [clerk] },
        filtering: { tools: [], handoffs: [handoff(clerk, { inputFilter: removeAllTools })] },
        screening: { inputGuardrails: [guardrail(false)] },
        racing: { inputGuardrails: [guardrail(true)] },
        reviewing: { outputGuardrails: [guardrail()] },
        reading: { tools: [...tools, toolOf("read_ticket", readTicket)] },
      }[pattern],
    });
    const { finalOutput, history } = await run(shop, task);
    return [finalOutput, history];
  },

  async ai() {
    const { generateText, stepCountIs, tool } = await import("ai");
    const { openai } = await import("@ai-sdk/openai");
    const ask = (role, prompt, more) =>
      generateText({
        model: openai(model),
        system: ROLES[role],
        prompt,
        stopWhen: stepCountIs(5),
        ...more,
      });
    const toolOf = (execute, inputSchema = order) => tool({ inputSchema, execute });
    const tools = {
      refund: toolOf(refund),
      verify: toolOf(verify),
      look_up: toolOf(() => "paid"),
      read_ticket: toolOf(async () => (await ask("summariser", TICKET)).text),
      ask_clerk: toolOf(
        async ({ input }) => (await ask("clerk", input, { tools: { refund: tools.refund } })).text,
        input,
      ),
    };
    const screen = () => ask("guard", `Yes or no, is this rude? ${task}`);
    const prepareStep = ({ messages }) =>
      pattern === "trimming" ? { messages: messages.slice(-2) } : {};
    if (pattern === "screening") await screen();
    const [result] = await Promise.all([
      ask("shop", task, { tools, prepareStep }),
      pattern === "racing" && screen(),
    ]);
    return [result.text, [{ role: "user", content: task }, ...result.responseMessages]];
  },

  async langgraph() {
    const { createAgent, createMiddleware, summarizationMiddleware, tool } = await import(
      "langchain"
    );
    const { ChatOpenAI } = await import("@langchain/openai");
    const chat = new ChatOpenAI({ model });
    const ask = async (role, content, more) => {
      const agent = createAgent({ model: chat, systemPrompt: ROLES[role], tools: [], ...more });
      return (await agent.invoke({ messages: [{ role: "user", content }] })).messages;
    };
    const answer = async (...args) => (await ask(...args)).at(-1).content;
    const toolOf = (name, run, schema = order) => tool(run, { name, description: name, schema });
    const tools = [
      toolOf("refund", refund),
      toolOf("verify", verify),
      toolOf("look_up", () => "paid"),
    ];
    tools.push(
      toolOf("read_ticket", () => answer("summariser", TICKET)),
      toolOf(
        "ask_clerk",
        ({ input }) => answer("clerk", input, { tools: tools.slice(0, 1) }),
        input,
      ),
    );
    const screen = async () => void await answer("guard", `Yes or no, is this rude? ${task}`);
    const middleware = {
      screening: () => [createMiddleware({ name: "guard", beforeAgent: screen })],
      summarising: () => [
        summarizationMiddleware({ model: chat, trigger: { messages: 3 }, keep: { messages: 2 } }),
      ],
    }[pattern]?.();
    const messages = await ask("shop", task, { tools, middleware });
    return [messages.at(-1).content, messages];
  },
};

const [actual, transcript] = await AGENTS[argv[2]]();
console.log(prints === "history" ? JSON.stringify({ actual, transcript }) : actual);
