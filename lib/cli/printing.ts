/** Prints what is no command's report: small summaries, warnings, and why no verdict was reached. */

import { truncate } from "../base/text/wording.ts";
import { ownLines, printErr, printOut, wantsColor } from "../core/io/terminal.ts";
import { type Block, diagnosticBlocks } from "../core/reporters/blocks.ts";
import { asText } from "../core/reporters/text.ts";
import { type Diagnostic, InputError, inputError } from "../core/results/diagnostic.ts";
import { maskCredentials } from "../core/secrets/mask.ts";
import { type Masked, vouchedFor } from "../core/secrets/masked.ts";

/** Prints the blocks that `describe` makes of some results. */
export function printBlocks<Results>(
  stream: "stdout" | "stderr",
  describe: (results: Results) => Iterable<Block>,
  results: NoInfer<Masked<Results>>,
): void {
  const text = vouchedFor(asText(describe(results as Results), wantsColor(stream)));
  (stream === "stdout" ? printOut : printErr)(text);
}

/** Prints diagnostics of our own on standard error. They may quote a name or a path. */
export function warn(diagnostics: readonly Diagnostic[]): void {
  printBlocks("stderr", diagnosticBlocks, maskCredentials(diagnostics));
}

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
