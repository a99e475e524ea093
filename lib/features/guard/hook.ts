/** Answers a coding agent that asks, through a hook, whether it may make a call. */

import { tryParseJson } from "../../base/json/parse.ts";
import { stringify } from "../../base/json/stringify.ts";
import { field, isObject, type Json } from "../../base/json/value.ts";
import { statIfExists } from "../../core/io/files.ts";
import { readLines, readText } from "../../core/io/text.ts";
import { inputError } from "../../core/results/diagnostic.ts";
import { laidOut, type Masked, ours } from "../../core/secrets/masked.ts";
import { type Agent, AGENTS, textAt } from "./_agents.ts";
import type { SuiteGuard } from "./guard.ts";

export const HOOKS: readonly string[] = Object.keys(AGENTS);

/** What to print for the hook's input. For `allow` it is nothing, so that the user's own permissions apply. */
export function answerHook(guard: SuiteGuard, hook: string, text: string): Masked {
  const [agent, input] = [AGENTS[hook], tryParseJson(text)];
  const [name, path] = [textAt(input, "tool_name"), textAt(input, "transcript_path")];
  if (name === undefined || (field(input, "hook_event_name") ?? agent.event) !== agent.event) {
    throw inputError("guard", `standard input is not that of a ${agent.event} hook`, {
      help: `list the command under "${agent.event}" in the hooks of ${hook}`,
    });
  }
  const file = path !== undefined && statIfExists(path) ? path : undefined;
  const isRead = agent.renamesCalls || guard.looksBack(name);
  const log = !isRead ? [] : file === undefined ? undefined : logAt(file, agent);
  // The log may lag behind, so the call is taken from the input.
  const asked = { name, args: field(input, "tool_input"), id: textAt(input, "tool_use_id") };
  const { call, ...setting } = agent.situate(asked, input!, log ?? []);
  const answer = guard.decide(log, call, {
    root: firstFolderIn(log?.length ? log : linesOf(file)),
    ...setting,
  });
  return answer.decision === "allow" ? ours`` : ours`${laidOut(stringify, agent.answer(answer))}\n`;
}

/** Where the session started. The input has only where its shell is now. */
function firstFolderIn(lines: Iterable<Json | undefined>): string | undefined {
  for (const line of lines) {
    const folder = textAt(field(line, "payload") ?? line, "cwd");
    if (folder !== undefined) return folder;
  }
}

function* linesOf(file: string | undefined): Generator<Json | undefined> {
  for (const lines of file === undefined ? [] : readLines(file)) {
    for (const line of lines) yield tryParseJson(line);
  }
}

/** The session's lines, and those of its sub-agents. Nothing, if one is damaged. */
function logAt(path: string, agent: Agent): Json[] | undefined {
  const lines = [path, ...agent.subagentLogs?.(path) ?? []].flatMap((file) => {
    const own = readText(file).split("\n");
    // A line that has no end yet may still be being written.
    if (tryParseJson(own.at(-1)!) === undefined) own.pop();
    return own.filter((line) => line.trim()).map(tryParseJson);
  });
  return lines.every(isObject) ? lines : undefined;
}
