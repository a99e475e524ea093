/** A library user's own function as the agent. */

import { toJson } from "../../base/json/from_js.ts";
import type { AgentApi } from "./_agent.ts";
import type { Agent } from "./options.ts";
import { CallFailure } from "./target.ts";

export function functionAgent(
  agent: Agent,
  model: string | undefined,
  returns: "output" | "record" = "output",
): AgentApi {
  return {
    identity: [String(agent), returns],
    secrets: [],
    repeatable: false,
    async ask({ id, trial, input }, { messages, env }, signal) {
      try {
        // Copied both ways, so that an agent that changes its values cannot change a verdict.
        const set = Object.entries(env ?? {}).filter((pair): pair is [string, string] =>
          pair[1] !== undefined
        );
        const given = {
          ...messages && { messages: structuredClone(messages) },
          ...env && { env: Object.fromEntries(set) },
        };
        const answer = await agent(structuredClone(input), { id, trial, model, signal, ...given });
        return returns === "record"
          ? toJson(answer, ["record"])
          : { actual: toJson(answer, ["output"]) };
      } catch (error) {
        const detail = error instanceof Error ? error.message : String(error);
        throw new CallFailure("the function failed", { detail });
      }
    },
  };
}
