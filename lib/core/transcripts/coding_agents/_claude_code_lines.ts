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
  return inTimeOrder(steps);
}

/** A sub-agent's file is joined on at the end, but its work was done before it reported. */
function inTimeOrder(steps: readonly LoggedTurn[]): LoggedTurn[] {
  const timeOf = ({ lines }: LoggedTurn) => lines[0].get("timestamp").string ?? "";
  const main = [...steps.entries()].filter(([, { agent }]) => agent === undefined);
  const placed = steps.map((step, at) => {
    const [before = at] = step.agent && main.find(([, own]) =>
          timeOf(step) && timeOf(own)
            ? timeOf(own) > timeOf(step) || (timeOf(own) === timeOf(step) && isReportOf(own, step))
            : isReportOf(own, step)
        ) || [];
    return { step, place: before < at ? before - 0.5 : at };
  });
  return placed.sort((a, b) => a.place - b.place).map(({ step }) => step);
}

function isReportOf({ lines: [line] }: LoggedTurn, { agent }: LoggedTurn): boolean {
  return line.spelt("toolUseResult").get("agentId").value === agent;
}

/** What a saved session shows to be missing from it, if anything. */
export function missingFrom(steps: readonly LoggedTurn[], isLive: boolean): string | undefined {
  const lines = steps.flatMap(({ lines }) => lines);
  const parent = lines.find((line) => line.has("message"))?.get("parentUuid").value;
  if (parent && !lines.some((line) => line.get("uuid").value === parent)) {
    return "the log goes on from a line that is not in it";
  }
  if (isLive) return undefined;
  const own = steps.filter(({ agent, lines }) =>
    agent && isSidechain(lines[0]) && lines[0].has("message")
  );
  const isAtWork = ({ lines }: LoggedTurn) =>
    lines.some((line) =>
      line.get("message").get("content").some(({ type }) => /^tool_(use|result)$/.test(type))
    );
  const last = new Map(own.map((step) => [step.agent, step]));
  return [...last.values()].some(isAtWork) ? "a sub-agent's log ends within a turn" : undefined;
}

export function isSidechain(line: Node): boolean {
  return line.get("isSidechain").value === true;
}

function messageId(line: Node): string | undefined {
  const id = line.get("message").get("id").string;
  return id ? `${id} ${line.spelt("requestId").string}` : undefined;
}
