/** Completions for fish. */

import { type CommandGrammar, type FlagGrammar, PROGRAM_FLAGS, type Values } from "./grammar.ts";

export function fish(commands: readonly CommandGrammar[]): string {
  const first = [
    ...PROGRAM_FLAGS.map(flagRule),
    ...commands.map(({ name, summary }) => `-a ${name} -d ${quoted(summary)}`),
  ];
  return `# Whether the words before the cursor begin with this command, or with --only, are just it.
function __agentproof_after
    argparse only -- $argv
    set -l words (commandline -opc)
    test "$words[2]" = "$argv[1]"; or return
    not set -q _flag_only; or test (count $words) -le 2
end

complete -c agentproof -f
${rules("__agentproof_after --only", first)}${commands.map(commandRules).join("")}`;
}

function commandRules({ name, flags, actions, operands }: CommandGrammar): string {
  const words = actions.map(([word, help]) => `-a ${word} -d ${quoted(help)}`);
  const rest = [...flags.map(flagRule), ...operands.length > 0 ? [offer(operands)] : []];
  return `\n${rules(`__agentproof_after --only ${name}`, words)}` +
    rules(`__agentproof_after ${name}`, rest);
}

function flagRule({ long, short, help, values }: FlagGrammar): string {
  const value = values ? ` -r ${offer(values)}` : "";
  return `-l ${long}${short ? ` -s ${short}` : ""}${value} -d ${quoted(help)}`;
}

function offer(values: Values): string {
  if (values === "files") return "-F";
  if (values === "folders") return "-f -a '(__fish_complete_directories)'";
  return values.length > 0 ? `-f -a ${quoted(values.join(" "))}` : "-f";
}

function rules(condition: string, options: readonly string[]): string {
  return options.map((rule) => `complete -c agentproof -n '${condition}' ${rule}\n`).join("");
}

function quoted(text: string): string {
  return `'${text.replace(/['\\]/g, "\\$&")}'`;
}
