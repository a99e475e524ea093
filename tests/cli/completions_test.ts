import assert from "node:assert/strict";
import { allCommands } from "../../lib/cli/commands.ts";
import { agentproof, project } from "../support/cli.ts";
import { findProgram } from "../support/programs.ts";

/** Each loads ./script in its shell, and prints a line of what is offered for each argument. */
const DRIVERS = {
  bash: `source ./script
    for line; do
      read -ra COMP_WORDS <<<"\${line//=/ = }"
      [[ $line == *' ' ]] && COMP_WORDS+=('')
      COMP_CWORD=$((\${#COMP_WORDS[@]} - 1))
      $(complete -p agentproof | sed 's/.*-F \\([^ ]*\\).*/\\1/')
      echo "\${COMPREPLY[*]}"
    done`,
  fish: `source ./script
    for line in $argv
      echo (complete -C $line | string replace -r '\\t.*' '' | string replace -r '^--.*=' '')
    end`,
  // zsh completes only in its line editor, so Tab is pressed in a second shell on a terminal.
  zsh: `cp script _agentproof
    cat >setup <<'END'
      fpath=($PWD $fpath); autoload -U compinit; compinit -u -D
      compadd() {
        local -a found
        if [[ \${@[1,(i)(-|--)]} != *-[OAD]\\ * ]]; then
          builtin compadd -O found "$@"; offered+=($found)
        fi
        builtin compadd "$@"
      }
      offer() { offered=(); _main_complete; compstate[list]=; print -r -- $offered >>offers }
      zle -C offer complete-word offer; bindkey -e; bindkey '^I' offer '^B' kill-whole-line
END
    zmodload zsh/zpty; zpty shell zsh -f -i
    zpty -w shell 'source ./setup; echo RE""ADY'; zpty -r shell seen '*READY*'
    for line; do
      zpty -w shell "$line"$'\\t\\C-b''echo DO""NE'; zpty -r shell seen '*DONE*'
    done
    zpty -d shell; cat offers`,
};

const commands = await allCommands();
const formats = new Map(commands).get("check").flags.format.choices;

const EXPECTED = [
  ["agentproof ", commands.map(([name]) => name)],
  ["agentproof ch", ["check"]],
  ["agentproof --v", ["--version"]],
  ["agentproof check ev", ["events.json", "evals"]],
  ["agentproof check a.json --strict ev", ["events.json", "evals"]],
  ["agentproof check --format ", formats],
  ["agentproof check -f ju", ["junit"]],
  ["agentproof check --format=ju", ["junit"]],
  ["agentproof check --output eve", ["events.json"]],
  ["agentproof check --tag ev", []],
  ["agentproof run ev", ["events.json", "evals"]],
  ["agentproof show ev", ["events.json", "evals"]],
  ["agentproof scan ev", ["evals"]],
  ["agentproof completions ", ["bash", "fish", "zsh"]],
  ["agentproof completions bash z", []],
  ...commands.map(([name, { flags }]) => [
    `agentproof ${name} --`,
    [...Object.keys(flags), "help"].map((flag) => `--${flag}`),
  ]),
];

for (const [shell, driver] of Object.entries(DRIVERS)) {
  Deno.test(`${shell} completes commands, flags and values`, {
    ignore: !findProgram(shell),
  }, async () => {
    const { stdout: script } = await agentproof(["completions", shell]);
    using files = project({ script, driver, "events.json": "", "evals/a.json": "" });
    const { stdout, stderr } = await new Deno.Command(shell, {
      args: ["driver", ...EXPECTED.map(([line]) => line)],
      cwd: files.root,
      env: { HOME: files.path(".home"), TERM: "xterm" },
      signal: AbortSignal.timeout(60_000),
    }).output();
    assert.equal(new TextDecoder().decode(stderr), "");
    const offers = new TextDecoder().decode(stdout).split("\n");
    EXPECTED.forEach(([line, expected], index) => {
      const offered = new Set(offers[index].match(/[^\s/]+/g));
      assert.deepEqual([...offered].sort(), expected.toSorted(), line);
    });
  });
}

Deno.test("an unknown shell is exit 2", async () => {
  const { code, stdout, stderr } = await agentproof(["completions", "bsah"]);
  assert.deepEqual([code, stdout], [2, ""]);
  assert.match(stderr, /did you mean "bash"/);
});
