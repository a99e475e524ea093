/**
 * Sorts Claude Code's lines into steps, so that a message that is split over several counts once.
 */

import type { Json } from "../../../base/json/value.ts";
import type { Node } from "../_node.ts";

/** One line, or all the lines of one message from the model. */
export interface LoggedTurn {
  readonly lines: Node[];
  /** Which sub-agent took it, if one did. */
  readonly agent?: string;
}

/** A message stands where its first line does, though results may be logged between its lines. */
export function stepsOf(saved: readonly Node[]): LoggedTurn[] {
  // A sub-agent's own file has no other lines, and is then the conversation.
  const hasMainAgent = saved.some((line) => line.has("message") && !isSidechain(line));
  const steps: LoggedTurn[] = [];
  const seen = new Set<Json>();
  const latest = new Map<Json | undefined, { id: string; step: LoggedTurn }>();
  for (const outer of saved) {
    const isProgress = outer.type === "progress" && outer.get("data").type === "agent_progress";
    const line = isProgress ? outer.get("data").get("message") : outer;
    if (!line.exists) continue;
    // A resumed session repeats earlier lines.
    const uuid = line.get("uuid").string;
    if (uuid && seen.has(uuid)) continue;
    if (uuid) seen.add(uuid);

    const isDelegated = isProgress || line.has("parent_tool_use_id") ||
      (hasMainAgent && isSidechain(line));
    const agent = isDelegated
      ? outer.get("parent_tool_use_id", "parentToolUseID", "agentId").string ?? "unnamed"
      : undefined;
    const id = line.type === "assistant" ? messageId(line) : undefined;
    const open = latest.get(agent);
    if (id !== undefined && open?.id === id) open.step.lines.push(line);
    else {
      const step = { lines: [line], agent };
      steps.push(step);
      if (id !== undefined) latest.set(agent, { id, step });
    }
  }
  return steps;
}

export function isSidechain(line: Node): boolean {
  return line.get("isSidechain").value === true;
}

function messageId(line: Node): string | undefined {
  const id = line.get("message").get("id").string;
  return id ? `${id} ${line.spelt("requestId").string}` : undefined;
}
