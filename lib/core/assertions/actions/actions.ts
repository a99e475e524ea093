/** Gives each call of a coding agent its `commands` and `writes`, whatever the agent calls its tools. */

import { type Step, valueAt } from "../../../base/json/path.ts";
import { field, firstField, isList, type Json } from "../../../base/json/value.ts";
import { wildcard } from "../../../base/text/wildcard.ts";
import type { ToolCall } from "../../results/trial.ts";
import type { CurrentFolder } from "../../transcripts/transcript.ts";
import { reachInto, withHome } from "./_paths.ts";
import { POWERSHELL } from "./_powershell.ts";
import { filesOfPatch, under, UNKNOWN } from "./_programs.ts";
import { Shell } from "./_shell.ts";

export { hasWords, isUnknownCommand, mayHaveWords } from "./_matching.ts";
export { isUnknownPath, pathMatcher, possiblePaths } from "./_paths.ts";

/** A shell tool of the user's own, and the path to its command in a call. */
export type ShellTool = readonly [name: string, command: readonly Step[]];

/** Those of Claude Code, Codex, Gemini CLI, OpenHands, and the vendors' built-in ones. */
const SHELL_TOOL =
  /^(bash|powershell|bash_code_execution|execute_bash|terminal|shell|shell_command|exec_command|container\.exec|(local_)?shell_call|command_execution|run_shell_command)$/i;
/** Any other with such a word in its name is one too, if it is given a `command`. */
const MAY_BE_SHELL =
  /^(?!.*(sql|query|mongo|redis))(.*[_.-])?(run|exec(ute)?|start|shell|bash|terminal|cmd|command)([_.-]|$)/i;
/** What a client puts before the name of an MCP server's tool. */
const SERVER = /^.*__/;
const FILE_TOOL =
  /^(write|edit|multiedit|notebookedit|(write|edit|create|delete|move)_file|file_editor|replace|str_replace_(based_edit_tool|editor)|apply_patch_call)$/i;

/** SWE-agent's editor works on the file that is open, which only its result names. */
const WINDOW_TOOL = /^(create|edit|insert)$/;
const WINDOW_KEYS = ["command_line", "replacement_text", "search"];
const WINDOW = /^\[File: (.+?) \(\d+ lines total\)\]/m;

const RESET = /^Shell cwd was reset to /m;
const FOLDER_KEYS = ["workdir", "working_directory", "dir_path", "directory", "cwd"];
const OWN_SHELL = /^(shell_command|exec_command|run_shell_command)$/;
const PATH_KEYS = ["file_path", "notebook_path", "absolute_path", "path"];

/**
 * `root` is the agent's working folder, from which the paths are given where they are within it.
 * `current` is where the shell is known to be for one call.
 */
