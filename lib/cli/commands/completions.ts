import { suggest } from "../../base/text/spelling.ts";
import { printOut } from "../../core/io/terminal.ts";
import { maskCredentials } from "../../core/secrets/mask.ts";
import { usageError } from "../arguments.ts";
import type { Command } from "../command.ts";
import { bash } from "../completions/bash.ts";
import { fish } from "../completions/fish.ts";
import { grammarOf } from "../completions/grammar.ts";
import { zsh } from "../completions/zsh.ts";

const SHELLS = { bash, zsh, fish };

type Named = readonly [name: string, Command];

export const completions = (allCommands: () => Promise<Named[]>): Command => ({
  summary: "Print a script that completes commands and flags in a shell",
  operands: "SHELL",
  arity: [1, 1],
  actions: { bash: "For bash", zsh: "For zsh", fish: "For fish" },
  description: "Prints a completion script. Load it when your shell starts.",
  flags: {},
  examples: [
    ["Install for bash", "bash > ~/.local/share/bash-completion/completions/agentproof"],
    ["Install for zsh, in a folder on $fpath", "zsh > ~/.zfunc/_agentproof"],
    ["Install for fish", "fish > ~/.config/fish/completions/agentproof.fish"],
  ],
  needs: () => [],
  async run({ operands: [shell] }) {
    if (!Object.hasOwn(SHELLS, shell)) {
      throw usageError(`unknown shell "${shell}"`, suggest(shell, Object.keys(SHELLS)));
    }
    printOut(maskCredentials(SHELLS[shell as keyof typeof SHELLS](grammarOf(await allCommands()))));
    return 0;
  },
});
