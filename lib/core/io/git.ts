/** Runs git so that nothing is hidden, fetched or executed. */

import { NULL_DEVICE, streamProgram } from "./subprocess.ts";
import type { Exit, Invocation } from "./subprocess.ts";
import { InputError, inputError } from "../results/diagnostic.ts";
import { hideInName } from "../secrets/names.ts";

// Only plumbing is run, which applies no filter, text conversion, pager or signature program.
// These turn off what plumbing would still execute, and the three ways to rewrite history on read.
const SETTINGS = [
  "core.fsmonitor=",
  `core.hooksPath=${NULL_DEVICE}`,
  "core.useReplaceRefs=false",
  "core.commitGraph=false",
  "advice.graftFileDeprecated=false",
  // Git would otherwise map whole packs into memory. Three of its processes may run at once.
  "core.packedGitWindowSize=8m",
  "core.packedGitLimit=96m",
  "core.deltaBaseCacheLimit=64m",
].flatMap((setting) => ["-c", setting]);

const VARIABLES = {
  GIT_NO_REPLACE_OBJECTS: "1",
  GIT_GRAFT_FILE: NULL_DEVICE,
  GIT_NO_LAZY_FETCH: "1",
  GIT_ALLOW_PROTOCOL: "none",
  GIT_REF_PARANOIA: "1",
  GIT_LITERAL_PATHSPECS: "1",
  GIT_GLOB_PATHSPECS: "0",
  GIT_NOGLOB_PATHSPECS: "0",
  GIT_ICASE_PATHSPECS: "0",
  GIT_OPTIONAL_LOCKS: "0",
  GIT_TERMINAL_PROMPT: "0",
  GIT_FLUSH: "0",
  LC_ALL: "C",
};

type Input = Invocation["input"];

/** Runs git in one folder. Any failure is an `InputError`. */
export class Git {
  constructor(readonly folder: string, readonly env: Invocation["env"]) {}

  /** What a command prints, as it comes. Copy a chunk to keep it. */
  async *stream(args: readonly string[], input?: Input): AsyncGenerator<Uint8Array> {
    let exit: Exit;
    try {
      exit = yield* streamProgram("git", {
        args: ["--no-pager", "-C", this.folder, ...SETTINGS, ...args],
        env: { ...this.env, ...VARIABLES },
        input,
      });
    } catch (error) {
      throw cannotStart(error);
    }
    // Git passes over some damage with no more than a remark.
    if (exit.code !== 0 || /^(?:error:|warning: ignoring (?:broken|ref))/m.test(exit.stderr)) {
      throw gitFailed(args.find((arg) => arg[0] !== "-")!, exit);
    }
  }

  /** What a command prints, cut at each `separator`, in batches. */
  async *records(
    args: readonly string[],
    separator: "\n" | "\0",
    input?: Input,
  ): AsyncGenerator<string[]> {
    const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
    let unfinished = "";
    for await (const chunk of this.stream(args, input)) {
      const records = (unfinished + decoder.decode(chunk, { stream: true })).split(separator);
      unfinished = records.pop()!;
      yield records;
    }
  }

  /** All that a command prints, cut at each `separator`. */
  async list(args: readonly string[], separator: "\n" | "\0" = "\n"): Promise<string[]> {
    const batches: string[][] = [];
    for await (const batch of this.records(args, separator)) batches.push(batch);
    return batches.flat();
  }

  /** The id of the commit that `revision` names, if it names one. */
  async commitOf(revision: string): Promise<string | undefined> {
    if (/[\n\0]/.test(revision)) return undefined;
    let answer = "";
    const asking = this.records(["cat-file", "--batch-check"], "\n", [`${revision}^{commit}\n`]);
    for await (const lines of asking) answer += lines.join("");
    return /^([\da-f]+) commit \d+$/.exec(answer)?.[1];
  }
}

/** Ids as the input of a command, one to a line. */
export function* asLines(ids: readonly string[]): Generator<string> {
  for (let at = 0; at < ids.length; at += 1000) yield `${ids.slice(at, at + 1000).join("\n")}\n`;
}

function cannotStart(error: unknown): unknown {
  if (error instanceof InputError || !(error instanceof Error)) return error;
  // Such a variable could make git run any library, so leave to run only git does not cover it.
  const [variable] =
    /^Requires --allow-run/.test(error.message) && /\b(?:DY)?LD_\w+/.exec(error.message) || [];
  if (variable) {
    return inputError(
      "git",
      `with --allow-run=git, Deno will not run git while ${variable} is set`,
      {
        help: `unset ${variable}, or give --allow-run with no list of programs`,
      },
    );
  }
  if (/^Requires \w+ access/.test(error.message)) {
    return inputError("git", "Deno was not given permission to run git", {
      help: "add --allow-run=git and --allow-env",
    });
  }
  if (error.name !== "NotFound" && error.name !== "PermissionDenied") return error;
  return inputError("git", "git is not installed, or is not on the PATH", {
    help: "install git; scan can also do without it, and without history, under --no-git",
  });
}

/** An object that the repository refers to is not in it. */
export const MISSING_OBJECTS_HELP: string =
  "scan fetches nothing: if this is a partial clone, clone again without --filter; " +
  "otherwise run `git fsck`";

const CURES: readonly [RegExp, string][] = [
  [/not a git repository/, "name a repository, or use --no-git to scan a plain folder"],
  [/dubious ownership/, "if you trust it, run `git config --global --add safe.directory FOLDER`"],
  [
    /safe\.bareRepository/,
    "git opens a bare repository only if it is named: if you trust it, go into it and run " +
    "`GIT_DIR=. agentproof scan`",
  ],
  [
    /unknown repository extension|Expected git repo version|invalid value for 'extensions\./,
    "a newer git made this repository: upgrade git, or scan a fresh clone",
  ],
  [/bad (?:\w+ )?config|unable to parse command-line config/, "correct that setting of git's"],
  [/promisor|lazy fetch|missing|bad (?:tree )?object|unable to read/, MISSING_OBJECTS_HELP],
];

function gitFailed(command: string, { code, stderr }: Exit): InputError {
  // Git lists what it complains of on indented lines below.
  const lines = stderr.replace(/:\n\t/g, ": ").split("\n");
  const remark = lines.find((line) => /^(?:fatal|error):/.test(line)) ?? lines[0];
  const reason = hideInName(remark.replace(/^\w+: /, "")) || `exit code ${code}`;
  const [, help = "run `git fsck` to find the damage"] =
    CURES.find(([symptom]) => symptom.test(stderr)) ?? [];
  return inputError("git", `git ${command} failed: ${reason}`, { help });
}
