/** `--help`, written from the commands' own declarations. */

import { listed } from "../base/text/wording.ts";
import type { Command } from "./command.ts";
import { allCommands } from "./commands.ts";

const WIDTH = 100;

function wrapped(text: string, indent: number): string {
  const line = new RegExp(`\\S.{0,${WIDTH - indent - 1}}(?=\\s|$)|\\S+`, "g");
  return text.match(line)!.join(`\n${" ".repeat(indent)}`);
}

function columns(title: string, rows: readonly (readonly [string, string])[]): string {
  const width = Math.max(...rows.map(([name]) => name.length));
  const lines = rows.map(([name, help]) =>
    `  ${name.padEnd(width)}  ${wrapped(help, width + 4)}\n`
  );
  return `${title}:\n${lines.join("")}`;
}

export async function overview(): Promise<string> {
  return [
    "AgentProof turns the outputs of AI workflows into a CI contract.\n",
    "Usage: agentproof COMMAND [OPTIONS]\n",
    columns("Commands", (await allCommands()).map(([name, { summary }]) => [name, summary])),
    columns("Options", [
      ["-h, --help", "Show this help, or after a command, its own"],
      ["-V, --version", "Show the version"],
    ]),
    columns("Exit codes", [
      ["0", "Everything passed"],
      ["1", "Something was checked and failed"],
      ["2", "The input or the command line is invalid, or the check could not be made"],
    ]),
    "Examples:\n  agentproof init\n  agentproof check example.suite.json\n",
  ].join("\n");
}

export function commandHelp(name: string, command: Command): string {
  const flags = Object.entries(command.flags).map(([long, flag]): [string, string] => [
    `${flag.short ? `-${flag.short},` : "   "} --${long}${flag.value ? ` ${flag.value}` : ""}`,
    flag.help + (flag.choices ? `: ${listed(flag.choices, "or")}` : "") +
    (flag.repeatable ? " (repeatable)" : ""),
  ]);
  const examples = command.examples.map(([purpose, args]) =>
    `  # ${purpose}\n  agentproof ${name} ${args}`.trimEnd()
  );
  return [
    `Usage: agentproof ${[name, command.operands, "[OPTIONS]"].filter(Boolean).join(" ")}\n`,
    ...command.description.split("\n\n").map((paragraph) =>
      `${wrapped(paragraph.replace(/\s+/g, " "), 0)}\n`
    ),
    ...command.actions ? [columns("Actions", Object.entries(command.actions))] : [],
    columns("Options", [...flags, ["-h, --help", "Show this help"]]),
    `Examples:\n${examples.join("\n\n")}\n`,
  ].join("\n");
}