export function withActions(
  calls: readonly ToolCall[],
  root = "",
  own: readonly ShellTool[] = [],
  current?: CurrentFolder,
): ToolCall[] {
  const base = under("", root);
  const relative = (path: string) =>
    base && `${path}/`.startsWith(`${base}/`) ? path.slice(base.length + 1) : path;
  const paths = (
    all: readonly string[],
  ) => [...new Set(all.map((path) => relative(under(base, withHome(path, base))) || "."))];
  /** Claude Code's shell stays where each thread's last successful command has left it. */
  const folders = new Map<number, string>();
  return calls.map((given, index) => {
    // `mutate` hands a call over again, with other arguments.
    const call = given.writes ? withoutWrites(given) : given;
    const { args, thread } = call;
    const name = call.name.replace(SERVER, "");
    const here = index === current?.call ? current.folder : undefined;
    if (here !== undefined) folders.set(thread, here);
    const mayMove = call.name === "Bash" && current?.folder === undefined;
    if (current?.isAlone && index !== current.call && !mayMove) return call;
    const [, steps] = own.find(([own]) => [call.name, name].some(wildcard(own))) ?? [];
    if (!steps && !isShell(call, name)) {
      const files = filesOf({ ...call, name });
      return files
        ? { ...call, writes: paths(files.map((file) => under(here ?? "", file))) }
        : call;
    }
    const shell = new Shell(String(firstField(args, FOLDER_KEYS) ?? folders.get(thread) ?? ""));
    // On Windows, that is the shell of Codex and Gemini CLI.
    const isPowerShell = POWERSHELL.test(String(field(args, "shell") ?? name)) ||
      (/^[A-Za-z]:/.test(root) && OWN_SHELL.test(name) && !field(args, "shell"));
    const run = (command: Json | undefined) => runIn(shell, command, isPowerShell);
    if (steps) run(valueAt(call, steps as string[]) ?? valueAt(args, steps as string[]));
    else if (isList(field(args, "commands"))) {
      for (const script of field(args, "commands") as Json[]) run(script);
    } else if (field(args, "restart") !== true || field(args, "command")) {
      run(firstField(args, ["command", "cmd", "command_line"]) ?? args);
    }
    if (call.name === "Bash" && !call.failed) {
      folders.set(thread, RESET.test(String(call.result)) ? "" : shell.folder);
    }
    const writes = paths([...shell.writes, ...shell.removed.flatMap((at) => reachInto(base, at))]);
    return { ...call, commands: shell.commands, ...writes.length > 0 && { writes } };
  });
}

/** `name` is the tool's without its server. */
function isShell({ name: whole, args }: ToolCall, name: string): boolean {
  if (SHELL_TOOL.test(whole)) return true;
  const takesCommands = name === "Monitor" || MAY_BE_SHELL.test(whole) || SHELL_TOOL.test(name);
  if (takesCommands && field(args, "command")) return true;
  // An action that SWE-agent's model wrote as text goes by its first word.
  return Boolean(field(args, "command_line")) && !FILE_TOOL.test(name) && !WINDOW_TOOL.test(name);
}

function withoutWrites({ writes: _writes, ...call }: ToolCall): ToolCall {
  return call;
}

function runIn(shell: Shell, command: Json | undefined, isPowerShell: boolean): void {
  if (isList(command) && command.length === 1) runIn(shell, command[0], isPowerShell);
  else if (typeof command === "string") shell[isPowerShell ? "runPowerShell" : "run"](command);
  else shell.exec(isList(command) && command.length > 0 ? command.map(String) : [UNKNOWN]);
}

function filesOf({ name, args, result }: ToolCall): string[] | undefined {
  const text = (value: Json | undefined) => typeof value === "string" ? value : undefined;
  if (name === "apply_patch") {
    return filesOfPatch(text(firstField(args, ["input", "patch"]) ?? args));
  }
  if (name === "file_change") {
    const changes = [field(args, "changes") ?? {}].flat();
    return changes.flatMap((change) =>
      [text(field(change, "path")) ?? UNKNOWN, text(valueAt(change, ["kind", "move_path"])) ?? []]
        .flat()
    );
  }
  const [path, line] = [text(firstField(args, PATH_KEYS)), text(field(args, "command_line"))];
  if (path === undefined && WINDOW_TOOL.test(name)) {
    const shown = WINDOW.exec(text(result) ?? "")?.[1] ?? text(field(args, "filename"));
    if (shown ?? firstField(args, WINDOW_KEYS)) return [shown ?? UNKNOWN];
  }
  if (!FILE_TOOL.test(name) || field(args, "command") === "view") return undefined;
  if (line !== undefined) return /^\S+ view /.test(line) ? undefined : [UNKNOWN];
  const ends = ["source", "destination"].flatMap((key) => text(field(args, key)) ?? []);
  if (name === "move_file" && ends.length > 0) return ends;
  // Another program's tool may have such a name, and nothing to do with files.
  return path !== undefined || args === undefined ? [path ?? UNKNOWN] : undefined;
}
