import { tryParseJson } from "../../base/json/parse.ts";
import { stringify } from "../../base/json/stringify.ts";
import { field, isObject, type Json } from "../../base/json/value.ts";
import { listed } from "../../base/text/wording.ts";
import { STDIN } from "../../core/io/files.ts";
import { ownLines, printErr, printOut } from "../../core/io/terminal.ts";
import { readEachLine, readText } from "../../core/io/text.ts";
import { laidOut, ours } from "../../core/secrets/masked.ts";
import { openGuard, refusal, type SuiteGuard } from "../../features/guard/guard.ts";
import { answerHook, HOOKS } from "../../features/guard/hook.ts";
import type { GuardDecision, PendingCall } from "../../features/guard/results.ts";
import { usageError } from "../arguments.ts";
import type { Command, ExitCode } from "../command.ts";

export const guard: Command = {
  summary: "Decide on each tool call before it is made",
  operands: "SUITE",
  arity: [1, 1],
  description:
    `Holds calls to the checks in the suite's defaults.assert. It reads lines of {"transcript",
    "call"} from stdin, and answers each at once with a line of {"decision", "message", "problems"}.
    The decision is allow, deny or ask. It exits with 0 if all were allowed.

    With --hook it speaks a coding agent's own protocol instead, and any error blocks the call.`,
  flags: {
    hook: { value: "AGENT", choices: HOOKS, help: "Be this agent's hook" },
    plugin: { value: "FILE", repeatable: true, help: "Load checks of your own from a module" },
  },
  examples: [
    ["Answer a program's questions", "policy.suite.yaml"],
    ["Be Claude Code's PreToolUse hook", "policy.suite.yaml --hook claude-code"],
  ],
  needs: () => [],
  async run(args) {
    const [suite] = args.operands;
    if (suite === STDIN) {
      throw usageError("the calls come on standard input", "name the suite's file");
    }
    const own = args.has("plugin")
      ? await (await import("../plugins.ts")).loadPlugins(args.list("plugin"))
      : [];
    const guard = await openGuard(suite, own);
    if (guard.unenforced.length > 0) {
      printErr(
        ownLines(
          `Not enforced, since no call can be held to them beforehand: ${
            listed(guard.unenforced)
          }.`,
        ),
      );
    }
    if (!args.has("hook")) return answerLines(guard);
    printOut(answerHook(guard, args.text("hook")!, readText(STDIN)));
    return 0;
  },
};

function answerLines(guard: SuiteGuard): ExitCode {
  let code: ExitCode = 0;
  for (const line of readEachLine(STDIN)) {
    if (line?.trim() === "") continue;
    const asked = tryParseJson(line ?? "");
    const call = field(asked, "call");
    const answer = isObject(call)
      ? guard.decide(field(asked, "transcript"), call as unknown as PendingCall)
      : refusal(`the line is not ${line ? 'JSON with a "call"' : "UTF-8 text of up to 256 MiB"}`);
    if (answer.decision !== "allow") code = 1;
    printOut(
      ours`${laidOut((each: GuardDecision) => stringify(each as unknown as Json), answer)}\n`,
    );
  }
  return code;
}
