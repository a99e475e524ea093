/** The command line that approves just what was compared. */

import { commandWords, shellWord } from "../../base/text/shell.ts";
import type { Redactor } from "../../core/secrets/redactor.ts";
import type { ApproveOptions } from "./options.ts";

/** `plugins` are the files that the options' `assertions` came from. */
export function approveCommand(
  suiteFile: string,
  options: ApproveOptions,
  plugins: readonly string[],
  redactor: Redactor,
): string {
  const { recordings = [], baseline = [], cases = [], tags = [], strict, outputs } = options;
  const flags = {
    recordings,
    baseline: [baseline].flat(),
    plugin: plugins,
    case: cases,
    tag: tags,
  };
  const words = [
    ...commandWords(suiteFile, flags),
    ...strict ? ["--strict"] : [],
    ...outputs === false ? ["--no-outputs"] : [],
  ];
  return `agentproof approve ${words.map((word) => shellWord(redactor.names(word))).join(" ")}`;
}
