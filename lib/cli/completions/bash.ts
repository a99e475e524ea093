/** Completions for bash. They need neither the bash-completion package nor a bash past 3.2. */

import { PROGRAM_FLAGS, spellings } from "./grammar.ts";
import type { CommandGrammar, FlagGrammar, Values } from "./grammar.ts";

export function bash(commands: readonly CommandGrammar[]): string {
  return `_agentproof_offer() {
  local match
  while IFS= read -r match; do COMPREPLY+=("$match"); done < <(compgen "$@" -- "$word")
}

_agentproof() {
  local word=\${COMP_WORDS[COMP_CWORD]} previous=\${COMP_WORDS[COMP_CWORD - 1]}
  # bash cuts --format=json into three words.
  if [[ $word == = ]]; then
    word=
  elif [[ $previous == = ]]; then
    previous=\${COMP_WORDS[COMP_CWORD - 2]}
  fi
  COMPREPLY=()
  if ((COMP_CWORD == 1)); then
    case $word in
      -*) ${offerFlags(PROGRAM_FLAGS)} ;;
      *) ${offer(commands.map(({ name }) => name))} ;;
    esac
    return
  fi
  case \${COMP_WORDS[1]} in
${commands.map(branch).join("")}  esac
}

complete -o filenames -F _agentproof agentproof
`;
}

function branch({ name, flags, actions, operands }: CommandGrammar): string {
  const values = flags.flatMap((flag) =>
    flag.values ? [`        ${spellings(flag).join(":* | ")}:*) ${offer(flag.values)} ;;\n`] : []
  );
  const rest = actions.length > 0
    ? `((COMP_CWORD > 2)) || ${offer(actions.map(([word]) => word))}`
    : offer(operands);
  return `    ${name})
      case $previous:$word in
${values.join("")}        *:-*) ${offerFlags(flags)} ;;
        *) ${rest} ;;
      esac
      ;;
`;
}

function offerFlags(flags: readonly FlagGrammar[]): string {
  return offer(flags.map(({ long }) => `--${long}`));
}

function offer(values: Values): string {
  if (typeof values === "string") return `_agentproof_offer -${values === "files" ? "f" : "d"}`;
  return values.length > 0 ? `_agentproof_offer -W '${values.join(" ")}'` : ":";
}
