import { listOf, oneOrMore } from "../../base/shape/combinators.ts";
import { name } from "../../base/shape/scalars.ts";
import { callsInFocus, guarding, judgeCalls, onCallInScope } from "./_calls.ts";
import { unknownCommands, unknownIn } from "./_unknown_commands.ts";
import { ACTIONS, readActions } from "./acting.ts";
import { type Assertion, defineAssertion, type Violation } from "./assertion.ts";
import { identity, named } from "./violation.ts";

export const forbiddenWrites: Assertion = defineAssertion({
  key: "forbidden_writes",
  description: "No file that matches, as in .gitignore, was written, moved or deleted.",
  config: oneOrMore(name, listOf(name)),
  security: true,
  reads: ["@calls"],
  compile(lines, reading) {
    readActions(reading);
    const globs = lines.map((line) => line.replace(/^!/, ""));
    if (lines.length > 0 && lines.every((line) => line.startsWith("!"))) {
      reading.reject(
        "there are only exceptions, so nothing is forbidden",
        'put a glob without "!" before them',
      );
    }
    let tests: ((path: string, root: string | undefined) => boolean)[] | undefined;
    return guarding(onCallInScope(judgeCalls((_, trial) => {
      const { isUnknownPath, pathMatcher, possiblePaths } = ACTIONS.code;
      // The last line that matches decides. An exception frees a file, and never a folder above it.
      const lineOf = (path: string) =>
        (tests ??= globs.map((glob, at) => pathMatcher(glob, glob !== lines[at])))
          .findLastIndex((test) => test(path, trial.folder));
      const forbids = (at: number) => at !== -1 && !lines[at].startsWith("!");
      return [
        ...callsInFocus(trial).flatMap(([index, { writes = [] }]) =>
          writes.flatMap((path): Violation[] => {
            const at = lineOf(path);
            if (!forbids(at)) {
              const possible = possiblePaths(path);
              const isUnknown = isUnknownPath(path) ||
                (possible !== path && forbids(lineOf(possible)));
              return isUnknown ? [unknownIn(index, "which file it changes")] : [];
            }
            return [{
              code: "forbidden_write",
              message: `a file under ${lines[at]} may not be changed`,
              at: [at],
              actual: path,
              note: /[*?]/.test(path) ? "the path is a glob, which could name one" : undefined,
              calls: { index, remark: "forbidden" },
              identities: identity(named(lines[at]), { recorded: [path] }),
            }];
          })
        ),
        ...unknownCommands(trial),
      ];
    })));
  },
});
