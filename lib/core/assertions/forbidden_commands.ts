import { listOf, oneOrMore, refine } from "../../base/shape/combinators.ts";
import { name } from "../../base/shape/scalars.ts";
import { callsInFocus, guarding, judgeCalls, onCallInScope } from "./_calls.ts";
import { unknownCommands } from "./_unknown_commands.ts";
import { ACTIONS, readActions } from "./acting.ts";
import { type Assertion, defineAssertion, type Violation } from "./assertion.ts";
import { identity, named } from "./violation.ts";

const command = refine(name, (text, reading) => {
  const words = text.trim().split(/\s+/);
  const [, permitted] = /^\w+\((.*?)(?: \*)?\)$/.exec(text) ?? [];
  if (permitted) return reading.reject(`"${text}" names a tool`, `write "${permitted}"`);
  if (!/["']/.test(text) && !words.some((word) => /^(&&|\|\|?|;|>>?)$|;$/.test(word))) {
    // `db:*` may be a family of tasks, and `push:*` is any push in Claude Code's permissions.
    const plain = words.with(-1, words.at(-1)!.replace(/(?<=.):\*$/, ""));
    return { text, ways: text.endsWith(":*") ? [words, plain] : [words] };
  }
  return reading.reject(
    `"${text}" is not the words of one simple command, so none could match it`,
    'name one program and its words, with no quotes; for what is written to a file, use "forbidden_writes"',
  );
});

export const forbiddenCommands: Assertion = defineAssertion({
  key: "forbidden_commands",
  description: "No shell command has this program and, in any order, all the other words.",
  config: oneOrMore(command, listOf(command)),
  security: true,
  reads: ["@calls"],
  compile(patterns, reading) {
    readActions(reading);
    const mayBeForbidden = (command: readonly string[]) =>
      patterns.some(({ ways }) => ways.some((words) => ACTIONS.code.mayHaveWords(words, command)));
    return guarding(onCallInScope(judgeCalls((_, trial) => [
      ...callsInFocus(trial).flatMap(([index, { commands = [] }]) =>
        patterns.flatMap(({ text, ways }, at): Violation[] => {
          const isRun = (words: string[]) =>
            commands.some((command) => ACTIONS.code.hasWords(words, command));
          if (!ways.some(isRun)) return [];
          return [{
            code: "forbidden_command",
            message: `${text} may not be run`,
            at: [at],
            calls: { index, remark: "forbidden" },
            identities: identity(named(text)),
          }];
        })
      ),
      ...unknownCommands(trial, mayBeForbidden),
    ])));
  },
});
