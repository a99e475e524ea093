/**
 * Harbor's Agent Trajectory Interchange Format: steps, each with its calls and what came of them.
 */

import { argumentsOf, idOf, nameOf, resultOf } from "../_call.ts";
import type { Conversation } from "../_conversation.ts";
import { readContent } from "../_message.ts";
import type { Node } from "../_node.ts";
import { only, type TranscriptFormat } from "../_reader.ts";
import { usdOf } from "../_tokens.ts";
import { refuseCallFields, unknownAction } from "../_unread.ts";

export const atif: TranscriptFormat = {
  recognises: (entry) =>
    entry.get("schema_version").string?.startsWith("ATIF") ||
    (entry.has("agent") && entry.get("steps").item(0).has("step_id")),

  read(entries, conversation) {
    readTrajectory(only(entries), conversation);
  },
};

/** Reads a trajectory and those of its sub-agents, and returns the metrics of all their steps. */
function readTrajectory(trajectory: Node, conversation: Conversation): Node[] {
  const model = trajectory.get("agent").get("model_name").string;
  const totals = trajectory.get("final_metrics");
  const unread = new Set(trajectory.get("subagent_trajectories").items());
  const embedded = new Map([...unread].map((each) => [each.get("trajectory_id").string, each]));
  const metrics: Node[] = [];
  const readSubagent = (subagent: Node) =>
    conversation.inThread(subagent, () => {
      if (!unread.delete(subagent)) return;
      for (const each of readTrajectory(subagent, conversation)) metrics.push(each);
    });

  for (const step of trajectory.get("steps").items()) {
    readStep(step, conversation);
    const [own, results] = [step.get("metrics"), step.get("observation").get("results").items()];
    if (own.has("prompt_tokens") && own.has("completion_tokens")) {
      readMetrics(own, step.get("model_name").string ?? model, conversation);
      metrics.push(own);
    } else if (step.has("tool_calls") && !totals.has("total_prompt_tokens")) conversation.used({});
    for (
      const reference of results.flatMap((each) => each.get("subagent_trajectory_ref").items())
    ) {
      const subagent = embedded.get(reference.get("trajectory_id").string ?? "");
      if (subagent) readSubagent(subagent);
      else lacks("a sub-agent's trajectory is in another file", conversation);
    }
    for (const result of results) readResult(result, step, conversation);
  }
  for (const subagent of unread) readSubagent(subagent);
  if (trajectory.has("continued_trajectory_ref")) {
    lacks("the trajectory continues in another file", conversation);
  }
  const rest = beyondSteps(totals, metrics);
  if (rest === undefined) return metrics;
  readMetrics(rest, model, conversation);
  return [...metrics, rest];
}

function readStep(step: Node, conversation: Conversation): void {
  const source = step.get("source").text();
  refuseCallFields(step, source === "agent" ? ["tool_calls"] : []);
  const text = () => readContent(step.get("message"), conversation);
  if (source === "system" || source === "user") return conversation.prompt(source, text());
  if (source !== "agent") throw unknownAction(step, source);
  conversation.beginTurn();
  conversation.accountFor(step, () => {
    conversation.reply(text());
    for (const call of step.get("tool_calls").items()) {
      conversation.call({
        id: idOf(call.get("tool_call_id")),
        name: nameOf(call.get("function_name")),
        ...argumentsOf(call.get("arguments")),
      });
    }
  }, ["observation", "metrics", "extra"]);
  conversation.endTurn();
}

function readResult(result: Node, step: Node, conversation: Conversation): void {
  const answer = {
    id: idOf(result.get("source_call_id")),
    result: resultOf(result.get("content")),
    failed: [result, result.get("extra")].some((each) => each.get("is_error").value === true),
  };
  if (answer.id !== undefined) conversation.answer(result, answer);
  else if (step.get("tool_calls").item(0).exists) conversation.settle(answer);
  else if (step.get("source").value === "agent" && result.has("content")) {
    conversation.lacks({ calls: "a step has the result of an action that is not saved as a call" });
  }
}

function readMetrics(metrics: Node, model: string | undefined, conversation: Conversation): void {
  conversation.used({
    model,
    input: metrics.get("prompt_tokens").count(),
    output: metrics.get("completion_tokens").count(),
    cacheRead: metrics.get("cached_tokens").count(),
    cacheWrite: metrics.get("extra").get("cache_creation_input_tokens").count(),
    isSum: metrics.has("is_sum"),
    estimated: usdOf(metrics.get("cost_usd")),
  });
}

/** What the totals have that the steps do not, since some agents count only at the end. */
function beyondSteps(totals: Node, steps: readonly Node[]): Node | undefined {
  if (!totals.has("total_prompt_tokens") || !totals.has("total_completion_tokens")) {
    return undefined;
  }
  const rest = ["prompt_tokens", "completion_tokens", "cached_tokens"].map((key) => {
    const counted = steps.reduce((sum, step) => sum + (step.get(key).count() ?? 0), 0);
    return [key, Math.max(0, (totals.get(`total_${key}`).count() ?? 0) - counted)] as const;
  });
  if (rest.every(([, count]) => count === 0)) return undefined;
  const cost_usd = steps.length === 0 ? totals.object.total_cost_usd ?? null : null;
  return totals.decoded({ ...Object.fromEntries(rest), cost_usd, is_sum: true });
}

function lacks(reason: string, conversation: Conversation): void {
  conversation.lacks({ calls: reason, usage: reason });
}
