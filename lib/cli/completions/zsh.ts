/** Completions for zsh, which work both from a file on `$fpath` and when sourced. */

import { PROGRAM_FLAGS, spellings } from "./grammar.ts";
import type { CommandGrammar, FlagGrammar, Values } from "./grammar.ts";

export function zsh(commands: readonly CommandGrammar[]): string {
  const names = described(commands.map(({ name, summary }) => [name, summary]));
  const first = [...PROGRAM_FLAGS.flatMap(flagSpecs), `1:command:${names}`, "*:: :->command"];
  return `#compdef agentproof

_agentproof() {
  local context state state_descr line
  local -A opt_args
  ${call(first, "  ")} && return
  [[ $state == command ]] || return
  case $words[1] in
${commands.map(branch).join("")}  esac
}

if [[ $funcstack[1] == _agentproof ]]; then
  _agentproof "$@"
else
  compdef _agentproof agentproof
fi
`;
}

function branch({ name, flags, actions, operands }: CommandGrammar): string {
  const specs = [
    ...flags.flatMap(flagSpecs),
    ...actions.length > 0 ? [`1:action:${described(actions)}`] : [],
    `*:argument:${action(operands)}`,
  ];
  return `    ${name})\n      ${call(specs, "      ")}\n      ;;\n`;
}

function flagSpecs(flag: FlagGrammar): string[] {
  const { long, help, repeatable, values } = flag;
  const times = repeatable ? "*" : `(${spellings(flag).join(" ")})`;
  const meaning = `[${help.replace(/[\\[\]:]/g, "\\$&")}]`;
  return spellings(flag).map((written) =>
    values
      ? `${times}${written}${written.startsWith("--") ? "=" : ""}${meaning}:${long}:${
        action(values)
      }`
      : times + written + meaning
  );
}

function action(values: Values): string {
  if (typeof values === "string") return values === "files" ? "_files" : "_files -/";
  return values.length > 0 ? `(${values.join(" ")})` : " ";
}

/** `_arguments` evaluates such a list, so all but letters and digits are escaped. */
function described(words: readonly (readonly [string, string])[]): string {
  const items = words.map(([word, help]) => `${word}\\:${help.replace(/[^\w]/g, "\\$&")}`);
  return `((${items.join(" ")}))`;
}

function call(specs: readonly string[], indent: string): string {
  const words = specs.map((spec) => `'${spec.replaceAll("'", "'\\''")}'`);
  return ["_arguments -S", ...words].join(` \\\n${indent}  `);
}
