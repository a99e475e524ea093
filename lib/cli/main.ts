/** Runs one command line and gives its exit code. A crash is 2, never 0 or 1. */

import { suggest } from "../base/text/spelling.ts";
import { claimSignals } from "../core/io/interrupt.ts";
import { dropPermissions } from "../core/io/permissions.ts";
import { ownLines, printErr, printOut } from "../core/io/terminal.ts";
import { maskCredentials } from "../core/secrets/mask.ts";
import { VERSION } from "../version.ts";
import { Arguments, usageError } from "./arguments.ts";
import { COMMANDS } from "./commands.ts";
import { refuse } from "./printing.ts";

const HELP = ["--help", "-h"];

export async function main(words: readonly string[]): Promise<number> {
  // Left to Deno, an error outside the command's own promise would exit with 1, like a failed check.
  addEventListener("unhandledrejection", (event) => Deno.exit(refuse(event.reason)));
  addEventListener("error", (event) => Deno.exit(refuse(event.error)));
  claimSignals();
  try {
    return await dispatch(words);
  } catch (error) {
    return refuse(error);
  }
}

async function dispatch([name, ...words]: readonly string[]): Promise<number> {
  if (name === "--version" || name === "-V") {
    printOut(ownLines(`agentproof ${VERSION}`));
    return 0;
  }
  if (name === "help" && words.length > 0) return dispatch([words[0], "--help"]);
  if (name === undefined || name === "help" || HELP.includes(name)) {
    // A script that lost its arguments must not pass.
    (name ? printOut : printErr)(maskCredentials(await (await import("./help.ts")).overview()));
    return name ? 0 : 2;
  }
  if (!Object.hasOwn(COMMANDS, name)) {
    throw usageError(`unknown command "${name}"`, suggest(name, Object.keys(COMMANDS)));
  }
  const command = await COMMANDS[name]();
  const options = words.includes("--") ? words.slice(0, words.indexOf("--")) : words;
  if (options.some((word) => HELP.includes(word))) {
    printOut(maskCredentials((await import("./help.ts")).commandHelp(name, command)));
    return 0;
  }
  const args = new Arguments(name, command.flags, words);
  const [min, max] = command.arity;
  if (args.operands.length < min || args.operands.length > max) {
    const fault = args.operands.length < min ? "needs more" : "was given too many";
    throw usageError(`${name} ${fault} arguments`, `write agentproof ${name} ${command.operands}`);
  }
  dropPermissions(command.needs(args));
  return await command.run(args);
}
