/** Says why no verdict was reached: the mistakes in the input, or a crash. */

import { truncate } from "../base/text/wording.ts";
import { ownLines, printErr } from "../core/io/terminal.ts";
import { InputError, inputError } from "../core/results/diagnostic.ts";
import { maskCredentials } from "../core/secrets/mask.ts";
import { warn } from "./printing.ts";

/** Prints any error, and gives its exit code. */
export function refuse(error: unknown): 2 {
  const { diagnostics, conclusion } = error instanceof InputError ? error : crash(error);
  warn(diagnostics);
  if (conclusion) printErr(ownLines("", conclusion));
  return 2;
}

function crash(error: unknown): InputError {
  const text = maskCredentials(
    error instanceof Error ? `${error.name}: ${error.message}` : String(error),
  );
  const permission = /Requires \w+ access.*(--allow-\w+)/.exec(text);
  if (permission) {
    return inputError("permission", permission[0].replace(/,.*/, ""), {
      help: `add ${permission[1]}`,
    });
  }
  // The runtime's messages put the data that they stumbled on in quotes.
  const reason = truncate(text.replace(/(["'`]).*\1/s, "…"), 200);
  return inputError("crash", `AgentProof stopped unexpectedly: ${reason}`, {
    help: "this is a bug, and no verdict was reached; please report it",
  });
}
