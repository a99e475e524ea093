/** A library user's own function as the agent. */

import { toJson } from "../json/from_js.ts";
import type { Agent } from "./options.ts";
import { CallFailure, type Target } from "./target.ts";

export function functionTarget(
  agent: Agent,
  model: string | undefined,
  returns: "output" | "record" = "output",
): Target {
  return {
    identity: [String(agent), returns],
    secrets: [],
    repeatable: false,
    async call({ id, trial, input }, signal) {
      try {
        // Copied both ways, so that an agent that changes its values cannot change a verdict.
        const answer = await agent(structuredClone(input), { id, trial, model, signal });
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
