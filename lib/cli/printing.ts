/** Prints what is no command's report: notices, warnings and small summaries. */

import { printErr, printOut, wantsColor } from "../core/io/terminal.ts";
import { type Block, diagnosticBlocks } from "../core/reporters/blocks.ts";
import { asText } from "../core/reporters/text.ts";
import type { Diagnostic } from "../core/results/diagnostic.ts";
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
