/** Claude Code's `PreToolUse` hook. */

import { tryParseJson } from "../../base/json/parse.ts";
import { stringify } from "../../base/json/stringify.ts";
import { field, isObject, type Json } from "../../base/json/value.ts";
import { listFolder } from "../../core/io/entries.ts";
import { statIfExists } from "../../core/io/files.ts";
import { joinPath } from "../../core/io/paths.ts";
import { readLines, readText } from "../../core/io/text.ts";
import { inputError } from "../../core/results/diagnostic.ts";
import { laidOut, type Masked, ours } from "../../core/secrets/masked.ts";
import type { SuiteGuard } from "./guard.ts";

/** What to print for the hook's input. For `allow` it is nothing, so that the user's own permissions apply. */
export function answerHook(guard: SuiteGuard, text: string): Masked {
  const input = tryParseJson(text);
  const [name, path, current] = ["tool_name", "transcript_path", "cwd"].map((key) =>
    field(input, key)
  )
    .map((value) => typeof value === "string" ? value : undefined);
  if (name === undefined || (field(input, "hook_event_name") ?? "PreToolUse") !== "PreToolUse") {
    throw inputError("guard", "standard input is not that of a PreToolUse hook", {
      help: 'list the command under "PreToolUse" in Claude Code\'s hooks',
    });
  }
  // The saved session may lag behind, so the call is taken from the input.
  const transcript = guard.looksBack(name) ? sessionAt(path) : [];
  const { decision, message } = guard.decide(
    transcript,
    { name, args: field(input, "tool_input") },
    { root: firstFolderIn(path), current },
  );
  const answer = {
    hookEventName: ours`PreToolUse`,
    permissionDecision: decision === "ask" ? ours`ask` : ours`deny`,
    permissionDecisionReason: message,
  };
  return decision === "allow"
    ? ours``
    : ours`${laidOut(stringify, { hookSpecificOutput: answer })}\n`;
}

/** Where the session started. The input has only where its shell is now. */
function firstFolderIn(path: string | undefined): string | undefined {
  for (const lines of path !== undefined && statIfExists(path) ? readLines(path) : []) {
    for (const line of lines) {
      const folder = field(tryParseJson(line), "cwd");
      if (typeof folder === "string") return folder;
    }
  }
}

/** The session's lines, and those of its sub-agents. Nothing, if it is not there or is damaged. */
function sessionAt(path: string | undefined): Json[] | undefined {
  if (path === undefined || !statIfExists(path)) return undefined;
  const folder = joinPath(path.replace(/\.jsonl$/, ""), "subagents");
  const others = statIfExists(folder)?.isDirectory
    ? listFolder(folder).map(({ name }) => joinPath(folder, name))
    : [];
  const lines = [path, ...others.filter((file) => file.endsWith(".jsonl"))].flatMap((file) => {
    const own = readText(file).split("\n");
    // A line that has no end yet may still be being written.
    if (tryParseJson(own.at(-1)!) === undefined) own.pop();
    return own.filter((line) => line.trim()).map(tryParseJson);
  });
  return lines.every(isObject) ? lines : undefined;
}
