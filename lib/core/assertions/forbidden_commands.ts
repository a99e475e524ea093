import { listOf, oneOrMore, refine } from "../../base/shape/combinators.ts";
import { name } from "../../base/shape/scalars.ts";
import { callsInFocus, guarding, judgeCalls, onCallInScope } from "./_calls.ts";
import { unknownCommands } from "./_unknown_commands.ts";
import { ACTIONS, readActions } from "./acting.ts";
import { type Assertion, defineAssertion, type Violation } from "./assertion.ts";
import { identity, named } from "./violation.ts";

const command = refine(name, (text, reading) => {
  const words = text.trim().split(/\s+/);
  if (/^\w+\(.*\)$|^[\w -]+:\*$/.test(text) && !/ run /.test(text)) {
    const meant = text.replace(/^\w+\((.*)\)$/, "$1").replace(/[: ]\*$/, "");
    return reading.reject(
      `"${text}" is written as a permission of Claude Code`,
      `write "${meant}"`,
    );
  }
  if (!/["']/.test(text) && !words.some((word) => /^(&&|\|\|?|;|>>?)$|;$/.test(word))) {
    return { text, words };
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
      patterns.some(({ words }) => ACTIONS.code.mayHaveWords(words, command));
    return guarding(onCallInScope(judgeCalls((_, trial) => [
      ...callsInFocus(trial).flatMap(([index, { commands = [] }]) =>
        patterns.flatMap(({ text, words }, at): Violation[] => {
          if (!commands.some((command) => ACTIONS.code.hasWords(words, command))) return [];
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
