/** How each coding agent's hook differs from the others. */

import { jsonEquals } from "../../base/json/equals.ts";
import { tryParseJson } from "../../base/json/parse.ts";
import { stringify } from "../../base/json/stringify.ts";
import { field, type Json } from "../../base/json/value.ts";
import { listFolder } from "../../core/io/entries.ts";
import { statIfExists } from "../../core/io/files.ts";
import { joinPath } from "../../core/io/paths.ts";
import { type Masked, ours } from "../../core/secrets/masked.ts";
import type { ExpectedCall } from "../../core/transcripts/read.ts";
import type { Setting } from "./guard.ts";
import type { GuardDecision } from "./results.ts";

export interface Agent {
  readonly event: string;
  /** Its hook is not given a call as the model made it, so the log is always read. */
  readonly renamesCalls?: boolean;
  subagentLogs?(log: string): string[];
  /** The call as its log has it or will have it, since that is what the policy was tried on. */
  situate(call: ExpectedCall, input: Json, log: readonly Json[]): Setting & { call: ExpectedCall };
  /** What to print for `deny` or `ask`. */
  answer(decision: Masked<GuardDecision>): Masked<Json>;
}

export function textAt(holder: Json | undefined, key: string): string | undefined {
  const value = field(holder, key);
  return typeof value === "string" ? value : undefined;
}

function preToolUse(decision: Masked, reason: Masked): Masked<Json> {
  return {
    hookSpecificOutput: {
      hookEventName: ours`PreToolUse`,
      permissionDecision: decision,
      permissionDecisionReason: reason,
    },
  };
}

const claudeCode: Agent = {
  event: "PreToolUse",
  subagentLogs(log) {
    const folder = joinPath(log.replace(/\.jsonl$/, ""), "subagents");
    return (statIfExists(folder)?.isDirectory ? listFolder(folder) : [])
      .flatMap(({ name }) => name.endsWith(".jsonl") ? joinPath(folder, name) : []);
  },
  situate: (call, input) => ({
    call,
    current: textAt(input, "cwd"),
    subagent: textAt(input, "agent_id"),
  }),
  answer: ({ decision, message }) =>
    preToolUse(decision === "ask" ? ours`ask` : ours`deny`, message),
};

const codex: Agent = {
  event: "PreToolUse",
  renamesCalls: true,
  situate(asked, input, log) {
    const [command, current] = [textAt(asked.args, "command"), textAt(input, "cwd")];
    // It asks a second time about a patch that a shell command applies.
    const id = textAt(input, "parent_tool_use_id") ?? asked.id;
    const item = log.map((line) => field(line, "payload"))
      .findLast((item) => textAt(item, "name") && field(item, "call_id") === id);
    const args = field(item, "input") ?? tryParseJson(textAt(item, "arguments") ?? "");
    const script = textAt(args, "cmd") ?? textAt(args, "command");
    const isLogged = args !== undefined &&
      (jsonEquals(args, asked.args ?? null) || (command && script?.includes(command)));
    if (isLogged) {
      const call = { name: textAt(item, "name")!, args: stringify(args), id };
      return { call, current: textAt(input, "workspace_cwd") ?? current };
    }
    const logged = command === undefined ? undefined : new Map([
      ["Bash", { name: "exec_command", args: stringify({ cmd: command }) }],
      ["apply_patch", { name: "apply_patch", args: stringify(command) }],
    ]).get(asked.name);
    return { call: { ...asked, ...logged }, current };
  },
  // It takes "ask" for a fault of the hook, and makes the call.
  answer: ({ message }) => preToolUse(ours`deny`, message),
};

const geminiCli: Agent = {
  event: "BeforeTool",
  // It gives no id, but logs the call before it asks.
  situate(call, input, log) {
    const logged = log.flatMap((line) => field(line, "toolCalls") ?? []).findLast((each) =>
      field(each, "name") === call.name && jsonEquals(field(each, "args") ?? {}, call.args ?? null)
    );
    return { call: { ...call, id: textAt(logged, "id") }, root: textAt(input, "cwd") };
  },
  answer: ({ decision, message }): Masked<Json> =>
    decision === "ask"
      ? { decision: ours`ask`, systemMessage: message }
      : { decision: ours`deny`, reason: message },
};

export const AGENTS: Readonly<Record<string, Agent>> = {
  "claude-code": claudeCode,
  codex,
  "gemini-cli": geminiCli,
};
